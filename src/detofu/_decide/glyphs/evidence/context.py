"""Evidence from the language models: a character's frequency, and the text around a glyph."""

import math
import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import chain

import numpy as np

from detofu._decide.glyphs.candidates import Candidate
from detofu._decide.glyphs.tuning import Weights
from detofu._language.mixture import Mixture
from detofu._scripts.properties import is_ideographic
from detofu._values import SPACE, Bools, Floats, Ints
from detofu.values import UNREAD

_EVERYDAY = -9.0  # the log probability of an ideograph or a Hangul syllable in common use
_FIRST_IDEOGRAPH, _AFTER_THE_SYLLABLES = "\u3400", "\ufb00"

_REACH = 2  # glyphs on either side
_MOST_WINDOWS = 24
_PLACES_AT_ONCE = 200_000
_SAMPLES, _SAMPLE_LENGTH = 300, 6
SLOT = "\0"  # marks the glyph's own place in the text around it
_SHORTEST_LEADER = 5
# A glyph's occurrences are not independent: their total is divided by their number to this power.
_OVERLAP = 0.4
_IN_A_WORD = re.compile(f"(?<![0-9{SLOT}]){SLOT}[a-zа-я]{{2}}|[a-zа-я]{SLOT}[a-zа-я]")
_BY_A_DIGIT, _IN_A_CODE = re.compile("[0-9]"), 0.25  # the weight of an occurrence beside a digit
_HASH_FACTORS, _HASH_MODULUS = (0x9E3779B1, 0x85EBCA77, 0, 0xC2B2AE3D, 0x27D4EB2F), 0xFFFFFFFB


def set_priors(glyphs: Iterable[list[Candidate]], mixture: Mixture, weights: Weights) -> None:
    candidates = list(chain.from_iterable(glyphs))
    texts = list({candidate.text for candidate in candidates})
    scores = zip(texts, mixture.log_probabilities(texts).tolist(), strict=True)
    priors = {text: (score, _prior(text, score, weights)) for text, score in scores}
    priors[UNREAD] = 0, 0
    for candidate in candidates:
        candidate.language, candidate.prior = priors[candidate.text]


def _prior(text: str, language: float, weights: Weights) -> float:
    """A font's glyphs are spread over the characters more evenly than running text is."""
    one_of_thousands = _FIRST_IDEOGRAPH <= text < _AFTER_THE_SYLLABLES
    rarity = min(language - _EVERYDAY, 0) if one_of_thousands else 0
    return weights.frequency * (language - rarity) + weights.ideograph_frequency * rarity


