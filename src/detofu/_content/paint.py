"""Everything that a page paints besides text, as boxes, to judge which text is visible."""

from typing import NamedTuple

import numpy as np

from detofu._content import colours
from detofu._content import operations as step
from detofu._content.boxes import are_boxes, clipped, last_meeting, sides
from detofu._content.operations import Operations
from detofu._content.path_boxes import IRREGULAR
from detofu._content.state import GraphicsState, Inks
from detofu._values import Bools, Floats, Ints, Points

_LEAST_OF_A_SCAN = 0.5  # the share of the page that images must cover to be a scan


class Paint(NamedTuple):
    """A row for each image, and for the fill and the stroke of each subpath, in painting order."""

    rows: Ints  # its row in the operations
    boxes: Floats  # left, bottom, right and top, after clipping
    border_widths: Floats  # the line width of a stroked rectangle, and otherwise infinite
    colours: Floats
    is_known: Bools  # see `Inks`
    is_rectangle: Bools  # an axis-aligned rectangle or line
    is_solid: Bools  # it is certain to hide everything painted earlier in its box
    is_image: Bools

    def at(self, rows: Ints | Bools | slice) -> "Paint":
        return Paint._make([column[rows] for column in self])

    def rectangles(self) -> Floats | None:
        """The box and colour of each solid rectangle, or None if other paths are painted too."""
        if not (self.is_solid | self.is_image).all():
            return None
        return np.concatenate([self.boxes, self.colours], axis=1)[~self.is_image]

    def of_page(self, rows: slice, hidden: Bools, uncertain: Bools) -> "Paint":
        """The paint in one page's rows. The two flags are given for each of those rows."""
        start, end = self.rows.searchsorted((rows.start, rows.stop)).tolist()
        if start == end:
            return _NO_PAINT
        own = self.at(slice(start, end))
        places = own.rows - rows.start
        sure = ~uncertain[places]
        own = own._replace(
            rows=places,
            is_known=own.is_known & sure,
            is_rectangle=own.is_rectangle & sure,
            is_solid=own.is_solid & sure,
        )
        return own.at(~hidden[places])


_NO_ROWS, _NO_FLAGS = np.zeros((0, 4), np.float32), np.zeros(0, bool)
_NO_PAINT = Paint(np.zeros(0, int), _NO_ROWS, _NO_ROWS[:, 0], _NO_ROWS[:, :3], *[_NO_FLAGS] * 4)


def painted(operations: Operations, state: GraphicsState) -> Paint:
    images, paints = ((operations.steps == kind).nonzero()[0] for kind in (step.IMAGE, step.PAINT))
    if not len(images) and not len(paints):
        return _NO_PAINT
    flags = operations.subjects[paints]
    fills, strokes = paints[flags & step.FILLS != 0], paints[flags & step.STROKES != 0]
    unknown = np.append(images, paints[flags == step.UNKNOWN_PAINT])
    rows = np.concatenate([fills, strokes, unknown])
    is_stroke = np.repeat([False, True, False], [len(fills), len(strokes), len(unknown)])
    is_image = operations.steps[rows] == step.IMAGE
    of_unknown = Inks(np.zeros((len(unknown), 3)), unknown < 0, state.is_plain(unknown))
    parts = state.inks(fills), state.inks(strokes, stroking=True), of_unknown
    inks = Inks._make(map(np.concatenate, zip(*parts, strict=True)))

    widths = state.line_widths(rows) * is_stroke
    boxes = clipped(state.boxes(rows) + np.outer(widths / 2, [-1, -1, 1, 1]), state.clips(rows))
    is_rectangle = operations.numbers[rows, step.SHAPE] != IRREGULAR
    is_rectangle &= state.transforms(rows).keep_rectangles() & ~is_image
    table = Paint(
        rows,
        boxes,
        np.where(is_stroke & is_rectangle, widths, np.inf).astype(np.float32),
        inks.colours.astype(np.float32),
        inks.is_known,
        is_rectangle,
        inks.is_opaque & ~is_stroke & state.fills_its_box(rows),
        is_image,
    )
    order = np.argsort(rows, kind="stable")
    return table.at(order[are_boxes(boxes)[order]])


def under_scan(
    paint: Paint, rows: Ints, origins: Points, inks: Inks, page_box: tuple[float, ...]
) -> Bools:
    """Which strings are an OCR layer with a scan painted over it?

    A scan may come in strips. A black-and-white scan may be a stencil mask, over white text.
    """
    under, image_rows = np.zeros(len(rows), bool), paint.rows[paint.is_image]
    if not len(rows) or not len(image_rows) or image_rows[-1] < rows[0]:
        return under
    images = paint.at(paint.is_image)
    page_area = (page_box[2] - page_box[0]) * (page_box[3] - page_box[1])
    x, y = origins.real, origins.imag
    is_white = inks.is_known & colours.alike(inks.colours, 1)
    for scan, texts in ((images.at(images.is_solid), True), (images, is_white)):
        boxes = scan.boxes[scan.rows > rows[0]]
        if sides(boxes).prod(axis=1).sum() < _LEAST_OF_A_SCAN * page_area:
            continue
        last = last_meeting(np.column_stack([x, y, x, y]), scan.boxes)
        under |= texts & (np.append(scan.rows, -1)[last] > rows)
    return under
