"""Apply corrections to the glyphs that have their shapes."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from itertools import groupby
from typing import Literal, NamedTuple

from detofu._classify.glyphs.lookalikes import may_share_an_outline
from detofu._decide.corrections.shapes import ShapeKeys
from detofu._io.messages import printable
from detofu._pdf.handles import ParsedDocument
from detofu._values import Decision, GlyphUse, Notice
from detofu._values.glyphs import SUBSET_TAG
from detofu.values import DOUBTFUL, FindingKind, Reason

Only = Literal["was", "code"]


class Correction(NamedTuple):
    """An entry. The optional fields tell apart glyphs that share a shape, as l and I may."""

    shape: str
    text: str
    was: str | None = None
    code: int | None = None
    font: str | None = None
    only: Only | None = None


class WordCorrection(NamedTuple):
    """An entry for a word. The text layer applies it, since words are found only there."""

    key: str
    text: str


class CorrectionsFile(NamedTuple):
    path: str
    version: int
    entries: tuple[Correction, ...]
    words: tuple[WordCorrection, ...]
    body: str  # the TOML without its version line; more entries can be appended to it


class Target(NamedTuple):
    """A glyph that a correction may apply to."""

    number: int
    font: int
    font_name: str
    code: int
    read: Decision  # before any correction

    def is_named_by(self, correction: Correction) -> bool:
        return (self.font_name, self.code) == (correction.font, correction.code)


def corrected(
    parsed: ParsedDocument,
    decisions: list[Decision],
    shapes: ShapeKeys,
    files: Sequence[CorrectionsFile],
) -> tuple[dict[int, Decision], list[Notice]]:
    """The new decision of each corrected glyph. Of two corrections to a glyph, the later wins."""
    if not files:
        return {}, []
    by_shape = targets(parsed, decisions, shapes)
    changes, notices = {}, list[Notice]()
    for file in files:
        for entry in file.entries:
            meant, left_open = aim(entry, by_shape.get(entry.shape, []))
            for target in meant:
                glyph = parsed.glyphs[target.number]
                changes[target.number] = corrected_decision(entry.text, target.read, glyph)
            notices += (_ambiguity(entry, twins) for twins in left_open)
    return changes, notices


def targets(
    parsed: ParsedDocument, decisions: list[Decision], shapes: ShapeKeys
) -> dict[str, list[Target]]:
    """Group the glyphs by shape key."""
    by_shape = defaultdict(list)
    for index, font in enumerate(parsed.fonts):
        name = printable(font.info.name)
        for number, shape in zip(font.glyphs.tolist(), shapes.of_font(index), strict=True):
            if shape is not None:
                code, decision = int.from_bytes(parsed.glyphs[number].code), decisions[number]
                read = decision.uncorrected or decision
                by_shape[shape].append(Target(number, index, name, code, read))
    return dict(by_shape)


def aim(correction: Correction, alike: list[Target]) -> tuple[list[Target], list[list[Target]]]:
    """Find which glyphs of its shape a correction applies to, and the groups that are ambiguous."""
    if correction.only:
        return _singled_out(correction, alike), []
    fonts = (list(glyphs) for _, glyphs in groupby(alike, lambda target: target.font))
    found = [_within_font(correction, glyphs) for glyphs in fonts]
    return [each[0] for each in found if len(each) == 1], [each for each in found if len(each) > 1]


def _singled_out(correction: Correction, alike: list[Target]) -> list[Target]:
    """Apply `only`. A glyph named by font and code matches even if its reading has changed."""
    named = [target for target in alike if target.is_named_by(correction)]
    if len(named) > 1:  # fonts may share a name
        named = [target for target in named if correction.was in (None, target.read.text)]
    if correction.only == "code":
        return named
    return [target for target in alike if target in named or target.read.text == correction.was]


def _within_font(correction: Correction, alike: list[Target]) -> list[Target]:
    if len(alike) == 1:
        return [] if _is_the_other_twin(alike[0].read, correction) else alike
    as_read = [target for target in alike if correction.was in (None, target.read.text)]
    return [target for target in as_read if target.code == correction.code] or as_read


def _is_the_other_twin(decision: Decision, correction: Correction) -> bool:
    """Is this glyph a different letter with the same outline, such as I for a corrected l?"""
    return (
        correction.was is not None
        and decision.text not in (correction.was, correction.text)
        and decision.confidence >= DOUBTFUL
        and may_share_an_outline(decision.text, correction.text)
    )


def corrected_decision(text: str, read: Decision, glyph: GlyphUse) -> Decision:
    as_given = glyph.given is not None and glyph.given.text == text
    reason = Reason.KEPT if as_given else Reason.CORRECTED
    return Decision(text, 1, reason, uncorrected=read)


def _ambiguity(correction: Correction, twins: list[Target]) -> Notice:
    return Notice(
        FindingKind.AMBIGUOUS_CORRECTION,
        twins[0].font,
        tuple(target.number for target in twins),
        count=1,
        details={"shape": correction.shape, "text": correction.text},
    )


def misses(
    file: CorrectionsFile, by_shape: dict[str, list[Target]], word_keys: Set[str]
) -> Iterator[Notice]:
    """Report the entries that match nothing, where that is probably a mistake.

    One file serves many PDFs, so misses are normal. They are reported if all entries miss, or if an
    entry names a code and a subset font of this PDF: a subset tag is particular to one PDF.
    """
    missed = [entry for entry in file.entries if entry.shape not in by_shape]
    missed_words = [word for word in file.words if word.key not in word_keys]
    if len(missed) < len(file.entries) or len(missed_words) < len(file.words):
        missed_words = []
        glyphs = (target for alike in by_shape.values() for target in alike)
        here = {(t.font_name, t.code) for t in glyphs if SUBSET_TAG.match(t.font_name)}
        missed = [entry for entry in missed if (entry.font, entry.code) in here]
    if keys_and_texts := [*((entry.shape, entry.text) for entry in missed), *missed_words]:
        yield Notice(
            FindingKind.UNMATCHED_CORRECTION,
            count=len(keys_and_texts),
            examples=tuple(f"{key} → {text}" for key, text in keys_and_texts),
            details={"file": file.path},
        )
