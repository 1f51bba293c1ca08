"""Stage 7: give the broken fonts true ToUnicode maps, and save the PDF."""

import io
import unicodedata
from collections.abc import Iterable
from contextlib import ExitStack

import pikepdf
from pikepdf import Name

from detofu._pdf import to_unicode
from detofu._pdf.handles import FontUse
from detofu._pdf.passwords import attachments_are_locked
from detofu._values import Decision, GlyphUse, Replacement
from detofu._write import actual_text, checks
from detofu._write.changes import entry
from detofu._write.checks import RefusalError, is_signed
from detofu.values import UNREAD, Reason

__all__ = ["RefusalError", "is_signed", "new_maps", "repaired"]

NewMap = tuple[FontUse, dict[bytes, str]]


def new_maps(
    fonts: list[FontUse], glyphs: list[GlyphUse], decisions: list[Decision]
) -> list[NewMap]:
    """A font that is not embedded is left alone: viewers draw it by its text."""
    maps = []
    for font in filter(lambda font: font.facts.drawable, fonts):
        texts = {glyphs[g].code: _entry(font, glyphs[g], decisions[g]) for g in font.glyphs}
        changed = [glyphs[g].code for g in font.glyphs if decisions[g].reason is not Reason.KEPT]
        if any(font.existing_map.get(code) != texts[code] for code in changed):
            # Codes that no page shows may be typed into a form field later. Keep them if credible.
            texts = (font.existing_map if 2 * len(changed) < len(texts) else {}) | texts
            texts = checks.keeping_the_look(font, texts, changed)
            if texts != font.existing_map:
                maps.append((font, texts))
    return maps


def _entry(font: FontUse, glyph: GlyphUse, decision: Decision) -> str:
    """An unread glyph keeps a private-use character, which its owner may have a table for."""
    old = font.existing_map.get(glyph.code, "")
    private = any(unicodedata.category(char) == "Co" for char in old)
    return old if private and decision.text == UNREAD else decision.text


def repaired(
    pdf: pikepdf.Pdf,
    password: str | None,
    maps: list[NewMap],
    garbled: Iterable[Replacement],
    pages: list[tuple[str, str]],
) -> bytes:
    """The PDF's bytes with the maps in it. `pdf` itself is left as it was.

    `garbled` are the spans that repeat false text, and `pages` each page's false and true text.
    """
    if attachments_are_locked(pdf):
        raise RefusalError("its attachments are locked, and a repair needs their password")
    saved = io.BytesIO()
    with ExitStack() as changes:
        for font, texts in maps:
            cmap = pdf.make_stream(to_unicode.cmap(texts))
            changes.enter_context(entry(font.dictionary, Name.ToUnicode, cmap))
        for change in (*actual_text.in_content(pdf, garbled), *actual_text.in_tags(pdf, pages)):
            changes.enter_context(change)
        encrypted = pdf.is_encrypted
        pdf.save(
            saved, encryption=encrypted, fix_metadata_version=False, deterministic_id=not encrypted
        )
    checks.verify(saved.getvalue(), password, pdf)
    return saved.getvalue()
