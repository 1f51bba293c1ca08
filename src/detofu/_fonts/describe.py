"""Find out all that the later stages need to know of one font and its shown codes."""

from typing import NamedTuple

import numpy as np
import pikepdf

from detofu._fonts import probe, type3_size
from detofu._fonts.drawable_copy import drawable_copy, upright
from detofu._fonts.font import Font
from detofu._fonts.hints import hints, hints_without_glyphs
from detofu._fonts.type3_size import Size
from detofu._pdf.handles import FontUse
from detofu._values import Bools, Claim, Floats, FontInfo, GlyphUse, MappingSource


class Description(NamedTuple):
    use: FontUse
    displacements: Floats  # in text space units
    advances: Floats  # in ems
    unheeded: dict[bytes, str]  # what its map says, but so badly that PDFium does not read it


def describe(
    pdf: pikepdf.Pdf, font: Font, twin: Font, visible: Bools, mirroring: Floats
) -> Description:
    """PDFium is asked about the `twin`, whose program is inflated."""
    glyphs = np.array(list(font.numbers.values()))
    shown_as, codes = drawable_copy(pdf, twin)
    mirrored = font.type3 and bool(mirroring[glyphs].sum() > 0)
    if font.type3:
        size, drawable = type3_size.fit(pdf, shown_as, codes, mirrored), True
    else:
        metrics = probe.measure(shown_as, codes, font.vertical)
        size, drawable = Size(metrics.advances, np.abs(metrics.advances)), metrics.embedded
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
    doubted = info.drawable and existing.is_malformed
    unheeded = _unheeded(pdf, twin, mapped, visible) if doubted else {}
    use = FontUse(
        info,
        glyphs,
        [],
        font.dictionary,
        font.descriptor,
        font.program,
        font.splitter,
        upright(pdf, shown_as) if font.vertical else shown_as,
        codes,
        em=size.em,
        mirrored=mirrored,
        lift=size.lift,
        existing_map={code: text for code, text in mapped.items() if code not in unheeded},
    )
    return Description(use, size.displacements, size.advances, unheeded)


def _unheeded(
    pdf: pikepdf.Pdf, font: Font, mapped: dict[bytes, str], visible: Bools
) -> dict[bytes, str]:
    codes = [code for code, glyph in font.numbers.items() if code in mapped and visible[glyph]]
    read = _read(pdf, font, codes)
    return {
        code: mapped[code] for code, claim in read.items() if claim.source is MappingSource.CODE
    }


def glyph_uses(
    pdf: pikepdf.Pdf, font: Font, index: int, description: Description, visible: Bools
) -> dict[int, GlyphUse]:
    """By glyph number."""
    given = _given(pdf, font, description.use)
    is_gathered = description.use.info.mixed_bitmaps  # then its codes are only serial numbers
    if is_gathered:
        given |= {
            c: Claim(x.text, MappingSource.CODE)
            for c, x in given.items()
            if x.source is not MappingSource.MAP
        }
    # Reading the font program is slow, so it waits until the PDF has left something out.
    told = sum(c.text.isprintable() and c.source is not MappingSource.CODE for c in given.values())
    hinted = (
        hints(pdf, font)
        if description.use.info.drawable and not is_gathered and told < len(font.numbers)
        else {}
    )
    if not description.use.info.embedded:
        hinted = hints_without_glyphs(font, description.advances, given)
    hinted |= {
        code: [Claim(text, MappingSource.MAP)] for code, text in description.unheeded.items()
    }
    rows = zip(font.numbers.items(), description.advances.tolist(), font.cids, strict=True)
    return {
        number: GlyphUse(
            index,
            code,
            advance,
            given.get(code),
            bool(visible[number]),
            place=cid if font.composite or is_gathered else code[0],
            hints=tuple(hinted.get(code, ())),
        )
        for (code, number), advance, cid in rows
    }


def _given(pdf: pikepdf.Pdf, font: Font, use: FontUse) -> dict[bytes, Claim]:
    mapped = use.existing_map
    by_map = {
        code: Claim(mapped[code], MappingSource.MAP) for code in font.numbers if code in mapped
    }
    unmapped = [code for code in font.numbers if code not in mapped]
    if use.info.drawable:
        return _read(pdf, font, unmapped) | by_map
    return _read_by_encoding(pdf, font, use, unmapped) | by_map


def _read_by_encoding(
    pdf: pikepdf.Pdf, font: Font, use: FontUse, codes: list[bytes]
) -> dict[bytes, Claim]:
    """Where there is no drawing to go by, the encoding is followed further than PDFium does."""
    if font.composite and font.cmap and None not in font.cids:
        copy = use.drawable_copy.copy()
        copy.ToUnicode = pdf.make_stream(b"")
        by_cid = dict(zip(font.numbers, use.drawable_codes, strict=True))
        read = probe.read(pdf.make_indirect(copy), [by_cid[code] for code in codes])
        return {code: read[by_cid[code]] for code in codes if by_cid[code] in read}
    return _read(pdf, font, codes)


def _read(pdf: pikepdf.Pdf, font: Font, codes: list[bytes]) -> dict[bytes, Claim]:
    """PDFium drops a blank that is set vertically, so the horizontal CMap is asked."""
    asked = upright(pdf, font.dictionary) if font.vertical and font.cmap_name else font.dictionary
    return probe.read(asked, codes)
