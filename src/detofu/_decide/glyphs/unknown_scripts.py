"""Find fonts in a script that the recogniser has never seen, and leave their look-alikes unread.

Many letters of Coptic, Cherokee or Tifinagh are drawn just like Latin, Greek or Cyrillic ones, so
no single glyph tells. The font does: its words mix look-alikes from several of our alphabets with
unclear shapes, and what is read of them is in no language.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby

from detofu._decide.glyphs.evidence.agreement import is_clear
from detofu._language import fluency
from detofu._scripts.properties import script
from detofu._values import SPACE, Decision, GlyphUse, Guess, Ints, Predictions
from detofu.values import UNREAD, Reason

_SAMPLE = 20_000  # glyphs in reading order
_FEWEST_GLYPHS, _FEWEST_OCCURRENCES = 10, 20
# Shares of the places where a font's glyphs stand in words.
_MOST_CLEAR = 0.85
_MOST_IN_ONE_ALPHABET = 0.75
_MOST_KNOWN_FOREIGN = 0.5  # the recogniser has a shape for such a script, and needs no help
_MOST_DIGITS = 0.4
_HIGHEST_COST = 4.0  # nats for each letter: prose costs about 2.4, names 3.2 and a cipher 5
_FEWEST_LETTERS, _MOST_FRAGMENTS = 20, 150  # to judge the language by
_FRAGMENT = re.compile(r"[^\W\d_]{3,}")
_PUNCTUATION = frozenset(".,:;-?!()")  # which other scripts share with ours
_EAST_ASIAN = ("Hani", "Hira", "Kana", "Hang")

Word = tuple[int, ...]


def lookalikes(
    glyphs: list[GlyphUse], decisions: dict[int, Decision], seen: Predictions, sequence: Ints
) -> dict[int, Decision]:
    """`decisions` are those that were read from shapes. Gives the ones that replace them."""
    unread = {}
    for font, words in _words_by_font(glyphs, decisions, sequence).items():
        if not _has_strange_shapes(words, decisions, seen) or _is_language(words, decisions):
            continue
        shared = _shared_signs(words, decisions, seen)
        for glyph, read in decisions.items():
            if glyphs[glyph].font == font and glyph not in shared and read.text != UNREAD:
                runners_up = ((read.text, read.confidence), *read.runners_up)
                unread[glyph] = Decision(UNREAD, 0, Reason.UNKNOWN_SHAPE, runners_up)
    return unread


def _words_by_font(
    glyphs: list[GlyphUse], decisions: dict[int, Decision], sequence: Ints
) -> dict[int, list[Word]]:
    """The distinct runs of each font's glyphs, if it has enough glyphs to judge it by."""
    font_of = {glyph: glyphs[glyph].font for glyph in decisions}
    words: dict[int, dict[Word, None]] = defaultdict(dict)
    for font, run in groupby(sequence[:_SAMPLE].tolist(), lambda n: font_of.get(n, SPACE)):
        if font != SPACE:
            words[font][tuple(run)] = None
    sizes = Counter(font_of.values())
    return {font: list(own) for font, own in words.items() if sizes[font] >= _FEWEST_GLYPHS}


def _has_strange_shapes(
    words: list[Word], decisions: dict[int, Decision], seen: Predictions
) -> bool:
    in_words = (glyph for word in words if len(word) > 1 for glyph in word)
    counts = Counter(glyph for glyph in in_words if decisions[glyph].text not in _PUNCTUATION)
    if (total := counts.total()) < _FEWEST_OCCURRENCES:
        return False

    def share(glyphs: Iterable[int]) -> float:
        return sum(counts[glyph] for glyph in glyphs) / total

    clear = {glyph for glyph in counts if _is_clear(glyph, seen)}
    digits = {glyph for glyph in counts if decisions[glyph].text.isdecimal()}
    if share(clear) > _MOST_CLEAR or share(digits) > _MOST_DIGITS:
        return False
    if share(glyph for glyph in counts if not seen.guesses(glyph)[0].text) > _MOST_KNOWN_FOREIGN:
        return False
    alphabets = defaultdict(set)
    for glyph in clear:
        for alphabet in _alphabets(glyph, seen):
            alphabets[alphabet].add(glyph)
    return all(share(letters | digits) < _MOST_IN_ONE_ALPHABET for letters in alphabets.values())


def _is_clear(glyph: int, seen: Predictions) -> bool:
    return is_clear(_closest(glyph, seen)[0], seen)


def _closest(glyph: int, seen: Predictions) -> list[Guess]:
    """The texts of its likeliest shape.

    A rare small letter counts, since phonetic text has many. A rare capital or sign does not:
    those are mostly turned letters and plain figures, which many scripts have too.
    """
    rare = seen.rare_rival(glyph)
    guesses = [rare] if rare and rare.text.islower() else seen.guesses(glyph)
    return [guess for guess in guesses if guess.likelihood == guesses[0].likelihood]


def _alphabets(glyph: int, seen: Predictions) -> set[str]:
    """Those that have a letter of its shape. Chinese, Japanese and Korean count as one."""
    scripts = {script(guess.text[0]) for guess in _closest(glyph, seen) if guess.text.isalpha()}
    return {_EAST_ASIAN[0] if name in _EAST_ASIAN else name for name in scripts}


def _is_language(words: list[Word], decisions: dict[int, Decision]) -> bool:
    """A display typeface has unclear shapes too, but what is read of it makes sense."""
    text = " ".join("".join(decisions[glyph].text for glyph in word) for word in words)
    fragments = _FRAGMENT.findall(text)[:_MOST_FRAGMENTS]
    if fluency.length(fragments) < _FEWEST_LETTERS:
        return False
    return bool(fluency.per_letter([fragments], good_enough=_HIGHEST_COST)[0] < _HIGHEST_COST)


def _shared_signs(words: list[Word], decisions: dict[int, Decision], seen: Predictions) -> set[int]:
    """Clear punctuation, and the clear digits that stand in numbers more often than in words."""
    signs = {n for word in words for n in word if _is_clear(n, seen)}
    stops = {n for n in signs if decisions[n].text in _PUNCTUATION}
    digits = {n for n in signs if decisions[n].text.isdecimal()}
    votes: Counter[int] = Counter()
    for word in words:
        is_number = (digits | stops).issuperset(word)
        votes.update(dict.fromkeys(digits.intersection(word), 1 if is_number else -1))
    return stops | {digit for digit, vote in votes.items() if vote > 0}
