"""Turn each glyph's drawing into ranked guesses."""

from collections import defaultdict
from functools import cached_property
from itertools import compress
from statistics import median

import numpy as np

from detofu._classify.glyphs import bitmap_sizes, size_references, uninformative_fonts
from detofu._classify.glyphs.classifier import Prediction, recogniser
from detofu._classify.glyphs.confirmation import confirmed
from detofu._classify.glyphs.lookalikes import STAND_INS, drawn_as
from detofu._classify.glyphs.resizing import resized
from detofu._pdf.handles import FontUse, ParsedDocument
from detofu._scripts.properties import is_full_width
from detofu._values import Drawings, Floats, Guess, Ints, PageMarks, Thresholds

__all__ = ["Predictions", "resized"]

_TALL = 0.35  # ems: smaller marks sit wherever their typeface likes
_SIZINGS = 3
_USUAL_SCALES, _TYPE3_SCALES, _USUAL_SHIFT = (0.82, 1.2), (0.88, 1.12), 0.12


class Predictions:
    """What the recogniser sees in a document's glyphs."""

    def __init__(self, drawings: Drawings, parsed: ParsedDocument) -> None:
        self.geometry = drawings.geometry.copy()
        self._pictures, inked = drawings.pictures, drawings.inked
        self._predictions: dict[int, Prediction] = {}
        self._glanced: set[int] = set()  # only the quick network has seen these
        self._mute: set[int] = set()
        self._parsed = parsed
        if not inked.any():
            return
        self._model = recogniser()
        measures = self.geometry.copy()
        tops = (measures[font.glyphs[inked[font.glyphs]], 3] for font in parsed.fonts)
        unmeasured = list(
            map(size_references.has_doubtful_em, (font.info for font in parsed.fonts), tops)
        )
        for font in compress(parsed.fonts, unmeasured):
            measures[font.glyphs] = 0
        self._predictions = confirmed(self._model, drawings, parsed)
        self._glanced = set(self._predictions)
        unconfirmed = inked.copy()
        unconfirmed[list(self._glanced)] = False
        self._look(np.flatnonzero(unconfirmed), measures)
        gathered = np.zeros(len(inked), bool)
        for font, is_unmeasured in zip(parsed.fonts, unmeasured, strict=True):
            if font.info.mixed_bitmaps:
                gathered[font.glyphs] = True
            elif not font.info.outlined:
                self._refit(font, font.glyphs[inked[font.glyphs]], is_unmeasured)
        if (gathered & inked).any():
            self._size_up(np.flatnonzero(gathered & inked), parsed.pages)
        self._look(np.flatnonzero(inked & (self.geometry != measures).any(axis=1)), self.geometry)
        for font in parsed.fonts:
            self._note_if_mute(font.glyphs[inked[font.glyphs]].tolist())

    @property
    def thresholds(self) -> Thresholds:
        return recogniser().thresholds

    def is_uninformative(self, glyph: int) -> bool:
        return glyph in self._mute

    def guesses(self, glyph: int) -> list[Guess]:
        if glyph in self._glanced:
            font = self._parsed.fonts[self._parsed.glyphs[glyph].font]
            self._look(np.intersect1d(font.glyphs, list(self._glanced)), self.geometry)
        if (prediction := self._predictions.get(glyph)) is None:
            return []
        least = prediction.likelihoods[0] - self._model.thresholds.hopeless
        found = {
            (text, form): likelihood
            for shape, likelihood in zip(prediction.shapes, prediction.likelihoods, strict=True)
            if likelihood > least
            for form, texts in [self._model.describe(shape)]
            for text in texts or [""]
        }
        for (text, form), likelihood in list(found.items()):
            if not form and text in STAND_INS:
                for other, cost in STAND_INS[text].items():
                    found[other, ""] = max(likelihood - cost, found.get((other, ""), -np.inf))
        return [Guess(text, likelihood, form) for (text, form), likelihood in found.items()]

    def likelihood(self, glyph: int, text: str) -> float | None:
        if (prediction := self._predictions.get(glyph)) is None:
            return None
        if (
            text in self._model.describe(prediction.shapes[0])[1]
        ):  # as nearly always in a sound font
            return prediction.likelihoods[0]
        shapes = [shape for variant in drawn_as(text) for shape in self._model.shapes_of(variant)]
        return self._model.likelihood(prediction, shapes) if shapes else None

    def rare_rival(self, glyph: int) -> Guess | None:
        return self._model.rare_rival(self._predictions[glyph])

    def best(self, glyph: int) -> Guess | None:
        return self._firsts.get(glyph)

    @cached_property
    def _firsts(self) -> dict[int, Guess]:
        """Asked for only after the last look."""
        return {
            glyph: Guess(texts[0] if texts else "", prediction.likelihoods[0], form)
            for glyph, prediction in self._predictions.items()
            for form, texts in [self._model.describe(prediction.shapes[0])]
        }

    def twins(self) -> list[list[int]]:
        groups = defaultdict(list)
        for glyph in self._predictions:
            groups[self._pictures[glyph].tobytes(), self.geometry[glyph, :4].tobytes()].append(
                glyph
            )
        return [group for group in groups.values() if len(group) > 1]

    def _look(self, glyphs: Ints, geometry: Floats) -> None:
        predictions = self._model.look(self._pictures[glyphs], geometry[glyphs])
        self._predictions.update(zip(glyphs.tolist(), predictions, strict=True))
        self._glanced.difference_update(glyphs.tolist())

    def _note_if_mute(self, glyphs: list[int]) -> None:
        readings = [reading for glyph in glyphs if (reading := self.best(glyph))]
        pictures = [self._pictures[glyph] for glyph in glyphs]
        if uninformative_fonts.is_uninformative(pictures, readings, self.thresholds.clear):
            self._mute.update(glyphs)

    def _size_up(self, glyphs: Ints, pages: list[PageMarks]) -> None:
        """Each look tells s from S a little better, and so gives a truer size for the next."""
        neighbours = bitmap_sizes.Neighbours(glyphs, self.geometry, pages)
        for _ in range(_SIZINGS):
            usual = self._model.heights[[self._predictions[glyph].shapes[0] for glyph in glyphs]]
            texts = [self._first_text(glyph) for glyph in glyphs]
            is_letter = np.array([text.isalnum() for text in texts], bool)
            if (is_ruler := is_letter & (usual[:, 1] - usual[:, 0] > _TALL)).any():
                self.geometry[glyphs] = neighbours.measured(texts, usual, is_ruler)
                self._look(glyphs, self.geometry)

    def _first_text(self, glyph: int) -> str:
        _, texts = self._model.describe(self._predictions[glyph].shapes[0])
        return texts[0] if texts else ""

    def _refit(self, font: FontUse, glyphs: Ints, unmeasured: bool) -> None:
        """Measure a font by its own letters, if they are far from their usual size or baseline."""
        predictions = {glyph: self._predictions[glyph] for glyph in glyphs.tolist()}
        readings = {
            glyph: size_references.BestShape(
                self._model.describe(prediction.shapes[0])[1], prediction.likelihoods[0]
            )
            for glyph, prediction in predictions.items()
        }
        chosen, fewest = size_references.chosen(
            readings, self.thresholds, unmeasured, font.info.type3
        )
        usual = self._model.heights[[predictions[glyph].shapes[0] for glyph in chosen]]
        table = np.column_stack([self.geometry[chosen, 1:4:2], usual])
        bottom, top, usual_bottom, usual_top = table[table[:, 3] - table[:, 2] > _TALL].T
        if len(top) < (fewest if font.info.em_known else 1):
            return
        scale = median(((usual_top - usual_bottom) / (top - bottom)).tolist())
        shift = median((usual_bottom - bottom * scale).tolist())
        is_square = is_full_width(self.geometry[glyphs, 4]).any()  # that shows its em to be true
        low, high = _TYPE3_SCALES if font.info.type3 and not is_square else _USUAL_SCALES
        if not (font.info.em_known and low < scale < high):
            self.geometry[font.glyphs] *= scale
        if abs(shift) > _USUAL_SHIFT:
            self.geometry[glyphs, 1:4:2] += shift
