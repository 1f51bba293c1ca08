"""Stage 1: find the fonts, what they say of their codes, and where each code is shown."""

from collections.abc import Iterable

import numpy as np
import pikepdf
from pikepdf import Name

from detofu._fonts import objects, positions, probe
from detofu._fonts.annotations import add_annotations
from detofu._fonts.content import Content
from detofu._fonts.font import Font, FontTable
from detofu._fonts.hints import hints
from detofu._fonts.stand_in import stand_in, upright
from detofu._limits import PastLimitError
from detofu.settings import Limits
from detofu.values import Bools, Claim, Floats, FontFacts, FontUse, GlyphUse, Survey, Witness

# The largest glyph of an ordinary font spans about this many ems.
_USUAL_EXTENT, _PLAUSIBLE_EXTENTS = 0.9, (0.05, 2.0)


def survey(pdf: pikepdf.Pdf, page_numbers: Iterable[int], limits: Limits) -> Survey:
    table, pages = FontTable(pdf, limits.glyphs), list(pdf.pages)
    records, room = {}, limits.characters
    for number in page_numbers:
        records[number] = _record(pdf, pages[number - 1].obj, Content(table, limits))
        room -= len(records[number].glyphs)
        if room < 0:
            raise PastLimitError(
                f"it shows more than {limits.characters:,} characters", "characters"
            )
    indices = {font: index for index, font in enumerate(table.shown())}
    count = sum(len(font.numbers) for font in indices)
    visible, mirroring = positions.appearances(list(records.values()), count)

    metrics = positions.GlyphMetrics(*np.zeros((2, count)), *np.zeros((2, count), bool))
    fonts: list[FontUse] = []
    glyphs: dict[int, GlyphUse] = {}
    for font, index in indices.items():
        use, displacements = _examine(pdf, font, mirroring)
        glyphs |= _glyphs(pdf, font, index, use, displacements, visible)
        fonts.append(use)
        metrics.displacements[use.glyphs] = displacements
        metrics.ems[use.glyphs] = use.em
        metrics.vertical[use.glyphs] = font.vertical
        metrics.word_space[use.glyphs] = [code == b" " for code in font.numbers]

    listed, marks = [glyphs[number] for number in range(count)], []
    owners = np.array([glyph.font for glyph in listed], int)
    for number, record in records.items():
        named = {name: indices[font] for name, font in record.fonts.items() if font in indices}
        marks.append(positions.place(number, record, metrics, named))
        for index in np.flatnonzero(np.bincount(owners[marks[-1].glyphs])).tolist():
            fonts[index].pages.append(number)
    damaged = (number for number, record in records.items() if record.damaged)
    return Survey(fonts, listed, marks, [f"page {n} is damaged: text may be lost" for n in damaged])


def _record(pdf: pikepdf.Pdf, page: pikepdf.Object, content: Content) -> positions.Record:
    content.add_page(page)
    add_annotations(page, objects.child(pdf.Root, Name.AcroForm), content)
    return positions.record(content)


def _examine(pdf: pikepdf.Pdf, font: Font, mirroring: Floats) -> tuple[FontUse, Floats]:
    objects.data(font.program)  # past the limit, it is refused before PDFium inflates it
    glyphs = np.array(list(font.numbers.values()))
    shown_as, codes = stand_in(pdf, font)
    metrics = probe.measure(shown_as, codes, font.vertical)
    low, high = _PLAUSIBLE_EXTENTS
    em_known = not font.type3 or low < metrics.extent < high or not metrics.extent
    embedded = font.type3 or font.program is not None
    use = FontUse(
        FontFacts(
            font.name, embedded, font.type3 or metrics.embedded, font.vertical, em_known, font.kind
        ),
        glyphs,
        [],
        font.dictionary,
        font.descriptor,
        font.program,
        font.splitter,
        upright(pdf, shown_as) if font.vertical else shown_as,
        codes,
        em=1 if em_known else metrics.extent / _USUAL_EXTENT,
        mirrored=font.type3 and mirroring[glyphs].sum() > 0,
        existing_map=font.existing_map(),
    )
    return use, metrics.advances


def _glyphs(
    pdf: pikepdf.Pdf, font: Font, index: int, use: FontUse, displacements: Floats, visible: Bools
) -> dict[int, GlyphUse]:
    mapped = use.existing_map
    given = probe.read(font.dictionary, [code for code in font.numbers if code not in mapped])
    given |= {code: Claim(mapped[code], Witness.MAP) for code in font.numbers if code in mapped}
    # Reading the font program is slow, so it waits until the PDF has left something out.
    told = [
        claim.text.isprintable() and claim.witness is not Witness.CODE for claim in given.values()
    ]
    hinted = hints(pdf, font) if use.facts.drawable and sum(told) < len(font.numbers) else {}
    advances = (np.abs(displacements) / use.em).tolist()
    return {
        number: GlyphUse(
            index,
            code,
            advance,
            given.get(code),
            bool(visible[number]),
            place=cid if font.composite else code[0],
            hints=tuple(hinted.get(code, ())),
        )
        for (code, number), advance, cid in zip(
            font.numbers.items(), advances, font.cids, strict=True
        )
    }
