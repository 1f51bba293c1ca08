"""Apply corrections to the glyphs that have their shapes."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from detofu._amend.shapes import shape_keys
from detofu._classify.lookalikes import may_share_an_outline
from detofu._pdf.handles import FontUse
from detofu._values import Decision, GlyphUse
from detofu.values import DOUBTFUL, Reason


@dataclass(frozen=True)
class Correction:
    """`was` and `code` only tell apart glyphs that share a shape, as l and I may."""

    shape: str
    text: str
    was: str | None = None
    code: int | None = None


def corrected(
    font: FontUse,
    glyphs: list[GlyphUse],
    decisions: list[Decision],
    corrections: Sequence[Correction],
) -> tuple[dict[int, Decision], list[str]]:
    """The font's new decisions, and warnings. Of two corrections to a glyph, the later holds."""
    if not corrections:
        return {}, []
    by_shape = defaultdict(list)
    for glyph, shape in zip(font.glyphs.tolist(), shape_keys(font, glyphs), strict=True):
        by_shape[shape].append(glyph)
    changes, warnings = {}, []
    for correction in corrections:
        alike = by_shape.get(correction.shape, [])
        if len(alike) == 1:
            meant = [] if _is_the_other_twin(decisions[alike[0]], correction) else alike
        else:
            meant = [g for g in alike if correction.was in (None, decisions[g].text)]
        if len(meant) > 1:
            meant = [g for g in meant if int.from_bytes(glyphs[g].code) == correction.code]
            if not meant:
                warnings.append(
                    f"font {font.facts.name}: several glyphs have the shape {correction.shape}, "
                    f"so its correction to {correction.text} was not used; give its code"
                )
        for glyph in meant:
            given = glyphs[glyph].given
            as_given = given is not None and given.text == correction.text
            reason = Reason.KEPT if as_given else Reason.CORRECTED
            changes[glyph] = Decision(correction.text, 1, reason)
    return changes, warnings


def _is_the_other_twin(decision: Decision, correction: Correction) -> bool:
    """This subset may hold only the I, where the one that was corrected held the l."""
    return (
        correction.was is not None
        and decision.text not in (correction.was, correction.text)
        and decision.confidence >= DOUBTFUL
        and may_share_an_outline(decision.text, correction.text)
    )
