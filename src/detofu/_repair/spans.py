"""Put /ActualText around words that a map cannot spell, since a map cannot reorder or join.

A span encloses whole operators. To split a string would move its glyphs by a rounding error, and
so change some pixels.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
import pikepdf

from detofu._pdf import syntax
from detofu._pdf.streams import decoded
from detofu._values import NO_TEXT, ContentSource, Ints, Transcript

Insertions = dict[tuple[int, int], list[tuple[int, bytes]]]  # by stream: where, and what

_OPENER_OF = {b"Q": b"q", b"ET": b"BT"}
MARKING = (b"BDC", b"BMC", b"EMC")
_NOT_BLANK = re.compile(rb"[^\s\0]")


class _Span(NamedTuple):
    first: int  # operator
    last: int
    text: str | None  # None if no span can go there


class _Insertion(NamedTuple):
    stream: tuple[int, int]
    place: int
    code: bytes


def new_spans(pdf: pikepdf.Pdf, pages: list[Transcript]) -> Insertions:
    """Content that is shown several times takes its spans from the first."""
    found: Insertions = {}
    shared = _shared_streams(pages)
    for opening, closing in _wanted(pdf, pages):
        # Half a span would swallow the text of the other pages that show its stream.
        is_cut = opening.stream != closing.stream and {opening.stream, closing.stream} & shared
        earlier = found.get(opening.stream)
        if not is_cut and not (earlier and opening.place < earlier[-1][0]):
            for stream, place, code in (opening, closing):
                found.setdefault(stream, []).append((place, code))
    return found


def _shared_streams(pages: list[Transcript]) -> set[tuple[int, int]]:
    """Those that are a part of different contents, or of one content twice."""
    contents = {source.streams for page in pages for source in page.marks.sources}
    return {stream for stream, count in Counter(chain(*contents)).items() if count > 1}


def _wanted(pdf: pikepdf.Pdf, pages: list[Transcript]) -> Iterator[tuple[_Insertion, _Insertion]]:
    done = set()
    for page in pages:
        for source, rows in _by_source(page):
            if (page.units[rows] >= 0).any() and source.streams not in done:
                done.add(source.streams)
                content = _Content(pdf, source)
                yield from (content.enclosing(*span) for span in _spans(page, rows, content))


def inserted(data: bytes, additions: list[tuple[int, bytes]]) -> bytes:
    parts, start = list[bytes](), 0
    for place, code in additions:
        parts += data[start:place], code
        start = place
    return b"".join([*parts, data[start:]])


class _Content:
    """The operators of a page's own streams or of a form, numbered from zero."""

    def __init__(self, pdf: pikepdf.Pdf, source: ContentSource) -> None:
        streams = ((objgen, decoded(pdf.get_object(objgen))) for objgen in source.streams)
        self._streams = [(objgen, data) for objgen, data in streams if data]
        self._offsets = [0, *accumulate(len(data) + 1 for _, data in self._streams)]
        content = syntax.without_image_data(b"\n".join(data for _, data in self._streams))
        operators = list(syntax.operators(content))
        self._bounds = np.array([0, *(end for end, _ in operators)])
        self._partners = _partners([operator for _, operator in operators])
        self._of_pieces = np.searchsorted(self._bounds, syntax.piece_starts(content), "right") - 1
        self._content, self._first_string = content, source.first_string
        # PDFium loses the text of a span that holds other marked content, so each keeps to a zone.
        self.zones = np.cumsum([operator in MARKING for _, operator in operators])

    def finer_zones(self, failed: list[_Span], breaks: Ints) -> Ints:
        """Within the failed spans, a zone begins at each BT, ET, q or Q whose pair holds a break.

        `breaks` are the operators that begin a line.
        """
        numbers = np.arange(len(self.zones))
        stretches = self.zones + np.searchsorted(breaks, numbers, "right")
        within = np.zeros(len(numbers), bool)
        for span in failed:
            within[span.first : span.last + 1] = True
        return self.zones + np.cumsum(within & (stretches != stretches[self._partners]))

    def showing(self, strings: Ints) -> Ints:
        return self._of_pieces[strings - self._first_string]

    def nested(self, first: int, last: int) -> tuple[int, int]:
        """Widen a span so that it cuts no BT from its ET, or the like (ISO 32000-1, 14.6.1)."""
        partners = self._partners[first : last + 1]
        return int(partners.min(initial=first)), int(partners.max(initial=last))

    def enclosing(self, first: int, last: int, text: str) -> tuple[_Insertion, _Insertion]:
        spelt = f"\ufeff{text}".encode("utf-16-be", "replace").hex().encode()
        opening = b" /Span<</ActualText<%b>>>BDC " % spelt
        start, end = self._bounds[[first, last + 1]].tolist()
        if operands := _NOT_BLANK.search(self._content, start):  # they may begin the next stream
            start = operands.start()
        return self._insertion(start, opening), self._insertion(end, b" EMC ")

    def _insertion(self, place: int, code: bytes) -> _Insertion:
        index = int(np.searchsorted(self._offsets, place, "right")) - 1
        return _Insertion(self._streams[index][0], place - self._offsets[index], code)


