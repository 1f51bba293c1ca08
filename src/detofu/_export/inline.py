"""Write a block's styled text as inline Markdown, which CommonMark and GitHub parse alike.

Text from the PDF is escaped, so that it never becomes markup. Section numbers are those of the
GitHub Flavored Markdown specification.
"""

import re
import string
import unicodedata
from collections.abc import Sequence
from functools import reduce
from itertools import groupby
from operator import and_, or_
from typing import NamedTuple

from detofu._text.styles import Run, Style, StyledText

EMPHASIS = Style.BOLD | Style.ITALIC

_ENTITY = re.compile(r"&(?=#?\w+;)")
# The first group is underscores within a word, which mean nothing.
_SPECIAL_IN_LINK = re.compile(rf"((?<=[^\W_])_+(?=[^\W_]))|[\\`*\[\]<|~$_]|{_ENTITY.pattern}")
_AUTOLINK_START = r"(?i:(?<=ftp)|(?<=http)|(?<=https)):(?=//)|(?<=www)\."
# The lookahead only makes the search quicker.
_SPECIAL = re.compile(rf"(?=[\\`*\[\]<|~$_&:.])(?:{_SPECIAL_IN_LINK.pattern}|{_AUTOLINK_START})")
_BACKTICKS = re.compile("`+")
_STYLED = re.compile(rb"[^\0]+")  # in the styles of a text
_CODE_UNEMPHASISED = bytes(s & ~int(EMPHASIS) if s & int(Style.CODE) else s for s in range(256))

_ALPHABETIC = "A-Za-zÀ-ÖØ-öø-ɏͰ-ԯḀ-῿"  # Latin, Greek and Cyrillic
_WORD = re.compile(f"[{_ALPHABETIC}]+")
_WORTH_MARKING = {  # a lone letter in italics is a variable, and a bold bullet says nothing
    Style.BOLD: re.compile(r"[^\W_]"),
    Style.ITALIC: re.compile(r"[^\W\d_\U0001d400-\U0001d7ff]{2}"),
}

# GitHub links an address up to the next space, and takes any backslash in it literally (6.9). So an
# address stays bare only if it needs no escape and a space follows. Any other is written as a link.
_ADDRESS = re.compile(
    rf"(?<![{_ALPHABETIC}\d])(?i:https?://|ftp://|www\.)[{_ALPHABETIC}\d]"
    rf"(?:[{_ALPHABETIC}\d\-._~:/?#@!$&*+,;=%]|\([\w.,%-]*\)|\[\w*\]"
    r"|(?<=/)[ァ-ー一-鿿가-힣]+)*(?<![.,:;?!*_~])"
)
_BARE_ADDRESS = re.compile(
    r"(?<![^ (])(?:https?://|ftp://|www\.)[A-Za-z\d-]+(?:\.[A-Za-z\d-]+)*"
    r"(?:[/?#:](?:[^\W_]|[-.:/?#@+,=%()]|(?<=/)~(?=\w)|(?<=[^\W_])_+(?=[^\W_])|&(?!#?\w+;))*+)?"
    r"(?=[.,:;?!)]*(?: |$))"
)
_BARE = "bare"  # in place of a link, for an address that is written as it is
_MAILBOX = re.compile(r"[A-Za-z\d.+_-]+@[A-Za-z\d]+(?:[.-][A-Za-z\d]+)*")


class _Delimited(NamedTuple):
    style: Style
    tag: str  # the HTML tag, used where there is no delimiter or the delimiter would not parse
    delimiter: str = ""


# These are nested in this order, from the outermost. Links come between the two lists.
_AROUND_LINKS = (
    _Delimited(Style.STRUCK, "del", "~~"),
    _Delimited(Style.BOLD, "strong", "**"),
    _Delimited(Style.ITALIC, "em", "*"),
)
_WITHIN_LINKS = (_Delimited(Style.SUPERSCRIPT, "sup"), _Delimited(Style.SUBSCRIPT, "sub"))


