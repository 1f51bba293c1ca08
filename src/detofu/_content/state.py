"""Compute the graphics state and text state for many rows at once (ISO 32000-1, 8.4, 9.3-4).

There is no stack. For each parameter, `in_force` finds the row that last set it, taking q and Q
into account. Matrices and clips accumulate, so they are combined along such chains of rows by
pointer jumping, which doubles the length covered in each round.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from detofu._content import colours
from detofu._content import operations as step
from detofu._content.boxes import INWARDS, around
from detofu._content.operations import Operations
from detofu._content.path_boxes import LONE_RECTANGLE
from detofu._pdf.objects import EVERYWHERE
from detofu._values import Bools, Floats, Ints, Points
from detofu._values.columns import begins_run, run_lengths

_AXIS_TOLERANCE = 1e-4  # the slope up to which a line is horizontal or vertical
_FARTHEST = 1e12  # larger coordinates come from damaged matrices, and could overflow


def bounded(points: Points) -> Points:
    """Points in single precision, with absurd values replaced by zero."""
    single = np.ascontiguousarray(points, np.complex64)
    if np.abs(single.view(np.float32)).max(initial=0) < _FARTHEST / 2:  # as in any sound file
        return single
    return np.where(np.abs(points) < _FARTHEST, single, 0)


class Matrices(NamedTuple):
    """Affine matrices, as the images of the two unit vectors and the origin, each x + yj."""

    x: Points
    y: Points
    origin: Points

    @classmethod
    def of(cls, numbers: Floats) -> "Matrices":
        return cls(*np.ascontiguousarray(numbers).view(complex).T)

    def at(self, rows: Ints) -> "Matrices":
        return Matrices(self.x[rows], self.y[rows], self.origin[rows])

    def then(self, outer: "Matrices") -> "Matrices":
        x, y, origin = (column.real * outer.x + column.imag * outer.y for column in self)
        return Matrices(x, y, origin + outer.origin)

    def apply(self, points: Points) -> Points:
        """Transform a row of points by each matrix."""
        x, y, origin = (column[:, None] for column in self)
        return origin + points.real * x + points.imag * y

    def keep_rectangles(self) -> Bools:
        """Do the matrices keep axis-aligned rectangles axis-aligned?"""
        x, y = self.x, self.y
        # The square of a complex number is real if the number lies on either axis.
        is_on_axis = np.abs((x * x).imag) <= _AXIS_TOLERANCE * np.abs(x * x)
        return is_on_axis & (np.abs((y * y).imag) <= _AXIS_TOLERANCE * np.abs(y * y))


class Inks(NamedTuple):
    """The colour and opacity with which each of some rows paints."""

    colours: Floats  # approximate RGB on white paper, from 0 to 1
    is_known: Bools  # the colour is exact, and does not blend with the backdrop
    is_opaque: Bools  # nothing beneath it shows through

    def at(self, rows: Ints | slice) -> "Inks":
        return Inks(self.colours[rows], self.is_known[rows], self.is_opaque[rows])


class GraphicsState:
    """The state at the rows given here, or at other rows where a method takes `rows`."""

    def __init__(self, operations: Operations, rows: Ints) -> None:
        self._steps, self._numbers, self._rows = operations.steps, operations.numbers, rows
        self._subjects = operations.subjects
        self._saves, self._restores = operations.pairs(step.SAVE, step.RESTORE)
        self._is_restore, self._all = operations.steps == step.RESTORE, np.arange(len(operations))
        self._present = operations.steps.tobytes()  # for quick tests of whether a step occurs
        self._state_rows = (operations.steps == step.SET_STATE).nonzero()[0]
        selections = self.in_force(operations.steps == step.FONT, rows)
        self.fonts: Ints = operations.subjects[selections]
        self.sizes: Floats = np.where(selections, operations.numbers[selections, 0], 0)
        self.in_type3: Bools = operations.numbers[selections, step.IS_TYPE3] == 1

    def parameter(self, setter: int, default: float = 0) -> Floats:
        """The value of a text state parameter. The " operator also sets both spacings."""
        column = {step.WORD_SPACING: 0, step.CHAR_SPACING: 1}.get(setter)
        also = step.SPACE_AND_SHOW if column is not None else setter
        if setter not in self._present and also not in self._present:
            return np.full(len(self._rows), float(default))
        setters = (self._steps == setter) | (self._steps == also)
        is_default = (self._numbers[:, 0].compress(setters) == default).all()
        if is_default and step.SPACE_AND_SHOW not in self._present:
            return np.full(len(self._rows), float(default))
        sources = self.in_force(setters, self._rows)
        columns = np.where(self._steps[sources] == setter, 0, column or 0)
        return np.where(sources, self._numbers[sources, columns], default)

    def inks(self, rows: Ints, stroking: bool = False) -> Inks:
        space, colour, opacity = (
            (step.STROKE_SPACE, step.STROKE_COLOUR, step.STROKE_OPACITY)
            if stroking
            else (step.FILL_SPACE, step.FILL_COLOUR, step.FILL_OPACITY)
        )
        if not len(rows):
            return Inks(np.zeros((0, 3)), rows < 0, rows < 0)
        selects = self._steps == space
        sources = self.in_force(selects | (self._steps == colour), rows)
        firsts = begins_run(sources).nonzero()[0]  # each run of rows is converted once
        sources, lengths = sources[firsts], run_lengths(firsts, len(rows))
        numbers = self._numbers.take(sources, axis=0)
        numbers[sources == 0] = 0
        spaces = np.maximum(self._subjects[self.in_force(selects, sources)], colours.GREY)
        rgb, is_exact = colours.rgb(numbers[:, : step.COUNT], numbers[:, step.COUNT], spaces)
        opacities, mixes = self._transparency(rows, opacity)
        is_plain = (opacities == 1) & ~mixes
        on_paper = 1 - (1 - rgb.T).repeat(lengths, axis=1) * opacities
        # A pattern may have gaps, and the colourant /None paints nothing.
        is_opaque = (spaces < colours.TINT).repeat(lengths) & is_plain
        return Inks(on_paper.T, is_exact.repeat(lengths) & is_plain, is_opaque)

    def is_plain(self, rows: Ints) -> Bools:
        """Is painting at each row opaque, with no blending, soft mask or overprint?"""
        opacities, mixes = self._transparency(rows, step.FILL_OPACITY)
        return (opacities == 1) & ~mixes

    def _transparency(self, rows: Ints, opacity: int) -> tuple[Floats, Bools]:
        """Each row's opacity, and whether it blends with its backdrop in another way (11.6).

        A form's content inherits the transparency in force at its Do, whatever it sets itself.
        """
        if not len(rows) or step.SET_STATE not in self._present:
            return np.ones(len(rows)), np.zeros(len(rows), bool)
        groups = np.flatnonzero(self._steps == step.BEGIN_GROUP)
        both, own = np.append(rows, groups), slice(len(rows))
        effects = (step.BLENDS, step.IS_MASKED, step.OVERPRINTS)
        mixes = np.any([self._setting(effect, both, 0) for effect in effects], axis=0)
        opacities = self._setting(opacity, both, 1).clip(0, 1)
        of_groups = np.ones(len(self._steps))
        of_groups[groups] = self._setting(step.FILL_OPACITY, groups, 1).clip(0, 1)
        is_transparent = of_groups < 1
        is_transparent[groups] |= mixes[len(rows) :]
        outer = self.in_force(is_transparent, rows)
        return np.minimum(opacities[own], of_groups[outer]), mixes[own] | (outer != 0)

    def _setting(self, column: int, rows: Ints, default: float) -> Floats:
        """A parameter that graphics state dictionaries set (8.4.5)."""
        values = self._numbers[:, column]
        given = values[self._state_rows]
        if not len(rows) or not ((given != step.UNSET) & (given != default)).any():
            return np.full(len(rows), float(default))
        sources = self.in_force((self._steps == step.SET_STATE) & (values != step.UNSET), rows)
        return np.where(sources, values[sources], default)

    def line_widths(self, rows: Ints) -> Floats:
        """The stroke width at each row, in the page's space."""
        is_state = self._steps == step.SET_STATE
        widths = np.where(is_state, self._numbers[:, step.STATE_LINE_WIDTH], self._numbers[:, 0])
        setters = (self._steps == step.LINE_WIDTH) | is_state & (widths != step.UNSET)
        sources = self.in_force(setters, rows)
        x, y, _ = self.transforms(rows)
        scales: Floats = np.sqrt(np.abs((x.conjugate() * y).imag))
        return np.abs(np.where(sources, widths[sources], 1)) * scales

    def visible(self) -> Bools:
        """False for a string that paints nothing, as in an OCR layer."""
        modes = self.parameter(step.MODE)
        clear = (modes == step.FILL) & (self._setting(step.FILL_OPACITY, self._rows, 1) == 0)
        visible: Bools = (modes != step.NEITHER) & ~clear
        if len(clipping := np.flatnonzero(modes == step.CLIP_ONLY)):
            visible[clipping] = self._painted_through(self._rows[clipping])
        return visible

    def _painted_through(self, rows: Ints) -> Bools:
        """For clipping text: is anything painted before the Q that ends the clip?"""
        depths = np.cumsum((self._steps == step.SAVE) * 1 - self._is_restore)
        # `pairs` lists the saves by depth, and then by row.
        order = depths * len(depths) + self._all
        ends = self._restores[np.searchsorted(order[self._saves], order[rows]) - 1]
        painted = np.cumsum((self._steps == step.PAINT) | (self._steps == step.IMAGE))
        through: Bools = painted[ends] > painted[rows]
        return through

    def lines(self) -> tuple[Ints, Matrices]:
        """For each row: the row that last set the text line matrix, and that matrix on the page."""
        steps, rows = self._steps, self._rows
        offsets = self._numbers.view(complex)[:, 0]
        moves = (steps == step.MOVE) | (steps == step.MOVE_AND_LEAD)
        feeds = (steps == step.NEXT_LINE) | (steps > step.SHOW)
        shifts = np.where(moves, offsets, 0)
        if feeds.any():
            setters = (steps == step.LEADING) | (steps == step.MOVE_AND_LEAD)
            leadings = np.where(moves, -offsets.imag, offsets.real) * setters
            shifts[feeds] = -1j * leadings[self.in_force(setters, np.flatnonzero(feeds))]
        resets = (steps == step.BEGIN_TEXT) | (steps == step.SET_LINE)
        starts = resets | moves | feeds
        bases = _latest(resets | self._is_restore)[rows]
        if self._is_restore[bases].any():
            lines, bases = self.in_force(starts, rows), self.in_force(resets, rows)
            shift = self._summed(shifts, starts, resets)[lines]
        else:
            lines, travelled = _latest(starts)[rows], shifts.cumsum()
            shift = travelled[rows] - travelled[bases]
        x, y, origin = Matrices.of(self._numbers.take(bases, axis=0))
        line = Matrices(x, y, origin + shift.real * x + shift.imag * y)
        return lines, line.then(self.transforms())

    def _summed(self, shifts: Points, starts: Bools, resets: Bools) -> Points:
        """Each move's total shift since its Tm, where a Q in a text object may undo moves."""
        parents = np.where(resets, 0, self.in_force(starts, (self._all - 1).clip(0)))
        while parents.any():
            shifts, parents = shifts + shifts[parents], parents[parents]
        return shifts

    def transforms(self, rows: Ints | None = None) -> Matrices:
        """The current transformation matrix."""
        places, matrices = self._transforms
        return matrices.at(places[self._rows if rows is None else rows])

    @cached_property
    def _transforms(self) -> tuple[Ints, Matrices]:
        """For each row an index, and the accumulated matrices that it indexes."""
        sources, parents, places = self._chain(step.TRANSFORM)
        matrices = Matrices.of(self._numbers[sources])
        while parents.any():
            matrices, parents = matrices.then(matrices.at(parents)), parents[parents]
        return places, matrices

    def boxes(self, rows: Ints) -> Floats:
        """The boxes of CLIP, PAINT or IMAGE rows, in the page's space."""
        left, bottom, right, top = self._numbers.take(rows, axis=0).T[:4]
        corners = np.array([x + 1j * y for x in (left, right) for y in (bottom, top)])
        return around(self.transforms(rows).apply(corners.T))

    def clips(self, rows: Ints) -> Floats:
        """For each row, a box that holds the clipping path (8.5.4)."""
        places, boxes = self._clips
        return boxes.take(places[rows], axis=0)

    @cached_property
    def _clips(self) -> tuple[Ints, Floats]:
        sources, parents, places = self._chain(step.CLIP)
        # With right and top negated, the intersection of boxes is their maximum.
        boxes = np.vstack([EVERYWHERE, self.boxes(sources[1:])]) * INWARDS
        while parents.any():
            boxes, parents = np.fmax(boxes, boxes[parents]), parents[parents]
        return places, boxes * INWARDS

    def fills_its_box(self, rows: Ints) -> Bools:
        """Is each row's shape one axis-aligned rectangle, clipped only by such rectangles?"""
        odd_clips = (self._steps == step.MODE) & (self._numbers[:, 0] >= step.FILL_AND_CLIP)
        clips = np.flatnonzero(self._steps == step.CLIP)
        odd_clips[clips] = ~self._is_lone_rectangle(clips)
        fills: Bools = self._is_lone_rectangle(rows) & (self.in_force(odd_clips, rows) == 0)
        return fills

    def _is_lone_rectangle(self, rows: Ints) -> Bools:
        is_lone: Bools = self._numbers[rows, step.SHAPE] == LONE_RECTANGLE
        return is_lone & self.transforms(rows).keep_rectangles()

    def _chain(self, setter: int) -> tuple[Ints, Ints, Ints]:
        """The chain of rows for a parameter that accumulates, such as the matrix or the clip.

        Returns row 0 and the setter's rows, then the index in those of each one's predecessor, and
        then the index of the one in force at every row.
        """
        setters = self._steps == setter
        setters[0] = True
        sources, indices = setters.nonzero()[0], np.empty(len(setters), int)
        indices[sources] = np.arange(len(sources))
        places = indices.take(self.in_force(setters, self._all))
        return sources, places[np.maximum(sources - 1, 0)], places

    def in_force(self, setters: Bools, rows: Ints) -> Ints:
        """The setter row in force at each row, or 0. A Q restores the one in force at its q."""
        if not len(rows) or not setters.any():
            return np.zeros(len(rows), int)
        latest = _latest(setters | self._is_restore)
        sources = self._all.copy()
        sources[self._restores] = pending = latest[self._saves]
        # Before a q there may be a Q, which refers to an earlier q in turn.
        while self._is_restore[pending].any():
            sources[self._restores] = pending = sources[pending]
        return sources.take(latest.take(rows))


def _latest(flags: Bools) -> Ints:
    """For each row, the last flagged row up to it, or 0."""
    rows = np.concatenate(([0], flags.nonzero()[0]))
    return rows.repeat(run_lengths(rows, len(flags)))
