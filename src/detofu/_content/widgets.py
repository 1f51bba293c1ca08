"""Insert a page's form fields among its marks, each next to its label.

Annotations are drawn after the page, so their marks must be moved. If no appearance stream draws a
field's text, each word gets a mark in the field's box, with an `ActualText` for its text. The PDF
is not changed.
"""

import re
import textwrap
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from detofu._content.fields import Widget
from detofu._pdf.handles import ParsedDocument
from detofu._scripts.properties import is_right_to_left, width
from detofu._values import ActualText, Bools, PageMarks, Points

# In points.
_PADDING, _LARGEST_AUTOMATIC_SIZE, _SMALLEST_SIZE = 2.0, 12.0, 0.1
# In ems.
_LETTER_WIDTH, _SPACE_WIDTH, _LEADING = 0.5, 0.28, 1.15
_MIDDLE = 0.35  # the height of a line's middle above its baseline
_OFF_LINE = 0.5  # how far a label may be above or below its field's middle

_SAME_DIRECTION = 0.1  # radians
# Symbols that may be a printed check box: squares, circles and private-use characters.
_BOX = re.compile("[\u25a0-\u25ff\u274d-\u2752\ue000-\uf8ff☐☑☒⬜⚪〇]")


class _FieldWord(NamedTuple):
    """A word or a space."""

    text: str
    origin: complex
    forward: complex
    advance: float


class _FieldBox(NamedTuple):
    """A widget's box, rotated so that its text runs to the right."""

    left: float
    bottom: float
    right: float
    top: float

    @classmethod
    def of(cls, widget: Widget) -> "_FieldBox":
        corners = np.array([complex(*widget.box[:2]), complex(*widget.box[2:])]) / widget.direction
        return cls(corners.real.min(), corners.imag.min(), corners.real.max(), corners.imag.max())

    def holds(self, points: Points) -> Bools:
        across = (self.left <= points.real) & (points.real <= self.right)
        inside: Bools = across & (self.bottom <= points.imag) & (points.imag <= self.top)
        return inside


class _FieldLabel(NamedTuple):
    """The mark next to which a field is read."""

    place: float  # the field's sort key: a little less or more than that mark's index
    baseline: float
    size: float


def with_widgets(
    parsed: ParsedDocument, widgets: Sequence[Sequence[Widget]], glyph: int
) -> ParsedDocument:
    """`widgets` has a list for each page. `glyph` numbers the marks that are made for words."""
    texts = [use.given.text if use.given else "" for use in parsed.glyphs]
    in_dingbats = ["ding" in parsed.fonts[use.font].info.name.lower() for use in parsed.glyphs]
    blank = np.array([text.isspace() for text in texts], bool)
    symbols = np.array([bool(_BOX.fullmatch(text)) for text in texts], bool)
    symbols |= np.array(in_dingbats, bool) & ~blank
    rows = list(zip(parsed.pages, widgets, strict=True))
    pages = [_placed(marks, own, glyph, blank, symbols) if own else marks for marks, own in rows]
    fonts = list(parsed.fonts)
    if with_values := [marks.number for marks, own in rows if any(w.text for w in own)]:
        index = parsed.glyphs[glyph].font
        fonts[index] = replace(fonts[index], pages=with_values)
    return replace(parsed, fonts=fonts, pages=pages)


def _placed(
    marks: PageMarks, widgets: Sequence[Widget], glyph: int, blank: Bools, symbols: Bools
) -> PageMarks:
    """One page's marks with its fields. `blank` and `symbols` are indexed by glyph number."""
    is_drawn_value = np.isin(marks.strings, [n for widget in widgets for n in widget.strings])
    marks, is_drawn_value = _without_printed_boxes(marks, widgets, symbols, is_drawn_value)
    may_label = ~is_drawn_value & ~marks.watermark & ~blank[marks.glyphs]

    # Marks are sorted by index. Fields that share a label are sorted by position on the line.
    places = np.c_[np.arange(len(marks.glyphs)), np.zeros(len(marks.glyphs))]
    tokens: list[_FieldWord] = []
    token_places: list[tuple[float, float]] = []
    # Widgets that share an appearance stream show its strings one after another.
    occurrences = {
        strings: iter(np.array_split(np.flatnonzero(np.isin(marks.strings, strings)), count))
        for strings, count in Counter(w.strings for w in widgets if not w.text).items()
    }
    for widget in widgets:
        frame = _FieldBox.of(widget)
        label = _label(marks, may_label, widget, frame)
        place = (label.place, frame.left) if label else (len(places), 0)
        if widget.text:
            own = _typeset(widget, frame, label)
            tokens += own
            token_places += [place] * len(own)
        else:
            places[next(occurrences[widget.strings])] = place
    every_place = np.vstack([places, np.reshape(token_places, (-1, 2))])
    return _extended(marks, tokens, glyph).reordered(np.lexsort(every_place.T[::-1]))


def _middles(marks: PageMarks) -> Points:
    middles: Points = marks.origins + marks.forward * marks.advances / 2
    return middles + marks.across * _MIDDLE


