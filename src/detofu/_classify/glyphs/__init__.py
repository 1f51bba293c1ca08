"""Turn the picture of each glyph in a document into ranked guesses.

Most fonts map their glyphs correctly, and checking a claimed text is cheaper than reading a glyph.
So a quick network first checks each claim. It also reads the plainest of the East Asian letters
that have no claim, and the full network reads the other glyphs. A font whose letters have an
unusual size or baseline is then measured again and read a second time.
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
from detofu._values import Drawings, Floats, Guess, MappingSource, Thresholds

__all__ = ["Predictions", "resized"]

# If a smaller share of a font's claims is confirmed, those claims may be right only by chance.
_MIN_CONFIRMED_SHARE = 0.3


class Predictions:
    """The classifier's results for a document's glyphs. No question changes a later answer.

    For a glyph whose claim was confirmed, `best` and `likelihood` use the quick network. `guesses`
    and `rare_rival` use the full network, which runs on such a glyph only when they are called.
    """

    def __init__(self, drawings: Drawings, parsed: ParsedDocument) -> None:
        self._pictures, self._parsed = drawings.pictures, parsed
        self._full: dict[int, Prediction] = {}
        self._rare_rivals: dict[int, Guess | None] = {}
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
        return self._guesses(self._searched_prediction(glyph))

    def closer_guesses(self, glyphs: list[int]) -> dict[int, list[Guess]]:
        """The full network's guesses, for those of these glyphs that the quick network read.

        The two agree on the first guess, but the full one is surer against the others.
        """
        given = ((glyph, self._predictions[glyph]) for glyph in glyphs)
        quick = [glyph for glyph, each in given if each.is_quick and not each.is_confirmation]
        read = _read(quick, self._pictures, self.geometry)
        return {glyph: self._guesses(prediction) for glyph, prediction in read.items()}

    def _guesses(self, prediction: Prediction) -> list[Guess]:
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
        if glyph not in self._rare_rivals:
            alike = self._predicted_alike(glyph)
            rivals = recogniser().rare_rivals(list(map(self._searched_prediction, alike)))
            self._rare_rivals.update(zip(alike, rivals, strict=True))
        return self._rare_rivals[glyph]

    def twins(self) -> list[list[int]]:
        """Groups of glyphs that have exactly the same picture and ink box."""
        groups = defaultdict(list)
        for glyph in self._predictions:
            drawing = self._pictures[glyph].tobytes(), self.geometry[glyph, :4].tobytes()
            groups[drawing].append(glyph)
        return [group for group in groups.values() if len(group) > 1]

    def _searched_prediction(self, glyph: int) -> Prediction:
        if not self._predictions[glyph].is_confirmation:
            return self._predictions[glyph]
        if glyph not in self._full:
            self._full |= _read(self._predicted_alike(glyph), self._pictures, self.geometry)
        return self._full[glyph]

    def _predicted_alike(self, glyph: int) -> list[int]:
        """The font's confirmed glyphs if this is one, or else its others.

        They make one batch, since callers go font by font.
        """
        font, predictions = self._parsed.fonts[self._parsed.glyphs[glyph].font], self._predictions
        inked = filter(predictions.__contains__, font.glyphs.tolist())
        is_confirmed = predictions[glyph].is_confirmation
        return [each for each in inked if predictions[each].is_confirmation == is_confirmed]


def _classify(drawings: Drawings, parsed: ParsedDocument) -> tuple[dict[int, Prediction], Floats]:
    """A prediction for each glyph that has ink, and the corrected geometry of all glyphs."""
    inked = drawings.inked
    if not inked.any():
        return {}, drawings.geometry.copy()
    trusted = font_sizes.trusted_geometry(drawings, parsed)
    glyphs = np.flatnonzero(inked).tolist()
    claims = {
        number: claim.text
        for number in glyphs
        if (claim := parsed.glyphs[number].given) and claim.source is not MappingSource.CODE
    }
    hinted = {number: hints[0].text for number in glyphs if (hints := parsed.glyphs[number].hints)}
    predictions = _confirmed_claims(hinted | claims, drawings, parsed)
    # Only the full network may contradict what other tools read.
    unclaimed = [number for number in glyphs if number not in claims and number not in predictions]
    letters = recogniser().plain_square_letters(drawings.pictures[unclaimed], trusted[unclaimed])
    predictions |= {unclaimed[row]: prediction for row, prediction in letters.items()}
    others = [number for number in glyphs if number not in predictions]
    predictions |= _read(others, drawings.pictures, trusted)
    corrected = font_sizes.corrected_geometry(drawings, parsed, predictions)
    changed = np.flatnonzero(inked & (corrected != trusted).any(axis=1)).tolist()
    return predictions | _read(changed, drawings.pictures, corrected), corrected


def _read(glyphs: list[int], pictures: np.ndarray, geometry: Floats) -> dict[int, Prediction]:
    predictions = recogniser().look(pictures[glyphs], geometry[glyphs])
    return dict(zip(glyphs, predictions, strict=True))


def _confirmed_claims(
    texts: dict[int, str], drawings: Drawings, parsed: ParsedDocument
) -> dict[int, Prediction]:
    """The quick network's predictions for the glyphs that show the text that their fonts claim."""
    model, glyphs = recogniser(), parsed.glyphs

    def shapes_of(text: str) -> list[int]:
        return model.shapes_of(text) or model.shapes_of(unicodedata.normalize("NFKC", text))

    # The size of a Type 3 font is unknown until its glyphs have been read.
    claims = {
        number: shapes[0]
        for number, text in texts.items()
        if not parsed.fonts[glyphs[number].font].info.type3 and (shapes := shapes_of(text))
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
