"""The shapes that the recogniser tells apart, and the texts that each may stand for."""

import bz2
import itertools
import string
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

# Letters that nearly every typeface draws alike. Each group is one shape; context picks the text.
TWINS = (
    "AΑА BΒВ CС EΕЕ HΗН IΙІ JЈ KΚ MΜМ NΝ OΟО PΡР SЅ TΤТ XΧХ YΥ ZΖ aа cс eе iі jј oοо pр sѕ xх yу "
    "ΓГ ΠП ΦФ ËЁ ëё ÏΪЇ ïї ĐÐ Ÿ\u03ab へヘ べベ ぺペ"
).split()
# Other code points for the same character: their drawings are examples of it.
ALIASES = {"‐": "-", "‑": "-", "µ": "μ", "∆": "Δ", "ϕ": "φ", "ϵ": "ε", "ϑ": "θ", "～": "〜",
           "◯": "○", "⋅": "·", "∙": "•", "⟨": "〈", "⟩": "〉", "∣": "|", "∥": "‖", "∗": "*",
           "∼": "~", "ﾞ": "゛", "ﾟ": "゜", "￣": "¯", "‾": "¯", "―": "—", "⋯": "…",
           "ˉ": "¯", "ˊ": "´", "ˋ": "`", "ˍ": "_", "ˈ": "'", "ɡ": "g", "ɑ": "a",
           "⩽": "≤", "⩾": "≥"}  # fmt: skip
LIGATURES = (
    "ff fi fl ffi ffl ft fft fj fb fh fk Th ti tt tti tf ttf st ct sp ch ck tz ſt ſi ſſ ſl ſh ſſi"
).split()
# Forms that a vertical line turns on their side. Other vertical glyphs are only shifted.
TURNED = "ー〜—…‥（）「」『』【】〔〕［］｛｝〈〉《》〖〗〘〙＝：＿－"
SMALL_CAPITALS = "abdefghijklmnpqrtuyáàâäçéèêëíîïñúùûü"
FOREIGN_SCRIPTS = (
    "Arabic Hebrew Devanagari Bengali Gujarati Gurmukhi Tamil Telugu Kannada Malayalam Sinhala "
    "Thai Lao Khmer Myanmar Georgian Armenian Ethiopic Icons"
).split()

_LATIN_RANGES = [(0x21, 0x7E), (0xA1, 0xAC), (0xAE, 0x148), (0x14A, 0x17F), (0x1CD, 0x1DC),
                 (0x218, 0x21B), (0x1EA0, 0x1EF9)]  # fmt: skip
_GREEK_AND_CYRILLIC_RANGES = [(0x386, 0x3CE), (0x401, 0x45F)]
_CIRCLED_CAPITALS, _HANGUL = (0x24B6, 0x24CF), (0xAC00, 0xD7A3)
_EXTRAS = (
    "ˆˇƠơƯưƒəẞҐґҒғҚқҢңҮүҰұҺһӘӨө˘˙˚˛˜˝‘’‚“”„†‡•‣…‰′″‹›※‼⁄–—‖€₩₫₽₴₹₺₪℃℉ℓ№™℮ℏℵℕℤℚℝℂ"
    "⁰⁴⁵⁶⁷⁸⁹⁺⁻₀₁₂₃₄₅₆₇₈₉⅓⅔⅛⅜⅝⅞←↑→↓↔↕↖↗↘↙↦↪⇐⇑⇒⇓⇔⇄⇌⇦⇧⇨⇩"
    "∀∂∃∅∇∈∉∋∏∑−∓∘√∝∞∠∧∨∩∪∫∬∮∴∵∶∽≃≅≈≒≠≡≤≥≦≧≪≫≺≻⊂⊃⊆⊇⊕⊖⊗⊙⊢⊤⊥⋆⌈⌉⌊⌋"
    "■□▪▫▲△▶▷►▸▼▽◀◁◆◇◊○●◦◎◉★☆☎☐☑☒☞☺♀♂♠♣♥♦♪✓✔✗✘✦❖❑❒➔➢➤➡"
)
# Blocks whose other characters are never read, but are told from the shapes that they resemble:
# Latin, Greek and Cyrillic letters, currency, number forms, arrows, operators and enclosed forms.
_RARE_RANGES = [(0x149, 0x2AF), (0x370, 0x52F), (0x1D00, 0x1D2B), (0x1E00, 0x1FFC),
                (0x20A0, 0x20BF), (0x2150, 0x22FF), (0x2C60, 0x2C7B), (0x3220, 0x32CB),
                (0x1F110, 0x1F129)]  # fmt: skip
