"""What is known of a document before its words are read."""

from dataclasses import dataclass
from functools import cached_property

from detofu._classify.glyphs import Predictions
from detofu._decide.status import has_text
from detofu._values import Decision, GlyphUse, PageMarks
from detofu._values.words import GlyphWord, WordOccurrence
from detofu.settings import Settings
from detofu.values import Reason

CLEAR_SHAPE = 4.5  # the log likelihood above which the glyph classifier is sure of a shape
_NEAR_BEST = 1.5  # nats below the classifier's best guess


@dataclass(frozen=True)
class WordEvidence:
    glyphs: list[GlyphUse]
    pages: list[PageMarks]
    seen: Predictions
    decisions: list[Decision]  # from the glyph classifier, without the words
    words: list[GlyphWord]
    occurrences: list[WordOccurrence]
    ink_middles: dict[int, float]
    settings: Settings
    fillers: set[int]  # blanks that lie under the ink of the letter before them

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
