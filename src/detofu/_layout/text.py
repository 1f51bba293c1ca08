"""Spell a page's ordered marks out as text."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from detofu._layout import bidi, grid, spacing
from detofu._values import Bools, Decision, Flow, GlyphUse, Ints, PageMarks, Replacement
from detofu.values import UNREAD, Reason

_DESCENT = 0.15  # ems
_SEPARATORS = np.array(["", " ", "\n"], object)
_SPLIT_WORD = re.compile(r"(?<=[^\W\d_]{2})[-‐\u00ad]\n *([^\W\d_]\S*) *\n?")
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\ufeff]")
_MEANINGLESS = re.compile(r"[\ufffd\ue000-\uf8ff]")


class Spellings:
    """A row for each glyph of the document."""

    def __init__(self, glyphs: list[GlyphUse], decisions: list[Decision]) -> None:
        texts = [decision.text for decision in decisions]
        self.texts = np.array(texts, object)
        self.given = np.array([glyph.given.text if glyph.given else "" for glyph in glyphs], object)
        self.kept = np.array([decision.reason is Reason.KEPT for decision in decisions], bool)
        self.confidences = np.array([decision.confidence for decision in decisions])
        self.blank = np.array([text.isspace() for text in texts], bool)
        self.ideographic = np.array([_is_ideographic(text) for text in texts], bool)
        self.right_to_left = any(map(bidi.RIGHT_TO_LEFT.search, texts))


def _is_ideographic(text: str) -> bool:
    """Of a script that is written without spaces."""
    if not text or "HANGUL" in unicodedata.name(text[0], ""):
        return False
    return unicodedata.east_asian_width(text[0]) in "WFH"


@dataclass(frozen=True)
class PageText:
    marks: PageMarks
    flow: Flow
    spellings: Spellings

    @cached_property
    def pieces(self) -> list[str]:
        """The text of each mark, in reading order."""
        texts = self.spellings.texts[self.marks.glyphs]
        for span in self.marks.replacements:
            text = _CONTROLS.sub("", span.text)
            if text and not self._repeats_garbage(span) and not _MEANINGLESS.search(text):
                texts[span.start : span.end] = ""
                texts[span.start] = text
        pieces: list[str] = texts[self.flow.order].tolist()
        return pieces

    @property
    def garbled_spans(self) -> list[Replacement]:
        return list(filter(self._repeats_garbage, self.marks.replacements))

    def _repeats_garbage(self, span: Replacement) -> bool:
        glyphs = self.marks.glyphs[span.start : span.end]
        if self.spellings.kept[glyphs].all():
            return False
        given, said = (
            _CONTROLS.sub("", t) for t in ("".join(self.spellings.given[glyphs]), span.text)
        )
        return given.split() == said.split() or bool(_MEANINGLESS.search(said))

    def before_and_after(self) -> tuple[str, str]:
        """What other tools read and what is true, in drawing order."""
        glyphs = self.marks.glyphs
        return "".join(self.spellings.given[glyphs]), "".join(self.spellings.texts[glyphs])

    def glyphs_in_text(self) -> Ints:
        """The glyph of each mark that is not a repeat, and for which no /ActualText speaks."""
        glyphs = self.marks.glyphs[self.flow.order]
        if not self.marks.replacements:
            return glyphs
        return glyphs[self.spellings.texts[glyphs] == np.array(self.pieces, object)]

    def boxes(self) -> list[tuple[float, float, float, float]]:
        """Each mark's advance by its em, in reading order."""
        marks, order = self.marks, self.flow.order
        across = marks.across[order]
        start = marks.origins[order] - across * np.where(marks.vertical[order], 0.5, _DESCENT)
        end = start + marks.forward[order] * marks.advances[order]
        corners = np.array([start, start + across, end, end + across], complex)
        x, y = corners.real.round(2), corners.imag.round(2)
        edges = x.min(axis=0), y.min(axis=0), x.max(axis=0), y.max(axis=0)
        return list(zip(*(edge.tolist() for edge in edges), strict=True))

    def plain(self, dehyphenate: bool = False) -> str:
        parts = [""] * (2 * len(self.pieces))
        parts[::2] = _SEPARATORS[2 * spacing.line_starts(self.flow.lines) + self._spaces()].tolist()
        parts[1::2] = self.pieces
        joined = "".join(parts)
        return self._finish([line for line in joined.split("\n") if line.strip()], dehyphenate)

    def aligned(self, dehyphenate: bool = False) -> str:
        return self._finish(grid.lay_out(self.flow, self.pieces, self._spaces()), dehyphenate)

    def _spaces(self) -> Bools:
        glyphs = self.marks.glyphs[self.flow.order]
        blank = self.spellings.blank[glyphs]
        ideographic = self.spellings.ideographic[glyphs]
        return spacing.spaces(self.flow, ideographic) & ~blank & ~np.roll(blank, 1)

    def _finish(self, lines: list[str], dehyphenate: bool) -> str:
        if self.spellings.right_to_left:
            lines = list(map(bidi.logical_order, lines))
        notes = (_CONTROLS.sub(UNREAD, note) for note in self.marks.notes)
        text = "".join(f"{line.rstrip()}\n" for line in (*lines, *notes))
        text = text.replace("\u00ad\n", "-\n")
        return _SPLIT_WORD.sub(_rejoin, text) if dehyphenate else text


def _rejoin(split: re.Match[str]) -> str:
    """Bring the rest of the word up. The hyphen of a name such as Baden-Württemberg stays."""
    rest = split[1]
    inside_word = rest[0].islower() or split.string[split.start() - 1].isupper()
    return f"{'' if inside_word else '-'}{rest}\n"
