"""Entries for words, which version 3 of the corrections file adds."""

import hashlib
import io
import json
import pickle
import random
import shutil
import subprocess
from pathlib import Path

import pikepdf
import pytest

import detofu
from tests.builders import Builder, broken, healthy
from tests.builders.documents import saved
from tests.decide.words.passages import passage, text_of
from tests.repair.readers import flat, pdfium_text, pixels

TEXT = "Sales rose on no day\nand sales fell on one"


def key_of(data, text):
    return next(word.key for word in detofu.open(data).pages[0].words if word.text == text)


@pytest.fixture
def entries(write):
    """Write a file that corrects the given words of a PDF."""

    def entries(data, changes, more=""):
        words = (
            f'[[word]]\nkey = "{key_of(data, old)}"\ntext = "{new}"\n'
            for old, new in changes.items()
        )
        return write("c.toml", f"version = 3\n{''.join(words)}{more}")

    return entries


def test_a_key_is_a_digest_of_the_shapes_and_never_changes(command, write):
    """Users store keys. If this fails, their files have stopped working."""
    page = detofu.open(data := broken("serif", TEXT)).pages[0]
    shapes = " ".join(char.glyph.shape for char in page.chars[:5])
    assert (
        page.words[0].key == hashlib.sha256(shapes.encode()).hexdigest()[:16] == "6efa2d2bd4fcca16"
    )
    assert key_of(passage("hi"), "फिर") == "ac9d8e3c77a3add2"
    assert key_of(passage("ar"), "المكتبة") == "9b728d25ae82d8b3"
    printed = json.loads(command("text", "--json", write("a.pdf", data)).out)["pages"][0]["words"]
    assert [word["key"] for word in printed] == [word.key for word in page.words]
    assert pickle.loads(pickle.dumps(page.words)) == page.words


def test_a_word_in_a_font_that_is_not_embedded_has_no_key():
    builder = Builder()
    builder.resources.Font.F = pikepdf.Object.parse(b"<</Subtype/Type1/BaseFont/Helvetica>>")
    builder.page("BT /F 10 Tf 40 700 Td (Sales) Tj ET")
    assert [(w.text, w.key) for w in detofu.open(builder.bytes()).pages[0].words] == [
        ("Sales", None)
    ]


def test_a_raised_digit_makes_another_key():
    builder = Builder()
    font = builder.font("serif", "102 is").map(builder.pdf)
    raised = f"{font.string('102 is 10')} Tj {font.resource} 6 Tf 4 Ts {font.string('2')} Tj"
    builder.page(f"BT {font.resource} 10 Tf 40 700 Td {raised} ET")
    assert key_of(builder.bytes(), "102") != key_of(builder.bytes(), "10²")


@pytest.mark.parametrize("new", ["in", "upon", "o", "n", "o n", "Ω"])
@pytest.mark.parametrize("make", [broken, healthy])
def test_that_word_changes_and_no_other_in_every_output(make, new, entries):
    file = entries(broken("serif", "on", seed=3), {"on": new})
    document = detofu.open(data := make("serif", TEXT), corrections=file)
    page, wanted = document.pages[0], TEXT.replace(" on ", f" {new} ")
    assert (page.text, document.findings) == (f"{wanted}\n", [])
    for form in ("layout", "paragraphs", "markdown"):
        assert document.extract_text(**{form: True}).split() == wanted.split()
    assert flat("".join(char.text for char in page.chars)) == flat(wanted)
    before = detofu.open(data).pages[0].words
    assert [(w.key, w.box) for w in page.words] == [(w.key, w.box) for w in before]
    assert (page.words[2].text, page.words[2].confidence) == (new, 1)
    repaired = document.to_bytes()
    assert pdfium_text(repaired).split() == detofu.extract_text(repaired).split() == wanted.split()
    assert pixels(repaired) == pixels(data)


def test_it_holds_in_a_table(entries):
    builder, rows = Builder(), [["Port", "Tons"], ["Oslo", "350"], ["Lisbon", "72"], ["Cork", "9"]]
    font = builder.font("serif", "".join(map("".join, rows))).map(builder.pdf)
    builder.page(*(
        f"{35 + 90 * x} {695 - 20 * y} 90 20 re S "
        f"{builder.show(font, cell, 40 + 90 * x, 700 - 20 * y)}"
        for y, row in enumerate(rows)
        for x, cell in enumerate(row)
    ))  # fmt: skip
    file = entries(data := builder.bytes(), {"Lisbon": "Lyon", "350": "3,500"})
    [table] = detofu.open(data, corrections=file).pages[0].tables
    assert [list(row) for row in table.rows[1:3]] == [["Oslo", "3,500"], ["Lyon", "72"]]


@pytest.mark.parametrize("glyph_text", ["0", " ", ""])
def test_a_word_outranks_its_glyphs(glyph_text, entries):
    data = broken("serif", "rose to rise")
    shape = detofu.open(data).pages[0].chars[1].glyph.shape
    file = entries(data, {"rose": "ruse"}, f'[[glyph]]\nshape = "{shape}"\ntext = "{glyph_text}"')
    words = detofu.extract_text(data, corrections=file).split()
    assert words == ["ruse", f"t{glyph_text}".strip(), "rise"]


def test_a_correction_replaces_the_actual_text_over_its_word(entries):
    builder = Builder()
    font = builder.font("serif", "box fix").map(builder.pdf)
    span = f"/Span <</ActualText (ks)>> BDC {font.string('x')} Tj EMC"
    shown = f"{font.string('bo')} Tj {span} {font.string(' fi')} Tj {span}"
    builder.page(f"BT {font.resource} 10 Tf 40 700 Td {shown} ET")
    document = detofu.open(data := builder.bytes(), corrections=entries(data, {"boks": "bugs"}))
    assert document.pages[0].text == "bugs fiks\n"
    assert pdfium_text(document.to_bytes()).split() == ["bugs", "fiks"]


