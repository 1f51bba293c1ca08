"""Find scanned pages, even those that carry a little live text, such as a number or a stamp."""

import numpy as np
import pikepdf
from pikepdf import Rectangle
from pypdfium2 import raw

from detofu._pdf import pdfium
from detofu._pdf.objects import page_box
from detofu._pipeline import Analysis
from detofu._text import PageText
from detofu._values import Floats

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


def is_bare_scan(page: PageText) -> bool:
    """Does the page have images, and no text other than the values of form fields?"""
    marks = page.marks
    if not marks.has_images or marks.paint_index or (marks.strings >= 0).any():
        return False
    return not any(span.holders for span in marks.replacements)


def is_stamped_scan(page: PageText, analysis: Analysis) -> bool:
    """Is the page a scan whose only live text is a page number or a stamp?

    A title on a photograph has the same structure. So if any text lies outside the margins, the
    images are rendered to see whether they show print.
    """
    marks = page.marks
    if not len(marks.pictures) or is_bare_scan(page) or len(marks.glyphs) > _MOST_LIVE_MARKS:
        return False
    dictionary = analysis.pdf.pages[marks.number - 1].obj
    box = Rectangle(*page_box(dictionary))
    if _area(_relative_to_page(marks.pictures, box)) < _LEAST_IMAGE_AREA:
        return False
    hidden = (glyph for glyph in marks.glyphs.tolist() if not analysis.parsed.glyphs[glyph].visible)
    if any(analysis.decisions[glyph].text.strip() for glyph in hidden):
        return False  # the page already has an OCR layer
    live = _relative_to_page(page.words.boxes, box)
    is_small = page.words.sizes < _LARGEST_RUNNING_TEXT * max(box.width, box.height)
    in_margin = ((live[:, 2:] < _MARGIN) | (live[:, :2] > 1 - _MARGIN)).any(axis=1)
    if (in_margin & is_small).all():
        return True
    may_be_a_stamp = len(marks.glyphs) <= _MOST_STAMPED_MARKS and not _is_slide(box)
    return may_be_a_stamp and _shows_print(dictionary)


def _relative_to_page(boxes: Floats, box: Rectangle) -> Floats:
    corner, size = np.tile(box.lower_left, 2), np.tile([box.width, box.height], 2)
    return ((boxes - corner) / size).clip(0, 1)


def _area(boxes: Floats) -> float:
    """The total area of the boxes. Some scanners store a page as several strips."""
    return float((boxes[:, 2:] - boxes[:, :2]).prod(axis=1).sum())


def _is_slide(box: Rectangle) -> bool:
    return bool((abs(box.width / box.height - _SCREEN_RATIOS) < _RATIO_TOLERANCE).any())


def _shows_print(page: pikepdf.Object) -> bool:
    """Are the page's images mostly blank paper, with many strokes of ink?"""
    with pdfium.page_alone(page) as alone:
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
