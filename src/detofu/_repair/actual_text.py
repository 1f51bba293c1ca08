"""Put /ActualText around words that a map cannot spell, and remove /ActualText that is false.

A map cannot reorder or join glyphs, so such words need a marked-content span (ISO 32000-1, 14.9.4).
A span encloses whole operators, because splitting a string would move its glyphs by a rounding
error and change some pixels. A word that lies in several marked-content sequences gets a span in
each.
"""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate, chain
from typing import NamedTuple

import numpy as np
import pikepdf
from pikepdf import Dictionary, Name, String

from detofu._pdf import syntax
from detofu._pdf.streams import decoded
from detofu._pipeline import Analysis
from detofu._repair.copying import SpanPlan
from detofu._repair.edits import Additions, TemporaryEdits, inserted
from detofu._values import NO_TEXT, ContentSource, Ints

Insertions = dict[tuple[int, int], Additions]  # by the stream's object number and generation

_OPENER_OF = {b"Q": b"q", b"ET": b"BT"}
MARKED_CONTENT = (b"BDC", b"BMC", b"EMC")
SPAN_CLOSING = b" EMC "
_NOT_BLANK = re.compile(rb"[^\s\0]")


class _CandidateSpan(NamedTuple):
    first: int  # the number of the first operator inside it
    last: int
    text: str | None  # None if no span can go there


class _Insertion(NamedTuple):
    stream: tuple[int, int]
    offset: int
    code: bytes


def new_spans(pdf: pikepdf.Pdf, pages: list[SpanPlan]) -> Insertions:
    """The bytes to insert for all spans. Content that is shown twice gets its spans only once."""
    found: Insertions = {}
    shared = _shared_streams(pages)
    for opening, closing in _span_edges(pdf, pages):
        # Half a span would swallow the text of the other pages that show its stream.
        is_cut = opening.stream != closing.stream and {opening.stream, closing.stream} & shared
        earlier = found.get(opening.stream)
        if not is_cut and not (earlier and opening.offset < earlier[-1][0]):
            for stream, offset, code in (opening, closing):
                found.setdefault(stream, []).append((offset, code))
    return found


def span_opening(text: str, tag: bytes = b"/Span", more: bytes = b"") -> bytes:
    """`more` has other entries for the span's properties."""
    spelt = f"\ufeff{text}".encode("utf-16-be", "replace").hex().encode()
    return b" %b<<%b/ActualText<%b>>>BDC " % (tag, more, spelt)


def edit_content(edits: TemporaryEdits, analysis: Analysis, spans: Insertions) -> None:
    """Insert the new spans, and disable each old one that only repeats the false text.

    An inline key is renamed to one of the same length, so that the insertions' offsets still hold.
    """
    pdf = analysis.pdf
    false_strings: dict[tuple[int, int], set[bytes]] = {objgen: set() for objgen in spans}
    for span in chain.from_iterable(page.garbled_spans for page in analysis.pages):
        for holder in map(pdf.get_object, span.holders):
            if isinstance(holder, Dictionary):
                edits.set_entry(holder, Name.ActualText, None)
            else:
                false_strings.setdefault(holder.objgen, set()).add(span.spelt)
    for objgen, strings in false_strings.items():
        stream = pdf.get_object(objgen)
        data = before = decoded(stream) or b""
        for string in strings:
            data = re.sub(rb"/ActualText(?=\s*%b)" % re.escape(string), b"/FormerText", data)
        data = inserted(data, spans.get(objgen, []))
        if data != before:
            edits.set_data(stream, data)


def edit_structure_tree(edits: TemporaryEdits, analysis: Analysis) -> None:
    """Remove a structure element's /ActualText if it is in the false text and not in the true."""
    if Name.StructTreeRoot not in analysis.pdf.Root:
        return
    pages = (page.before_and_after() for page in analysis.pages)
    false, true = ("".join("".join(texts).split()) for texts in zip(*pages, strict=True))
    for element in analysis.pdf.objects:
        if isinstance(element, Dictionary) and Name.S in element:
            value = element.get(Name.ActualText)
            text = "".join(str(value).split()) if isinstance(value, String) else ""
            if text in false and text not in true:
                edits.set_entry(element, Name.ActualText, None)


