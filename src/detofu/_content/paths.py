"""The paths that a page paints (ISO 32000-1, 8.5). Text needs none, so they are read on demand."""

import numpy as np
import pikepdf

from detofu._content import path_operations as step
from detofu._content.content import Document
from detofu._content.operations import BEGIN_SPAN, DRAW, END_SPAN, IMAGE, Operations
from detofu._content.state import Matrices, State
from detofu._values import Bools, Floats, Ints, Paths, Points
from detofu.settings import Limits

_RECTANGLE_STEPS = np.array([step.MOVE_TO, step.LINE_TO, step.LINE_TO, step.LINE_TO, step.CLOSE])
_RECTANGLE_CORNERS = np.array([0, 1, 1 + 1j, 1j, 0])
_FARTHEST = 1e9  # past it lies only what a damaged matrix gives


@np.errstate(all="ignore")
def painted_paths(page: pikepdf.Object, limits: Limits, document: Document | None = None) -> Paths:
    operations = step.of_page(page, limits, document)
    steps = operations.steps
    state = State(operations, np.arange(len(steps)))
    matrices = state.transforms()
    paints = np.flatnonzero(steps == step.PAINT)
    rows, points, curved, subpaths = _segments(operations, matrices, paints)
    owners = np.searchsorted(paints, rows)
    clips = _clips(operations, state, paints, points, owners)

    def setting(setter: int, default: float) -> Floats:
        sources = state.in_force(steps == setter, paints)
        return np.where(sources[:, None], operations.numbers[sources], default)

    def colours(space: int, colour: int, opacity: int) -> Floats:
        sources = state.in_force((steps == space) | (steps == colour), paints)
        spaces = operations.subjects[state.in_force(steps == space, paints)]
        inks = 1 - step.rgb(operations.numbers[sources] * (sources[:, None] != 0), spaces)
        return 1 - inks * setting(opacity, 1)[:, :1].clip(0, 1)

    manners = operations.subjects[paints]
    is_painted = manners & (step.FILLS | step.STROKES) != 0
    shown = np.append(is_painted, False)[owners] & (np.abs(points) < _FARTHEST).all(axis=1)
    painted, owners = np.unique(owners[shown], return_inverse=True)
    x, y, _ = matrices.at(paints)
    scales = np.sqrt(np.abs((x.conjugate() * y).imag))
    images = _placed(_RECTANGLE_CORNERS[:4], matrices.at(np.flatnonzero(steps == IMAGE)))
    is_turn = np.isin(steps, (step.PAINT, DRAW)) & (operations.numbers[:, step.OF_THE_PAGE] == 1)
    return Paths(
        points[shown],
        curved[shown],
        np.unique(subpaths[shown], return_inverse=True)[1],
        owners,
        filled=manners[painted] & step.FILLS != 0,
        stroked=manners[painted] & step.STROKES != 0,
        even_odd=manners[painted] & step.EVEN_ODD != 0,
        fills=colours(step.FILL_SPACE, step.FILL_COLOUR, step.FILL_OPACITY)[painted],
        strokes=colours(step.STROKE_SPACE, step.STROKE_COLOUR, step.STROKE_OPACITY)[painted],
        widths=(np.abs(setting(step.LINE_WIDTH, 1)[:, 0]) * scales)[painted],
        clips=clips[painted],
        silent=_is_silent(operations)[paints[painted]],
        strings_before=np.cumsum(operations.subjects * (steps == step.STRING))[paints[painted]],
        turns=np.cumsum(is_turn)[paints[painted]],
        images=images[(np.abs(images) < _FARTHEST).all(axis=1)],
    )


def _is_silent(operations: Operations) -> Bools:
    begins, ends = operations.pairs(BEGIN_SPAN, END_SPAN)
    changes, is_silent = np.zeros(len(operations), int), operations.subjects[begins] == step.SILENT
    changes[begins[is_silent]], changes[ends[is_silent]] = 1, -1
    return np.cumsum(changes) > 0


def _placed(points: Points, matrices: Matrices) -> Points:
    x, y, origin = (column[:, None] for column in matrices)
    return origin + points.real * x + points.imag * y


def _segments(
    operations: Operations, matrices: Matrices, paints: Ints
) -> tuple[Ints, Points, Bools, Ints]:
    """For each segment: its row of the operations, its points, whether it curves, its subpath."""
    rows, steps, given = _without_rectangles(operations)
    first, second, third = _placed(given, matrices.at(rows)).T

    moves = (steps == step.MOVE_TO) | (np.diff(np.searchsorted(paints, rows), prepend=-1) != 0)
    closes = steps == step.CLOSE
    omits_first, omits_second = steps == step.CURVE_FROM_START, steps == step.CURVE_INTO_END
    curved = (steps == step.CURVE_TO) | omits_first | omits_second
    ends = np.select([steps == step.CURVE_TO, curved], [third, second], first)
    ends[closes] = ends[np.maximum.accumulate(np.arange(len(steps)) * moves)[closes]]
    starts = np.roll(ends, 1)
    leaving = np.where(curved & ~omits_first, first, starts)
    arriving = np.select([omits_first, curved], [first, second], ends)

    drawn = ~moves & ~(closes & (starts == ends))
    points = np.column_stack([starts, leaving, arriving, ends])
    subpaths = np.cumsum(moves | np.roll(closes, 1))
    return rows[drawn], points[drawn], curved[drawn], subpaths[drawn]


def _without_rectangles(operations: Operations) -> tuple[Ints, Ints, Points]:
    """The steps that build paths, each with its row and three points. `re` is spelt out."""
    rows = np.flatnonzero(np.isin(operations.steps, step.BUILDING))
    counts = np.where(operations.steps[rows] == step.RECTANGLE, len(_RECTANGLE_STEPS), 1)
    rows = np.repeat(rows, counts)
    steps, points = operations.steps[rows], operations.numbers[rows].view(complex)
    spelt = np.flatnonzero(steps == step.RECTANGLE)
    places = np.arange(len(spelt)) % len(_RECTANGLE_STEPS)
    corners, sizes = _RECTANGLE_CORNERS[places], points[spelt, 1]
    points[spelt, 0] += corners.real * sizes.real + 1j * corners.imag * sizes.imag
    steps[spelt] = _RECTANGLE_STEPS[places]
    return rows, steps, points


def _clips(
    operations: Operations, state: State, paints: Ints, points: Points, owners: Ints
) -> Floats:
    """For each of `paints`, the box that the clipping paths before it have in common (8.5.4)."""
    clipping = np.unique(np.searchsorted(paints, np.flatnonzero(operations.steps == step.CLIP)))
    clipping = np.intersect1d(clipping[clipping < len(paints)], owners)
    # With its right and top negated, a box meets another where each side is the greater.
    sides = np.array([points.real, points.imag, -points.real, -points.imag]).min(axis=2).T
    firsts = np.flatnonzero(np.diff(owners, prepend=-1))
    own = np.minimum.reduceat(sides, firsts)[np.searchsorted(owners[firsts], clipping)]
    boxes = np.vstack([np.full(4, -np.inf), own])

    sources = np.append(0, paints[clipping])
    setters = np.zeros(len(operations), bool)
    setters[sources] = True
    parents = np.searchsorted(sources, state.in_force(setters, (sources - 1).clip(0)))
    while parents.any():
        boxes, parents = np.maximum(boxes, boxes[parents]), parents[parents]
    return boxes[np.searchsorted(sources, state.in_force(setters, paints - 1))] * [1, 1, -1, -1]
