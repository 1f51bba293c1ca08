"""Count each language's n-grams of labels, for `detofu._language.word_ngrams`."""

import random
from collections import Counter
from pathlib import Path

import numpy as np

from detofu._language.word_ngrams import ORDER, ROW, STEPS_PER_NAT, keys_by_order, padded
from detofu._scripts.properties import is_combining
from training.words.faces import ZWNJ
from training.words.vocabulary import LANGUAGES, Language, frequencies, listed_words

_ROWS = 50_000
_DISCOUNT = 0.8
_LISTED_WORDS = 130_000
# What stands between the words of the languages that have no spaces.
_UNSPACED = {"th": "", "lo": "", "km": "", "my": "", "bo": "་", "ur-Aran": ZWNJ}


def build(work: Path, folder: Path) -> None:
    for language in LANGUAGES:
        for tag in language.script.languages:
            if tag.partition("-")[0] == language.tag:
                words = _weighted(language, _UNSPACED.get(tag), work)
                np.save(folder / f"{tag}.npy", _table(_counts(words)))


def _weighted(language: Language, joint: str | None, work: Path) -> Counter[str]:
    """Common words count for more, but far less than in running text."""
    chance, listed = random.Random(0), listed_words(language, work)
    listed = chance.sample(listed, min(len(listed), _LISTED_WORDS))
    weights = Counter(dict.fromkeys(listed, 1.0))
    for word, share in frequencies(language, work).items():
        weights[word] += (share * 1e6) ** 0.6
    if joint is not None:
        drawn = iter(chance.choices(list(weights), list(weights.values()), k=3 * _LISTED_WORDS))
        phrases = map(joint.join, zip(drawn, drawn, drawn, strict=True))
        weights = Counter(_stretch(phrase, chance) for phrase in phrases)
    labelled: Counter[str] = Counter()
    without_points = dict.fromkeys(map(ord, language.script.points))
    for word, weight in weights.items():
        labelled[language.script.labels(word).translate(without_points)] += weight
    return labelled


def _stretch(phrase: str, chance: random.Random) -> str:
    """Text without spaces is read in stretches, which begin and end at any letter."""
    cuts = [at for at, letter in enumerate(phrase) if not is_combining(letter)] + [len(phrase)]
    start, end = (chance.choice([0, 0, 0, 1, 2]) for _ in range(2))
    return phrase[cuts[start] : cuts[-1 - end]] or phrase


def _counts(words: Counter[str]) -> Counter[str]:
    counts: Counter[str] = Counter()
    for word, weight in words.items():
        text = padded(word)
        for end in range(ORDER, len(text) + 1):
            counts[text[end - ORDER : end]] += weight
    for gram, count in list(counts.items()):
        for start in range(1, ORDER):
            counts[gram[start:]] += count
    return counts


def _table(counts: Counter[str]) -> np.ndarray:
    """What is discounted or pruned from a context is left to the next shorter one."""
    totals: Counter[str] = Counter()
    for gram, count in counts.items():
        totals[gram[:-1]] += count
    # Short n-grams are kept first: they tell what can be spelt at all.
    kept = sorted(counts, key=lambda gram: -counts[gram] / 2 ** len(gram))[:_ROWS]
    shares = {gram: (counts[gram] - _DISCOUNT) / totals[gram[:-1]] for gram in kept}
    taken: Counter[str] = Counter()
    for gram, share in shares.items():
        taken[gram[:-1]] += share
    grams = sorted((shares.keys() | taken.keys()) - {""})
    ends = np.cumsum([len(gram) for gram in grams]) - 1
    table = np.zeros(len(grams), ROW)
    table["key"] = np.array(keys_by_order("".join(grams)))[[len(g) - 1 for g in grams], ends]
    table["share"] = _steps([shares.get(gram, 0) for gram in grams])
    table["leftover"] = _steps([1 - taken[gram] for gram in grams])
    return np.sort(table, order="key")


def _steps(chances: list[float]) -> np.ndarray:
    return (-np.log(np.clip(chances, 1e-9, 1)) * STEPS_PER_NAT).round().clip(max=255)
