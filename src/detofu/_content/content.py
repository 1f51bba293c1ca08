"""Gather a page's content, with its forms spliced in and its names looked up."""

import numpy as np
import pikepdf
from pikepdf import Dictionary, Name, Stream

from detofu._content import operations as step
from detofu._content import parsing, path_boxes, spans
from detofu._content.fields import Widget
from detofu._content.layers import Layers
from detofu._content.operations import Operations
from detofu._content.parsing import Parsed
from detofu._content.source import Source
from detofu._content.spans import HIDDEN, UNCLIPPED, PlacedSpans, Span
from detofu._content.structure import Structure
from detofu._content.tokens import Tokens
from detofu._io.limits import PastLimitError
from detofu._pdf import objects, syntax
from detofu._pdf.handles import FontFinder, Resources, ShownFont
from detofu._values import ContentSource, Ints
from detofu.settings import Limits

_Callers = tuple[tuple[int, int], ...]
_CURVES_OF_A_PICTURE = 100
_CHARACTERS_PER_STEP = 8  # what a spliced step counts as, against the limit on characters


class Document:
    """What the contents of all pages share."""

    def __init__(self, pdf: pikepdf.Pdf, fonts: FontFinder, limits: Limits) -> None:
        self.pdf, self.fonts, self.limits = pdf, fonts, limits
        self.layers, self.structure = Layers(pdf.Root), Structure(pdf.Root)


