"""Marked content (ISO 32000-1, 14.6), which may replace, hide or label the text in its span.

/ActualText may come from the span's properties or from a structure element. An element's text is
ignored if it is blank, or if the element's content is scattered or runs over a page.
"""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pikepdf
from pikepdf import Dictionary, Name, String

from detofu._content import operations as step
from detofu._content.layers import Layers
from detofu._content.operations import Operations
from detofu._content.tokens import Tokens
from detofu._pdf import objects, syntax
from detofu._pdf.handles import Resources
from detofu._values import CORRECTION_KEY, ActualText, Bools, Ints

_DEEPEST_ELEMENT = 64


@dataclass(frozen=True)
class ContentStream:
    """The tokens of a page or form, with the resources that its names refer to."""

    streams: tuple[pikepdf.Object, ...]
    resources: Resources
    tokens: Tokens
    piece_places: Ints
    actual_text_by_mcid: dict[int, pikepdf.Object]  # structure elements that have an /ActualText

    def named(self, kind: Name, token: bytes) -> pikepdf.Object | None:
        return objects.resource(self.resources, kind, syntax.name(token))


class SpanEffect(NamedTuple):
    replacement: ActualText | None = None
    # the replacement belongs to a structure element, and covers all its spans
    is_part: bool = False
    hidden: bool = False
    unclipped: bool = False
    uncertain: bool = False  # viewers may paint the content differently, or not at all
    watermark: bool = False


HIDDEN, UNCLIPPED = SpanEffect(hidden=True), SpanEffect(unclipped=True)
UNCERTAIN, WATERMARK = SpanEffect(uncertain=True), SpanEffect(watermark=True)


def read_span(
    pdf: pikepdf.Pdf, layers: Layers, source: ContentStream, start: int, end: int
) -> SpanEffect | None:
    """The effect of the BDC whose operands lie between two token indices, if it has any."""
    operands = source.tokens.at(np.arange(start, end))
    properties = source.named(Name.Properties, operands[-1]) if operands else None
    if b"/Artifact" in operands and _is_watermark(operands, properties):
        return WATERMARK
    if isinstance(properties, Dictionary) and operands[-2:-1] == [b"/OC"]:
        return HIDDEN if layers.hide(properties) else UNCERTAIN
    if (identifier := marked_content_id(operands, properties)) in source.actual_text_by_mcid:
        return _replacement_from(pdf, source.actual_text_by_mcid[identifier], is_part=True)
    if isinstance(properties, Dictionary):
        return _replacement_from(pdf, properties, is_part=False)
    if b"/ActualText" not in operands:
        return None
    after = start + operands.index(b"/ActualText") + 1
    if source.tokens[after] != syntax.PIECE:
        return None
    token = source.tokens.pieces[np.searchsorted(source.piece_places, after)]
    text, holders = _text(String(syntax.string(token))), tuple(s.objgen for s in source.streams)
    if text is None:
        return None
    is_correction = CORRECTION_KEY in operands
    return SpanEffect(ActualText(0, 0, text, holders, token, is_correction=is_correction))


def marked_content_id(operands: list[bytes], properties: pikepdf.Object | None) -> int:
    """The /MCID in a BDC's named or inline properties, or -1."""
    if isinstance(properties, Dictionary):
        identifier: object = properties.get(Name.MCID)
        return identifier if isinstance(identifier, int) else -1
    token = operands[operands.index(b"/MCID") + 1] if b"/MCID" in operands[:-1] else b""
    return int(token[:9]) if token.isdigit() else -1


def _is_watermark(operands: list[bytes], properties: pikepdf.Object | None) -> bool:
    """Is the artifact's subtype /Watermark (14.8.2.2.2)?"""
    if isinstance(properties, Dictionary):
        return bool(properties.get(Name.Subtype) == Name.Watermark)
    return b"/Watermark" in operands


def _replacement_from(pdf: pikepdf.Pdf, holder: pikepdf.Object, is_part: bool) -> SpanEffect | None:
    if (text := _text(holder.get(Name.ActualText))) is None:
        return None
    if not holder.is_indirect:
        holder = pdf.make_indirect(holder)  # in place, so that a repair can find it by its number
    return SpanEffect(ActualText(0, 0, text, (holder.objgen,)), is_part)


def _text(string: object) -> str | None:
    """An empty /ActualText means no text (14.9.4). One of only nulls is an error, and ignored."""
    if not isinstance(string, String):
        return None
    text = objects.string_text(string)
    return None if not text and bytes(string).endswith(b"\0") else text


