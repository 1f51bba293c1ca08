"""Turn text into outlines in the ways that producers do, and draw what is not text."""

import cmath
import math
from itertools import groupby

from tests.builders import Builder, face, programs

_KAPPA = 0.5523  # how far the control points of a quarter circle lie from its ends
_UPPER_RIGHT = "、。"  # in a column


def placed(name, text, x=40, y=750, size=12, vertical=False, tracking=0):
    """Each glyph that has ink, with its origin and the numbers of its word and its line."""
    word = 0
    for line, chars in enumerate(text.split("\n")):
        pen = complex(x, y) - 1.6 * size * line * (1 if vertical else 1j)
        word += 1
        for char in chars:
            glyph = face(name)[char]
            if glyph.outline:
                shift = 0.6 * size * (1 + 1j) if vertical and char in _UPPER_RIGHT else 0
                yield glyph, pen + shift, word, line
            word += char == " "
            pen += size * (-1j if vertical else glyph.advance / 1000 + tracking)


def path(glyph, origin, size, digits=2):
    """Producers round each point where it lies."""
    steps = []
    for operator, points in programs.segments(glyph):
        spots = (origin + complex(*point) * size / 1000 for point in points)
        steps += (*(f"{z.real:.{digits}f} {z.imag:.{digits}f}" for z in spots), operator)
    return " ".join(steps)


def filled(name, text, per="glyph", size=12, paint="f", backwards=False, **where):
    """One path for each glyph, word or line, or for the whole."""
    glyphs = list(enumerate(placed(name, text, size=size, **where)))

    def part(numbered):
        number, (_, _, word, line) = numbered
        return {"glyph": number, "word": word, "line": line, "whole": 0}[per]

    parts = groupby(glyphs[::-1] if backwards else glyphs, part)
    paths = (" ".join(path(g, origin, size) for _, (g, origin, *_) in own) for _, own in parts)
    return "\n".join(f"{each} {paint}" for each in paths)


def as_cairo(name, text, size=12):
    """Upside down, a line in a fill, and a stray move after each contour."""
    lines = groupby(placed(name, text, size=size), lambda each: each[3])
    paths = (" ".join(path(g, origin, size, 4) for g, origin, *_ in own) for _, own in lines)
    body = "\n".join(f"{each} f" for each in paths).replace(" h ", " h 9 9 m ")
    return f"q 1 0 0 -1 0 800 cm q 1 0 0 -1 0 800 cm {body} Q Q"


def as_illustrator(name, text, size=12):
    """Each glyph is moved into place, and drawn from where its outline begins."""
    parts = []
    for glyph, origin, *_ in placed(name, text, size=size):
        start = complex(*programs.segments(glyph)[0][1][0]) * size / 1000
        move = f"1 0 0 1 {(origin + start).real:.4f} {(origin + start).imag:.4f} cm"
        parts.append(f"q {move} {path(glyph, -start, size, 3)} f Q")
    return "\n".join(parts)


def as_forms(builder, name, text, size=12):
    """A form for each character, as SVG's symbols become."""
    forms, parts = {}, []
    for glyph, origin, *_ in placed(name, text, size=size):
        drawing = f"{path(glyph, 100 + 100j, 100)} f"
        if drawing not in forms:
            forms[drawing] = builder.form(drawing, Matrix=[0.01, 0, 0, 0.01, -1, -1])
        parts.append(
            f"q {size} 0 0 {size} {origin.real:f} {origin.imag:f} cm {forms[drawing]} Do Q"
        )
    return "\n".join(parts)


def turned(degrees, content):
    """About the middle of the page."""
    way = cmath.rect(1, math.radians(degrees))
    shift = (300 + 400j) * (1 - way)
    numbers = (way.real, way.imag, -way.imag, way.real, shift.real, shift.imag)
    return f"q {' '.join(f'{n:f}' for n in numbers)} cm {content} Q"


def page_of(*contents):
    builder = Builder()
    builder.page(*contents)
    return builder.bytes()


def circle(middle, radius):
    steps = [f"{middle.real + radius:f} {middle.imag:f} m"]
    for way in (1, 1j, -1, -1j):
        spots = (middle + radius * way * z for z in (1 + _KAPPA * 1j, _KAPPA + 1j, 1j))
        steps += (*(f"{z.real:f} {z.imag:f}" for z in spots), "c")
    return " ".join([*steps, "h"])


def polygon(corners):
    first, *rest = (f"{z.real:.2f} {z.imag:.2f}" for z in corners)
    return " ".join([f"{first} m", *(f"{each} l" for each in rest), "h"])


def star(middle, radius, points):
    turn = math.pi / points
    return polygon(middle + cmath.rect(radius / (1 + n % 2), n * turn) for n in range(2 * points))


def island(middle, radius, chance):
    count = chance.randrange(10, 60)
    reaches = (radius * chance.uniform(0.5, 1) for _ in range(count))
    return polygon(middle + cmath.rect(r, math.tau * n / count) for n, r in enumerate(reaches))


def charts(chance):
    """Bars, ticks, rings, and rows of markers such as a legend has."""
    bars = (f"{60 + 12 * n} 500 6 {chance.randrange(8, 60)} re f" for n in range(20))
    ticks = (f"{60 + 5 * n} 480 1 8 re f" for n in range(40))
    rings = (f"{circle(z, 5)} {circle(z, 4)} f*" for z in (60 + 12 * n + 440j for n in range(9)))
    stars = (f"{star(60 + 14 * n + 400j, 6, 4 + n)} f" for n in range(9))
    islands = (f"{island(60 + 14 * n + 360j, 6, chance)} f" for n in range(30))
    return "\n".join([*bars, *ticks, *rings, *stars, *islands])
