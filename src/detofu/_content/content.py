"""Gather a page's content, with its forms spliced in and its names looked up."""

import numpy as np
import pikepdf
from pikepdf import Dictionary, Name, Stream

from detofu._content import colours, parsing, path_boxes, spans
from detofu._content import operations as step
from detofu._content.fields import Widget
from detofu._content.layers import Layers
from detofu._content.operations import Operations
from detofu._content.parsing import Parsed
from detofu._content.source import Source
from detofu._content.spans import HIDDEN, UNCERTAIN, UNCLIPPED, PlacedSpans, Span
from detofu._content.structure import Structure
from detofu._content.tokens import Tokens
from detofu._fonts import FontTable
from detofu._fonts.font import PdfFont
from detofu._io.limits import PastLimitError
from detofu._pdf import objects, syntax
from detofu._pdf.handles import Resources
from detofu._values import Bools, ContentSource, Ints
from detofu.settings import Limits

_Callers = tuple[tuple[int, int], ...]
_CURVES_OF_A_PICTURE = 100
# The entries of an image that may let what is beneath it show.
_MASKS = (Name.SMask, Name.SMaskInData, Name.Mask, Name.ImageMask, Name.OC)
_CHARACTERS_PER_STEP = 8  # what a spliced step counts as, against the limit on characters


class Document:
    """What the contents of all pages share."""

    def __init__(self, pdf: pikepdf.Pdf, fonts: FontTable, limits: Limits) -> None:
        self.pdf, self.fonts, self.limits = pdf, fonts, limits
        self.layers, self.structure = Layers(pdf.Root), Structure(pdf.Root)


