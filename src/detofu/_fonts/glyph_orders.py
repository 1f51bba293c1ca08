"""The glyph ids of the common system fonts, which a font that is not embedded may have as codes.

The standard Macintosh order comes from fontTools. What lies outside it is as pdf.js lists it.
"""

import re
from functools import cache
from typing import NamedTuple

_CORE_FAMILIES = "arial|timesnewroman|couriernew"
_MACINTOSH_FAMILIES = (
    "verdana|tahoma|georgia|trebuchet|comicsans|impact|segoeui|centurygothic|bookantiqua|"
    "bookmanold|garamond|lucida|microsoftsansserif|palatinolinotype|helvetica|times|courier"
)
_NOT_IN_CORE = ("nonbreakingspace", "apple")
_UNSETTLED = "¤"  # many fonts have put the euro in its place
_LETTERS_OF_RUSSIAN = "".join(map(chr, range(ord("А"), ord("я") + 1)))
_LETTERS_OF_HEBREW = "".join(map(chr, range(ord("א"), ord("ת") + 1)))
# Each run of characters by its first id.
_CORE_RUNS = {
    258: "Ă", 260: "Ąą", 265: "ĘęĚěĹ", 275: "Ńń", 278: "ň", 283: "ŘřŚś", 292: "ů", 295: "Źź",
    298: "ż", 570: _LETTERS_OF_RUSSIAN, 672: _LETTERS_OF_HEBREW,
}  # fmt: skip
_CALIBRI_RUNS = {
    3: " AÀÁ", 9: "Ä", 17: "BC", 21: "Č", 24: "D", 28: "EÈÉ", 32: "Ě", 38: "FG", 44: "H",
    47: "IÌÍ", 58: "J", 60: "K", 62: "L", 68: "MN", 75: "OÒ", 80: "Ö", 87: "P", 89: "QR", 92: "Ř",
    94: "S", 97: "Š", 100: "T", 104: "U", 109: "Ü", 115: "VW", 121: "XY", 124: "Ý", 127: "Z",
    129: "Ž", 258: "aàá", 263: "ä", 268: "ą", 271: "bcć", 275: "č", 282: "d", 286: "eèé", 290: "ě",
    295: "ęf", 336: "g", 346: "h", 349: "iìí", 361: "j", 364: "k", 367: "l", 371: "ł", 373: "mn",
    381: "oòó", 386: "ö", 393: "p", 395: "qr", 398: "ř", 400: "sś", 403: "š", 410: "t", 437: "u",
    442: "ü", 448: "vw", 454: "xy", 457: "ý", 460: "z", 462: "žż", 853: ",", 855: ":.", 876: "/",
    882: "-", 894: "()[]", 923: "@", 940: "£", 1004: "0123456789", 1081: "%",
}  # fmt: skip


class Order(NamedTuple):
    texts: dict[int, str]
    is_usual: bool  # for a font of this name


def orders(font_name: str) -> list[Order]:
    """Those that a font may have. The two Macintosh orders differ only past the letters."""
    family = re.sub(r"^[A-Z]{6}\+|[^A-Za-z]", "", font_name).lower()
    if re.match(f"({_CORE_FAMILIES})(?!narrow|black|unicode|rounded|nova)", family):
        return [Order(_macintosh(_NOT_IN_CORE) | _spread(_CORE_RUNS), is_usual=True)]
    is_usual = bool(re.match(f"{_CORE_FAMILIES}|{_MACINTOSH_FAMILIES}", family))
    return [
        Order(_macintosh(()), is_usual),
        Order(_macintosh(_NOT_IN_CORE), is_usual),
        Order(_spread(_CALIBRI_RUNS), is_usual=family.startswith("calibri")),
    ]


@cache
def _macintosh(without: tuple[str, ...]) -> dict[int, str]:
    from fontTools import agl
    from fontTools.ttLib.standardGlyphOrder import standardGlyphOrder

    names = (name for name in standardGlyphOrder if name not in without)
    texts = enumerate(map(agl.toUnicode, names))
    return {
        glyph: text for glyph, text in texts if text and text.isprintable() and text != _UNSETTLED
    }


def _spread(runs: dict[int, str]) -> dict[int, str]:
    return {glyph: char for first, run in runs.items() for glyph, char in enumerate(run, first)}
