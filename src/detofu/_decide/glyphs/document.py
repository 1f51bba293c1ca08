"""All that is known of a document's glyphs before any of them has a text."""

from collections import defaultdict
from functools import cached_property

from detofu._classify.glyphs import Predictions
from detofu._lines import arrange, overlaid, reading_sequence
from detofu._pdf.handles import ParsedDocument
from detofu._values import Flow, Ints


class DocumentGlyphs:
    """Glyphs and fonts are known by their numbers, which index `glyphs` and `fonts`.

    The reading order is found only when it is asked for, since a healthy document needs none.
    """

    def __init__(self, parsed: ParsedDocument, flows: list[Flow], predictions: Predictions) -> None:
        self._parsed, self._flows, self.predictions = parsed, flows, predictions
        self.fonts, self.glyphs = [font.info for font in parsed.fonts], parsed.glyphs
        self.by_font: dict[int, list[int]] = defaultdict(list)
        for number, glyph in enumerate(self.glyphs):
            self.by_font[glyph.font].append(number)

    @cached_property
    def sequence(self) -> Ints:
        """Glyph numbers in reading order, with SPACE between words. Hidden text comes last."""
        hidden = self._parsed.hidden
        return reading_sequence(self._parsed.pages + hidden, self._flows + arrange(hidden))

    @cached_property
    def overlaid(self) -> set[int]:
        """The glyphs that are mostly drawn over another one, as TeX draws an accent."""
        return overlaid(self._parsed.pages, self._flows, self.predictions.geometry[:, 3])

    def advance(self, glyph: int) -> float:
        """The glyph's advance in ems, at the font size that the classifier has estimated."""
        return float(self.predictions.geometry[glyph, 4])

    def spell(self, texts: dict[int, str]) -> str:
        """Write out the document, with a space for each glyph that is not in `texts`."""
        return "".join(texts.get(glyph, " ") for glyph in self.sequence.tolist())
