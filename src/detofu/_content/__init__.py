"""Interpret the pages' content streams, to find where each glyph is shown.
- `tokens`, `operations` and `content` turn a page and its forms into one table of operations.
- `state` computes the graphics state at any of its rows.
- `record` collects the strings and the paint, and `positions` places each glyph once its font has
  been measured.
- `visibility`, `banding`, `strikes` and `watermarks` judge what a reader sees.
- `paths` reads path segments from the same table, for tables and for text in outlines.
"""

from detofu._content.pages import ParsedPages, parse_pages

__all__ = ["ParsedPages", "parse_pages"]
