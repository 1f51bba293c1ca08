"""Scan pages, and bind them with others."""

import io
import zlib

import numpy as np
import pikepdf
import pypdfium2
from pikepdf import Dictionary, Name

from tests.builders.documents import PAGE, saved

_SCALE = 3


def scanned(data, quarter_turns=0, rotate=0, over=""):
    """The first page as a picture, turned anticlockwise. `over` is drawn on it, with a font /F."""
    with pypdfium2.PdfDocument(data) as document:
        greys = document[0].render(_SCALE, grayscale=True).to_numpy().copy()
    greys = np.rot90(greys, quarter_turns)
    pdf, (height, width) = pikepdf.new(), greys.shape
    size = PAGE[::-1] if quarter_turns % 2 else PAGE
    page = pdf.add_blank_page(page_size=size)
    picture = pdf.make_stream(
        zlib.compress(greys.tobytes()), Subtype=Name.Image, Filter=Name.FlateDecode,
        Width=width, Height=height, ColorSpace=Name.DeviceGray, BitsPerComponent=8,
    )  # fmt: skip
    courier = Dictionary(Type=Name.Font, Subtype=Name.Type1, BaseFont=Name.Courier)
    page.Resources = Dictionary(XObject=Dictionary(Scan=picture), Font=Dictionary(F=courier))
    page.Contents = pdf.make_stream(f"q {size[0]} 0 0 {size[1]} 0 0 cm /Scan Do Q {over}".encode())
    page.Rotate = rotate
    return saved(pdf)


def hidden(text):
    """An OCR layer, to be drawn over a scan."""
    lines = " ".join(f"({line}) '" for line in text.split("\n"))
    return f"q BT /F 8 Tf 16 TL 3 Tr 40 766 Td {lines} ET Q"


def bound(*files, **options):
    pdf, parts = pikepdf.new(), [pikepdf.open(io.BytesIO(data)) for data in files]
    for part in parts:
        pdf.pages.extend(part.pages)
    return saved(pdf, **options)
