"""Describe each font, and collect what the PDF claims about each code that it shows.

A claim comes from the ToUnicode map, or else from what PDFium makes of the encoding. An entry of a
malformed map that PDFium ignores counts as missing, and serves only as a hint.
"""

from typing import NamedTuple

import numpy as np
import pikepdf

from detofu._fonts import probe, type3
from detofu._fonts.copies import drawable_copy, upright
from detofu._fonts.font import PdfFont
from detofu._fonts.hints import hints, hints_without_glyphs
from detofu._fonts.table import FontTable
from detofu._fonts.type3 import FontScale
from detofu._pdf.font_copy import FontCopier
from detofu._pdf.handles import FontUse
from detofu._values import Bools, Claim, Floats, FontInfo, GlyphMetrics, GlyphUse, MappingSource


class _FontDescription(NamedTuple):
    use: FontUse
    displacements: Floats  # in text space units
    advances: Floats  # in ems
    ignored: dict[bytes, str]  # entries of a malformed map that PDFium does not read


def describe_fonts(
    pdf: pikepdf.Pdf, table: FontTable, visible: Bools, mirroring: Floats
) -> tuple[list[FontUse], list[GlyphUse], GlyphMetrics]:
    """The fonts in the order of `table.shown()`, and their glyphs by glyph number.

    `visible` and `mirroring` have a row for each glyph: whether it is ever visible, and by how many
    its mirrored marks outnumber the others.
    """
    count = table.glyph_count()
    metrics = GlyphMetrics(*np.zeros((3, count)), *np.zeros((3, count), bool))
    fonts: list[FontUse] = []
    glyphs: dict[int, GlyphUse] = {}
    copier = FontCopier(pdf)
    for index, font in enumerate(table.shown()):
        description = _describe(copier, font, visible, mirroring)
        glyphs |= _glyph_uses(copier, font, index, description, visible)
        fonts.append(use := description.use)
        metrics.displacements[use.glyphs] = description.displacements
        metrics.advances[use.glyphs] = description.advances
        metrics.ems[use.glyphs] = use.em
        metrics.vertical[use.glyphs] = font.vertical
        metrics.word_space[use.glyphs] = [code == b" " for code in font.numbers]
    uses = [glyphs[number] for number in range(count)]
    metrics.blank[:] = [use.given is not None and use.given.text.isspace() for use in uses]
    return fonts, uses, metrics


def _describe(
    copier: FontCopier, font: PdfFont, visible: Bools, mirroring: Floats
) -> _FontDescription:
    glyphs = np.array(list(font.numbers.values()))
    dictionary, codes = drawable_copy(copier.pdf, font)
    mirrored = font.type3 and bool(mirroring[glyphs].sum() > 0)
    if font.type3:
        size, drawable = type3.fit(copier, dictionary, codes, mirrored), True
        copy = copier.copy(dictionary)
    else:
        copy = copier.copy(dictionary)
        metrics = probe.measure(copy, codes, font.vertical)
        size, drawable = FontScale(metrics.advances, np.abs(metrics.advances)), metrics.embedded
    info = FontInfo(
        font.name,
        embedded=font.type3 or font.program is not None,
        drawable=drawable,
        vertical=font.vertical,
        em_known=size.em_known,
        kind=font.kind,
        mixed_bitmaps=size.mixed_bitmaps,
    )
    existing = font.existing_map()
    mapped = existing.texts
    is_suspect = info.drawable and existing.is_malformed
    ignored = _ignored_entries(copier, font, mapped, visible) if is_suspect else {}
    use = FontUse(
        info,
        glyphs,
        [],
        font.dictionary,
        font.descriptor,
        font.program,
        font.splitter,
        copier.copy(upright(dictionary)) if font.vertical else copy,
        codes,
        em=size.em,
        mirrored=mirrored,
        lift=size.lift,
        existing_map={code: text for code, text in mapped.items() if code not in ignored},
    )
    return _FontDescription(use, size.displacements, size.advances, ignored)


def _ignored_entries(
    copier: FontCopier, font: PdfFont, mapped: dict[bytes, str], visible: Bools
) -> dict[bytes, str]:
    codes = [code for code, glyph in font.numbers.items() if code in mapped and visible[glyph]]
    read = _read(copier, font, codes)
    return {
        code: mapped[code] for code, claim in read.items() if claim.source is MappingSource.CODE
    }


def _glyph_uses(
    copier: FontCopier, font: PdfFont, index: int, description: _FontDescription, visible: Bools
) -> dict[int, GlyphUse]:
    """The font's glyphs, by glyph number."""
    given = _given(copier, font, description.use)
    has_mixed_bitmaps = description.use.info.mixed_bitmaps  # such a font's codes are serial numbers
    if has_mixed_bitmaps:
        given |= {
            c: Claim(x.text, MappingSource.CODE)
            for c, x in given.items()
            if x.source is not MappingSource.MAP
        }
    # Reading the font program is slow, so it is done only if some code lacks a text.
    known = sum(c.text.isprintable() and c.source is not MappingSource.CODE for c in given.values())
    hinted = (
        hints(copier, font)
        if description.use.info.drawable and not has_mixed_bitmaps and known < len(font.numbers)
        else {}
    )
    if not description.use.info.embedded:
        hinted = hints_without_glyphs(font, description.advances, given)
    hinted |= {code: [Claim(text, MappingSource.MAP)] for code, text in description.ignored.items()}
    rows = zip(font.numbers.items(), description.advances.tolist(), font.cids, strict=True)
    return {
        number: GlyphUse(
            index,
            code,
            advance,
            given.get(code),
            bool(visible[number]),
            place=cid if font.composite or has_mixed_bitmaps else code[0],
            hints=tuple(hinted.get(code, ())),
        )
        for (code, number), advance, cid in rows
    }


def _given(copier: FontCopier, font: PdfFont, use: FontUse) -> dict[bytes, Claim]:
    mapped = use.existing_map
    by_map = {
        code: Claim(mapped[code], MappingSource.MAP) for code in font.numbers if code in mapped
    }
    unmapped = [code for code in font.numbers if code not in mapped]
    if use.info.drawable:
        return _read(copier, font, unmapped) | by_map
    return _read_by_encoding(copier, font, use, unmapped) | by_map


def _read_by_encoding(
    copier: FontCopier, font: PdfFont, use: FontUse, codes: list[bytes]
) -> dict[bytes, Claim]:
    """For a font that cannot be drawn, also follow an embedded CMap, which PDFium would not."""
    if font.composite and font.cmap and None not in font.cids:
        by_cid = dict(zip(font.numbers, use.drawable_codes, strict=True))
        read = probe.read(use.drawable_copy.with_map(b""), [by_cid[code] for code in codes])
        return {code: read[by_cid[code]] for code in codes if by_cid[code] in read}
    return _read(copier, font, codes)


def _read(copier: FontCopier, font: PdfFont, codes: list[bytes]) -> dict[bytes, Claim]:
    """Read codes through the horizontal CMap, since PDFium drops a space in vertical text."""
    known = probe.read_as_codes(codes) if font.has_no_texts else {}
    if not (others := [code for code in codes if code not in known]):
        return known
    asked = upright(font.dictionary) if font.vertical and font.cmap_name else font.dictionary
    return known | probe.read(copier.copy(asked), others)
