"""The n-gram engine, and the character trigram models of some thirty languages that use it.

A character model that lacks an n-gram backs off to the shorter one. The last resort is the kind of
each character: a katakana is likely after a katakana, and a capital after a space.
"""

import json
import unicodedata
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from detofu._values import Bools, Floats, Ints
from detofu.errors import ModelError

FOLDER = Path(__file__).with_name("model")
STEP = 0.1  # nats in one unit of a stored cost
_UNSEEN = -17.0  # the log probability, within its kind, of a character that a language lacks

# These characters were added to the glyph classifier after the tables were built, so the tables
# lack them. Each sign among them is scored as _RARE_SIGN, which the tables have.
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


class HashedText:
    """A text as the keys of its n-grams. Row n - 1 has the n-gram that ends at each character."""

    def __init__(self, keys_by_order: list[NDArray[np.uint32]], is_whole: Bools | None = None):
        """`is_whole` is false for the n-grams that reach back into another, unrelated text."""
        keys = np.array(keys_by_order)
        self.is_whole = np.ones(keys.shape, bool) if is_whole is None else is_whole
        self.distinct_keys, key_rows = np.unique(keys * self.is_whole, return_inverse=True)
        self.key_rows = key_rows.reshape(keys.shape)


@dataclass(frozen=True)
class NgramTable:
    """One language's n-grams, each with its probability and its backoff weight as a context."""

    keys: NDArray[np.uint32]  # sorted
    costs: NDArray[np.uint8]  # two columns of negative logarithms: probability, backoff weight
    step: np.floating  # nats in one unit of cost
    unseen: float  # the log probability of a character that the table lacks
    # An interpolated table adds the shorter n-gram's estimate; a backoff table replaces it.
    interpolated: bool = False

    def log_probabilities(self, text: HashedText, of_kinds: Floats | float = 0) -> Floats:
        """Score each character given those before it. `of_kinds` is added to the unigram scores."""
        rows = np.searchsorted(self.keys, text.distinct_keys).clip(max=len(self.keys) - 1)
        is_found = (self.keys[rows] == text.distinct_keys)[text.key_rows] & text.is_whole
        logs = self.costs.take(rows, axis=0).T * -self.step
        direct, backoff = logs.take(text.key_rows, axis=1) * is_found

        def refined(shorter: Floats | float, order: int) -> Floats:
            longer = np.logaddexp(shorter, direct[order]) if self.interpolated else direct[order]
            return np.where(is_found[order], longer, shorter)

        scores = of_kinds + refined(self.unseen, 0)
        for order in range(1, len(direct)):
            scores[1:] += backoff[order - 1, :-1] * text.is_whole[order, 1:]
            scores = refined(scores, order)
        return scores


@cache
def _symbol(point: int) -> int:
    """Pack a character's code point and kind into one number.

    Full and half widths share a symbol, as do all white space, all digits, and s and ſ.
    """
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
    """Hash the unigram, the bigram and the trigram that end at each symbol."""
    state, orders = np.zeros(len(symbols), np.uint64), []
    for _ in range(3):
        state = (np.roll(state, 1) ^ symbols) * np.uint64(0x9E3779B97F4A7C15)
        state ^= state >> np.uint64(29)
        orders.append((state >> np.uint64(32)).astype(np.uint32))
    return orders


class Phrases:
    """Short texts, hashed once to be scored in several languages."""

    def __init__(self, texts: list[str]) -> None:
        self.count = len(texts)
        self.phrase_of: Ints = np.repeat(np.arange(self.count), [len(text) for text in texts])
        offsets = np.arange(len(self.phrase_of)) - np.searchsorted(self.phrase_of, self.phrase_of)
        joined = symbols("".join(texts))
        self.hashed = HashedText(keys(joined), is_whole=offsets >= np.arange(3)[:, None])
        own_kinds = kinds(joined)
        kinds_before = np.where(offsets > 0, np.roll(own_kinds, 1), len(KINDS))
        self.transitions = kinds_before * len(KINDS) + own_kinds
        # The tables have one symbol for the ten digits, so each digit has a tenth of its share.
        digits = np.bincount(self.phrase_of, own_kinds == KINDS.index("digit"), self.count)
        self.digit_costs = np.log(10) * digits


@dataclass(frozen=True)
class CharacterModel:
    table: NgramTable
    transitions: Floats  # log P(kind | kind before); the last row is for the start of a phrase

    def log_probabilities(self, phrases: Phrases) -> Floats:
        of_kinds = self.transitions.take(phrases.transitions)
        scores = self.table.log_probabilities(phrases.hashed, of_kinds)
        return np.bincount(phrases.phrase_of, scores, phrases.count) - phrases.digit_costs


@cache
def languages() -> dict[str, CharacterModel]:
    """The model of each language, by its tag. The tables are memory-mapped."""
    try:
        index = json.loads((FOLDER / "languages.json").read_bytes())
        transitions = np.load(FOLDER / "transitions.npy").astype(np.float32)
        keys, costs = (np.asarray(np.load(FOLDER / f"{n}.npy", "r")) for n in ("keys", "costs"))
    except (OSError, ValueError, EOFError) as error:
        raise ModelError(f"{FOLDER}: the language tables are damaged; reinstall detofu") from error
    tables = (
        NgramTable(keys[start:end], costs[start:end], np.float32(STEP), _UNSEEN)
        for start, end in index.values()
    )
    return dict(zip(index, map(CharacterModel, tables, transitions), strict=True))
