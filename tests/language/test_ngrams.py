"""The n-gram engine against probabilities worked out by hand, and the test of language."""

import codecs

import numpy as np
import pytest

from detofu._language import fluency
from detofu._language.ngrams import HashedText, NgramTable

A, B, C, AB, UNLISTED = range(1, 6)
UNSEEN = 1 / 64
# Each n-gram's probability and backoff weight, as powers of one half.
COSTS = {A: (1, 1), B: (2, 3), AB: (1, 0)}
UNIGRAMS, BIGRAMS = [A, B, A, C], [UNLISTED, AB, UNLISTED, UNLISTED]  # of the text "abac"


def probabilities(interpolated, is_whole=None):
    keys, costs = np.array(list(COSTS), np.uint32), np.array(list(COSTS.values()), np.uint8)
    table = NgramTable(keys, costs, np.log(2), np.log(UNSEEN), interpolated)
    return np.exp(table.log_probabilities(HashedText([UNIGRAMS, BIGRAMS], is_whole)))


def test_a_backoff_table_uses_the_longest_ngram_that_it_has():
    assert probabilities(False) == pytest.approx([1 / 2, 1 / 2, 1 / 8 * 1 / 2, 1 / 2 * UNSEEN])


def test_an_interpolated_table_adds_the_shorter_ngrams():
    a, b = 1 / 2 + UNSEEN, 1 / 4 + UNSEEN
    assert probabilities(True) == pytest.approx([a, 1 / 2 + b / 2, a / 8, UNSEEN / 2])


def test_an_ngram_does_not_reach_into_the_text_before():
    is_whole = np.array([[True] * 4, [False] * 4])
    assert probabilities(False, is_whole) == pytest.approx([1 / 2, 1 / 4, 1 / 2, UNSEEN])


def test_prose_is_language_and_a_cipher_is_not():
    text = "the committee will meet again in the spring to discuss the new harbour"
    assert fluency.is_language(text.split(), fluency.PROSE)
    assert not fluency.is_language(codecs.encode(text, "rot13").split())
    assert not fluency.is_language([])
