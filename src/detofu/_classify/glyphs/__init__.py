"""Turn the picture of each glyph in a document into ranked guesses.

Most fonts map their glyphs correctly, and checking a claimed text is cheaper than reading a glyph.
So a quick network first checks each claim, and the full network reads the other glyphs. A font
whose letters have an unusual size or baseline is then measured again and read a second time.
"""

import unicodedata
from collections import Counter, defaultdict

import numpy as np

from detofu._classify.glyphs import font_sizes
from detofu._classify.glyphs.classifier import Prediction, recogniser
from detofu._classify.glyphs.font_sizes import resized
from detofu._classify.glyphs.lookalikes import STAND_INS, drawn_as
from detofu._classify.glyphs.uninformative_fonts import is_uninformative
from detofu._pdf.handles import ParsedDocument
from detofu._values import Drawings, Floats, Guess, Ints, MappingSource, Thresholds

__all__ = ["Predictions", "resized"]

# If a smaller share of a font's claims is confirmed, those claims may be right only by chance.
_MIN_CONFIRMED_SHARE = 0.3


class Predictions:
    """The classifier's results for a document's glyphs. No question changes a later answer.

    `best` and `likelihood` use the quick network for a glyph whose claim it confirmed. `guesses`
    and `rare_rival` always use the full network, which runs on such a glyph only when needed.
    """

    def __init__(self, drawings: Drawings, parsed: ParsedDocument) -> None:
        self._pictures, self._parsed = drawings.pictures, parsed
        self._full_by_font: dict[int, dict[int, Prediction]] = {}
        self._predictions, geometry = _classify(drawings, parsed)
        geometry.flags.writeable = False
        # Each glyph's ink box and advance, in the ems that its font's letters suggest.
        self.geometry: Floats = geometry
        self._best = {
            glyph: recogniser().best_guess(prediction)
            for glyph, prediction in self._predictions.items()
        }
        self._uninformative: set[int] = set()
        for font in parsed.fonts:
            inked = [glyph for glyph in font.glyphs.tolist() if glyph in self._best]
            guesses = [self._best[glyph] for glyph in inked]
            if inked and is_uninformative(self._pictures[inked], guesses, self.thresholds.clear):
                self._uninformative.update(inked)

    @property
    def thresholds(self) -> Thresholds:
        return recogniser().thresholds

    def is_uninformative(self, glyph: int) -> bool:
        """Does the glyph's font draw only bars, or the same picture for every code?"""
        return glyph in self._uninformative

    def best(self, glyph: int) -> Guess | None:
        """The likeliest text, or None for a glyph without ink. It costs less than `guesses`."""
        return self._best.get(glyph)

    def likelihood(self, glyph: int, text: str) -> float | None:
        """How well the picture fits a text, or None if the classifier does not know the text."""
        if (prediction := self._predictions.get(glyph)) is None:
            return None
        model = recogniser()
        if text in model.best_texts(prediction):
            return prediction.likelihoods[0]
        shapes = [shape for variant in drawn_as(text) for shape in model.shapes_of(variant)]
        return model.likelihood(prediction, shapes) if shapes else None

    def guesses(self, glyph: int) -> list[Guess]:
        """Every plausible text, with the likeliest first. A glyph without ink has none."""
        if glyph not in self._predictions:
            return []
        prediction = self._full_prediction(glyph)
        least = prediction.likelihoods[0] - self.thresholds.hopeless
        found = {
            (text, form): likelihood
            for shape, likelihood in zip(prediction.shapes, prediction.likelihoods, strict=True)
            if likelihood > least
            for form, texts in [recogniser().describe(shape)]
            for text in texts or [""]
        }
        for (text, form), likelihood in list(found.items()):
            if not form and text in STAND_INS:
                for other, cost in STAND_INS[text].items():
                    found[other, ""] = max(likelihood - cost, found.get((other, ""), -np.inf))
        return [Guess(text, likelihood, form) for (text, form), likelihood in found.items()]

    def rare_rival(self, glyph: int) -> Guess | None:
        """A rare character, which `guesses` never gives, if it fits clearly better than they do."""
        return recogniser().rare_rival(self._full_prediction(glyph))

    def twins(self) -> list[list[int]]:
        """Groups of glyphs that have exactly the same picture and ink box."""
        groups = defaultdict(list)
        for glyph in self._predictions:
            drawing = self._pictures[glyph].tobytes(), self.geometry[glyph, :4].tobytes()
            groups[drawing].append(glyph)
        return [group for group in groups.values() if len(group) > 1]

    def _full_prediction(self, glyph: int) -> Prediction:
        """Read all the confirmed glyphs of the font in one batch, since callers go font by font."""
        if not self._predictions[glyph].is_quick:
            return self._predictions[glyph]
        font = self._parsed.glyphs[glyph].font
        if font not in self._full_by_font:
            inked = filter(self._predictions.__contains__, self._parsed.fonts[font].glyphs.tolist())
            quick = np.array([each for each in inked if self._predictions[each].is_quick])
            self._full_by_font[font] = _read(quick, self._pictures, self.geometry)
        return self._full_by_font[font][glyph]


def _classify(drawings: Drawings, parsed: ParsedDocument) -> tuple[dict[int, Prediction], Floats]:
    """A prediction for each glyph that has ink, and the corrected geometry of all glyphs."""
    inked = drawings.inked
    if not inked.any():
        return {}, drawings.geometry.copy()
    trusted = font_sizes.trusted_geometry(drawings, parsed)
    predictions = _confirmed_claims(drawings, parsed)
    unconfirmed = np.setdiff1d(np.flatnonzero(inked), list(predictions))
    predictions |= _read(unconfirmed, drawings.pictures, trusted)
    corrected = font_sizes.corrected_geometry(drawings, parsed, predictions)
    changed = np.flatnonzero(inked & (corrected != trusted).any(axis=1))
    return predictions | _read(changed, drawings.pictures, corrected), corrected


def _read(glyphs: Ints, pictures: np.ndarray, geometry: Floats) -> dict[int, Prediction]:
    predictions = recogniser().look(pictures[glyphs], geometry[glyphs])
    return dict(zip(glyphs.tolist(), predictions, strict=True))


def _confirmed_claims(drawings: Drawings, parsed: ParsedDocument) -> dict[int, Prediction]:
    """The quick network's predictions for the glyphs that show the text that their fonts claim."""
    model, glyphs = recogniser(), parsed.glyphs

    def shapes_of(text: str) -> list[int]:
        return model.shapes_of(text) or model.shapes_of(unicodedata.normalize("NFKC", text))

    # The size of a Type 3 font is unknown until its glyphs have been read.
    claims = {
        number: shapes[0]
        for number in np.flatnonzero(drawings.inked).tolist()
        if not parsed.fonts[glyphs[number].font].info.type3
        and (claim := glyphs[number].given)
        and claim.source is not MappingSource.CODE
        and (shapes := shapes_of(claim.text))
    }
    if not claims:
        return {}
    numbers, claimed = list(claims), np.array(list(claims.values()))
    rows = model.confirm(drawings.pictures[numbers], drawings.geometry[numbers], claimed)
    confirmed = {numbers[row]: prediction for row, prediction in rows.items()}
    made, passed = (Counter(glyphs[number].font for number in each) for each in (claims, confirmed))
    sound_fonts = {font for font in passed if passed[font] >= _MIN_CONFIRMED_SHARE * made[font]}
    return {
        number: each for number, each in confirmed.items() if glyphs[number].font in sound_fonts
    }
