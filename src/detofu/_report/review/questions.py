"""The review page's questions about glyphs, each with the scope that its correction needs.

The corrections' own matching rule is tried for each question, and the widest scope is kept that
reaches the question's glyphs and no others.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any, TypeVar

from detofu._decide.corrections.matching import Correction, Only, Target, aim, targets
from detofu._decide.decided_fonts import DecidedGlyph
from detofu._decide.status import has_text
from detofu._pipeline import Analysis
from detofu._values import NO_TEXT
from detofu.values import DOUBTFUL, UNREAD, Reason

_Item = TypeVar("_Item")
_Member = list[Target]  # glyphs that no correction can tell apart; nearly always one
_MOST_READINGS = 4


def questions(analysis: Analysis) -> list[dict[str, Any]]:
    """The questions, least confident first. Fonts that read one outline alike share a question."""
    shown = {g.number: g for font in analysis.fonts for g in font.glyphs.values() if g.count}
    by_shape = targets(analysis.parsed, analysis.decisions, analysis.shapes)
    entries = (entry for file in analysis.overrides.corrections for entry in file.entries)
    times_corrected = Counter(
        target.number
        for entry in entries
        for target in aim(entry, by_shape.get(entry.shape, []))[0]
    )
    asked = []
    for shape, alike in by_shape.items():
        outline = _ShapeGroup(shape, alike, shown, times_corrected)
        asked += [
            (outline.rank(members), outline.question(members)) for members in outline.groups()
        ]
    return [question for _, question in sorted(asked, key=lambda pair: pair[0])]


class _ShapeGroup:
    """The glyphs that share one shape."""

    def __init__(
        self,
        shape: str,
        alike: list[Target],
        shown: dict[int, DecidedGlyph],
        times_corrected: Counter[int],
    ) -> None:
        self._shape, self._alike = shape, alike
        self._shown, self._times_corrected = shown, times_corrected

    def groups(self) -> Iterator[list[_Member]]:
        """Split the glyphs into questions.

        Two glyphs of one font are likely to be two characters, such as l and I, so they are never
        asked about together.
        """
        in_text = [target for target in self._alike if target.number in self._shown]
        for same in _grouped(in_text, lambda t: (t.read.text, self._shown[t.number].text)):
            members = _grouped(same, lambda target: (target.font_name, target.code))
            if len({target.font for target in same}) == len(same) and self._exact_scopes(same):
                yield members
            else:
                yield from ([member] for member in members)

    def rank(self, members: list[_Member]) -> tuple[bool, bool, float, int]:
        glyphs = [self._shown[target.number] for member in members for target in member]
        confidence = min(glyph.confidence for glyph in glyphs)
        all_kept = all(glyph.reason is Reason.KEPT for glyph in glyphs)
        return confidence >= DOUBTFUL, all_kept, confidence, -sum(glyph.count for glyph in glyphs)

    def question(self, members: list[_Member]) -> dict[str, Any]:
        return {
            "only": self._widest_scope([target for member in members for target in member]),
            "members": [self._member(member) for member in members],
        }

    def _member(self, member: _Member) -> dict[str, Any]:
        first, glyphs = member[0], [self._shown[target.number] for target in member]
        return {
            "numbers": [glyph.number for glyph in glyphs],
            "shape": self._shape,
            "was": first.read.text,
            "font": first.font_name,
            "code": first.code,
            "only": self._widest_scope(member),
            "confidence": min(glyph.confidence for glyph in glyphs),
            "count": sum(glyph.count for glyph in glyphs),
            "timesCorrected": self._times_corrected[first.number],
            "readings": _readings(first, glyphs[0]),
        }

    def _widest_scope(self, meant: list[Target]) -> Only | None:
        """Choose the widest exact scope, because it is the most likely to apply to other PDFs."""
        return next(iter(self._exact_scopes(meant)), "code")

    def _exact_scopes(self, meant: list[Target]) -> list[Only | None]:
        """The scopes in which a correction of the first glyph reaches exactly `meant`."""
        first, wanted = meant[0], {target.number for target in meant}
        exact: list[Only | None] = []
        for only in (None, "was", "code"):
            entry = Correction(self._shape, "", first.read.text, first.code, first.font_name, only)
            reached, left_open = aim(entry, self._alike)
            if {t.number for t in reached if t.number in self._shown} == wanted and not left_open:
                exact.append(only)
        return exact


def _readings(target: Target, glyph: DecidedGlyph) -> list[tuple[str, float | str]]:
    """The texts to offer, each with its probability, or with a label if it is the PDF's own."""
    read, others = target.read, dict[str, float]()
    for text, share in read.runners_up:
        if text != read.text:
            others[text] = others.get(text, 0) + share
    # The runners-up may be shares of a vote, so they are fitted into what the confidence leaves.
    total, left = sum(others.values()), max(1 - read.confidence, 0)
    scale = left / total if total > left else 1
    shares = {read.text: read.confidence} | {text: share * scale for text, share in others.items()}
    likely = sorted(
        shares.keys() - {UNREAD}, key=lambda text: (-shares[text], text != read.text, text)
    )
    readings: dict[str, float | str] = {
        text.replace(NO_TEXT, ""): round(shares[text], 4) for text in likely[:_MOST_READINGS]
    }
    if glyph.given is not None and has_text(glyph.use):
        readings.setdefault(glyph.given, "the PDF's")
    return list(readings.items())


def _grouped(items: Iterable[_Item], key: Callable[[_Item], Hashable]) -> list[list[_Item]]:
    groups = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return list(groups.values())
