"""Slips that producers make in a map that is otherwise true.

Each leaves a plausible text, near enough to the drawing that the map's credit would carry it. So
they are looked for by name, and need less evidence than other lies.
"""

import unicodedata
from collections.abc import Iterator

from detofu._values import GlyphUse, Sightings, Witness

# What a map says, and what it may say that for: the nearest ASCII, or a neighbouring code.
_SAID_FOR = {"+": "±∓÷", "x": "×", "X": "×", "*": "×", "-": "±÷", ":": "÷", "/": "÷",
             "<": "≤≦≪", ">": "≥≧≫", "=": "≠≈≡≒≅≤≥", "~": "≈≃≅", "8": "∞", "v": "√",
             "ƣ": "ư", "Ƣ": "Ư"}  # fmt: skip
_LEAD = 2.5  # of the truth's log likelihood over the claim's
_NEARLY_BEST = 1.5  # behind the first guess
_FIRST_ACCENT, _LAST_ACCENT = "\u0300", "\u036f"
_TALLEST_ACCENT = 0.35  # ems
_WIDEST_BARE_ACCENT = 0.05  # ems of advance


def corrections(glyphs: dict[int, GlyphUse], seen: Sightings) -> Iterator[tuple[int, str]]:
    """Each glyph whose given text is such a slip, with the text that was meant."""
    given = {
        number: glyph.given.text
        for number, glyph in glyphs.items()
        if glyph.given and glyph.given.witness is not Witness.CODE
        if (best := seen.best(number)) and best.text != glyph.given.text
    }
    accents = {
        number: parts[1]
        for number, text in given.items()
        if not text.isascii() and (parts := _letter_and_accents(text)) and _is_accent(number, seen)
    }
    drawn_apart = {(glyphs[number].font, given[number]) for number in accents}
    yield from accents.items()
    for number, text in given.items():
        if number in accents:
            continue
        if (glyphs[number].font, text) in drawn_apart or len(text) > 1:
            meant = _undoubled(number, text, seen) or _bare_letter(number, text, seen)
        else:
            meant = _sign(number, text, seen) if text in _SAID_FOR else ""
        if meant:
            yield number, meant


def _sign(glyph: int, text: str, seen: Sightings) -> str:
    likelihoods = {guess.text: guess.likelihood for guess in reversed(seen.guesses(glyph))}
    meant = max(_SAID_FOR[text], key=lambda sign: likelihoods.get(sign, 0))
    likelihood = likelihoods.get(meant, 0)
    nearly_best = likelihood > max(likelihoods.values()) - _NEARLY_BEST
    leads = likelihood > max(likelihoods.get(text, 0), 0) + _LEAD
    return meant if nearly_best and leads else ""


def _undoubled(glyph: int, text: str, seen: Sightings) -> str:
    """Word maps each letter of Cambria Math to itself twice. Such letters have no ligatures."""
    letter = text[0]
    if text != 2 * letter or not letter.isalnum():
        return ""
    mathematical = unicodedata.decomposition(letter).startswith("<font>")
    return letter if mathematical or _shows(glyph, letter, seen) else ""


def _bare_letter(glyph: int, text: str, seen: Sightings) -> str:
    """A letter that once bore an accent, and so was mapped with it for all its places."""
    parts = _letter_and_accents(text)
    return parts[0] if parts and _shows(glyph, parts[0], seen) else ""


def _shows(glyph: int, letter: str, seen: Sightings) -> bool:
    """Is it the letter itself, or its plain form, and not just one of its look-alikes?"""
    plain, guesses = unicodedata.normalize("NFKC", letter), seen.guesses(glyph)
    least = max(guesses[0].likelihood - _NEARLY_BEST, seen.thresholds.vague)
    return any(guess.text == plain and guess.likelihood > least for guess in guesses)


def _letter_and_accents(text: str) -> tuple[str, str] | None:
    decomposed = unicodedata.normalize("NFD", text)
    letter, accents = decomposed[:1], decomposed[1:]
    combining = accents and all(_FIRST_ACCENT <= char <= _LAST_ACCENT for char in accents)
    return (letter, accents) if combining and letter.isalpha() else None


def _is_accent(glyph: int, seen: Sightings) -> bool:
    _, bottom, _, top, advance = seen.geometry[glyph].tolist()
    return bool(advance < _WIDEST_BARE_ACCENT and top - bottom < _TALLEST_ACCENT)
