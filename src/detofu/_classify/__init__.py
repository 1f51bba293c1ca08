"""Stage 3: turn each glyph's drawing into ranked guesses."""

import hashlib
from collections import defaultdict

import numpy as np

from detofu._classify.aliases import STAND_INS, drawn_as
from detofu._classify.recogniser import recogniser
from detofu.values import Drawings, Floats, FontUse, Guess, Ints

_CLEAR = 6.0  # the log likelihood from which a shape is a fair ruler for its font
_TALL = 0.35  # ems: smaller marks sit wherever their typeface likes
_FEWEST_RULERS = 3
_USUAL_SCALES, _USUAL_SHIFT = (0.82, 1.2), 0.12


class Recognition:
    """What the recogniser sees in a document's glyphs. It implements `Sightings`."""

    def __init__(self, drawings: Drawings, fonts: list[FontUse]) -> None:
        self.geometry = drawings.geometry.copy()
        self._pictures, self._inked = drawings.pictures, drawings.inked
        self._rows = np.full(len(self.geometry), -1)  # of each glyph, in the tables below
        if not self._inked.any():
            return
        self._model = recogniser()
        self._embeddings: list[Floats] = []
        self._shapes: list[Ints] = []
        self._likelihoods: list[Floats] = []
        self._known: dict[bytes, int] = {}

        inked = [font.glyphs[self._inked[font.glyphs]] for font in fonts]
        measures = self.geometry.copy()
        for font in fonts:
            measures[font.glyphs] *= font.facts.em_known
        self._look(np.concatenate(inked), measures)
        for font, glyphs in zip(fonts, inked, strict=True):
            self._refit(font, glyphs)
        self._look(np.concatenate(inked), self.geometry)

    def guesses(self, glyph: int) -> list[Guess]:
        row = self._rows[glyph]
        if row < 0:
            return []
        ranked = zip(self._shapes[row].tolist(), self._likelihoods[row].tolist(), strict=True)
        found = {
            (text, form): likelihood
            for shape, likelihood in ranked
            for form, texts in [self._model.describe(shape)]
            for text in texts or [""]
        }
        for (text, form), likelihood in list(found.items()):
            for other, cost in () if form else STAND_INS.get(text, {}).items():
                found[other, ""] = max(likelihood - cost, found.get((other, ""), -np.inf))
        return [Guess(text, likelihood, form) for (text, form), likelihood in found.items()]

    def likelihood(self, glyph: int, text: str) -> float | None:
        row = self._rows[glyph]
        if row < 0:
            return None
        shapes = [shape for variant in drawn_as(text) for shape in self._model.shapes_of(variant)]
        return (
            float(self._model.likelihoods(self._embeddings[row], shapes).max()) if shapes else None
        )

    def best(self, glyph: int) -> Guess | None:
        row = self._rows[glyph]
        if row < 0:
            return None
        form, texts = self._model.describe(self._shapes[row][0])
        return Guess(texts[0] if texts else "", float(self._likelihoods[row][0]), form)

    def twins(self) -> list[list[int]]:
        groups = defaultdict(list)
        for glyph in np.flatnonzero(self._inked).tolist():
            groups[self._rows[glyph]].append(glyph)
        return [group for group in groups.values() if len(group) > 1]

    def _look(self, glyphs: Ints, geometry: Floats) -> None:
        """Recognise each drawing once, however many fonts have it."""
        new = []
        for glyph in glyphs.tolist():
            key = hashlib.sha1(self._pictures[glyph], usedforsecurity=False).digest()
            key += geometry[glyph].round(2).tobytes()
            if key not in self._known:
                self._known[key] = len(self._known)
                new.append(glyph)
            self._rows[glyph] = self._known[key]
        if new:
            embeddings = self._model.embed(self._pictures[new], geometry[new])
            shapes, likelihoods = self._model.rank(embeddings)
            self._embeddings += list(embeddings)
            self._shapes += list(shapes)
            self._likelihoods += list(likelihoods)

    def _refit(self, font: FontUse, glyphs: Ints) -> None:
        """Measure a font by its own letters, if they are far from their usual size or baseline."""
        rulers = [
            (*self.geometry[glyph, 1:4:2], *self._model.heights[self._shapes[row][0]])
            for glyph, row in zip(glyphs, self._rows[glyphs], strict=True)
            if self._likelihoods[row][0] > _CLEAR
        ]
        table = np.reshape(rulers, (-1, 4))
        bottom, top, usual_bottom, usual_top = table[table[:, 3] - table[:, 2] > _TALL].T
        if len(top) < (_FEWEST_RULERS if font.facts.em_known else 1):
            return
        scale = np.median((usual_top - usual_bottom) / (top - bottom))
        shift = np.median(usual_bottom - bottom * scale)
        low, high = _USUAL_SCALES
        if not (font.facts.em_known and low < scale < high):
            self.geometry[font.glyphs] *= scale
        if abs(shift) > _USUAL_SHIFT:
            self.geometry[glyphs, 1:4:2] += shift
