"""Content streams as a table with one row for each operation, in painting order.

All work is done on whole columns, so no Python code runs per operator. Reading text needs only the
box of each subpath. Path segments get rows only if `with_segments` is set.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pikepdf

from detofu._content import colours, path_boxes
from detofu._content.boxes import united
from detofu._content.path_boxes import IRREGULAR
from detofu._content.tokens import Tokens, key
from detofu._io.batches import batches
from detofu._pdf import syntax
from detofu._pdf.streams import decoded
from detofu._values import Bools, Floats, Ints
from detofu._values.columns import begins_run, shifted

# The kinds of row (steps). Each string and each number in a TJ array gets its own row.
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

# The numbers of CLIP, PAINT and IMAGE are a box and a shape from `path_boxes`. With segments, the
# last number is 1 for a PAINT or DRAW in the page's own stream, and 0 for one in a form.
SHAPE, OF_THE_PAGE = 4, 5
UNIT_SQUARE = (0, 0, 1, 1, IRREGULAR, 0)  # an image's numbers; if unmasked, it is a rectangle
# The subject of a PAINT has these flags. UNKNOWN_PAINT is a shading, or a form without text.
FILLS, STROKES, EVEN_ODD, CLOSES, UNKNOWN_PAINT = 1, 2, 4, 8, 16
# The numbers of a colour are four components, and how many were given. The subject of a colour
# space is its family from `colours`.
COUNT = 4
# The numbers of a SET_STATE are UNSET where it changes nothing. The last three are 0 or 1.
UNSET = -1
FILL_OPACITY, STROKE_OPACITY, STATE_LINE_WIDTH, BLENDS, IS_MASKED, OVERPRINTS = range(6)
# The numbers of a FONT are its size, and then 1 for a Type 3 font.
IS_TYPE3 = 1

_PAINT_FLAGS = {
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
    b"sc": FILL_COLOUR, b"SC": STROKE_COLOUR, **dict.fromkeys(_PAINT_FLAGS, PAINT),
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

# Lookup tables, indexed by a token's key. A kind is _OPERAND, or a place in _WORDS plus 1.
_KINDS, _SUBJECTS = np.zeros(1 << 16, np.uint8), np.full(1 << 16, -1, np.int8)
_KINDS[list(map(key, _WORDS))] = np.arange(len(_WORDS)) + _PIECE
for _word, _subject in (
    _PAINT_FLAGS | _SPACES | _STROKE_SPACES | {b"n": 0, b"sh": UNKNOWN_PAINT}
).items():
    _SUBJECTS[key(_word)] = _subject


_BYTES_AT_ONCE = 300_000


def _roles(operators: dict[bytes, int]) -> Ints:
    """A table of the step of a token, indexed by its operator's kind and by its own kind."""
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
_DEFAULT_NUMBERS = np.zeros((SPACE_AND_SHOW + 1, len(IDENTITY)))
_DEFAULT_NUMBERS[[BEGIN_TEXT, IMAGE]] = IDENTITY, UNIT_SQUARE


@dataclass(frozen=True)
class Operations:
    steps: Ints  # the kind of each row
    numbers: Floats  # six numeric operands for each row
    subjects: Ints  # an index into the page's strings, fonts or spans; or flags; or -1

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

    def has(self, step: int) -> bool:
        return step in self.steps.tobytes()

    @property
    def shows_text(self) -> bool:
        return bool((self.steps >= SHOW).any())

    def balanced(self) -> "Operations":
        """Add any missing Q or EMC at the end, and drop those that close nothing."""
        operations = self
        for opening, closing in ((SAVE, RESTORE), (BEGIN_SPAN, END_SPAN)):
            rows = ((operations.steps == opening) | (operations.steps == closing)).nonzero()[0]
            if not len(rows):
                continue
            depths = np.where(operations.steps[rows] == opening, 1, -1).cumsum()
            if depths[-1] or depths.min() < 0:
                floors = np.minimum.accumulate(np.minimum(depths, 0))
                kept = np.ones(len(operations), bool)
                kept[rows] = floors == shifted(floors)
                missing = Operations.of([closing] * (depths[-1] - floors[-1]))
                operations = Operations.joined([operations[kept], missing])
        return operations

    def pairs(self, opening: int, closing: int) -> tuple[Ints, Ints]:
        """The opening rows and their closing rows, by depth. The table must be balanced."""
        rows = ((self.steps == opening) | (self.steps == closing)).nonzero()[0]
        closes = self.steps[rows] == closing
        by_depth = rows[((1 - 2 * closes).cumsum() + closes).argsort(kind="stable")]
        return by_depth[::2], by_depth[1::2]


