"""What marked content does to text: it may replace, hide or label it (ISO 32000-1, 14.6)."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pikepdf
from pikepdf import Dictionary, Name, String

from detofu._content import operations as step
from detofu._content.layers import Layers
from detofu._content.operations import Operations
from detofu._content.source import Source
from detofu._pdf import objects, syntax
from detofu._values import ActualText, Bools, Ints


class Span(NamedTuple):
    replacement: ActualText | None = None
    is_part: bool = False  # of a structure element, whose text stands for all its parts together
    hidden: bool = False
    unclipped: bool = False
    uncertain: bool = False  # viewers differ on whether, where or over what it is painted
    watermark: bool = False


HIDDEN, UNCLIPPED = Span(hidden=True), Span(unclipped=True)
UNCERTAIN, WATERMARK = Span(uncertain=True), Span(watermark=True)


def read(pdf: pikepdf.Pdf, layers: Layers, source: Source, start: int, end: int) -> Span | None:
    """The span whose operands lie between two tokens, if it bears on text."""
    operands = source.tokens.at(np.arange(start, end))
    properties = source.named(Name.Properties, operands[-1]) if operands else None
    if b"/Artifact" in operands and _is_watermark(operands, properties):
        return WATERMARK
    if isinstance(properties, Dictionary):
        if operands[-2:-1] == [b"/OC"]:
            return HIDDEN if layers.hide(properties) else UNCERTAIN
        identifier: object = properties.get(Name.MCID)
    else:
        spelt = operands[operands.index(b"/MCID") + 1] if b"/MCID" in operands[:-1] else b""
        identifier = int(spelt[:9]) if spelt.isdigit() else None
    if isinstance(identifier, int) and identifier in source.actual_text_by_mcid:
        return _held_by(pdf, source.actual_text_by_mcid[identifier], is_part=True)
    if isinstance(properties, Dictionary):
        return _held_by(pdf, properties, is_part=False)
    if b"/ActualText" not in operands:
        return None
    after = start + operands.index(b"/ActualText") + 1
    if source.tokens[after] != syntax.PIECE:
        return None
    spelt = source.tokens.pieces[np.searchsorted(source.piece_places, after)]
    text, holders = _text(String(syntax.string(spelt))), tuple(s.objgen for s in source.streams)
    return None if text is None else Span(ActualText(0, 0, text, holders, spelt))


def _is_watermark(operands: list[bytes], properties: pikepdf.Object | None) -> bool:
    """Is an artifact of that subtype (14.8.2.2.2)?"""
    if isinstance(properties, Dictionary):
        return bool(properties.get(Name.Subtype) == Name.Watermark)
    return b"/Watermark" in operands


def _held_by(pdf: pikepdf.Pdf, holder: pikepdf.Object, is_part: bool) -> Span | None:
    if (text := _text(holder.get(Name.ActualText))) is None:
        return None
    if not holder.is_indirect:
        holder = pdf.make_indirect(holder)  # in place, so that a repair can find it by its number
    return Span(ActualText(0, 0, text, (holder.objgen,)), is_part)


def _text(string: object) -> str | None:
    """An empty text says that the marks have none (14.9.4). One of nulls is only a failed one."""
    if not isinstance(string, String):
        return None
    text = objects.string_text(string)
    return None if not text and bytes(string).endswith(b"\0") else text


class PlacedSpans:
    """The spans that bear on text, each with the rows that open and close it. Inner ones first."""

    def __init__(self, operations: Operations, spans: list[Span]) -> None:
        self._size = len(operations)
        self.rows: list[tuple[Span, int, int]] = []
        if spans:
            begins, ends = operations.pairs(step.BEGIN_SPAN, step.END_SPAN)
            order = np.argsort(ends)
            table = np.column_stack([operations.subjects[begins], begins, ends])[order]
            self.rows = [(spans[s], begin, end) for s, begin, end in table.tolist() if s >= 0]

    def within(self, kind: Span) -> Bools:
        """For each row."""
        inside = np.zeros(self._size, bool)
        for span, begin, end in self.rows:
            if span is kind:
                inside[begin:end] = True
        return inside

    def replacements(self, counts: Ints) -> list[tuple[ActualText, int, int]]:
        """With their rows, given each row's number of marks.

        An element whose parts have other text between them is left out.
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
