"""Clusters: the marks that spell one stretch of text, such as a letter with its accent."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from detofu._lines import segments, spacing
from detofu._lines.segments import Segments
from detofu._text import accents, checkboxes, superscripts
from detofu._text.spellings import BLANK, COMBINING, IDEOGRAPHIC, Spellings, traits
from detofu._text.styles import Style
from detofu._values import Bools, Floats, Flow, Ints, PageMarks, Span, Texts

_JOINERS = frozenset("\u200c\u200d")


@dataclass(frozen=True)
class Clusters:
    """A page's text. Each array but `marks` has a row for each cluster."""

    marks: Ints  # rows in PageMarks; a cluster's are those from its start up to its end
    starts: Ints
    ends: Ints
    texts: Texts  # never empty, in logical order, and whatever their styles
    styles: Ints  # see `Style`
    traits: Bools  # see `spellings.traits`
    confidences: Floats
    lines: Ints  # they are numbered in order
    glosses: Bools  # furigana
    watermark: Bools
    segments: Segments
    gaps: Floats  # in ems, on the side where its line begins on the page
    spaced: Bools  # a gap that is a space comes before it in the text
    places: Ints  # its rank in the order of the page, where Arabic and Hebrew run from the left

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, rows: Ints) -> "Clusters":
        columns = {name: column[rows] for name, column in vars(self).items() if name != "marks"}
        return replace(self, **columns)

    @property
    def blank(self) -> Bools:
        return self.traits[:, BLANK]


def clusters(marks: PageMarks, flow: Flow, spellings: Spellings, spans: Sequence[Span]) -> Clusters:
    """In the order of the page. Where spans overlap, the later holds."""
    glyphs = marks.glyphs[flow.order]
    grouping = _Grouping(flow, spellings, glyphs)
    dots = accents.dots_below(spellings.stops[glyphs], grouping.texts, flow)
    unseen = spacing.placeholders(flow, grouping.traits[:, BLANK], grouping.traits[:, IDEOGRAPHIC])
    grouping.texts[unseen] = ""
    if spans or len(dots) or len(unseen) or not spellings.alone[glyphs].all():
        grouping.add_spans(spans, len(marks.glyphs))
        grouping.add_accents(spellings.accents[glyphs], dots, spellings.ink_middles[glyphs])
        grouping.add_ticks(spellings.squares[glyphs])
        members, starts = grouping.members()
        firsts = grouping.leaders[members[starts]]
        roomless = grouping.is_overlaid | grouping.joiners(spellings.traits[glyphs, BLANK])
        shapes = _outlines(segments.of_flow(flow), members, starts, roomless)
        gaps = spacing.gaps(shapes, flow.lines[firsts])
    else:  # as on most pages, where each mark is a cluster
        members = starts = firsts = grouping.leaders
        shapes, gaps = segments.of_flow(flow), flow.gaps

    own = grouping.traits[firsts]
    spaced = spacing.spaces(gaps, flow.word_gaps[firsts], own[:, IDEOGRAPHIC])
    spaced = spacing.without_letter_spacing(spaced, gaps, own[:, BLANK])
    spaced &= ~own[:, BLANK] & ~own[:, COMBINING]
    spaced[1:] &= ~own[:-1, BLANK]
    texts, lines, rows = grouping.texts[firsts], flow.lines[firsts], flow.order[firsts]
    styles = superscripts.find(shapes, lines, texts, spaced, ~own[:, BLANK] & ~own[:, COMBINING])
    styles[marks.struck[rows] & ~own[:, BLANK]] |= Style.STRUCK.value
    return Clusters(
        marks=flow.order[members],
        starts=starts,
        ends=np.append(starts[1:], len(members))[: len(starts)],
        texts=texts,
        styles=styles,
        traits=own,
        confidences=grouping.confidences[firsts],
        lines=lines,
        glosses=flow.glosses[firsts],
        watermark=marks.watermark[rows],
        segments=shapes,
        gaps=gaps,
        spaced=spaced,
        places=np.arange(len(starts)),
    )