def _parse(tokens: Tokens, with_segments: bool) -> tuple[Operations, Ints, Ints]:
    """The operations, the index of each row's token, and the index of each piece's token."""
    # A token belongs to the next operator. The two together decide whether it becomes a row.
    keys = tokens.keys()
    kinds = _KINDS.take(keys)
    operators = np.flatnonzero(kinds > _PIECE)
    lengths = operators - shifted(operators, -1)
    owners = kinds.take(operators).repeat(lengths)
    table = _ROLES_WITH_SEGMENTS if with_segments else _ROLES
    roles = table.take(owners.astype(np.uint16) * np.uint16(len(table)) + kinds[: len(owners)])
    places = (roles != _NOTHING).nonzero()[0]
    steps, subjects = roles.take(places), _SUBJECTS.take(keys.take(places)).astype(int)

    # Each row takes its numbers from the tokens before its operator. A KERN is its own number.
    counts = _NUMBERS_TAKEN.take(steps)
    colouring = np.flatnonzero((steps >= FILL_SPACE) & (steps <= STROKE_COLOUR))
    given, spaces = lengths[np.searchsorted(operators, places[colouring])] - 1, subjects[colouring]
    counts[colouring] = np.where(spaces < 0, np.minimum(given, COUNT), colours.COMPONENTS[spaces])
    rows = np.arange(len(steps)).repeat(counts)
    columns = np.arange(len(rows)) - (counts.cumsum() - counts).take(rows)
    sources = (places - counts + (steps == KERN)).take(rows) + columns
    operands = np.maximum(sources, 0)
    numbers = _DEFAULT_NUMBERS.take(steps, axis=0)
    numbers.put(rows * len(IDENTITY) + columns, tokens.numbers(operands))
    numbers[colouring, COUNT] = given * (spaces != colours.UNKNOWN)
    # Viewers ignore a matrix or a curve that lacks operands.
    lacking = rows[(sources < 0) | (kinds.take(operands) != _OPERAND)]
    steps[lacking[counts[lacking] == len(IDENTITY)]] = _NOTHING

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
    """Give each CLIP the box of its path, and split each PAINT into a row for each subpath.

    `ends` are the CLIP and PAINT rows, and `paths` their paths. Also returns the old index of each
    new row.
    """
    firsts = begins_run(subpaths.paths).nonzero()[0]
    parsed.numbers[ends, :SHAPE] = united(subpaths.boxes, firsts)[paths]
    parsed.numbers[ends, SHAPE] = subpaths.shapes[firsts[paths]]

    paints = parsed.steps[ends] == PAINT
    rows, counts = np.arange(len(parsed)), np.bincount(subpaths.paths)[paths[paints]]
    if (counts > 1).any():  # else each PAINT has its one subpath already
        repeats = np.ones(len(parsed), int)
        repeats[ends[paints]] = counts
        rows = rows.repeat(repeats)
        parsed, painted = parsed[rows], np.isin(subpaths.paths, paths[paints])
        table = np.column_stack([subpaths.boxes, subpaths.shapes])
        parsed.numbers[parsed.steps == PAINT, : SHAPE + 1] = table[painted]
    return parsed, rows


class DecodedStreams(NamedTuple):
    streams: tuple[pikepdf.Object, ...]
    content: bytes
    damaged: bool


class ParsedStreams(NamedTuple):
    decoded: DecodedStreams
    tokens: Tokens
    operations: Operations
    places: Ints  # the index of each row's token
    piece_places: Ints  # the index of each piece's token


def parse_streams(
    contents: Iterable[list[pikepdf.Object]], with_segments: bool = False
) -> Iterator[ParsedStreams]:
    """Parse the streams of each page or form. Resource names are not looked up yet."""
    for batch in batches(map(_decoded, contents), lambda each: len(each.content), _BYTES_AT_ONCE):
        tokens = Tokens(*(each.content for each in batch))
        operations, places, piece_places = _parse(tokens, with_segments)
        for each, (start, end, own) in zip(batch, tokens.parts(), strict=True):
            rows = slice(*places.searchsorted((start, end)).tolist())
            pieces = slice(*piece_places.searchsorted((start, end)).tolist())
            yield ParsedStreams(
                each, own, operations[rows], places[rows] - start, piece_places[pieces] - start
            )


def _decoded(streams: list[pikepdf.Object]) -> DecodedStreams:
    data = list(map(decoded, streams))
    return DecodedStreams(tuple(streams), b"\n".join(filter(None, data)), damaged=None in data)