def _shared_streams(pages: list[SpanPlan]) -> set[tuple[int, int]]:
    """The streams that belong to several different contents, or twice to one content."""
    contents = {source.streams for page in pages for source in page.marks.sources}
    return {stream for stream, count in Counter(chain(*contents)).items() if count > 1}


def _span_edges(pdf: pikepdf.Pdf, pages: list[SpanPlan]) -> Iterator[tuple[_Insertion, _Insertion]]:
    """The opening and the closing insertion of each span, in the order of the pages."""
    done = set()
    for page in pages:
        for source, rows in _by_source(page):
            if (page.units[rows] >= 0).any() and source.streams not in done:
                done.add(source.streams)
                content = ContentOperators(pdf, source)
                yield from (content.enclosing(*span) for span in _spans(page, rows, content))


class ContentOperators:
    """The operators of a page's own streams or of a form, numbered from zero."""

    def __init__(self, pdf: pikepdf.Pdf, source: ContentSource) -> None:
        streams = ((objgen, decoded(pdf.get_object(objgen))) for objgen in source.streams)
        self._streams = [(objgen, data) for objgen, data in streams if data]
        self._offsets = [0, *accumulate(len(data) + 1 for _, data in self._streams)]
        content = syntax.without_image_data(b"\n".join(data for _, data in self._streams))
        operators = list(syntax.operators(content))
        self._bounds = np.array([0, *(end for end, _ in operators)])
        self._partners = _partners([operator for _, operator in operators])
        self._operators = operators
        self._piece_starts = [start for start, _ in syntax.piece_extents(content)]
        self._of_pieces = np.searchsorted(self._bounds, self._piece_starts, "right") - 1
        self._content, self._first_string = content, source.first_string
        # PDFium loses the text of a span that holds other marked content, so none may
        # leave its zone: a run of operators with no marked-content operator between them.
        self.zones = np.cumsum([operator in MARKED_CONTENT for _, operator in operators])

    def finer_zones(self, failed: list[_CandidateSpan], breaks: Ints) -> Ints:
        """Split the zones of the failed spans at each BT/ET or q/Q pair that holds several lines.

        `breaks` are the operators that begin a line of text.
        """
        numbers = np.arange(len(self.zones))
        segments = self.zones + np.searchsorted(breaks, numbers, "right")
        within = np.zeros(len(numbers), bool)
        for span in failed:
            within[span.first : span.last + 1] = True
        return self.zones + np.cumsum(within & (segments != segments[self._partners]))

    def operators_of(self, strings: Ints) -> Ints:
        """The number of the operator that shows each string."""
        return self._of_pieces[strings - self._first_string]

    def operator_of(self, string: int) -> tuple[int, bytes]:
        """The offset at which a string's operator ends, and the operator."""
        return self._operators[self._of_pieces[string - self._first_string]]

    def piece(self, string: int) -> tuple[int, bytes]:
        """A string's offset, and its spelling with its delimiters."""
        start = self._piece_starts[string - self._first_string]
        return start, syntax.without_pieces(self._content[start : self.operator_of(string)[0]])[1][
            0
        ]

    def nested(self, first: int, last: int) -> tuple[int, int]:
        """Widen a span until it nests properly with BT/ET and q/Q pairs (ISO 32000-1, 14.6.1)."""
        partners = self._partners[first : last + 1]
        return int(partners.min(initial=first)), int(partners.max(initial=last))

    def enclosing(self, first: int, last: int, text: str) -> tuple[_Insertion, _Insertion]:
        start, end = self._bounds[[first, last + 1]].tolist()
        if operands := _NOT_BLANK.search(self._content, start):  # they may be in the next stream
            start = operands.start()
        return self.insertion(start, span_opening(text)), self.insertion(end, SPAN_CLOSING)

    def insertion(self, offset: int, code: bytes) -> _Insertion:
        index = int(np.searchsorted(self._offsets, offset, "right")) - 1
        return _Insertion(self._streams[index][0], offset - self._offsets[index], code)


def _partners(operators: list[bytes]) -> Ints:
    """For each operator, the number of its partner in a BT/ET or q/Q pair, or else its own."""
    partners = np.arange(len(operators))
    open_ones: dict[bytes, list[int]] = {opener: [] for opener in _OPENER_OF.values()}
    for number, operator in enumerate(operators):
        if operator in open_ones:
            open_ones[operator].append(number)
        elif operator in _OPENER_OF and (waiting := open_ones[_OPENER_OF[operator]]):
            opener = waiting.pop()
            partners[[opener, number]] = number, opener
    return partners


