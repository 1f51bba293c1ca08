"""Build small PDFs whose true text is known, and break them as real ones are broken."""

from tests.builders.documents import Builder, broken, healthy, saved
from tests.builders.fonts import KINDS, face

__all__ = ["KINDS", "Builder", "broken", "face", "healthy", "saved"]
