"""A page's content as one table, with a row for each step, in painting order.

Whole columns are worked on at once, so no Python runs for each operator. Reading text needs only
the box of each subpath, so the segments of paths get rows only on demand.
"""

from dataclasses import dataclass

import numpy as np
import pikepdf

from detofu._content import colours, path_boxes
from detofu._content.boxes import united
from detofu._content.path_boxes import IRREGULAR
from detofu._content.tokens import Tokens, key
from detofu._pdf import syntax
from detofu._values import Bools, Floats, Ints

# What a row does. Each string and each adjustment of a TJ is a row of its own.
(
    _NOTHING, SAVE, RESTORE, TRANSFORM, DRAW, IMAGE, BEGIN_GROUP, BEGIN_SPAN, END_SPAN,
    MOVE_TO, LINE_TO, CURVE_TO, CURVE_FROM_START, CURVE_INTO_END, CLOSE, RECTANGLE, CLIP, PAINT,
    FILL_SPACE, FILL_COLOUR, STROKE_SPACE, STROKE_COLOUR, LINE_WIDTH, SET_STATE,
    BEGIN_TEXT, SET_LINE, MOVE, MOVE_AND_LEAD, NEXT_LINE,
    FONT, CHAR_SPACING, WORD_SPACING, WIDTH, LEADING, RISE, MODE,
    KERN, SHOW, SHOW_ON_NEXT_LINE, SPACE_AND_SHOW,
) = range(40)  # fmt: skip
IDENTITY = (1, 0, 0, 1, 0, 0)
FILL, STROKE, NEITHER, FILL_AND_CLIP, CLIP_ONLY = 0, 1, 3, 4, 7  # text rendering modes (9.3.6)

# CLIP, PAINT and IMAGE have a box (left, bottom, right and top), then a shape from `path_boxes`.
# Last comes, where segments are asked for, a 1 for a PAINT or a DRAW of the page's own content.
SHAPE, OF_THE_PAGE = 4, 5
UNIT_SQUARE = (0, 0, 1, 1, IRREGULAR, 0)  # an image counts as a rectangle only if it has no mask
# The bits of a PAINT's subject. A shading, or a form that is left out, paints unknown colours.
FILLS, STROKES, EVEN_ODD, CLOSES, UNKNOWN_PAINT = 1, 2, 4, 8, 16
# A colour has four components and then their number. A colour space's subject is from `colours`.
COUNT = 4
# The numbers of SET_STATE, which are UNSET where it sets nothing. The last three are 0 or 1.
UNSET = -1
FILL_OPACITY, STROKE_OPACITY, STATE_LINE_WIDTH, BLENDS, IS_MASKED, OVERPRINTS = range(6)
# A FONT has its size, and then a 1 if it is a Type 3 font.
IS_TYPE3 = 1

_MANNERS = {
    b"S": STROKES, b"s": STROKES | CLOSES, b"f": FILLS, b"F": FILLS, b"f*": FILLS | EVEN_ODD,
    b"B": FILLS | STROKES, b"B*": FILLS | STROKES | EVEN_ODD,
    b"b": FILLS | STROKES | CLOSES, b"b*": FILLS | STROKES | EVEN_ODD | CLOSES,
}  # fmt: skip
_SPACES = {b"g": colours.GREY, b"rg": colours.RGB, b"k": colours.CMYK, b"cs": colours.UNKNOWN}
_STROKE_SPACES = {word.upper(): space for word, space in _SPACES.items()}
_OPERATORS = {
    b"q": SAVE, b"Q": RESTORE, b"cm": TRANSFORM, b"Do": DRAW, b"BI": IMAGE,
    b"BMC": BEGIN_SPAN, b"BDC": BEGIN_SPAN, b"EMC": END_SPAN,
    b"BT": BEGIN_TEXT, b"Tm": SET_LINE, b"Td": MOVE, b"TD": MOVE_AND_LEAD, b"T*": NEXT_LINE,
    b"Tf": FONT, b"Tc": CHAR_SPACING, b"Tw": WORD_SPACING, b"Tz": WIDTH, b"TL": LEADING,
    b"Ts": RISE, b"Tr": MODE, b"gs": SET_STATE, b"W": CLIP, b"W*": CLIP, b"w": LINE_WIDTH,
    b"sc": FILL_COLOUR, b"SC": STROKE_COLOUR, **dict.fromkeys(_MANNERS, PAINT),
    **dict.fromkeys(_SPACES, FILL_SPACE), **dict.fromkeys(_STROKE_SPACES, STROKE_SPACE),
}  # fmt: skip
_SHOWING = {b"Tj": SHOW, b"TJ": SHOW, b"'": SHOW_ON_NEXT_LINE, b'"': SPACE_AND_SHOW}
_BUILDING = {
    b"m": MOVE_TO, b"l": LINE_TO, b"c": CURVE_TO, b"v": CURVE_FROM_START, b"y": CURVE_INTO_END,
    b"h": CLOSE, b"re": RECTANGLE, b"n": PAINT,
}  # fmt: skip
_OTHERS = (b"sh ET J j M d ri i d0 d1 MP DP BX EX").split()
_OPERAND, _PIECE = 0, 1
_WORDS = (syntax.PIECE, *_OPERATORS, *_SHOWING, *_BUILDING, *_OTHERS)

# By a token's key.
_KINDS, _SUBJECTS = np.zeros(1 << 16, np.uint8), np.full(1 << 16, -1, np.int8)
_KINDS[list(map(key, _WORDS))] = np.arange(len(_WORDS)) + _PIECE
for _word, _subject in (
    _MANNERS | _SPACES | _STROKE_SPACES | {b"n": 0, b"sh": UNKNOWN_PAINT}
).items():
    _SUBJECTS[key(_word)] = _subject


