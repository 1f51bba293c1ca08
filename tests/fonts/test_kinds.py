import pytest
from pikepdf import Dictionary, Name, String

import detofu
from tests.builders import KINDS, Builder, broken
from tests.texts import ENGLISH, JAPANESE, as_read


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize(
    ("face", "text"), [("serif", ENGLISH), ("mincho", JAPANESE)], ids=["en", "ja"]
)
def test_every_kind_of_font_is_read(kind, face, text):
    assert detofu.extract_text(broken(face, text, kind)) == as_read(text)


def test_bitmaps_whose_advances_are_carried_by_blank_glyphs():
    builder, line = Builder(), "The mill made more steel than before"
    font = builder.font("serif", line, "type3-bitmap")
    widths, procedures = font.dictionary.Widths, font.dictionary.CharProcs
    letters = sorted(set(line) - {" "})
    movers = dict(zip(letters, "0123456789#$%&()*+", strict=False))
    spare = iter(sorted(set(range(33, 256)) - {code[0] for code in font.codes.values()}))
    for letter, mover in movers.items():
        code, blank = font.codes[letter][0], next(spare)
        font.codes[mover] = bytes([blank])
        widths[blank], widths[code] = widths[code], 0
        drawing = procedures[f"/g{code}"].read_bytes().partition(b"d0")[2]
        procedures[f"/g{code}"].write(b"0 0 d0 1 0 0 1 0 -30 cm" + drawing)
        procedures[f"/g{blank}"] = builder.pdf.make_stream(b"%f 0 d0" % widths[blank])
        font.dictionary.Encoding.Differences.extend([blank, Name(f"/g{blank}")])
    builder.page(builder.show(font, "".join(char + movers.get(char, "") for char in line)))
    assert detofu.extract_text(builder.bytes()) == as_read(line)


def test_a_font_without_a_map_whose_codes_are_ascii_is_left_alone():
    data = broken("serif", ENGLISH, "type3", codes={char: ord(char) for char in ENGLISH})
    document = detofu.open(data)
    assert document.fonts[0].status == "healthy"
    assert document.to_bytes() == data


def test_a_predefined_cmap_gives_the_text_of_a_font_that_is_not_embedded():
    builder = Builder()
    builder.resources.Font.F = not_embedded("/90ms-RKSJ-H", "Japan1")
    builder.page(f"BT /F 10 Tf 40 700 Td <{'官報 No.1'.encode('shift_jis').hex()}> Tj ET")
    document = detofu.open(builder.bytes())
    assert document.pages[0].text.replace("\u2002", " ") == "官報 No.1\n"
    assert (document.fonts[0].status, document.warnings) == ("not embedded", [])


def test_a_font_that_is_not_embedded_and_gives_no_text_is_reported_not_guessed():
    builder = Builder()
    builder.resources.Font.F = not_embedded("/Identity-H", "Identity")
    builder.page("BT /F 10 Tf 40 700 Td <004100420043> Tj ET")
    document = detofu.open(builder.bytes())
    assert document.pages[0].text == "\ufffd\ufffd\ufffd\n"
    assert "3 glyphs in 3 places unread (U+FFFD): the font is not embedded" in document.warnings[0]


def test_one_damaged_font_does_not_stop_the_rest():
    builder = Builder()
    good, bad = builder.font("serif", ENGLISH), builder.font("serif", "lost")
    bad.dictionary.DescendantFonts[0].FontDescriptor.FontFile3.write(b"not a font")
    builder.page(builder.show(good, ENGLISH), builder.show(bad, "lost", y=600))
    document = detofu.open(builder.bytes())
    assert document.pages[0].text == f"{ENGLISH}\n\ufffd\ufffd\ufffd\ufffd\n"
    assert document.fonts[1].status == "unreadable"


def test_the_programs_own_cmap_names_what_the_recogniser_does_not_know():
    text = "ქარხანამ"
    codes = {char: number for number, char in enumerate(sorted(set(text)), 1)}
    cmap = {ord(char): f"cid{code:05}" for char, code in codes.items()}
    assert detofu.extract_text(
        broken("georgian", text, "cid-truetype", codes=codes, cmap=cmap)
    ) == as_read(text)


def not_embedded(encoding, ordering):
    collection = Dictionary(Registry=String("Adobe"), Ordering=String(ordering), Supplement=2)
    holder = Dictionary(
        Type=Name.Font, Subtype=Name.CIDFontType0, BaseFont=Name.Absent, CIDSystemInfo=collection
    )
    holder.FontDescriptor = Dictionary(FontName=Name.Absent, Flags=4)
    return Dictionary(
        Type=Name.Font, Subtype=Name.Type0, Encoding=Name(encoding), DescendantFonts=[holder]
    )
