"""Follow a page's content, and record which glyphs it shows in which state (ISO 32000-1, 9.3-4)."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import NamedTuple

import pikepdf
from pikepdf import Dictionary, Name, Stream, String

from detofu._fonts import objects, syntax
from detofu._fonts.font import Font, FontTable
from detofu._limits import PastLimitError, decoded
from detofu.settings import Limits
from detofu.values import Replacement

_INVISIBLE = 3


class Matrix(NamedTuple):
    """Where the unit vectors and the origin go, each as x + yj."""

    x: complex = 1
    y: complex = 1j
    origin: complex = 0

    @classmethod
    def of(cls, values: list[float] | None) -> "Matrix":
        a, b, c, d, e, f = values or (1, 0, 0, 1, 0, 0)
        return cls(complex(a, b), complex(c, d), complex(e, f))

    def then(self, outer: "Matrix") -> "Matrix":
        (x, y, origin), (u, v, shift) = self, outer
        return Matrix(
            x.real * u + x.imag * v,
            y.real * u + y.imag * v,
            origin.real * u + origin.imag * v + shift,
        )


class Show(NamedTuple):
    """One text-showing operator. Its marks run from `start` to the next one's."""

    start: int
    moved: bool  # false if it goes on from where the one before it ended
    x: complex
    y: complex
    origin: complex
    size: float
    char_spacing: float
    word_spacing: float
    stretch: float
    rise: float
    visible: bool


@dataclass
class Record:
    """What a page shows. Positions follow once the glyphs' advances are known."""

    limits: Limits
    room: int  # for how many more characters
    glyphs: list[int] = field(default_factory=list)
    shows: list[Show] = field(default_factory=list)
    kerns: dict[int, float] = field(default_factory=dict)  # text space shifts before a mark
    replacements: list[Replacement] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    fonts: dict[str, Font] = field(default_factory=dict)  # by resource name
    textless_forms: set[tuple[int, int]] = field(default_factory=set)
    has_images: bool = False
    damaged: bool = False


@dataclass
class _State:
    ctm: Matrix = field(default_factory=Matrix)
    font: Font | None = None
    size: float = 0
    char_spacing: float = 0
    word_spacing: float = 0
    percent_width: float = 100
    leading: float = 0
    rise: float = 0
    mode: float = 0

    def copy(self) -> "_State":
        return _State(**vars(self))


_PARAMETERS = {
    b"Tc": "char_spacing",
    b"Tw": "word_spacing",
    b"Tz": "percent_width",
    b"TL": "leading",
    b"Ts": "rise",
    b"Tr": "mode",
}


