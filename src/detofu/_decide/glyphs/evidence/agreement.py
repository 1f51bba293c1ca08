"""How a drawing bears on what is claimed for it.

The measure is a likelihood ratio: how much more often a true claim than a false one meets such a
drawing. Only a clear reading of a character that the recogniser knows speaks strongly against one.
"""

import math
import unicodedata
from functools import cache, cached_property
from statistics import median

from detofu._decide.texts import (
    REGIONAL_FORMS,
    WHITE_CONTROLS,
    is_inkless,
    is_shapely,
    without_radicals,
)
from detofu._scripts.properties import is_ideographic, script
from detofu._values import Guess, MappingSource, Predictions

_AGREES, _SAYS_NOTHING, _CANNOT_TELL, _CONTRADICTS = 60.0, 1.0, 0.5, 2e-6
_ORNAMENT = 3e-3  # a logo or a bullet may sit on any code
_PLAIN_SIGNS = frozenset("()[]=+−–×÷±<>≤≥°●•■▪□◆❖➢✓✔")
_LIKE_DIGITS = frozenset("OoОоΟο○〇lI|Зз")
# On the log likelihoods. Every typeface draws its digits apart, but an ideograph has many forms.
_DIGITS_SURER, _VARIANTS_ALLOWANCE = 2.3, 0.8
_LIGATURES_SURER = 1.5  # than one of their own letters, which is a common lie
_FOREIGN_ALLOWANCE = 4.0
_CLARITY_WEIGHT = 1.7
_ABOVE_ITS_FONT = 1.0  # how much clearer than its font's usual drawing one is taken to be

_BY_CHANCE = 0.1  # a share of a font's codes

_OUR_ALPHABETS = frozenset({"Latn", "Cyrl", "Grek"})
_OUR_SCRIPTS = (*_OUR_ALPHABETS, "Hani", "Hira", "Kana", "Hang")
_SHARED_SCRIPTS = ("Zyyy", "Zinh", "Zzzz", "Bopo")
_FOREIGN_BLOCKS = "\u0530", "\u1cff"  # from Armenian on; their stops and marks count as shared
# Up to half of another script's letters look like ours. A false map gives itself away by more.
_MOST_LOOKALIKES, _ENOUGH_LETTERS, _MOST_SCRIPTS = 0.75, 12, 2
_MOST_LOOKALIKES_IF_UNKNOWN = 0.9  # of a script that the recogniser has never seen
_ORNATE_STYLES = ("SCRIPT", "FRAKTUR", "BLACK-LETTER", "DOUBLE-STRUCK")
_HANGING = -0.6  # ems: TeX's large operators and brackets hang from the baseline
_BELOW_LETTERS, _AT_BASELINE = -0.85, 0.1  # ems
_STRETCHY = frozenset("()[]{}")
_BARS = frozenset("Il|ı")
_MIRRORED = str.maketrans("()[]{}<>«»‹›≤≥", ")(][}{><»«›‹≥≤")


