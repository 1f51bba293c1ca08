"""Known errors that PDF producers make in a ToUnicode map that is otherwise true.

Each leaves a text so like the drawing that the map's good record would carry it: + for ±, a
mathematical letter doubled, or an accent on a bare letter. So they are looked for one by one, and
need less evidence than other false claims.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator

from detofu._classify.glyphs import Predictions
from detofu._values import GlyphUse, MappingSource

# Each claimed character, with those that it may stand for: it is their nearest ASCII character, or
# has a neighbouring code.
_CLAIMED_FOR = {"+": "±∓÷", "x": "×", "X": "×", "*": "×", "-": "±÷", ":": "÷", "/": "÷",
             "<": "≤≦≪", ">": "≥≧≫", "=": "≠≈≡≒≅≤≥", "~": "≈≃≅", "8": "∞", "v": "√",
             "ƣ": "ư", "Ƣ": "Ư"}  # fmt: skip
_CLAIMED_FOR |= dict(
    zip("m£³´¸¹º»®¥", "μ≤≥×÷≠≡≈→∞", strict=True)
)  # Symbol's codes, read as Latin-1
_LEAD = 2.5  # the log likelihood by which the true sign must lead the claimed one
_NEARLY_BEST = 1.5  # the log likelihood by which a reading may trail the first guess
# combining accents of text, and of mathematics
_ACCENTS = re.compile("[\u0300-\u036f\u20d0-\u20ef]+")
_TALLEST_ACCENT = 0.35  # ems
_WIDEST_BARE_ACCENT = 0.05  # ems of advance


def corrections(glyphs: dict[int, GlyphUse], predictions: Predictions) -> Iterator[tuple[int, str]]:
    """Yield each glyph whose given text has a known error, with the text that was meant."""
    given = {
        number: glyph.given.text
        for number, glyph in glyphs.items()
        if glyph.given and glyph.given.source is not MappingSource.CODE
        if (best := predictions.best(number)) and best.text != glyph.given.text
    }
    pairs: dict[int, dict[int, str]] = defaultdict(dict)
    for number, text in given.items():
        if not text.isascii() and _splits(text):
            pairs[glyphs[number].font][number] = text
        elif meant := (_sign if text in _CLAIMED_FOR else _undoubled)(number, text, predictions):
            yield number, meant
    for font, texts in pairs.items():
        unmapped = (n for n, glyph in glyphs.items() if glyph.font == font and _lacks_text(glyph))
        yield from _separate_accents(
            texts, [n for n in unmapped if _is_accent(n, predictions)], predictions
        )


def _separate_accents(
    texts: dict[int, str], unmapped: list[int], predictions: Predictions
) -> Iterator[tuple[int, str]]:
    """Mend bare letters that are mapped with an accent, because one occurrence had that accent.

    The accent's own glyph is mapped to the same pair, or is among the `unmapped` glyphs.
    """
    accents = {number: text for number, text in texts.items() if _is_accent(number, predictions)}
    removed: dict[str, str] = {}
    for number, text in texts.items():
        if number in accents or (len(text) == 1 and text not in accents.values()):
            continue
        if shown := _shown_letter(number, text, predictions):
            letter, removed[text] = shown
            yield number, letter
    for number, text in accents.items():
        yield number, removed.get(text, _splits(text)[0][1])
    unclaimed = {accent for text, accent in removed.items() if text not in accents.values()}
    if len(unmapped) == len(unclaimed) == 1:
        yield unmapped[0], unclaimed.pop()


def _sign(glyph: int, text: str, predictions: Predictions) -> str:
    likelihoods = {guess.text: guess.likelihood for guess in reversed(predictions.guesses(glyph))}
    meant = max(_CLAIMED_FOR[text], key=lambda sign: likelihoods.get(sign, 0))
    likelihood = likelihoods.get(meant, 0)
    nearly_best = likelihood > max(likelihoods.values()) - _NEARLY_BEST
    leads = likelihood > max(likelihoods.get(text, 0), 0) + _LEAD
    return meant if nearly_best and leads else ""


def _undoubled(glyph: int, text: str, predictions: Predictions) -> str:
    """Microsoft Word maps each letter of Cambria Math to that letter written twice."""
    letter = text[:1]
    if not letter or text != 2 * letter:
        return ""
    mathematical = unicodedata.decomposition(letter).startswith("<font>")
    return (
        letter if mathematical or (letter.isalnum() and _shows(glyph, letter, predictions)) else ""
    )


def _shown_letter(glyph: int, text: str, predictions: Predictions) -> tuple[str, str] | None:
    """The split whose letter the glyph draws. The letter may keep an accent, as ê does in ế."""
    shown = (parts for parts in _splits(text) if _shows(glyph, parts[0], predictions))
    return next(shown, None)


def _shows(glyph: int, letter: str, predictions: Predictions) -> bool:
    """Does the glyph draw this letter, or its plain (NFKC) form?"""
    plain, guesses = unicodedata.normalize("NFKC", letter), predictions.guesses(glyph)
    least = max(guesses[0].likelihood - _NEARLY_BEST, predictions.thresholds.vague)
    return any(guess.text == plain and guess.likelihood > least for guess in guesses)


def _splits(text: str) -> list[tuple[str, str]]:
    """The ways to split a text into a letter and accents, with the barest letter first."""
    decomposed = unicodedata.normalize("NFD", text)
    letter, accents = decomposed[:1], decomposed[1:]
    if not letter.isalpha() or not _ACCENTS.fullmatch(accents):
        return []
    partly = (
        (unicodedata.normalize("NFC", letter + accents.replace(accent, "")), accent)
        for accent in accents
        if accent != accents
    )
    return [(letter, accents), *partly]


def _lacks_text(glyph: GlyphUse) -> bool:
    return (
        glyph.given is None
        or glyph.given.source is MappingSource.CODE
        or not glyph.given.text.strip()
    )


def _is_accent(glyph: int, predictions: Predictions) -> bool:
    _, bottom, _, top, advance = predictions.geometry[glyph].tolist()
    return bool(advance < _WIDEST_BARE_ACCENT and 0 < top - bottom < _TALLEST_ACCENT)