def _roles(operators: dict[bytes, int]) -> Ints:
    """A token's step, by the kind of the operator that it belongs to and by its own kind."""
    roles = np.zeros((len(_WORDS) + 1,) * 2, np.uint8)
    for word, role in operators.items():
        roles[_KINDS[key(word)], _KINDS[key(word)]] = role
    for word, role in _SHOWING.items():
        roles[_KINDS[key(word)], _PIECE] = role
    roles[_KINDS[key(b"TJ")], _OPERAND] = KERN
    return roles


_ROLES, _ROLES_WITH_SEGMENTS = _roles(_OPERATORS | {b"sh": PAINT}), _roles(_OPERATORS | _BUILDING)

_NUMBERS_TAKEN = np.zeros(SPACE_AND_SHOW + 1, int)
_NUMBERS_TAKEN[[LINE_WIDTH, *range(FONT, SHOW)]] = 1
_NUMBERS_TAKEN[[MOVE_TO, LINE_TO, MOVE, MOVE_AND_LEAD, SPACE_AND_SHOW]] = 2
_NUMBERS_TAKEN[[CURVE_FROM_START, CURVE_INTO_END, RECTANGLE]] = 4
_NUMBERS_TAKEN[[CURVE_TO, TRANSFORM, SET_LINE]] = 6


@dataclass(frozen=True)
class Operations:
    steps: Ints
    numbers: Floats  # six for each row
    subjects: Ints  # its string, font or span in the page's lists, or see above; -1 for none

    def __len__(self) -> int:
        return len(self.steps)

    def __getitem__(self, rows: slice | Bools | Ints) -> "Operations":
        return Operations(self.steps[rows], self.numbers[rows], self.subjects[rows])

    @classmethod
    def of(cls, steps: list[int], numbers: object = IDENTITY) -> "Operations":
        table = np.full((len(steps), 6), numbers, float)
        return cls(np.array(steps, np.uint8), table, np.full(len(steps), -1))

    @classmethod
    def boxed(cls, step: int, box: pikepdf.Rectangle, shape: int) -> "Operations":
        return cls.of([step], [box.llx, box.lly, box.urx, box.ury, shape, 0])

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


def parse(tokens: Tokens, with_segments: bool) -> tuple[Operations, Ints, Ints]:
    """The operations, each row's place among the tokens, and the places of the pieces."""
    keys = tokens.keys()
    kinds = _KINDS.take(keys)
    operators = np.flatnonzero(kinds > _PIECE)
    lengths = np.diff(operators, prepend=-1)
    owners = np.repeat(kinds[operators], lengths)
    table = _ROLES_WITH_SEGMENTS if with_segments else _ROLES
    roles = table.take(owners.astype(np.intp) * len(table) + kinds[: len(owners)])
    places = np.flatnonzero(roles)
    steps, subjects = roles[places], _SUBJECTS.take(keys.take(places)).astype(int)

    counts = _NUMBERS_TAKEN[steps]
    colouring = np.flatnonzero((steps >= FILL_SPACE) & (steps <= STROKE_COLOUR))
    given, spaces = lengths[np.searchsorted(operators, places[colouring])] - 1, subjects[colouring]
    counts[colouring] = np.where(spaces < 0, given.clip(max=COUNT), colours.COMPONENTS[spaces])
    rows = np.repeat(np.arange(len(steps)), counts)
    columns = np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
    sources = (places - counts + (steps == KERN))[rows] + columns
    numbers = np.zeros((len(steps), 6))
    numbers[rows, columns] = tokens.numbers(sources.clip(0))
    numbers[colouring, COUNT] = given * (spaces != colours.UNKNOWN)
    numbers[steps == BEGIN_TEXT] = IDENTITY
    numbers[steps == IMAGE] = UNIT_SQUARE
    # Viewers pass over a matrix or a curve that lacks numbers.
    lacking = (sources < 0) | (kinds[sources.clip(0)] != _OPERAND)
    steps[rows[lacking & (counts[rows] == len(IDENTITY))]] = _NOTHING

    parsed = Operations(steps, numbers, subjects)
    if len(ends := np.flatnonzero((steps == CLIP) | (steps == PAINT) & (not with_segments))):
        paths, subpaths = path_boxes.subpaths(tokens, operators, keys[operators])
        parsed, former = _with_boxes(
            parsed, ends, paths[np.searchsorted(operators, places[ends])], subpaths
        )
        places = places[former]
    return parsed, places, np.flatnonzero(kinds == _PIECE)


def _with_boxes(
    parsed: Operations, ends: Ints, paths: Ints, subpaths: path_boxes.Subpaths
) -> tuple[Operations, Ints]:
    """Give a CLIP the box of its path, and a PAINT a row for each of its subpaths.

    `ends` are those rows and `paths` their paths. With the result comes each row's former one.
    """
    firsts = np.flatnonzero(np.diff(subpaths.paths, prepend=-1))
    parsed.numbers[ends, :SHAPE] = united(subpaths.boxes, firsts)[paths]
    parsed.numbers[ends, SHAPE] = subpaths.shapes[firsts[paths]]

    paints = parsed.steps[ends] == PAINT
    repeats = np.ones(len(parsed), int)
    repeats[ends[paints]] = np.bincount(subpaths.paths)[paths[paints]]
    rows = np.repeat(np.arange(len(parsed)), repeats)
    parsed, painted = parsed[rows], np.isin(subpaths.paths, paths[paints])
    if painted.any():
        table = np.column_stack([subpaths.boxes, subpaths.shapes])
        parsed.numbers[parsed.steps == PAINT, : SHAPE + 1] = table[painted]
    return parsed, rows
