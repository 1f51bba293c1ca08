"""PDF itself, through pikepdf and PDFium, for every stage."""
