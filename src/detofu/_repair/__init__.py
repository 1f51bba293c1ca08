"""Give the PDF true ToUnicode maps, /ActualText and invisible text, and save it."""

import io
from contextlib import ExitStack
from dataclasses import dataclass

import pikepdf
from pikepdf import Name

from detofu._pdf.passwords import attachments_are_locked
from detofu._repair import actual_text, checks, invisible_text
from detofu._repair.changes import entry
from detofu._repair.checks import RefusalError, is_signed
from detofu._repair.maps import Glyphs, NewMap, new_maps
from detofu._repair.seal import Request, is_sealed, sealed
from detofu._repair.spans import Insertions, new_spans
from detofu._values import ActualText, Overlay

__all__ = [
    "Glyphs",
    "RefusalError",
    "Repair",
    "Request",
    "is_sealed",
    "is_signed",
    "new_maps",
    "new_spans",
    "repaired",
]


@dataclass(frozen=True)
class Repair:
    maps: list[NewMap]
    spans: Insertions
    garbled: list[ActualText]  # the spans that repeat false text
    pages: list[tuple[str, str]]  # each one's false text, and its true text
    overlays: dict[int, list[Overlay]]  # by page number


def repaired(pdf: pikepdf.Pdf, password: str | None, repair: Repair, request: Request) -> bytes:
    """The PDF's bytes with the repair in it. `pdf` itself is left as it was."""
    if attachments_are_locked(pdf):
        raise RefusalError("its attachments are locked, and a repair needs their password")
    saved = io.BytesIO()
    with ExitStack() as changes:
        for new in repair.maps:
            cmap = pdf.make_stream(new.cmap())
            changes.enter_context(entry(new.font.dictionary, Name.ToUnicode, cmap))
        in_content = actual_text.in_content(pdf, repair.garbled, repair.spans)
        for change in (*in_content, *actual_text.in_tags(pdf, repair.pages)):
            changes.enter_context(change)
        for change in invisible_text.over_outlines(pdf, repair.overlays):
            changes.enter_context(change)
        encrypted = pdf.is_encrypted
        pdf.save(
            saved, encryption=encrypted, fix_metadata_version=False, deterministic_id=not encrypted
        )
    data = sealed(saved.getvalue(), request)
    checks.verify(data, password, pdf)
    return data
