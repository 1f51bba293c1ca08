"""A page's text layer: its marks, clusters, words and lines.

Every output reads this one layer: plain and aligned text, tables, blocks, the review and the
repair.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import chain, groupby

import numpy as np

from detofu._lines import segments, spacing
from detofu._lines.order import arrange_in_groups
from detofu._text import clusters, corrected_words, replacements, text, words
from detofu._text.clusters import Clusters
from detofu._text.corrected_words import CorrectedWord
from detofu._text.spellings import RIGHT_TO_LEFT, Spellings
from detofu._text.styles import Markup, Style, StyledText, plain_texts
from detofu._text.words import Boxes, Lines, Words
from detofu._values import ActualText, Bools, Flow, Ints, PageMarks, Points, Span, Texts
from detofu.values import DOUBTFUL

_DESCENT = 0.15  # ems

_CODE_POINTS = 0x110000


@dataclass(frozen=True)
class PageText:
    """The text of one page. Clusters, words and lines are computed on first use."""

    marks: PageMarks
    flow: Flow
    spellings: Spellings
    spans: Sequence[Span] = ()  # from the word reader; the page's /ActualText overrides them
    corrected_words: Sequence[CorrectedWord] = ()  # these override everything else
    markup: Markup | None = None

    def with_markup(self, markup: Markup) -> "PageText":
        """A copy whose styled text also has emphasis and links. It shares this page's clusters."""
        marked = replace(self, markup=markup)
        vars(marked)["_logical"] = self._logical
        return marked

    @property
    def clusters(self) -> Clusters:
        """The clusters in logical order."""
        return self._logical[0]

    @property
    def right_to_left(self) -> Bools:
        """For each cluster, whether its line is read from the right."""
        return self._logical[1]

    @cached_property
    def words(self) -> Words:
        return words.words(self.clusters, self.boxes)

    @property
    def struck(self) -> Bools:
        """For each cluster, whether it is struck out."""
        return self.clusters.styles & Style.STRUCK.value > 0

    @cached_property
    def plain_texts(self) -> Texts:
        """Each cluster's text, in superscript or subscript characters if it is set so."""
        texts, styles = self.clusters.texts, self.clusters.styles
        if not styles.any():
            return texts
        starts = np.flatnonzero(spacing.line_starts(self.clusters.lines))[1:]
        lines = zip(np.split(texts, starts), np.split(styles, starts), strict=True)
        spelt = (plain_texts(own.tolist(), their.tolist()) for own, their in lines)
        return np.array(list(chain.from_iterable(spelt)), object)

    @cached_property
    def plain_words(self) -> Words:
        """The words without struck-out text. Their starts and ends count only kept clusters."""
        clusters, kept = self.clusters, np.flatnonzero(~self.struck)
        spaced = np.diff(np.cumsum(clusters.spaced)[kept], prepend=0) > 0
        shown = replace(clusters[kept], texts=self.plain_texts[kept], spaced=spaced)
        return words.words(shown, self.boxes[kept])

    @cached_property
    def word_of_marks(self) -> Ints:
        """For each mark, its word among the `plain_words`, or -1.

        A mark without text, such as a kashida or an overlooked dot, is in the word that it touches.
        """
        plain, flow, owners = self.plain_words, self.flow, self.owners()
        sizes = plain.ends - plain.starts
        of_clusters = np.full(len(self.clusters) + 1, -1)
        rows = np.flatnonzero(~self.struck)[segments.ranges(plain.starts, sizes)]
        of_clusters[rows] = np.repeat(np.arange(len(plain)), sizes)
        of_marks = of_clusters[owners]
        touches_previous = (flow.gaps <= flow.word_gaps) & ~spacing.line_starts(flow.lines)
        textless = np.flatnonzero(owners[flow.order] < 0).tolist()
        for at in textless:
            if touches_previous[at]:
                of_marks[flow.order[at]] = of_marks[flow.order[at - 1]]
        for at in reversed(textless):
            if of_marks[flow.order[at]] < 0 and touches_previous[at + 1 : at + 2].any():
                of_marks[flow.order[at]] = of_marks[flow.order[at + 1]]
        return of_marks

    @property
    def marks_of_words(self) -> list[list[int]]:
        """The marks of each of the `plain_words`, in visual order."""
        marks: list[list[int]] = [[] for _ in range(len(self.plain_words))]
        order = self.flow.order
        for mark, word in zip(order.tolist(), self.word_of_marks[order].tolist(), strict=True):
            if word >= 0:
                marks[word].append(mark)
        return marks

    @property
    def corrected_marks(self) -> list[int]:
        return [mark for word in self.corrected_words for mark in word.marks]

    def doubtful_words(self) -> list[int]:
        """The `plain_words` that were read with low confidence, though no glyph of theirs is."""
        confidences, glyphs = self.spellings.confidences, self.marks.glyphs
        doubted = [
            span.marks[0]
            for span in self.spans
            if span.confidence < DOUBTFUL <= confidences[glyphs[list(span.marks)]].min()
        ]
        if not doubted:
            return []
        found = self.word_of_marks[np.setdiff1d(doubted, self.corrected_marks)]
        return np.setdiff1d(found, [-1]).tolist()

    @cached_property
    def lines(self) -> Lines:
        return words.lines(self.words, *self._logical)

    @property
    def glyphs(self) -> Ints:
        """The glyph of each cluster's first mark, which is its letter if it has accents."""
        return self.marks.glyphs[self.clusters.marks[self.clusters.starts]]

    @cached_property
    def boxes(self) -> Boxes:
        """The box of each cluster, from the advances and font sizes of its marks."""
        marks, rows = self.marks, self.clusters.marks
        across = marks.across[rows]
        start = marks.origins[rows] - across * np.where(marks.vertical[rows], 0.5, _DESCENT)
        end = start + marks.forward[rows] * marks.advances[rows]
        corners = np.array([start, start + across, end, end + across], complex)
        points = corners.view(float).reshape(len(corners), len(rows), 2)
        each = np.concatenate([points.min(axis=0), points.max(axis=0)], axis=1).round(2)
        return words.enclosing(each, np.sort(self.clusters.starts)).take(self.clusters.places, 0)

    @property
    def ups(self) -> Points:
        """For each cluster, the unit vector that points to the top of its glyph."""
        rows = self.clusters.marks[self.clusters.starts]
        ups = np.where(
            self.marks.vertical[rows], -self.marks.forward[rows], self.marks.across[rows]
        )
        return np.exp(1j * np.angle(ups))

    def owners(self) -> Ints:
        """For each mark, its cluster, or -1 if the mark is a copy or has no text."""
        return self.clusters.owners(len(self.marks.glyphs))

    def spell(self, rows: Ints) -> list[str]:
        """The lines of text that the clusters in `rows` make, without styles. `rows` is sorted."""
        return text.spell(self.clusters, rows)

    def styled(self, groups: Sequence[Ints]) -> list[StyledText]:
        """Each group of clusters as one line, with their styles."""
        return text.styled(self.clusters, groups, self.markup)

    def spell_groups(self, groups: Ints, count: int) -> list[list[StyledText]]:
        """The lines of each group of clusters, such as a table's cells, laid out afresh.

        `groups` has a number below `count` for each cluster, or -1 to leave it out.
        """
        owners = self.owners()
        of_marks = np.append(groups, -1)[owners]
        grouped = replace(self, flow=arrange_in_groups(self.marks, of_marks)).clusters
        firsts = grouped.marks[grouped.starts]
        # The styles are those of the whole page, since a footnote mark may be alone in its group.
        grouped = replace(grouped, styles=self.clusters.styles[owners[firsts]])
        of_lines = of_marks[firsts[spacing.line_starts(grouped.lines)]]
        spelt: list[list[StyledText]] = [[] for _ in range(count)]
        for group, line in zip(of_lines, text.styled_lines(grouped, self.markup), strict=True):
            if line:
                spelt[group].append(line)
        return spelt

    def plain(self, dehyphenate: bool = False) -> str:
        return text.finish(text.lines(self.clusters), self.marks.notes, dehyphenate)

    def aligned(self, dehyphenate: bool = False) -> str:
        from detofu._text import grid  # plain text starts sooner without it

        return text.finish(grid.lay_out(self.clusters), self.marks.notes, dehyphenate)

    def struck_passages(self) -> list[str]:
        """The struck-out text, which plain text omits. A passage may span several lines."""
        if not self.marks.struck.any():
            return []
        runs = StyledText.join(text.styled_lines(self.clusters), " ").runs()
        passages = groupby(runs, lambda run: Style.STRUCK in run.style)
        return ["".join(run.text for run in own) for is_struck, own in passages if is_struck]

    def glyphs_in_text(self) -> Ints:
        """The glyph of each mark that is not a copy, or under /ActualText or a corrected word."""
        glyphs, in_text = self.marks.glyphs, np.ones(len(self.marks.glyphs), bool)
        for span in self.actual_texts:
            rows = list(span.marks)
            in_text[rows] = span.text == "".join(self.spellings.texts[glyphs[rows]])
        in_text[self.corrected_marks] = False
        return glyphs[self.flow.order[in_text[self.flow.order]]]

    @cached_property
    def actual_texts(self) -> list[Span]:
        return replacements.credible(self.marks, self.spellings)

    @property
    def garbled_spans(self) -> list[ActualText]:
        return [
            replacement
            for replacement in self.marks.replacements
            if replacements.repeats_garbage(replacement, self.marks, self.spellings)
        ] + self.outdated_spans

    @property
    def outdated_spans(self) -> list[ActualText]:
        """The /ActualText over words that a user changed, and any other with the same string.

        A repair finds a span by its string, so it cannot remove just one of those.
        """
        changed = {mark for word in self.corrected_words if word.is_changed for mark in word.marks}
        spans = self.marks.replacements if changed else ()
        over = {(s.holders, s.spelt) for s in spans if changed.intersection(range(s.start, s.end))}
        return [span for span in spans if (span.holders, span.spelt) in over]

    def before_and_after(self) -> tuple[str, str]:
        """The text as the PDF's maps give it, and as it was decided, both in drawing order."""
        glyphs = self.marks.glyphs
        return "".join(self.spellings.given[glyphs]), "".join(self.spellings.texts[glyphs])

    def _informative(self, actual_texts: list[Span]) -> list[Span]:
        """Drop the spans that only repeat their marks' text, so that words keep their boxes."""
        if all(len(span.marks) == 1 for span in actual_texts):
            return actual_texts
        alone = replace(self, marks=replace(self.marks, replacements=()), corrected_words=())
        owners = alone.owners().tolist()

        def spelt(span: Span) -> list[str]:
            rows = sorted({owners[row] for row in span.marks} - {-1})
            return alone.spell(np.array(rows, int))

        return [s for s in actual_texts if len(s.marks) == 1 or spelt(s) != [s.text.strip()]]

    @cached_property
    def _logical(self) -> tuple[Clusters, Bools]:
        """The clusters, and for each whether its line is read from the right."""
        read, right_to_left = self._as_read()
        if not self.corrected_words:
            return read, right_to_left
        owners = read.owners(len(self.marks.glyphs))
        amended, kept = corrected_words.corrected(read, owners, self.corrected_words)
        return amended, right_to_left[kept]

    def _as_read(self) -> tuple[Clusters, Bools]:
        spans = [*self.spans, *self._informative(self.actual_texts)]
        shown = clusters.clusters(self.marks, self.flow, self.spellings, spans)
        if not shown.traits[:, RIGHT_TO_LEFT].any():
            return shown, np.zeros(len(shown), bool)
        # Other pages save the start-up time of python-bidi.
        from detofu._text.direction import in_logical_order

        glyphs = self.marks.glyphs[shown.marks[shown.starts]]
        return in_logical_order(shown, self.spellings.fonts[glyphs])


class StringSpeller:
    """Spells a page's strings, which the caller asks for in drawing order.

    A string that no viewer shows has no marks, and is spelt glyph by glyph.
    """

    def __init__(self, page: PageText) -> None:
        self._page, self._next = page, 0
        self._drawn = _searchable(page.marks.glyphs.tolist())
        clusters = page.clusters
        self._in_text = np.zeros(len(self._drawn), bool)
        self._in_text[clusters.marks] = True
        self._first_marks = clusters.marks[clusters.starts]

    def spell(self, glyphs: list[int]) -> str:
        wanted = _searchable(glyphs)
        start = self._drawn.find(wanted, self._next)
        start = self._drawn.find(wanted) if start < 0 else start
        end = start + len(glyphs)
        if start < 0 or not self._in_text[start:end].any():
            return "".join(self._page.spellings.texts[glyphs])
        self._next = end
        rows = np.flatnonzero((start <= self._first_marks) & (self._first_marks < end))
        return " ".join(self._page.spell(rows))


def _searchable(glyphs: list[int]) -> str:
    """Glyph numbers as characters, so that `str.find` can search them."""
    return "".join(chr(glyph % _CODE_POINTS) for glyph in glyphs)
