"""Find where each page shows each code of each font."""

from detofu._content.pages import ParsedPages, parse_pages

__all__ = ["ParsedPages", "parse_pages"]
