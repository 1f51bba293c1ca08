"""Find scanned pages, even those that carry a little live text, such as a number or a stamp."""

from collections.abc import Iterator

import numpy as np
import pikepdf
from numpy.typing import NDArray
from pikepdf import Rectangle
from pypdfium2 import raw

from detofu._pdf import pdfium
from detofu._pdf.objects import page_box
from detofu._text import PageText
from detofu._text.ocr_layers import has_ocr_text
from detofu._values import Floats, Notice
from detofu.values import FindingKind

NEEDS_OCR = (FindingKind.SCANNED_PAGE, FindingKind.FALSE_OCR, FindingKind.FAILED_OCR)

# A stamp has a few words, and a court's or a library's footer may run to several lines.
_MOST_STAMPED_MARKS, _MOST_LIVE_MARKS = 400, 1200
# These are fractions of the page's area, or of its side.
_LEAST_IMAGE_AREA, _MARGIN, _LARGEST_RUNNING_TEXT = 0.5, 0.12, 0.022
_SCREEN_RATIOS, _RATIO_TOLERANCE = np.array([4 / 3, 16 / 10, 16 / 9]), 0.005

_DRAWN_SIDE, _MOST_PIXELS = 1100, 150_000_000
# Grey levels, from 0 for black to 255.
_DARKEST_PAPER, _PAPER_GRAIN, _LEAST_CONTRAST = 150, 30, 60
_LEAST_PAPER = 0.7
_FEWEST_STROKES = 1500  # crossed by all rows of pixels; one printed line gives about 1,000
_MOST_SPECKS = 0.0002  # the share of a blank sheet that dust may darken; a word covers more
_EDGE = 0.04  # of each side, where a scanner leaves shadows


def scanned_pages(pdf: pikepdf.Pdf, pages: list[PageText]) -> Iterator[Notice]:
    bare = tuple(page.marks.number for page in pages if _is_bare_scan(page))
    stamped = tuple(page.marks.number for page in pages if _is_stamped_scan(pdf, page))
    for numbers, but in ((bare, ""), (stamped, " beyond a page number or a stamp")):
        if numbers:
            yield Notice(FindingKind.SCANNED_PAGE, pages=numbers, details={"but": but})


def pages_in_need(notices: list[Notice]) -> set[int]:
    """The pages that are scanned, or whose OCR layer is garbage."""
    return {number for notice in notices if notice.kind in NEEDS_OCR for number in notice.pages}


def pages_read(notices: list[Notice]) -> set[int]:
    """The pages that were in need, until OCR read them."""
    return {n for notice in notices if notice.kind is FindingKind.OCR_TEXT for n in notice.pages}


def is_blank(greys: NDArray[np.uint8]) -> bool:
    """Does a picture show only paper?"""
    rows, columns = (round(_EDGE * side) for side in greys.shape)
    inner = greys[rows : len(greys) - rows, columns : greys.shape[1] - columns]
    paper = np.median(inner)
    return bool(paper >= _DARKEST_PAPER and np.mean(inner < paper - _PAPER_GRAIN) <= _MOST_SPECKS)


def _is_bare_scan(page: PageText) -> bool:
    """Does the page have images, and no text other than the values of form fields?"""
    marks = page.marks
    if not marks.has_images or marks.paint_index or (marks.strings >= 0).any():
        return False
    return not any(span.holders for span in marks.replacements)


def _is_stamped_scan(pdf: pikepdf.Pdf, page: PageText) -> bool:
    """Is the page a scan whose only live text is a page number or a stamp?

    A title on a photograph has the same structure. So if any text lies outside the margins, the
    images are rendered to see whether they show print.
    """
    marks = page.marks
    if not len(marks.pictures) or _is_bare_scan(page) or len(marks.glyphs) > _MOST_LIVE_MARKS:
        return False
    box = Rectangle(*page_box(pdf.pages[marks.number - 1].obj))
    if _area(_relative_to_page(marks.pictures, box)) < _LEAST_IMAGE_AREA:
        return False
    if has_ocr_text(page):
        return False
    live = _relative_to_page(page.words.boxes, box)
    is_small = page.words.sizes < _LARGEST_RUNNING_TEXT * max(box.width, box.height)
    in_margin = ((live[:, 2:] < _MARGIN) | (live[:, :2] > 1 - _MARGIN)).any(axis=1)
    if (in_margin & is_small).all():
        return True
    may_be_a_stamp = len(marks.glyphs) <= _MOST_STAMPED_MARKS and not _is_slide(box)
    return may_be_a_stamp and _shows_print(pdf, marks.number)


def _relative_to_page(boxes: Floats, box: Rectangle) -> Floats:
    corner, size = np.tile(box.lower_left, 2), np.tile([box.width, box.height], 2)
    return ((boxes - corner) / size).clip(0, 1)


def _area(boxes: Floats) -> float:
    """The total area of the boxes. Some scanners store a page as several strips."""
    return float((boxes[:, 2:] - boxes[:, :2]).prod(axis=1).sum())


def _is_slide(box: Rectangle) -> bool:
    return bool((abs(box.width / box.height - _SCREEN_RATIOS) < _RATIO_TOLERANCE).any())


def _shows_print(pdf: pikepdf.Pdf, number: int) -> bool:
    """Are the page's images mostly blank paper, with many strokes of ink?"""
    with pdfium.page_alone(pdf, number) as alone:
        parts = list(alone.get_objects())
        pictures = (part for part in parts if part.type == raw.FPDF_PAGEOBJ_IMAGE)
        if sum(np.prod(picture.get_px_size(), dtype=float) for picture in pictures) > _MOST_PIXELS:
            return False
        for part in parts:
            if part.type in (raw.FPDF_PAGEOBJ_TEXT, raw.FPDF_PAGEOBJ_PATH):
                raw.FPDFPageObj_SetIsActive(part, False)
        scale = _DRAWN_SIDE / max(alone.get_size())
        greys = alone.render(scale, grayscale=True, draw_annots=False).to_numpy().astype(np.int16)
    paper = np.median(greys)
    if paper < _DARKEST_PAPER or np.mean(abs(greys - paper) < _PAPER_GRAIN) < _LEAST_PAPER:
        return False
    ink = greys < paper - _LEAST_CONTRAST
    return int((ink[:, 1:] & ~ink[:, :-1]).sum()) >= _FEWEST_STROKES
