"""Made-up words in scripts, and with letters, that the recogniser cannot read."""

import random
from pathlib import Path

import pytest

import detofu
from detofu.values import DOUBTFUL, UNREAD
from tests.builders import broken, face, healthy
from tests.texts import ENGLISH, as_read

FOLDER = Path(__file__).parent.parent / "faces" / "alphabets"
LOOKALIKE_SCRIPTS = ["cherokee", "coptic", "deseret", "lisu", "lycian", "tifinagh"]
LATIN, ENCLOSED = FOLDER / "latin.ttf", FOLDER / "enclosed.ttf"


def made_up(script, seed, lines=6):
    """The script's face, and lines of eight words in it."""
    path, chance = FOLDER / f"{script}.ttf", random.Random(seed)
    letters = [chr(point) for point in sorted(face(path).names) if chr(point).isalpha()]

    def word():
        return "".join(chance.choices(letters, k=chance.randint(2, 6)))

    return path, "\n".join(" ".join(word() for _ in range(8)) for _ in range(lines))


def glyphs_of(data):
    return {glyph.text: glyph for glyph in detofu.open(data).fonts[0].glyphs.values()}


@pytest.mark.parametrize(("seed", "lines"), [(1, 6), (2, 1)])
@pytest.mark.parametrize(
    "script", [*LOOKALIKE_SCRIPTS, "latin", "tirhuta", "kannada", "syriac", "thaana"]
)
def test_every_letter_of_a_true_map_comes_back(script, seed, lines):
    path, text = made_up(script, seed, lines)
    document = detofu.open(healthy(path, text))
    assert sorted("".join(document.pages[0].text.split())) == sorted("".join(text.split()))
    assert document.warnings == []


@pytest.mark.parametrize("script", LOOKALIKE_SCRIPTS)
def test_a_broken_font_in_an_unknown_script_is_unread(script):
    document = detofu.open(broken(*made_up(script, seed=1)))
    assert UNREAD in document.pages[0].text
    assert not any(map(str.isalnum, document.pages[0].text))
    assert document.warnings


def test_lisu_that_has_only_latin_shapes_keeps_its_map():
    text = "ꓐꓑꓓꓔ ꓖꓗꓙꓚ ꓜꓝꓟꓠ ꓡꓢꓣꓦ ꓧꓪꓫꓬ ꓮꓰꓲꓳꓴ"
    assert detofu.extract_text(healthy(FOLDER / "lisu.ttf", text)) == as_read(text)


@pytest.mark.parametrize("first", "Ꭰɐ", ids=["Cherokee", "phonetic letters"])
def test_english_is_not_passed_off_as_letters_that_we_cannot_read(first):
    letters = sorted(set(filter(str.isalpha, ENGLISH)))
    lies = {letter: chr(ord(first) + n) for n, letter in enumerate(letters)}
    assert detofu.extract_text(healthy("serif", ENGLISH, but=lies)) == as_read(ENGLISH)


def test_a_flourish_does_not_make_a_plain_letter_a_phonetic_one():
    assert detofu.extract_text(healthy(LATIN, "ɓirch", but={"ɓ": "b"})) == as_read("birch")


def test_a_true_rare_letter_outlives_a_map_that_is_false_elsewhere():
    text = "the old word seƀun stood for seven"
    lies = {char: chr(ord(char) + 3) for char in "theoldwrsunf"}
    assert detofu.extract_text(healthy(LATIN, text, but=lies)) == as_read(text)


def test_a_rare_letter_without_a_map_casts_doubt_on_its_reading():
    read = glyphs_of(broken(LATIN, "the old word seƀun stood for seven")).values()
    [doubtful] = (glyph for glyph in read if glyph.confidence < DOUBTFUL)
    assert doubtful.runners_up[0][0] == "ƀ"


@pytest.mark.parametrize("text", ["⓪①②③", "ⓃⓄⓅ", "⓿❶❷"])
def test_a_series_is_read_whole(text):
    assert detofu.extract_text(broken(ENCLOSED, text)) == as_read(text)
