"""Open temporary documents in PDFium. It is not thread-safe, so a lock is held meanwhile."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import pikepdf
import pypdfium2 as pdfium

from detofu._pdf.host import ENGINES


@contextmanager
def scratch_pages(
    font: pikepdf.Object,
    pages: Iterable[tuple[tuple[int, int], str]],
    to_unicode: bytes | None = None,
) -> Iterator[pdfium.PdfDocument]:
    """Open a document whose pages, each a size and a content stream, have `font` as /F.

    If `to_unicode` is given, it replaces the font's map in that document.
    """
    scratch = io.BytesIO()
    with pikepdf.new() as pdf:
        resources = pikepdf.Dictionary(Font=pikepdf.Dictionary(F=pdf.copy_foreign(font)))
        if to_unicode is not None:
            resources.Font.F.ToUnicode = pdf.make_stream(to_unicode)
        for size, content in pages:
            page = pdf.add_blank_page(page_size=size)
            page.Resources = resources
            page.Contents = pdf.make_stream(content.encode())
        pdf.save(
            scratch,
            compress_streams=False,
            stream_decode_level=pikepdf.StreamDecodeLevel.none,
            fix_metadata_version=False,
        )
    with ENGINES, pdfium.PdfDocument(scratch.getvalue()) as document:
        yield document


@contextmanager
def page_alone(source: pikepdf.Pdf, number: int) -> Iterator[pdfium.PdfPage]:
    """Open a copy of one page, whose layers are on or off as in the document."""
    scratch = io.BytesIO()
    with ENGINES, pikepdf.new() as pdf:
        pdf.pages.append(source.pages[number - 1])
        if isinstance(layers := source.Root.get(pikepdf.Name.OCProperties), pikepdf.Dictionary):
            pdf.Root.OCProperties = pdf.copy_foreign(source.make_indirect(layers.copy()))
        pdf.save(scratch, stream_decode_level=pikepdf.StreamDecodeLevel.none)
    with ENGINES, pdfium.PdfDocument(scratch.getvalue()) as document:
        yield document[0]
