"""Group marks into clusters, the smallest units of text.

A cluster is a single glyph, a letter with its accents, a box with its tick, a syllable from the
word reader, or the marks under one /ActualText.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from detofu._lines import segments, spacing
from detofu._lines.segments import Segments
from detofu._text import accents, checkboxes, superscripts
from detofu._text.spellings import BLANK, IDEOGRAPHIC, Spellings, traits
from detofu._text.styles import Style
from detofu._values import Bools, Floats, Flow, Ints, PageMarks, Span, Texts
from detofu._values.columns import begins_run, run_lengths, shifted

_JOINERS = frozenset("\u200c\u200d")


@dataclass(frozen=True)
class Clusters:
    """A page's clusters. Every array except `marks` has one row for each cluster."""

    marks: Ints  # rows of PageMarks; cluster i has marks[starts[i] : ends[i]]
    starts: Ints
    ends: Ints
    texts: Texts  # never empty; a superscript has its ordinary characters here
    styles: Ints  # see `Style`
    traits: Bools  # see `spellings.traits`
    confidences: Floats
    lines: Ints  # the number of its line, in reading order
    glosses: Bools  # true for furigana, the small reading aids beside Japanese text
    watermark: Bools
    segments: Segments
    gaps: Floats  # the gap before it in visual order, in ems
    spaced: Bools  # a space comes before it in the text, though no glyph draws one
    places: Ints  # its index in visual order, where even Arabic and Hebrew run from the left

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, rows: Ints) -> "Clusters":
        columns = {name: column[rows] for name, column in vars(self).items() if name != "marks"}
        return replace(self, **columns)

    @property
    def blank(self) -> Bools:
        return self.traits[:, BLANK]

    def owners(self, mark_count: int) -> Ints:
        """For each mark of the page, its cluster, or -1."""
        shown, owners = np.argsort(self.places), np.full(mark_count, -1)
        owners[self.marks] = np.repeat(shown, (self.ends - self.starts)[shown])
        return owners


def clusters(marks: PageMarks, flow: Flow, spellings: Spellings, spans: Sequence[Span]) -> Clusters:
    """The page's clusters in visual order. Where spans overlap, the later one wins."""
    order = flow.order.astype(np.intp)
    glyphs = marks.glyphs[order].astype(np.intp)
    grouping = _Grouping(flow, spellings, glyphs)
    dots = accents.dots_below(spellings.periods[glyphs], grouping.texts, flow)
    covered = spacing.placeholders(flow, grouping.traits[:, BLANK], grouping.traits[:, IDEOGRAPHIC])
    firsts: Ints | slice
    if spans or len(dots) or len(covered) or not spellings.alone[glyphs].all():
        grouping.texts[covered] = ""
        grouping.add_spans(spans, len(marks.glyphs))
        grouping.add_accents(spellings.accents[glyphs], dots, spellings.ink_middles[glyphs])
        grouping.add_ticks(spellings.squares[glyphs])
        members, starts = grouping.members()
        firsts = grouping.owners[members[starts]]
        zero_width = grouping.is_overlaid | grouping.joiners(spellings.traits[glyphs, BLANK])
        shapes = _extents(segments.of_flow(flow), members, starts, zero_width)
        gaps, shown = spacing.gaps(shapes, flow.lines[firsts]), flow.order[members]
        bounds, places = np.append(starts, len(members)), np.arange(len(starts))
    else:  # as on most pages: each mark is a cluster, so the flow's arrays are shared
        firsts, shapes, gaps, shown = slice(None), segments.of_flow(flow), flow.gaps, flow.order
        bounds = np.arange(len(order) + 1)
        places = bounds[:-1]

    own, word_gaps = grouping.traits[firsts], flow.word_gaps[firsts]
    texts, lines, rows = grouping.texts[firsts], flow.lines[firsts], order[firsts]
    blank, ideographic, combining, _ = own.T.copy()
    is_letter = ~(blank | combining)
    spaced = spacing.spaces(gaps, word_gaps, ideographic)
    spaced = spacing.with_numbers_apart(spaced, gaps, word_gaps, lines, texts)
    spaced = spacing.without_letter_spacing(spaced, gaps, blank)
    if marks.words:
        words = np.array(list(map(marks.words.get, shown.tolist())), float)
        spaced = spacing.between_words(spaced, lines, np.fmax.reduceat(words, bounds[:-1]))
    spaced &= is_letter & ~shifted(blank)
    styles = superscripts.find(shapes, lines, texts, spaced, is_letter)
    if marks.struck.any():
        styles[marks.struck[rows] & ~blank] |= Style.STRUCK.value
    confidences = grouping.confidences[firsts]
    if marks.ocr_percents.any():
        percents = marks.ocr_percents[rows]
        confidences = np.where(percents > 0, np.minimum(confidences, percents / 100), confidences)
    return Clusters(
        marks=shown,
        starts=bounds[:-1],
        ends=bounds[1:],
        texts=texts,
        styles=styles,
        traits=own,
        confidences=confidences,
        lines=lines,
        glosses=flow.glosses[firsts],
        watermark=marks.watermark[rows],
        segments=shapes,
        gaps=gaps,
        spaced=spaced,
        places=places,
    )


