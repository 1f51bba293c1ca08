"""Character trigram models of some thirty languages, in one memory-mapped table.

An n-gram that a language lacks backs off to the shorter one, and a pair at last to the kinds of
its characters: a katakana after a katakana, a capital after a space.
"""

import json
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from detofu._values import Floats, Ints
from detofu.errors import ModelError

FOLDER = Path(__file__).with_name("model")
STEP = 0.1  # nats in one unit of a stored cost
UNSEEN = -17.0  # the log probability, within its kind, of a character that a language lacks

# Members of series that the recogniser was trained on only in part; `training/supplement.py` adds
# their shapes. The tables lack them, so each sign counts as a rare one that the tables have.
SERIES_GAPS = (
    "⓪⓿⁼⁽⁾₊₋₌₍₎⅐⅑⅒⅖⅗⅘⅙⅚‴∭∛∜∄∌≰≱⊈⊉↩⇕⇖⇗⇘⇙☝☟Ѐ"
    "㊀㊁㊂㊃㊄㊅㊆㊇㊈㊉㊊㊋㊌㊍㊎㊏㊐㈪㈫㈬㈭㈮㈯㈰㋿"
    "㋤㋦㋧㋨㋪㋫㋮㋯㋰㋱㋲㋳㋴㋵㋶㋷㋸㋹㋻㋼㋽㋾"
)
_RARE_SIGN = "⑳"

_SCRIPTS = ("LATIN", "CYRILLIC", "GREEK")
_CASELESS = ("HIRAGANA", "KATAKANA", "CJK", "HANGUL")
KINDS = (
    *(f"{script} {case}" for script in _SCRIPTS for case in ("Lu", "Ll")),
    *_CASELESS,
    *("space", "digit", "opening", "closing", "mark", "wide mark", "other"),
)
_KIND_SHIFT = 21


@cache
def _symbol(point: int) -> int:
    """A character's code point and kind. Widths, white space, digits and s and ſ count alike."""
    char = chr(point)
    if unicodedata.decomposition(char).startswith(("<wide>", "<narrow>")):
        char = unicodedata.normalize("NFKC", char)[0]
    char = " " if char.isspace() else "0" if "0" <= char <= "9" else char
    char = "s" if char == "ſ" else char
    char = _RARE_SIGN if char in SERIES_GAPS and not char.isalpha() else char
    return ord(char) | KINDS.index(kind(char)) << _KIND_SHIFT


@cache
def kind(char: str) -> str:
    category = unicodedata.category(char)
    script = unicodedata.name(char, "").replace("-", " ").partition(" ")[0]
    if category[0] == "L" and script in _CASELESS:
        return script
    if f"{script} {category}" in KINDS:
        return f"{script} {category}"
    if category[0] == "P" and "、" <= char <= "・":
        return "wide mark"
    by_category = {"Zs": "space", "Nd": "digit", "Ps": "opening", "Pi": "opening"}
    by_category |= {"Pe": "closing", "Pf": "closing", "Po": "mark", "Pd": "mark"}
    return by_category.get(category, "other")


def symbols(text: str) -> NDArray[np.uint32]:
    points = np.frombuffer(text.encode("utf-32-le", "replace"), np.uint32)
    distinct, places = np.unique(points, return_inverse=True)
    return np.array([_symbol(point) for point in distinct.tolist()], np.uint32)[places]


def kinds(symbols: NDArray[np.uint32]) -> NDArray[np.uint32]:
    return symbols >> np.uint32(_KIND_SHIFT)


def keys(symbols: NDArray[np.uint32]) -> list[NDArray[np.uint32]]:
    """Hashes of the one, two and three symbols that end at each place."""
    state, orders = np.zeros(len(symbols), np.uint64), []
    for _ in range(3):
        state = (np.roll(state, 1) ^ symbols) * np.uint64(0x9E3779B97F4A7C15)
        state ^= state >> np.uint64(29)
        orders.append((state >> np.uint64(32)).astype(np.uint32))
    return orders


class Phrases:
    """Short texts, prepared once to be scored in several languages."""

    def __init__(self, texts: list[str]) -> None:
        self.count = len(texts)
        lengths = [len(text) for text in texts]
        self.owners: Ints = np.repeat(np.arange(self.count), lengths)
        offsets = np.arange(len(self.owners)) - np.searchsorted(self.owners, self.owners)
        self.whole = offsets >= np.arange(3)[:, None]  # does the n-gram lie within its text?
        joined = symbols("".join(texts))
        own = kinds(joined)
        self.steps = np.where(offsets > 0, np.roll(own, 1), len(KINDS)) * len(KINDS) + own
        # The tables have one symbol for the ten digits.
        digits = np.bincount(self.owners, own == KINDS.index("digit"), self.count)
        self.digit_costs = np.log(10) * digits
        self.keys, places = np.unique(np.concatenate(keys(joined)), return_inverse=True)
        self.places = places.reshape(3, -1)


@dataclass(frozen=True)
class Language:
    tag: str
    keys: NDArray[np.uint32]  # sorted
    costs: NDArray[np.uint8]  # for each key: of its last character, and of backing off from it
    transitions: Floats  # log P(kind | kind before); the last row has nothing before

    def log_probabilities(self, phrases: Phrases) -> Floats:
        rows = np.searchsorted(self.keys, phrases.keys).clip(max=len(self.keys) - 1)
        found = (self.keys[rows] == phrases.keys)[phrases.places] & phrases.whole
        costs = self.costs.take(rows, axis=0).T * np.float32(-STEP)
        own, backoff = costs.take(phrases.places, axis=1) * found

        scores = self.transitions.take(phrases.steps) + np.where(found[0], own[0], UNSEEN)
        for order in (1, 2):
            scores[1:] += backoff[order - 1, :-1] * phrases.whole[order, 1:]
            scores = np.where(found[order], own[order], scores)
        return np.bincount(phrases.owners, scores, phrases.count) - phrases.digit_costs


@cache
def languages() -> dict[str, Language]:
    try:
        index = json.loads((FOLDER / "languages.json").read_bytes())
        transitions = np.load(FOLDER / "transitions.npy").astype(np.float32)
        keys, costs = (np.load(FOLDER / f"{name}.npy", "r") for name in ("keys", "costs"))
    except (OSError, ValueError, EOFError) as error:
        raise ModelError(f"{FOLDER}: the language tables are damaged; reinstall detofu") from error
    return {
        tag: Language(tag, np.asarray(keys[start:end]), np.asarray(costs[start:end]), table)
        for (tag, (start, end)), table in zip(index.items(), transitions, strict=True)
    }
