"""A page's content as one table, with a row for each step that bears on text.

Whole columns are worked on at once, so no Python runs for each operator.
"""

from dataclasses import dataclass

import numpy as np
import pikepdf

from detofu._content import path_boxes
from detofu._content.tokens import Tokens, key
from detofu._pdf import syntax
from detofu._values import Bools, Floats, Ints

# What a row does. Each string and each adjustment of a TJ is a row of its own.
(
    _NOTHING, SAVE, RESTORE, TRANSFORM, DRAW, IMAGE, BEGIN_SPAN, END_SPAN,
    CLIP, PAINT, COLOUR, SET_STATE, OPACITY,
    BEGIN_TEXT, SET_LINE, MOVE, MOVE_AND_LEAD, NEXT_LINE,
    FONT, CHAR_SPACING, WORD_SPACING, WIDTH, LEADING, RISE, MODE,
    KERN, SHOW, SHOW_ON_NEXT_LINE, SPACE_AND_SHOW,
) = range(29)  # fmt: skip
IDENTITY = (1, 0, 0, 1, 0, 0)
# CLIP, PAINT and IMAGE have a box as their numbers: left, bottom, right and top.
UNIT_SQUARE = (0, 0, 1, 1, 0, 0)
FILL, NEITHER, CLIP_ONLY = 0, 3, 7  # text rendering modes (9.3.6)

_OPERATORS = {
    b"q": SAVE, b"Q": RESTORE, b"cm": TRANSFORM, b"Do": DRAW, b"BI": IMAGE,
    b"BMC": BEGIN_SPAN, b"BDC": BEGIN_SPAN, b"EMC": END_SPAN,
    b"BT": BEGIN_TEXT, b"Tm": SET_LINE, b"Td": MOVE, b"TD": MOVE_AND_LEAD, b"T*": NEXT_LINE,
    b"Tf": FONT, b"Tc": CHAR_SPACING, b"Tw": WORD_SPACING, b"Tz": WIDTH, b"TL": LEADING,
    b"Ts": RISE, b"Tr": MODE, b"gs": SET_STATE, b"W": CLIP, b"W*": CLIP,
    b"sc": COLOUR, b"SC": COLOUR,
}  # fmt: skip
_SHOWING = {b"Tj": SHOW, b"TJ": SHOW, b"'": SHOW_ON_NEXT_LINE, b'"': SPACE_AND_SHOW}
_PAINTING = (*path_boxes.PAINTING, b"sh")
_OTHERS = (b"ET w J j M d ri i m l c v y h re n d0 d1 CS cs G g RG rg K k MP DP BX EX").split()
_OPERAND, _PIECE = 0, 1
_WORDS = (syntax.PIECE, *_OPERATORS, *_SHOWING, *_PAINTING, *_OTHERS)
_KINDS = np.zeros(1 << 16, np.uint8)  # by a token's key
_KINDS[list(map(key, _WORDS))] = np.arange(len(_WORDS)) + _PIECE

# A token's row, by the kind of the operator that it belongs to and by its own kind.
_ROLES = np.zeros((len(_WORDS) + 1,) * 2, np.uint8)
for _word, _role in _OPERATORS.items():
    _ROLES[_KINDS[key(_word)], _KINDS[key(_word)]] = _role
for _word, _role in _SHOWING.items():
    _ROLES[_KINDS[key(_word)], _PIECE] = _role
_ROLES[_KINDS[key(b"TJ")], _OPERAND] = KERN
# Few pages need to know what they paint, and some paint very much.
_ROLES_WITH_PAINT = _ROLES.copy()
for _word in _PAINTING:
    _ROLES_WITH_PAINT[_KINDS[key(_word)], _KINDS[key(_word)]] = PAINT

_NUMBERS_TAKEN = np.zeros(SPACE_AND_SHOW + 1, int)
_NUMBERS_TAKEN[FONT:SHOW] = 1
_NUMBERS_TAKEN[[MOVE, MOVE_AND_LEAD, SPACE_AND_SHOW]] = 2
_NUMBERS_TAKEN[[TRANSFORM, SET_LINE]] = 6