class _Grouping:
    """Builds the clusters. Each row of the flow points to the row that owns its cluster's text."""

    def __init__(self, flow: Flow, spellings: Spellings, glyphs: Ints) -> None:
        self._flow = flow
        self.owners = np.arange(len(glyphs))
        self.texts = spellings.texts[glyphs]
        self.traits = spellings.traits.take(glyphs, axis=0)
        self.confidences = spellings.confidences[glyphs]
        self.is_overlaid = np.zeros(len(glyphs), bool)  # an accent or a tick
        self._in_span = np.zeros(len(glyphs), bool)

    def add_spans(self, spans: Sequence[Span], mark_count: int) -> None:
        """Make a cluster of each span. If a span covers several lines, the first gets its text."""
        if not spans:
            return
        place_of = np.full(mark_count, -1)
        place_of[self._flow.order] = range(len(self.owners))
        place_list, lines, firsts = place_of.tolist(), self._flow.lines, []
        for span in spans:
            if places := [place_list[row] for row in span.marks if place_list[row] >= 0]:
                firsts.append(first := min(places))
                self.owners[places] = np.where(lines[places] == lines[first], first, places)
                self.texts[places], self._in_span[places] = "", True
                self.texts[first], self.confidences[first] = span.text, span.confidence
        self.traits[firsts] = traits(self.texts[firsts])

    def add_accents(self, are_accents: Bools, dots_below: Ints, ink_middles: Floats) -> None:
        dots_below = dots_below[~self._in_span[dots_below]]
        self.texts[dots_below] = accents.DOT_BELOW
        is_loose = are_accents & ~self._in_span
        is_loose[dots_below] = True
        if not len(loose := is_loose.nonzero()[0]):
            return
        pairs = accents.letters(loose, ink_middles[loose], self.texts[self.owners], self._flow)
        for letter, accent in sorted(pairs, key=lambda pair: abs(pair[0] - pair[1])):
            owner = self.owners[accent] = self.owners[letter]
            self.is_overlaid[accent] = True
            self.texts[owner] = accents.accented(self.texts[owner], self.texts[accent])
            self.confidences[owner] = min(self.confidences[owner], self.confidences[accent])

    def add_ticks(self, squares: Bools) -> None:
        """Join each tick to its box. If any box is ticked, square dingbats are empty boxes."""
        squares = squares & ~self._in_span
        if not squares.any():
            return
        loose = np.where(self._in_span, "", self.texts)
        for box, tick, text in checkboxes.ticks(squares, loose, segments.of_flow(self._flow)):
            self.owners[tick], self.is_overlaid[tick], self.texts[box] = box, True, text
            self.confidences[box] = self.confidences[[box, tick]].min()
        if {checkboxes.TICKED, checkboxes.CROSSED}.intersection(self.texts):
            for box in np.flatnonzero(squares).tolist():
                if self.texts[box] in checkboxes.DINGBAT_SQUARES:
                    self.texts[box] = checkboxes.EMPTY

    def joiners(self, blank: Bools) -> Bools:
        """The rows where a space glyph stands for a zero-width joiner or non-joiner.

        Shaping engines draw a joiner as a space and then take its advance back. A real space on the
        same spot is dropped as a copy, so the joiner must not fill the gap that it leaves.
        """
        found = blank & self._in_span
        texts = self.texts[self.owners[found]]
        found[found] = [" " not in text and not _JOINERS.isdisjoint(text) for text in texts]
        return found

    def members(self) -> tuple[Ints, Ints]:
        """The rows of all clusters that have text, accents last, and where each cluster starts."""
        members = np.lexsort((self.is_overlaid, self.owners))
        members = members[self.texts[self.owners[members]] != ""]
        return members, begins_run(self.owners[members]).nonzero()[0]


def _extents(marks: Segments, members: Ints, starts: Ints, zero_width: Bools) -> Segments:
    """The segment of each cluster. Its accents and joiners add nothing to its length."""
    if not len(starts):
        return marks[starts]
    firsts = members[starts].repeat(run_lengths(starts, len(members)))
    marks = replace(marks, tails=np.where(zero_width, marks.heads, marks.tails))
    return segments.of_runs(marks[np.where(zero_width[members], firsts, members)], starts)
