"""Find what Markdown marks within a line: bold, italics, code and links."""

from collections.abc import Iterable, Sequence

import numpy as np
import pikepdf

from detofu._content.annotations import links
from detofu._structure.typefaces import Typeface, faces_of_marks
from detofu._text.page import PageText
from detofu._text.styles import Markup, Style
from detofu._values import Ints

_BODY_STYLE = 0.85  # a style that this share of a document has is no emphasis
_STYLES = np.array([Style.BOLD, Style.ITALIC, Style.CODE], np.int16)
_MIDDLE = 0.3  # ems above the baseline


def body_styles(pages: Iterable[PageText], faces: Sequence[Typeface]) -> int:
    """The styles that nearly all of a document has. Typewritten prose, for one, is not code."""
    styles = np.concatenate([_styles(page, faces) for page in pages])
    least = _BODY_STYLE * len(styles)
    return sum(int(style) for style in _STYLES if np.count_nonzero(styles & style) > least)


def _styles(page: PageText, faces: Sequence[Typeface]) -> Ints:
    """The style of each mark's typeface."""
    faces, numbers = faces_of_marks(page, faces)
    used, places = np.unique(numbers, return_inverse=True)
    has = [(faces[n].bold, faces[n].italic, faces[n].monospaced) for n in used.tolist()]
    return (np.array(has, bool).reshape(-1, len(_STYLES)) @ _STYLES)[places]


def marked_up(
    text: PageText, page: pikepdf.Object, faces: Sequence[Typeface], body: int
) -> PageText:
    """The page's text with its links, and with the styles in which it differs from the `body`."""
    marks = text.marks
    middles = marks.origins + marks.forward * marks.advances / 2
    middles = middles + marks.across * np.where(marks.vertical, 0, _MIDDLE)
    x, y = middles.real, middles.imag
    addresses = np.full(len(middles), "", object)
    for address, boxes in links(page):
        for left, bottom, right, top in boxes:
            addresses[(left <= x) & (x <= right) & (bottom <= y) & (y <= top)] = address
    return text.with_markup(Markup(_styles(text, faces) & ~body, addresses))
