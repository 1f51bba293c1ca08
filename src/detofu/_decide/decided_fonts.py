"""Fonts and glyphs together with their decisions. `results` shows a part of them to callers."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from pikepdf import Name, Pdf

from detofu._decide.corrections.shapes import shape_keys
from detofu._decide.status import font_status, has_text
from detofu._pdf import objects
from detofu._pdf.handles import ParsedDocument
from detofu._render import glyph_images
from detofu._render.outlines import outlines
from detofu._values import Decision
from detofu.values import DOUBTFUL, UNREAD, FontStatus, Reason

if TYPE_CHECKING:
    from PIL.Image import Image


class DecidedGlyph:
    def __init__(self, font: "DecidedFont", row: int) -> None:
        self.font, self.row = font, row
        self.number = int(font.use.glyphs[row])
        self.use, decision = font.parsed.glyphs[self.number], font.decisions[self.number]
        self.code = int.from_bytes(self.use.code)
        self.text, self.reason = decision.text, decision.reason
        self.confidence = round(decision.confidence, 4)
        self.runners_up = tuple((text, round(share, 4)) for text, share in decision.runners_up)
        self.given = self.use.given.text if self.use.given else None
        self.count = font.counts[self.number]

    @property
    def shape(self) -> str | None:
        return self.font.shapes[self.row]

    @property
    def outline(self) -> str:
        return self.font.outlines[self.row]

    def svg(self) -> str:
        return glyph_images.svg(self.outline, self.use.advance)


class DecidedFont:
    """`decisions` and `counts` have a row for each glyph of the document."""

    def __init__(
        self,
        index: int,
        pdf: Pdf,
        parsed: ParsedDocument,
        decisions: list[Decision],
        counts: list[int],
    ) -> None:
        self.index, self.parsed, self.decisions, self.counts = index, parsed, decisions, counts
        self._pdf = pdf  # pikepdf objects are valid only while their Pdf is alive
        self.use = parsed.fonts[index]
        self.name, self.kind = self.use.info.name, self.use.info.kind
        self.drawable = self.use.info.drawable

    @cached_property
    def glyphs(self) -> dict[int, DecidedGlyph]:
        """The font's glyphs, by character code."""
        glyphs = (DecidedGlyph(self, row) for row in range(len(self.use.glyphs)))
        return {glyph.code: glyph for glyph in sorted(glyphs, key=lambda glyph: glyph.code)}

    @cached_property
    def status(self) -> FontStatus:
        decided = ((self.parsed.glyphs[n], self.decisions[n]) for n in self.use.glyphs)
        return font_status(self.use.info, decided)

    @property
    def is_sound(self) -> bool:
        """Is all the font's text kept, and beyond doubt? This is faster than asking `glyphs`."""
        decisions = (self.decisions[number] for number in self.use.glyphs.tolist())
        return all(d.reason is Reason.KEPT and d.confidence >= DOUBTFUL for d in decisions)

    @property
    def uncertain(self) -> list[DecidedGlyph]:
        """The glyphs that are unread or doubtful, the least sure first."""
        doubtful = (g for g in self.glyphs.values() if g.count and g.confidence < DOUBTFUL)
        return sorted(doubtful, key=lambda glyph: glyph.confidence)

    @property
    def overruled(self) -> list[DecidedGlyph]:
        """The glyphs for which the PDF gives a text, but not the one that they show."""
        changed = (g for g in self.glyphs.values() if g.text.strip() not in (g.given, UNREAD, ""))
        return [g for g in changed if has_text(g.use) and g.reason is not Reason.KEPT]

    @property
    def encoding(self) -> str:
        encoding = self.use.dictionary.get(Name.Encoding)
        return objects.name_text(encoding) or ("built-in" if encoding is None else "custom")

    @property
    def program(self) -> bytes | None:
        return None if self.use.program is None else objects.data(self.use.program)

    @cached_property
    def shapes(self) -> list[str | None]:
        return shape_keys(self.use, self.parsed.glyphs)

    @cached_property
    def outlines(self) -> list[str]:
        return outlines(self.use, self.use.drawable_codes)

    def images(self, glyphs: Sequence[DecidedGlyph], size: int) -> list["Image"]:
        codes = [self.use.drawable_codes[glyph.row] for glyph in glyphs]
        return glyph_images.images(self.use, codes, size)
