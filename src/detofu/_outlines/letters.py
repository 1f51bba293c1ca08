"""Classify shapes whose size and baseline are unknown, and say what each prediction shows."""

import re
import unicodedata
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from detofu._classify.glyphs.classifier import MIN_LETTER_HEIGHT, Prediction, Recogniser, recogniser
from detofu._scripts.properties import is_hangul_syllable, is_kana, is_square_letter
from detofu._values import Floats

# These letters look like the bars, boxes and markers of charts and diagrams.
_GEOMETRIC = frozenset(
    "IlіІӀΙιOoОоΟο0〇Dxх×XХΧvVΛΔΠПпLΓГгTТΤ一二三十丨丶口囗回田日目ロコニエノヽー"
    "ıİⅠⅡⅢⅰㅁㅇㅡㅣㄱㄴㄷㅏㅓㅗㅜㅐㅔㅢㅚㅟㅘㅝ"
)
# These letters look the same as a character of another size.
_OF_ANY_SIZE = frozenset(
    "cijlopsuvwxz01°ºªⁿ¹²³вгджзиклмнопрстухцчшщъыьэюяіικορτχ"
    "口十士土二三工丁卜人入八丿"  # these may be signs or kana
    "BHKMTYΠΓΛΦ3"  # these may be small Cyrillic letters
)
# These letters look the same as a character that sits at another height.
_OF_ANY_DEPTH = frozenset("34579gjJpPyYзЗрРуУΡΥγρχΧ")
DIGITS = frozenset("0123456789OОoIlЗзб")  # and the letters that digits are mistaken for
FLAT = frozenset("一二ーニハ八いへヘ心")
QUOTES = frozenset('"“”„«»〃')
SIDE_BY_SIDE = frozenset("《》%‰…Юю※℃№々")
_STACKED = frozenset("ij!?:;=≒≠≦≧÷±")


_ICONS = "Icons"
# Penalties in nats. Without its size, T looks like ⊤ and 0 like ⁰, so common characters win.
_UNUSUAL, _FOREIGN = 3.0, 1.0
_USUAL = re.compile("(?![ª°º¹²³ı丨丶丿亠匸彐〇〡-〿])[!-ſΆ-џẠ-ỹ‐-…、-ヿ一-鿿가-힣]")


class UnscaledPrediction(NamedTuple):
    """The first guess at a drawing whose size and baseline are not known."""

    text: str = ""
    form: str = ""
    likelihood: float = 0
    is_clear: bool = False
    is_icon: bool = False
    bottom: float = 0  # where the ink of such a shape usually begins and ends, in ems
    top: float = 0


class ScriptHint(IntEnum):
    """The group of scripts that a shape shows by itself. An o or an A shows none."""

    UNSURE = 0
    LATIN = 1
    CYRILLIC_OR_GREEK = 2
    SQUARE = 3


# No letter of another script is drawn like them.
_ONLY_IN = dict.fromkeys("dfghqstwDFGLQRSUVW", ScriptHint.LATIN) | dict.fromkeys(
    "бджзйлфцчшщъыэюяБДЖИЙЛЦЧШЩЭЮЯβδεζθλμξπςσφψωάέήώΞΨΩ", ScriptHint.CYRILLIC_OR_GREEK
)


def script(prediction: UnscaledPrediction) -> ScriptHint:
    if is_square_letter(prediction.text) and is_distinctive(prediction):
        return ScriptHint.SQUARE
    return _ONLY_IN.get(prediction.text, ScriptHint.UNSURE)


def is_letter(prediction: UnscaledPrediction) -> bool:
    """Is it a letter or a digit?"""
    return prediction.text.isalnum()


def is_usual_letter(prediction: UnscaledPrediction) -> bool:
    return is_letter(prediction) and not prediction.form


def is_distinctive(prediction: UnscaledPrediction) -> bool:
    """Is it a letter or digit that no chart would contain by chance?"""
    return is_letter(prediction) and prediction.text not in _GEOMETRIC


def is_distinctive_alone(prediction: UnscaledPrediction) -> bool:
    """Is one such shape enough to show text? An i is not: it may be a bar with a marker above."""
    return prediction.is_clear and is_distinctive(prediction) and prediction.text != "i"


def suggests_size(prediction: UnscaledPrediction) -> bool:
    return prediction.text.isalnum() and prediction.top - prediction.bottom > MIN_LETTER_HEIGHT


def shows_size(prediction: UnscaledPrediction) -> bool:
    """Does the shape's height give its font size? An o may be an O, and kana have two sizes."""
    is_plain = not prediction.form and _OF_ANY_SIZE.isdisjoint(
        (prediction.text, prediction.text.lower())
    )
    return suggests_size(prediction) and is_plain and not is_kana(prediction.text)


def shows_baseline(prediction: UnscaledPrediction) -> bool:
    """Does the shape's bottom give the baseline? A p may be a P, and old-style digits descend."""
    return (
        suggests_size(prediction) and not prediction.form and prediction.text not in _OF_ANY_DEPTH
    )


def is_unspaced_square(text: str) -> bool:
    """Is it an ideograph or a kana, which are set without word spaces?"""
    return is_square_letter(text) and not is_hangul_syllable(text)


def may_be_stacked(text: str) -> bool:
    """Has the character parts one above another? In italics they may seem to be side by side."""
    return text in _STACKED or (text.isalpha() and not unicodedata.is_normalized("NFD", text))


def is_foreign(prediction: UnscaledPrediction) -> bool:
    """Is it in a script that the classifier can name but cannot read?"""
    return bool(prediction.form) and not prediction.text and not prediction.is_icon


def classify(pictures: NDArray[np.uint8], geometry: Floats) -> list[UnscaledPrediction]:
    model = recogniser()
    predictions = zip(pictures, model.look(pictures, geometry), strict=True)
    return [
        _unscaled(prediction, model) if picture.any() else UnscaledPrediction()
        for picture, prediction in predictions
    ]


def _unscaled(prediction: Prediction, model: Recogniser) -> UnscaledPrediction:
    def merit(guess: tuple[int, float]) -> float:
        form, texts = model.describe(guess[0])
        if not texts:
            return guess[1] - (_UNUSUAL if form == _ICONS else _FOREIGN)
        return guess[1] - _UNUSUAL * bool(_form(form, texts))

    shape, likelihood = max(zip(prediction.shapes, prediction.likelihoods, strict=True), key=merit)
    if likelihood < model.thresholds.vague:
        return UnscaledPrediction(likelihood=likelihood)
    (form, texts), (bottom, top) = model.describe(shape), model.heights[shape].tolist()
    text = next(filter(str.isascii, texts), texts[0] if texts else "")
    is_clear = likelihood > model.thresholds.clear
    return UnscaledPrediction(
        text, _form(form, texts), likelihood, is_clear, form == _ICONS, bottom, top
    )


def _form(form: str, texts: list[str]) -> str:
    return form or ("" if any(map(_USUAL.match, texts)) else "rare")
