"""Say what in a reading should not be relied on."""

from collections.abc import Iterator, Sequence

from detofu._decide.status import has_text
from detofu._io.messages import counted, ranges, some
from detofu._pipeline import Reading
from detofu.results import Font, Glyph
from detofu.values import DOUBTFUL, UNREAD, FontStatus, Reason

CAUSES = {
    Reason.ICON: "the shapes are icons",
    Reason.UNKNOWN_SHAPE: "the shapes are not among the characters that detofu knows",
    Reason.UNSURE: "no reading reached the minimum confidence",
}
CAUSES_BY_STATUS = {
    FontStatus.NOT_EMBEDDED: "the font is not embedded, and its encoding gives no text",
    FontStatus.UNREADABLE: "the embedded font is damaged",
}


def warnings(reading: Reading, fonts: list[Font]) -> Iterator[str]:
    yield from (f"page {number} is damaged: text may be lost" for number in reading.damaged_pages)
    yield from reading.warnings
    marks = reading.survey.pages
    if scanned := [page.number for page in marks if page.has_images and not len(page.glyphs)]:
        pages = f"page {scanned[0]} has" if len(scanned) == 1 else f"pages {ranges(scanned)} have"
        yield f"{pages} pictures but no text: a scanned page needs OCR"
    for font in fonts:
        decisions = (reading.decisions[glyph] for glyph in font._use.glyphs)
        if any(d.reason is not Reason.KEPT or d.confidence < DOUBTFUL for d in decisions):
            yield from (f"font {font.name}: {finding}" for finding in _findings(font))


def _findings(font: Font) -> Iterator[str]:
    uncertain = font.uncertain
    unread = [glyph for glyph in uncertain if glyph.text == UNREAD]
    for reason in dict.fromkeys(glyph.reason for glyph in unread):
        cause = CAUSES.get(reason) or CAUSES_BY_STATUS[font.status]
        yield f"{_tally([g for g in unread if g.reason is reason])} unread (U+FFFD): {cause}"
    if doubtful := [glyph for glyph in uncertain if glyph.text != UNREAD]:
        examples = [
            " or ".join([g.text, *(text for text, _ in g.runners_up[:1])]) for g in doubtful
        ]
        yield f"{_tally(doubtful)} doubtful: {some(examples)}"
    if wrong := overruled(font):
        yield f"its text was false for {_tally(wrong)}: {changes(wrong)}"


def overruled(font: Font) -> list[Glyph]:
    """The glyphs for which the PDF gives a text, but not the one that they show."""
    changed = (g for g in font.glyphs.values() if g.text.strip() not in (g.given, UNREAD, ""))
    return [g for g in changed if has_text(g._use) and g.reason is not Reason.KEPT]


def changes(glyphs: Sequence[Glyph]) -> str:
    return some([f"{glyph.given} → {glyph.text}" for glyph in glyphs])


def _tally(glyphs: list[Glyph]) -> str:
    places = sum(glyph.count for glyph in glyphs)
    return f"{counted(len(glyphs), 'glyph')} in {counted(places, 'place')}"
