"""Amend the decisions with what the user knows: the original typeface, and corrections."""

from typing import NamedTuple

from detofu._amend.corrections import CorrectionsFile, corrected
from detofu._amend.references import ReferenceFace, matched
from detofu._pdf.handles import Survey
from detofu._values import Decision, Drawings, Notice


class Amendments(NamedTuple):
    corrections: tuple[CorrectionsFile, ...] = ()
    references: tuple[ReferenceFace, ...] = ()

    def apply(
        self, survey: Survey, drawings: Drawings, decisions: list[Decision]
    ) -> tuple[list[Decision], list[Notice]]:
        decisions = list(decisions)
        for font in survey.fonts:
            for glyph, decision in matched(font, drawings, decisions, self.references):
                decisions[glyph] = decision
        changes, notices = corrected(survey, decisions, self.corrections)
        return [changes.get(glyph, decision) for glyph, decision in enumerate(decisions)], notices
