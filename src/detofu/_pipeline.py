"""The stages, in order."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pikepdf

from detofu._classify import Recognition
from detofu._decide import decide, taken_on_trust
from detofu._fonts import survey
from detofu._layout import PageText, Spellings, arrange, reading_sequence
from detofu._render import draw_glyphs
from detofu.values import Decision, Settings, Survey


@dataclass(frozen=True)
class Reading:
    survey: Survey
    decisions: list[Decision]  # for each glyph
    pages: list[PageText]


def read(pdf: pikepdf.Pdf, page_numbers: Iterable[int], settings: Settings) -> Reading:
    found = survey(pdf, page_numbers)
    to_check = np.array([not taken_on_trust(glyph, settings) for glyph in found.glyphs], bool)
    seen = Recognition(draw_glyphs(found.fonts, found.glyphs, to_check), found.fonts)
    flows = [arrange(marks) for marks in found.pages]
    decisions = decide(
        [font.facts for font in found.fonts],
        found.glyphs,
        seen,
        lambda: reading_sequence(found.pages, flows),
        settings,
    )
    spellings = Spellings(found.glyphs, decisions)
    pages = [
        PageText(marks, flow, spellings) for marks, flow in zip(found.pages, flows, strict=True)
    ]
    return Reading(found, decisions, pages)