def _partners(operators: list[bytes]) -> Ints:
    """For each operator, the one that closes or opens it, or else itself."""
    partners = np.arange(len(operators))
    open_ones: dict[bytes, list[int]] = {opener: [] for opener in _OPENER_OF.values()}
    for number, operator in enumerate(operators):
        if operator in open_ones:
            open_ones[operator].append(number)
        elif operator in _OPENER_OF and (waiting := open_ones[_OPENER_OF[operator]]):
            opener = waiting.pop()
            partners[[opener, number]] = number, opener
    return partners


def _by_source(page: Transcript) -> Iterator[tuple[ContentSource, Ints]]:
    """The marks of each source's first showing that have text."""
    rows = np.flatnonzero((page.owners >= 0) & (page.marks.strings >= 0))
    strings, sources = page.marks.strings[rows], page.marks.sources
    indices = np.searchsorted([source.first_string for source in sources], strings, "right") - 1
    for index in np.unique(indices[page.units[rows] >= 0]).tolist():
        own = indices == index
        again = np.cumsum(np.diff(strings[own], prepend=0) < 0) > 0
        yield sources[index], rows[own][~again]


def _spans(page: Transcript, rows: Ints, content: _Content) -> list[tuple[int, int, str]]:
    """Each one's first operator, its last, and its text.

    A span must take in the whole of each text object that it reaches out of. Where those hold
    other lines too, a word gets a span on each side of their edges instead.
    """
    spans = list(_attempts(page, rows, content, content.zones))
    if failed := [span for span in spans if span.text is None]:
        begins_line = np.diff(page.lines[page.owners[rows]], prepend=-1) != 0
        breaks = content.showing(page.marks.strings[rows[begins_line]])
        spans = list(_attempts(page, rows, content, content.finer_zones(failed, breaks)))
    placed: list[tuple[int, int, str]] = []
    follows_a_span = False  # an empty one is right only if the one before has its glyphs' text
    for first, last, text in spans:
        if text is not None and (text or follows_a_span):
            placed.append((first, last, text))
        follows_a_span = bool(placed) and placed[-1][0] == first
    return _none_empty(placed)


def _attempts(page: Transcript, rows: Ints, content: _Content, zones: Ints) -> Iterator[_Span]:
    """None may take in two lines. A cluster that lies in two zones has its text in the first."""
    operators, owners = content.showing(page.marks.strings[rows]), page.owners[rows]
    beginnings, endings = _extents(owners, operators)
    parted = zones[beginnings] != zones[endings]
    units = np.where(page.units[rows] >= 0, page.units[rows], -1 - owners)
    firsts, lasts = _extents(units + zones[operators] * (np.ptp(units) + 1), operators)
    done = -1
    for row in np.flatnonzero((units >= 0) | parted).tolist():
        if operators[row] <= done or page.barred[owners[row]]:
            continue
        first, last, inside = _closed(row, operators, firsts, lasts, content)
        clusters = owners[inside]
        one_line = (page.lines[clusters] == page.lines[owners[row]]).all()
        one_zone = zones[first] == zones[last]
        if one_line and one_zone and first > done and not page.barred[clusters].any():
            yield _Span(first, last, _spelt(page, np.unique(clusters[beginnings[inside] >= first])))
            done = last
        else:
            yield _Span(first, last, None)
            done = max(done, int(lasts[row]))


def _none_empty(spans: list[tuple[int, int, str]]) -> list[tuple[int, int, str]]:
    """PDFium ignores an empty /ActualText, so it takes the last character of the span before."""
    texts = [text for _, _, text in spans]
    for at in reversed(range(1, len(texts))):
        if not texts[at]:
            lender = next((other for other in reversed(range(at)) if texts[other]), 0)
            if len(texts[lender].split(" ")[-1]) > 1:
                texts[lender], texts[at] = texts[lender][:-1], texts[lender][-1]
    return [(*span[:2], text or NO_TEXT) for span, text in zip(spans, texts, strict=True)]


def _closed(
    row: int, operators: Ints, firsts: Ints, lasts: Ints, content: _Content
) -> tuple[int, int, slice]:
    """The least span around a mark that parts no unit: its two operators, and its marks."""
    first, last = int(firsts[row]), int(lasts[row])
    while True:
        inside = slice(*np.searchsorted(operators, [first, last + 1]))
        wider = content.nested(firsts[inside].min(initial=first), lasts[inside].max(initial=last))
        if wider == (first, last):
            return first, last, inside
        first, last = wider


def _extents(groups: Ints, operators: Ints) -> tuple[Ints, Ints]:
    """For each mark, the first and the last operator of its group."""
    _, first_rows, which = np.unique(groups, return_index=True, return_inverse=True)
    lasts = np.zeros(len(first_rows), int)
    np.maximum.at(lasts, which, operators)
    return operators[first_rows][which], lasts[which]


def _spelt(page: Transcript, clusters: Ints) -> str:
    if not len(clusters):
        return ""
    spaced = np.r_[False, page.spaced[clusters[1:]] | (np.diff(clusters) > 1)]
    return "".join(np.where(spaced, " ", "").astype(object) + page.texts[clusters])
