"""The strings that some pages show, each with its glyphs and the state that it is shown in."""

from itertools import chain
from operator import getitem
from typing import TypeVar

import numpy as np

from detofu._content import operations as step
from detofu._content.content import Content
from detofu._content.operations import Operations
from detofu._content.state import Inks, State, bounded
from detofu._values import Bools, Floats, Ints

_Item = TypeVar("_Item")


class ShownStrings:
    """The arrays have a row for each string that has glyphs, but for `glyphs` itself."""

    def __init__(self, pages: list[Content]) -> None:
        self.operations = operations = Operations.joined([p for page in pages for p in page.parts])
        rows = np.flatnonzero(operations.steps >= step.KERN)
        self.state = state = State(operations, rows)
        is_string = operations.steps[rows] != step.KERN
        owners = np.repeat(range(len(pages)), list(map(len, pages)))[rows]

        default = [pages[0].document.fonts.find(None)] if len(rows) else []
        fonts, selected = _pooled([[*default, *p.fonts] for p in pages], owners, state.fonts + 1)
        strings, which = _pooled([p.strings for p in pages], owners, operations.subjects[rows])
        tables = map([font.glyphs_of for font in fonts].__getitem__, selected[is_string].tolist())
        glyph_lists = list(
            map(getitem, tables, map(strings.__getitem__, which[is_string].tolist()))
        )
        lengths = np.zeros(len(rows), int)
        lengths[is_string] = list(map(len, glyph_lists))
        shown = np.flatnonzero(lengths)

        lines, matrices = state.lines()
        stretches = state.parameter(step.WIDTH, 100) / 100
        vertical = np.array([font.vertical for font in fonts], bool)[selected]
        kerns = operations.numbers[rows, 0] * ~is_string * state.sizes / -1000
        kerns *= np.where(vertical, 1, stretches)
        # An adjustment shifts the next string, unless a move comes between them.
        following: Ints = np.cumsum(lengths > 0) - (lengths > 0)
        same_line = np.append(lines[shown], -1)[following] == lines
        shifts = np.bincount(following, kerns * same_line, len(shown) + 1)[:-1]
        spacings = state.parameter(step.CHAR_SPACING), state.parameter(step.WORD_SPACING)
        parameters = np.array([state.sizes, *spacings, stretches, state.parameter(step.RISE)])

        self.glyphs = np.fromiter(chain.from_iterable(glyph_lists), np.int32)
        self.rows, self.lengths = rows[shown], lengths[shown].astype(np.int32)
        self.subjects = operations.subjects[self.rows].astype(np.int32)
        self.lines, self.visible = lines[shown].astype(np.int32), state.visible()[shown]
        self.inks = _inks(
            state, self.rows, state.parameter(step.MODE)[shown], state.in_type3[shown]
        )
        self.matrices = bounded(np.array(matrices)[:, shown])
        self.parameters = np.vstack([parameters[:, shown], shifts]).astype(np.float32)
        self.glyphs_before = np.append(0, np.cumsum(self.lengths))
        self._string_rows = rows[is_string]

    def ordinals(self, own: slice, first_row: int) -> Ints:
        """Among all the strings from some row on, even those without glyphs."""
        places = np.searchsorted(self._string_rows, self.rows[own])
        return (places - np.searchsorted(self._string_rows, first_row)).astype(np.int32)


def _inks(state: State, rows: Ints, modes: Floats, in_type3: Bools) -> Inks:
    """A stroke adds a second colour, and a Type 3 glyph may set its own (ISO 32000-1, 9.6.5)."""
    colours, is_known, is_opaque = state.inks(rows)
    if (hollow := modes == step.STROKE).any():
        colours[hollow] = state.inks(rows[hollow], stroking=True).colours
    is_known &= (modes == step.FILL) & ~in_type3
    return Inks(colours.astype(np.float32), is_known, is_opaque)


def _pooled(lists: list[list[_Item]], owners: Ints, places: Ints) -> tuple[list[_Item], Ints]:
    """The pages' lists as one, and places in those as places in it."""
    offsets = np.cumsum([0, *map(len, lists)])
    return list(chain.from_iterable(lists)), offsets[owners] + places
