"""Turn pictures of glyphs and words into ranked predictions."""
