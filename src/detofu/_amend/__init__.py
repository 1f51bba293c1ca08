"""Amend the decisions with what the user knows: the original typeface, and corrections."""

from dataclasses import dataclass

from detofu._amend.corrections import Correction, corrected
from detofu._amend.references import ReferenceFace, matched
from detofu._pdf.handles import Survey
from detofu._values import Decision, Drawings


@dataclass(frozen=True)
class Amendments:
    corrections: tuple[Correction, ...] = ()
    references: tuple[ReferenceFace, ...] = ()

    def apply(
        self, survey: Survey, drawings: Drawings, decisions: list[Decision]
    ) -> tuple[list[Decision], list[str]]:
        """The decisions, and warnings."""
        decisions, warnings = list(decisions), []
        for font in survey.fonts:
            for glyph, decision in matched(font, drawings, decisions, self.references):
                decisions[glyph] = decision
            changes, doubts = corrected(font, survey.glyphs, decisions, self.corrections)
            for glyph, decision in changes.items():
                decisions[glyph] = decision
            warnings += doubts
        return decisions, warnings
