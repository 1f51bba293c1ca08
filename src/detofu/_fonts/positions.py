"""Work out where each mark of a page lies (ISO 32000-1, 9.4.4)."""

from dataclasses import dataclass

import numpy as np

from detofu._fonts.walker import Record, Show
from detofu.values import Bools, Floats, PageMarks


@dataclass(frozen=True)
class GlyphMetrics:
    """A row for each glyph. Lengths are in text space units."""

    displacements: Floats
    ems: Floats
    vertical: Bools
    word_space: Bools


def place(number: int, record: Record, metrics: GlyphMetrics, fonts: dict[str, int]) -> PageMarks:
    glyphs = np.array(record.glyphs, np.int32)
    table = np.array(record.shows, complex).reshape(-1, len(Show._fields)).T
    starts = table[0].real.astype(int)
    _, _, x, y, origin, *rest = np.repeat(table, np.diff(starts, append=len(glyphs)), axis=1)
    size, char_spacing, word_spacing, stretch, rise, _ = (column.real for column in rest)
    vertical, ems = metrics.vertical[glyphs], metrics.ems[glyphs]
    displacements = metrics.displacements[glyphs]

    steps = displacements * size + char_spacing + word_spacing * metrics.word_space[glyphs]
    steps *= np.where(vertical, 1, stretch)
    kerns = np.zeros(len(glyphs))
    kerns[list(record.kerns)] = list(record.kerns.values())
    travelled = np.cumsum(steps + kerns) - steps
    line_starts = starts[table[1].real > 0]
    line_lengths = np.diff(line_starts, append=len(glyphs))
    travelled -= np.repeat((travelled - kerns)[line_starts], line_lengths)

    right, up = x * size * stretch * ems, y * size * ems
    forward, other = np.where(vertical, -up, right), np.where(vertical, right, up)
    direction = np.exp(1j * np.angle(forward))
    return PageMarks(
        number,
        glyphs,
        origins=(origin + travelled * np.where(vertical, y, x) + rise * y).astype(np.complex64),
        forward=forward.astype(np.complex64),
        across=(1j * direction * np.abs((other / direction).imag)).astype(np.complex64),
        advances=(np.abs(displacements) / ems).astype(np.float32),
        vertical=vertical,
        replacements=tuple(record.replacements),
        notes=tuple(record.notes),
        has_images=record.has_images,
        fonts=fonts,
    )


def appearances(records: list[Record], glyph_count: int) -> tuple[Bools, Floats]:
    """For each glyph: whether it is ever visible, and how many more of its marks are mirrored."""
    visible, mirroring = np.zeros(glyph_count, bool), np.zeros(glyph_count)
    for record in filter(lambda record: record.shows, records):
        glyphs = np.array(record.glyphs)
        lengths = np.diff([show.start for show in record.shows], append=len(glyphs))
        visible[glyphs[np.repeat([show.visible for show in record.shows], lengths)]] = True
        turns = [(show.y.conjugate() * show.x).imag * show.stretch for show in record.shows]
        mirroring += np.bincount(glyphs, np.repeat(np.sign(turns), lengths), glyph_count)
    return visible, mirroring
