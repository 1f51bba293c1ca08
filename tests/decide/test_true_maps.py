"""A claim is overruled only by a clear reading of a character that the recogniser knows."""

import string

import pytest
from pikepdf import Name

import detofu
from tests.builders import Builder, face, healthy
from tests.builders.fonts import Face, Glyph
from tests.decide.test_alphabets import made_up
from tests.texts import ENGLISH, FIGURES, JAPANESE, SUNDANESE, as_read


class Drawn(Face):
    """A typeface that draws each character as the boxes that a function gives for it."""

    def __init__(self, boxes):
        self._boxes = boxes

    def __getitem__(self, char):
        outline = []
        for left, bottom, right, top in self._boxes(char):
            corners = [(left, bottom), (left, top), (right, top), (right, bottom)]
            outline += [("lineTo" if n else "moveTo", (at,)) for n, at in enumerate(corners)]
            outline.append(("closePath", ()))
        return Glyph(outline, 600)


def bars(char):
    return [(100 * n, 0, 100 * n + 30 + 40 * (ord(char) >> n & 1), 700) for n in range(5)]


def confetti(char):
    cells = [(x, y) for x in range(7) for y in range(9) if (x * y + x + ord(char)) * 37 % 11 < 5]
    return [] if char == " " else [(80 * x, 80 * y, 80 * x + 40, 80 * y + 40) for x, y in cells]


def read(data):
    document = detofu.open(data)
    return document.pages[0].text.rstrip("\n"), document.warnings


@pytest.mark.parametrize(
    ("drawn", "meant"),
    [("USO uno", "ՍՏՕ սոօ"), ("DRT WAM", "ᎠᎡᎢ ᎳᎪᎷ"), ("BPDT", "ꓐꓑꓓꓔ"), ("89 0", "৪৭ ০")],
    ids=["Armenian", "Cherokee", "Lisu", "Bengali digits"],
)
def test_letters_of_another_script_may_look_like_ours(drawn, meant):
    assert read(healthy("serif", drawn, but=dict(zip(drawn, meant, strict=True)))) == (meant, [])


@pytest.mark.parametrize(
    ("drawn", "meant"),
    [
        ("Akan kasa yε kasa pa", "Akan kasa yɛ kasa pa"),
        ("Đevi si le suku", "Ɖevi si le suku"),
        ("ирон æвзаг у мад", "ирон ӕвзаг у мад"),
        ("чăваш çыруллă кун", "чӑваш ҫыруллӑ кун"),
    ],
    ids=["Akan", "Ewe", "Ossetian", "Chuvash"],
)
def test_an_alphabet_may_borrow_the_shape_of_a_letter(drawn, meant):
    assert read(healthy("serif", drawn, but=dict(zip(drawn, meant, strict=True)))) == (meant, [])


@pytest.mark.parametrize("first", "ሀᮋ𐐀😀⠁♔𝔞", ids=lambda char: f"{ord(char):X}")
def test_unfamiliar_drawings_keep_characters_that_we_lack(first):
    meant = "".join(chr(ord(first) + n) for n in range(7))
    assert read(healthy(Drawn(confetti), meant)) == (meant, [])


def test_a_script_that_we_know_by_sight_is_not_passed_off_as_another():
    path, text = made_up("kannada", seed=1)
    lies = {char: chr(0x1200 + n) for n, char in enumerate(sorted(set(text) - set(" \n")))}
    assert set(read(healthy(path, text, but=lies))[0]).isdisjoint(lies.values())


@pytest.mark.parametrize(
    ("name", "text", "letters"),
    [("serif", ENGLISH, string.ascii_letters), ("mincho", "電力工場", "電力工場")],
)
def test_our_own_letters_are_not_passed_off_as_another_script(name, text, letters):
    lies = {char: chr(0x1200 + n) for n, char in enumerate(letters)}
    assert detofu.extract_text(healthy(name, text, but=lies)) == as_read(text)


@pytest.mark.parametrize("text", ["5820417", "11", "*AB-12*"])
def test_a_bar_code_keeps_its_map(text):
    assert read(healthy(Drawn(bars), text)) == (text, [])


def test_a_bar_code_without_a_map_is_unread():
    builder, _ = Builder.of(Drawn(bars), "5820417")
    assert read(builder.bytes())[0] == "\ufffd" * 7


@pytest.mark.parametrize("boxes", [[], [(50, 0, 550, 700)]], ids=["no ink", "boxes"])
@pytest.mark.parametrize("text", [FIGURES, JAPANESE, "Net 12"])
def test_a_font_that_draws_no_letters_keeps_its_map(boxes, text):
    assert read(healthy(Drawn(lambda _: boxes), text)) == (text, [])


def test_a_typeface_that_we_cannot_read_keeps_a_text_that_makes_sense():
    text = "Welcome to the summer fair"
    assert read(healthy(Drawn(confetti), text)) == (text, [])
    lies = {char: chr(ord(char) + 3) for char in text if char != " "}
    garbled, warnings = read(healthy(Drawn(confetti), text, but=lies))
    assert "\ufffd" in garbled
    assert warnings


@pytest.mark.parametrize("mode", [0, 3], ids=["filled", "invisible"])
def test_a_blank_glyph_is_not_spelt_from_its_code(mode):
    builder = Builder()
    words = builder.font("serif", "upto")
    blank = builder.font("serif", " ", "cff", codes={" ": ord("!")})
    blank.dictionary.Encoding = Name.MacRomanEncoding
    shown = [(words, 0, "up"), (blank, mode, " "), (words, 0, "to")]
    line = " ".join(
        f"{font.resource} 10 Tf {n} Tr {font.string(text)} Tj" for font, n, text in shown
    )
    builder.page(f"BT 40 700 Td {line} ET")
    assert "".join(read(builder.bytes())[0].split()) == "upto"


def test_a_joiner_outlives_a_false_map():
    class WithJoiner(Drawn):
        def __getitem__(self, char):
            return Glyph([], 0) if char == "\u200c" else face("serif")[char]

    text = "a roof\u200cline and a wall"
    lies = {char: chr(ord(char) + 3) for char in string.ascii_letters}
    assert read(healthy(WithJoiner(None), text, but=lies))[0] == text


def test_brackets_in_right_to_left_text_may_be_mapped_as_their_mirror_images():
    builder = Builder()
    letters = builder.font("sundanese", SUNDANESE[:3]).map(
        builder.pdf, dict(zip(SUNDANESE, "אבג", strict=False))
    )
    brackets = builder.font("serif", "()").map(builder.pdf, {"(": ")", ")": "("})
    builder.page(builder.show(letters, SUNDANESE[:3]), builder.show(brackets, "()", y=700))
    assert [font.status for font in detofu.open(builder.bytes()).fonts] == ["healthy"] * 2


def test_brackets_that_are_swapped_in_other_text_are_put_right():
    text = "Sales (net) rose"
    assert read(healthy("serif", text, but={"(": ")", ")": "("}))[0] == text


def test_a_tab_in_a_font_that_is_not_embedded_is_a_space():
    builder = Builder()
    builder.resources.Font.H = builder.pdf.make_indirect(
        {"/Type": Name.Font, "/Subtype": Name.Type1, "/BaseFont": Name.Helvetica}
    )
    builder.page("BT /H 10 Tf 40 700 Td (Oats\tRye) Tj ET")
    assert read(builder.bytes()) == ("Oats Rye", [])
