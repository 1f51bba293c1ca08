"""Low-level access to PDF files, through pikepdf and PDFium, for every stage."""
