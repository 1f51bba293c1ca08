"""Build a page's table of operations: look up its resources, and splice in its forms.

Text inside a soft mask or a tiling pattern is read too, but only once.
"""

import numpy as np
import pikepdf
from pikepdf import Dictionary, Name, Stream

from detofu._content import colours, path_boxes
from detofu._content import operations as step
from detofu._content.fields import Widget
from detofu._content.layers import Layers
from detofu._content.marked_content import (
    HIDDEN,
    UNCERTAIN,
    UNCLIPPED,
    ContentStream,
    PlacedSpans,
    SpanEffect,
    StructureTree,
    read_span,
)
from detofu._content.operations import Operations, ParsedStreams, parse_streams
from detofu._content.tokens import Tokens
from detofu._fonts import FontTable
from detofu._fonts.font import PdfFont
from detofu._io.limits import PastLimitError
from detofu._pdf import objects, syntax
from detofu._pdf.handles import Resources
from detofu._values import Bools, ContentSource, Floats, Ints
from detofu.settings import Limits

_Callers = tuple[tuple[int, int], ...]
_CURVES_OF_A_PICTURE = 100  # a stream without text and with more curves counts as an image
# An image with any of these entries may let the backdrop show through.
_MASKS = (Name.SMask, Name.SMaskInData, Name.Mask, Name.ImageMask, Name.OC)
_CHARACTERS_PER_STEP = 8  # how much a spliced operation counts against the limit on characters


class ContentContext:
    """The state that all pages of a document share."""

    def __init__(self, pdf: pikepdf.Pdf, fonts: FontTable, limits: Limits) -> None:
        self.pdf, self.fonts, self.limits = pdf, fonts, limits
        self.layers, self.structure = Layers(pdf.Root), StructureTree(pdf.Root)


