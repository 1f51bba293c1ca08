"""The graphics and text state in which each string is shown (ISO 32000-1, 8.4 and 9.3-4)."""

from typing import NamedTuple

import numpy as np

from detofu._content import operations as step
from detofu._content.operations import Operations
from detofu._values import Bools, Floats, Ints, Points


class Matrices(NamedTuple):
    """Where the unit vectors and the origin go, each as x + yj."""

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


class State:
    """Answers for some rows of the operations."""

    def __init__(self, operations: Operations, rows: Ints) -> None:
        self._steps, self._numbers, self._rows = operations.steps, operations.numbers, rows
        self._saves, self._restores = operations.pairs(step.SAVE, step.RESTORE)
        self._is_restore, self._all = operations.steps == step.RESTORE, np.arange(len(operations))
        self._present = np.bincount(operations.steps, minlength=step.SPACE_AND_SHOW + 1)
        selections = self.in_force(operations.steps == step.FONT, rows)
        self.fonts: Ints = operations.subjects[selections]
        self.sizes: Floats = np.where(selections, operations.numbers[selections, 0], 0)

    def parameter(self, setter: int, default: float = 0) -> Floats:
        """The " operator sets the two spacings as well."""
        column = {step.WORD_SPACING: 0, step.CHAR_SPACING: 1}.get(setter)
        also = step.SPACE_AND_SHOW if column is not None else setter
        if not self._present[setter] and not self._present[also]:
            return np.full(len(self._rows), float(default))
        sources = self.in_force((self._steps == setter) | (self._steps == also), self._rows)
        columns = np.where(self._steps[sources] == setter, 0, column or 0)
        return np.where(sources, self._numbers[sources, columns], default)

    def lines(self) -> tuple[Ints, Matrices]:
        """Each row's line, which changes at every move, and that line's matrix on the page."""
        steps, rows = self._steps, self._rows
        offsets = self._numbers[:, 0] + 1j * self._numbers[:, 1]
        moves = (steps == step.MOVE) | (steps == step.MOVE_AND_LEAD)
        feeds = (steps == step.NEXT_LINE) | (steps > step.SHOW)
        shifts = offsets * moves
        if feeds.any():
            setters = (steps == step.LEADING) | (steps == step.MOVE_AND_LEAD)
            leadings = np.where(moves, -offsets.imag, offsets.real) * setters
            shifts[feeds] = -1j * leadings[self.in_force(setters, np.flatnonzero(feeds))]
        resets = (steps == step.BEGIN_TEXT) | (steps == step.SET_LINE)
        bases = np.maximum.accumulate(self._all * resets)[rows]
        travelled = np.cumsum(shifts)
        x, y, origin = Matrices.of(self._numbers[bases])
        shift = travelled[rows] - travelled[bases]
        line = Matrices(x, y, origin + shift.real * x + shift.imag * y)
        return np.cumsum(resets | moves | feeds)[rows], line.then(self.transforms())

    def transforms(self) -> Matrices:
        """Each cm is multiplied by the one before it, over chains that double in length."""
        setters = self._steps == step.TRANSFORM
        setters[0] = True
        sources = np.flatnonzero(setters)
        asked = np.concatenate([(sources - 1).clip(0), self._rows])
        answers = np.searchsorted(sources, self.in_force(setters, asked))
        parents, matrices = answers[: len(sources)], Matrices.of(self._numbers[sources])
        while parents.any():
            matrices, parents = matrices.then(matrices.at(parents)), parents[parents]
        return matrices.at(answers[len(sources) :])

    def in_force(self, setters: Bools, rows: Ints) -> Ints:
        """The setter that holds at each row, or 0. After a Q, it is the one that held at its q."""
        latest = np.maximum.accumulate(self._all * (setters | self._is_restore))
        sources = self._all.copy()
        sources[self._restores] = pending = latest[self._saves]
        while self._is_restore[pending].any():
            sources[self._restores] = pending = sources[pending]
        return sources[latest[rows]]
