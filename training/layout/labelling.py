"""Read the labels from the colours of a printed PDF, and then take those colours out of it."""

import ctypes
import re
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pikepdf
import pypdfium2 as pdfium
import pypdfium2.raw as raw

from training.layout.document import Document, colour_label
from training.layout.truth import Kind, Page, Role, Word, overlaps

_LINK_COLOUR = "0645ad"
_COLLISION = 0.15  # the share of the smaller word's box that another block's word may cover
_RGB = re.compile(rb"(?<![\w.])([01]?\.\d+) ([\d.]+) ([\d.]+)\s+(?=(?:rg|RG|scn?|SCN?)\b)")


def read_pages(pdf: Path, document: Document) -> list[Page]:
    with pdfium.PdfDocument(pdf) as printed:
        return [_read_page(page, index, document) for index, page in enumerate(printed)]


def _read_page(page: pdfium.PdfPage, index: int, document: Document) -> Page:
    width, height = page.get_size()
    words, is_labelled = [], True
    for box, text, label in _pieces(page.get_textpage()):
        if label is None and words and text in ".:":  # some LaTeX classes end a heading so
            label = words[-1].block, Role.TEXT
        if label is None:
            is_labelled = False
        else:
            words.append(Word(*(round(edge, 2) for edge in box), text, *label))
    is_inside = all(
        w.left > 0 and w.right < width and w.bottom > 0 and w.top < height for w in words
    )
    solid = [word for word in words if document.blocks[word.block].kind is not Kind.WATERMARK]
    return Page(index, width, height, is_labelled and is_inside and not _collide(solid), words)


def _pieces(
    text_page: pdfium.PdfTextPage,
) -> Iterator[tuple[list[float], str, tuple[int, Role] | None]]:
    """Runs of adjacent characters of one colour, each with its box and label."""
    colour = [ctypes.c_uint() for _ in range(4)]
    edges = [ctypes.c_double() for _ in range(4)]
    handle = text_page.raw
    box, text, label = [], "", None
    for index in range(text_page.count_chars()):
        code = raw.FPDFText_GetUnicode(handle, index)
        # PDFium gives U+0002 for a hyphen that ends a line.
        character = "-" if code == 2 else "\ufffd" if 0xD800 <= code < 0xE000 else chr(code)
        raw.FPDFText_GetCharBox(handle, index, *edges)
        left, right, bottom, top = (edge.value for edge in edges)
        is_blank = character in " \xa0\r\n\t\u3000\u200b" or right - left < 0.01
        raw.FPDFText_GetFillColor(handle, index, *colour)
        found = colour_label(colour[0].value, colour[1].value, colour[2].value)
        if text:
            reach = max(top - bottom, box[3] - box[1], 3)
            is_near = (
                max(left - box[2], box[0] - right) < reach
                and min(top, box[3]) > max(bottom, box[1]) - reach / 4
            )
            if is_blank or found != label or not is_near:
                yield box, text, label
                text = ""
        if not is_blank:
            old = box if text else [left, bottom, right, top]
            box = [min(old[0], left), min(old[1], bottom), max(old[2], right), max(old[3], top)]
            text, label = text + character, found
    if text:
        yield box, text, label


def _collide(words: list[Word]) -> bool:
    if not words:
        return False
    boxes, blocks = [word[:4] for word in words], np.array([word.block for word in words])
    shared = overlaps(boxes, boxes)
    smaller = np.minimum.outer(shared.diagonal(), shared.diagonal())
    return bool(((shared > _COLLISION * smaller) & (blocks[:, None] != blocks)).any())


def restore_colours(pdf: Path, document: Document, output: Path) -> None:
    """Save the PDF with the colours that its style intends, and with no tags or bookmarks."""

    def intended(match: re.Match[bytes]) -> bytes:
        label = colour_label(*(round(float(part) * 255) for part in match.groups()))
        if label is None:
            return match[0]
        colour = _LINK_COLOUR if label[1] is Role.LINK else document.colours[label[0]]
        return b"".join(b"%.3f " % (part / 255) for part in bytes.fromhex(colour))

    with pikepdf.open(pdf) as printed:
        streams = [
            item
            for item in printed.objects
            if isinstance(item, pikepdf.Stream) and item.get("/Subtype") == "/Form"
        ]
        for page in printed.pages:
            page.contents_coalesce()
            streams.append(page.Contents)
        for stream in streams:
            stream.write(_RGB.sub(intended, stream.read_bytes()))
        for key in "/StructTreeRoot", "/MarkInfo", "/Outlines":
            if key in printed.Root:
                del printed.Root[key]
        printed.save(output)
