"""Find what Markdown marks within a line: bold, italics, code and links."""

from collections.abc import Iterable, Sequence

import numpy as np
import pikepdf

from detofu._content.annotations import links
from detofu._structure.typefaces import Typeface
from detofu._text.page import PageText
from detofu._text.styles import Markup, Style
from detofu._values import Ints

_BODY_STYLE = 0.85  # a style that this share of a document has is no emphasis
_MIDDLE = 0.3  # ems above the baseline


def font_styles(faces: Sequence[Typeface], pages: Iterable[PageText]) -> Ints:
    """The `Style` of each font. Typewritten prose, for one, is not code."""
    counts = np.zeros(len(faces))
    for page in pages:
        counts += np.bincount(page.spellings.fonts[page.marks.glyphs], minlength=len(faces))
    has = np.array([(f.bold, f.italic, f.monospaced) for f in faces], bool).reshape(-1, 3)
    is_emphasis = counts @ has < _BODY_STYLE * counts.sum()
    return (has & is_emphasis) @ np.array([Style.BOLD, Style.ITALIC, Style.CODE], int)


def marked_up(text: PageText, page: pikepdf.Object, styles: Ints) -> PageText:
    """The page's text with its links, and with the `styles` of its fonts."""
    marks = text.marks
    middles = marks.origins + marks.forward * marks.advances / 2
    middles = middles + marks.across * np.where(marks.vertical, 0, _MIDDLE)
    x, y = middles.real, middles.imag
    addresses = np.full(len(middles), "", object)
    for address, boxes in links(page):
        for left, bottom, right, top in boxes:
            addresses[(left <= x) & (x <= right) & (bottom <= y) & (y <= top)] = address
    return text.with_markup(Markup(styles[text.spellings.fonts[marks.glyphs]], addresses))
