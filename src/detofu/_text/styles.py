"""Text with its inline styles, and how plain text shows them."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from enum import IntFlag, auto
from functools import cache
from itertools import chain, groupby
from typing import NamedTuple, TypeVar

from detofu._values import Ints, Texts

_Item = TypeVar("_Item")


class Style(IntFlag):
    NONE = 0
    SUPERSCRIPT = auto()
    SUBSCRIPT = auto()
    STRUCK = auto()
    # Only Markdown shows these.
    BOLD = auto()
    ITALIC = auto()
    CODE = auto()


class Run(NamedTuple):
    text: str
    style: Style
    link: str = ""


class Markup(NamedTuple):
    """What only Markdown shows of a page. Each array has a row for each mark."""

    styles: Ints
    links: Texts | None  # the address that the mark leads to, or ""; None if the page has no link


_DASHES = "-‐‑‒–−"
_SIGNS = f"+=(){_DASHES}"
_FORMS = {
    Style.SUPERSCRIPT: str.maketrans(
        f"0123456789{_SIGNS}abcdefghijklmnoprstuvwxyzABDEGHIJKLMNOPRTUVWβγδθφχ",
        f"⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁼⁽⁾{'⁻' * len(_DASHES)}ᵃᵇᶜᵈᵉᶠᵍʰⁱʲᵏˡᵐⁿᵒᵖʳˢᵗᵘᵛʷˣʸᶻᴬᴮᴰᴱᴳᴴᴵᴶᴷᴸᴹᴺᴼᴾᴿᵀᵁⱽᵂᵝᵞᵟᶿᵠᵡ",
    ),
    Style.SUBSCRIPT: str.maketrans(
        f"0123456789{_SIGNS}aehijklmnoprstuvxβγρφχ",
        f"₀₁₂₃₄₅₆₇₈₉₊₌₍₎{'₋' * len(_DASHES)}ₐₑₕᵢⱼₖₗₘₙₒₚᵣₛₜᵤᵥₓᵦᵧᵨᵩᵪ",
    ),
}
_RAISED_OR_LOWERED = Style.SUPERSCRIPT | Style.SUBSCRIPT
_IN_PLAIN_TEXT = int(_RAISED_OR_LOWERED | Style.STRUCK)
_WORD = re.compile(r"[^\W\d_\U0001d400-\U0001d7ff]{2}")  # two letters, other than mathematical ones
_VARIANTS = ("<wide>", "<font>")  # these match full-width digits and italic variables, but not ①
_BRACKETS = "()[]（）"
_WHITE_SPACE = re.compile(r"\s+")


@dataclass(frozen=True, slots=True)
class StyledText:
    """A string with a style for each character. It slices, adds and joins as a string does."""

    text: str
    styles: bytes  # a `Style` for each character
    links: tuple[str, ...] = ()  # as `all_links`, or empty if none leads anywhere

    @classmethod
    def of(cls, text: str, style: int = Style.NONE, link: str = "") -> "StyledText":
        return cls(text, bytes((style,)) * len(text), (link,) * len(text) if link else ())

    @classmethod
    def join(cls, parts: Iterable["StyledText"], separator: str = "") -> "StyledText":
        parts = list(parts)
        text = separator.join([part.text for part in parts])
        styles = bytes(len(separator)).join([part.styles for part in parts])
        if not any(part.links for part in parts):
            return cls(text, styles)
        between = ("",) * len(separator)
        links = chain.from_iterable(between + part.all_links() for part in parts)
        return cls(text, styles, tuple(links)[len(separator) :])

    def all_links(self) -> tuple[str, ...]:
        """The address that each character leads to, or ""."""
        return self.links or ("",) * len(self.text)

    def __len__(self) -> int:
        return len(self.text)

    def __getitem__(self, span: slice) -> "StyledText":
        links = self.links[span]
        return StyledText(self.text[span], self.styles[span], links if any(links) else ())

    def __add__(self, other: "StyledText") -> "StyledText":
        links = self.all_links() + other.all_links() if self.links or other.links else ()
        return StyledText(self.text + other.text, self.styles + other.styles, links)

    def respelt(self, text: str) -> "StyledText":
        """Other characters in the same styles, place by place. Any beyond the end have none."""
        if len(text) == len(self.text):
            return StyledText(text, self.styles, self.links)
        padded = (self + self.of(text[len(self) :]))[: len(text)]
        return StyledText(text, padded.styles, padded.links)

    def without(self, styles: int) -> "StyledText":
        return StyledText(self.text, self.styles.translate(_keeping(~int(styles))), self.links)

    def strip(self, chars: str | None = None) -> "StyledText":
        stripped = self.text.strip(chars)
        if len(stripped) == len(self.text):
            return self
        start = len(self.text) - len(self.text.lstrip(chars))
        return self[start : start + len(stripped)]

    def sub(
        self, pattern: re.Pattern[str], replacement: str | Callable[[str], str]
    ) -> "StyledText":
        """As `pattern.sub`. A replacement has the style of the first character replaced."""
        parts: list[StyledText] = []
        done = 0
        for found in pattern.finditer(self.text):
            start = found.start()
            new = replacement if isinstance(replacement, str) else replacement(found[0])
            if found[0] != new:
                link = self.links[start] if self.links else ""
                parts += self[done:start], self.of(new, self.styles[start], link)
                done = found.end()
        return self.join([*parts, self[done:]]) if parts else self

    def runs(self) -> list[Run]:
        """The runs of one style and link. White space has only what both its neighbours share."""
        if not self.styles.strip(b"\0") and not self.links:
            return [Run(self.text, Style.NONE)]
        styles, links = [*self.styles, 0], [*self.all_links(), ""]  # the last serves for both ends
        for start, end in (space.span() for space in _WHITE_SPACE.finditer(self.text)):
            styles[start:end] = [styles[start - 1] & styles[end]] * (end - start)
            links[start:end] = [links[end] if links[start - 1] == links[end] else ""] * (
                end - start
            )
        runs = _equal_runs(zip(styles[:-1], links, strict=False))
        return [Run(self.text[span], Style(style), link) for (style, link), span in runs]

    def plain(self) -> str:
        """The text without its struck-out parts, and with Unicode superscripts and subscripts."""
        styles = self.styles.translate(_keeping(_IN_PLAIN_TEXT))
        if not styles.strip(b"\0"):
            return self.text
        parts: list[str] = []
        follows_cut = False
        for text, style, _ in StyledText(self.text, styles).runs():
            if style & Style.STRUCK:
                follows_cut = True
                continue
            shown = "".join(in_script_forms(list(text), style))
            if follows_cut and (not parts or parts[-1][-1].isspace()):
                shown = shown.lstrip()
            if shown:
                parts.append(shown)
                follows_cut = False
        return "".join(parts).rstrip()


@cache
def _keeping(mask: int) -> bytes:
    """A table for `bytes.translate` that keeps only some styles."""
    return bytes(style & mask for style in range(256))


def plain_texts(texts: list[str], styles: list[int]) -> list[str]:
    """The texts of a line's clusters, with Unicode superscripts and subscripts."""
    return [
        text
        for style, span in _equal_runs(styles)
        for text in in_script_forms(texts[span], Style(style))
    ]


