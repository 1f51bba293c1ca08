import numpy as np
import pikepdf
import pytest
from hypothesis import given
from hypothesis import strategies as st

import detofu
from detofu._content.tokens import Tokens
from detofu._fonts import cmaps
from detofu._pdf import syntax, to_unicode
from tests.builders import Builder


def soup(words):
    pieces = st.sampled_from(words.encode().split(b"|")) | st.binary(max_size=3)
    return st.lists(pieces, max_size=40).map(b" ".join)


CONTENT = soup(
    "BT|ET|q|Q|/F0 9 Tf|/F0|/#|Tf|Tj|TJ|'|\"|[|]|(|)|(a\\)b)|<|>|<0001>|<<|>>|1 0 0 1 5 5|0|-.|1e9|"
    "99999999999999999999999999999999999999999|cm|Tm|Td|TD|T*|Tz|Tc|Ts|Do|BI|ID|EI|BDC|EMC|/ActualText|%|\n"
)
CMAP = soup(
    "beginbfchar|endbfchar|beginbfrange|endbfrange|begincidrange|endcidrange|begincidchar|"
    "begincodespacerange|endcodespacerange|<00>|<0001>|<FFFF>|<D800>|<>|<1>|<FFFFFFFF>|[|]|7|usecmap"
)


@given(
    st.dictionaries(
        st.binary(min_size=2, max_size=2), st.text(max_size=3), min_size=1, max_size=250
    )
)
def test_a_written_map_reads_back(texts):
    assert cmaps.to_unicode(to_unicode.cmap(texts)).texts == texts


def test_no_block_of_a_written_map_has_over_100_entries():
    written = to_unicode.cmap({code.to_bytes(2): "x" for code in range(250)})
    assert [line[:3] for line in written.splitlines() if b"beginbfchar" in line] == [
        b"100",
        b"100",
        b"50 ",
    ]


@given(st.binary(min_size=1))
def test_strings_are_read_as_qpdf_writes_them(data):
    tokens = Tokens(pikepdf.String(data).unparse() + b"Tj")
    assert tokens.at(np.arange(len(tokens.keys()))) == [syntax.PIECE, b"Tj"]
    assert list(map(syntax.string, tokens.pieces)) == [data]


@given(st.from_regex(r"[+-]?([0-9]{1,8}(\.[0-9]{0,5})?|\.[0-9]{1,13})", fullmatch=True))
def test_numbers_are_read_as_python_reads_them(spelt):
    [number] = Tokens(f"[{spelt}]/F1".encode()).numbers(np.array([0]))
    assert number == pytest.approx(float(spelt), rel=1e-13, abs=0)


@given(st.lists(st.sampled_from([b"/F", b"/F1", b"/F10", b"/C2_0123", b"7"]), max_size=9))
def test_distinct_tokens_come_in_order(few):
    for words in (few, few * 70, [*few * 70, b"/LongerThanEight"]):
        found, which = Tokens(b" ".join(words)).distinct(np.arange(len(words)))
        assert found == list(dict.fromkeys(words))
        assert [found[place] for place in which] == words


def number_by_plain_loop(token):
    """What `Tokens.numbers` computes for all tokens at once."""
    text = token[:15]
    sign = next((sign for sign in ("--", "-", "+") if text.startswith(sign)), "")
    valid = "0"
    for char in text.removeprefix(sign):
        if not char.isdigit() and (char != "." or "." in valid):
            break
        valid += char
    value = float(valid) if float(valid) < 1e9 else 0
    return -value if "-" in sign else value


@given(st.lists(st.from_regex(r"[-+]{0,3}[0-9.]{1,11}[-+#,.0-9]{0,7}", fullmatch=True), min_size=1))
def test_numbers_are_read_as_a_plain_loop_reads_them(words):
    numbers = Tokens(" ".join(words).encode()).numbers(np.arange(len(words)))
    assert numbers == pytest.approx(list(map(number_by_plain_loop, words)), rel=1e-13, abs=0)


def test_a_malformed_number_gives_what_can_be_read_of_it():
    numbers = Tokens(b"1.5.3 7-2 - /F1 4e9 0.33333333333333333333").numbers(np.arange(6))
    assert numbers == pytest.approx([1.5, 7, 0, 0, 4, 1 / 3])


def test_an_inline_images_data_is_not_taken_for_operators():
    assert Tokens(b"BI /W 1 ID (Tj)\xff EI\n(a) Tj % (b) Tj\nQ").pieces == [b"(a)"]


@pytest.mark.parametrize(
    ("name", "string", "lengths"),
    [
        ("90ms-RKSJ-H", "aあｱ".encode("cp932"), [1, 2, 1]),
        ("UniJIS-UTF16-H", "a𠮷".encode("utf-16-be"), [2, 4]),
    ],
)
def test_predefined_cmaps_split_strings(name, string, lengths):
    assert list(map(len, cmaps.predefined_splitter(name).findall(string))) == lengths


@given(CONTENT)
def test_any_content_gives_text(content):
    builder, _ = Builder.of("serif", "ab", "cid-truetype")
    builder.pdf.pages[0].Contents.write(content)
    page = detofu.open(builder.bytes()).pages[0]
    for text in (page.text, page.extract_text(layout=True), page.annotated_content):
        assert text.encode().decode() == text


@given(CMAP, st.sampled_from(["/ToUnicode", "/Encoding"]))
def test_any_cmap_gives_text_and_a_repair(cmap, key):
    builder, font = Builder.of("serif", "ab", "cid-truetype")
    font.dictionary[key] = builder.pdf.make_stream(cmap)
    document = detofu.open(builder.bytes())
    assert document.pages[0].text.encode().decode() == document.pages[0].text
    assert document.to_bytes().startswith(b"%PDF")


def test_long_runs_are_written_as_ranges():
    texts = {code.to_bytes(2): chr(code) for code in range(0x20, 0xD000)} | {b"\x01\x80": "fi"}
    written = to_unicode.cmap(texts)
    assert len(written) < 10_000
    assert cmaps.to_unicode(written).texts == texts
