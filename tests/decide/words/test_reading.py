"""Text comes from the pictures of its words, in the order in which it is typed."""

import unicodedata
from difflib import SequenceMatcher

import pytest

import detofu
from detofu._classify.glyphs import Predictions
from detofu._decide.glyphs import decide
from detofu._decide.words.verdicts import ScriptDecisions
from detofu._values import Decision, Guess
from detofu.values import DOUBTFUL, UNREAD
from tests.decide.words.passages import passage, text_of

# Words that each show a rule of their script.
TELLING = {
    "ar": ["الطلاب", "الجديدة", "بلغ 350 في"],  # lam-alef; Arabic yeh; a number in its place
    "fa": ["کتابخانه", "یک", "خریده"],  # Persian kaf and yeh
    "he": ["תלמידים רבים", "אל 350 ביום"],
    "hi": ["किताबें", "निर्माण", "कार्य", "होगा"],  # short i; reph; a vowel of two labels
    "bn": ["লোক", "দেশের", "পরিচালক"],  # a vowel on both sides, and those on the left
    "ta": ["பொது", "வேலை"],
    "te": ["ప్రతి", "ప్రజలు"],  # this face draws the subscript ra on the left
    "th": ["ประจำ", "น้ำ", "และ"],  # sara am, also under a tone mark; sara ae
    "bo": ["སློབ་མ་", "ཡོན་ཏན་"],
    "gu": ["વિશે", "કાર્ય", "લોકો"],
    "pa": ["ਕਿਤਾਬਾਂ", "ਇਸ"],
    "or": ["ଲୋକ", "ଦେଶର"],
    "kn": ["ವರ್ಷ", "ಮಕ್ಕಳು"],
    "ml": ["പ്രധാന", "ജോലി", "വർഷം"],
    "si": ["පොත්", "ප්\u200dරධාන"],
    "km": ["ច្រើន", "លោក"],
    "my": ["ကျောင်းသား", "ပြောသည်"],
    "lo": ["ຈຳນວນ", "ແລະ"],
    "am": ["ተማሪዎች", "ነው።"],
    "hy": ["գրադարանը", "ուսանողներ"],
    "ka": ["ქალაქის", "სტუდენტი"],
    "ur": ["شہر کا نیا", "نئی کتابیں"],  # Nastaliq, whose letters slope
}


def likeness(text, truth):
    texts = (unicodedata.normalize("NFC", each).strip() for each in (text, truth))
    return SequenceMatcher(None, *texts, autojunk=False).ratio()


@pytest.mark.parametrize("language", TELLING)
def test_a_font_without_a_map_is_read_with_no_language_given(language):
    text = detofu.extract_text(passage(language))
    assert [word for word in TELLING[language] if word not in text] == []
    assert likeness(text, text_of(language)) > 0.95


@pytest.mark.parametrize("kind", ["truetype", "type1", "type3-flipped"])
def test_the_kind_of_font_does_not_matter(kind):
    assert likeness(detofu.extract_text(passage("he", kind=kind)), text_of("he")) > 0.98


def test_a_lam_alef_of_two_crossing_glyphs_keeps_its_order():
    line = "لا شيء هنا ولا هناك"
    assert line in detofu.extract_text(passage("ar", f"{text_of('ar')}\n{line}"))


def test_kashida_is_left_out():
    stretched = text_of("ar").replace("الجديدة", "الجــديـدة").replace("الشهر", "الشــهر")
    text = detofu.extract_text(passage("ar", stretched))
    assert "الجديدة" in text
    assert "الشهر" in text


def test_a_half_form_and_a_stem_are_one_letter():
    """As the fonts that follow the typewriter draw them."""
    pieces = text_of("hi")
    for whole in ("शहर", "खुल", "गया", "भवन", "माण"):
        at = 2 if whole == "माण" else 0
        pieces = pieces.replace(whole, f"{whole[: at + 1]}्\u200dा{whole[at + 1 :]}")
    text = detofu.extract_text(passage("hi", pieces))
    assert [word for word in ("शहर", "गया", "भवन", "निर्माण") if word not in text] == []


def test_bold_that_is_printed_four_times_reads_as_plain():
    square = [(0.25, 0.25), (0, 0), (0.25, 0), (0, 0.25)]
    bold, plain = passage("hi", copies=square), passage("hi")
    assert detofu.extract_text(bold) == detofu.extract_text(plain)


def test_a_correction_takes_its_place_in_each_syllable(write):
    document = detofu.open(passage("hi"))
    [ka] = [glyph for glyph in document.fonts[0].glyphs.values() if glyph.text == "क"]
    corrections = write(
        "corrections.toml", f'version = 1\n[[glyph]]\nshape = "{ka.shape}"\ntext = "फ"\n'
    )
    text = detofu.extract_text(passage("hi"), corrections=corrections)
    assert "फिताबें" in text
    assert "फार्य" in text


@pytest.mark.parametrize("language", ["te", "bo"])
def test_every_word_of_low_confidence_is_warned_of(language):
    document = detofu.open(passage(language))
    doubtful = [word for word in document.pages[0].words if word.confidence < 0.9]
    warned = [each for each in document.findings if each.kind.startswith(("doubtful", "unread"))]
    assert sum(finding.count for finding in warned) >= len(doubtful)
    assert bool(warned) == bool(doubtful)


def test_a_sign_that_was_taken_for_a_foreign_letter_is_given_as_doubtful(monkeypatch):
    """The face has no signs, so its 5 stands in for one."""
    best = Predictions.best

    def sign(seen, glyph):
        guess = best(seen, glyph)
        return Guess("„", guess.likelihood) if guess and guess.text == "5" else guess

    def suspicious(*arguments, **options):
        unknown = Decision(UNREAD, 0, detofu.Reason.UNKNOWN_SHAPE)
        found = decide(*arguments, **options)
        monkeypatch.setattr(Predictions, "best", sign)
        return [unknown if each.text == "5" else each for each in found]

    monkeypatch.setattr("detofu._pipeline.decide", suspicious)
    monkeypatch.setattr(
        ScriptDecisions, "_is_left_alone", lambda self, g: self.lexicon.usual[g] == "5"
    )
    assert "„" in [glyph.text for glyph in detofu.open(passage("he")).fonts[0].uncertain]


def test_a_glyph_whose_words_are_unlike_the_language_is_doubtful():
    """All its words agree on one reading, so only the language can raise a doubt."""
    text = f"{text_of('ka')}\nჯქთ ხჯქ ბჯჯყ".replace("ჯერ ", "")
    words = detofu.open(passage("ka", text)).pages[0].words
    assert [word.confidence < DOUBTFUL for word in words[-4:]] == [False, True, True, True]
