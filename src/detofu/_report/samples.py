"""A stretch of a font's text, as other tools read it and as it is."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from detofu._decide.decided_fonts import DecidedFont, DecidedGlyph
from detofu._report.findings.places import Places, word_around
from detofu._text.text import spell
from detofu.values import UNREAD

_LENGTH, _LEAD = 24, 6  # clusters in all, and the most before the telling one


class Sample(NamedTuple):
    before: str = ""
    after: str = ""


def sample(font: DecidedFont, telling: list[DecidedGlyph], places: Places) -> Sample:
    """From the first word with a telling glyph, or else with any."""
    place = places.first([glyph.number for glyph in telling] or font.use.glyphs.tolist())
    if place is None:
        return Sample()
    page, row = place
    rows = np.arange(max(word_around(page, row)[0], row - _LEAD), len(page.clusters))[:_LENGTH]
    rows = rows[np.isin(page.glyphs[rows], font.use.glyphs) | (rows == row)]

    clusters, given = page.clusters, page.clusters.texts.copy()
    for at in rows:
        glyphs = page.marks.glyphs[clusters.marks[clusters.starts[at] : clusters.ends[at]]]
        if not page.spellings.kept[glyphs].all():
            given[at] = "".join(text or UNREAD for text in page.spellings.given[glyphs])
    before = spell(replace(clusters, texts=given), rows)
    return Sample(" ".join(before), " ".join(page.spell(rows)))
