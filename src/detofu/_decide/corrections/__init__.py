"""Amend the decisions with what the user supplies: reference fonts and corrections files."""

from typing import NamedTuple

from detofu._decide.corrections.matching import CorrectionsFile, corrected
from detofu._decide.corrections.references import ReferenceFace, matched
from detofu._pdf.handles import ParsedDocument
from detofu._values import Decision, Drawings, Notice


class Overrides(NamedTuple):
    corrections: tuple[CorrectionsFile, ...] = ()
    references: tuple[ReferenceFace, ...] = ()

    def apply(
        self, parsed: ParsedDocument, drawings: Drawings, decisions: list[Decision]
    ) -> tuple[list[Decision], list[Notice]]:
        decisions = list(decisions)
        for font in parsed.fonts:
            for glyph, decision in matched(font, drawings, decisions, self.references):
                decisions[glyph] = decision
        changes, notices = corrected(parsed, decisions, self.corrections)
        return [changes.get(glyph, decision) for glyph, decision in enumerate(decisions)], notices
