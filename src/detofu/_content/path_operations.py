"""A page's content as one table, with a row for each step that bears on paths."""

from functools import cache

import numpy as np
import pikepdf
from pikepdf import Dictionary, Name, Stream

from detofu._content import spans
from detofu._content.content import Document
from detofu._content.operations import (
    BEGIN_SPAN,
    DRAW,
    END_SPAN,
    IMAGE,
    RESTORE,
    SAVE,
    TRANSFORM,
    Operations,
)
from detofu._content.source import Source
from detofu._content.tokens import Tokens, key
from detofu._io.limits import PastLimitError
from detofu._pdf import objects, syntax
from detofu._values import Floats, Ints
from detofu.settings import Limits

# Numbered clear of the steps that bear on text.
(
    MOVE_TO, LINE_TO, CURVE_TO, CURVE_FROM_START, CURVE_INTO_END, CLOSE, RECTANGLE, CLIP, PAINT,
    LINE_WIDTH, FILL_SPACE, FILL_COLOUR, FILL_OPACITY, STROKE_SPACE, STROKE_COLOUR, STROKE_OPACITY,
    STRING, _PARAMETERS,
) = range(100, 118)  # fmt: skip
BUILDING = range(MOVE_TO, RECTANGLE + 1)
FILLS, STROKES, EVEN_ODD = 1, 2, 4  # the bits of a PAINT's subject
SILENT = 1  # the subject of a span whose paths are hidden, or have their text given
OF_THE_PAGE = 5  # the column that is 1 for a PAINT or a DRAW of the page's own content
_GREY, _RGB, _CMYK, _TINT, _UNKNOWN = range(5)  # the subject of a step that selects a colour space
_UNKNOWN_GREY = 0.5  # stands for a pattern, or a colour from a palette

# Each operator's steps, and the subject of the last.
_OPERATORS: dict[bytes, tuple[tuple[int, ...], int]] = {
    b"q": ((SAVE,), 0), b"Q": ((RESTORE,), 0), b"cm": ((TRANSFORM,), 0), b"Do": ((DRAW,), 0),
    b"m": ((MOVE_TO,), 0), b"l": ((LINE_TO,), 0), b"c": ((CURVE_TO,), 0), b"h": ((CLOSE,), 0),
    b"v": ((CURVE_FROM_START,), 0), b"y": ((CURVE_INTO_END,), 0), b"re": ((RECTANGLE,), 0),
    b"BI": ((IMAGE,), 0),
    b"W": ((CLIP,), 0), b"W*": ((CLIP,), 0), b"n": ((PAINT,), 0),
    b"S": ((PAINT,), STROKES), b"s": ((CLOSE, PAINT), STROKES),
    b"f": ((PAINT,), FILLS), b"F": ((PAINT,), FILLS), b"f*": ((PAINT,), FILLS | EVEN_ODD),
    b"B": ((PAINT,), FILLS | STROKES), b"B*": ((PAINT,), FILLS | STROKES | EVEN_ODD),
    b"b": ((CLOSE, PAINT), FILLS | STROKES), b"b*": ((CLOSE, PAINT), FILLS | STROKES | EVEN_ODD),
    b"w": ((LINE_WIDTH,), 0), b"gs": ((_PARAMETERS, _PARAMETERS), 0),
    b"g": ((FILL_SPACE,), _GREY), b"rg": ((FILL_SPACE,), _RGB), b"k": ((FILL_SPACE,), _CMYK),
    b"G": ((STROKE_SPACE,), _GREY), b"RG": ((STROKE_SPACE,), _RGB), b"K": ((STROKE_SPACE,), _CMYK),
    b"cs": ((FILL_SPACE,), _UNKNOWN), b"sc": ((FILL_COLOUR,), 0),
    b"CS": ((STROKE_SPACE,), _UNKNOWN), b"SC": ((STROKE_COLOUR,), 0),
    b"BMC": ((BEGIN_SPAN,), 0), b"BDC": ((BEGIN_SPAN,), 0), b"EMC": ((END_SPAN,), 0),
    b"Tj": ((STRING,), 0), b"TJ": ((STRING,), 0), b"'": ((STRING,), 0), b'"': ((STRING,), 0),
}  # fmt: skip
_COUNTS, _FIRST_STEPS, _LAST_STEPS, _SUBJECTS = np.zeros((4, 1 << 16), np.uint8)  # by a token's key
for _word, (_steps, _subject) in _OPERATORS.items():
    _COUNTS[key(_word)], _SUBJECTS[key(_word)] = len(_steps), _subject
    _FIRST_STEPS[key(_word)], _LAST_STEPS[key(_word)] = _steps[0], _steps[-1]

