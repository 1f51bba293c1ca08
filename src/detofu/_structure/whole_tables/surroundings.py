"""One page's part of a table, and the text around it: its caption, and the note of its unit."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import takewhile

import numpy as np

from detofu._scripts.properties import is_ideographic
from detofu._structure import cues
from detofu._structure.geometry import Box, side_by_side, turned
from detofu._structure.tables import PageTable
from detofu._structure.upright import TextLine, UprightPage, extents, joined_line, like_sized

_TURNS = (1, 1j, -1, -1j)

# In ems.
_NEAR = 3.0  # the widest gap between a table and its caption, or two parts of its heading
_SAME_PARAGRAPH = 0.7  # the widest gap between two lines of a caption
_FURTHEST = 16

_LONGEST_CAPTION = 6  # lines
_LONGEST_TITLE = 2  # lines
_LONGEST_UNIT_NOTE = 120  # characters

_MULTIPLE = (
    r"thousands?|millions?|billions?|lakhs?|crores?|per ?cent|tausend|tsd|mio|mrd|millionen|prozent"
    r"|milliers|milliards|miles|millones|migliaia|milioni|milhares|milhões|duizend(?:en)?|miljoen(?:en)?"
    r"|tys|mln|тыс(?:ячах)?|млн|млрд|χιλιάδες|ribuan|jutaan|nghìn|triệu|بالآلاف|آلاف|ملايين|هزار|میلیون"
)
_CURRENCY = r"[$€£¥₹]|usd|eur|euros?|gbp|chf|dollars|rs\.?"
_UNIT = re.compile(
    rf"""(?:単\ ?位|单\ ?位|單\ ?位|단\ ?위|\bunits?|\bunité|\beinheit|\bunidad(?:es?)?|หน่วย)\ ?:
    | ^\(?(?:単位|单位|單位|단위) | ^\((?:千|百万|万|億|亿|천|백만|억)?\ ?[円元원]\)$
    | (?:^|\(|\b(?:in|en|em|w|в|σε|dalam|of)\ |(?:{_CURRENCY})\ ?)(?:{_MULTIPLE})\b
    | (?:^|\(|\b(?:in|en|em)\ )(?:[tkm]?(?:{_CURRENCY})\ ?(?:['’]?000s?|m|bn)?|%)(?:\)|$)""",
    re.VERBOSE | re.IGNORECASE,
)
_BRACKETED = re.compile(r"[(（\[][^()（）\[\]]*[)）\]]")


@dataclass(frozen=True, eq=False)
class Piece:
    """A table as it was cut on one page. Its geometry is in the upright space of its own text."""

    found: PageTable
    page: UprightPage
    neighbours: Sequence[PageTable]  # the page's other tables

    @cached_property
    def turn(self) -> complex:
        """The direction in which its rows follow each other downwards and its text runs."""
        baselines = self.page.text.ups[self.found.clusters] * -1j
        counts = np.bincount(np.rint(np.angle(baselines) / (np.pi / 2)).astype(int) % 4, None, 4)
        cells = self.found.table.cells
        ends = np.array([cells[0].box, cells[-1].box])

        def rank(quarter: int) -> tuple[bool, int]:
            first, last = turned(ends, _TURNS[quarter])
            return bool(counts[quarter] and (last[2:] >= first[2:]).all()), counts[quarter]

        return _TURNS[max(range(len(_TURNS)), key=rank)]

    def upright(self, box: Sequence[float]) -> Box:
        return Box(*turned(np.array([box]), self.turn)[0].tolist())

    @cached_property
    def box(self) -> Box:
        return self.upright(self.found.table.box)

    @cached_property
    def em(self) -> float:
        return float(np.median(self.page.text.clusters.segments.sizes[self.found.clusters]))

    def lines(self, top: float = -np.inf, bottom: float = np.inf) -> dict[TextLine, Box]:
        """The lines between two levels that are in no table, with their boxes."""
        wanted = Box(-np.inf, top, np.inf, bottom).holds_each(self.page.boxes(self.turn))
        wanted &= ~self.page.text.clusters.watermark
        for table in (self.found, *self.neighbours):
            wanted[table.clusters] = False
        lines = list(self.page.lines(wanted))
        boxes = extents(lines, self.turn).tolist()
        return {line: Box(*box) for line, box in zip(lines, boxes, strict=True)}

    @cached_property
    def above(self) -> list[TextLine]:
        """The lines that stand close above it, from the nearest."""
        return list(self._stacked(-1))

    @cached_property
    def label(self) -> list[TextLine]:
        """The lines of a caption that begins as "Table 2" does, above it or else below."""
        for at, line in enumerate(self.above[:_LONGEST_CAPTION]):
            if _is_label(line):
                return [each for each in self.above[at::-1] if not is_unit_note(each.text)]
        below = list(self._stacked(1))
        if not below or not _is_label(below[0]):
            return []
        caption = _paragraph(below)
        gap = caption[0].middle - self.box.bottom
        boxes = (self.upright(other.table.box) for other in self.neighbours)
        is_next_tables = any(0 < box.top - caption[-1].middle < gap for box in boxes)
        return [] if is_next_tables else caption

    @cached_property
    def caption(self) -> str | None:
        """Its labelled caption, or else a title: a short text of its own that is no sentence."""
        lines = self.label
        if not lines:
            lines = _paragraph([line for line in self.above if not is_unit_note(line.text)])[::-1]
            if not lines or len(lines) > _LONGEST_TITLE or _is_prose(lines):
                return None
        text = lines[0].styled.plain()
        for line in lines[1:]:
            is_unspaced = is_ideographic(text[-1:]) and is_ideographic(line.text[0])
            text += ("" if is_unspaced else " ") + line.styled.plain()
        return text or None

    @cached_property
    def unit(self) -> str | None:
        """The note that gives its unit: above it, in its caption or in its headings."""
        table = self.found.table
        corner = [c.text for c in table.cells if c.row < table.heading_rows and not c.column]
        first_row = [cell.text for cell in table.cells if not cell.row]
        texts = [line.text for line in self.above[: _LONGEST_TITLE + 2]]
        texts += [self.caption or "", *corner, *first_row * (len(first_row) == 1)]
        for text in texts:
            for part in (*_BRACKETED.findall(text), text):
                if is_unit_note(part):
                    return " ".join(part.split())
        return None

    def _stacked(self, side: int) -> Iterator[TextLine]:
        """The lines that follow each other closely, upwards (-1) or downwards (1) from it."""
        level = self.box.top if side < 0 else self.box.bottom
        limit = level + side * _FURTHEST * self.em
        for box in (self.upright(other.table.box) for other in self.neighbours):
            if self._is_in_line(box) and side * (box.middle - level) > 0:
                limit = side * min(side * limit, side * box.middle)
        lines = self.lines(*sorted([level, limit]))
        own = (n for n, box in lines.items() if n.turn == self.turn and self._is_in_line(box))
        for parts in side_by_side(own)[::side]:
            line = joined_line(self.page.text, parts)
            if side * (line.middle - level) - line.size / 2 > _NEAR * max(self.em, line.size):
                return
            level = line.middle + side * line.size / 2
            yield line

    def _is_in_line(self, box: Box) -> bool:
        return box.left < self.box.right and box.right > self.box.left


def is_unit_note(text: str) -> bool:
    """Is the text such a note as "(in thousands)" or "単位：千円", and no caption or sentence?"""
    text = unicodedata.normalize("NFKC", text).strip()
    found = _UNIT.search(text)
    if not found or len(text) > _LONGEST_UNIT_NOTE or cues.has_table_label(text):
        return False
    lead = text[: found.start()]
    is_bracketed = bool(_BRACKETED.fullmatch(text))
    return is_bracketed or (
        len(lead.split()) <= 2
        and len(lead) <= len("All amounts ")
        and (text[found.start()] != "(" or not lead)
    )


def _is_label(line: TextLine) -> bool:
    return cues.has_table_label(line.text) and cues.is_caption(line.text)


def _is_prose(lines: list[TextLine]) -> bool:
    first, last = lines[0].text, lines[-1].text
    is_aside = cues.is_caption_or_note(first) or cues.is_page_number(first)
    return is_aside or first[0].islower() or cues.ends_sentence(last.rstrip(":：)）"))


def _paragraph(lines: list[TextLine]) -> list[TextLine]:
    """The first of some stacked lines, with those that follow it closely in the same size."""

    def goes_on(at: int) -> bool:
        line, before = lines[at], lines[max(at - 1, 0)]
        gap = abs(line.middle - before.middle) - line.size
        return gap < _SAME_PARAGRAPH * line.size and like_sized(line.size, before.size)

    return [lines[at] for at in takewhile(goes_on, range(len(lines)))]
