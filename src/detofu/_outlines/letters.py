"""What a glance at a shape is good for, as its size and its neighbours are not known yet."""

import re
import unicodedata
from enum import IntEnum
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from detofu._classify.glyphs.classifier import Prediction, Recogniser, recogniser
from detofu._values import Floats

_TALL = 0.35  # ems: smaller marks sit wherever their typeface likes
# Charts and diagrams are full of these.
_GEOMETRIC = frozenset(
    "IlіІӀΙιOoОоΟο0〇Dxх×XХΧvVΛΔΠПпLΓГгTТΤ一二三十丨丶口囗回田日目ロコニエノヽー"
    "ıİⅠⅡⅢⅰㅁㅇㅡㅣㄱㄴㄷㅏㅓㅗㅜㅐㅔㅢㅚㅟㅘㅝ"
)
_OF_ANY_SIZE = frozenset(
    "cijlopsuvwxz01°ºªⁿ¹²³вгджзиклмнопрстухцчшщъыьэюяіικορτχ"
    "口十士土二三工丁卜人入八丿"  # these may be signs or kana
    "BHKMTYΠΓΛΦ3"  # these may be small Cyrillic letters
)
_OF_ANY_DEPTH = frozenset("34579gjJpPyYзЗрРуУΡΥγρχΧ")
DIGITS = frozenset("0123456789OОoIlЗзб")  # with what a glance takes them for
FLAT = frozenset("一二ーニハ八いへヘ心")
QUOTES = frozenset('"“”„«»〃')
SIDE_BY_SIDE = frozenset("《》%‰…Юю※℃№々")
_STACKED = frozenset("ij!?:;=≒≠≦≧÷±")


_ICONS = "Icons"
# Without its size, a T is much like ⊤, and a 0 is just like ⁰. The usual one is the better guess.
_UNUSUAL, _FOREIGN = 3.0, 1.0  # nats
_USUAL = re.compile(
    "(?![ª°º¹²³ı丨丶丿亠匸彐〇〡-〿])[!-ſΆ-џẠ-ỹ‐-…、-ヿ一-鿿가-힣]",
)


class UnscaledPrediction(NamedTuple):
    """The first guess at a drawing whose size and baseline are not known."""

    text: str = ""
    form: str = ""
    likelihood: float = 0
    is_clear: bool = False
    is_icon: bool = False
    bottom: float = 0  # where the ink of such a shape usually begins and ends, in ems
    top: float = 0


class Script(IntEnum):
    UNSURE = 0
    LATIN = 1
    CYRILLIC_OR_GREEK = 2
    SQUARE = 3


# No letter of another script is drawn like them.
_ONLY_IN = dict.fromkeys("dfghqstwDFGLQRSUVW", Script.LATIN) | dict.fromkeys(
    "бджзйлфцчшщъыэюяБДЖИЙЛЦЧШЩЭЮЯβδεζθλμξπςσφψωάέήώΞΨΩ", Script.CYRILLIC_OR_GREEK
)


def script(glance: UnscaledPrediction) -> Script:
    if is_square(glance.text) and is_telling(glance):
        return Script.SQUARE
    return _ONLY_IN.get(glance.text, Script.UNSURE)


def is_letter(glance: UnscaledPrediction) -> bool:
    """Or a digit."""
    return glance.text.isalnum()


def is_usual_letter(glance: UnscaledPrediction) -> bool:
    return is_letter(glance) and not glance.form


def is_telling(glance: UnscaledPrediction) -> bool:
    """Would nothing but text be drawn so?"""
    return is_letter(glance) and glance.text not in _GEOMETRIC


def is_telling_alone(glance: UnscaledPrediction) -> bool:
    """An i is not, since a chart's bar may have a marker over it."""
    return glance.is_clear and is_telling(glance) and glance.text != "i"


def hints_at_size(glance: UnscaledPrediction) -> bool:
    return glance.text.isalnum() and glance.top - glance.bottom > _TALL


def tells_size(glance: UnscaledPrediction) -> bool:
    """An o may be an O, and kana come in two sizes."""
    is_kana = "ぁ" <= glance.text <= "ヿ"
    is_plain = not glance.form and _OF_ANY_SIZE.isdisjoint((glance.text, glance.text.lower()))
    return hints_at_size(glance) and is_plain and not is_kana


def tells_baseline(glance: UnscaledPrediction) -> bool:
    """A p may be a P, and some digits descend in old-style figures."""
    return hints_at_size(glance) and not glance.form and glance.text not in _OF_ANY_DEPTH


@cache
def is_square(text: str) -> bool:
    """An ideograph, a kana or a Hangul syllable."""
    return text.isalpha() and unicodedata.east_asian_width(text[0]) == "W"


def is_hangul(text: str) -> bool:
    return "가" <= text <= "힣"


def is_ideographic(text: str) -> bool:
    return is_square(text) and not is_hangul(text)


def may_be_stacked(text: str) -> bool:
    """Has it parts one above another, which a slant may set side by side?"""
    return text in _STACKED or (text.isalpha() and not unicodedata.is_normalized("NFD", text))


def is_foreign(glance: UnscaledPrediction) -> bool:
    """Is it of a script that the recogniser knows only by sight?"""
    return bool(glance.form) and not glance.text and not glance.is_icon


def classify(pictures: NDArray[np.uint8], geometry: Floats) -> list[UnscaledPrediction]:
    model = recogniser()
    predictions = zip(pictures, model.look(pictures, geometry), strict=True)
    return [
        _glance(prediction, model) if picture.any() else UnscaledPrediction()
        for picture, prediction in predictions
    ]


def _glance(prediction: Prediction, model: Recogniser) -> UnscaledPrediction:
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