_NUMBERS_TAKEN = np.zeros(_PARAMETERS + 1, int)
_NUMBERS_TAKEN[LINE_WIDTH] = 1
_NUMBERS_TAKEN[[MOVE_TO, LINE_TO]] = 2
_NUMBERS_TAKEN[[CURVE_FROM_START, CURVE_INTO_END, RECTANGLE]] = 4
_NUMBERS_TAKEN[[CURVE_TO, TRANSFORM]] = 6
_COMPONENTS = np.array([1, 3, 4, 1, 0])  # by colour space
_FAMILIES = {
    "DeviceGray": _GREY, "CalGray": _GREY, "DeviceRGB": _RGB, "CalRGB": _RGB, "DeviceCMYK": _CMYK,
    "Separation": _TINT, "DeviceN": _TINT,
}  # fmt: skip
_PROFILES: dict[float, int] = {1: _GREY, 3: _RGB, 4: _CMYK}  # by their numbers of components
_CHARACTERS_PER_STEP = 8  # what a spliced step counts as, against the limit on characters

_Resources = tuple[pikepdf.Object, ...]  # a stream's own, and then its callers'
_Callers = tuple[tuple[int, int], ...]


def of_page(page: pikepdf.Object, limits: Limits, document: Document | None) -> Operations:
    """With its forms spliced in. The first row stands for the initial state.

    Marked content is looked into only if the document is given. A STRING's subject is their number.
    """
    resources = (objects.child(page, Name.Resources),)
    body = _Reader(limits, document).read(page, objects.contents(page), resources, ())
    return Operations.joined([Operations.of([TRANSFORM]), body])


def rgb(components: Floats, spaces: Ints) -> Floats:
    """Colours in their spaces, by the rough conversions of ISO 32000-1, 10.3."""
    values = components.clip(0, 1)
    spaces = spaces[:, None]
    return np.select(
        [spaces <= _GREY, spaces == _RGB, spaces == _CMYK, spaces == _TINT],
        [
            values[:, :1],
            values[:, :3],
            1 - (values[:, :3] + values[:, 3:4]).clip(max=1),
            1 - values[:, :4].max(axis=1, keepdims=True),
        ],
        _UNKNOWN_GREY,
    )


class _Reader:
    def __init__(self, limits: Limits, document: Document | None) -> None:
        self._limits, self._document = limits, document
        self._forms: dict[_Callers, Operations] = {}

    def read(
        self,
        owner: pikepdf.Object,
        streams: list[pikepdf.Object],
        resources: _Resources,
        callers: _Callers,
    ) -> Operations:
        tokens = Tokens(b"\n".join(map(objects.data, streams)))
        parsed, places = _parse(tokens)

        def names(rows: Ints) -> list[bytes]:
            return tokens.at((places[rows] - 1).clip(0))

        @cache
        def space(token: bytes) -> int:
            name = syntax.name(token)
            named = objects.resource(resources, Name.ColorSpace, name)
            return _family(name if named is None else named)

        @cache
        def opacities(token: bytes) -> list[float]:
            found = objects.resource(resources, Name.ExtGState, syntax.name(token))
            table = found if isinstance(found, Dictionary) else Dictionary()
            return [_number(table, Name.ca), _number(table, Name.CA)]

        @cache
        def drawn(token: bytes) -> Operations:
            thing = objects.resource(resources, Name.XObject, syntax.name(token))
            if isinstance(thing, Stream) and thing.get(Name.Subtype) != Name.Image:
                return self._form(thing, resources, callers)
            return Operations.of([IMAGE] if isinstance(thing, Stream) else [])

        selects = np.isin(parsed.steps, (FILL_SPACE, STROKE_SPACE))
        rows = np.flatnonzero(selects & (parsed.subjects == _UNKNOWN))
        parsed.subjects[rows] = list(map(space, names(rows)))

        rows = np.flatnonzero(parsed.steps == _PARAMETERS)
        given = np.ravel(list(map(opacities, names(rows[::2]))))
        is_set = ~np.isnan(given)
        parsed.steps[rows[is_set]] = np.resize([FILL_OPACITY, STROKE_OPACITY], len(rows))[is_set]
        parsed.numbers[rows[is_set], 0] = given[is_set]

        if self._document and (parsed.steps == BEGIN_SPAN).any():
            pieces = np.flatnonzero(tokens.keys() == key(syntax.PIECE))
            speakers = self._document.structure.speakers(owner)
            source = Source(tuple(streams), resources, tokens, pieces, speakers)
            _silence(parsed, places, source, self._document)

        parsed.numbers[np.isin(parsed.steps, (PAINT, DRAW)), OF_THE_PAGE] = not callers
        rows = np.flatnonzero(parsed.steps == DRAW)
        return self._spliced(parsed, rows, list(map(drawn, names(rows)))).balanced()

    def _form(self, form: pikepdf.Object, resources: _Resources, callers: _Callers) -> Operations:
        """Empty if it shows nothing, or is drawn from within itself (8.10.1)."""
        if form.objgen in callers or len(callers) >= self._limits.nesting:
            return Operations.of([])
        identity = (form.objgen, *callers[-1:])
        if identity not in self._forms:
            own = (objects.child(form, Name.Resources), *resources)
            body = self.read(form, [form], own, (*callers, form.objgen))
            parts = [Operations.of([SAVE])]
            if matrix := objects.numbers(form.get(Name.Matrix), 6):
                parts.append(Operations.of([TRANSFORM], matrix))
            if box := objects.numbers(form.get(Name.BBox), 4):
                left, bottom, right, top = box
                frame = (left, bottom, right - left, top - bottom, 0, 0)
                parts.append(Operations.of([RECTANGLE, CLIP, PAINT], frame))
                parts[-1].subjects[:] = 0
            if self._document and self._document.layers.hide(form.get(Name.OC)):
                body = Operations.joined(
                    [Operations.of([BEGIN_SPAN]), body, Operations.of([END_SPAN])]
                )
                body.subjects[0] = SILENT
            whole = Operations.joined([*parts, body, Operations.of([RESTORE])])
            paints = (
                body.subjects[np.isin(body.steps, (PAINT, STRING))].any() or IMAGE in body.steps
            )
            self._forms[identity] = whole if paints else Operations.of([])
        return self._forms[identity]

    def _spliced(self, parsed: Operations, rows: Ints, forms: list[Operations]) -> Operations:
        if sum(map(len, forms)) * _CHARACTERS_PER_STEP > self._limits.characters:
            raise PastLimitError("its forms repeat too many paths", "characters")
        parts: list[Operations] = []
        start = 0
        for row, form in zip(rows.tolist(), forms, strict=True):
            if len(form):
                parts += parsed[start : row + 1], form
                start = row + 1
        return Operations.joined([*parts, parsed[start:]]) if parts else parsed


