"""Work out from a reading what a repair must change, and have it written."""

import numpy as np
from pikepdf import Name

from detofu import _repair
from detofu._io.source import Original
from detofu._pdf.streams import check_for_saving
from detofu._pipeline import Analysis
from detofu._repair import (
    Glyphs,
    RefusalError,
    Repair,
    Request,
    is_sealed,
    is_signed,
    new_maps,
    new_spans,
)
from detofu._repair.copying import best_entries, transcript
from detofu._repair.overlays import overlays
from detofu._values import Overlay
from detofu.errors import OutputError
from detofu.values import UNREAD


def repaired(
    analysis: Analysis, original: Original, password: str | None, invalidate_signatures: bool
) -> bytes:
    request = _request(analysis)
    if is_sealed(original.data, request):
        return original.data
    try:
        if (repair := _plan(analysis, len(original.data), invalidate_signatures)) is None:
            return original.data
        check_for_saving(analysis.pdf)
        return _repair.repaired(analysis.pdf, password, repair, request)
    except RefusalError as error:
        raise OutputError(f"{original.name}: {error}") from None


def _request(analysis: Analysis) -> Request:
    corrections, references = analysis.overrides
    overrides = [*(file.entries for file in corrections), *(face.texts for face in references)]
    return Request(repr(analysis.settings), repr(overrides) if overrides else "")


def _plan(analysis: Analysis, size: int, invalidate_signatures: bool) -> Repair | None:
    """None if the PDF, which has `size` bytes, is to stay as it is."""
    spellings, entries = (
        analysis.pages[0].spellings,
        best_entries(analysis.pages, analysis.decisions),
    )
    inked = ~np.isnan(spellings.ink_middles)
    glyphs = Glyphs(analysis.parsed.glyphs, analysis.decisions, entries, inked)
    maps, unmapped = new_maps(analysis.parsed.fonts, glyphs)
    entries[unmapped] = UNREAD  # so that their words get /ActualText
    over_outlines = _overlays(analysis)
    is_needed = bool(maps or unmapped or over_outlines)
    if not is_needed and not any(page.spans for page in analysis.pages):
        return None
    if not invalidate_signatures and is_signed(analysis.pdf, size):
        if not is_needed:  # its letters are right, and their order is not worth a signature
            return None
        raise RefusalError(
            "it is signed, and a repair would invalidate the signature; "
            "use --invalidate-signatures (invalidate_signatures=True) to accept that"
        )
    pen_moving = np.array([font.info.mixed_bitmaps for font in analysis.parsed.fonts], bool)
    spans = new_spans(
        analysis.pdf, [transcript(page, entries, pen_moving) for page in analysis.pages]
    )
    if not (maps or over_outlines or spans):
        return None
    garbled = [span for page in analysis.pages for span in page.garbled_spans]
    texts = [page.before_and_after() for page in analysis.pages]
    return Repair(maps, spans, garbled, texts, over_outlines)


def _overlays(analysis: Analysis) -> dict[int, list[Overlay]]:
    """Content that cannot be decoded whole cannot be written again."""
    fonts, glyphs = analysis.parsed.fonts, analysis.parsed.glyphs
    outlined = np.array([fonts[glyph.font].info.outlined for glyph in glyphs], bool)
    pages = (page for page in analysis.pages if page.marks.turns and not page.marks.damaged)
    is_tagged = Name.StructTreeRoot in analysis.pdf.Root
    return {page.marks.number: overlays(page, outlined, is_tagged) for page in pages}
