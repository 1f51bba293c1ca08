"""Find what Markdown marks within a line: bold, italics, code and links."""

from collections.abc import Iterable

import numpy as np
import pikepdf

from detofu._content.annotations import links
from detofu._structure.typefaces import FaceTable
from detofu._text.page import PageText
from detofu._text.styles import Markup, Style
from detofu._values import PageMarks, Texts

_BODY_STYLE = 0.85  # a style that this share of a document has is no emphasis
_STYLES = [int(style) for style in (Style.BOLD, Style.ITALIC, Style.CODE)]
_MIDDLE = 0.3  # ems above the baseline


def body_styles(pages: Iterable[PageText], faces: FaceTable) -> int:
    """The styles that nearly all of a document has. Typewritten prose, for one, is not code."""
    counts = np.zeros(len(faces.styles), int)
    for page in pages:
        counts += np.bincount(faces.of_marks(page), minlength=len(counts))
    least = _BODY_STYLE * counts.sum()
    return sum(style for style in _STYLES if counts[faces.styles & style > 0].sum() > least)


def marked_up(text: PageText, page: pikepdf.Object, faces: FaceTable, body: int) -> PageText:
    """The page's text with its links, and with the styles in which it differs from the `body`."""
    styles = (faces.styles & ~np.uint8(body))[faces.of_marks(text)]
    return text.with_markup(Markup(styles, _addresses(text.marks, page)))


def _addresses(marks: PageMarks, page: pikepdf.Object) -> Texts | None:
    if not (found := list(links(page))):
        return None
    middles = marks.origins + marks.forward * marks.advances / 2
    middles = middles + marks.across * np.where(marks.vertical, 0, _MIDDLE)
    x, y = middles.real, middles.imag
    addresses = np.full(len(middles), "", object)
    for address, boxes in found:
        for left, bottom, right, top in boxes:
            addresses[(left <= x) & (x <= right) & (bottom <= y) & (y <= top)] = address
    return addresses
