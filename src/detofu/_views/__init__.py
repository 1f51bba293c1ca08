"""What people are shown of a document: verdicts, sheets of glyphs, fonts and the review page."""