class PageContent:
    """One page's operations, and the lists of strings, fonts and spans that their subjects index.

    `with_segments` is for reading paths: their segments are kept, and fonts are not looked up.
    """

    def __init__(
        self,
        context: ContentContext,
        page: pikepdf.Object,
        own: ParsedStreams,
        with_segments: bool = False,
    ) -> None:
        self.context, self.page, self._with_segments = context, page, with_segments
        self.strings: list[bytes] = []
        self.sources: list[ContentSource] = []
        self.fonts: list[PdfFont] = []
        self.spans: list[SpanEffect] = []
        self.font_names: dict[str, PdfFont] = {}
        self.notes: list[str] = []  # field values and comments that are not drawn
        self.widgets: list[Widget] = []
        self.strike_outs: list[Floats] = []  # the boxes of StrikeOut annotations
        self.has_images = self.damaged = False
        self.contours: list[int] = []  # see `path_boxes.intricate_contours`
        self._forms: dict[_Callers, Operations] = {}
        # qpdf has already pushed inherited resources down to each page.
        body = self._read(page, own, (objects.child(page, Name.Resources),), ())
        # Row 0 stands for the initial graphics state.
        self.parts = [Operations.of([step.BEGIN_TEXT]), *_enclosed(body)]

    def __len__(self) -> int:
        return sum([len(part.steps) for part in self.parts])

    def add_form(
        self,
        form: pikepdf.Object,
        resources: Resources,
        placement: list[float],
        span: SpanEffect | None,
    ) -> bool:
        """Append an annotation's appearance if it shows text, and return whether it does."""
        drawn = self._form(form, resources, ())
        if drawn.shows_text:
            move = Operations.of([step.TRANSFORM], placement)
            body = self._within(UNCERTAIN, self._within(span, drawn) if span else drawn)
            self.parts += _enclosed(move, body)
        return drawn.shows_text

    def _form(self, form: pikepdf.Object, resources: Resources, callers: _Callers) -> Operations:
        """A form's operations. It has none if it shows nothing of interest, or calls itself."""
        key, deepest = (form.objgen, *callers[-1:]), self.context.limits.nesting
        if form.objgen in callers:
            return _NONE
        if len(callers) >= deepest:
            raise PastLimitError(f"its forms are nested over {deepest} deep", "nesting")
        if key not in self._forms:
            own = (objects.child(form, Name.Resources), *resources)
            parsed = next(parse_streams([[form]], self._with_segments))
            body = self._read(form, parsed, own, (*callers, form.objgen))
            whole = _NONE
            has_paths = self._with_segments and body.has(step.PAINT)
            if body.shows_text or body.has(step.IMAGE) or has_paths:
                whole = Operations.joined(_enclosed(*_form_prologue(form), body))
                if Name.OC in form:
                    is_off = self.context.layers.hide(form.OC)
                    whole = self._within(HIDDEN if is_off else UNCERTAIN, whole)
            self._forms[key] = whole
        return self._forms[key]

    def _within(self, span: SpanEffect, body: Operations) -> Operations:
        opening = Operations.of([step.BEGIN_SPAN])
        opening.subjects[0] = len(self.spans)
        self.spans.append(span)
        return Operations.joined([opening, body, Operations.of([step.END_SPAN])])

    def _read(
        self, owner: pikepdf.Object, own: ParsedStreams, resources: Resources, callers: _Callers
    ) -> Operations:
        """Resolve the names in the operations of a page or form."""
        streams, content, tokens = own.decoded.streams, own.decoded.content, own.tokens
        self.damaged |= own.decoded.damaged
        has_spans = tokens.count(b"BDC") > 0
        replaced = self.context.structure.actual_text_by_mcid(owner) if has_spans else {}
        parsed, places, piece_places = own.operations, own.places, own.piece_places
        source = ContentStream(streams, resources, tokens, piece_places, replaced)

        shows = (parsed.steps >= step.SHOW).nonzero()[0]
        self.has_images |= not len(shows) and tokens.count(b"c") > _CURVES_OF_A_PICTURE
        self.contours += path_boxes.intricate_contours(tokens)
        parsed.subjects[shows] = piece_places.searchsorted(places[shows]) + len(self.strings)
        self.sources.append(ContentSource(len(self.strings), tuple(s.objgen for s in streams)))
        self.strings += tokens.pieces
        if self._with_segments:
            paints = np.isin(parsed.steps, (step.PAINT, step.DRAW))
            parsed.numbers[paints, step.OF_THE_PAGE] = not callers
        else:
            self._select_fonts(parsed, places, source, nested=bool(callers))
        _name_colour_spaces(parsed, places, source)
        # Tagged pages have many spans, so they are read only if one may have an effect.
        if has_spans and (
            replaced
            or self.context.layers.any
            or b"/ActualText" in content
            or b"/Watermark" in content
            or _has_named_text(resources)
        ):
            self._find_spans(parsed, places, source)
        cells = self._pattern_cells(parsed, places, source, callers)
        body = self._spliced(parsed, places, source, callers).balanced()
        self.has_images |= body.has(step.IMAGE)
        return Operations.joined([*_enclosed(body), *cells]) if cells else body

    def _select_fonts(
        self, parsed: Operations, places: Ints, source: ContentStream, nested: bool
    ) -> None:
        rows = (parsed.steps == step.FONT).nonzero()[0]
        tokens, which = source.tokens.distinct(np.maximum(places[rows] - 2, 0))
        parsed.subjects[rows], are_type3 = len(self.fonts) + which, []
        for name in map(syntax.name, tokens):
            font = self.fonts[
                self._font(objects.resource(source.resources, Name.Font, name), source)
            ]
            are_type3.append(font.type3)
            if (text := objects.name_text(name)) not in self.font_names or not nested:
                self.font_names[text] = font
        parsed.numbers[rows, step.IS_TYPE3] = np.array(are_type3, bool)[which]

    def _font(self, dictionary: pikepdf.Object | None, source: ContentStream) -> int:
        self.fonts.append(self.context.fonts.find(dictionary, source.resources))
        return len(self.fonts) - 1

    def _find_spans(self, parsed: Operations, places: Ints, source: ContentStream) -> None:
        pdf, layers = self.context.pdf, self.context.layers
        opens = parsed.steps == step.BEGIN_SPAN
        depths = np.cumsum(opens * 1 - (parsed.steps == step.END_SPAN))
        is_closed = np.minimum.accumulate(depths[::-1])[::-1] < depths
        for row in np.flatnonzero(opens):
            span = read_span(pdf, layers, source, places[row - 1] if row else 0, places[row])
            # An /ActualText that is never closed would replace all the rest of the page.
            if span and (is_closed[row] or span.hidden or span.uncertain):
                parsed.subjects[row] = len(self.spans)
                self.spans.append(span)

    def _spliced(
        self, parsed: Operations, places: Ints, source: ContentStream, callers: _Callers
    ) -> Operations:
        """Replace each Do with its image or form, and fill in each gs from its dictionary."""
        insertions: dict[int, Operations] = {}
        for token, rows in _by_operand(parsed, step.DRAW, places, source.tokens).items():
            if len(drawn := self._drawn(token, source, callers)) == 1:
                parsed.steps[rows], parsed.subjects[rows] = drawn.steps, drawn.subjects
                parsed.numbers[rows, : step.OF_THE_PAGE] = drawn.numbers[:, : step.OF_THE_PAGE]
            elif len(drawn):
                insertions |= dict.fromkeys(rows, drawn)
        for token, rows in _by_operand(parsed, step.SET_STATE, places, source.tokens).items():
            found = source.named(Name.ExtGState, token)
            state = found if isinstance(found, Dictionary) else Dictionary()
            parsed.numbers[rows] = _settings(state)
            if len(font := self._font_setting(state, source)):
                insertions |= dict.fromkeys(rows, font)
            if len(mask := self._mask(state, source, callers)):
                insertions[rows[0]] = Operations.joined([font, mask])
        steps = sum(map(len, insertions.values()))
        if steps * _CHARACTERS_PER_STEP > self.context.limits.characters:
            excess = "too many paths" if self._with_segments else "too much text"
            raise PastLimitError(f"its forms repeat {excess}", "characters")
        parts: list[Operations] = []
        start = 0
        for row in sorted(insertions):
            parts += parsed[start : row + 1], insertions[row]
            start = row + 1
        return Operations.joined([*parts, parsed[start:]]) if parts else parsed

    def _drawn(self, token: bytes, source: ContentStream, callers: _Callers) -> Operations:
        xobject = source.named(Name.XObject, token)
        if not isinstance(xobject, Stream):
            return _NONE
        if xobject.get(Name.Subtype) == Name.Image:
            image = Operations.of([step.IMAGE], step.UNIT_SQUARE)
            if all(xobject.get(key) in (None, False) for key in _MASKS):
                image.numbers[0, step.SHAPE] = path_boxes.LONE_RECTANGLE
            return image
        form = self._form(xobject, source.resources, callers)
        if len(form) or self._with_segments:
            return form
        # A chart may draw a form for each of a million points, so only the form's box is kept.
        box = objects.rectangle(xobject.get(Name.BBox))
        everywhere = pikepdf.Rectangle(*objects.EVERYWHERE)
        whole = everywhere if box is None else objects.matrix(xobject).transform(box)
        paint = Operations.boxed(step.PAINT, whole, path_boxes.IRREGULAR)
        paint.subjects[0] = step.UNKNOWN_PAINT
        return paint

    def _font_setting(self, state: pikepdf.Object, source: ContentStream) -> Operations:
        if self._with_segments or len(font := objects.items(state.get(Name.Font))) != 2:
            return _NONE
        size = objects.number(font[1]) or 0
        subject = self._font(font[0], source)
        setting = Operations.of([step.FONT], [size, self.fonts[subject].type3, 0, 0, 0, 0])
        setting.subjects[0] = subject
        return setting

    def _mask(self, state: pikepdf.Object, source: ContentStream, callers: _Callers) -> Operations:
        """The text of a soft mask, which shows in whatever is painted through it (11.6.5.2)."""
        return self._text_of(objects.child(state, Name.SMask).get(Name.G), source, callers)

    def _pattern_cells(
        self, parsed: Operations, places: Ints, source: ContentStream, callers: _Callers
    ) -> list[Operations]:
        """The text of one cell of each tiling pattern, in the stream's own space (8.7.3.1)."""
        if not any(Name.Pattern in table for table in source.resources):
            return []
        colouring = _sets_colour(parsed)
        parsed.subjects[colouring] = places[colouring] - 1  # the token that may name a pattern
        body = parsed.balanced()
        shown = _sets_colour(body) & ~PlacedSpans(body, self.spans).within(HIDDEN)
        names = source.tokens.at(body.subjects[shown])
        patterns = (source.named(Name.Pattern, name) for name in dict.fromkeys(names))
        cells = (self._text_of(pattern, source, callers) for pattern in patterns)
        return [self._within(UNCLIPPED, cell) for cell in cells if len(cell)]

    def _text_of(self, form: object, source: ContentStream, callers: _Callers) -> Operations:
        """The text of a mask or pattern, without its paths and images."""
        if not isinstance(form, Stream):
            return _NONE
        had_images = self.has_images
        drawn = self._form(form, source.resources, callers)
        self.has_images = had_images
        if not drawn.shows_text:
            return _NONE
        text = drawn[drawn.steps != step.IMAGE]
        text.subjects[text.steps == step.PAINT] = 0
        return self._within(UNCERTAIN, text)


