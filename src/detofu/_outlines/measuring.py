"""Look at shapes again, at the size and height that their runs suggest.

A picture alone says little of a simple letter, and nothing of whether an o is an O.
"""

from collections.abc import Callable
from itertools import islice
from statistics import median

from detofu._outlines import letters
from detofu._outlines.letters import UnscaledPrediction
from detofu._outlines.shapes import Shape, Shapes
from detofu._values import Points

_TALLEST_LETTER, _TALLEST_LINE, _MIDDLE = 0.75, 1.5, 0.38  # ems
_ENOUGH_WITNESSES, _LONG_RUN = 24, 4

UprightRun = tuple[list[Shape], Points]  # with their anchors, on a page that is turned upright


def recognise(runs: list[UprightRun], shapes: Shapes) -> None:
    shapes.glance_at(shape for members, _ in runs for shape in members)
    places: dict[Shape, tuple[float, float]] = {}
    for members, anchors in sorted(runs, key=lambda run: -len(run[0])):
        if all(shape.run_em for shape in members):
            continue
        bottoms = (anchors.imag + [shape.box[1] for shape in members]).tolist()
        if line := _line(members, bottoms):
            em, baseline = line
            is_column = max(bottoms) - min(bottoms) > _TALLEST_LINE * em
            for shape, bottom in zip(members, bottoms, strict=True):
                if not shape.run_em and not _is_plain_to_see(shape):
                    centred = _MIDDLE - shape.height / em / 2
                    places[shape] = em, centred if is_column else (bottom - baseline) / em
                shape.run_em = shape.run_em or em
    for shape, glance in shapes.look_again(places).items():
        # One that tells a size of its own, and reads better at it, is a superscript or the like.
        first = shape.first_glance
        if not (letters.tells_size(first) and first.likelihood > glance.likelihood):
            shape.glance = glance if glance.text or not first.text else first

    alone = {shape: None for members, _ in runs for shape in members if not shape.run_em}
    usual = {shape: _usual_place(shape) for shape in alone if letters.hints_at_size(shape.glance)}
    for shape, glance in shapes.look_again(usual).items():
        shape.glance = max(shape.glance, glance, key=lambda each: each.likelihood)


def _is_plain_to_see(shape: Shape) -> bool:
    glance = shape.glance
    return glance.is_clear and letters.tells_size(glance) and letters.is_square(glance.text)


def _usual_place(shape: Shape) -> tuple[float, float]:
    glance = shape.first_glance
    return shape.height / (glance.top - glance.bottom), glance.bottom


def _line(members: list[Shape], bottoms: list[float]) -> tuple[float, float] | None:
    """A run's em and baseline. A few shapes that may be of any size say nothing."""

    def witnesses(tells: Callable[[UnscaledPrediction], bool]) -> list[tuple[Shape, float]]:
        placed = zip(members, bottoms, strict=True)
        return list(islice((each for each in placed if tells(each[0].glance)), _ENOUGH_WITNESSES))

    if not (sized := witnesses(letters.tells_size)) and len(members) < _LONG_RUN:
        return None
    if not (sized := sized or witnesses(letters.hints_at_size)):
        return max(shape.height for shape in members) / _TALLEST_LETTER, median(bottoms)
    em = median(s.height / (s.glance.top - s.glance.bottom) for s, _ in sized)
    seated = witnesses(letters.tells_baseline) or sized
    return em, median(bottom - shape.glance.bottom * em for shape, bottom in seated)
