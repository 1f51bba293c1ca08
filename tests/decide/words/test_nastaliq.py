"""Nastaliq keeps its lines and its words, though it slopes and its spaces are narrow or absent."""

from dataclasses import replace

import pikepdf
import pytest

import detofu
from detofu._decide.words.segmentation import Unit, word_starts
from detofu._language.word_ngrams import language
from detofu._scripts.registry import scripts
from tests.builders.documents import Builder
from tests.builders.shaping import ShapingFace, typeset
from tests.decide.words.passages import FACES, face, passage, text_of
from tests.decide.words.test_reading import likeness

ARABIC = scripts()["Arab"]


class Respaced(ShapingFace):
    """It draws no space glyph, and leaves a gap of `width` ems, as TeX does."""

    def __init__(self, width):
        super().__init__(FACES / "nastaliq.ttf")
        self.width = width

    def line(self, text):
        marks, pen = [], 0
        for word in reversed(text.split()):
            space, *own = super().line(f"{word} ")  # the space is leftmost, and marks the start
            end = super().line(f" {word}")[-1].x
            start = super().line("  ")[1].x
            marks += [replace(mark, x=mark.x - start + pen) for mark in own]
            assert space.said == " "
            pen += end + self.width
        return marks


def word_counts(text):
    return [len(line.split()) for line in text.strip().split("\n")]


def test_sloping_words_and_their_dots_stay_on_their_lines():
    assert word_counts(detofu.extract_text(passage("ur"))) == word_counts(text_of("ur"))


def test_a_gap_too_narrow_for_other_type_is_a_space():
    typed = text_of("ur").replace("پڑھنے ", "")  # this face kerns it wider than the gap
    text = detofu.extract_text(typeset(Respaced(0.08), typed))
    assert word_counts(text) == word_counts(typed)
    assert likeness(text, typed) > 0.9


def test_true_actual_text_stays_whole():
    """LibreOffice maps a letter to one of its pieces, and puts /ActualText around them all."""
    builder, lines = Builder(), text_of("ur").split("\n")
    shaped = [face("nastaliq").line(line) for line in lines]
    marks = [mark for line in shaped for mark in line]
    font = builder.font(face("nastaliq"), "".join(mark.key for mark in marks))
    font.map(builder.pdf, {mark.key: mark.said or None for mark in reversed(marks)})
    content = []
    for number, line in enumerate(shaped):
        for mark in line:
            if mark.said:
                said = pikepdf.String(mark.said).unparse().decode("latin-1")
                content.append("EMC" * bool(content) + f" /Span <</ActualText {said}>> BDC")
            x, y = 20 + 12 * mark.x, 700 - 30 * number + 12 * mark.y
            content.append(builder.show(font, mark.key, x, y, size=12))
    builder.page(*content, "EMC")
    assert detofu.extract_text(builder.bytes()).strip() == text_of("ur")


def test_a_repair_keeps_the_words_apart():
    """A map has one entry for a dot that serves several letters, so a few may change."""
    text = detofu.extract_text(detofu.open(passage("ur")).to_bytes())
    assert word_counts(text) == word_counts(text_of("ur"))
    assert likeness(text, text_of("ur")) > 0.95


def spaced(ligatures, gaps):
    """The text of glyphs that are whole ligatures, as in the fonts of InPage."""
    units = [
        Unit(0, [], ARABIC.labels(ligature), gap)
        for ligature, gap in zip(ligatures, [9, *gaps], strict=True)
    ]
    starts = word_starts(units, language("ur-Aran", ARABIC))
    return "".join(" " * start + each for each, start in zip(ligatures, starts, strict=True))[1:]


@pytest.mark.parametrize("gap", [0, 0.03])
def test_words_with_no_gaps_between_them_are_found_by_the_language(gap):
    ligatures = "حکو مت نے لو گو ں کے لیے نئی سڑ کیں بنا ئی ہیں".split()
    gaps = [gap + 0.2 * ligature.startswith("گ") for ligature in ligatures[1:]]  # kerned, no space
    assert spaced(ligatures, gaps) == "حکومت نے لوگوں کے لیے نئی سڑکیں بنائی ہیں"


def test_gaps_that_prove_sound_outrank_the_language():
    assert spaced("یہ لو گو ں کے نا م".split(), [0.1, 0.1, 0, 0.1, 0.1, 0]) == "یہ لو گوں کے نام"
