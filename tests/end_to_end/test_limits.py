import zlib

import pikepdf
import pytest
from pikepdf import Name

import detofu
from detofu import Limits
from tests.builders import Builder, broken
from tests.texts import FIGURES, as_read


@pytest.mark.parametrize(
    ("limits", "message"),
    [
        (Limits(glyphs=5), "more than 5 distinct glyphs"),
        (Limits(characters=20), "more than 20 characters"),
    ],
)
def test_too_much_text_is_refused(limits, message):
    with pytest.raises(detofu.LimitError, match=message):
        detofu.open(broken("serif", FIGURES), limits=limits)


def test_a_large_file_is_refused_with_the_way_to_allow_it(command, write):
    done = command("text", write("a.pdf", bytes(2 << 20)).name, "--max-file-mb", 1)
    assert done.returncode == 3
    assert done.err.startswith("detofu: a.pdf: it is larger than 1 MB; raise --max-file-mb")


@pytest.mark.parametrize("place", ["content", "map", "program"])
def test_a_decompression_bomb_is_refused(place):
    builder, font = Builder.of("serif", FIGURES, "cff")
    font.map(builder.pdf)
    streams = {
        "content": builder.pdf.pages[0].Contents,
        "map": font.dictionary.ToUnicode,
        "program": font.dictionary.FontDescriptor.FontFile3,
    }
    streams[place].write(zlib.compress(b" " * (20 << 20)), filter=Name.FlateDecode)
    before = pikepdf.settings.get_qpdf_limits()
    with pytest.raises(detofu.LimitError, match="inflates to more than 4 MB"):
        detofu.open(builder.bytes(), limits=Limits(stream_mb=4))
    assert pikepdf.settings.get_qpdf_limits() == before


def test_deep_forms_are_refused_and_not_silently_cut():
    builder = Builder()
    name = builder.form(builder.show(builder.font("serif", FIGURES), FIGURES))
    for _ in range(70):
        name = builder.form(f"{name} Do")
    builder.page(f"{name} Do")
    with pytest.raises(detofu.LimitError, match="nested over 64 deep"):
        detofu.open(builder.bytes())
    assert detofu.extract_text(builder.bytes(), limits=Limits(nesting=80)) == as_read(FIGURES)


def test_a_form_that_draws_itself_is_read_once():
    builder = Builder()
    builder.page(
        builder.form(builder.show(builder.font("serif", FIGURES), FIGURES) + " /X0 Do") + " Do"
    )
    assert detofu.extract_text(builder.bytes()) == as_read(FIGURES)


def test_forms_without_text_are_not_walked_again_and_again():
    builder, name = Builder(), "/None"
    for _ in range(50):
        name = builder.form(f"{name} Do {name} Do")
    builder.page(f"{name} Do")
    assert detofu.extract_text(builder.bytes()) == "\f"


def test_forms_that_multiply_their_text_are_refused():
    builder = Builder()
    name = builder.form(builder.show(builder.font("serif", "a"), "a"))
    for _ in range(40):
        name = builder.form(f"{name} Do {name} Do")
    builder.page(f"{name} Do")
    with pytest.raises(detofu.LimitError, match="its forms repeat too much text"):
        detofu.open(builder.bytes(), limits=Limits(characters=100_000))


def test_a_cycle_in_the_page_tree_is_named():
    data = broken("serif", FIGURES).replace(b"/Kids [ 3 0 R ]", b"/Kids [ 2 0 R ]")
    with pytest.raises(detofu.InputError, match=r"damaged|no pages"):
        detofu.open(data)


def test_a_type3_glyph_that_calls_itself_costs_only_that_glyph():
    builder, font = Builder.of("serif", FIGURES, "type3")
    font.dictionary.Resources = builder.resources
    call = f"500 0 d0 BT /F0 1000 Tf {font.string('SSS')} Tj ET"
    font.dictionary.CharProcs[f"/g{font.codes['S'][0]}"].write(call.encode())
    assert FIGURES[1:] in detofu.extract_text(builder.bytes())


def test_huge_cmap_ranges_are_cut_short():
    builder, font = Builder.of("serif", FIGURES)
    ranges = b"<00000000> <FFFFFFFF> <E000>\n" * 5000
    font.dictionary.ToUnicode = builder.pdf.make_stream(b"beginbfrange\n%bendbfrange" % ranges)
    assert detofu.extract_text(builder.bytes()) == as_read(FIGURES)
