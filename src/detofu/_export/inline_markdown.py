"""Styled text as inline Markdown, by GitHub's rules. Text from the PDF never becomes markup."""

import re
import string
import unicodedata
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from detofu._text.styles import Run, Style, StyledText

# An underscore within a word, and an ampersand that begins no entity, mean nothing.
_SPECIAL = re.compile(r"[\\`*\[\]<|~$]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")


class _Markup(NamedTuple):
    style: Style
    tag: str  # of HTML, for a style that has no delimiter, or where that would not parse
    delimiter: str = ""


# The outermost first.
_MARKUPS = (
    _Markup(Style.STRUCK, "del", "~~"),
    _Markup(Style.SUPERSCRIPT, "sup"),
    _Markup(Style.SUBSCRIPT, "sub"),
)


def inline(text: StyledText) -> str:
    return _marked_up(text.runs(), _MARKUPS)


def _marked_up(runs: list[Run], markups: Sequence[_Markup]) -> str:
    if not markups:
        return _SPECIAL.sub(r"\\\g<0>", "".join(run.text for run in runs))
    markup, *inner = markups
    groups = groupby(runs, lambda run: markup.style in run.style)
    parts = [(is_styled, _marked_up(list(group), inner)) for is_styled, group in groups]
    texts = [" ", *(text for _, text in parts), " "]
    return "".join(
        _enclosed(markup, *texts[at : at + 3]) if is_styled else text
        for at, (is_styled, text) in enumerate(parts)
    )


def _enclosed(markup: _Markup, before: str, text: str, after: str) -> str:
    if markup.delimiter and _flanks(text[0], before[-1]) and _flanks(text[-1], after[0]):
        return f"{markup.delimiter}{text}{markup.delimiter}"
    return f"<{markup.tag}>{text}</{markup.tag}>"


def _flanks(inside: str, outside: str) -> bool:
    """Does a delimiter between the two count (GFM, 6.4)? Parsers differ over symbols."""
    if unicodedata.category(inside)[0] not in "PS":
        return True
    category = unicodedata.category(outside)
    return category == "Zs" or category[0] == "P" or outside in string.punctuation
