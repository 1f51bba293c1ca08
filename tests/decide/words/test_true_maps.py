"""The reader overrules a claim only on evidence against it, and reads only its own scripts."""

import io
import re
from dataclasses import replace
from string import ascii_letters

import pikepdf
import pytest

import detofu
from detofu._scripts.properties import script
from detofu._scripts.registry import scripts
from detofu._values import Decision
from detofu.values import UNREAD
from tests.builders.documents import saved
from tests.builders.fonts import Glyph
from tests.builders.shaping import Mark, ShapingFace, typeset
from tests.decide.words.alphabets import ALPHABETS, made_up, printed
from tests.decide.words.passages import FACES, face, passage, text_of
from tests.decide.words.test_reading import likeness


@pytest.mark.parametrize("name", ALPHABETS)
def test_a_true_map_stands_in_any_script(name):
    text = made_up(name)
    document = detofu.open(printed(name, text, mapped=True))
    assert document.extract_text().strip() == text
    assert [font.status for font in document.fonts] == ["healthy"]


def test_a_rare_letter_stands_among_real_words():
    """The reader takes the obsolete kho khuat and kho khon for kho khai and kho khwai."""
    text = "ฃวด ฃอง ฅน ฅอ ฃอ ฅวาม ฃาย ฅง\nการ เวลา โรง งาน ทาง ราย มาก ภาษา ไทย ประเทศ อาหาร ตลาด"
    assert detofu.extract_text(printed("noto-thai", text, mapped=True)).strip() == text


@pytest.mark.parametrize("name", ["noto-grantha", "noto-modi", "noto-tai-viet"])
def test_a_broken_font_in_another_script_is_reported_and_not_read_as_a_neighbour(name):
    document = detofu.open(printed(name, made_up(name)))
    assert set(map(script, document.extract_text())).isdisjoint({"Taml", "Deva", "Thai"})
    assert "unknown script" in [finding.kind for finding in document.findings]


def test_latin_that_unclear_shapes_could_not_refute_is_unread_if_it_is_no_language(monkeypatch):
    """The glyph recogniser contradicts no claim in a typeface that is very strange to it."""

    def believing(document, *arguments, **options):
        return [Decision(glyph.given.text, 1, detofu.Reason.KEPT) for glyph in document.glyphs]

    monkeypatch.setattr("detofu._pipeline.decide", believing)
    as_latin = dict(zip(ALPHABETS["noto-modi"][1], ascii_letters, strict=False))
    pdf = printed("noto-modi", made_up("noto-modi"), mapped=True, lies=as_latin)
    text = detofu.extract_text(pdf)
    assert text.count(UNREAD) > 4 * sum(map(str.isalpha, text))


def test_a_fluent_reading_overrules_a_map_that_claims_another_script():
    as_armenian = {chr(0x5D0 + n): chr(0x561 + n) for n in range(27)}
    pdf = passage("he", mapped=True, lies=as_armenian)
    assert likeness(detofu.extract_text(pdf), text_of("he")) > 0.98


def test_trust_maps_keeps_every_entry_of_a_map_with_gaps():
    as_armenian = {chr(0x5D0 + n): chr(0x561 + n) for n in range(10, 27)}
    gaps = {chr(0x5D0 + n): "" for n in range(10)}
    text = detofu.extract_text(passage("he", mapped=True, lies=as_armenian | gaps), trust_maps=True)
    for letter, claimed in as_armenian.items():
        assert (text.count(claimed), text.count(letter)) == (text_of("he").count(letter), 0)


def with_actual_text(pdf, text, word, texts):
    """Put an /ActualText over single glyphs of a word in the first line."""
    opened = pikepdf.open(io.BytesIO(pdf))
    content = opened.pages[0].Contents
    steps = re.split(rb"(?<=Tj)", content.read_bytes())
    start = len(face("devanagari").line(text[: text.index(word)]))
    for at, said in texts.items():
        before, show = steps[start + at].rsplit(b"Tm", 1)
        string = ("\ufeff" + said).encode("utf-16-be").hex().encode()
        steps[start + at] = b"%sTm /Span <</ActualText <%s>>> BDC %s EMC" % (before, string, show)
    content.write(b"".join(steps))
    return saved(opened)


def test_a_word_stands_whose_map_and_actual_text_are_true_only_together():
    """The short i is drawn first and mapped to ra, so the ra has the i as its /ActualText."""
    text = "परिसर " + text_of("hi")
    pdf = with_actual_text(passage("hi", text, mapped=True), text, "परिसर", {2: "ि"})
    document = detofu.open(pdf)
    assert document.extract_text().startswith("परिसर शहर")
    assert document.pages[0].words[0].confidence > 0.9


