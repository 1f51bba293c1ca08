"""Each kind of evidence corrects a word that the others leave open. The reader is simulated."""

from types import SimpleNamespace

import numpy as np

from detofu._decide.words.rivals import trials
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


def language(likely):
    def log_chances(spellings):
        return np.array([5.0 * (each in likely) - len(each) for each in spellings])

    return SimpleNamespace(script=THAI, log_chances=log_chances)


def solve(words, hints=None, likely=()):
    return WordSolver(words, language(likely), hints or {})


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


def rivals_of_a_shared_error(letters, likely):
    """In every word, the reader is nearly sure that glyph 0 is ป."""
    error = {"ป": 0.99, "บ": 0.005, "\0": 0.005}
    words = [word((n, {letter: 1}), (0, error)) for n, letter in enumerate(letters, 1)]
    solve(words, likely=likely)
    assert {each.parts[1] for each in words} == {"ป"}
    return trials(words, {0: "ป"}, {0: 0}, language(likely))[0]


def test_many_words_of_the_language_overturn_an_error_that_they_all_share():
    letters = "กงจมลวยรสน"
    assert rivals_of_a_shared_error(letters, [c + "บ" for c in letters])["บ"].log_odds > 0


def test_one_word_of_the_language_does_not_overturn_a_clear_picture():
    assert rivals_of_a_shared_error("ก", ["กบ"])["บ"].log_odds < 0


def test_the_language_cannot_make_a_glyph_spell_nothing():
    letters = "กงจมลวยรสน"
    assert list(rivals_of_a_shared_error(letters, list(letters))) == ["บ"]
