"""Join accents that are drawn apart to the letters that they lie over or under."""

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
_SCRIPTS = ("Zinh", "Arab", "Hebr")  # in the others, a sign's place in the text is not its ink's
_NEIGHBOURS = (-1, 1, -2, 2, -3, 3)
_MARGIN = 0.05  # ems at each end of a letter; an accent there stands beside it
_OVERHANG = 0.25  # ems by which a combining mark may miss its letter
_NARROWEST_SPACING = 0.15  # ems of an accent's advance
_LEAST_DROP, _OFF_CENTRE = 0.1, 0.1  # ems, of a stop that is set under a letter


def is_accent(text: str) -> bool:
    if text in _COMBINING_FORMS:
        return True
    marks = bool(text) and all(unicodedata.category(char) in ("Mn", "Me") for char in text)
    return marks and script(text[0]) in _SCRIPTS


def dots_below(are_stops: Bools, texts: Texts, flow: Flow) -> Ints:
    """The places of the stops that are lowered and centred under a letter, as TeX makes ṣ and ệ."""
    stops = np.flatnonzero(are_stops)
    near = (stops[:, None] + (-1, 1)).clip(0, len(texts) - 1)
    steps = (flow.heads[stops] + flow.tails[stops])[:, None] - flow.heads[near] - flow.tails[near]
    steps, sizes = steps / 2 / flow.directions[near], flow.sizes[near]
    under = (np.abs(steps.real) < _OFF_CENTRE * sizes) & (steps.imag < -_LEAST_DROP * sizes)
    under &= flow.lines[near] == flow.lines[stops, None]
    # The dotted line of a form is drawn apart from what is written on it.
    under &= np.abs(flow.order[near] - flow.order[stops, None]) == 1
    under[under] = [bool(text) and _is_alphabetic(text) for text in texts[near[under]]]
    return stops[under.any(axis=1)]


def letters(
    accents: Ints, ink_middles: Floats, texts: Texts, flow: Flow
) -> Iterator[tuple[int, int]]:
    """Pairs of a letter's place in the flow and its accent's. An accent on its own has none."""
    heads, tails, sizes = flow.heads[accents], flow.tails[accents], flow.sizes[accents]
    # A spacing accent is centred by its advance. In italics its ink leans over the next letter.
    by_advance = np.array([text in _COMBINING_FORMS for text in texts[accents]])
    by_advance &= np.abs(tails - heads) > _NARROWEST_SPACING * sizes
    by_ink = heads + flow.directions[accents] * sizes * ink_middles
    spots = np.where(by_advance | np.isnan(by_ink), (heads + tails) / 2, by_ink)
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
