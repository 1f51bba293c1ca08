"""The stages, in order. docs/how-it-works.md is the map.

`read` gives an `Analysis`, from which `_export`, `_repair` and `_report` make every output.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import repeat
from typing import TYPE_CHECKING

import numpy as np
import pikepdf

from detofu._classify.glyphs import Predictions, resized
from detofu._content import parse_pages
from detofu._decide.complex_scripts import complex_script_glyphs
from detofu._decide.corrections import Overrides
from detofu._decide.corrections.shapes import ShapeKeys
from detofu._decide.decided_fonts import DecidedFont
from detofu._decide.glyphs import DocumentGlyphs, decide, taken_on_trust
from detofu._lines import arrange
from detofu._ocr.scans import pages_in_need, pages_read, scanned_pages
from detofu._pdf.handles import ParsedDocument
from detofu._pdf.streams import bounded_streams
from detofu._render import draw_glyphs
from detofu._structure import DocumentStructure
from detofu._text import PageText, Spellings
from detofu._text.ocr_layers import at_ocr_confidence, ocr_layers
from detofu._text.word_keys import corrected_pages
from detofu._values import Decision, Notice
from detofu.settings import Limits, Settings

if TYPE_CHECKING:
    from detofu._decide.words import WordDecisions


def read(
    pdf: pikepdf.Pdf,
    page_numbers: Iterable[int],
    settings: Settings,
    overrides: Overrides,
    limits: Limits,
    ocr_packs: tuple[str, ...] | None = None,
) -> "Analysis":
    """Find the true text of some pages.

    Scans are read only if `ocr_packs` are given. If they are empty, the live text chooses them.
    """
    with bounded_streams(limits):
        parsed = parse(pdf, page_numbers, limits)

    drawings = draw_glyphs(parsed.fonts, parsed.glyphs, ~taken_on_trust(parsed.glyphs, settings))
    predictions = Predictions(drawings, parsed)
    parsed, sized = resized(parsed, drawings, predictions.geometry)

    flows = arrange(parsed.pages)
    decisions = decide(DocumentGlyphs(parsed, flows, predictions), settings)
    words = None
    fonts = [font.info for font in parsed.fonts]
    if complex_glyphs := set(complex_script_glyphs(fonts, parsed.glyphs, predictions)):
        from detofu._decide.words import WordDecisions  # other files start sooner without it
        from detofu._decide.words.gathering import gathered

        words = WordDecisions(
            *gathered(parsed, flows, sized, predictions, decisions, complex_glyphs, settings)
        )
        flows, decisions = words.evidence.flows, words.decisions
    ink_middles = sized.ink_middles

    def spell(decisions: list[Decision]) -> list[PageText]:
        marks, spans = words.spans(decisions) if words else (parsed.pages, [[] for _ in flows])
        spellings = Spellings(parsed.glyphs, decisions, ink_middles)
        return list(map(PageText, marks, flows, repeat(spellings), spans))

    shapes, decisions = ShapeKeys(parsed), at_ocr_confidence(parsed, decisions)
    decisions, notices = overrides.apply(parsed, drawings, shapes, decisions)
    pages = corrected_pages(spell, decisions, shapes, overrides.word_texts)
    word_keys = {word.key for page in pages for word in page.corrected_words}
    notices += overrides.unmatched(parsed, decisions, shapes, word_keys)
    notices += [*parsed.notices, *ocr_layers(pages, parsed.glyphs, decisions)]
    notices += scanned_pages(pdf, pages)
    analysis = Analysis(
        pdf, parsed, decisions, pages, notices, settings, overrides, limits, shapes, spell, words
    )
    if ocr_packs is None or not pages_in_need(notices):
        return analysis
    return _with_scans_read(analysis, ocr_packs)


def _with_scans_read(analysis: "Analysis", packs: tuple[str, ...]) -> "Analysis":
    from detofu._ocr.languages import found_packs, sampled_pages
    from detofu._ocr.layer import with_ocr  # OCRmyPDF is optional, and slow to load

    pdf, pages = analysis.pdf, analysis.pages
    if not packs:
        lines = _live_lines(analysis)
        if others := sampled_pages(len(pdf.pages), {page.marks.number for page in pages}):
            lines += _live_lines(
                read(pdf, others, analysis.settings, analysis.overrides, analysis.limits)
            )
        packs = found_packs(lines)
    found = with_ocr(pdf, analysis.parsed, analysis.decisions, pages, analysis.notices, packs)
    return replace(analysis, **found._asdict(), shapes=ShapeKeys(found.parsed))


def _live_lines(analysis: "Analysis") -> list[str]:
    scans = pages_in_need(analysis.notices)
    live = (page for page in analysis.pages if page.marks.number not in scans)
    return [line for page in live for line in page.plain().splitlines()]


def parse(pdf: pikepdf.Pdf, page_numbers: Iterable[int], limits: Limits) -> ParsedDocument:
    """Find the pages' marks: from their fonts, from text in outlines, and from form fields."""
    content = parse_pages(pdf, page_numbers, limits)
    parsed = content.document
    if any(page.contours for page in parsed.pages):
        from detofu._outlines import with_outlines  # most files start sooner without it

        parsed = with_outlines(pdf, parsed, content, limits)
    return content.with_fields(parsed)  # last, because a field's label may be in outlines


@dataclass(frozen=True)
class Analysis:
    """All that was found in a PDF."""

    pdf: pikepdf.Pdf  # kept open, because `parsed` holds its objects
    parsed: ParsedDocument
    decisions: list[Decision]  # for each glyph
    pages: list[PageText]
    notices: list[Notice]
    settings: Settings
    overrides: Overrides
    limits: Limits
    shapes: ShapeKeys
    # The pages as they would be with other decisions, without OCR or the corrections of words.
    spell: Callable[[list[Decision]], list[PageText]]
    words: "WordDecisions | None"  # if any font was read by words

    def structure(self, file: str) -> DocumentStructure:
        """Its tables and blocks, which are found on request. `file` is named in errors."""
        languages = self.settings.languages

        def structure_of(pages: list[PageText]) -> DocumentStructure:
            return DocumentStructure(self.pdf, self.parsed, pages, languages, self.limits, file)

        scans = pages_in_need(self.notices) | pages_read(self.notices)
        if not any(len(page.marks.glyphs) for page in self.pages if page.marks.number in scans):
            return structure_of(self.pages)
        from detofu._structure.spliced import SplicedStructure  # it loads the finders

        return SplicedStructure(structure_of, self.pages, scans)

    @cached_property
    def fonts(self) -> list[DecidedFont]:
        indices = range(len(self.parsed.fonts))
        return [DecidedFont(n, self.pdf, self.parsed, self.decisions, self.counts) for n in indices]

    @cached_property
    def counts(self) -> list[int]:
        """How often each glyph stands in the text."""
        counts = np.zeros(len(self.decisions), int)
        for page in self.pages:
            np.add.at(counts, page.glyphs_in_text(), 1)
        return counts.tolist()
