"""Each kind of evidence corrects a word that the others leave open. The reader is simulated."""

from types import SimpleNamespace

import numpy as np

from detofu._decide.words.solver import WordReading, WordSolver
from detofu._scripts.registry import scripts
from detofu._values.words import WordPrediction

THAI = scripts()["Thai"]
LABELS = "\0" + THAI.alphabet
SLOTS_PER_GLYPH = 4


def word(*glyphs):
    """Each glyph is its number and the reader's probability for each label."""
    chances = np.zeros((SLOTS_PER_GLYPH * len(glyphs), len(LABELS)))
    chances[:, 0] = 1
    for at, (_, guesses) in enumerate(glyphs):
        chances[SLOTS_PER_GLYPH * at + 1] = [guesses.get(label, 0) for label in LABELS]
    extents = [(SLOTS_PER_GLYPH * at, SLOTS_PER_GLYPH * at + 3) for at in range(len(glyphs))]
    prediction = WordPrediction(lambda _: chances, extents, {})
    return WordReading(tuple(n for n, _ in glyphs), list(range(len(glyphs))), prediction, THAI)


def solve(words, hints=None, likely=()):
    def log_chances(spellings):
        return np.array([5.0 * (each in likely) - len(each) for each in spellings])

    return WordSolver(words, SimpleNamespace(script=THAI, log_chances=log_chances), hints or {})


def clear_words():
    return [word((n, {letter: 1}), (0, {"บ": 1})) for n, letter in enumerate("กงจมลว", 1)]


def blurred_word():
    return word((9, {"น": 1}), (0, {"ป": 0.8, "บ": 0.2}))


def test_the_picture_decides_when_nothing_else_is_known():
    solve([blurred := blurred_word()])
    assert blurred.parts == ("น", "ป")


def test_the_other_words_of_a_glyph_outvote_a_misreading():
    solve([*clear_words(), blurred := blurred_word()])
    assert blurred.parts == ("น", "บ")


def test_the_vote_also_corrects_a_word_that_is_read_later():
    solve(clear_words()).spell([blurred := blurred_word()])
    assert blurred.parts == ("น", "บ")


def test_the_language_corrects_a_misreading():
    solve([blurred := blurred_word()], likely=["นบ"])
    assert blurred.parts == ("น", "บ")


def test_a_map_corrects_a_misreading():
    solve([blurred := blurred_word()], hints={0: {"บ": 2}})
    assert blurred.parts == ("น", "บ")


def test_a_glyph_is_read_as_it_is_beside_the_same_neighbour():
    """As a piece that serves two letters is."""
    beside = [word((n, {c: 1}), (9, {"น": 1}), (0, {"ป": 1})) for n, c in enumerate("ยรส", 20)]
    open_word = word((9, {"น": 1}), (0, {"ป": 0.5, "บ": 0.5}))
    solve([*clear_words(), *beside, open_word])
    assert open_word.parts == ("น", "ป")


def test_a_faint_label_is_not_dropped_just_to_shorten_the_word():
    faint = word((9, {"น": 1}), (0, {"บ": 0.55, "\0": 0.45}))
    solve([faint], hints={0: {"": 2, "บ": 2}})
    assert faint.parts == ("น", "บ")