def test_a_kashida_that_is_mapped_to_a_latin_letter_is_left_out():
    stretched = text_of("ar")
    for word in ("المكتبة", "الصباح", "الكتب", "الجديدة", "الشهر", "العمل"):
        stretched = stretched.replace(word, f"{word[:3]}ــــ{word[3:]}")
    pdf = passage("ar", stretched, mapped=True, lies={"ـ": "a"})
    assert detofu.extract_text(pdf).strip() == text_of("ar")


def test_a_persian_yeh_that_is_mapped_to_the_arabic_one_within_words_is_put_right():
    """The two share those glyphs, so the page is the same whichever was typed."""
    typed = re.sub(r"ی\B", "ي", text_of("fa"))
    assert detofu.extract_text(passage("fa", typed, mapped=True)).strip() == text_of("fa")


class LegacyFace(ShapingFace):
    """The pen stops short of each wide letter's end, and a blank takes it the rest of the way."""

    FILLER, SHORT_BY = "~", 250

    def __getitem__(self, key):
        if key == self.FILLER:
            return Glyph([], self.SHORT_BY)
        glyph = super().__getitem__(key)
        is_wide = bool(glyph.outline) and glyph.advance > 2 * self.SHORT_BY
        return replace(glyph, advance=glyph.advance - self.SHORT_BY * is_wide)

    def line(self, text):
        marks = []
        for mark in super().line(text):
            marks.append(mark)
            if (advance := self[mark.key].advance) != super().__getitem__(mark.key).advance:
                marks.append(Mark(self.FILLER, mark.x + advance / 1000, mark.y, ""))
        return marks


def test_a_blank_under_the_ink_of_its_letter_is_no_space():
    document = detofu.open(typeset(LegacyFace(FACES / "devanagari.ttf"), text_of("hi")))
    text = document.extract_text()
    assert len(text.split()) == len(text_of("hi").split())
    assert likeness(text, text_of("hi")) > 0.97
    assert detofu.extract_text(document.to_bytes()) == text


def test_a_small_font_is_doubted_for_several_lies_that_each_stand_in_one_word():
    text = "فتحت المكتبة أبوابها\nوجاء الطلاب لقراءة\nبلغ الشهر"
    pdf = passage("ar", text, mapped=True, lies={"ح": "س", "ج": "ك", "ش": "ع", "ط": "ن"})
    assert detofu.extract_text(pdf).strip() == text


@pytest.mark.parametrize("language", ["lo", "am", "hy", "ka"])
def test_a_true_map_of_prose_is_healthy(language):
    document = detofu.open(passage(language, mapped=True))
    assert [font.status for font in document.fonts] == ["healthy"]
    assert likeness(document.extract_text(), text_of(language)) > 0.99


@pytest.mark.parametrize("language", ["gu", "pa", "or", "kn", "ml", "si", "km", "my"])
def test_a_map_that_deals_letters_to_moved_glyphs_is_caught(language):
    """Microsoft Word writes such maps."""
    document = detofu.open(passage(language, mapped=True))
    assert [font.status for font in document.fonts] == ["false map"]
    assert likeness(document.extract_text(), text_of(language)) > 0.95


def test_a_true_map_keeps_its_choice_among_spellings_that_are_drawn_alike():
    """Subscript da and ta are one drawing, and the reader gives ta under this letter."""
    khmer = scripts()["Khmr"]
    assert khmer.spelt_as(khmer.text("េស្ត"), given="េស្ដ") == "ស្ដេ"
    assert khmer.spelt_as(khmer.text("េណ្ត"), given="េណ្ត") == "ណ្តេ"


def test_a_map_that_names_unused_letters_in_prose_is_false():
    """Some fonts' maps are off by a few code points, and so name Pali letters or none."""
    lies = {"ນ": "\u0e8c", "ປ": "\u0e8e", "ທ": "\u0e8b", "ກ": "\u0e86"}
    words = "ການ ປະເທດ ນັກຮຽນ ທຸກ ວັນ ປີ ໃນ ກັບ ເປັນ ທາງ ບ້ານ ງານ ກ່ອນ ນີ້ ທີ່ ປະຊາຊົນ"
    text = f"{text_of('lo')}\n{words}"
    assert likeness(detofu.extract_text(passage("lo", text, mapped=True, lies=lies)), text) > 0.97
