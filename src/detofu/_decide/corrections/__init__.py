"""Amend the decisions with what the user supplies: reference fonts and corrections files."""

from collections.abc import Set
from typing import NamedTuple

from detofu._decide.corrections.matching import CorrectionsFile, corrected, misses, targets
from detofu._decide.corrections.references import ReferenceFace, matched
from detofu._decide.corrections.shapes import ShapeKeys
from detofu._pdf.handles import ParsedDocument
from detofu._values import Decision, Drawings, Notice


class Overrides(NamedTuple):
    corrections: tuple[CorrectionsFile, ...] = ()
    references: tuple[ReferenceFace, ...] = ()

    @property
    def word_texts(self) -> dict[str, str]:
        """The text of each corrected word, by its key. Of two entries, the later wins."""
        return dict(word for file in self.corrections for word in file.words)

    def apply(
        self,
        parsed: ParsedDocument,
        drawings: Drawings,
        shapes: ShapeKeys,
        decisions: list[Decision],
    ) -> tuple[list[Decision], list[Notice]]:
        decisions = list(decisions)
        for font in parsed.fonts:
            for glyph, decision in matched(font, drawings, decisions, self.references):
                decisions[glyph] = decision
        changes, notices = corrected(parsed, decisions, shapes, self.corrections)
        return [changes.get(glyph, decision) for glyph, decision in enumerate(decisions)], notices

    def unmatched(
        self, parsed: ParsedDocument, decisions: list[Decision], shapes: ShapeKeys, keys: Set[str]
    ) -> list[Notice]:
        """Notices of entries that matched nothing. `keys` are those of the corrected words."""
        by_shape = targets(parsed, decisions, shapes) if self.corrections else {}
        return [notice for file in self.corrections for notice in misses(file, by_shape, keys)]
