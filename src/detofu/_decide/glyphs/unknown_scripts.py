"""Find fonts in a script that the classifier has never seen, and leave their letters unread.

Many letters of Coptic, Cherokee or Tifinagh are drawn just like Latin, Greek or Cyrillic ones, so
no single glyph shows the script. The whole font does: its words mix look-alikes from several
alphabets with unclear shapes, and their reading is no language. Such a font keeps only its clear
punctuation and the digits that stand in numbers.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import groupby

from detofu._classify.glyphs import Predictions
from detofu._decide.glyphs.document import DocumentGlyphs
from detofu._decide.glyphs.evidence.agreement import is_clear
from detofu._language import fluency
from detofu._scripts.properties import script
from detofu._values import SPACE, Decision, GlyphUse, Guess, Ints
from detofu.values import UNREAD, Reason

_SAMPLE = 20_000  # glyphs in reading order
_FEWEST_GLYPHS, _FEWEST_OCCURRENCES = 10, 20
# A font in an unknown script exceeds none of these shares of its glyphs' occurrences in words.
_MOST_CLEAR = 0.85
_MOST_IN_ONE_ALPHABET = 0.75
_MOST_KNOWN_FOREIGN = 0.5  # the classifier itself rejects a script that it knows as foreign
_MOST_DIGITS = 0.4
_FEWEST_LETTERS, _MOST_FRAGMENTS = 20, 150  # the size of the sample for the language test
_FRAGMENT = re.compile(r"[^\W\d_]{3,}")
_PUNCTUATION = frozenset(".,:;-?!()")  # other scripts use these signs too
_EAST_ASIAN = ("Hani", "Hira", "Kana", "Hang")

_GlyphRun = tuple[int, ...]


def lookalikes(document: DocumentGlyphs, decisions: dict[int, Decision]) -> dict[int, Decision]:
    """Of the `decisions` that were read from shapes, replace those in an unknown script."""
    glyphs, predictions = document.glyphs, document.predictions
    unread = {}
    for font, words in _words_by_font(glyphs, decisions, document.sequence).items():
        if document.fonts[font].outlined:  # It may gather the signs of several formula fonts.
            continue
        if not _has_strange_shapes(words, decisions, predictions) or _is_language(words, decisions):
            continue
        shared = _shared_signs(words, decisions, predictions)
        for glyph, read in decisions.items():
            if glyphs[glyph].font == font and glyph not in shared and read.text != UNREAD:
                runners_up = ((read.text, read.confidence), *read.runners_up)
                unread[glyph] = Decision(UNREAD, 0, Reason.UNKNOWN_SHAPE, runners_up)
    return unread


def _words_by_font(
    glyphs: list[GlyphUse], decisions: dict[int, Decision], sequence: Ints
) -> dict[int, list[_GlyphRun]]:
    """The distinct words of each font that has enough glyphs to be judged."""
    font_of = {glyph: glyphs[glyph].font for glyph in decisions}
    words: dict[int, dict[_GlyphRun, None]] = defaultdict(dict)
    for font, run in groupby(sequence[:_SAMPLE].tolist(), lambda n: font_of.get(n, SPACE)):
        if font != SPACE:
            words[font][tuple(run)] = None
    sizes = Counter(font_of.values())
    return {font: list(own) for font, own in words.items() if sizes[font] >= _FEWEST_GLYPHS}


def _has_strange_shapes(
    words: list[_GlyphRun], decisions: dict[int, Decision], predictions: Predictions
) -> bool:
    in_words = (glyph for word in words if len(word) > 1 for glyph in word)
    counts = Counter(glyph for glyph in in_words if decisions[glyph].text not in _PUNCTUATION)
    if (total := counts.total()) < _FEWEST_OCCURRENCES:
        return False

    def share(glyphs: Iterable[int]) -> float:
        return sum(counts[glyph] for glyph in glyphs) / total

    clear = {glyph for glyph in counts if _is_clear(glyph, predictions)}
    digits = {glyph for glyph in counts if decisions[glyph].text.isdecimal()}
    if share(clear) > _MOST_CLEAR or share(digits) > _MOST_DIGITS:
        return False
    if (
        share(glyph for glyph in counts if not predictions.guesses(glyph)[0].text)
        > _MOST_KNOWN_FOREIGN
    ):
        return False
    alphabets = defaultdict(set)
    for glyph in clear:
        for alphabet in _alphabets(glyph, predictions):
            alphabets[alphabet].add(glyph)
    return all(share(letters | digits) < _MOST_IN_ONE_ALPHABET for letters in alphabets.values())


def _is_clear(glyph: int, predictions: Predictions) -> bool:
    if (best := predictions.best(glyph)) and is_clear(best, predictions):
        return True  # as most are, and this is the cheaper question
    return is_clear(_closest(glyph, predictions)[0], predictions)


def _closest(glyph: int, predictions: Predictions) -> list[Guess]:
    """The guesses that tie for the glyph's best likelihood.

    A rare small letter counts, since phonetic text has many. A rare capital or sign does not: those
    are mostly turned letters and plain figures, which many scripts have too.
    """
    rare = predictions.rare_rival(glyph)
    guesses = [rare] if rare and rare.text.islower() else predictions.guesses(glyph)
    return [guess for guess in guesses if guess.likelihood == guesses[0].likelihood]


def _alphabets(glyph: int, predictions: Predictions) -> set[str]:
    """The alphabets with a letter of this shape. Chinese, Japanese and Korean count as one."""
    scripts = {
        script(guess.text[0]) for guess in _closest(glyph, predictions) if guess.text.isalpha()
    }
    return {_EAST_ASIAN[0] if name in _EAST_ASIAN else name for name in scripts}


def _is_language(words: list[_GlyphRun], decisions: dict[int, Decision]) -> bool:
    """Is the reading language? That of a display typeface is, though its shapes are unclear."""
    text = " ".join("".join(decisions[glyph].text for glyph in word) for word in words)
    fragments = _FRAGMENT.findall(text)[:_MOST_FRAGMENTS]
    return fluency.length(fragments) >= _FEWEST_LETTERS and fluency.is_language(fragments)


def _shared_signs(
    words: list[_GlyphRun], decisions: dict[int, Decision], predictions: Predictions
) -> set[int]:
    """Clear punctuation, and the clear digits that stand in numbers more often than in words."""
    signs = {n for word in words for n in word if _is_clear(n, predictions)}
    stops = {n for n in signs if decisions[n].text in _PUNCTUATION}
    digits = {n for n in signs if decisions[n].text.isdecimal()}
    votes: Counter[int] = Counter()
    for word in words:
        is_number = (digits | stops).issuperset(word)
        votes.update(dict.fromkeys(digits.intersection(word), 1 if is_number else -1))
    return stops | {digit for digit, vote in votes.items() if vote > 0}