def inline(text: StyledText, in_table: bool = False) -> str:
    text = _with_addresses(text)
    if not text.links and not any(text.styles):
        return _escaped(Run(text.text, Style.NONE))
    runs = _tidied(text).runs()
    used = reduce(or_, set(text.styles), 0)
    return _around_links(runs, [each for each in _AROUND_LINKS if used & int(each.style)], in_table)


def backticks(code: str, least: int = 1) -> str:
    """A fence that the code cannot close."""
    return "`" * max([least, *(len(run) + 1 for run in _BACKTICKS.findall(code))])


def _with_addresses(text: StyledText) -> StyledText:
    """Give a link to each web address that has none, and is not code."""
    if "://" not in text.text and "www." not in text.text.lower():
        return text
    links, start = list(text.all_links()), 0
    for run in text.without(EMPHASIS).runs():
        end = start + len(run.text)
        is_text = not run.link and Style.CODE not in run.style
        while is_text and (found := _ADDRESS.search(text.text, start, end)):
            start = found.start()
            bare = _BARE_ADDRESS.match(text.text, start)
            word = text[start : (text.text + " ").index(" ", start)]
            if bare and not any(word.styles) and not word.links:
                link, stop = _BARE, bare.end()
            elif found[0].lower().startswith("ftp"):
                link, stop = "", found.end()
            else:
                scheme = "http://" * (found[0][0] in "wW")
                link, stop = scheme + found[0], found.end()
            links[start:stop] = [link] * (stop - start)
            start = stop
        start = end
    return StyledText(text.text, text.styles, tuple(links) if any(links) else ())


def _tidied(text: StyledText) -> StyledText:
    """Drop the emphasis that would cut a word or a link, or would only be noise."""
    styles = bytearray(text.styles.translate(_CODE_UNEMPHASISED))
    if len(set(styles)) > 1:
        words = (word.span() for word in _WORD.finditer(text.text))
        for start, end in (*words, *_stretches(text.links)):
            if len(set(own := styles[start:end])) > 1:
                chars = zip(own, text.text[start:end], strict=True)
                shared = reduce(and_, (style for style, char in chars if char != " "), -1)
                styles[start:end] = (style & (shared | ~int(EMPHASIS)) for style in own)
    runs = StyledText(text.text, bytes(styles), text.links).runs()
    text = StyledText(text.text, b"".join(bytes([n.style]) * len(n.text) for n in runs), text.links)
    styles = bytearray(text.styles)
    for style, worth in _WORTH_MARKING.items():
        for stretch in _STYLED.finditer(text.without(~int(style)).styles):
            start, end = stretch.span()
            first, last = _inner_span(text, start, end)
            is_kept = worth.search(text.text, first, last)
            for at in (*range(start, first), *range(last, end)) if is_kept else range(start, end):
                styles[at] &= ~int(style)
    return StyledText(text.text, bytes(styles), text.links)


def _stretches(values: Sequence[object]) -> list[tuple[int, int]]:
    """The start and end of each run of one value that is true."""
    runs = (list(own) for value, own in groupby(range(len(values)), values.__getitem__) if value)
    return [(places[0], places[-1] + 1) for places in runs]


def _inner_span(text: StyledText, start: int, end: int) -> tuple[int, int]:
    """Leave punctuation outside emphasis where no space follows it, as in **注意**：本文."""
    padded = f" {text.text} "
    if _flanks(padded[start + 1], padded[start]) and _flanks(padded[end], padded[end + 1]):
        return start, end
    links = text.all_links()
    kept = [at for at in range(start, end) if links[at] or not _is_mark(text.text[at])]
    return (kept[0], kept[-1] + 1) if kept else (start, start)


