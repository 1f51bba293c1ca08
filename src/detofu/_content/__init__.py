"""Find where each page shows each code of each font."""

from detofu._content.pages import record_pages
from detofu._content.positions import place
from detofu._content.record import appearances
from detofu._content.widgets import with_widgets

__all__ = ["appearances", "place", "record_pages", "with_widgets"]