def in_script_forms(texts: list[str], style: Style) -> list[str]:
    """Write the parts of one run in superscript or subscript characters, if it has that style.

    A word, such as the "max" of Vmax, keeps its letters so that a search finds it. Digits that have
    no such forms, like the Arabic ones, are put in brackets so that they never join another number.
    """
    forms = _FORMS.get(style & _RAISED_OR_LOWERED)
    if forms is None:
        return texts
    whole = "".join(texts)
    has_word = _WORD.search(whole)

    def form(char: str) -> str:
        if has_word and not char.isdecimal():
            return char
        is_variant = unicodedata.decomposition(char).startswith(_VARIANTS)
        basic = unicodedata.normalize("NFKC", char) if is_variant else char
        return chr(forms[ord(basic)]) if len(basic) == 1 and ord(basic) in forms else char

    shown = ["".join(map(form, text)) for text in texts]
    if any(char.isdecimal() for text in shown for char in text):
        shown = list(texts)
        if whole[-1] not in _BRACKETS:
            shown[0] = f"({shown[0]}"
            shown[-1] += ")"
    return shown


def _equal_runs(styles: Iterable[_Item]) -> Iterator[tuple[_Item, slice]]:
    start = 0
    for style, alike in groupby(styles):
        end = start + len(list(alike))
        yield style, slice(start, end)
        start = end