class Content:
    """Of one page. The subjects of its operations' rows are places in these lists.

    With segments, it is read for its paths: they keep their segments, and no font is looked up.
    """

    def __init__(
        self, document: Document, page: pikepdf.Object, own: Parsed, with_segments: bool = False
    ) -> None:
        self.document, self.page, self._with_segments = document, page, with_segments
        self.strings: list[bytes] = []
        self.sources: list[ContentSource] = []
        self.fonts: list[PdfFont] = []
        self.spans: list[Span] = []
        self.font_names: dict[str, PdfFont] = {}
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
            body = self._within(UNCERTAIN, self._within(span, drawn) if span else drawn)
            self.parts += _enclosed(move, body)
        return drawn.shows_text

    def _form(self, form: pikepdf.Object, resources: Resources, callers: _Callers) -> Operations:
        """Empty if it shows nothing that is wanted, or is drawn from within itself."""
        key, deepest = (form.objgen, *callers[-1:]), self.document.limits.nesting
        if form.objgen in callers:
            return _NONE
        if len(callers) >= deepest:
            raise PastLimitError(f"its forms are nested over {deepest} deep", "nesting")
        if key not in self._forms:
            own = (objects.child(form, Name.Resources), *resources)
            parsed = next(parsing.parsed([[form]], self._with_segments))
            body = self._read(form, parsed, own, (*callers, form.objgen))
            whole = _NONE
            has_paths = self._with_segments and step.PAINT in body.steps
            if body.shows_text or step.IMAGE in body.steps or has_paths:
                whole = Operations.joined(_enclosed(*_frame(form), body))
                if Name.OC in form:
                    is_off = self.document.layers.hide(form.OC)
                    whole = self._within(HIDDEN if is_off else UNCERTAIN, whole)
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
        actual_text_by_mcid = (
            self.document.structure.actual_text_by_mcid(owner) if has_spans else {}
        )
        parsed, places, piece_places = own.operations, own.places, own.piece_places
        source = Source(streams, resources, tokens, piece_places, actual_text_by_mcid)

        shows = parsed.steps >= step.SHOW
        self.has_images |= not shows.any() and tokens.count(b"c") > _CURVES_OF_A_PICTURE
        self.contours += path_boxes.intricate_contours(tokens)
        parsed.subjects[shows] = np.searchsorted(piece_places, places[shows]) + len(self.strings)
        self.sources.append(ContentSource(len(self.strings), tuple(s.objgen for s in streams)))
        self.strings += tokens.pieces
        if self._with_segments:
            parsed.numbers[
                np.isin(parsed.steps, (step.PAINT, step.DRAW)), step.OF_THE_PAGE
            ] = not callers
        else:
            self._select_fonts(parsed, places, source, nested=bool(callers))
        _name_colour_spaces(parsed, places, source)
        if has_spans and (
            actual_text_by_mcid
            or self.document.layers.any
            or b"/ActualText" in content
            or b"/Watermark" in content
            or _has_named_text(resources)
        ):
            self._find_spans(parsed, places, source)
        cells = self._cells(parsed, places, source, callers)
        body = self._spliced(parsed, places, source, callers).balanced()
        self.has_images |= bool((body.steps == step.IMAGE).any())
        return Operations.joined([*_enclosed(body), *cells]) if cells else body

    def _select_fonts(self, parsed: Operations, places: Ints, source: Source, nested: bool) -> None:
        rows = np.flatnonzero(parsed.steps == step.FONT)
        tokens, which = source.tokens.distinct((places[rows] - 2).clip(0))
        parsed.subjects[rows], are_type3 = len(self.fonts) + which, []
        for name in map(syntax.name, tokens):
            dictionary = objects.resource(source.resources, Name.Font, name)
            subject = self._font(dictionary, source)
            are_type3.append(_is_type3(dictionary))
            if not nested or objects.name_text(name) not in self.font_names:
                self.font_names[objects.name_text(name)] = self.fonts[subject]
        parsed.numbers[rows, step.IS_TYPE3] = np.array(are_type3, bool)[which]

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
            if span and (is_closed[row] or span.hidden or span.uncertain):
                parsed.subjects[row] = len(self.spans)
                self.spans.append(span)

    def _spliced(
        self, parsed: Operations, places: Ints, source: Source, callers: _Callers
    ) -> Operations:
        """Each Do and gs takes on what its name stands for, or is followed by that."""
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
        if steps * _CHARACTERS_PER_STEP > self.document.limits.characters:
            excess = "too many paths" if self._with_segments else "too much text"
            raise PastLimitError(f"its forms repeat {excess}", "characters")
        parts: list[Operations] = []
        start = 0
        for row in sorted(insertions):
            parts += parsed[start : row + 1], insertions[row]
            start = row + 1
        return Operations.joined([*parts, parsed[start:]]) if parts else parsed

    def _drawn(self, token: bytes, source: Source, callers: _Callers) -> Operations:
        thing = source.named(Name.XObject, token)
        if not isinstance(thing, Stream):
            return _NONE
        if thing.get(Name.Subtype) == Name.Image:
            image = Operations.of([step.IMAGE], step.UNIT_SQUARE)
            if all(thing.get(key) in (None, False) for key in _MASKS):
                image.numbers[0, step.SHAPE] = path_boxes.LONE_RECTANGLE
            return image
        form = self._form(thing, source.resources, callers)
        if len(form) or self._with_segments:
            return form
        # A chart may draw a form for each of a million points, so only the form's box is kept.
        box = objects.rectangle(thing.get(Name.BBox))
        matrix = pikepdf.Matrix(*objects.numbers(thing.get(Name.Matrix), 6) or ())
        whole = pikepdf.Rectangle(*objects.EVERYWHERE) if box is None else matrix.transform(box)
        paint = Operations.boxed(step.PAINT, whole, path_boxes.IRREGULAR)
        paint.subjects[0] = step.UNKNOWN_PAINT
        return paint

    def _font_setting(self, state: pikepdf.Object, source: Source) -> Operations:
        if self._with_segments or len(font := objects.items(state.get(Name.Font))) != 2:
            return _NONE
        size = objects.number(font[1]) or 0
        setting = Operations.of([step.FONT], [size, _is_type3(font[0]), 0, 0, 0, 0])
        setting.subjects[0] = self._font(font[0], source)
        return setting

    def _mask(self, state: pikepdf.Object, source: Source, callers: _Callers) -> Operations:
        """A soft mask, if it has text: that shows in whatever is painted through it (11.6.5.2)."""
        return self._text_of(objects.child(state, Name.SMask).get(Name.G), source, callers)

    def _cells(
        self, parsed: Operations, places: Ints, source: Source, callers: _Callers
    ) -> list[Operations]:
        """One cell of each tiling pattern that has text, in the stream's own space (8.7.3.1)."""
        colouring = _sets_colour(parsed)
        if not colouring.any() or not any(Name.Pattern in table for table in source.resources):
            return []
        parsed.subjects[colouring] = places[colouring] - 1  # the token that may name a pattern
        body = parsed.balanced()
        shown = _sets_colour(body) & ~PlacedSpans(body, self.spans).within(HIDDEN)
        names = source.tokens.at(body.subjects[shown])
        patterns = (source.named(Name.Pattern, name) for name in dict.fromkeys(names))
        cells = (self._text_of(pattern, source, callers) for pattern in patterns)
        return [self._within(UNCLIPPED, cell) for cell in cells if len(cell)]

    def _text_of(self, form: object, source: Source, callers: _Callers) -> Operations:
        """A mask's or a pattern's paths and pictures are not the page's."""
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


def _frame(form: pikepdf.Object) -> list[Operations]:
    """A form is moved by its matrix, and clipped to its box (ISO 32000-1, 8.10.1)."""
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


def _name_colour_spaces(parsed: Operations, places: Ints, source: Source) -> None:
    selects = (parsed.steps == step.FILL_SPACE) | (parsed.steps == step.STROKE_SPACE)
    if len(rows := np.flatnonzero(selects & (parsed.subjects == colours.UNKNOWN))):
        tokens, which = source.tokens.distinct((places[rows] - 1).clip(0))
        named = ((token, source.named(Name.ColorSpace, token)) for token in tokens)
        spaces = (syntax.name(token) if space is None else space for token, space in named)
        parsed.subjects[rows] = np.array(list(map(colours.family, spaces)))[which]


def _sets_colour(operations: Operations) -> Bools:
    sets: Bools = (operations.steps == step.FILL_COLOUR) | (operations.steps == step.STROKE_COLOUR)
    return sets


def _is_type3(font: object) -> bool:
    return isinstance(font, Dictionary) and font.get(Name.Subtype) == Name.Type3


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
