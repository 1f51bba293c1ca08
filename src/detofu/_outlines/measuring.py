"""Look at shapes again, at the size and height that their runs suggest.

A picture alone says little of a simple letter, and nothing of whether an o is an O.
"""

from statistics import median

import numpy as np

from detofu._outlines import letters
from detofu._outlines.shapes import Shape, Shapes
from detofu._values import Points

_TALLEST_LETTER = 0.75  # ems
_ENOUGH_WITNESSES = 24

UprightRun = tuple[list[Shape], Points]  # with their anchors, on a page that is turned upright


def recognise(runs: list[UprightRun], shapes: Shapes) -> None:
    shapes.glance_at(shape for members, _ in runs for shape in members)
    places: dict[Shape, tuple[float, float]] = {}
    for members, anchors in sorted(runs, key=lambda run: -len(run[0])):
        if len(members) > 1 and any(s not in places and not s.is_measured for s in members):
            bottoms = anchors.imag + [shape.box[1] for shape in members]
            em, baseline = _line(members, bottoms.tolist())
            for shape, bottom in zip(members, bottoms.tolist(), strict=True):
                if not shape.is_measured:
                    places.setdefault(shape, (em, (bottom - baseline) / em))
    # An ideograph is plain to see.
    shapes.look_again({s: place for s, place in places.items() if not _is_plain_to_see(s)})
    for shape in places:
        shape.is_measured = True

    # What does not read so may be a superscript, or stand alone.
    unclear = {s: None for members, _ in runs for s in members if not s.glance.is_clear}
    shapes.look_again({s: _own_place(s) for s in unclear if s.first_glance.text})


def _is_plain_to_see(shape: Shape) -> bool:
    return letters.tells_size(shape.glance) and letters.is_square(shape.glance.text)


def _own_place(shape: Shape) -> tuple[float, float]:
    glance = shape.first_glance
    return shape.height / (glance.top - glance.bottom), glance.bottom


def _line(members: list[Shape], bottoms: list[float]) -> tuple[float, float]:
    """A run's em and baseline."""
    for is_witness in (letters.may_tell_size, letters.may_hint_at_size):
        rows = [row for row, shape in enumerate(members) if is_witness(shape.glance)]
        if rows := rows[:_ENOUGH_WITNESSES]:
            glances = [members[row].glance for row in rows]
            ems = [
                members[r].height / (g.top - g.bottom) for r, g in zip(rows, glances, strict=True)
            ]
            em = median(ems)
            return em, median(
                bottoms[r] - g.bottom * em for r, g in zip(rows, glances, strict=True)
            )
    return float(np.max([shape.height for shape in members])) / _TALLEST_LETTER, median(bottoms)
