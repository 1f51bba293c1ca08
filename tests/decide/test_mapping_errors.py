"""Maps that are false in a few plausible places."""

import unicodedata

import pytest

import detofu
from tests.builders import face, healthy
from tests.builders.fonts import Face, Glyph
from tests.builders.typewriter import Typewriter
from tests.texts import CHINESE, JAPANESE, TRADITIONAL, VIETNAMESE, as_read


class Respelt(Face):
    """A test face that draws some characters with other glyphs."""

    def __init__(self, name, glyphs):
        self._face, self._glyphs = face(name), glyphs

    def __getitem__(self, char):
        return self._glyphs.get(char) or self._face[char]


def test_u_with_a_horn_mapped_to_its_neighbour():
    assert detofu.extract_text(healthy("serif", VIETNAMESE, but={"ư": "ƣ"})) == as_read(VIETNAMESE)


@pytest.mark.parametrize(("sign", "said"), ["×x", "±+", "≤<", "≥>", "≤£"])
def test_an_operator_mapped_to_the_nearest_ascii(sign, said):
    text = f"Six boxes + {sign} 4 < 9 > 2"
    document = detofu.open(healthy("serif", text, but={sign: said}))
    assert document.pages[0].text == f"{text}\n"
    assert f"{said} → {sign}" in document.warnings[0]


def test_doubled_letters_of_mathematics():
    letters = dict(zip("abcdefghkmnpqrstuvwxyz", "𝑎𝑏𝑐𝑑𝑒𝑓𝑔ℎ𝑘𝑚𝑛𝑝𝑞𝑟𝑠𝑡𝑢𝑣𝑤𝑥𝑦𝑧", strict=True))
    data = healthy("serif", "".join(letters), but={char: 2 * own for char, own in letters.items()})
    assert detofu.extract_text(data) == as_read("".join(letters.values()))


def test_a_doubled_sign_of_mathematics():
    six = face("serif")["6"]
    mirrored = [(op, tuple((six.advance - x, y) for x, y in at)) for op, at in six.outline]
    typeface = Respelt("serif", {"𝜕": Glyph(mirrored, six.advance)})
    assert detofu.extract_text(healthy(typeface, "a 𝜕", but={"𝜕": "𝜕𝜕"})) == as_read("a 𝜕")


def test_a_true_ligature_of_two_like_letters_stays():
    f = face("serif")["f"]
    second = [(op, tuple((x + f.advance, y) for x, y in points)) for op, points in f.outline]
    typeface = Respelt("serif", {"F": Glyph(f.outline + second, 2 * f.advance)})
    assert detofu.extract_text(healthy(typeface, "oFer", but={"F": "ff"})) == as_read("offer")


def with_a_bare(accent):
    hat = [(-400, 600), (-280, 760), (-160, 600), (-280, 680)]
    outline = [("lineTo" if n else "moveTo", (at,)) for n, at in enumerate(hat)]
    return Respelt("serif", {accent: Glyph([*outline, ("closePath", ())], 0)})


@pytest.mark.parametrize("pair", ["m\u0302", "m\u20d7", "ê\u0301", "ê\u0323"])
def test_a_letter_and_its_accent_both_mapped_to_the_pair(pair):
    text = f"the mean {pair} of {pair[0]}any"
    data = healthy(with_a_bare(pair[1]), text, but=dict.fromkeys(pair, pair))
    assert detofu.extract_text(data) == as_read(unicodedata.normalize("NFC", text))


@pytest.mark.parametrize("said", [" ", None])
def test_an_accent_whose_letter_took_its_text(said):
    text = "the mean m\u0302 of many"
    data = healthy(with_a_bare("\u0302"), text, but={"m": "m\u0302", "\u0302": said})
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


@pytest.mark.parametrize("text", ["神戸市 目黒区", "黒部 八戸", "黑龙江省的用户", "客戶名稱"])
def test_a_few_ideographs_show_the_language_by_their_words(text):
    radicals = dict.fromkeys("戸户戶", "⼾") | dict.fromkeys("黒黑", "⿊")
    glyphs = [radicals.get(char, char) for char in text]
    assert Typewriter().type(glyphs).page(trust_maps=False).text == f"{text}\n"
