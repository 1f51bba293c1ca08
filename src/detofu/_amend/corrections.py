"""Apply corrections to the glyphs that have their shapes."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

from detofu._amend.shapes import shape_keys
from detofu._classify.lookalikes import may_share_an_outline
from detofu._pdf.handles import Survey
from detofu._values import Decision, GlyphUse, Notice
from detofu.values import DOUBTFUL, FindingKind, Reason

_SUBSET = re.compile(r"[A-Z]{6}\+")


@dataclass(frozen=True)
class Correction:
    """`was` and `code` only tell apart glyphs that share a shape, as l and I may."""

    shape: str
    text: str
    was: str | None = None
    code: int | None = None
    font: str | None = None
    note: str | None = None
    file: str = ""  # where it was read from


def corrected(
    survey: Survey, decisions: list[Decision], corrections: Sequence[Correction]
) -> tuple[dict[int, Decision], list[Notice]]:
    """New decisions, by glyph. Of two corrections to a glyph, the later holds."""
    if not corrections:
        return {}, []
    changes, notices, shapes = {}, [], set[str | None]()
    for index, font in enumerate(survey.fonts):
        by_shape = defaultdict(list)
        for glyph, shape in zip(font.glyphs.tolist(), shape_keys(font, survey.glyphs), strict=True):
            by_shape[shape].append(glyph)
        shapes.update(by_shape)
        for correction in (each for each in corrections if each.shape in by_shape):
            meant = _meant(correction, by_shape[correction.shape], survey.glyphs, decisions)
            if len(meant) == 1:
                changes[meant[0]] = _decision(correction, survey.glyphs[meant[0]])
            elif meant:
                details = {"shape": correction.shape, "text": correction.text}
                kind = FindingKind.AMBIGUOUS_CORRECTION
                notices.append(Notice(kind, index, tuple(meant), count=1, details=details))
    return changes, [*notices, *_unmatched(corrections, shapes, survey)]


def _meant(
    correction: Correction, alike: list[int], glyphs: list[GlyphUse], decisions: list[Decision]
) -> list[int]:
    """Which of one font's glyphs of its shape it may be for. Several leave it open."""
    if len(alike) == 1:
        return [] if _is_the_other_twin(decisions[alike[0]], correction) else alike
    as_read = [glyph for glyph in alike if correction.was in (None, decisions[glyph].text)]
    return [g for g in as_read if int.from_bytes(glyphs[g].code) == correction.code] or as_read


def _decision(correction: Correction, glyph: GlyphUse) -> Decision:
    as_given = glyph.given is not None and glyph.given.text == correction.text
    return Decision(correction.text, 1, Reason.KEPT if as_given else Reason.CORRECTED)


def _unmatched(
    corrections: Sequence[Correction], shapes: set[str | None], survey: Survey
) -> Iterator[Notice]:
    """One file serves many PDFs, so most entries may rightly find no glyph in this one.

    It is likely a mistake if none of a file's does, or if an entry names a subset font and a code
    that are here. A subset's tag makes its name particular to one PDF (ISO 32000-1, 9.6.4).
    """
    subsets = {n: f.facts.name for n, f in enumerate(survey.fonts) if _SUBSET.match(f.facts.name)}
    codes = {(subsets[g.font], int.from_bytes(g.code)) for g in survey.glyphs if g.font in subsets}
    for file, group in groupby(corrections, lambda correction: correction.file):
        entries = list(group)
        missed = [entry for entry in entries if entry.shape not in shapes]
        if len(missed) < len(entries):
            missed = [entry for entry in missed if (entry.font, entry.code) in codes]
        if missed:
            yield Notice(
                FindingKind.UNMATCHED_CORRECTION,
                count=len(missed),
                examples=tuple(f"{entry.shape} → {entry.text}" for entry in missed),
                details={"file": file},
            )


def _is_the_other_twin(decision: Decision, correction: Correction) -> bool:
    """This subset may hold only the I, where the one that was corrected held the l."""
    return (
        correction.was is not None
        and decision.text not in (correction.was, correction.text)
        and decision.confidence >= DOUBTFUL
        and may_share_an_outline(decision.text, correction.text)
    )
