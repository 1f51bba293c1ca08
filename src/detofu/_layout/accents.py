"""Join accents that are drawn apart to the letters that they lie over or under."""

import unicodedata
from collections.abc import Iterator
from functools import cache

import numpy as np

from detofu._scripts import script
from detofu._values import Floats, Flow, Ints, PageMarks, Texts

_COMBINING_FORMS = dict(
    zip(
        "`ˋ´ˊ^ˆ~˜¯ˉ˘˙¨˚˝ˇ¸˛",
        "\u0300\u0300\u0301\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a"
        "\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
_DOTTED = {"ı": "i", "ȷ": "j"}  # an accent takes the dot's place
_SCRIPTS = ("Zinh", "Arab", "Hebr")  # in the others, a sign's place in the text is not its ink's
_NEIGHBOURS = (-1, 1, -2, 2, -3, 3)
_MARGIN = 0.05  # ems at each end of a letter; an accent there stands beside it
_LEAST_OVERLAP = 0.22  # ems; kerning is less
_HIGHEST_STOP = 0.25  # ems, of its top
_OVERHANG = 0.25  # ems by which a combining mark may miss its letter


def is_accent(text: str) -> bool:
    if text in _COMBINING_FORMS:
        return True
    marks = bool(text) and all(unicodedata.category(char) in ("Mn", "Me") for char in text)
    return marks and script(text[0]) in _SCRIPTS


def overlaid(pages: list[PageMarks], flows: list[Flow], tops: Floats) -> set[int]:
    """The glyphs that mostly share their place with a letter, as an accent that TeX sets does.

    `tops` are those of each glyph's ink. They tell a stop that is tucked under a closing quote.
    """
    shown, sharing = [np.zeros(0, int)], [np.zeros(0, bool)]
    for marks, flow in zip(pages, flows, strict=True):
        glyphs = marks.glyphs[flow.order]
        steps = ((flow.heads[1:] - flow.tails[:-1]) / flow.directions[1:]).real
        back = (steps < -_LEAST_OVERLAP * flow.sizes[1:]) & (np.diff(flow.lines) == 0)
        back &= np.diff(glyphs) != 0
        if len(glyphs):
            shown.append(glyphs)
            tall = tops[glyphs] > _HIGHEST_STOP
            sharing.append(np.append(back & tall[1:], False) | np.append(False, back & tall[:-1]))
    every = np.concatenate(shown)
    mostly = np.bincount(every, np.concatenate(sharing)) > np.bincount(every) / 2
    return set(np.flatnonzero(mostly).tolist())


def letters(
    accents: Ints, ink_middles: Floats, texts: Texts, flow: Flow
) -> Iterator[tuple[int, int]]:
    """Pairs of a letter's place in the flow and its accent's. An accent on its own has none."""
    spots = flow.heads[accents] + flow.directions[accents] * flow.sizes[accents] * ink_middles
    spots = np.where(np.isnan(spots), (flow.heads[accents] + flow.tails[accents]) / 2, spots)
    near = (accents[:, None] + _NEIGHBOURS).clip(0, len(texts) - 1)
    before, after = (
        ((spots[:, None] - ends[near]) / flow.directions[near]).real / flow.sizes[near]
        for ends in (flow.heads, flow.tails)
    )
    usable = (flow.lines[near] == flow.lines[accents, None]) & _bears_accents(texts[near])
    depths = np.where(usable, np.minimum(before, -after), -np.inf)
    rows = zip(accents.tolist(), near.tolist(), depths.round(2).tolist(), strict=True)
    for accent, places, inside in rows:
        letter = places[inside.index(max(inside))]
        if texts[accent] not in _COMBINING_FORMS:
            fits = max(inside) > -_OVERHANG
        else:
            fits = max(inside) > _MARGIN and _is_alphabetic(texts[letter])
        if fits:
            yield letter, accent


def accented(letter: str, accent: str) -> str:
    mark = _COMBINING_FORMS.get(accent, accent)
    return unicodedata.normalize("NFC", _DOTTED.get(letter, letter) + mark)


@np.vectorize(otypes=[bool])
@cache
def _bears_accents(text: str) -> bool:
    return bool(text.strip()) and not is_accent(text)


def _is_alphabetic(text: str) -> bool:
    return text[-1].isalpha() and script(text[-1]) in ("Latn", "Grek", "Cyrl", "Zyyy")
