"""Turn a reading into the public results, and say what in it should not be relied on."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from detofu._decide import font_status
from detofu._pipeline import Reading
from detofu.results import Font, Glyph, Page
from detofu.values import UNREAD, FontStatus, Reason

_CAUSES = {
    Reason.UNKNOWN_SHAPE: "the shapes are icons, or characters that detofu does not know",
    Reason.UNSURE: "no reading reached the minimum confidence",
}
_CAUSES_BY_STATUS = {
    FontStatus.NOT_EMBEDDED: "the font is not embedded, and its encoding gives no text",
    FontStatus.UNREADABLE: "the embedded font is damaged",
}
_EXAMPLES = 5


def results(reading: Reading) -> tuple[list[Font], list[Page]]:
    uses, decisions = reading.survey.glyphs, reading.decisions
    counts = np.zeros(len(uses), int)
    for page in reading.pages:
        np.add.at(counts, page.glyphs_in_text(), 1)
    glyphs = [
        Glyph(
            int.from_bytes(use.code),
            decision.text,
            decision.confidence,
            decision.reason,
            decision.runners_up,
            use.given.text if use.given else None,
            count,
        )
        for use, decision, count in zip(uses, decisions, counts.tolist(), strict=True)
    ]
    fonts = [
        Font(
            font.facts.name,
            font_status(font.facts, ((uses[n], decisions[n]) for n in font.glyphs)),
            {glyphs[n].code: glyphs[n] for n in sorted(font.glyphs, key=lambda n: glyphs[n].code)},
        )
        for font in reading.survey.fonts
    ]
    owned = [(fonts[use.font], glyph) for use, glyph in zip(uses, glyphs, strict=True)]
    return fonts, [Page(page, owned) for page in reading.pages]


def warnings(reading: Reading, fonts: list[Font]) -> Iterator[str]:
    yield from reading.survey.warnings
    marks = reading.survey.pages
    if scanned := [page.number for page in marks if page.has_images and not len(page.glyphs)]:
        pages = f"page {scanned[0]} has" if len(scanned) == 1 else f"pages {_ranges(scanned)} have"
        yield f"{pages} pictures but no text: a scanned page needs OCR"
    for font in fonts:
        yield from (f"font {font.name}: {finding}" for finding in _findings(font))


def _findings(font: Font) -> Iterator[str]:
    uncertain = font.uncertain
    unread = [glyph for glyph in uncertain if glyph.text == UNREAD]
    for reason in Counter(glyph.reason for glyph in unread):
        cause = _CAUSES.get(reason) or _CAUSES_BY_STATUS[font.status]
        yield f"{_tally([g for g in unread if g.reason is reason])} unread (U+FFFD): {cause}"
    if doubtful := [glyph for glyph in uncertain if glyph.text != UNREAD]:
        examples = (
            " or ".join([g.text, *(text for text, _ in g.runners_up[:1])]) for g in doubtful
        )
        yield f"{_tally(doubtful)} doubtful: {_some(list(examples))}"
    if font.status is FontStatus.FALSE_MAP:
        overruled = [g for g in font.glyphs.values() if g.given and g.text not in (g.given, UNREAD)]
        changes = [f"{glyph.given} → {glyph.text}" for glyph in overruled if glyph.text.strip()]
        yield f"its text was false for {_tally(overruled)}: {_some(changes)}"


def _tally(glyphs: list[Glyph]) -> str:
    places = sum(glyph.count for glyph in glyphs)
    return f"{len(glyphs)} glyph{'s' * (len(glyphs) != 1)} in {places} place{'s' * (places != 1)}"


def _some(examples: list[str]) -> str:
    return ", ".join(examples[:_EXAMPLES]) + ", …" * (len(examples) > _EXAMPLES)


def _ranges(numbers: list[int]) -> str:
    runs = np.split(np.array(numbers), np.flatnonzero(np.diff(numbers) != 1) + 1)
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def printable(message: str) -> str:
    """A font's name or text may hold anything, terminal escapes and line ends included."""
    return "".join(c if c.isprintable() or c == "\u3000" else ascii(c)[1:-1] for c in message)