def _by_source(page: SpanPlan) -> Iterator[tuple[ContentSource, Ints]]:
    """Each page content or form that needs spans, with the marks of the first time it is shown."""
    rows = np.flatnonzero((page.owners >= 0) & (page.marks.strings >= 0))
    strings, sources = page.marks.strings[rows], page.marks.sources
    indices = np.searchsorted([source.first_string for source in sources], strings, "right") - 1
    for index in np.unique(indices[page.units[rows] >= 0]).tolist():
        own = indices == index
        is_repeat = np.cumsum(np.diff(strings[own], prepend=0) < 0) > 0
        yield sources[index], rows[own][~is_repeat]


def _spans(page: SpanPlan, rows: Ints, content: ContentOperators) -> list[tuple[int, int, str]]:
    """The first operator, the last operator and the text of each span in one content.

    A span that crosses the edge of a text object must enclose that whole object. If the object
    holds other lines too, the word gets a separate span on each side of the edge.
    """
    spans = list(_candidate_spans(page, rows, content, content.zones))
    if failed := [span for span in spans if span.text is None]:
        begins_line = np.diff(page.lines[page.owners[rows]], prepend=-1) != 0
        breaks = content.operators_of(page.marks.strings[rows[begins_line]])
        spans = list(_candidate_spans(page, rows, content, content.finer_zones(failed, breaks)))
    placed: list[tuple[int, int, str]] = []
    follows_a_span = False  # an empty span is valid only after one that holds its text
    for first, last, text in spans:
        if text is not None and (text or follows_a_span):
            placed.append((first, last, text))
        follows_a_span = bool(placed) and placed[-1][0] == first
    return _without_empty_text(placed)


def _candidate_spans(
    page: SpanPlan, rows: Ints, content: ContentOperators, zones: Ints
) -> Iterator[_CandidateSpan]:
    """Try a span for each unit. It fails if it would cover two lines, two zones or barred text.

    A cluster that lies in two zones has all its text in the first.
    """
    operators, owners = content.operators_of(page.marks.strings[rows]), page.owners[rows]
    beginnings, endings = _extents(owners, operators)
    is_split = zones[beginnings] != zones[endings]
    units = np.where(page.units[rows] >= 0, page.units[rows], -1 - owners)
    firsts, lasts = _extents(units + zones[operators] * (np.ptp(units) + 1), operators)
    done = -1
    for row in np.flatnonzero((units >= 0) | is_split).tolist():
        if operators[row] <= done or page.barred[owners[row]]:
            continue
        first, last, inside = _smallest_span(row, operators, firsts, lasts, content)
        clusters = owners[inside]
        one_line = (page.lines[clusters] == page.lines[owners[row]]).all()
        one_zone = zones[first] == zones[last]
        if one_line and one_zone and first > done and not page.barred[clusters].any():
            yield _CandidateSpan(
                first, last, _span_text(page, np.unique(clusters[beginnings[inside] >= first]))
            )
            done = last
        else:
            yield _CandidateSpan(first, last, None)
            done = max(done, int(lasts[row]))


def _without_empty_text(spans: list[tuple[int, int, str]]) -> list[tuple[int, int, str]]:
    """Move a character from the previous span into each empty one, which PDFium would ignore."""
    texts = [text for _, _, text in spans]
    for at in reversed(range(1, len(texts))):
        if not texts[at]:
            previous = next((other for other in reversed(range(at)) if texts[other]), 0)
            if len(texts[previous].split(" ")[-1]) > 1:
                texts[previous], texts[at] = texts[previous][:-1], texts[previous][-1]
    return [(*span[:2], text or NO_TEXT) for span, text in zip(spans, texts, strict=True)]


def _smallest_span(
    row: int, operators: Ints, firsts: Ints, lasts: Ints, content: ContentOperators
) -> tuple[int, int, slice]:
    """The smallest span around a mark that splits no unit: its outer operators and its marks."""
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


def _span_text(page: SpanPlan, clusters: Ints) -> str:
    if not len(clusters):
        return ""
    spaced = np.r_[False, page.spaced[clusters[1:]] | (np.diff(clusters) > 1)]
    return "".join(np.where(spaced, " ", "").astype(object) + page.texts[clusters])
