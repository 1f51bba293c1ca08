"""Measure how well a drawing agrees with the text that the PDF claims for it.

The measure is a likelihood ratio: how much more often such a drawing comes with a true claim than
with a false one. Only a clear reading of a known character counts strongly against a claim. These
do not contradict one:

- look-alikes, small capitals, ornaments, and mirrored brackets in right-to-left text;
- an unclear drawing of an emoji, a symbol or an ornate mathematical letter;
- any drawing of a script that the classifier lacks, unless most of the glyphs that claim such a
  script read clearly as known letters.
"""

import math
import unicodedata
from functools import cache, cached_property
from statistics import median

from detofu._classify.glyphs import Predictions
from detofu._decide.texts import (
    REGIONAL_FORMS,
    WHITE_CONTROLS,
    is_inkless,
    is_shapely,
    without_radicals,
)
from detofu._scripts.properties import is_ideographic, script
from detofu._values import Guess, MappingSource

# Likelihood ratios.
_AGREES, _SAYS_NOTHING, _CANNOT_TELL, _CONTRADICTS = 60.0, 1.0, 0.5, 2e-6
_ORNAMENT = 3e-3  # the lowest ratio for an ornament, since a logo or a bullet may have any code
_PLAIN_SIGNS = frozenset("()[]=+−–×÷±<>≤≥°●•■▪□◆❖➢✓✔")
_LIKE_DIGITS = frozenset("OoОоΟο○〇lI|Зз")
# Factors on log likelihoods. Digits are always distinct, but an ideograph has many forms.
_DIGITS_SURER, _VARIANTS_ALLOWANCE = 2.3, 0.8
_LIGATURES_SURER = 1.5  # the factor against a ligature that is mapped to just one of its letters
_FOREIGN_ALLOWANCE = 4.0
_CLARITY_WEIGHT = 1.7
_ABOVE_ITS_FONT = 1.0  # a drawing counts as at most this much clearer than its font's median

_BY_CHANCE = 0.1  # up to this share of a font's bare codes may match their drawings by chance

_KNOWN_ALPHABETS = frozenset({"Latn", "Cyrl", "Grek"})
_KNOWN_SCRIPTS = (*_KNOWN_ALPHABETS, "Hani", "Hira", "Kana", "Hang")
_SHARED_SCRIPTS = ("Zyyy", "Zinh", "Zzzz", "Bopo")
# Armenian to Vedic; Unicode gives some of their signs the common script
_FOREIGN_BLOCKS = "\u0530", "\u1cff"
# Up to half of a foreign script's letters look like known ones. A false map has more.
_MOST_LOOKALIKES, _ENOUGH_LETTERS, _MOST_SCRIPTS = 0.75, 12, 2
_MOST_LOOKALIKES_IF_UNKNOWN = 0.9  # that share, for a script that the classifier has never seen
_ORNATE_STYLES = ("SCRIPT", "FRAKTUR", "BLACK-LETTER", "DOUBLE-STRUCK")
_HANGING = -0.6  # ems: TeX's large operators and brackets hang from the baseline
_BELOW_LETTERS, _AT_BASELINE = -0.85, 0.1  # ems
_STRETCHY = frozenset("()[]{}")
_BARS = frozenset("Il|ı")
_MIRRORED = str.maketrans("()[]{}<>«»‹›≤≥", ")(][}{><»«›‹≥≤")


