"""Gather a page's content, with its forms spliced in and its names looked up."""

from dataclasses import dataclass
from functools import cache

import numpy as np
import pikepdf
from pikepdf import Dictionary, Name, Stream, String

from detofu._content import operations
from detofu._content.operations import Operations
from detofu._content.tokens import Tokens
from detofu._io.limits import PastLimitError
from detofu._pdf import objects, syntax
from detofu._pdf.handles import FontFinder, ShownFont
from detofu._pdf.streams import decoded
from detofu._values import Ints, Replacement
from detofu.settings import Limits

Resources = tuple[pikepdf.Object, ...]  # a stream's own, and then its callers'
_Callers = tuple[tuple[int, int], ...]
_CURVES_OF_A_PICTURE = 100
_CHARACTERS_PER_STEP = 8  # what a spliced step counts as, against the limit on characters


@dataclass(frozen=True)
class _Source:
    streams: tuple[pikepdf.Object, ...]
    resources: Resources
    tokens: Tokens
    piece_places: Ints

    def named(self, kind: Name, token: bytes) -> pikepdf.Object | None:
        return objects.resource(self.resources, kind, syntax.name(token))


class Content:
    """Of one page. The subjects of its operations' rows are places in these lists."""

    def __init__(self, table: FontFinder, limits: Limits) -> None:
        self.table, self._limits = table, limits
        self.strings: list[bytes] = []
        self.fonts: list[ShownFont] = []
        self.spans: list[Replacement] = []
        self.font_names: dict[str, ShownFont] = {}
        self.notes: list[str] = []  # field values and comments that are not drawn
        self.has_images = self.damaged = False
        self._parts = [Operations.of([operations.BEGIN_TEXT])]
        self._forms: dict[_Callers, Operations] = {}

    def operations(self) -> Operations:
        """Its first row stands for the initial state."""
        return Operations.joined(self._parts)

    def add_page(self, page: pikepdf.Object) -> None:
        # qpdf has already pushed inherited resources down to each page.
        resources = (objects.child(page, Name.Resources),)
        self._parts += _enclosed(self._read(objects.contents(page), resources, ()), [])

    def add_form(self, form: pikepdf.Object, resources: Resources, placement: list[float]) -> bool:
        """Does it show any text?"""
        drawn = self._form(form, resources, ())
        self._parts += _enclosed(drawn, [placement])
        return bool(len(drawn))

    def _form(self, form: pikepdf.Object, resources: Resources, callers: _Callers) -> Operations:
        """Empty if it shows no text, or is drawn from within itself."""
        key = (form.objgen, *callers[-1:])
        if form.objgen in callers:
            return Operations.of([])
        if len(callers) >= self._limits.nesting:
            raise PastLimitError(
                f"its forms are nested over {self._limits.nesting} deep", "nesting"
            )
        if key not in self._forms:
            own = (objects.child(form, Name.Resources), *resources)
            body = self._read([form], own, (*callers, form.objgen))
            matrix = objects.numbers(form.get(Name.Matrix), 6)
            whole = Operations.joined(_enclosed(body, [matrix] if matrix else []))
            self._forms[key] = whole if (body.steps >= operations.SHOW).any() else Operations.of([])
        return self._forms[key]

    def _read(
        self, streams: list[pikepdf.Object], resources: Resources, callers: _Callers
    ) -> Operations:
        data = list(map(decoded, streams))
        self.damaged |= None in data
        content = b"\n".join(filter(None, data))
        tokens = Tokens(content)
        parsed, places, piece_places = operations.parse(tokens)
        source = _Source(tuple(streams), resources, tokens, piece_places)
        self.has_images |= bool((parsed.steps == operations.IMAGE).any())

        shows = parsed.steps >= operations.SHOW
        self.has_images |= not shows.any() and tokens.count(b"c") > _CURVES_OF_A_PICTURE
        parsed.subjects[shows] = np.searchsorted(piece_places, places[shows]) + len(self.strings)
        self.strings += tokens.pieces
        selections = parsed.steps == operations.FONT
        parsed.subjects[selections] = self._fonts(source, places[selections], nested=bool(callers))
        if b"/ActualText" in content or (b"BDC" in content and _has_named_text(resources)):
            for row in np.flatnonzero(parsed.steps == operations.BEGIN_SPAN):
                parsed.subjects[row] = self._span(
                    source, places[row - 1] if row else 0, places[row]
                )
        return self._spliced(parsed, places, source, callers).balanced()

    def _fonts(self, source: _Source, places: Ints, nested: bool) -> list[int]:
        @cache
        def select(token: bytes) -> int:
            font = self.table.find(source.named(Name.Font, token))
            name = objects.name_text(syntax.name(token))
            if not nested or name not in self.font_names:
                self.font_names[name] = font
            self.fonts.append(font)
            return len(self.fonts) - 1

        return list(map(select, source.tokens.at((places - 2).clip(0))))

    def _span(self, source: _Source, start: int, end: int) -> int:
        """The /ActualText of the marked content whose operands lie between two tokens (14.9.4)."""
        operands = source.tokens.at(np.arange(start, end))
        properties = source.named(Name.Properties, source.tokens[end - 1])
        if isinstance(properties, Dictionary):
            text, holders, spelt = properties.get(Name.ActualText), (properties,), b""
        elif b"/ActualText" in operands:
            after = start + operands.index(b"/ActualText") + 1
            if source.tokens[after] != syntax.PIECE:
                return -1
            spelt = source.tokens.pieces[np.searchsorted(source.piece_places, after)]
            text, holders = String(syntax.string(spelt)), source.streams  # type: ignore[assignment]
        else:
            return -1
        if not isinstance(text, String):
            return -1
        self.spans.append(Replacement(0, 0, objects.string_text(text), holders, spelt))
        return len(self.spans) - 1

    def _spliced(
        self, parsed: Operations, places: Ints, source: _Source, callers: _Callers
    ) -> Operations:
        @cache
        def drawn(token: bytes) -> Operations:
            thing = source.named(Name.XObject, token)
            if isinstance(thing, Stream) and thing.get(Name.Subtype) != Name.Image:
                return self._form(thing, source.resources, callers)
            self.has_images |= isinstance(thing, Stream)
            return Operations.of([])

        parts: list[Operations] = []
        start = 0
        for row in np.flatnonzero(parsed.steps == operations.DRAW).tolist():
            if len(form := drawn(source.tokens[places[row] - 1])):
                parts += parsed[start:row], form
                start = row + 1
        if sum(map(len, parts[1::2])) * _CHARACTERS_PER_STEP > self._limits.characters:
            raise PastLimitError("its forms repeat too much text", "characters")
        return Operations.joined([*parts, parsed[start:]]) if parts else parsed


def _enclosed(body: Operations, matrices: list[list[float]]) -> list[Operations]:
    moves = (Operations.of([operations.TRANSFORM], matrix) for matrix in matrices)
    return [_OPENING, *moves, body, _CLOSING]


_OPENING, _CLOSING = (
    Operations.of([operations.SAVE, operations.BEGIN_TEXT]),
    Operations.of([operations.RESTORE]),
)


def _has_named_text(resources: Resources) -> bool:
    lists = (each for table in resources for each in objects.child(table, Name.Properties).values())
    return any(isinstance(each, Dictionary) and Name.ActualText in each for each in lists)
