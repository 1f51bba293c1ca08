"""The page on which people settle doubtful glyphs. It needs nothing but a browser."""

import json
from pathlib import Path
from typing import Any

import numpy as np

from detofu._amend.corrections_file import VERSION
from detofu._io.messages import printable
from detofu._pipeline import Reading
from detofu._read_fonts import ReadGlyph
from detofu._values import Ints
from detofu.values import DOUBTFUL, Reason

_FOLDER = Path(__file__).parent
_CONTEXTS, _REACH = 4, 16  # places, and glyphs on either side of each


def page(name: str, reading: Reading) -> str:
    """Glyphs go by their numbers, so that a correction shows at once in every context."""
    drawable = (font for font in reading.fonts if font.drawable)
    glyphs = [glyph for font in drawable for glyph in font.glyphs.values() if glyph.count]
    glyphs.sort(
        key=lambda glyph: (
            glyph.confidence >= DOUBTFUL,
            glyph.reason is Reason.KEPT,
            glyph.confidence,
            -glyph.count,
        )
    )
    sequence = reading.sequence
    by_glyph = np.argsort(sequence, kind="stable")
    starts = np.searchsorted(sequence[by_glyph], np.arange(len(reading.decisions) + 1))
    data = {
        "version": VERSION,
        "file": printable(name),
        "doubtful": DOUBTFUL,
        "texts": [decision.text for decision in reading.decisions],
        "glyphs": [
            _entry(g, sequence, by_glyph[starts[g.number] : starts[g.number + 1]]) for g in glyphs
        ],
    }
    parts = {
        "/*style*/": (_FOLDER / "review.css").read_text("utf-8"),
        "/*script*/": (_FOLDER / "review.js").read_text("utf-8"),
        # Last, and without a "<": nothing from the PDF can end its element or be taken for a slot.
        "/*data*/": json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    }
    html = (_FOLDER / "review.html").read_text("utf-8")
    for slot, part in parts.items():
        html = html.replace(slot, part, 1)
    return html


def _entry(glyph: ReadGlyph, sequence: Ints, places: Ints) -> dict[str, Any]:
    spread = places[:: max(len(places) // _CONTEXTS, 1)][:_CONTEXTS].tolist()
    return {
        "number": glyph.number,
        "font": printable(glyph.font.name),
        "code": glyph.code,
        "shape": glyph.shape,
        "outline": glyph.outline,
        "advance": round(glyph.use.advance, 3),
        "confidence": glyph.confidence,
        "reason": glyph.reason.value,
        "runnersUp": glyph.runners_up,
        "count": glyph.count,
        "contexts": [
            [
                sequence[max(at - _REACH, 0) : at].tolist(),
                sequence[at + 1 : at + 1 + _REACH].tolist(),
            ]
            for at in spread
        ],
    }
