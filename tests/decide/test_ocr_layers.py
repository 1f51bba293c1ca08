"""A hidden OCR layer is trusted, unless it is garbage."""

import subprocess
import sys

import pytest
from pikepdf import Dictionary, Name

import detofu
from detofu._pdf.to_unicode import cmap
from tests.builders import Builder
from tests.texts import ENGLISH, GREEK, JAPANESE, KOREAN, RUSSIAN, VIETNAMESE

SCAN = "q 600 0 0 800 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q"
LOOK_ALIKES = "B ceHT9l6pe 3aBoA BblnycTun 350 TOHH cTanu.\n3To Ha TpeTb 6onbwe, 4eM roAoM paHbLUe."


def scan(*pages, mapped=True, mode=3):
    builder, chars = Builder(), sorted(set("".join(pages)))
    codes = {char: bytes([0x80 + place]) for place, char in enumerate(chars)}
    font = Dictionary(Type=Name.Font, Subtype=Name.Type3, FontMatrix=[0.001, 0, 0, 0.001, 0, 0])
    font.FirstChar, font.LastChar, font.Widths = 0, 255, [500] * 256
    font.Encoding = Dictionary(Differences=[0x80, *[Name.Blank] * 128])
    font.CharProcs = Dictionary(Blank=builder.pdf.make_stream(b"500 0 d0"))
    if mapped:
        font.ToUnicode = builder.pdf.make_stream(cmap({c: char for char, c in codes.items()}))
    builder.resources.Font.F = font
    for text in pages:
        lines = (f"<{b''.join(map(codes.get, line)).hex()}> '" for line in text.split("\n"))
        builder.page(SCAN, f"BT /F 8 Tf 12 TL {mode} Tr 20 700 Td", *lines, "ET")
    return builder.bytes()


def garbage_pages(data):
    findings = detofu.open(data).findings
    return [page for each in findings if each.kind == "false ocr" for page in each.pages]


@pytest.mark.parametrize(
    "text",
    [
        ENGLISH,
        ENGLISH.upper(),
        ENGLISH.replace("ll", "Il").replace("ou", "0u"),
        " ".join(ENGLISH),
        "Why? Who knows! Is it so? Yes! Call #4 & ask ~ twice; it's Tom's <tom@mail>. " * 3,
        RUSSIAN,
        GREEK,
        VIETNAMESE,
        KOREAN,
        " ".join(JAPANESE),
        "ห้องอ่านหนังสือเปิดทุกวัน จนถึงหกโมงเย็น " * 3,
        "Maktaba hufunguliwa kila siku hadi saa kumi na mbili jioni.",
        "Оқу залы күн сайын алтыға дейін ашық. Мүшелер бір уақытта бес кітап ала алады.",
        "QX7-113B 1,204.50 ........ 17/03/2011\nZK9-2207 88,130.00 ........ 02/11/2012\n" * 3,
    ],
)
def test_a_sound_layer_stays_trusted(text):
    assert garbage_pages(scan(text)) == []


@pytest.mark.parametrize(
    "text",
    [
        LOOK_ALIKES,
        "Те сот ее те! оп Тиез4ау о 415си$5$ фе Базе. Тре усе аз ри оЁ ип фе пех тееНпя ш Магсв.",
        "".join("?" if char.isalpha() else char for char in RUSSIAN),
        "~;' .:;! ^~. l!;' ;;i ~-~ '\\. !i!; ,^' ;~1 <;. .'' i;~ !! ~~",
        RUSSIAN.encode("cp1251").decode("cp1252"),
        "".join(chr(ord(char) + 3) if char.isalpha() else char for char in ENGLISH),
    ],
)
def test_only_the_page_of_garbage_is_reported(text):
    assert garbage_pages(scan(ENGLISH, text)) == [2]
    assert [page.confidence for page in detofu.open(scan(ENGLISH, text)).pages] == [0.9, 0]


def test_a_sound_layer_says_that_it_is_from_ocr():
    document = detofu.open(scan("the tota1 loss"))
    assert [(each.kind, each.pages) for each in document.findings] == [("ocr layer", (1,))]
    assert {word.confidence for word in document.pages[0].words} == {0.9}
    assert {char.glyph.confidence for char in document.pages[0].chars} == {0.9}


def test_a_layer_that_has_lost_its_map_is_reported():
    assert garbage_pages(scan(ENGLISH, mapped=False)) == [1]


def test_visible_text_is_not_judged_by_its_language():
    assert garbage_pages(scan(LOOK_ALIKES, mode=0)) == []


@pytest.mark.parametrize("words", [["check"], ["text", "--strict"]])
def test_garbage_fails_check_and_strict(words, tmp_path):
    (file := tmp_path / "scan.pdf").write_bytes(scan(LOOK_ALIKES))
    done = subprocess.run(
        [sys.executable, "-m", "detofu", *words, file], capture_output=True, check=False
    )
    assert done.returncode == 6
    assert b"hidden text layer" in done.stdout + done.stderr
