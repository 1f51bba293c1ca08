"""Put /ActualText around single clusters, by splitting the strings that show them.

Splitting a string can move its glyphs by a rounding error, so this is done only for the words that
a user has corrected. It leaves the rest of the line as it is. It also works in right-to-left lines,
where readers reverse the text of any longer span.
"""

import re
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from detofu._pdf import syntax
from detofu._pipeline import Analysis
from detofu._repair.actual_text import SPAN_CLOSING, ContentOperators, Insertions, span_opening
from detofu._repair.checks import RefusalError
from detofu._repair.copying import SpanPlan
from detofu._scripts.properties import is_right_to_left
from detofu._values import CORRECTION_KEY, NO_TEXT, ContentSource, GlyphUse, PageMarks

# The spellings of one byte in each kind of string (ISO 32000-1, 7.3.4).
_HEX_BYTE = re.compile(rb"[0-9A-Fa-f][\s\0]*[0-9A-Fa-f]?")
_LITERAL_BYTE = re.compile(rb"\\(?:\r\n?|\n)|(\\[0-7]{1,3}|\\.|.)", re.S)
_NEXT_LINE_OPERATORS = (b"'", b'"')
_DROPPED_BY_PDFIUM = "\x97"

_Cuts = dict[int, bytes]  # the code to insert in one string, by the number of bytes before it


def add_inner_spans(found: Insertions, analysis: Analysis, pages: list[SpanPlan]) -> None:
    """Add the pages' `inner_spans` to `found`. Content that is shown twice gets them once."""
    done, outer = set(), {stream: list(additions) for stream, additions in found.items()}
    for page in pages:
        firsts = [source.first_string for source in page.marks.sources]
        by_source = defaultdict(list)
        for rows, text in page.inner_spans:
            index = np.searchsorted(firsts, page.marks.strings[rows[0]], "right") - 1
            by_source[page.marks.sources[index]].append((rows, text))
        for source, spans in by_source.items():
            if source.streams not in done:
                done.add(source.streams)
                for stream, offset, code in _insertions(analysis, page.marks, source, spans, outer):
                    if (offset, code) not in found.setdefault(stream, []):  # pages share streams
                        found[stream].append((offset, code))
    for additions in found.values():
        additions.sort(key=lambda addition: addition[0])


def _insertions(
    analysis: Analysis,
    marks: PageMarks,
    source: ContentSource,
    spans: list[tuple[list[int], str]],
    outer: Insertions,
) -> Iterator[tuple[tuple[int, int], int, bytes]]:
    content, glyphs = ContentOperators(analysis.pdf, source), analysis.parsed.glyphs
    cuts: dict[int, _Cuts] = defaultdict(dict)
    closings, openings = [], []
    for rows, text in spans:
        if _is_enclosed(int(marks.strings[rows[0]]), content, outer):
            continue
        for index, (first, last) in enumerate(_runs(rows, marks, content)):
            nested = _openings(NO_TEXT if index else text)
            openings.append((first, 0, b"".join(nested)))
            closings.append(
                (last, len(glyphs[marks.glyphs[last]].code), SPAN_CLOSING * len(nested))
            )
    for row, skipped, code in (*closings, *openings):  # a span closes before the next one opens
        own = cuts[int(marks.strings[row])]
        at = _bytes_before(row, marks, content, glyphs) + skipped
        if code not in own.setdefault(at, b""):
            own[at] += code
    for string, own in cuts.items():
        yield from (content.insertion(*split) for split in _splits(content, string, own))


def _openings(text: str) -> list[bytes]:
    """The nested spans that give a cluster its text.

    PDFium reverses a whole right-to-left word if its leftmost letter is in a span. So a second span
    cuts each letter off with a control character that PDFium never prints. Poppler would print that
    character, but it reads only the spans that are tagged /Span.
    """
    texts = {b"/Span": text}
    if is_right_to_left(text):
        texts[b"/PDFium"] = "".join(_DROPPED_BY_PDFIUM + char for char in text)
    return [span_opening(each, tag, CORRECTION_KEY + b" 1") for tag, each in texts.items()]


def _is_enclosed(string: int, content: ContentOperators, outer: Insertions) -> bool:
    """Is the string inside a new span of whole operators? That has the corrected text already."""
    stream, offset, _ = content.insertion(content.piece(string)[0], b"")
    earlier = [code for at, code in outer.get(stream, []) if at <= offset]
    return bool(earlier) and earlier[-1] != SPAN_CLOSING


def _runs(rows: list[int], marks: PageMarks, content: ContentOperators) -> list[tuple[int, int]]:
    """The first and last mark of each part of a cluster that one span can enclose."""
    runs = [(rows[0], rows[0])]
    for previous, row in pairwise(rows):
        first, last = content.operators_of(marks.strings[[previous, row]]).tolist()
        same_zone = content.zones[first] == content.zones[last]
        if row == previous + 1 and same_zone and content.nested(first, last) == (first, last):
            runs[-1] = runs[-1][0], row
        else:
            runs.append((row, row))
    return runs


def _bytes_before(
    row: int, marks: PageMarks, content: ContentOperators, glyphs: list[GlyphUse]
) -> int:
    """Where a mark's code begins in its string. Clipped glyphs at either end have no marks."""
    start = end = row
    while start and marks.strings[start - 1] == marks.strings[row]:
        start -= 1
    while end < len(marks.strings) and marks.strings[end] == marks.strings[row]:
        end += 1
    codes = [glyphs[glyph].code for glyph in marks.glyphs[start:end].tolist()]
    offset = syntax.string(content.piece(int(marks.strings[row]))[1]).find(b"".join(codes))
    if offset < 0:
        raise RefusalError(
            f"a corrected word on page {marks.number} is partly hidden, so no repair can hold it; "
            "leave its entry out"
        )
    return offset + sum(map(len, codes[: row - start]))


def _splits(content: ContentOperators, string: int, cuts: _Cuts) -> Iterator[tuple[int, bytes]]:
    """The insertions that end the operator at each cut, and begin another after the cut's code."""
    start, piece = content.piece(string)
    operator_end, operator = content.operator_of(string)
    if piece.startswith(b"<"):
        spelt = list(_HEX_BYTE.finditer(piece))
    else:
        spelt = [byte for byte in _LITERAL_BYTE.finditer(piece, 1, len(piece) - 1) if byte[1]]
    offsets = [*(byte.start() for byte in spelt), len(piece) - 1]
    ending, beginning = (b"]TJ", b"[") if operator == b"TJ" else (operator, b"")
    for at, code in sorted(cuts.items()):
        yield start + offsets[at], piece[-1:] + ending + code + beginning + piece[:1]
        if ending in _NEXT_LINE_OPERATORS:
            ending = b"Tj"
    # A pair of parentheses may now lie in two strings, where they must be escaped.
    yield from ((start + byte.start(), b"\\") for byte in spelt if byte[0] in b"()")
    if operator in _NEXT_LINE_OPERATORS:  # the first part has moved to the next line already
        yield operator_end - 1, b"Tj %"
        yield operator_end, b"\n"
