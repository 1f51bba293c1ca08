"""Maps that are false in a few plausible places."""

import pytest

import detofu
from tests.builders import face, healthy
from tests.builders.fonts import Face, Glyph
from tests.texts import CHINESE, JAPANESE, TRADITIONAL, VIETNAMESE, as_read


class Respelt(Face):
    """A test face that draws some characters with other glyphs."""

    def __init__(self, name, glyphs):
        self._face, self._glyphs = face(name), glyphs

    def __getitem__(self, char):
        return self._glyphs.get(char) or self._face[char]


def test_u_with_a_horn_mapped_to_its_neighbour():
    assert detofu.extract_text(healthy("serif", VIETNAMESE, but={"ư": "ƣ"})) == as_read(VIETNAMESE)


@pytest.mark.parametrize(("sign", "said"), ["×x", "±+", "≤<", "≥>"])
def test_an_operator_mapped_to_the_nearest_ascii(sign, said):
    text = f"Six boxes + {sign} 4 < 9 > 2"
    document = detofu.open(healthy("serif", text, but={sign: said}))
    assert document.pages[0].text == f"{text}\n"
    assert f"{said} → {sign}" in document.warnings[0]


def test_doubled_letters_of_mathematics():
    letters = dict(zip("abcdefghkmnpqrstuvwxyz", "𝑎𝑏𝑐𝑑𝑒𝑓𝑔ℎ𝑘𝑚𝑛𝑝𝑞𝑟𝑠𝑡𝑢𝑣𝑤𝑥𝑦𝑧", strict=True))
    data = healthy("serif", "".join(letters), but={char: 2 * own for char, own in letters.items()})
    assert detofu.extract_text(data) == as_read("".join(letters.values()))


def test_a_true_ligature_of_two_like_letters_stays():
    f = face("serif")["f"]
    second = [(op, tuple((x + f.advance, y) for x, y in points)) for op, points in f.outline]
    typeface = Respelt("serif", {"F": Glyph(f.outline + second, 2 * f.advance)})
    assert detofu.extract_text(healthy(typeface, "oFer", but={"F": "ff"})) == as_read("offer")


def test_a_letter_and_its_accent_both_mapped_to_the_pair():
    hat = [(-400, 600), (-280, 760), (-160, 600), (-280, 680)]
    outline = [("lineTo" if n else "moveTo", (at,)) for n, at in enumerate(hat)]
    typeface = Respelt("serif", {"\u0302": Glyph([*outline, ("closePath", ())], 0)})
    text = "the mean m\u0302 of many"
    data = healthy(typeface, text, but=dict.fromkeys("m\u0302", "m\u0302"))
    assert detofu.extract_text(data) == as_read(text)


def test_one_glyph_for_a_letter_and_its_accent_keeps_both():
    text = "a cafe\u0301 here"
    data = healthy("serif", "a café here", but={"é": "e\u0301"})
    assert detofu.extract_text(data) == as_read(text)


@pytest.mark.parametrize(
    ("name", "around", "meant"),
    [("mincho", JAPANESE, "戸黒"), ("hei", CHINESE, "户黑"), ("hei", TRADITIONAL, "戶黑")],
    ids=["Japanese", "simplified", "traditional"],
)
def test_the_language_chooses_the_ideograph_for_a_radical(name, around, meant):
    data = healthy(name, around + meant, but=dict(zip(meant, "⼾⿊", strict=True)))
    assert detofu.extract_text(data) == as_read(around + meant)
