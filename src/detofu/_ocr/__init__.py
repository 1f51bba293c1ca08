"""Find the pages that need OCR, and read them on request.

- `scans` finds the scanned pages.
- `installation` checks for OCRmyPDF, Tesseract and the language packs. It loads no heavy library.
- `languages` chooses the packs from a document's live text.
- `recognition` draws a page and has OCRmyPDF's Tesseract engine read it.
- `leftovers` finds the print that Tesseract passed over, for a second reading.
- `placement` turns the words into glyphs on the page, and `layer` adds those to the document.

The pages with live text are decided before any of this, so OCR cannot change their text.
"""