@pytest.mark.parametrize("language", ["hi", "ar", "he", "ta"])
def test_random_corrections_hold_in_the_text_and_in_a_repair(language, write):
    data, chance = passage(language), random.Random(0)
    words = detofu.open(data).pages[0].words
    letters = sorted(filter(str.isalpha, set(text_of(language))))
    texts = {}
    for word in chance.sample([word for word in words if len(word.text) > 3], 9):
        at, removed, added = chance.randrange(3), chance.randrange(2), chance.randrange(3)
        texts[word.key] = (
            word.text[:at] + "".join(chance.sample(letters, added)) + word.text[at + removed :]
        )
    spelt = "".join(f'[[word]]\nkey = "{key}"\ntext = "{text}"\n' for key, text in texts.items())
    document = detofu.open(data, corrections=write("c.toml", f"version = 3\n{spelt}"))
    wanted = [texts.get(word.key, word.text) for word in words]
    assert document.extract_text().split() == wanted
    assert set(texts.values()) <= set(detofu.extract_text(document.to_bytes()).split())
    assert pixels(document.to_bytes()) == pixels(data)


UNIFONT = Path(detofu.__file__).parent / "_report/glyph_sheet/unifont.otf"
HEBREW = "מכרנו טונות של ברזל"


@pytest.mark.parametrize("shown", ["{} Tj", "[{}] TJ", "12 TL {}'", '0 0 {}"'])
@pytest.mark.parametrize("literal", [False, True])
def test_a_repair_splits_a_right_to_left_string_around_the_corrected_letter(
    shown, literal, entries
):
    builder = Builder()
    font = builder.font(UNIFONT, HEBREW).map(builder.pdf)
    string = font.string("לזרב לש תונוט ונרכמ")
    if literal:
        codes = bytes.fromhex(string[1:-1])
        string = "({})".format("\\\n".join(f"\\{code:03o}" for code in codes))
    builder.page(f"BT {font.resource} 10 Tf 40 700 Td {shown.format(string)} ET")
    file = entries(data := builder.bytes(), {"טונות": "טובות", "ברזל": "ברז"})
    repaired = detofu.open(data, corrections=file).to_bytes()
    wanted = {"מכרנו", "טובות", "של", "ברז"}
    assert (
        set(detofu.extract_text(repaired).split()) == set(pdfium_text(repaired).split()) == wanted
    )
    assert pixels(repaired) == pixels(data)
    if shutil.which("pdftotext"):
        copied = subprocess.check_output(["pdftotext", "-", "-"], input=repaired).decode()
        assert all(word in copied for word in wanted)


def test_a_repair_warns_of_right_to_left_letters_that_share_a_glyph(entries, tmp_path, caplog):
    builder = Builder()
    builder.page(builder.show(builder.font(UNIFONT, HEBREW).map(builder.pdf), HEBREW[::-1]))
    file = entries(data := builder.bytes(), {"ברזל": "ברזלים", "של": "על"})
    detofu.repair(data, target := tmp_path / "b.pdf", corrections=file)
    assert {"ברזלים", "על"} <= set(pdfium_text(target.read_bytes()).split())
    assert "will miscopy 1 word" in caplog.text


def test_a_correction_in_a_repaired_file_outranks_the_word_reader(entries):
    """The map is removed again, so that the word reader distrusts the font's /ActualText."""
    data = passage("ar")
    old = max(detofu.extract_text(data).split(), key=len)
    new = f"{old[:2]}ظ{old[3:]}"
    repaired = detofu.open(data, corrections=entries(data, {old: new})).to_bytes()
    pdf = pikepdf.open(io.BytesIO(repaired))
    for font in pdf.pages[0].Resources.Font.values():
        del font.ToUnicode
    assert new in detofu.extract_text(saved(pdf)).split()


def test_a_repaired_file_is_repaired_again_for_another_text(entries):
    data = broken("serif", TEXT)
    once = detofu.open(data, corrections=entries(data, {"day": "way"})).to_bytes()
    twice = detofu.open(once, corrections=entries(data, {"day": "days"})).to_bytes()
    assert "no days" in pdfium_text(twice)


def test_a_file_is_reported_only_if_neither_a_word_nor_a_glyph_matches(entries):
    elsewhere = '[[glyph]]\nshape = "0123456789abcdef"\ntext = "a"'
    file = entries(broken("serif", TEXT), {"day": "way"}, elsewhere)
    assert detofu.open(broken("serif", "no day"), corrections=file).findings == []
    [finding] = detofu.open(broken("serif", "Sales rose"), corrections=file).findings
    assert (finding.kind, finding.count) == ("unmatched correction", 2)


SOUND = 'version = 3\n[[word]]\nkey = "0123456789abcdef"\ntext = "a"\n'


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SOUND.replace("= 3", "= 2"), r"\[\[word\]\] needs version = 3"),
        (SOUND + '[[word]]\ntext = "b"', r"word entry 2 \(line 5\): it has no key"),
        (SOUND.replace("abcdef", ""), "16 hexadecimal digits, from `detofu text --json`"),
        (SOUND.replace('"a"', '" "'), "text is empty"),
        (SOUND.replace("key", "shape"), "'shape' is not one of key, text"),
        (SOUND.replace("[[word]]", "[word]"), "'word' is out of place"),
    ],
)
def test_a_bad_entry_is_named(content, message, write, ledger):
    with pytest.raises(detofu.InputError, match=f"c.toml: .*{message}"):
        detofu.open(ledger, corrections=write("c.toml", content))
