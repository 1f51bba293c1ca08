"""Slips that producers make in a map that is otherwise true.

Each leaves a plausible text, near enough to the drawing that the map's credit would carry it. So
they are looked for by name, and need less evidence than other lies.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator

from detofu._values import GlyphUse, MappingSource, Predictions

# What a map says, and what it may say that for: the nearest ASCII, or a neighbouring code.
_SAID_FOR = {"+": "±∓÷", "x": "×", "X": "×", "*": "×", "-": "±÷", ":": "÷", "/": "÷",
             "<": "≤≦≪", ">": "≥≧≫", "=": "≠≈≡≒≅≤≥", "~": "≈≃≅", "8": "∞", "v": "√",
             "ƣ": "ư", "Ƣ": "Ư"}  # fmt: skip
_SAID_FOR |= dict(zip("m£³´¸¹º»®¥", "μ≤≥×÷≠≡≈→∞", strict=True))  # Symbol's codes, read as Latin-1
_LEAD = 2.5  # of the truth's log likelihood over the claim's
_NEARLY_BEST = 1.5  # behind the first guess
_ACCENTS = re.compile("[\u0300-\u036f\u20d0-\u20ef]+")  # the latter are those of mathematics
_TALLEST_ACCENT = 0.35  # ems
_WIDEST_BARE_ACCENT = 0.05  # ems of advance


def corrections(glyphs: dict[int, GlyphUse], seen: Predictions) -> Iterator[tuple[int, str]]:
    """Each glyph whose given text is such a slip, with the text that was meant."""
    given = {
        number: glyph.given.text
        for number, glyph in glyphs.items()
        if glyph.given and glyph.given.source is not MappingSource.CODE
        if (best := seen.best(number)) and best.text != glyph.given.text
    }
    pairs: dict[int, dict[int, str]] = defaultdict(dict)
    for number, text in given.items():
        if not text.isascii() and _partings(text):
            pairs[glyphs[number].font][number] = text
        elif meant := (_sign if text in _SAID_FOR else _undoubled)(number, text, seen):
            yield number, meant
    for font, texts in pairs.items():
        mute = (n for n, glyph in glyphs.items() if glyph.font == font and _is_mute(glyph))
        yield from _parted(texts, [n for n in mute if _is_accent(n, seen)], seen)


def _parted(texts: dict[int, str], mute: list[int], seen: Predictions) -> Iterator[tuple[int, str]]:
    """A letter that once bore an accent was mapped with it for all its places.

    The accent's own glyph got the pair too, or nothing, as have the `mute` ones.
    """
    accents = {number: text for number, text in texts.items() if _is_accent(number, seen)}
    shed: dict[str, str] = {}
    for number, text in texts.items():
        if number in accents or (len(text) == 1 and text not in accents.values()):
            continue
        if shown := _shown_letter(number, text, seen):
            letter, shed[text] = shown
            yield number, letter
    for number, text in accents.items():
        yield number, shed.get(text, _partings(text)[0][1])
    unclaimed = {accent for text, accent in shed.items() if text not in accents.values()}
    if len(mute) == len(unclaimed) == 1:
        yield mute[0], unclaimed.pop()


def _sign(glyph: int, text: str, seen: Predictions) -> str:
    likelihoods = {guess.text: guess.likelihood for guess in reversed(seen.guesses(glyph))}
    meant = max(_SAID_FOR[text], key=lambda sign: likelihoods.get(sign, 0))
    likelihood = likelihoods.get(meant, 0)
    nearly_best = likelihood > max(likelihoods.values()) - _NEARLY_BEST
    leads = likelihood > max(likelihoods.get(text, 0), 0) + _LEAD
    return meant if nearly_best and leads else ""


def _undoubled(glyph: int, text: str, seen: Predictions) -> str:
    """Word maps each letter of Cambria Math to itself twice. Such letters have no ligatures."""
    letter = text[:1]
    if not letter or text != 2 * letter:
        return ""
    mathematical = unicodedata.decomposition(letter).startswith("<font>")
    return letter if mathematical or (letter.isalnum() and _shows(glyph, letter, seen)) else ""


def _shown_letter(glyph: int, text: str, seen: Predictions) -> tuple[str, str] | None:
    """The parting whose letter the glyph draws. That may have an accent of its own, as ê in ế."""
    shown = (parts for parts in _partings(text) if _shows(glyph, parts[0], seen))
    return next(shown, None)


def _shows(glyph: int, letter: str, seen: Predictions) -> bool:
    """Is it the letter itself, or its plain form, and not just one of its look-alikes?"""
    plain, guesses = unicodedata.normalize("NFKC", letter), seen.guesses(glyph)
    least = max(guesses[0].likelihood - _NEARLY_BEST, seen.thresholds.vague)
    return any(guess.text == plain and guess.likelihood > least for guess in guesses)


def _partings(text: str) -> list[tuple[str, str]]:
    """The ways to cut it into a letter and accents, the barest letter first."""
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


def _is_mute(glyph: GlyphUse) -> bool:
    return (
        glyph.given is None
        or glyph.given.source is MappingSource.CODE
        or not glyph.given.text.strip()
    )


def _is_accent(glyph: int, seen: Predictions) -> bool:
    _, bottom, _, top, advance = seen.geometry[glyph].tolist()
    return bool(advance < _WIDEST_BARE_ACCENT and 0 < top - bottom < _TALLEST_ACCENT)
