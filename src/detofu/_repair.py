"""Work out from a reading what a repair must change, and have it written."""

import numpy as np
from pikepdf import Name

from detofu import _write
from detofu._io.source import Original
from detofu._layout.copying import transcript
from detofu._layout.entries import best_entries
from detofu._layout.overlays import overlays
from detofu._pdf.streams import check_for_saving
from detofu._pipeline import Reading
from detofu._values import Overlay
from detofu._write import (
    Glyphs,
    RefusalError,
    Repair,
    Request,
    is_sealed,
    is_signed,
    new_maps,
    new_spans,
)
from detofu.errors import OutputError
from detofu.values import UNREAD


def repaired(
    reading: Reading, original: Original, password: str | None, invalidate_signatures: bool
) -> bytes:
    request = _request(reading)
    if is_sealed(original.data, request):
        return original.data
    try:
        if (repair := _plan(reading, len(original.data), invalidate_signatures)) is None:
            return original.data
        check_for_saving(reading.pdf)
        return _write.repaired(reading.pdf, password, repair, request)
    except RefusalError as error:
        raise OutputError(f"{original.name}: {error}") from None


def _request(reading: Reading) -> Request:
    corrections, references = reading.amendments
    amendments = [*(file.entries for file in corrections), *(face.texts for face in references)]
    return Request(repr(reading.settings), repr(amendments) if amendments else "")


def _plan(reading: Reading, size: int, invalidate_signatures: bool) -> Repair | None:
    """None if the PDF, which has `size` bytes, is to stay as it is."""
    spellings, entries = reading.pages[0].spellings, best_entries(reading.pages, reading.decisions)
    inked = ~np.isnan(spellings.ink_middles)
    glyphs = Glyphs(reading.survey.glyphs, reading.decisions, entries, inked)
    maps, unmapped = new_maps(reading.survey.fonts, glyphs)
    entries[unmapped] = UNREAD  # so that their words get /ActualText
    over_outlines = _overlays(reading)
    is_needed = bool(maps or unmapped or over_outlines)
    if not is_needed and not any(page.spans for page in reading.pages):
        return None
    if not invalidate_signatures and is_signed(reading.pdf, size):
        if not is_needed:  # its letters are right, and their order is not worth a signature
            return None
        raise RefusalError(
            "it is signed, and a repair would invalidate the signature; "
            "use --invalidate-signatures (invalidate_signatures=True) to accept that"
        )
    pen_moving = np.array([font.facts.mixed_bitmaps for font in reading.survey.fonts], bool)
    spans = new_spans(
        reading.pdf, [transcript(page, entries, pen_moving) for page in reading.pages]
    )
    if not (maps or over_outlines or spans):
        return None
    garbled = [span for page in reading.pages for span in page.garbled_spans]
    texts = [page.before_and_after() for page in reading.pages]
    return Repair(maps, spans, garbled, texts, over_outlines)


def _overlays(reading: Reading) -> dict[int, list[Overlay]]:
    """Content that cannot be decoded whole cannot be written again."""
    fonts, glyphs = reading.survey.fonts, reading.survey.glyphs
    outlined = np.array([fonts[glyph.font].facts.outlined for glyph in glyphs], bool)
    pages = (page for page in reading.pages if page.marks.turns and not page.marks.damaged)
    is_tagged = Name.StructTreeRoot in reading.pdf.Root
    return {page.marks.number: overlays(page, outlined, is_tagged) for page in pages}
