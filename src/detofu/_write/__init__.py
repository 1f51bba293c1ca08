"""Stage 5: give the broken fonts true ToUnicode maps, and save the PDF."""

import io
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

import pikepdf
from pikepdf import Dictionary, Name

from detofu._write import to_unicode
from detofu._write.files import check_target, write_whole
from detofu.values import Decision, FontUse, GlyphUse, Reason

__all__ = ["check_target", "is_signed", "new_maps", "with_maps", "write_whole"]

NewMap = tuple[FontUse, dict[bytes, str]]


def new_maps(
    fonts: list[FontUse], glyphs: list[GlyphUse], decisions: list[Decision]
) -> list[NewMap]:
    """A font that is not embedded is left alone: viewers draw it by its text."""
    maps = []
    for font in fonts:
        changed = sum(decisions[glyph].reason is not Reason.KEPT for glyph in font.glyphs)
        if changed and font.facts.drawable:
            # Codes that no page shows may be typed into a form field later. Keep them if credible.
            unshown = font.existing_map if 2 * changed < len(font.glyphs) else {}
            maps.append((font, unshown | {glyphs[g].code: decisions[g].text for g in font.glyphs}))
    return maps


def with_maps(pdf: pikepdf.Pdf, maps: list[NewMap]) -> bytes:
    """The PDF's bytes with the maps in it. Its streams and its encryption stay as they are."""
    saved = io.BytesIO()
    with ExitStack() as changes:
        for font, texts in maps:
            changes.enter_context(_mapped(font.dictionary, pdf.make_stream(to_unicode.cmap(texts))))
        pdf.save(
            saved,
            encryption=pdf.is_encrypted,
            fix_metadata_version=False,
            deterministic_id=not pdf.is_encrypted,
        )
    return saved.getvalue()


@contextmanager
def _mapped(font: pikepdf.Object, cmap: pikepdf.Object) -> Iterator[None]:
    before = font.get(Name.ToUnicode)
    font.ToUnicode = cmap
    try:
        yield
    finally:
        if before is None:
            del font.ToUnicode
        else:
            font.ToUnicode = before


def is_signed(pdf: pikepdf.Pdf, size: int) -> bool:
    """Is there a signature that rewriting would break? One that reaches past the end is broken."""
    fields = (item for item in pdf.objects if isinstance(item, Dictionary))
    signatures = (
        value
        for item in fields
        for value in (item, item.get(Name.V))
        if isinstance(value, Dictionary)
    )
    spans = (
        list(span)
        for item in signatures
        if isinstance(span := item.get(Name.ByteRange), pikepdf.Array)
    )
    return any(
        len(span) == 4 and all(isinstance(n, int) for n in span) and 0 < sum(span[2:]) <= size
        for span in spans
    )