class Surroundings:
    def __init__(self, sequence: Ints, texts: list[str]) -> None:
        """`texts` has a first reading of each glyph."""
        blank = np.array([not text.strip() for text in texts] + [True])  # SPACE indexes the last
        sequence = np.where(blank[sequence] | _in_leaders(sequence), SPACE, sequence)
        sequence = sequence[(sequence != SPACE) | (np.roll(sequence, 1) != SPACE)]
        # A gap between ideographs is a line end or letter spacing, and not a word space.
        square = np.array([text.isalpha() and is_ideographic(text[0]) for text in [*texts, ""]])
        within = square[np.roll(sequence, 1)] & square[np.roll(sequence, -1)]
        sequence = sequence[(sequence != SPACE) | ~within]
        self._sequence = np.pad(sequence, _REACH, constant_values=SPACE)
        self._windows: dict[int, list[list[int]]] = defaultdict(list)

    def watch(self, glyphs: list[int]) -> dict[int, set[int]]:
        """Collect a sample of distinct windows around each glyph, and return the glyphs in them.

        Repeated text, such as a running head, counts only once.
        """
        sample = np.zeros((0, 2 * _REACH + 1), self._sequence.dtype)
        for start in range(0, len(self._sequence), _PLACES_AT_ONCE):
            part = self._sequence[start : start + _PLACES_AT_ONCE]
            places = start + np.flatnonzero(np.isin(part, glyphs))
            windows = self._sequence[places[:, None] + np.arange(-_REACH, _REACH + 1)]
            sample = _sampled(np.concatenate([sample, windows]))
        for window in sample.tolist():
            self._windows[window[_REACH]].append(window)
        return {glyph: set().union(*self._windows[glyph]) - {glyph} for glyph in glyphs}

    def beside(self, glyphs: list[int]) -> Ints:
        """The other glyphs that come just before or after these, ignoring spaces."""
        inked = self._sequence[self._sequence != SPACE]
        own = np.isin(inked, glyphs)
        return inked[(np.roll(own, 1) | np.roll(own, -1)) & ~own]

    def before(self, glyph: int) -> list[int]:
        """The glyph, or SPACE, that comes before each occurrence of this glyph."""
        return self._sequence[np.flatnonzero(self._sequence == glyph) - 1].tolist()

    def samples(self, texts: list[str]) -> list[str]:
        """Short pieces of text from all over the document, for identifying its languages."""
        stride = max(len(self._sequence) // _SAMPLES, _SAMPLE_LENGTH // 2)
        spelt = [*texts, " "]  # SPACE indexes the last
        return [
            "".join(spelt[glyph] for glyph in self._sequence[at : at + _SAMPLE_LENGTH].tolist())
            for at in range(0, len(self._sequence), stride)
        ]

    def places(self, glyph: int, texts: list[str]) -> list[str]:
        """The text around a watched glyph, with SLOT for itself."""
        return self._frames(glyph, [*texts, " "])

    def _frames(self, glyph: int, spelt: list[str]) -> list[str]:
        return [
            "".join(SLOT if member == glyph else spelt[member] for member in window)
            for window in self._windows[glyph]
        ]

    def fits(
        self, options: dict[int, list[str]], texts: list[str], mixture: Mixture
    ) -> dict[int, list[float]]:
        """How much better or worse each option does among its neighbours than alone, in nats."""
        spelt, phrases, weights = [*texts, " "], [], {}
        for glyph, candidates in options.items():
            frames = self._frames(glyph, spelt)
            weights[glyph] = _weights(frames) if _is_letter_or_digit(candidates) else 1
            phrases += candidates
            phrases += [frame.replace(SLOT, text) for frame in frames for text in candidates]
        scores, at, fits = mixture.log_probabilities(phrases), 0, {}
        for glyph, candidates in options.items():
            count = len(self._windows[glyph])
            table = scores[at : at + (count + 1) * len(candidates)].reshape(count + 1, -1)
            at += table.size
            gains = (table[1:] - table[0]) * weights[glyph]
            fits[glyph] = (gains.sum(axis=0) / max(count, 1) ** _OVERLAP).tolist()
        return fits


def penalties(candidates: list[Candidate], fits: list[float], weight: float) -> list[float]:
    """The language model's penalty for each candidate. It grows only logarithmically.

    Real documents are full of codes, names and tables that the model finds most unlikely. So
    context breaks ties, and does not overrule a clear shape.
    """
    if not weight:
        return [0.0] * len(candidates)
    scores = [
        -math.inf if candidate.text == UNREAD else fit + candidate.language - candidate.prior
        for candidate, fit in zip(candidates, fits, strict=True)
    ]
    best = max(scores)
    return [-weight * math.log1p((best - score) / weight) for score in scores]


def _is_letter_or_digit(texts: list[str]) -> bool:
    return any(map(str.isdecimal, texts)) and any(map(str.isalpha, texts))


def _weights(frames: list[str]) -> Floats | float:
    """Discount digits as context for a glyph that also occurs in words: codes hold letters."""
    if not any(_IN_A_WORD.search(frame) for frame in frames):
        return 1
    return np.array([[_IN_A_CODE if _BY_A_DIGIT.search(frame) else 1] for frame in frames])


def _sampled(windows: Ints) -> Ints:
    """A few distinct windows for each glyph. Those with the lowest hashes are a fair sample."""
    hashes = windows @ np.array(_HASH_FACTORS) % _HASH_MODULUS
    keys, first = np.unique(windows[:, _REACH].astype(np.int64) << 32 | hashes, return_index=True)
    ranks = np.arange(len(keys)) - np.searchsorted(keys, keys >> 32 << 32)
    return windows[first[ranks < _MOST_WINDOWS]]


def _in_leaders(sequence: Ints) -> Bools:
    """Find dot leaders and rows of dashes, which are no evidence about their glyph."""
    found = np.zeros(len(sequence), bool)
    repeats = np.concatenate(([False], sequence[1:] == sequence[:-1], [False]))
    runs = np.flatnonzero(repeats[1:] != repeats[:-1]).reshape(-1, 2)  # their first and last rows
    for first, last in runs[runs[:, 1] - runs[:, 0] + 1 >= _SHORTEST_LEADER].tolist():
        found[first : last + 1] = True
    return found