class Agreement:
    """Of one witness's claims for the glyphs of one font."""

    def __init__(
        self,
        claims: dict[int, str],
        source: MappingSource,
        seen: Predictions,
        weight: float,
        right_to_left: bool,
    ) -> None:
        """`right_to_left` says whether the document claims to have such text."""
        self._claims, self._witness, self._seen = claims, source, seen
        self._weight, self._right_to_left = weight, right_to_left
        self._readings = {glyph: best for glyph in claims if (best := seen.best(glyph))}
        self._familiarity = median([best.likelihood for best in self._readings.values()] or [0])

    @property
    def is_chance(self) -> bool:
        """Are they bare codes, of which hardly any is its glyph's first reading?"""
        agreeing = sum(self._claims[glyph] == best.text for glyph, best in self._readings.items())
        return self._witness is MappingSource.CODE and agreeing + 1 < _BY_CHANCE * len(
            self._readings
        )

    def ratio(self, glyph: int) -> float:
        text, best = self._claims[glyph], self._readings.get(glyph)
        if best is None:
            return _AGREES if is_inkless(text) else _CANNOT_TELL
        if text == best.text:  # as nearly always in a sound font
            return _AGREES
        if text in WHITE_CONTROLS:
            return _CONTRADICTS
        likelihood = self._likelihood(glyph, text)
        if likelihood == best.likelihood:
            return _AGREES
        ratio = self._by_shape(text, likelihood, best)
        if ratio < _SAYS_NOTHING and self._is_beyond_us(glyph, text, likelihood, best):
            return _SAYS_NOTHING
        return ratio

    def _likelihood(self, glyph: int, text: str) -> float | None:
        spellings = REGIONAL_FORMS.get(text) or (without_radicals(text),)
        if self._right_to_left:  # such text draws a bracket as its mirror image (UAX #9, L4)
            spellings = (*spellings, text.translate(_MIRRORED))
        likelihoods = (self._seen.likelihood(glyph, spelling) for spelling in set(spellings))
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

    def _is_beyond_us(self, glyph: int, text: str, likelihood: float | None, best: Guess) -> bool:
        """Could the claim be true of a drawing that the recogniser reads so?"""
        if self._witness is MappingSource.CODE or is_inkless(text):
            return False
        clear = is_clear(best, self._seen)
        if _is_foreign(text):
            another_script = not best.text and best.likelihood > self._seen.thresholds.clear
            # An unknown script always resembles some known one, so that is no evidence against it.
            excused = likelihood is None and self._claims_one_unknown_script
            return self._shows_foreign_script and (excused or not another_script)
        if text.isdecimal() and (text.isascii() or is_ideographic(text[0])):
            # Persian fonts draw their own digits for ours.
            return self._right_to_left and not (clear and best.text.isalnum())
        if text in _STRETCHY and self._is_stretched(glyph, text):
            return True
        if self._witness is not MappingSource.MAP and text <= "\xff":  # a legacy font's posing
            return False
        if text.isascii():
            return not text.isalnum() and bool(self._seen.geometry[glyph, 1] < _HANGING)
        if _is_ornate(text):
            return not clear or not is_ideographic(best.text[0])
        if text[0].isalpha():
            return likelihood is None and not clear
        return not clear or (likelihood is None and not best.text.isalnum())

    def _is_stretched(self, glyph: int, text: str) -> bool:
        """A formula's tall bracket hangs, or is built of pieces that each claim to be it."""
        if hangs(glyph, self._seen):
            return True
        has_whole = any(self._claims[n] == best.text == text for n, best in self._readings.items())
        return (
            has_whole and self._witness is MappingSource.MAP and self._readings[glyph].text in _BARS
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
        """Is it false that the glyphs claimed for other scripts are plainly our own letters?"""
        foreign = self._foreign_claims
        ours = [
            best.text
            for glyph, text in foreign.items()
            if is_clear(best := self._readings[glyph], self._seen) and best.text.isalnum()
            if self._likelihood(glyph, text) != best.likelihood  # as it is for a borrowed letter
        ]
        scripts = {script(text[0]) for text in foreign.values()}
        is_unknown = len(scripts) == 1 and self._claims_one_unknown_script
        most = _MOST_LOOKALIKES_IF_UNKNOWN if is_unknown else _MOST_LOOKALIKES
        if len(ours) < most * len(foreign):
            return True
        too_intricate = all(is_ideographic(text[0]) or script(text[0]) == "Hang" for text in ours)
        few = len(foreign) < _ENOUGH_LETTERS and len(scripts) <= _MOST_SCRIPTS
        return few and not too_intricate


def is_clear(reading: Guess, seen: Predictions) -> bool:
    """Is it a clear reading of a character that the recogniser knows?"""
    return is_shapely(reading.text) and reading.likelihood > seen.thresholds.clear


def hangs(glyph: int, seen: Predictions) -> bool:
    """Does it hang from the baseline, further than any letter does?"""
    bottom, top = seen.geometry[glyph, [1, 3]]
    return bool(bottom < _BELOW_LETTERS and top < _AT_BASELINE)


@cache
def _is_foreign(text: str) -> bool:
    """Is it of a script whose characters the recogniser does not tell apart?"""
    first, (low, high) = text[0], _FOREIGN_BLOCKS
    if first < low or unicodedata.category(first) == "Cn":
        return False
    name = script(first)
    return name not in _OUR_SCRIPTS and (name not in _SHARED_SCRIPTS or first <= high)


def _is_ornate(text: str) -> bool:
    """Is it a letter of mathematics in a style that few typefaces have?"""
    name = unicodedata.name(text[0], "")
    styled = unicodedata.decomposition(text[0]).startswith("<font>")
    return styled and any(style in name for style in _ORNATE_STYLES)


def _may_pass_for(claimed: str, guessed: str) -> bool:
    """A letter that we lack looks like one of a kindred script, and a symbol like anything."""
    if len(claimed) > 1 or not claimed.isalpha() or not guessed.isalnum():
        return True
    own, other = script(claimed), script(guessed[0])
    return own == other or {own, other} <= _OUR_ALPHABETS or own not in _OUR_SCRIPTS