class PlacedSpans:
    """The spans that have an effect, with their first and last rows. Inner ones come first."""

    def __init__(self, operations: Operations, spans: list[SpanEffect]) -> None:
        self._size = len(operations)
        self.rows: list[tuple[SpanEffect, int, int]] = []
        if spans:
            begins, ends = operations.pairs(step.BEGIN_SPAN, step.END_SPAN)
            order = np.argsort(ends)
            table = np.column_stack([operations.subjects[begins], begins, ends])[order]
            self.rows = [(spans[s], begin, end) for s, begin, end in table.tolist() if s >= 0]

    def within(self, kind: SpanEffect) -> Bools:
        """For each row, whether it is inside a span with this effect."""
        inside = np.zeros(self._size, bool)
        for span, begin, end in self.rows:
            if span is kind:
                inside[begin:end] = True
        return inside

    def replacements(self, counts: Ints) -> list[tuple[ActualText, int, int]]:
        """Each /ActualText with its opening and closing rows. `counts` has each row's marks.

        A structure element is left out if other text lies between its spans.
        """
        marks_before = np.cumsum(counts) if self.rows else counts
        found: dict[object, tuple[ActualText, int, int]] = {}
        scattered = set()
        for span, begin, end in self.rows:
            if span.replacement is None:
                continue
            key = span.replacement.holders if span.is_part else begin
            if key in found:
                _, first, last = found.pop(key)
                if marks_before[last] < marks_before[begin]:
                    scattered.add(key)
                found[key] = span.replacement, min(first, begin), end
            else:
                found[key] = span.replacement, begin, end
        return [
            (replace(text, start=int(marks_before[begin]), end=int(marks_before[end])), begin, end)
            for key, (text, begin, end) in found.items()
            if key not in scattered
        ]


class StructureTree:
    """Finds the structure elements that marked content belongs to (14.7.4)."""

    def __init__(self, catalog: pikepdf.Object) -> None:
        self._root = objects.child(catalog, Name.StructTreeRoot)
        self._text_holders: dict[tuple[int, int], pikepdf.Object | None] = {}

    def elements(self, owner: pikepdf.Object) -> list[pikepdf.Object]:
        """The element of each marked-content identifier of a page or form."""
        key: object = owner.get(Name.StructParents)
        return objects.items(self._parents.get(key)) if isinstance(key, int) else []

    def actual_text_by_mcid(self, owner: pikepdf.Object) -> dict[int, pikepdf.Object]:
        """For each marked-content identifier of a page or form, the element with its text.

        An element that spans several pages is left out, since each page is read separately.
        """
        found = (
            (place, self._text_holder(parent, _DEEPEST_ELEMENT))
            for place, parent in enumerate(self.elements(owner))
        )
        holders = {place: element for place, element in found if element is not None}
        elements = {element.objgen: element for element in holders.values()}
        local = {number for number, element in elements.items() if len(_pages(element)) <= 1}
        return {place: element for place, element in holders.items() if element.objgen in local}

    @cached_property
    def _parents(self) -> dict[int, pikepdf.Object]:
        """The entries of the parent tree, which is a number tree (7.9.7)."""
        entries: dict[int, pikepdf.Object] = {}
        for node in objects.descendants(objects.child(self._root, Name.ParentTree), Name.Kids):
            row = objects.items(node.get(Name.Nums))
            pairs = zip(row[::2], row[1::2], strict=False)
            entries |= {int(key): value for key, value in pairs if isinstance(key, int)}
        return entries

    def _text_holder(self, element: object, depth_left: int) -> pikepdf.Object | None:
        """The outermost element with an /ActualText. A blank one, left by a tool, is ignored."""
        if not isinstance(element, Dictionary) or not element.is_indirect or not depth_left:
            return None
        number = element.objgen
        if number not in self._text_holders:
            holder = self._text_holder(element.get(Name.P), depth_left - 1)
            if holder is None and Name.ActualText in element:
                holder = element if objects.string_text(element.ActualText).strip() else None
            self._text_holders[number] = holder
        return self._text_holders[number]


def _pages(element: pikepdf.Object) -> set[tuple[int, int]]:
    pages = (node.get(Name.Pg) for node in objects.descendants(element, Name.K))
    return {page.objgen for page in pages if isinstance(page, Dictionary)}