class Content:
    """Of one page. The subjects of its operations' rows are places in these lists."""

    def __init__(self, document: Document, page: pikepdf.Object, own: Parsed) -> None:
        self.document, self.page = document, page
        self.strings: list[bytes] = []
        self.sources: list[ContentSource] = []
        self.fonts: list[ShownFont] = []
        self.spans: list[Span] = []
        self.font_names: dict[str, ShownFont] = {}
        self.notes: list[str] = []  # field values and comments that are not drawn
        self.widgets: list[Widget] = []
        self.has_images = self.damaged = False
        self.contours: list[int] = []  # see `intricate_contours`
        self._forms: dict[_Callers, Operations] = {}
        # qpdf has already pushed inherited resources down to each page.
        body = self._read(page, own, (objects.child(page, Name.Resources),), ())
        # Its first row stands for the initial state.
        self.parts = [Operations.of([step.BEGIN_TEXT]), *_enclosed(body)]

    def __len__(self) -> int:
        return sum(map(len, self.parts))

    def add_form(
        self, form: pikepdf.Object, resources: Resources, placement: list[float], span: Span | None
    ) -> bool:
        """Does it show any text?"""
        drawn = self._form(form, resources, ())
        if drawn.shows_text:
            move = Operations.of([step.TRANSFORM], placement)
            self.parts += _enclosed(move, self._within(span, drawn) if span else drawn)
        return drawn.shows_text

    def _form(self, form: pikepdf.Object, resources: Resources, callers: _Callers) -> Operations:
        """Empty if it shows neither text nor images, or is drawn from within itself."""
        key, deepest = (form.objgen, *callers[-1:]), self.document.limits.nesting
        if form.objgen in callers:
            return _NONE
        if len(callers) >= deepest:
            raise PastLimitError(f"its forms are nested over {deepest} deep", "nesting")
        if key not in self._forms:
            own = (objects.child(form, Name.Resources), *resources)
            body = self._read(form, next(parsing.parsed([[form]])), own, (*callers, form.objgen))
            whole = _NONE
            if body.shows_text or (body.steps == step.IMAGE).any():
                whole = Operations.joined(_enclosed(*_frame(form), body))
                if self.document.layers.hide(form.get(Name.OC)):
                    whole = self._within(HIDDEN, whole)
            self._forms[key] = whole
        return self._forms[key]

    def _within(self, span: Span, body: Operations) -> Operations:
        opening = Operations.of([step.BEGIN_SPAN])
        opening.subjects[0] = len(self.spans)
        self.spans.append(span)
        return Operations.joined([opening, body, Operations.of([step.END_SPAN])])

    def _read(
        self, owner: pikepdf.Object, own: Parsed, resources: Resources, callers: _Callers
    ) -> Operations:
        streams, content, tokens = own.decoded.streams, own.decoded.content, own.tokens
        self.damaged |= own.decoded.damaged
        has_spans = tokens.count(b"BDC") > 0
        speakers = self.document.structure.speakers(owner) if has_spans else {}
        replaces = has_spans and bool(
            speakers or b"/ActualText" in content or _has_named_text(resources)
        )
        parsed, places, piece_places = own.operations, own.places, own.piece_places
        if replaces or (parsed.numbers[parsed.steps == step.MODE, 0] == step.CLIP_ONLY).any():
            parsed, places, piece_places = step.parse(tokens, with_paint=True)
        source = Source(streams, resources, tokens, piece_places, speakers)

        shows = parsed.steps >= step.SHOW
        self.has_images |= not shows.any() and tokens.count(b"c") > _CURVES_OF_A_PICTURE
        self.contours += path_boxes.intricate_contours(tokens)
        parsed.subjects[shows] = np.searchsorted(piece_places, places[shows]) + len(self.strings)
        self.sources.append(ContentSource(len(self.strings), tuple(s.objgen for s in streams)))
        self.strings += tokens.pieces
        selections = parsed.steps == step.FONT
        parsed.subjects[selections] = self._fonts(source, places[selections], nested=bool(callers))
        if replaces or (has_spans and self.document.layers.any):
            self._find_spans(parsed, places, source)
        cells = self._cells(parsed, places, source, callers)
        body = self._spliced(parsed, places, source, callers).balanced()
        self.has_images |= bool((body.steps == step.IMAGE).any())
        return Operations.joined([*_enclosed(body), *cells]) if cells else body

    def _fonts(self, source: Source, places: Ints, nested: bool) -> Ints:
        tokens, which = source.tokens.distinct((places - 2).clip(0))
        first = len(self.fonts)
        for token in tokens:
            name = syntax.name(token)
            subject = self._font(objects.resource(source.resources, Name.Font, name), source)
            if not nested or objects.name_text(name) not in self.font_names:
                self.font_names[objects.name_text(name)] = self.fonts[subject]
        return first + which

    def _font(self, dictionary: pikepdf.Object | None, source: Source) -> int:
        self.fonts.append(self.document.fonts.find(dictionary, source.resources))
        return len(self.fonts) - 1

    def _find_spans(self, parsed: Operations, places: Ints, source: Source) -> None:
        pdf, layers = self.document.pdf, self.document.layers
        opens = parsed.steps == step.BEGIN_SPAN
        depths = np.cumsum(opens * 1 - (parsed.steps == step.END_SPAN))
        is_closed = np.minimum.accumulate(depths[::-1])[::-1] < depths
        for row in np.flatnonzero(opens):
            span = spans.read(pdf, layers, source, places[row - 1] if row else 0, places[row])
            # A text whose span is never closed would stand for all the rest of the page.
            if span and (is_closed[row] or span.hidden):
                parsed.subjects[row] = len(self.spans)
                self.spans.append(span)

    def _spliced(
        self, parsed: Operations, places: Ints, source: Source, callers: _Callers
    ) -> Operations:
        """Each Do and gs gives way to what its name stands for."""
        insertions: dict[int, Operations] = {}
        for kind, look_up in ((step.DRAW, self._drawn), (step.SET_STATE, self._settings)):
            for token, rows in _by_operand(parsed, kind, places, source.tokens).items():
                found = look_up(token, source, callers)
                if len(found) == 1:
                    parsed.steps[rows], parsed.numbers[rows] = found.steps, found.numbers
                    parsed.subjects[rows] = found.subjects
                elif len(found):
                    insertions |= dict.fromkeys(rows, found)
                if kind == step.SET_STATE and len(mask := self._mask(token, source, callers)):
                    insertions[rows[0]] = Operations.joined([found, mask])
        steps = sum(map(len, insertions.values()))
        if steps * _CHARACTERS_PER_STEP > self.document.limits.characters:
            raise PastLimitError("its forms repeat too much text", "characters")
        parts: list[Operations] = []
        start = 0
        for row in sorted(insertions):
            parts += parsed[start:row], insertions[row]
            start = row + 1
        return Operations.joined([*parts, parsed[start:]]) if parts else parsed

    def _drawn(self, token: bytes, source: Source, callers: _Callers) -> Operations:
        thing = source.named(Name.XObject, token)
        if not isinstance(thing, Stream):
            return _NONE
        if thing.get(Name.Subtype) == Name.Image:
            return Operations.of([step.IMAGE], step.UNIT_SQUARE)
        form = self._form(thing, source.resources, callers)
        if len(form) or (box := objects.rectangle(thing.get(Name.BBox))) is None:
            return form
        matrix = pikepdf.Matrix(*objects.numbers(thing.get(Name.Matrix), 6) or ())
        return Operations.boxed(step.PAINT, matrix.transform(box))

    def _settings(self, token: bytes, source: Source, _: _Callers) -> Operations:
        """What a graphics state sets that bears on text (ISO 32000-1, 8.4.5)."""
        state, parts = source.named(Name.ExtGState, token), [_NONE]
        if not isinstance(state, Dictionary):
            return _NONE
        if (opacity := objects.number(state.get(Name.ca))) is not None:
            parts.append(Operations.of([step.OPACITY], opacity))
        if len(font := objects.items(state.get(Name.Font))) == 2:
            parts.append(Operations.of([step.FONT], objects.number(font[1]) or 0))
            parts[-1].subjects[0] = self._font(font[0], source)
        return Operations.joined(parts)

    def _mask(self, token: bytes, source: Source, callers: _Callers) -> Operations:
        """A soft mask, if it has text: that shows in whatever is painted through it (11.6.5.2)."""
        state = source.named(Name.ExtGState, token)
        mask = objects.child(state, Name.SMask) if isinstance(state, Dictionary) else Dictionary()
        return self._text_of(mask.get(Name.G), source, callers)

    def _cells(
        self, parsed: Operations, places: Ints, source: Source, callers: _Callers
    ) -> list[Operations]:
        """One cell of each tiling pattern that has text, in the stream's own space (8.7.3.1)."""
        colours = parsed.steps == step.COLOUR
        if not colours.any() or not any(Name.Pattern in table for table in source.resources):
            return []
        parsed.subjects[colours] = places[colours] - 1  # the token that may name a pattern
        body = parsed.balanced()
        shown = (body.steps == step.COLOUR) & ~PlacedSpans(body, self.spans).within(HIDDEN)
        names = source.tokens.at(body.subjects[shown])
        patterns = (source.named(Name.Pattern, name) for name in dict.fromkeys(names))
        cells = (self._text_of(pattern, source, callers) for pattern in patterns)
        return [self._within(UNCLIPPED, cell) for cell in cells if len(cell)]

    def _text_of(self, form: object, source: Source, callers: _Callers) -> Operations:
        """A mask's or a pattern's pictures are not the page's."""
        if not isinstance(form, Stream):
            return _NONE
        had_images = self.has_images
        drawn = self._form(form, source.resources, callers)
        self.has_images = had_images
        return drawn[drawn.steps != step.IMAGE] if drawn.shows_text else _NONE