def _silence(parsed: Operations, places: Ints, source: Source, document: Document) -> None:
    for row in np.flatnonzero(parsed.steps == BEGIN_SPAN).tolist():
        start = places[row - 1] if row else 0
        if spans.read(document.pdf, document.layers, source, start, places[row]):
            parsed.subjects[row] = SILENT


def _parse(tokens: Tokens) -> tuple[Operations, Ints]:
    """The operations, and the place of each row's operator among the tokens."""
    keys = tokens.keys()
    initials = keys & 0xDF  # in upper case
    operators = np.flatnonzero(
        (initials >= ord("A")) & (initials <= ord("Z")) | (_COUNTS[keys] > 0)
    )
    repeats = _COUNTS[keys[operators]]
    places = np.repeat(operators, repeats)
    operands = np.repeat(np.diff(operators, prepend=-1) - 1, repeats)
    is_last = np.diff(places, append=-1) != 0
    steps = np.where(is_last, _LAST_STEPS[keys[places]], _FIRST_STEPS[keys[places]])
    subjects = _SUBJECTS[keys[places]].astype(int)
    shows, pieces = steps == STRING, np.flatnonzero(keys == key(syntax.PIECE))
    subjects[shows] = np.diff(
        np.searchsorted(pieces, [(places - operands)[shows], places[shows]]), axis=0
    )[0]

    counts = _NUMBERS_TAKEN[steps]
    selects = (steps == FILL_SPACE) | (steps == STROKE_SPACE)
    counts[selects] = _COMPONENTS[subjects[selects]]
    sets_colour = (steps == FILL_COLOUR) | (steps == STROKE_COLOUR)
    counts[sets_colour] = operands[sets_colour].clip(max=4)
    rows = np.repeat(np.arange(len(steps)), counts)
    columns = np.arange(len(rows)) - (np.cumsum(counts) - counts)[rows]
    numbers = np.zeros((len(steps), 6))
    numbers[rows, columns] = tokens.numbers(((places - counts)[rows] + columns).clip(0))
    return Operations(steps, numbers, subjects), places


def _family(space: pikepdf.Object | None) -> int:
    details = objects.items(space)
    name = details.pop(0) if details else space
    if name == Name.ICCBased and details and isinstance(details[0], Stream):
        return _PROFILES.get(_number(details[0], Name.N), _UNKNOWN)
    return _FAMILIES.get(objects.name_text(name), _UNKNOWN)


def _number(table: pikepdf.Object, name: Name) -> float:
    """NaN where there is none."""
    return (objects.numbers(pikepdf.Array([table.get(name)]), 1) or [np.nan])[0]
