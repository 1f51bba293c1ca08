"""Stage 1: find the fonts, what they say of their codes, and where each code is shown."""

from collections.abc import Iterable

import numpy as np
import pikepdf
from pikepdf import Name

from detofu._fonts import objects, positions
from detofu._fonts.annotations import add_annotations
from detofu._fonts.content import Content
from detofu._fonts.examination import examine, glyph_uses
from detofu._fonts.font import FontTable
from detofu._limits import PastLimitError
from detofu.settings import Limits
from detofu.values import FontUse, GlyphUse, Survey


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

    metrics = positions.GlyphMetrics(*np.zeros((3, count)), *np.zeros((2, count), bool))
    fonts: list[FontUse] = []
    glyphs: dict[int, GlyphUse] = {}
    for font, index in indices.items():
        examined = examine(pdf, font, visible, mirroring)
        glyphs |= glyph_uses(pdf, font, index, examined, visible)
        fonts.append(use := examined.use)
        metrics.displacements[use.glyphs] = examined.displacements
        metrics.advances[use.glyphs] = examined.advances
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
    return Survey(fonts, listed, marks)


def _record(pdf: pikepdf.Pdf, page: pikepdf.Object, content: Content) -> positions.Record:
    content.add_page(page)
    add_annotations(page, objects.child(pdf.Root, Name.AcroForm), content)
    return positions.record(content)
