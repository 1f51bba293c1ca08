"""The witnesses to a glyph's text, a file for each."""
