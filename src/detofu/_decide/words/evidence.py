"""What is known of a document before its words are read."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from detofu._classify.glyphs import Predictions
from detofu._decide.status import has_text
from detofu._values import Bools, Decision, Floats, Flow, GlyphUse, PageMarks
from detofu._values.words import GlyphWord, WordOccurrence
from detofu.settings import Settings
from detofu.values import Reason

CLEAR_SHAPE = 4.5  # the log likelihood above which the glyph classifier is sure of a shape
_NEAR_BEST = 1.5  # nats below the classifier's best guess


@dataclass(frozen=True)
class WordEvidence:
    glyphs: list[GlyphUse]
    complex_glyphs: set[int]  # those that may be letters of a script that is read by words
    pages: list[PageMarks]  # with each mark on its baseline
    drawn_pages: list[PageMarks]
    flows: list[Flow]
    seen: Predictions
    decisions: list[Decision]  # from the glyph classifier, without the words
    words: list[GlyphWord]
    occurrences: list[WordOccurrence]
    ink_boxes: Floats  # in ems, or zeros for a glyph that was not drawn or has no ink
    settings: Settings
    fillers: set[int]  # blanks that lie under the ink of the letter before them
    nastaliq: frozenset[int] = frozenset()  # the fonts in that style, once some words were read

    @cached_property
    def kept_fonts(self) -> set[int]:
        """The fonts in which the glyph classifier changed no glyph's text."""
        pairs = zip(self.glyphs, self.decisions, strict=True)
        changed = {glyph.font for glyph, decision in pairs if decision.reason is not Reason.KEPT}
        return {glyph.font for glyph in self.glyphs} - changed

    @cached_property
    def bare_words(self) -> set[int]:
        """The words that occur at least once with no /ActualText over them."""
        covered = [
            {row for span in page.replacements for row in range(span.start, span.end)}
            for page in self.pages
        ]
        bare = (shown for shown in self.occurrences if covered[shown.page].isdisjoint(shown.marks))
        return {word for shown in bare for word in shown.words}

    @cached_property
    def trusted(self) -> set[int]:
        """The glyphs whose given text the user asked to keep."""
        claiming = (number for number, glyph in enumerate(self.glyphs) if has_text(glyph))
        return set(claiming) if self.settings.trust_maps else set()

    @cached_property
    def ink_middles(self) -> dict[int, float]:
        """Only the glyphs that have ink are in it."""
        boxes = enumerate(self.ink_boxes.tolist())
        return {glyph: (left + right) / 2 for glyph, (left, _, right, _) in boxes if left < right}

    @cached_property
    def spaces(self) -> Bools:
        """For each glyph: is it a space?"""
        pairs = zip(self.glyphs, self.decisions, strict=True)
        return np.array([use.advance > 0 and decision.text.isspace() for use, decision in pairs])

    def is_nastaliq(self, word: int) -> bool:
        return self.font(self.words[word].glyphs[0]) in self.nastaliq

    def font(self, glyph: int) -> int:
        return self.glyphs[glyph].font

    def given(self, glyph: int) -> str | None:
        claim = self.glyphs[glyph].given
        return claim.text if claim else None

    def is_familiar(self, glyph: int) -> bool:
        """Does the glyph classifier clearly see the text that was decided for this glyph?"""
        best = self.seen.best(glyph)
        likelihood = self.seen.likelihood(glyph, self.decisions[glyph].text)
        if best is None or not best.text or likelihood is None:
            return False
        return likelihood > max(CLEAR_SHAPE, best.likelihood - _NEAR_BEST)
