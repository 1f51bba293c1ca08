"""Open temporary documents in PDFium. It is not thread-safe, so a lock is held meanwhile."""

import io
from collections.abc import Iterable, Iterator
from contextlib import contextmanager

import pikepdf
import pypdfium2 as pdfium

from detofu._pdf.font_copy import FontCopy, WrittenObject
from detofu._pdf.host import ENGINES

_PAGE = b"<</Type/Page/MediaBox[0 0 %d %d]/Resources<</Font<</F 1 0 R>>>>/Contents %d 0 R>>"
_PAGE_TREE = b"<</Type/Pages/Kids[%b]/Count %d>>"
_CATALOGUE = b"<</Type/Catalog/Pages %d 0 R>>"
_TRAILER = b"trailer\n<</Size %d/Root %d 0 R>>\nstartxref\n%d\n%%%%EOF\n"


@contextmanager
def scratch_pages(
    font: FontCopy, pages: Iterable[tuple[tuple[int, int], str]]
) -> Iterator[pdfium.PdfDocument]:
    """Open a document whose pages, each a size and a content stream, have `font` as /F."""
    objects, kids = list(font.objects), []
    for size, content in pages:
        objects.append(WrittenObject.stream(content.encode()))
        objects.append(WrittenObject(_PAGE % (*size, len(objects))))
        kids.append(b"%d 0 R" % len(objects))
    objects.append(WrittenObject(_PAGE_TREE % (b" ".join(kids), len(kids))))
    objects.append(WrittenObject(_CATALOGUE % len(objects)))
    with ENGINES, pdfium.PdfDocument(_file(objects)) as document:
        yield document


def _file(objects: list[WrittenObject]) -> bytes:
    """A PDF of these objects, the last of which is its catalogue (ISO 32000-1, 7.5)."""
    parts, rows = [b"%PDF-1.7\n"], [b"0000000000 65535 f \n"]
    offset = len(parts[0])
    for number, (head, data) in enumerate(objects, 1):
        stream = () if data is None else (b"\nstream\n", data, b"\nendstream")
        own = (b"%d 0 obj\n" % number, head, *stream, b"\nendobj\n")
        parts += own
        rows.append(b"%010d 00000 n \n" % offset)
        offset += sum(map(len, own))
    trailer = _TRAILER % (len(rows), len(objects), offset)
    return b"".join([*parts, b"xref\n0 %d\n" % len(rows), *rows, trailer])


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