class Agreement:
    """The claims that one source makes for the glyphs of one font."""

    def __init__(
        self,
        claims: dict[int, str],
        source: MappingSource,
        predictions: Predictions,
        weight: float,
        right_to_left: bool,
    ) -> None:
        """`right_to_left` says whether the document claims to have such text."""
        self._claims, self._source, self._predictions = claims, source, predictions
        self._weight, self._right_to_left = weight, right_to_left
        self._readings = {glyph: best for glyph in claims if (best := predictions.best(glyph))}
        self._familiarity = median([best.likelihood for best in self._readings.values()] or [0])

    @property
    def is_chance(self) -> bool:
        """Are the claims bare codes, hardly any of which matches its glyph's first guess?"""
        agreeing = sum(self._claims[glyph] == best.text for glyph, best in self._readings.items())
        return self._source is MappingSource.CODE and agreeing + 1 < _BY_CHANCE * len(
            self._readings
        )

    def ratio(self, glyph: int) -> float:
        text, best = self._claims[glyph], self._readings.get(glyph)
        if best is None:
            return _AGREES if is_inkless(text) else _CANNOT_TELL
        if text == best.text:  # this is the usual case in a healthy font
            return _AGREES
        if text in WHITE_CONTROLS:
            return _CONTRADICTS
        likelihood = self._likelihood(glyph, text)
        if likelihood == best.likelihood:
            return _AGREES
        ratio = self._by_shape(text, likelihood, best)
        if ratio < _SAYS_NOTHING and self._is_excused(glyph, text, likelihood, best):
            return _SAYS_NOTHING
        return ratio

    def _likelihood(self, glyph: int, text: str) -> float | None:
        spellings = REGIONAL_FORMS.get(text) or (without_radicals(text),)
        if self._right_to_left:  # right-to-left text mirrors its brackets (UAX #9, L4)
            spellings = (*spellings, text.translate(_MIRRORED))
        likelihoods = (self._predictions.likelihood(glyph, spelling) for spelling in set(spellings))
        return max((each for each in likelihoods if each is not None), default=None)

    def _by_shape(self, text: str, likelihood: float | None, best: Guess) -> float:
        inkless = is_inkless(text)
        if likelihood is None and not inkless and _may_pass_for(text, best.text):
            return _CANNOT_TELL
        agreement = -math.inf if likelihood is None else min(likelihood - best.likelihood, 0)
        # An unclear drawing contradicts little, and so does any drawing of a strange typeface.
        clarity = min(best.likelihood, self._familiarity + _ABOVE_ITS_FONT)
        if text.isdecimal() and (best.text.isdecimal() or best.text in _LIKE_DIGITS):
            agreement, clarity = agreement * _DIGITS_SURER, clarity * _DIGITS_SURER
        elif len(text) == 1 and len(best.text) > 1 and text in best.text:
            agreement *= _LIGATURES_SURER
        elif text[0].isalpha() and _is_foreign(text):
            clarity -= _FOREIGN_ALLOWANCE
        elif not text.isascii():
            agreement *= _VARIANTS_ALLOWANCE
        plain = not inkless and (best.text.isalnum() or best.text in _PLAIN_SIGNS)
        doubt = math.exp(-_CLARITY_WEIGHT * max(clarity, 0))
        least_doubt = _CONTRADICTS if plain else _ORNAMENT
        return _AGREES * math.exp(self._weight * agreement) + max(doubt, least_doubt)

    def _is_excused(self, glyph: int, text: str, likelihood: float | None, best: Guess) -> bool:
        """Could the claim be true although the classifier reads something else?"""
        if self._source is MappingSource.CODE or is_inkless(text):
            return False
        clear = is_clear(best, self._predictions)
        if _is_foreign(text):
            another_script = not best.text and best.likelihood > self._predictions.thresholds.clear
            # An unknown script always resembles some known one, so that is no evidence against it.
            excused = likelihood is None and self._claims_one_unknown_script
            return self._shows_foreign_script and (excused or not another_script)
        if text.isdecimal() and (text.isascii() or is_ideographic(text[0])):
            # Persian fonts draw Persian digits for ASCII ones.
            return self._right_to_left and not (clear and best.text.isalnum())
        if text in _STRETCHY and self._is_stretched(glyph, text):
            return True
        # legacy fonts put any glyph on such a code
        if self._source is not MappingSource.MAP and text <= "\xff":
            return False
        if text.isascii():
            return not text.isalnum() and bool(self._predictions.geometry[glyph, 1] < _HANGING)
        if _is_ornate(text):
            return not clear or not is_ideographic(best.text[0])
        if text[0].isalpha():
            return likelihood is None and not clear
        return not clear or (likelihood is None and not best.text.isalnum())

    def _is_stretched(self, glyph: int, text: str) -> bool:
        """Is this a formula's tall bracket, or one of the pieces that it is built of?"""
        if hangs(glyph, self._predictions):
            return True
        has_whole = any(self._claims[n] == best.text == text for n, best in self._readings.items())
        return (
            has_whole and self._source is MappingSource.MAP and self._readings[glyph].text in _BARS
        )

    @cached_property
    def _foreign_claims(self) -> dict[int, str]:
        return {n: self._claims[n] for n in self._readings if _is_foreign(self._claims[n])}

    @cached_property
    def _claims_one_unknown_script(self) -> bool:
        """True text keeps to one script, and glyph ids written as code points cross several."""
        claims = self._foreign_claims.items()
        scripts = {script(text[0]) for n, text in claims if self._likelihood(n, text) is None}
        return len(scripts.difference(_SHARED_SCRIPTS)) == 1

    @cached_property
    def _shows_foreign_script(self) -> bool:
        """May the claims of foreign scripts be true? Not if they draw plainly known letters."""
        foreign = self._foreign_claims
        lookalikes = [
            best.text
            for glyph, text in foreign.items()
            if is_clear(best := self._readings[glyph], self._predictions) and best.text.isalnum()
            # a letter borrowed from Latin, as in Lisu, does not count
            if self._likelihood(glyph, text) != best.likelihood
        ]
        scripts = {script(text[0]) for text in foreign.values()}
        is_unknown = len(scripts) == 1 and self._claims_one_unknown_script
        most = _MOST_LOOKALIKES_IF_UNKNOWN if is_unknown else _MOST_LOOKALIKES
        if len(lookalikes) < most * len(foreign):
            return True
        too_intricate = all(
            is_ideographic(text[0]) or script(text[0]) == "Hang" for text in lookalikes
        )
        few = len(foreign) < _ENOUGH_LETTERS and len(scripts) <= _MOST_SCRIPTS
        return few and not too_intricate