def _without_printed_boxes(
    marks: PageMarks, widgets: Sequence[Widget], symbols: Bools, is_drawn_value: Bools
) -> tuple[PageMarks, Bools]:
    """Drop a printed ☐ that lies under a button, since it would contradict the button's ☑."""
    kept, middles = np.ones(len(marks.glyphs), bool), _middles(marks)
    is_symbol = symbols[marks.glyphs] & (marks.strings >= 0)
    for button in (widget for widget in widgets if widget.is_button):
        under = is_symbol & _FieldBox.of(button).holds(middles / button.direction)
        if np.count_nonzero(under) == 1:
            kept &= ~under
    return marks.only(kept), is_drawn_value[kept]


def _label(marks: PageMarks, among: Bools, widget: Widget, frame: _FieldBox) -> _FieldLabel | None:
    """The nearest mark on the field's line: before a value, or on either side of a button."""
    middles, sizes = _middles(marks) / widget.direction, np.abs(marks.across)
    on_line = among & (np.abs(np.sign(marks.forward) - widget.direction) < _SAME_DIRECTION)
    if widget.is_multiline:  # its text begins at the top
        on_line &= (middles.imag < frame.top) & (middles.imag > frame.top - 2 * sizes)
        on_line &= middles.imag > frame.bottom
    else:
        off_line = np.abs(middles.imag - (frame.bottom + frame.top) / 2)
        on_line &= off_line < np.maximum(_OFF_LINE * sizes, (frame.top - frame.bottom) / 2)
    rows = np.flatnonzero(on_line)
    if not len(rows):
        return None

    offsets = middles[rows] - complex(frame.left, (frame.bottom + frame.top) / 2)
    is_before = offsets.real < 0
    if is_before.any() and not widget.is_button:
        rows, offsets, is_before = rows[is_before], offsets[is_before], is_before[is_before]
    offsets -= np.where(is_before, 0, frame.right - frame.left)
    nearest = np.argmin(np.abs(offsets))
    row = int(rows[nearest])
    baseline = (marks.origins[row] / widget.direction).imag
    return _FieldLabel(_beside(marks, row, bool(is_before[nearest])), baseline, sizes[row])


def _beside(marks: PageMarks, row: int, after: bool) -> float:
    """A sort key just before or after a mark, and outside any /ActualText that covers it."""
    first = last = row
    for span in marks.replacements:
        if span.start <= row < span.end:
            first, last = min(first, span.start), max(last, span.end - 1)
    return last + 1 / 3 if after else first - 1 / 3


def _typeset(widget: Widget, frame: _FieldBox, label: _FieldLabel | None) -> list[_FieldWord]:
    """Lay the text out as a viewer does (12.7.3.3), but shrink it where a viewer would scroll."""
    breadth, height = frame.right - frame.left, frame.top - frame.bottom
    room = breadth - 2 * min(_PADDING, breadth / 4)
    size = label.size if label else _LARGEST_AUTOMATIC_SIZE
    if not widget.is_button:
        size = min(widget.size or size, height)
    lines = widget.text.splitlines()
    if widget.is_multiline:
        columns = max(int(room / max(size, _SMALLEST_SIZE) / _LETTER_WIDTH), 1)
        wrapper = textwrap.TextWrapper(columns, break_long_words=False, break_on_hyphens=False)
        lines = [part for line in lines for part in wrapper.wrap(line)]
    rows = [_words(line) for line in lines]
    longest = max(sum(map(_advance, words)) for words in rows)
    if not widget.is_button:
        size = min(size, room / longest, height / (1 + _LEADING * (len(rows) - 1)))
    size = max(size, _SMALLEST_SIZE)
    squeeze = min(1, room / (size * longest))

    if widget.is_multiline or len(rows) > 1:
        baseline = frame.top - size * (0.5 + _MIDDLE)
    else:
        baseline = label.baseline if label else frame.bottom + height / 2 - size * _MIDDLE
    tokens = []
    for number, words in enumerate(rows):
        advances = [squeeze * _advance(word) for word in words]
        spare = room - size * sum(advances)
        start = (breadth - room) / 2 + spare * (0.5 if widget.is_button else widget.alignment)
        pen = complex(frame.left + start, baseline - number * _LEADING * size)
        for word, advance in zip(words, advances, strict=True):
            tokens.append(
                _FieldWord(word, pen * widget.direction, size * widget.direction, advance)
            )
            pen += size * advance
    return tokens


def _words(line: str) -> list[str]:
    """Split into words and spaces. Right-to-left text stays whole, to keep its order."""
    line = " ".join(line.split())
    return [line] if any(map(is_right_to_left, line)) else re.findall(r"[^ ]+| ", line)


def _advance(word: str) -> float:
    return _SPACE_WIDTH if word == " " else _LETTER_WIDTH * max(width(word), 1)


def _extended(marks: PageMarks, tokens: list[_FieldWord], glyph: int) -> PageMarks:
    count, first = len(tokens), len(marks.glyphs)
    forward = np.array([token.forward for token in tokens], complex)
    advances = np.array([token.advance for token in tokens], np.float32)
    texts = (
        ActualText(row, row + 1, token.text)
        for row, token in enumerate(tokens, first)
        if token.text != " "
    )
    extended = marks.extended(
        count,
        glyphs=glyph,
        origins=[token.origin for token in tokens],
        forward=forward,
        across=1j * forward,
        advances=advances,
        moves=-1 - np.arange(count),
        strings=-1,
    )
    return replace(extended, replacements=(*marks.replacements, *texts))