@dataclass(frozen=True)
class Operations:
    steps: Ints
    numbers: Floats  # six for each row
    subjects: Ints  # its string, font or span, in the page's lists; -1 for none

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, rows: slice | Bools) -> "Operations":
        return Operations(self.steps[rows], self.numbers[rows], self.subjects[rows])

    @classmethod
    def of(cls, steps: list[int], numbers: object = IDENTITY) -> "Operations":
        table = np.full((len(steps), 6), numbers, float)
        return cls(np.array(steps, np.uint8), table, np.full(len(steps), -1))

    @classmethod
    def boxed(cls, step: int, box: pikepdf.Rectangle) -> "Operations":
        return cls.of([step], [box.llx, box.lly, box.urx, box.ury, 0, 0])

    @classmethod
    def joined(cls, parts: list["Operations"]) -> "Operations":
        columns = zip(*((p.steps, p.numbers, p.subjects) for p in parts), strict=True)
        return cls(*map(np.concatenate, columns))

    @property
    def shows_text(self) -> bool:
        return bool((self.steps >= SHOW).any())

    def balanced(self) -> "Operations":
        """Each q and each span is closed, and nothing is closed that was not opened."""
        operations = self
        for opening, closing in ((SAVE, RESTORE), (BEGIN_SPAN, END_SPAN)):
            depths = np.cumsum((operations.steps == opening) * 1 - (operations.steps == closing))
            if len(depths) and (depths[-1] or depths.min() < 0):
                floors = np.minimum.accumulate(depths.clip(max=0))
                missing = Operations.of([closing] * (depths[-1] - floors[-1]))
                operations = Operations.joined(
                    [operations[np.diff(floors, prepend=0) == 0], missing]
                )
        return operations

    def pairs(self, opening: int, closing: int) -> tuple[Ints, Ints]:
        """The rows that open, and the rows that close them. It must be balanced."""
        rows = np.flatnonzero((self.steps == opening) | (self.steps == closing))
        closes = self.steps[rows] == closing
        by_depth = rows[np.argsort(np.cumsum(1 - 2 * closes) + closes, kind="stable")]
        return by_depth[::2], by_depth[1::2]


def parse(tokens: Tokens, with_paint: bool = False) -> tuple[Operations, Ints, Ints]:
    """The operations, each row's place among the tokens, and the places of the pieces."""
    keys = tokens.keys()
    kinds = _KINDS.take(keys)
    operators = np.flatnonzero(kinds > _PIECE)
    owners = np.repeat(kinds[operators], np.diff(operators, prepend=-1))
    table = _ROLES_WITH_PAINT if with_paint else _ROLES
    roles = table.take(owners.astype(np.intp) * len(table) + kinds[: len(owners)])
    places = np.flatnonzero(roles)
    steps = roles[places]

    counts = _NUMBERS_TAKEN[steps]
    rows = np.repeat(np.arange(len(steps)), counts)
    columns = np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
    sources = (places - counts + (steps == KERN))[rows] + columns
    numbers = np.zeros((len(steps), 6))
    numbers[rows, columns] = tokens.numbers(sources.clip(0))
    numbers[steps == BEGIN_TEXT] = IDENTITY
    numbers[steps == IMAGE] = UNIT_SQUARE
    # Viewers pass over a matrix that lacks numbers.
    lacking = (sources < 0) | (kinds[sources.clip(0)] != _OPERAND)
    steps[rows[lacking & (counts[rows] == len(IDENTITY))]] = _NOTHING
    if len(ends := np.flatnonzero((steps == CLIP) | (steps == PAINT))):
        asked = np.searchsorted(operators, places[ends])
        numbers[ends, :4] = path_boxes.around(tokens, operators, keys[operators], asked)
    return (
        Operations(steps, numbers, np.full(len(steps), -1)),
        places,
        np.flatnonzero(kinds == _PIECE),
    )
