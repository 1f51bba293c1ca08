"""Work out from a reading what a repair must change."""

import numpy as np

from detofu._layout.copying import transcript
from detofu._pipeline import Reading
from detofu._write import RefusalError, Repair, is_signed, new_maps, new_spans


def plan(reading: Reading, size: int, invalidate_signatures: bool) -> Repair | None:
    """None if the PDF, which has `size` bytes, is to stay as it is."""
    maps = new_maps(reading.survey.fonts, reading.survey.glyphs, reading.decisions)
    if not maps and not any(page.spans for page in reading.pages):
        return None
    if not invalidate_signatures and is_signed(reading.pdf, size):
        if not maps:  # its letters are right, and their order is not worth a signature
            return None
        raise RefusalError(
            "it is signed, and a repair would invalidate the signature; "
            "use --invalidate-signatures (invalidate_signatures=True) to accept that"
        )
    pen_moving = np.array([font.facts.mixed_bitmaps for font in reading.survey.fonts], bool)
    spans = new_spans(reading.pdf, [transcript(page, pen_moving) for page in reading.pages])
    if not maps and not spans:
        return None
    garbled = [span for page in reading.pages for span in page.garbled_spans]
    return Repair(maps, spans, garbled, [page.before_and_after() for page in reading.pages])
