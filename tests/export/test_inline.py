"""Markdown is read back with GitHub's own parser, and with one that knows only CommonMark."""

import string
from html.parser import HTMLParser

import cmarkgfm
import pytest
from cmarkgfm.cmark import Options
from hypothesis import assume, example, given
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from detofu._export.markdown import markdown
from detofu._structure.blocks import StyledBlock
from detofu._text.styles import Style, StyledText
from detofu.blocks import BlockKind

COMMONMARK = MarkdownIt("commonmark").enable(["table", "strikethrough"])
TAGS = {
    "s": Style.STRUCK, "del": Style.STRUCK, "sup": Style.SUPERSCRIPT, "sub": Style.SUBSCRIPT,
    "strong": Style.BOLD, "em": Style.ITALIC, "code": Style.CODE,
}  # fmt: skip
BLOCK_TAGS = {
    "paragraph": ["p"], "heading": ["h1"], "list item": ["ul", "li"], "formula": ["p"],
    "side note": ["blockquote", "p"], "table": ["table", "thead", "tr", "th", "tbody", "tr", "td"],
}  # fmt: skip
EMPHASIS = Style.BOLD | Style.ITALIC
WEB = "https://example.org/a_(b)?c&amp;d"


def github(written):
    options = Options.CMARK_OPT_UNSAFE | Options.CMARK_OPT_FOOTNOTES
    extensions = ["table", "autolink", "strikethrough", "tasklist"]
    return cmarkgfm.markdown_to_html_with_extensions(written, options, extensions)


class Page(HTMLParser):
    """The elements of some HTML, and each of its visible characters with its style and link."""

    def __init__(self, html):
        super().__init__()
        self.blocks, self.chars, self.text, self._open, self._link = [], [], "", [], ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        if tag == "a":
            self._link = dict(attributes)["href"]
        else:
            (self._open if tag in TAGS else self.blocks).append(tag)

    def handle_endtag(self, tag):
        if tag == "a":
            self._link = ""
        elif tag in TAGS:
            assert self._open.pop() == tag

    def handle_data(self, data):
        style = sum(TAGS[tag] for tag in self._open)
        self.chars += [(char, style, self._link) for char in data if not char.isspace()]
        self.text += data.replace("\n", "")


def written(text, kind="paragraph"):
    cells = [[StyledText.of("")], [text]] if kind == "table" else ()
    text = StyledText.of("• ") + text if kind == "list item" else text
    [only] = markdown([StyledBlock(BlockKind(kind), text, level=1, cells=cells)])
    return only


def pages(text, kind="paragraph"):
    return [Page(render(written(text, kind))) for render in (github, COMMONMARK.render)]


PIECES = [
    *string.punctuation, "<b>", "&amp;", "![a](b)", "[a]: b", "[^1]", "[x]", "```", "~~", "**",
    "_a_", "1.", "---", "a", "ab", " ", " ", " ", "9", "。", "「", "税金", "€", "www.", "http://",
    "ftp://a.b", "https://a.b/", "www.a.b/~c", "a@b.c",
]  # fmt: skip
TEXTS = st.lists(st.sampled_from(PIECES), min_size=1, max_size=8).map(
    lambda parts: " ".join("".join(parts).split()) or "a"
)


@pytest.mark.parametrize("kind", BLOCK_TAGS)
@given(text=TEXTS)
@example(text="# a #")
@example(text="<script>alert(1)</script>")
@example(text="a \\| b")
@example(text="![a](https://a.b/c.png)")
def test_text_never_becomes_markup(kind, text):
    for page in pages(StyledText.of(text), kind):
        assert (page.blocks, page.text) == (BLOCK_TAGS[kind], text)
        assert not any(style or "%5C" in link for _, style, link in page.chars)


RUNS = st.builds(
    StyledText.of,
    st.sampled_from([*PIECES, "\u3000"]),
    st.sampled_from([0, *TAGS.values(), EMPHASIS, Style.STRUCK | Style.SUPERSCRIPT | Style.BOLD]),
    st.sampled_from(["", "", "", WEB]),
)


@pytest.mark.parametrize("kind", ["paragraph", "heading", "list item", "table"])
@given(text=st.lists(RUNS, min_size=1, max_size=8).map(StyledText.join).map(StyledText.strip))
def test_a_parser_finds_each_character_in_its_style(kind, text):
    """Emphasis may be dropped, but is never added."""
    assume(text)
    chars = zip(text.text, text.styles, text.all_links(), strict=True)
    wanted = [each for each in chars if not each[0].isspace()]
    for page in pages(text, kind):
        assert page.blocks == BLOCK_TAGS[kind]
        for found, (char, style, link) in zip(page.chars, wanted, strict=True):
            assert found[0] == char
            assert found[1] | style & int(EMPHASIS) == style
            assert (found[2] == WEB) == bool(link)


@given(code=st.lists(TEXTS, min_size=1, max_size=3).map("\n    ".join))
def test_code_cannot_close_its_fence(code):
    [token] = COMMONMARK.parse(written(StyledText.of(code), "code"))
    assert (token.type, token.content) == ("fence", f"{code}\n")


def styled(*parts):
    return StyledText.join(StyledText.of(*([p] if isinstance(p, str) else p)) for p in parts)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (styled("a ", ("bold one", Style.BOLD), "."), "a **bold one**."),
        (styled(("all ", Style.ITALIC), ("of it", EMPHASIS)), "*all* ***of it***"),
        (
            styled(("税金", EMPHASIS), ("と", Style.BOLD), ("年金", EMPHASIS)),
            "***税金*と<em>年金</em>**",
        ),
        (styled("ftp://a.b/c or git://a.b/c"), "ftp://a.b/c or git://a.b/c"),
        (styled("https://a.b/wiki/港湾を見る。"), "<https://a.b/wiki/港湾>を見る。"),
        (styled("run ", ("a*`b", Style.CODE)), "run ``a*`b``"),
        (styled(("注意：", Style.BOLD), "本文"), "**注意**：本文"),
        (styled("この", ("「税」", Style.BOLD), "は"), "この「**税**」は"),
        (styled("let ", ("x", Style.ITALIC), " be"), "let x be"),
        (styled(("un", Style.ITALIC), "likely"), "unlikely"),
        (styled("see!", ("here", 0, "https://a.b/")), "see\\![here](https://a.b/)"),
        (styled(("https://a.b/_c", Style.CODE, "https://a.b/_c")), "<https://a.b/_c>"),
        (styled(("me@a.b", 0, "mailto:me@a.b")), "<me@a.b>"),
    ],
)
def test_styles_are_written_as_people_write_them(text, expected):
    assert written(text) == expected


@pytest.mark.parametrize(
    "address",
    [
        "https://cs.example.edu/~smith/a_b.pdf",
        "www.example.edu/~smith",
        "www.example.org/a__b",
        "https://example.org/_static/",
        "https://example.org/q?$top=1&ids[]=2",
    ],
)
@pytest.mark.parametrize("sentence", ["See {}.", "({}) or ~5", "[{}]", "詳細は{}。以上"])
def test_an_address_stays_usable(address, sentence):
    text = StyledText.of(sentence.format(address))
    assert address in written(text)
    [link] = {link for _, _, link in pages(text)[0].chars if link}
    assert link.removeprefix("http://") == address.replace("[]", "%5B%5D")