_NONE = Operations.of([])
_OPENING, _CLOSING = Operations.of([step.SAVE, step.BEGIN_TEXT]), Operations.of([step.RESTORE])


def _enclosed(*parts: Operations) -> list[Operations]:
    return [_OPENING, *parts, _CLOSING]


def _frame(form: pikepdf.Object) -> list[Operations]:
    """A form is moved by its matrix, and clipped to its box (ISO 32000-1, 8.10.1)."""
    parts = []
    if matrix := objects.numbers(form.get(Name.Matrix), 6):
        parts.append(Operations.of([step.TRANSFORM], matrix))
    if (box := objects.rectangle(form.get(Name.BBox))) is not None:
        parts.append(Operations.boxed(step.CLIP, box))
    return parts


def _by_operand(
    parsed: Operations, kind: int, places: Ints, tokens: Tokens
) -> dict[bytes, list[int]]:
    """The rows of one kind, by their last operands."""
    rows, groups = np.flatnonzero(parsed.steps == kind), dict[bytes, list[int]]()
    if not len(rows):
        return groups
    for row, token in zip(rows.tolist(), tokens.at(places[rows] - 1), strict=True):
        groups.setdefault(token, []).append(row)
    return groups


def _has_named_text(resources: Resources) -> bool:
    lists = (each for table in resources for each in objects.child(table, Name.Properties).values())
    return any(isinstance(each, Dictionary) and Name.ActualText in each for each in lists)
