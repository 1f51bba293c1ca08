"""Write a PDF that looks the same and copies correctly. `repaired` is the entry point.

A repair has three parts: new ToUnicode maps (`maps`), /ActualText for words that no map can spell
(`actual_text`, `inner_spans`), and invisible text over scans and outlines (`invisible_text`). OCR's
text takes the place of a layer that was garbage (`ocr_layers`).
"""

import io
from dataclasses import dataclass

import numpy as np
from pikepdf import Name

from detofu._io.source import Original
from detofu._pdf.passwords import attachments_are_locked
from detofu._pdf.streams import check_for_saving
from detofu._pipeline import Analysis
from detofu._repair import actual_text, checks, invisible_text, ocr_layers, seal
from detofu._repair.checks import RefusalError
from detofu._repair.copying import best_entries, span_plan
from detofu._repair.edits import TemporaryEdits
from detofu._repair.inner_spans import add_inner_spans
from detofu._repair.maps import NewMap, new_maps
from detofu.errors import OutputError
from detofu.values import UNREAD


@dataclass(frozen=True)
class _RepairPlan:
    maps: list[NewMap]
    spans: actual_text.Insertions
    overlays: dict[int, list[invisible_text.Overlay]]  # by page number


def repaired(
    analysis: Analysis, original: Original, password: str | None, invalidate_signatures: bool
) -> bytes:
    """The repaired file, or the original bytes if nothing needs to change."""
    is_newly_read = any(font.info.from_ocr for font in analysis.parsed.fonts)
    if not is_newly_read and seal.is_sealed(original.data, analysis):
        return original.data
    try:
        if (plan := _plan(analysis, len(original.data), invalidate_signatures)) is None:
            return original.data
        data = seal.sealed(_saved(analysis, plan), analysis)
        checks.verify(data, password, analysis.pdf)
    except RefusalError as error:
        raise OutputError(f"{original.name}: {error}") from None
    return data


def _plan(analysis: Analysis, file_size: int, invalidate_signatures: bool) -> _RepairPlan | None:
    entries = best_entries(analysis.pages, analysis.decisions)
    maps, unmapped = new_maps(analysis, entries)
    entries[unmapped] = UNREAD  # so that their words get /ActualText
    overlays = invisible_text.overlays_by_page(analysis)
    has_changed_words = any(w.is_changed for page in analysis.pages for w in page.corrected_words)
    discarded = analysis.parsed.discarded
    has_wrong_letters = bool(maps or unmapped or overlays or discarded or has_changed_words)
    if not has_wrong_letters and not any(page.spans for page in analysis.pages):
        return None
    if not invalidate_signatures and checks.is_signed(analysis.pdf, file_size):
        if not has_wrong_letters:  # a better order of letters is not worth losing a signature
            return None
        raise RefusalError(
            "it is signed, and a repair would invalidate the signature; "
            "use --invalidate-signatures (invalidate_signatures=True) to accept that"
        )
    pen_moving = np.array([font.info.mixed_bitmaps for font in analysis.parsed.fonts], bool)
    pages = [span_plan(page, entries, pen_moving) for page in analysis.pages]
    spans = actual_text.new_spans(analysis.pdf, pages)
    add_inner_spans(spans, analysis, pages)
    has_edits = maps or spans or overlays or discarded or has_changed_words
    return _RepairPlan(maps, spans, overlays) if has_edits else None


def _saved(analysis: Analysis, plan: _RepairPlan) -> bytes:
    """Save the PDF with the plan applied, and leave the open PDF as it was."""
    pdf, file = analysis.pdf, io.BytesIO()
    check_for_saving(pdf)
    if attachments_are_locked(pdf):
        raise RefusalError("its attachments are locked, and a repair needs their password")
    with TemporaryEdits() as edits:
        for new in plan.maps:
            edits.set_entry(new.font.dictionary, Name.ToUnicode, pdf.make_stream(new.cmap()))
        ocr_layers.remove_layers(edits, pdf, analysis.parsed.discarded)
        actual_text.edit_content(edits, analysis, plan.spans)
        actual_text.edit_structure_tree(edits, analysis)
        invisible_text.add_overlays(edits, pdf, plan.overlays)
        encrypted = pdf.is_encrypted
        pdf.save(
            file, encryption=encrypted, fix_metadata_version=False, deterministic_id=not encrypted
        )
    return file.getvalue()