class _Grouping:
    """Each place in the flow has a leader, which holds its cluster's text and confidence."""

    def __init__(self, flow: Flow, spellings: Spellings, glyphs: Ints) -> None:
        self._flow = flow
        self.leaders = np.arange(len(glyphs))
        self.texts = spellings.texts[glyphs]
        self.traits = spellings.traits[glyphs]
        self.confidences = spellings.confidences[glyphs]
        self.is_overlaid = np.zeros(len(glyphs), bool)  # an accent or a tick
        self._in_span = np.zeros(len(glyphs), bool)

    def add_spans(self, spans: Sequence[Span], mark_count: int) -> None:
        """A span that runs over several lines has its text on the first."""
        place_of = np.full(mark_count, -1)
        place_of[self._flow.order] = range(len(self.leaders))
        place_list, lines, firsts = place_of.tolist(), self._flow.lines, []
        for span in spans:
            if places := [place_list[row] for row in span.marks if place_list[row] >= 0]:
                firsts.append(first := min(places))
                self.leaders[places] = np.where(lines[places] == lines[first], first, places)
                self.texts[places], self._in_span[places] = "", True
                self.texts[first], self.confidences[first] = span.text, span.confidence
        self.traits[firsts] = traits(self.texts[firsts])

    def add_accents(self, are_accents: Bools, dots_below: Ints, ink_middles: Floats) -> None:
        dots_below = dots_below[~self._in_span[dots_below]]
        self.texts[dots_below] = accents.DOT_BELOW
        loose = np.union1d(np.flatnonzero(are_accents & ~self._in_span), dots_below)
        if not len(loose):
            return
        pairs = accents.letters(loose, ink_middles[loose], self.texts[self.leaders], self._flow)
        for letter, accent in sorted(pairs, key=lambda pair: abs(pair[0] - pair[1])):
            leader = self.leaders[accent] = self.leaders[letter]
            self.is_overlaid[accent] = True
            self.texts[leader] = accents.accented(self.texts[leader], self.texts[accent])
            self.confidences[leader] = min(self.confidences[leader], self.confidences[accent])

    def add_ticks(self, squares: Bools) -> None:
        """A box and the tick over it are one. Beside a ticked box, a dingbat is an empty one."""
        squares = squares & ~self._in_span
        if not squares.any():
            return
        loose = np.where(self._in_span, "", self.texts)
        for box, tick, text in checkboxes.ticks(squares, loose, segments.of_flow(self._flow)):
            self.leaders[tick], self.is_overlaid[tick], self.texts[box] = box, True, text
            self.confidences[box] = self.confidences[[box, tick]].min()
        if {checkboxes.TICKED, checkboxes.CROSSED}.intersection(self.texts):
            for box in np.flatnonzero(squares).tolist():
                if self.texts[box] in checkboxes.DINGBAT_SQUARES:
                    self.texts[box] = checkboxes.EMPTY

    def joiners(self, blank: Bools) -> Bools:
        """The places where a space's glyph stands for a zero-width joiner or non-joiner.

        Shaping engines draw them so, and take the advance back. A true space in the same place
        then looks like a copy, and only its gap is left to tell it by.
        """
        found = blank & self._in_span
        texts = self.texts[self.leaders[found]]
        found[found] = [" " not in text and not _JOINERS.isdisjoint(text) for text in texts]
        return found

    def members(self) -> tuple[Ints, Ints]:
        """The places of each cluster that has text, its accents last; and where each starts."""
        members = np.lexsort((self.is_overlaid, self.leaders))
        members = members[self.texts[self.leaders[members]] != ""]
        return members, np.flatnonzero(np.diff(self.leaders[members], prepend=-1))


def _outlines(marks: Segments, members: Ints, starts: Ints, roomless: Bools) -> Segments:
    """Each cluster reaches as far as its letters do, whatever its accents and joiners overhang."""
    if not len(starts):
        return marks[starts]
    firsts = np.repeat(members[starts], np.diff(starts, append=len(members)))
    marks = replace(marks, tails=np.where(roomless, marks.heads, marks.tails))
    return segments.of_runs(marks[np.where(roomless[members], firsts, members)], starts)