def _around_links(runs: list[Run], markups: Sequence[_Delimited], in_table: bool) -> str:
    if not markups:
        return _with_links(runs, in_table)
    markup, *inner = markups
    groups = groupby(runs, lambda run: markup.style in run.style)
    parts = [(is_styled, _around_links(list(own), inner, in_table)) for is_styled, own in groups]
    in_bold = markup.style is Style.ITALIC and Style.BOLD in runs[0].style
    texts = [" ", *(text for _, text in parts), " "]
    return "".join(
        _enclosed(markup, in_bold, *texts[at : at + 3]) if is_styled else text
        for at, (is_styled, text) in enumerate(parts)
    )


def _enclosed(markup: _Delimited, in_bold: bool, before: str, text: str, after: str) -> str:
    """Parsers misread delimiters that touch those of another style, so tags stand in for them."""
    if not (core := text.strip()):
        return text
    leading, _, trailing = text.partition(core)
    before, after = (before + leading)[-1], (trailing + after)[0]
    touches = "*" in (before, after) or (markup.style is Style.STRUCK and "*" in core)
    may_close_bold = in_bold and before != " "
    if not (touches or may_close_bold) and _flanks(core[0], before) and _flanks(core[-1], after):
        return f"{leading}{markup.delimiter}{core}{markup.delimiter}{trailing}"
    return f"{leading}<{markup.tag}>{core}</{markup.tag}>{trailing}"


def _flanks(inside: str, outside: str) -> bool:
    """Would a delimiter between these characters be parsed as one (6.4)?"""
    if not _is_mark(inside):
        return True
    category = unicodedata.category(outside)
    return category == "Zs" or category[0] == "P" or outside in string.punctuation


def _is_mark(char: str) -> bool:
    return unicodedata.category(char)[0] in "PS"


def _with_links(runs: list[Run], in_table: bool) -> str:
    written = ""
    for address, group in groupby(runs, lambda run: run.link):
        own = list(group)
        if address == _BARE:
            written += "".join(run.text for run in own)
        elif address:
            link = _link(own, address, in_table)
            makes_image = written.endswith("!") and link.startswith("[")
            written = (f"{written[:-1]}\\!" if makes_image else written) + link
        else:
            written += _within_links(own, _WITHIN_LINKS, in_table)
    return written


def _link(runs: list[Run], address: str, in_table: bool) -> str:
    text = "".join(run.text for run in runs)
    if not any(run.style & (Style.SUPERSCRIPT | Style.SUBSCRIPT) for run in runs):
        if address == f"mailto:{text}" and _MAILBOX.fullmatch(text):
            return f"<{text}>"
        # A line break may have put a space into the address.
        if address == text.replace(" ", "") and not _ENTITY.search(address):
            return f"<{address}>"
    target = _ENTITY.sub("&amp;", address).replace("(", r"\(").replace(")", r"\)")
    return f"[{_within_links(runs, _WITHIN_LINKS, in_table)}]({target})"


def _within_links(runs: list[Run], markups: Sequence[_Delimited], in_table: bool) -> str:
    if markups:
        (style, tag, _), *inner = markups
        groups = groupby(runs, lambda run: style in run.style)
        parts = (
            (is_styled, _within_links(list(own), inner, in_table)) for is_styled, own in groups
        )
        return "".join(f"<{tag}>{text}</{tag}>" if is_styled else text for is_styled, text in parts)
    return "".join(
        _code(run.text, in_table) if Style.CODE in run.style else _escaped(run) for run in runs
    )


def _code(code: str, in_table: bool) -> str:
    """A code span (6.3). Parsers differ on a backslash before the escaped bar of a table."""
    if in_table and "|" in code:
        return f"<code>{_escaped(Run(code, Style.NONE))}</code>"
    fence, padding = backticks(code), " " * ("`" in (code[0], code[-1]))
    return f"{fence}{padding}{code}{padding}{fence}"


def _escaped(run: Run) -> str:
    special = _SPECIAL_IN_LINK if run.link else _SPECIAL
    escaped = special.sub(lambda found: found[1] or f"\\{found[0]}", run.text)
    # The lone tilde of an address has no other to pair with in its link.
    is_address = run.link.endswith(run.text) and run.text.count("~") == 1
    return escaped.replace("/\\~", "/~") if is_address else escaped