_NONE = Operations.of([])
_OPENING, _CLOSING = Operations.of([step.SAVE, step.BEGIN_TEXT]), Operations.of([step.RESTORE])


def _enclosed(*parts: Operations) -> list[Operations]:
    return [_OPENING, *parts, _CLOSING]


def _form_prologue(form: pikepdf.Object) -> list[Operations]:
    """The operations that apply a form's matrix and clip to its box (ISO 32000-1, 8.10.1)."""
    parts = [Operations.of([step.BEGIN_GROUP])]
    if matrix := objects.numbers(form.get(Name.Matrix), 6):
        parts.append(Operations.of([step.TRANSFORM], matrix))
    if (box := objects.rectangle(form.get(Name.BBox))) is not None:
        parts.append(Operations.boxed(step.CLIP, box, path_boxes.LONE_RECTANGLE))
    return parts


def _settings(state: pikepdf.Object) -> list[float]:
    """A graphics state dictionary as the numbers of a SET_STATE (8.4.5)."""
    blend, mask = state.get(Name.BM), state.get(Name.SMask)
    overprints = state.get(Name.op, state.get(Name.OP))
    values = [
        *(objects.number(state.get(key)) for key in (Name.ca, Name.CA, Name.LW)),
        None if blend is None else blend not in (Name.Normal, Name.Compatible),
        None if mask is None else isinstance(mask, Dictionary),
        None if overprints is None else bool(overprints),
    ]
    return [step.UNSET if value is None else max(value, 0) for value in values]


