"""Find a table's caption, and the note that gives its unit."""

import re
import unicodedata
from collections import Counter
from itertools import pairwise

from detofu._scripts.properties import is_ideographic
from detofu._structure import cues
from detofu._structure.text_lines import TextLine, like_sized
from detofu._structure.whole_tables.pieces import OUTER_MARGIN, TITLE_SIZE, Piece

_SAME_PARAGRAPH = 0.7  # ems; the widest gap between two lines of a caption
_LONGEST_CAPTION = 6  # lines
_LONGEST_TITLE = 2  # lines
_MOST_UNDER_TITLE = 3  # lines, such as a period and a unit note
_LONGEST_UNIT_NOTE = 120  # characters
_LONGEST_LEAD = len("All amounts are ")

_UNIT_WORD = r"単 ?位|单 ?位|單 ?位|단 ?위"
_MULTIPLE = (
    r"thousands?|millions?|billions?|lakhs?|crores?|per ?cent|tausend|tusen|tsd|mio|mrd|millionen"
    r"|prozent|milliers|milliards|miles|millones|migliaia|milioni|milhares|milhões|duizend(?:en)?"
    r"|miljoen(?:en)?|tys|mln|тыс(?:ячах)?|млн|млрд|χιλιάδες|ribuan|jutaan|(?:bin|milyon) tl"
    r"|(?:بال|ب)?(?:آلاف|ملايين)|هزار|میلیون"
)
_CURRENCY = r"[$€£¥₹]|usd|eur|euros?|gbp|chf|dollars|rs\.?"
_UNIT = re.compile(
    "|".join(
        [
            rf"(?:{_UNIT_WORD}|\b(?:units?|unité|einheit|unidad(?:es?)?|đơn vị)|หน่วย) ?:",
            rf"^\(?(?:{_UNIT_WORD})[ 千百万億円元]",
            r"^\((?:千|百万|万|億|亿|천|백만|억)? ?[円元원]\)$",
            rf"(?:^\(?|\b(?:i|in|en|em|w|в|σε|dalam|به) |(?:{_CURRENCY}) ?)(?:{_MULTIPLE})\b",
            rf"(?:^\(?|\b(?:in|en|em) )(?:[tkm]?(?:{_CURRENCY}) ?(?:['’]?000s?|m|bn)?|%)\)?$",
        ]
    ),
    re.IGNORECASE,
)
_BRACKETED = re.compile(r"[(（\[][^()（）\[\]]*[)）\]]")
_OPTIONS = re.compile(r"[√✓□☐☑☒]")  # Chinese accounts tick "applicable" under each title
_NOTE_MARKS = re.compile(r"[⁰¹²³⁴-⁹*†‡]+$")


def caption(first: Piece, last: Piece) -> str | None:
    """A labelled caption above the first piece or below the last, or else a title above."""
    lines = _label_above(first) or _label_below(last) or _title(first)
    texts = [line.styled.plain() for line in lines]
    rest = (
        text if is_ideographic(before[-1:]) and is_ideographic(text[:1]) else f" {text}"
        for before, text in pairwise(texts)
    )
    return "".join([*texts[:1], *rest]) or None


def unit_note(first: Piece, caption: str | None) -> str | None:
    """The note above the table, in its caption, or among its headings but over no column."""
    headings = [cell for cell in first.table.cells if cell.row < first.table.heading_rows]
    in_row = Counter(cell.row for cell in headings)
    inside = [cell.text for cell in headings if not cell.column or in_row[cell.row] == 1]
    above = [line.text for line in first.above[: _MOST_UNDER_TITLE + 1]]
    for text in (*above, caption or "", *inside):
        for part in (text, *_BRACKETED.findall(text)):
            if is_unit_note(part):
                return " ".join(part.split())
    return None


def is_unit_note(text: str) -> bool:
    """Is the text such a note as "(in thousands)" or "単位：千円", and no caption or sentence?"""
    text = unicodedata.normalize("NFKC", text).strip()
    found = _UNIT.search(text) if len(text) <= _LONGEST_UNIT_NOTE else None
    if not found or cues.has_table_label(text):
        return False
    lead = text[: found.start()]
    is_sentence = len(lead.split()) > 1 and text.endswith(".")
    stands_alone = len(lead) <= _LONGEST_LEAD and "(" not in lead and not is_sentence
    return stands_alone or bool(_BRACKETED.fullmatch(text))


def _is_label(line: TextLine) -> bool:
    return cues.has_table_label(line.text) and cues.is_caption(line.text)


def _label_above(piece: Piece) -> list[TextLine]:
    """The lines from one that begins as "Table 2" does, down to the table."""
    at = next((at for at, n in enumerate(piece.above[:_LONGEST_CAPTION]) if _is_label(n)), None)
    if at is None:
        return []
    label, *rest = (line for line in piece.above[at::-1] if not is_unit_note(line.text))
    lines = _paragraph([label, *rest])
    gap = piece.box.top - piece.above[0].middle
    if len(rest) - len(lines) >= _LONGEST_TITLE or _is_nearer_another(piece, label, -gap):
        return []
    return lines if len(label.text.split()) > 2 else [label, *_paragraph(rest)]


def _label_below(piece: Piece) -> list[TextLine]:
    if not piece.below or not _is_label(piece.below[0]):
        return []
    lines = _paragraph(piece.below)
    last = next((n for n in piece.below[len(lines) :][:1] if is_unit_note(n.text)), lines[-1])
    return [] if _is_nearer_another(piece, last, lines[0].middle - piece.box.bottom) else lines


def _is_nearer_another(piece: Piece, line: TextLine, gap: float) -> bool:
    """Does another table stand within `gap` below the line, or above it if `gap` is negative?"""
    boxes = filter(piece.is_in_line, piece.neighbour_boxes)
    if gap > 0:
        return any(0 < box.top - line.middle < gap for box in boxes)
    return any(gap < box.bottom - line.middle < 0 for box in boxes)


def _title(piece: Piece) -> list[TextLine]:
    """A short text of its own, just above the table, that is no sentence."""
    body = (line for line in piece.above if piece.depth(line.middle) > OUTER_MARGIN)
    near = [line for line in body if not (is_unit_note(line.text) or _OPTIONS.match(line.text))]
    # A period or a company's name may stand between a larger title and its table.
    near = near[: _MOST_UNDER_TITLE + 1]
    at = next((at for at, line in enumerate(near) if line.size > TITLE_SIZE * near[0].size), 0)
    is_prose_between = any(cues.ends_sentence(line.text) for line in near[:at])
    lines = _paragraph(near[0 if is_prose_between else at :])[::-1]
    if not lines or len(lines) > _LONGEST_TITLE:
        return []
    first, last = lines[0].text, _NOTE_MARKS.sub("", lines[-1].styled.plain())
    is_aside = cues.is_caption_or_note(first) or cues.is_page_number(first) or lines[-1].has_cells
    is_sentence = first[0].islower() or cues.ends_sentence(last.rstrip(")）"))
    return [] if is_aside or is_sentence else lines


def _paragraph(lines: list[TextLine]) -> list[TextLine]:
    """The first of some stacked lines, with those that follow it closely in the same size."""
    for at, (before, line) in enumerate(pairwise(lines), 1):
        gap = abs(line.middle - before.middle) - line.size
        if gap > _SAME_PARAGRAPH * line.size or not like_sized(line.size, before.size):
            return lines[:at]
    return lines
