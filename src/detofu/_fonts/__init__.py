"""Describe each font, and what it claims about the codes that the pages show."""

from detofu._fonts.describe import describe_fonts
from detofu._fonts.table import FontTable

__all__ = ["FontTable", "describe_fonts"]