class Walker:
    """Walks one content stream. A form gets a walker of its own, which adds to the same record."""

    def __init__(
        self,
        fonts: FontTable,
        record: Record,
        resources: tuple[pikepdf.Object, ...],
        state: _State | None = None,
        callers: tuple[tuple[int, int], ...] = (),
    ) -> None:
        self._fonts, self._record, self._resources = fonts, record, resources
        self._state = state or _State()
        self._callers = callers
        self._saved: list[_State] = []
        self._spans: list[Replacement | None] = []
        self._selections: dict[bytes, tuple[Font, float]] = {}
        self._begin_text(b"")

    def walk(self, streams: list[pikepdf.Object]) -> None:
        self._streams = tuple(streams)
        for operands, operator in syntax.steps(b"\n".join(map(self._read, streams))):
            if handler := _HANDLERS.get(operator):
                handler(self, operands)
            elif operator in _PARAMETERS:
                setattr(self._state, _PARAMETERS[operator], *syntax.numbers(operands, 1))

    def walk_form(self, form: pikepdf.Object, placement: Matrix | None = None) -> None:
        record, marks = self._record, len(self._record.glyphs)
        if form.objgen in self._callers or form.objgen in record.textless_forms:
            return
        if len(self._callers) >= record.limits.nesting:
            raise PastLimitError(
                f"its forms are nested over {record.limits.nesting} deep", "nesting"
            )
        state = self._state.copy()
        own = Matrix.of(objects.numbers(form.get(Name.Matrix), 6))
        state.ctm = own.then(placement or state.ctm)
        resources = (objects.child(form, Name.Resources), *self._resources)
        callers = (*self._callers, form.objgen)
        Walker(self._fonts, self._record, resources, state, callers).walk([form])
        if len(record.glyphs) == marks:
            record.textless_forms.add(form.objgen)
        self._moved = True

    def _read(self, stream: pikepdf.Object) -> bytes:
        data = decoded(stream)
        self._record.damaged |= data is None
        return data or b""

    def _resource(self, kind: Name, operands: bytes) -> pikepdf.Object | None:
        return objects.resource(self._resources, kind, syntax.last_name(operands))

    def _save(self, _: bytes) -> None:
        self._saved.append(self._state.copy())

    def _restore(self, _: bytes) -> None:
        if self._saved:
            self._state = self._saved.pop()

    def _transform(self, operands: bytes) -> None:
        self._state.ctm = Matrix.of(syntax.numbers(operands, 6)).then(self._state.ctm)

    def _draw_object(self, operands: bytes) -> None:
        drawn = self._resource(Name.XObject, operands)
        if isinstance(drawn, Stream):
            if drawn.get(Name.Subtype) == Name.Image:
                self._record.has_images = True
            else:
                self.walk_form(drawn)

    def _begin_image(self, _: bytes) -> None:
        self._record.has_images = True

    def _begin_span(self, operands: bytes) -> None:
        properties = None
        if b"/ActualText" in operands:
            try:
                properties = pikepdf.Object.parse(b"[%b\n]" % operands)[-1]
            except (pikepdf.PdfError, IndexError):
                properties = None
        elif b"<<" not in operands:
            properties = self._resource(Name.Properties, operands)
        text = properties.get(Name.ActualText) if isinstance(properties, Dictionary) else None
        span = None
        if properties is not None and isinstance(text, String):
            holders = self._streams if b"<<" in operands else (properties,)
            start = len(self._record.glyphs)
            span = Replacement(start, start, objects.string_text(text), holders, operands)
        self._spans.append(span)

    def _end_span(self, _: bytes) -> None:
        span = self._spans.pop() if self._spans else None
        if span and span.start < len(self._record.glyphs):
            self._record.replacements.append(replace(span, end=len(self._record.glyphs)))

    def _select_font(self, operands: bytes) -> None:
        if operands not in self._selections:
            font = self._fonts.find(self._resource(Name.Font, operands))
            name = objects.name_text(syntax.last_name(operands))
            if not self._callers or name not in self._record.fonts:
                self._record.fonts[name] = font
            self._selections[operands] = font, syntax.numbers(operands, 1)[0]
        self._state.font, self._state.size = self._selections[operands]

    def _start_line(self, line: Matrix) -> None:
        self._line, self._moved, self._shift = line, True, 0.0

    def _begin_text(self, _: bytes) -> None:
        self._start_line(Matrix())

    def _set_line(self, operands: bytes) -> None:
        self._start_line(Matrix.of(syntax.numbers(operands, 6)))

    def _move_by(self, right: float, up: float) -> None:
        x, y, origin = self._line
        self._start_line(Matrix(x, y, origin + right * x + up * y))

    def _move(self, operands: bytes) -> None:
        self._move_by(*syntax.numbers(operands, 2))

    def _move_and_lead(self, operands: bytes) -> None:
        right, up = syntax.numbers(operands, 2)
        self._state.leading = -up
        self._move_by(right, up)

    def _next_line(self, _: bytes) -> None:
        self._move_by(0, -self._state.leading)

    def _show_on_next_line(self, operands: bytes) -> None:
        self._next_line(b"")
        self._show(operands)

    def _space_and_show(self, operands: bytes) -> None:
        spacings = operands.partition(b"(")[0].partition(b"<")[0]
        self._state.word_spacing, self._state.char_spacing = syntax.numbers(spacings, 2)
        self._show_on_next_line(operands[len(spacings) :])

    def _show(self, operands: bytes) -> None:
        state, glyphs = self._state, self._record.glyphs
        font = state.font or self._fonts.find(None)
        stretch = state.percent_width / 100
        kern_unit = state.size / -1000 * (1 if font.vertical else stretch)
        start = len(glyphs)
        for piece in syntax.pieces(operands):
            if isinstance(piece, float):
                self._shift += piece * kern_unit
            elif codes := font.splitter.findall(piece):
                if self._shift:
                    self._record.kerns[len(glyphs)], self._shift = self._shift, 0.0
                glyphs += map(font.numbers.__getitem__, codes)
        if len(glyphs) > self._record.room:
            most = self._record.limits.characters
            raise PastLimitError(f"it shows more than {most:,} characters", "characters")
        if len(glyphs) > start:
            spacing = state.char_spacing, state.word_spacing, stretch, state.rise
            matrix, visible = self._line.then(state.ctm), state.mode != _INVISIBLE
            show = Show(start, self._moved, *matrix, state.size, *spacing, visible)
            self._record.shows.append(show)
            self._moved = False


_HANDLERS: dict[bytes, Callable[[Walker, bytes], None]] = {
    b"q": Walker._save,
    b"Q": Walker._restore,
    b"cm": Walker._transform,
    b"Do": Walker._draw_object,
    b"BI": Walker._begin_image,
    b"BMC": Walker._begin_span,
    b"BDC": Walker._begin_span,
    b"EMC": Walker._end_span,
    b"BT": Walker._begin_text,
    b"Tf": Walker._select_font,
    b"Tm": Walker._set_line,
    b"Td": Walker._move,
    b"TD": Walker._move_and_lead,
    b"T*": Walker._next_line,
    b"Tj": Walker._show,
    b"TJ": Walker._show,
    b"'": Walker._show_on_next_line,
    b'"': Walker._space_and_show,
}
