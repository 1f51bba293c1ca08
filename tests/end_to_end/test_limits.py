import io
import zlib

import pikepdf
import pytest
from pikepdf import Name

import detofu
from detofu import Limits
from detofu._pdf.streams import lzw_inflates_past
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
    qpdf_limits = getattr(pikepdf.settings, "get_qpdf_limits", dict)  # Intel Macs have none
    before = qpdf_limits()
    with pytest.raises(detofu.LimitError, match="inflates to more than 4 MB"):
        detofu.open(builder.bytes(), limits=Limits(stream_mb=4))
    assert qpdf_limits() == before


def test_a_font_program_is_limited_even_if_another_entry_names_it_first():
    builder, font = Builder.of("serif", "text", "cid-truetype")
    descriptor = font.dictionary.DescendantFonts[0].FontDescriptor
    swollen = zlib.compress(descriptor.FontFile2.read_bytes() + bytes(5 << 20))
    descriptor.FontFile2.write(swollen, filter=Name.FlateDecode)
    descriptor.CIDSet = descriptor.FontFile2
    with pytest.raises(detofu.LimitError, match="more than 4 MB"):
        detofu.open(builder.bytes(), limits=Limits(stream_mb=4))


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


def lzw_spaces(rounds):
    """Each round is a run of 7 MB: every code stands for one space more than the last."""
    codes = [32, *range(258, 4000), 256]
    widths = [min((258 + n).bit_length(), 12) for n in range(len(codes))]
    one_round = "".join(f"{code:0{width}b}" for code, width in zip(codes, widths, strict=True))
    bits = f"{256:09b}{one_round * rounds}{257:09b}"
    bits += "0" * (-len(bits) % 8)
    return int(bits, 2).to_bytes(len(bits) // 8)


def test_lzw_is_measured_as_qpdf_inflates_it():
    with pikepdf.new() as pdf:
        size = len(pdf.make_stream(data := lzw_spaces(2), Filter=Name.LZWDecode).read_bytes())
    assert (lzw_inflates_past(data, size - 1), lzw_inflates_past(data, size)) == (True, False)


def with_lzw(builder, stream, deflated=False):
    """Saving would inflate the stream, so its filter gets its true name only afterwards."""
    data = zlib.compress(lzw_spaces(1)) if deflated else lzw_spaces(1)
    stream.write(data, filter=[Name.FlateDecode] * deflated + [Name.XZWDecode])
    return builder.bytes().replace(b"/XZWDecode", b"/LZWDecode")


def refused():
    return pytest.raises(detofu.LimitError, match="inflates to more than 4 MB")


@pytest.mark.parametrize("deflated", [False, True])
def test_an_lzw_bomb_is_refused(deflated):
    builder = Builder()
    data = with_lzw(builder, builder.page("").Contents, deflated)
    with refused():
        detofu.open(data, limits=Limits(stream_mb=4))
    assert detofu.extract_text(data, limits=Limits(stream_mb=8)) == "\f"


def test_a_bomb_that_no_page_shows_is_refused_where_it_would_be_inflated(command, write):
    builder, _ = Builder.of("serif", FIGURES)
    builder.pdf.Root.Bomb = builder.pdf.make_stream(b"")
    file = write("a.pdf", with_lzw(builder, builder.pdf.Root.Bomb))
    document = detofu.open(file, limits=Limits(stream_mb=4))
    with refused():
        document.to_bytes()
    with pikepdf.open(file) as pdf:
        done = command("inspect", file, "--object", pdf.Root.Bomb.objgen[0], "--max-stream-mb", 4)
    assert (done.returncode, "a.pdf: a stream inflates" in done.err) == (3, True)


@pytest.mark.parametrize("in_a_form", [False, True])
def test_a_bomb_in_a_type3_glyph_is_refused(in_a_form):
    builder, font = Builder.of("serif", FIGURES, "type3")
    bomb = font.dictionary.CharProcs[f"/g{font.codes['S'][0]}"]
    if in_a_form:
        bomb.write(f"500 0 d0 {builder.form('')} Do".encode())
        bomb = builder.resources.XObject.X0
    bomb.write(zlib.compress(b" " * (5 << 20)), filter=Name.FlateDecode)
    with refused():
        detofu.open(builder.bytes(), limits=Limits(stream_mb=4))


@pytest.mark.parametrize("encryption", [False, pikepdf.Encryption(owner="o")], ids=["", "locked"])
def test_a_bomb_in_an_object_stream_is_refused(encryption):
    builder, font = Builder.of("serif", FIGURES)
    padding = pikepdf.String(" " * (5 << 20))
    if encryption:  # in a later stream than the catalogue's
        items = [*([number] for number in range(300)), [padding]]
        padding = [builder.pdf.make_indirect(pikepdf.Array(item)) for item in items]
    font.dictionary.Padding = padding
    packed = pikepdf.ObjectStreamMode.generate
    data = builder.bytes(object_stream_mode=packed, encryption=encryption)
    with refused():
        detofu.open(data, limits=Limits(stream_mb=4))
    assert detofu.extract_text(data, limits=Limits(stream_mb=8)) == as_read(FIGURES)


def test_a_large_file_is_refused_unread():
    class Unreadable(io.BytesIO):
        read = None

    with pytest.raises(detofu.LimitError, match="larger than 1 MB"):
        detofu.open(Unreadable(bytes(2 << 20)), limits=Limits(file_mb=1))


def test_a_large_pipe_is_refused(command):
    done = command("text", "-", "--max-file-mb", 1, stdin=bytes(2 << 20))
    assert (done.returncode, "<stdin>: it is larger than 1 MB" in done.err) == (3, True)


def test_run_length_content_is_read_and_repaired():
    builder, _ = Builder.of("serif", FIGURES)
    content = builder.pdf.pages[0].Contents
    runs = b"".join(bytes([0, byte]) for byte in content.read_bytes())
    content.write(runs, filter=Name.RunLengthDecode)
    repaired = detofu.open(builder.bytes()).to_bytes()
    assert detofu.extract_text(repaired, trust_maps=True) == as_read(FIGURES)
