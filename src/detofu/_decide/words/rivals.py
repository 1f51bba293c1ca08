"""Try each glyph's part against its rivals, in all its words at once.

The reader sees one drawing in every word, so it may make the same error in all of them, and the
vote then only confirms it. Their pictures are thus one piece of evidence. But each word is a new
test by the language, which does not share that error.
"""

from collections import Counter, defaultdict
from statistics import fmean
from typing import NamedTuple

from detofu._classify.words import word_reader
from detofu._decide.words.solver import WordReading, weigh, with_part
from detofu._language.word_ngrams import Language

_MOST_WORDS = 10  # in which a glyph is tried, each with other neighbours
_RIVALS = 3
_LEAST_LABEL = 2e-4  # the probability from which the reader's other guess is a rival
_MOST_FROM_A_WORD = 8.0  # nats, since a name or a foreign word may be spelt in any way
_DAMPING = 0.4  # of the sum over several words, whose n-grams are not independent

_Place = tuple[WordReading, int]  # a word, and the index of a glyph in it


class Trial(NamedTuple):
    """What speaks for a rival. A negative number speaks for the part that it would replace."""

    picture: float  # nats, as a mean over the words
    language: float  # nats, summed over the words and damped
    longer: int  # labels; the reader overlooks more of them than it invents
    vacant: int  # 1 if another glyph has the part and none the rival, and -1 for the reverse

    @property
    def log_odds(self) -> float:
        return word_reader().log_odds("rival", self)


def trials(
    readings: list[WordReading],
    parts: dict[int, str],
    typefaces: dict[int, int],
    language: Language,
) -> dict[int, dict[str, Trial]]:
    """For each glyph that has a typeface, the trial of its part in `parts` against each rival."""
    places = _places(readings, {glyph: parts[glyph] for glyph in typefaces})
    rivals = _rivals(places, parts)
    for glyph, own in places.items():
        for reading, at in own:
            others = (with_part(reading.parts, at, rival) for rival in rivals[glyph])
            reading.candidates.update(others)
    weigh(readings, language)
    holders = Counter((typeface, parts[glyph]) for glyph, typeface in typefaces.items())

    def trial(glyph: int, rival: str) -> Trial:
        part, typeface = parts[glyph], typefaces[glyph]
        vacant = (holders[typeface, part] > 1) - (holders[typeface, rival] > 0)
        return Trial(*_gains(places[glyph], rival), len(rival) - len(part), vacant)

    return {glyph: {rival: trial(glyph, rival) for rival in own} for glyph, own in rivals.items()}


def _places(readings: list[WordReading], parts: dict[int, str]) -> dict[int, list[_Place]]:
    """Where each glyph has its part. Words that share its neighbours would repeat one test."""
    found: dict[int, dict[object, _Place]] = defaultdict(dict)
    for reading in readings:
        for at, glyph in enumerate(reading.glyphs):
            if parts.get(glyph) == reading.parts[at] and len(found[glyph]) < _MOST_WORDS:
                neighbours = reading.parts[max(at - 1, 0) : at], reading.parts[at + 1 : at + 2]
                found[glyph].setdefault(neighbours, (reading, at))
    return {glyph: list(own.values()) for glyph, own in found.items()}


def _rivals(places: dict[int, list[_Place]], parts: dict[int, str]) -> dict[int, list[str]]:
    """The other parts to which the reader gave the most probability."""
    by_word: dict[WordReading, set[int]] = defaultdict(set)
    for reading, at in (place for own in places.values() for place in own):
        by_word[reading].add(at)
    chances: dict[int, Counter[str]] = {glyph: Counter() for glyph in places}
    for reading, tried in by_word.items():
        seen = ((at, part, 1.0) for at, part in enumerate(reading.cut))
        for at, part, chance in (*seen, *reading.alternative_labels(_LEAST_LABEL)):
            # No rival is empty: the language would gladly lose a letter that the page shows.
            if at in tried and part and part != parts[glyph := reading.glyphs[at]]:
                chances[glyph][part] += chance**0.5
    return {glyph: [part for part, _ in own.most_common(_RIVALS)] for glyph, own in chances.items()}


def _gains(places: list[_Place], rival: str) -> tuple[float, float]:
    pictures, languages = [], []
    for reading, at in places:
        own, other = map(
            reading.script.joined, (reading.parts, with_part(reading.parts, at, rival))
        )
        pictures.append(reading.pictures[other] - reading.pictures[own])
        gain = reading.languages[other] - reading.languages[own]
        languages.append(min(max(gain, -_MOST_FROM_A_WORD), _MOST_FROM_A_WORD))
    return fmean(pictures), sum(languages) / len(places) ** _DAMPING
