"""Read the segments of a page's paths (ISO 32000-1, 8.5), for tables and text in outlines."""

import numpy as np
import pikepdf

from detofu._content import operations as step
from detofu._content.content import ContentContext, PageContent
from detofu._content.marked_content import HIDDEN, PlacedSpans
from detofu._content.operations import Operations, parse_streams
from detofu._content.state import GraphicsState
from detofu._pdf import objects
from detofu._values import Bools, Ints, Paths, Points

_RECTANGLE_STEPS = np.array([step.MOVE_TO, step.LINE_TO, step.LINE_TO, step.LINE_TO, step.CLOSE])
_RECTANGLE_CORNERS = np.array([0, 1, 1 + 1j, 1j, 0])
_FARTHEST = 1e9  # larger coordinates come only from damaged matrices


@np.errstate(all="ignore")
def painted_paths(page: pikepdf.Object, context: ContentContext) -> Paths:
    own = next(parse_streams([objects.contents(page)], with_segments=True))
    content = PageContent(context, page, own, with_segments=True)
    operations = Operations.joined(content.parts)
    steps, paints = operations.steps, np.flatnonzero(operations.steps == step.PAINT)
    state = GraphicsState(operations, paints)
    rows, points, curved, subpaths = _segments(operations, state, paints)
    owners = np.searchsorted(paints, rows)
    is_painted = operations.subjects[paints] & (step.FILLS | step.STROKES) != 0
    shown = np.append(is_painted, False)[owners] & (np.abs(points) < _FARTHEST).all(axis=1)
    painted, owners = np.unique(owners[shown], return_inverse=True)
    paints = paints[painted]

    flags = operations.subjects[paints]
    is_counted = np.isin(steps, (step.PAINT, step.DRAW, step.IMAGE))
    is_counted &= operations.numbers[:, step.OF_THE_PAGE] == 1
    spans = PlacedSpans(operations, content.spans)
    silent = spans.within(HIDDEN)
    for span, begin, end in spans.rows:
        silent[begin:end] |= span.replacement is not None
    return Paths(
        points[shown],
        curved[shown],
        np.unique(subpaths[shown], return_inverse=True)[1],
        owners,
        filled=flags & step.FILLS != 0,
        stroked=flags & step.STROKES != 0,
        even_odd=flags & step.EVEN_ODD != 0,
        fills=state.inks(paints).colours,
        strokes=state.inks(paints, stroking=True).colours,
        widths=state.line_widths(paints),
        clips=state.clips(paints),
        silent=silent[paints],
        strings_before=np.cumsum(steps >= step.SHOW)[paints],
        paint_index=np.cumsum(is_counted)[paints],
    )


def _segments(
    operations: Operations, state: GraphicsState, paints: Ints
) -> tuple[Ints, Points, Bools, Ints]:
    """For each segment: its row, its four Bézier points, whether it curves, and its subpath."""
    rows, steps, given = _without_rectangles(operations)
    first, second, third = state.transforms(rows).apply(given).T

    moves = (steps == step.MOVE_TO) | (np.diff(np.searchsorted(paints, rows), prepend=-1) != 0)
    closes = steps == step.CLOSE
    omits_first, omits_second = steps == step.CURVE_FROM_START, steps == step.CURVE_INTO_END
    curved = (steps == step.CURVE_TO) | omits_first | omits_second
    ends = np.select([steps == step.CURVE_TO, curved], [third, second], first)
    ends[closes] = ends[np.maximum.accumulate(np.arange(len(steps)) * moves)[closes]]
    starts = np.roll(ends, 1)
    first_controls = np.where(curved & ~omits_first, first, starts)
    second_controls = np.select([omits_first, curved], [first, second], ends)

    drawn = ~moves & ~(closes & (starts == ends))
    points = np.column_stack([starts, first_controls, second_controls, ends])
    subpaths = np.cumsum(moves | np.roll(closes, 1))
    return rows[drawn], points[drawn], curved[drawn], subpaths[drawn]


def _without_rectangles(operations: Operations) -> tuple[Ints, Ints, Points]:
    """The rows, steps and points that build paths, with each `re` expanded to its four sides."""
    closes = (operations.steps == step.PAINT) & (operations.subjects & step.CLOSES != 0)
    builds = (operations.steps >= step.MOVE_TO) & (operations.steps <= step.RECTANGLE)
    rows = np.flatnonzero(builds | closes)
    counts = np.where(operations.steps[rows] == step.RECTANGLE, len(_RECTANGLE_STEPS), 1)
    rows = np.repeat(rows, counts)
    steps, points = operations.steps[rows], operations.numbers[rows].view(complex)
    steps[closes[rows]] = step.CLOSE
    expanded = np.flatnonzero(steps == step.RECTANGLE)
    places = np.arange(len(expanded)) % len(_RECTANGLE_STEPS)
    corners, sizes = _RECTANGLE_CORNERS[places], points[expanded, 1]
    points[expanded, 0] += corners.real * sizes.real + 1j * corners.imag * sizes.imag
    steps[expanded] = _RECTANGLE_STEPS[places]
    return rows, steps, points
