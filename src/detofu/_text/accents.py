"""Join an accent that is drawn as a separate glyph to the letter that it lies over or under.

An accent that stands beside a letter is left alone.
"""

import unicodedata
from collections.abc import Iterator
from functools import cache

import numpy as np

from detofu._scripts.properties import script
from detofu._values import Bools, Floats, Flow, Ints, Texts

_COMBINING_FORMS = dict(
    zip(
        "`ˋ´ˊ^ˆ~˜¯ˉ˘˙¨˚˝ˇ¸˛",
        "\u0300\u0300\u0301\u0301\u0302\u0302\u0303\u0303\u0304\u0304\u0306\u0307\u0308\u030a"
        "\u030b\u030c\u0327\u0328",
        strict=True,
    )
)
DOT_BELOW = "\u0323"
_DOTTED = {"ı": "i", "ȷ": "j"}  # an accent takes the dot's place
# In Indic and similar scripts, the position of a sign does not show where it is typed.
_SCRIPTS_JOINED_BY_POSITION = ("Zinh", "Arab", "Hebr")
_NEIGHBOURS = (-1, 1, -2, 2, -3, 3)
_MARGIN = 0.05  # ems at each end of a letter; an accent there stands beside it
_OVERHANG = 0.25  # ems by which a combining mark may miss its letter
_NARROWEST_SPACING = 0.15  # ems; an accent that advances less is placed by its ink
_LEAST_DROP, _OFF_CENTRE = 0.1, 0.1  # ems by which a dot below is lowered, and may be off centre


def is_accent(text: str) -> bool:
    if text in _COMBINING_FORMS:
        return True
    if not text or text.isalnum():
        return False
    marks = all(unicodedata.category(char) in ("Mn", "Me") for char in text)
    return marks and script(text[0]) in _SCRIPTS_JOINED_BY_POSITION


def dots_below(are_periods: Bools, texts: Texts, flow: Flow) -> Ints:
    """The periods that are lowered and centred under a letter, which is how TeX makes ṣ and ệ."""
    if not len(periods := are_periods.nonzero()[0]):
        return periods
    near = np.minimum(np.maximum(periods[:, None] + (-1, 1), 0), len(texts) - 1)
    steps = (
        (flow.heads[periods] + flow.tails[periods])[:, None] - flow.heads[near] - flow.tails[near]
    )
    steps, sizes = steps / 2 / flow.directions[near], flow.sizes[near]
    under = (np.abs(steps.real) < _OFF_CENTRE * sizes) & (steps.imag < -_LEAST_DROP * sizes)
    if not under.any():
        return periods[:0]
    under &= flow.lines[near] == flow.lines[periods, None]
    # The two must be drawn in turn. Otherwise the dotted line of a form would give false dots.
    under &= np.abs(flow.order[near] - flow.order[periods, None]) == 1
    under[under] = [bool(text) and _is_alphabetic(text) for text in texts[near[under]]]
    return periods[under.any(axis=1)]


def letters(
    accents: Ints, ink_middles: Floats, texts: Texts, flow: Flow
) -> Iterator[tuple[int, int]]:
    """Pairs of rows in the flow: a letter, and its accent. An accent with no letter is skipped."""
    heads, tails, sizes = flow.heads[accents], flow.tails[accents], flow.sizes[accents]
    # A spacing accent is centred by its advance. In italics its ink leans over the next letter.
    by_advance = np.array([text in _COMBINING_FORMS for text in texts[accents]])
    by_advance &= np.abs(tails - heads) > _NARROWEST_SPACING * sizes
    by_ink = heads + flow.directions[accents] * sizes * ink_middles
    spots = np.where(by_advance | np.isnan(by_ink), (heads + tails) / 2, by_ink)
    near = (accents[:, None] + _NEIGHBOURS).clip(0, len(texts) - 1)
    past_head, past_tail = (
        ((spots[:, None] - ends[near]) / flow.directions[near]).real / flow.sizes[near]
        for ends in (flow.heads, flow.tails)
    )
    usable = (flow.lines[near] == flow.lines[accents, None]) & _bears_accents(texts[near])
    depths = np.where(usable, np.minimum(past_head, -past_tail), -np.inf)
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
