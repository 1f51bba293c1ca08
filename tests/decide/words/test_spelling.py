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
           "th": "Thai", "bo": "Tibt", "gu": "Gujr", "pa": "Guru", "or": "Orya", "kn": "Knda",
           "ml": "Mlym", "si": "Sinh", "km": "Khmr", "my": "Mymr", "lo": "Laoo", "am": "Ethi",
           "hy": "Armn", "ka": "Geor"}  # fmt: skip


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


@pytest.mark.parametrize(
    ("code", "text", "labels"),
    [
        ("Gujr", "કીર્તિ", "કીિત\ue003"),
        ("Gujr", "ઓછું", "અાેછું"),
        ("Guru", "ਪ੍ਰਿੰਸ", "ਿਪ੍ਰੰਸ"),
        ("Guru", "ਇਹ", "ਿੲਹ"),
        ("Orya", "କୌଣସି", "େକୗଣସି"),
        ("Orya", "କାର୍ଯ୍ୟ", "କାଯ୍ୟ\ue004"),
        ("Orya", "ସ୍ୱର", "ସ୍ବର"),
        ("Knda", "ಕೀರ್ತಿ", "ಕ\u0cbf\u0cd5ತಿ\ue005"),
        ("Knda", "ಕ್ಷೇತ್ರ", "ಕೆ್ಷ\u0cd5ತ್ರ"),
        ("Mlym", "പ്രേമം", "േ\ue006പമം"),
        ("Mlym", "ദ്വൈതം", "െെദ്വതം"),
        ("Sinh", "ප්\u200dරේම", "ෙප\ue007්ම"),
        ("Sinh", "විද්\u200dයා", "විද\ue008ා"),
        ("Sinh", "බෞද්ධ", "ෙබෟද්ධ"),
        ("Khmr", "ក្រោម", "េ\ue00bកាម"),
        ("Khmr", "ស្ត្រី", "\ue00bស្តី"),
        ("Khmr", "ដំណើរ", "ដំេណីរ"),
        ("Khmr", "ស៊ី", "សុី"),
        ("Khmr", "កណ្ដាល", "កណ្តាល"),
        ("Mymr", "ကြောင\u1037\u103a", "ေြကာင\u103a\u1037"),
        ("Mymr", "အင်္ဂါ", "အဂ\ue00cါ"),
        ("Laoo", "ນ້ຳ", "ນ\u0ecd\u0ec9າ"),
    ],
)
def test_labels_turn_back_into_typed_order(code, text, labels):
    assert scripts()[code].labels(text) == labels
    assert scripts()[code].text(labels) == text
    assert set(labels) <= set(scripts()[code].letters)


@pytest.mark.parametrize(
    ("code", "typed", "text"),
    [
        ("Mlym", "അവന്\u200d", "അവൻ"),
        ("Mlym", "സ്\u200cകോർ", "സ്കോർ"),
        ("Khmr", "ស្រ្តី", "ស្ត្រី"),
        ("Geor", "ᲗᲐᲕᲘ", "თავი"),
    ],
)
def test_other_ways_to_type_a_word_come_back_as_the_usual_one(code, typed, text):
    assert scripts()[code].text(scripts()[code].labels(typed)) == text


@pytest.mark.parametrize(
    ("code", "claim", "labels"),
    [
        ("Sinh", "්\u200dය", "\ue008"),
        ("Laoo", "ໜ", "ໜ"),
        ("Armn", "և", "և"),
        ("Knda", "ರ್", "\ue005"),
    ],
)
def test_a_true_claim_agrees_with_its_glyphs_labels(code, claim, labels):
    assert labels in scripts()[code].ways_to_draw(claim)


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
