import pytest
from pikepdf import Name

import detofu
from tests.builders import Builder, broken, face
from tests.builders.fonts import Face
from tests.texts import ENGLISH, FIGURES, JAPANESE, as_read


def entry(glyph, text, *more):
    return "\n".join(["[[glyph]]", f'shape = "{glyph.shape}"', f'text = "{text}"', *more, ""])


def glyph_of(data, text):
    return next(char.glyph for char in detofu.open(data).pages[0].chars if char.text == text)


def test_a_file_of_version_1_still_applies(ledger, write):
    """The key of a shape is stored by users. If this fails, their files have stopped working."""
    stored = write("c.toml", 'version = 1\n[[glyph]]\nshape = "9cc5bceec6de2dc4"\ntext = "八"\n')
    glyph = detofu.open(ledger, corrections=stored).fonts[0].glyphs[0x1B]
    assert (glyph.text, glyph.confidence, glyph.reason) == ("八", 1, "corrected")


@pytest.mark.parametrize("kind", ["cid-cff", "truetype", "type3", "type3-bitmap"])
def test_a_correction_carries_over_to_another_subset(kind, write):
    file = write(
        "c.toml", "version = 1\n" + entry(glyph_of(broken("serif", ENGLISH, kind), "6"), "§")
    )
    later = broken("serif", FIGURES, kind, seed=1)
    assert detofu.extract_text(later, corrections=file) == as_read(FIGURES.replace("6", "§"))


class OneBar(Face):
    def __getitem__(self, char):
        return super().__getitem__("l" if char == "I" else char)


@pytest.fixture
def one_bar():
    return OneBar(face("hei").path)


def test_correcting_one_of_two_glyphs_with_one_outline_leaves_the_other(one_bar, write):
    data = broken(one_bar, ENGLISH)
    assert glyph_of(data, "l").shape == glyph_of(data, "I").shape
    file = write("c.toml", "version = 1\n" + entry(glyph_of(data, "l"), "1", 'was = "l"'))
    later = broken(one_bar, ENGLISH, seed=1)
    assert detofu.extract_text(later, corrections=file) == as_read(ENGLISH.replace("l", "1"))
    only_the_other = "It was made in India, Iran and Iraq. I saw it."
    assert detofu.extract_text(broken(one_bar, only_the_other), corrections=file) == as_read(
        only_the_other
    )


def test_an_ambiguous_correction_is_not_guessed_at(one_bar, write):
    data = broken(one_bar, ENGLISH)
    document = detofu.open(
        data, corrections=write("c.toml", "version = 1\n" + entry(glyph_of(data, "l"), "1"))
    )
    assert document.pages[0].text == f"{ENGLISH}\n"
    assert "several glyphs have the shape" in document.warnings[0]


def test_files_merge_and_the_later_holds(write):
    data = broken("serif", "Sales 75")
    seven, five = glyph_of(data, "7"), glyph_of(data, "5")
    first = write("a.toml", "version = 1\n" + entry(seven, "A") + entry(five, "B"))
    second = write("b.toml", ("\ufeffversion = 1\n" + entry(five, "C")).replace("\n", "\r\n"))
    assert detofu.extract_text(data, corrections=[first, second]) == as_read("Sales AC")


SOUND = 'version = 1\n[[glyph]]\nshape = "0123456789abcdef"\ntext = "a"\n'


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (SOUND + '\n[[glyph]]\ntext = "b"', r"entry 2 \(line 6\): it has no shape"),
        (SOUND.replace('"a"', "8"), r"entry 1 \(line 2\): text must be in quotes"),
        (SOUND.replace("text", "txet"), "'txet' is not one of"),
        (SOUND.replace("abcdef", ""), "16 hexadecimal digits"),
        (SOUND.replace('"a"', "“a”"), "not valid TOML.*line 4"),
        (SOUND.replace("glyph", "glyphs"), "'glyphs' is out of place"),
        (SOUND.replace("version = 1", "version = 4"), "needs a newer detofu"),
        (SOUND.replace("= 1", '= "2"'), "version must be a number, without quotes"),
        (SOUND + 'only = "was"', "'only' needs version = 2"),
        (SOUND.replace("= 1", "= 2") + 'only = "this"', 'only must be "was" or "code"'),
        (SOUND.replace("= 1", "= 2") + 'only = "code"\ncode = 1', "but no font"),
        ("", "version = 1"),
        (SOUND.encode("utf-16"), "saved as UTF-8"),
    ],
)
def test_a_bad_file_names_its_place(content, message, write, ledger):
    with pytest.raises(detofu.InputError, match=f"c.toml: .*{message}"):
        detofu.open(ledger, corrections=write("c.toml", content))


