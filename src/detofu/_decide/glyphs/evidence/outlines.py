"""A drawing that a sound font has too has the text that it has there."""

from collections.abc import Iterator

from detofu._decide.glyphs.candidates import Candidate
from detofu._values import Decision


def supports(
    twins: list[list[int]], settled: dict[int, Decision], candidates: dict[int, list[Candidate]]
) -> Iterator[tuple[int, list[float]]]:
    for group in twins:
        known = {settled[glyph].text for glyph in group if glyph in settled}
        for glyph in group:
            if known and glyph in candidates:
                # Latin o and Cyrillic о share an outline, so a text's look-alikes gain with it.
                shapes = {each.shape for each in candidates[glyph] if each.text in known}
                yield glyph, [float(each.shape in shapes) for each in candidates[glyph]]
