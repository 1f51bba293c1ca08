import pytest
from pikepdf import Array, Dictionary

import detofu
from detofu._report import inspection
from tests.builders import Builder
from tests.texts import FIGURES


def test_the_library_shows_the_file_as_given(ledger):
    document = detofu.open(ledger)
    document.to_bytes()
    page = document.pages[0]
    font = page.fonts["C0_0"]
    assert [font.to_unicode(code) for code in (0x1B, 0x19, 3, 0xFFFF)] == ["8", "6", " ", None]
    assert "/ToUnicode" not in font.dictionary
    assert (font.encoding, font.descriptor.ItalicAngle, font.program[:1]) == (
        "Identity-H",
        0,
        b"\1",
    )
    assert b"[<001B00190003>-4139.9" in page.raw_content
    assert "<001600180015000F001400190013>] TJ  % 86 62 352,160" in page.annotated_content
    assert page.chars[0].glyph is font.glyphs[page.chars[0].code]
    assert list(document.objects) == list(range(1, 10))
    assert document.objects[5].read_bytes() == page.raw_content
    assert "Identity-H" in repr(document.objects[6])


def test_a_forms_content_is_listed_where_it_is_drawn():
    builder = Builder()
    font = builder.font("serif", FIGURES)
    builder.page(f"q 0 0 9 9 re f {builder.form(builder.show(font, FIGURES))} Do Q")
    lines = detofu.open(builder.bytes()).pages[0].annotated_content.splitlines()
    assert lines[:5] == ["q", "0 0 9 9 re", "f", "/X0 Do", "  BT"]
    assert lines[8].endswith("Tj  % Sales rose from 3,797 to 4,865 in 2021,")


@pytest.mark.parametrize(
    ("arguments", "code", "shown"),
    [
        ([], 0, "/C0_0: Mincho-Identity-H (object 6)"),
        (["--page", 1], 0, "% 一般機械"),
        (["--font", "mincho"], 0, "0x001b '8'"),
        (["--object", 6], 0, "/Encoding /Identity-H"),
        (["--object", 4], 0, "\n    /Font\n      /C0_0 6 0 R\n        /BaseFont /Mincho"),
        (["--object", 6], 0, "/FontName /CNBLDP+Mincho"),
        (["--objects"], 0, "\n6  dictionary /Font /Type0 /Mincho-Identity-H (/Desc"),
        (["--objects", "--raw"], 2, "with --raw, give one of"),
        (["--object", 5, "--raw"], 0, "[<24E31E5E>]TJ"),
        (["--object", 99], 2, "there is no object 99"),
        (["--page", 0], 2, "there is no page 0"),
    ],
)
def test_the_command(command, ledger, arguments, code, shown):
    done = command("inspect", ledger, *arguments)
    assert (done.returncode, shown in done.out + done.err) == (code, True)


def test_every_object_has_one_line(ledger):
    lines = list(inspection.object_index(detofu.open(ledger).objects))
    assert [int(line.split()[0]) for line in lines] == list(range(1, 10))


def test_objects_that_hold_each_other_are_opened_once():
    pdf = Builder().pdf
    array = pdf.make_indirect(Array([1]))
    loop = pdf.make_indirect(Dictionary(Holds=array, Empty=Dictionary(), Sure=True))
    array.extend([array, loop])
    lines = [
        line.split(" 0 R")[0].rstrip("0123456789 ") for line in inspection.object_details(loop)
    ]
    assert lines == ["  /Empty << >>", "  /Holds", "    [0]", "    [1]", "    [2]", "  /Sure true"]
