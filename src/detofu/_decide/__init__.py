"""Decide the text of each glyph from predictions, the PDF's claims and the language."""