def _name_colour_spaces(parsed: Operations, places: Ints, source: ContentStream) -> None:
    rows = ((parsed.steps == step.FILL_SPACE) | (parsed.steps == step.STROKE_SPACE)).nonzero()[0]
    if len(rows := rows[parsed.subjects[rows] == colours.UNKNOWN]):
        tokens, which = source.tokens.distinct((places[rows] - 1).clip(0))
        named = ((token, source.named(Name.ColorSpace, token)) for token in tokens)
        spaces = (syntax.name(token) if space is None else space for token, space in named)
        parsed.subjects[rows] = np.array(list(map(colours.family, spaces)))[which]


def _sets_colour(operations: Operations) -> Bools:
    sets: Bools = (operations.steps == step.FILL_COLOUR) | (operations.steps == step.STROKE_COLOUR)
    return sets


def _by_operand(
    parsed: Operations, kind: int, places: Ints, tokens: Tokens
) -> dict[bytes, list[int]]:
    """The rows of one step, grouped by their last operand."""
    rows, groups = (parsed.steps == kind).nonzero()[0], dict[bytes, list[int]]()
    if not len(rows):
        return groups
    for row, token in zip(rows.tolist(), tokens.at(places[rows] - 1), strict=True):
        groups.setdefault(token, []).append(row)
    return groups


def _has_named_text(resources: Resources) -> bool:
    lists = (each for table in resources for each in objects.child(table, Name.Properties).values())
    return any(isinstance(each, Dictionary) and Name.ActualText in each for each in lists)
