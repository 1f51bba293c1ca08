"""The stages, in order."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pikepdf

from detofu._classify.glyphs import Predictions, resized
from detofu._content import parse_pages
from detofu._decide.complex_scripts import complex_script_glyphs
from detofu._decide.corrections import Overrides
from detofu._decide.decided_fonts import DecidedFont
from detofu._decide.glyphs import DocumentGlyphs, decide, taken_on_trust
from detofu._lines import arrange, reading_sequence
from detofu._pdf.handles import ParsedDocument
from detofu._pdf.streams import bounded_streams
from detofu._render import draw_glyphs
from detofu._text import PageText, Spellings
from detofu._text.ocr_layers import garbage as garbage_layers
from detofu._values import Decision, Ints, Notice
from detofu.settings import Limits, Settings


@dataclass(frozen=True)
class Analysis:
    pdf: pikepdf.Pdf  # the survey's objects live only as long as it does
    parsed: ParsedDocument
    decisions: list[Decision]  # for each glyph
    pages: list[PageText]
    notices: list[Notice]
    settings: Settings
    overrides: Overrides
    limits: Limits

    @cached_property
    def fonts(self) -> list[DecidedFont]:
        indices = range(len(self.parsed.fonts))
        return [DecidedFont(n, self.pdf, self.parsed, self.decisions, self.counts) for n in indices]

    @cached_property
    def sequence(self) -> Ints:
        return reading_sequence(self.parsed.pages, [page.flow for page in self.pages])

    @cached_property
    def counts(self) -> list[int]:
        """How often each glyph stands in the text."""
        shown = np.concatenate([np.zeros(0, np.int32), *(p.glyphs_in_text() for p in self.pages)])
        return np.bincount(shown, minlength=len(self.decisions)).tolist()


def read(
    pdf: pikepdf.Pdf,
    page_numbers: Iterable[int],
    settings: Settings,
    overrides: Overrides,
    limits: Limits,
) -> Analysis:
    with bounded_streams(limits):
        found = parse(pdf, page_numbers, limits)
    drawings = draw_glyphs(found.fonts, found.glyphs, ~taken_on_trust(found.glyphs, settings))
    seen = Predictions(drawings, found)
    found, resized_drawings = resized(found, drawings, seen.geometry)
    flows = arrange(found.pages)
    info = [font.info for font in found.fonts]
    decisions = decide(DocumentGlyphs(found, flows, seen), settings)
    words = None
    if telling := complex_script_glyphs(info, found.glyphs, seen):
        from detofu._decide.words import read_words

        words = read_words(found, flows, resized_drawings, seen, decisions, set(telling), settings)
        decisions = words.decisions
    decisions, notices = overrides.apply(found, drawings, decisions)
    notices += found.notices
    marked, spans = words.spans(decisions) if words else (found.pages, [[] for _ in flows])
    spellings = Spellings(found.glyphs, decisions, resized_drawings.ink_middles)
    pages = [
        PageText(marks, flow, spellings, own)
        for marks, flow, own in zip(marked, flows, spans, strict=True)
    ]
    notices += garbage_layers(found.pages, found.glyphs, decisions, lambda at: pages[at].plain())
    return Analysis(pdf, found, decisions, pages, notices, settings, overrides, limits)


def parse(pdf: pikepdf.Pdf, page_numbers: Iterable[int], limits: Limits) -> ParsedDocument:
    """The pages' text, from their fonts, from outlines and from form fields."""
    parsed = parse_pages(pdf, page_numbers, limits)
    found = parsed.document
    if any(page.contours for page in found.pages):
        from detofu._outlines import with_outlines  # most files start sooner without this package

        found = with_outlines(pdf, found, parsed, limits)
    return parsed.with_fields(found)