_NATIONAL_CODECS = {
    "ja": ("euc_jis_2004", "cp932"),
    "zh-Hans": ("gb2312",),
    "zh-Hant": ("big5",),
    "ko": ("euc_kr",),
}


@dataclass(frozen=True)
class Shape:
    """A class of the recogniser. `form` is "", "turned", "small", "old" or a foreign script."""

    texts: tuple[str, ...]
    form: str = ""


def is_han(char: str) -> bool:
    return unicodedata.name(char, "").startswith(("CJK UNIFIED", "CJK COMPATIBILITY IDEOGRAPH"))


def plain(char: str) -> str:
    """The character whose shape this one shares: no width, no mathematical style."""
    if char in ALIASES:
        return ALIASES[char]
    kind, _, code = unicodedata.decomposition(char).partition(" ")
    if kind in ("<wide>", "<narrow>", "<small>") or "MATHEMATICAL" in unicodedata.name(char, ""):
        return plain(chr(int(code, 16))) if code else char
    # JIS X 0213's compatibility ideographs have drawings of their own; KS X 1001's are repeats.
    return char if "\ufa0c" <= char <= "\ufa6a" else unicodedata.normalize("NFC", char)[0]


@cache
def repertoire(language: str, unihan: Path) -> frozenset[str]:
    """The characters of a language's national standards."""
    chars = {char for codec in _NATIONAL_CODECS[language] for char in _decodable(codec)}
    if language == "zh-Hans":
        with bz2.open(unihan, "rt", encoding="utf-8") as table:
            chars |= {chr(int(row.split()[0][2:], 16)) for row in table if "\tkTGH\t2013" in row}
    return frozenset(chars)


def shapes(unihan: Path) -> list[Shape]:
    national = frozenset().union(*(repertoire(language, unihan) for language in _NATIONAL_CODECS))
    chars = {
        *_spanned(_LATIN_RANGES + _GREEK_AND_CYRILLIC_RANGES + [_CIRCLED_CAPITALS, _HANGUL]),
        *_EXTRAS,
        *filter(_worth_a_class, national),
    }
    chars = {plain(char) for char in chars if unicodedata.category(char)[0] not in "CZM"}
    return [
        *(Shape(tuple(group)) for group in TWINS),
        *(Shape((char,)) for char in sorted(chars - set("".join(TWINS)))),
        *(Shape((text,)) for text in LIGATURES),
        *(Shape((plain(char),), "turned") for char in TURNED),
        *(Shape((char,), "small") for char in SMALL_CAPITALS),
        *(Shape((digit,), "old") for digit in string.digits),
        *(Shape((), script) for script in FOREIGN_SCRIPTS),
    ]


def rare_characters() -> list[str]:
    """Candidates for `supplement`, which leaves out those that already have a shape."""
    chars = (char for char in _spanned(_RARE_RANGES) if plain(char) == char)
    kinds = ("Lu", "Ll", "Lo", "Sc", "Sm", "So", "No")
    return [char for char in chars if unicodedata.category(char) in kinds]


def _worth_a_class(char: str) -> bool:
    """Vertical presentation forms are covered by the turned shapes."""
    return not ("\ufe30" <= char <= "\ufe4f" or "\u2550" <= char <= "\u257f")


def _spanned(ranges: Iterable[tuple[int, int]]) -> Iterator[str]:
    return (chr(code) for first, last in ranges for code in range(first, last + 1))


def _decodable(codec: str) -> Iterator[str]:
    pairs = [bytes(pair) for pair in itertools.product(range(0x81, 0xFF), range(0x40, 0xFF))]
    texts = (pair.decode(codec, "replace") for pair in pairs)
    yield from (text for text in texts if len(text) == 1 and text != "\ufffd")
    if (
        codec == "euc_jis_2004"
    ):  # the second plane; Python's codec adds JIS X 0212, which is not ours
        for text in ((b"\x8f" + pair).decode(codec, "replace") for pair in pairs):
            if len(text) == 1 and text.encode("shift_jis_2004", "ignore"):
                yield text
