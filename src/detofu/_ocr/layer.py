"""Read the pages that need OCR, and add the result to a document as one more font.

Later stages then see ordinary text, whose marks carry OCR's confidence.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import groupby
from typing import NamedTuple

import numpy as np
import pikepdf
from pikepdf import Dictionary

from detofu._io.cores import in_threads
from detofu._lines import arrange
from detofu._ocr.installation import OcrError, missing_packs
from detofu._ocr.placement import OcrGlyph, placed_glyphs
from detofu._ocr.recognition import recognise
from detofu._ocr.scans import NEEDS_OCR, pages_in_need
from detofu._pdf.font_copy import FontCopy
from detofu._pdf.handles import FontUse, ParsedDocument
from detofu._text import PageText, Spellings
from detofu._text.ocr_layers import nonsense
from detofu._values import (
    Claim,
    Decision,
    FontInfo,
    GlyphUse,
    MappingSource,
    Notice,
    PageMarks,
    Span,
)
from detofu._values.pages import OCR_PERCENT
from detofu.values import FindingKind, Reason

_FONT = FontInfo("OCR", embedded=False, drawable=False, kind="OCR", from_ocr=True)
_CODE_BYTES, _NOMINAL_ADVANCE = 2, 0.5


class WithOcr(NamedTuple):
    """What the earlier stages found, with the text from OCR added."""

    parsed: ParsedDocument
    decisions: list[Decision]
    pages: list[PageText]
    notices: list[Notice]


def with_ocr(
    pdf: pikepdf.Pdf,
    parsed: ParsedDocument,
    decisions: list[Decision],
    pages: list[PageText],
    notices: list[Notice],
    packs: tuple[str, ...],
) -> WithOcr:
    """Read the pages that need OCR."""
    numbers = pages_in_need(notices)
    if lack := missing_packs(packs):
        raise OcrError(lack)
    found = _read(pdf, [page.marks for page in pages if page.marks.number in numbers], packs)

    texts = list(dict.fromkeys(glyph.text for glyphs in found.values() for glyph in glyphs))
    glyph_numbers = {text: len(parsed.glyphs) + row for row, text in enumerate(texts)}
    parsed = _with_font(parsed, texts, [number for number, glyphs in found.items() if glyphs])
    decisions = decisions + [Decision(text, OCR_PERCENT / 100, Reason.KEPT) for text in texts]
    ink_middles = np.append(pages[0].spellings.ink_middles, np.full(len(texts), np.nan))
    spellings = Spellings(parsed.glyphs, decisions, ink_middles)

    def completed(page: PageText) -> PageText:
        if (glyphs := found.get(page.marks.number)) is None:
            return replace(page, spellings=spellings)
        marks = _with_marks(page.marks, glyphs, glyph_numbers)
        # Corrections name rows too, and those of a page whose layer was garbage no longer apply.
        corrected = () if page.marks.ocr_percents.any() else page.corrected_words
        flow, spans = arrange([marks])[0], _live_spans(page)
        return PageText(marks, flow, spellings, spans, corrected_words=corrected)

    old_layers = (page.marks for page in pages if page.marks.number in found)
    discarded = tuple(m.taken(m.ocr_percents > 0) for m in old_layers if m.ocr_percents.any())
    notices = list(_notices(notices, tuple(found), packs))
    return WithOcr(
        replace(parsed, discarded=discarded), decisions, list(map(completed, pages)), notices
    )


def _read(
    pdf: pikepdf.Pdf, scans: list[PageMarks], packs: tuple[str, ...]
) -> dict[int, list[OcrGlyph]]:
    """The glyphs of each page that was legible or blank, by its number."""

    def glyphs_of(marks: PageMarks) -> list[OcrGlyph] | None:
        has_outlines = bool(marks.paint_index)  # which have been read already
        if (read := recognise(pdf, marks.number, packs, not has_outlines)) is None:
            return None
        return list(placed_glyphs(read)) if read.lines else []

    results = zip(scans, in_threads(glyphs_of, scans), strict=True)
    found = {marks.number: glyphs for marks, glyphs in results if glyphs is not None}
    garbage = nonsense({number: _plain(glyphs) for number, glyphs in found.items()})
    return {number: glyphs for number, glyphs in found.items() if number not in garbage}


def _plain(glyphs: list[OcrGlyph]) -> str:
    return "\n".join(
        "".join(glyph.text for glyph in line) for _, line in groupby(glyphs, lambda g: g.line)
    )


def _with_font(parsed: ParsedDocument, texts: list[str], pages: list[int]) -> ParsedDocument:
    """Add a font that has a glyph for each text. It exists only here, and not in the PDF."""
    if not texts:
        return parsed
    codes = [row.to_bytes(_CODE_BYTES) for row in range(len(texts))]
    glyphs = [
        GlyphUse(len(parsed.fonts), code, _NOMINAL_ADVANCE, Claim(text, MappingSource.MAP), False)
        for code, text in zip(codes, texts, strict=True)
    ]
    font = FontUse(
        _FONT,
        glyphs=len(parsed.glyphs) + np.arange(len(texts)),
        pages=pages,
        dictionary=Dictionary(),
        descriptor=Dictionary(),
        program=None,
        splitter=re.compile(b"." * _CODE_BYTES, re.S),
        drawable_copy=FontCopy(),
        drawable_codes=codes,
        em=1,
        mirrored=False,
        existing_map=dict(zip(codes, texts, strict=True)),
    )
    return replace(parsed, fonts=[*parsed.fonts, font], glyphs=parsed.glyphs + glyphs)


def _with_marks(marks: PageMarks, glyphs: list[OcrGlyph], numbers: Mapping[str, int]) -> PageMarks:
    """The page's live marks, and the new ones in place of any old OCR layer."""
    live = marks.only(marks.ocr_percents == 0)
    if not glyphs:
        return live
    texts, origins, forward, advances, confidences, lines = zip(*glyphs, strict=True)
    return live.extended(
        len(glyphs),
        glyphs=[numbers[text] for text in texts],
        origins=origins,
        forward=forward,
        across=1j * np.array(forward),
        advances=advances,
        moves=live.moves.max(initial=0) + 1 + np.array(lines),
        strings=-1,
        ocr_percents=np.round(100 * np.array(confidences)).clip(1, OCR_PERCENT),
    )


def _live_spans(page: PageText) -> list[Span]:
    """The word reader's spans, with the rows that their marks have without the old OCR layer."""
    is_live = page.marks.ocr_percents == 0
    rows = (np.cumsum(is_live) - 1).tolist()
    live = (span for span in page.spans if is_live[list(span.marks)].all())
    return [replace(span, marks=tuple(rows[row] for row in span.marks)) for span in live]


def _notices(
    earlier: list[Notice], read: tuple[int, ...], packs: tuple[str, ...]
) -> Iterator[Notice]:
    """The notices after OCR. A garbage layer that OCR could not replace is still reported."""
    for notice in earlier:
        left = tuple(number for number in notice.pages if number not in read)
        if notice.kind not in NEEDS_OCR:
            yield notice
        elif notice.kind is FindingKind.FALSE_OCR and left:
            yield replace(notice, pages=left)
    if read:
        yield Notice(FindingKind.OCR_TEXT, pages=read, examples=packs)
    if illegible := tuple(sorted(pages_in_need(earlier).difference(read))):
        yield Notice(FindingKind.FAILED_OCR, pages=illegible, examples=packs)
