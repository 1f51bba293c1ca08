"""Labels name what is drawn, and turn back into the text that was typed."""

import itertools
import math
import unicodedata

import numpy as np
import pytest

from detofu._classify.words import FOLDER
from detofu._decide.words import ctc
from detofu._language.word_ngrams import language
from detofu._scripts.registry import scripts, substituted
from tests.decide.words.passages import text_of

SCRIPTS = {"ar": "Arab", "he": "Hebr", "hi": "Deva", "bn": "Beng", "ta": "Taml", "te": "Telu",
           "th": "Thai", "bo": "Tibt"}  # fmt: skip


@pytest.mark.parametrize(("tag", "code"), SCRIPTS.items())
def test_text_comes_back_from_its_labels(tag, code):
    script, text = scripts()[code], unicodedata.normalize("NFC", text_of(tag))
    labels = script.labels(text)
    assert script.text(labels) == text
    assert script.text(substituted(labels, script.to_variant)) == text
    assert set(labels) <= {*script.alphabet, " ", "\n"}


@pytest.mark.parametrize(
    ("code", "text", "labels"),
    [
        ("Deva", "स्थिति", "िस्थित"),
        ("Deva", "कर्म", "कम\ue000"),
        ("Beng", "লোক", "েলাক"),
        ("Taml", "கொடு", "ெகாடு"),
        ("Thai", "น้ำ", "นํ้า"),
        ("Arab", "یک", "يک"),
    ],
)
def test_labels_are_in_the_order_of_the_ink(code, text, labels):
    assert scripts()[code].labels(text) == labels


def test_a_stem_completes_a_half_form_and_lengthens_a_letter():
    assert scripts()["Deva"].text("".join(["भ्", "ा", "ा", "र", "त"])) == "भारत"


def test_the_network_has_every_label():
    labels = (FOLDER / "labels.json").read_text("utf-8")
    assert all(set(script.alphabet) <= set(labels) for script in scripts().values())


@pytest.mark.parametrize(
    ("code", "tag", "word", "misspelt"),
    [
        ("Deva", "sa", "अस्मिन्", "अस्मिन"),
        ("Taml", "ta", "மக்கள்", "மக்கள"),
        ("Hebr", "he", "שלום", "שלוס"),
    ],
)
def test_a_language_knows_how_its_words_end(code, tag, word, misspelt):
    script = scripts()[code]
    right, wrong = language(tag, script).log_chances([script.labels(w) for w in (word, misspelt)])
    assert right > wrong


def test_a_spellings_likelihood_is_the_sum_over_its_paths():
    chances = np.random.default_rng(0).dirichlet([1, 1, 1], size=5)
    spellings = [[], [1], [1, 1], [1, 2, 1]]
    sums = np.zeros(len(spellings))
    for path in itertools.product(range(3), repeat=5):
        spelt = [label for label, _ in itertools.groupby(path) if label]
        if spelt in spellings:
            sums[spellings.index(spelt)] += math.prod(chances[range(5), path])
    assert np.exp(ctc.log_likelihoods([chances] * 4, spellings)) == pytest.approx(sums, rel=1e-4)