def is_clear(reading: Guess, predictions: Predictions) -> bool:
    """Is this a clear reading of a character that the classifier knows?"""
    return is_shapely(reading.text) and reading.likelihood > predictions.thresholds.clear


def hangs(glyph: int, predictions: Predictions) -> bool:
    """Does the glyph hang from the baseline, lower than any letter does?"""
    bottom, top = predictions.geometry[glyph, [1, 3]]
    return bool(bottom < _BELOW_LETTERS and top < _AT_BASELINE)


@cache
def _is_foreign(text: str) -> bool:
    """Is the text in a script whose characters the classifier does not tell apart?"""
    first, (low, high) = text[0], _FOREIGN_BLOCKS
    if first < low or unicodedata.category(first) == "Cn":
        return False
    name = script(first)
    return name not in _KNOWN_SCRIPTS and (name not in _SHARED_SCRIPTS or first <= high)


def _is_ornate(text: str) -> bool:
    """Is the text a mathematical letter in a style that few typefaces have?"""
    name = unicodedata.name(text[0], "")
    styled = unicodedata.decomposition(text[0]).startswith("<font>")
    return styled and any(style in name for style in _ORNATE_STYLES)


def _may_pass_for(claimed: str, guessed: str) -> bool:
    """An unknown letter may look like one of a related script, and a symbol like anything."""
    if len(claimed) > 1 or not claimed.isalpha() or not guessed.isalnum():
        return True
    own, other = script(claimed), script(guessed[0])
    return own == other or {own, other} <= _KNOWN_ALPHABETS or own not in _KNOWN_SCRIPTS