@pytest.mark.parametrize("kind", ["cid-truetype", "cid-cff"])
def test_a_reference_font_gives_characters_that_the_model_lacks(kind):
    builder, sundanese = Builder(), "ᮊᮋᮌᮍᮋᮎᮋᮏ"
    fonts = builder.font("sundanese", sundanese, kind), builder.font("mincho", JAPANESE, kind)
    builder.page(builder.show(fonts[0], sundanese), builder.show(fonts[1], JAPANESE, y=600))
    page = detofu.open(builder.bytes(), reference_fonts=face("sundanese").path.parent).pages[0]
    assert page.text == f"{sundanese}\n{JAPANESE}\n"
    assert (page.chars[0].glyph.reason, page.chars[0].confidence) == ("reference", 1)


def test_another_typeface_matches_nothing():
    document = detofu.open(broken("serif", ENGLISH), reference_fonts=face("batang").path)
    assert "reference" not in {glyph.reason for glyph in document.fonts[0].glyphs.values()}


def test_a_bad_reference_font_is_named(write, ledger):
    with pytest.raises(detofu.InputError, match=r"bad\.ttf: this reference font cannot be read"):
        detofu.open(ledger, reference_fonts=write("fonts/bad.ttf", "no").parent)


def test_a_file_that_matches_nothing_is_reported(write, ledger):
    [finding] = detofu.open(ledger, corrections=write("c.toml", SOUND)).findings
    assert (finding.kind, finding.count) == ("unmatched correction", 1)
    assert finding.message.endswith("c.toml matched no glyph: 0123456789abcdef → a")


@pytest.mark.parametrize(("name", "reported"), [("ABCDEF+Serif", True), ("UVWXYZ+Serif", False)])
def test_one_entry_is_missed_only_if_it_was_made_for_this_very_font(name, reported, write):
    builder, font = Builder.of("serif", FIGURES)
    font.dictionary.BaseFont = Name("/ABCDEF+Serif")
    seven = glyph_of(data := builder.bytes(), "7")
    file = write("c.toml", f'{SOUND}font = "{name}"\ncode = {seven.code}\n{entry(seven, "T")}')
    kinds = [finding.kind for finding in detofu.open(data, corrections=file).findings]
    assert ("unmatched correction" in kinds) == reported


@pytest.fixture
def three_fonts():
    """Each draws one 7, which the second maps to another character that looks the same."""
    builder = Builder()
    for index, text in enumerate(["7", "𝟕", "7"]):
        font = builder.font("serif", "Sales 7", seed=index).map(builder.pdf, {"7": text})
        font.dictionary.BaseFont = Name(f"/Serif{index}")
        builder.page(builder.show(font, "Sales 7"))
    return builder.bytes()


@pytest.mark.parametrize(
    ("version", "only", "was", "sevens"),
    [
        (1, "", "7", "TTT"),
        (2, "", "7", "TTT"),
        (2, 'only = "was"', "7", "T𝟕T"),
        (2, 'only = "code"', "7", "T𝟕7"),
        (2, 'only = "was"', "1", "T𝟕7"),
    ],
)
def test_only_narrows_an_entry_to_a_reading_or_a_code(
    version, only, was, sevens, three_fonts, write
):
    seven = glyph_of(three_fonts, "7")
    aim = f'was = "{was}"', 'font = "Serif0"', f"code = {seven.code}", only
    file = write("c.toml", f"version = {version}\n{entry(seven, 'T', *aim)}")
    pages = detofu.open(three_fonts, corrections=file).pages
    assert "".join(page.chars[-1].text for page in pages) == sevens
