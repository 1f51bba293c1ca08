"""Notice what the pages and the decisions themselves give away."""

from collections.abc import Iterator, Sequence

from detofu._findings.kinds import CAUSES, CAUSES_BY_STATUS
from detofu._io.messages import some
from detofu._pipeline import Reading
from detofu._read_fonts import ReadFont, ReadGlyph
from detofu._values import Notice
from detofu.values import UNREAD, FindingKind, Reason


def notices(reading: Reading) -> Iterator[Notice]:
    """With those that the stages handed over."""
    pages = reading.survey.pages
    for page in pages:
        if page.damaged:
            yield Notice(FindingKind.DAMAGED_PAGE, pages=(page.number,))
    yield from reading.notices
    if scanned := tuple(page.number for page in pages if page.has_images and not len(page.glyphs)):
        yield Notice(FindingKind.SCANNED_PAGE, pages=scanned)
    for font in reading.fonts:
        if not font.is_sound:
            yield from _of_font(font)


def _of_font(font: ReadFont) -> Iterator[Notice]:
    def notice(kind: FindingKind, glyphs: list[ReadGlyph], **details: str) -> Notice:
        numbers = tuple(glyph.number for glyph in glyphs)
        return Notice(kind, font=font.index, glyphs=numbers, details=details)

    uncertain = font.uncertain
    unread = [glyph for glyph in uncertain if glyph.text == UNREAD]
    for reason in dict.fromkeys(glyph.reason for glyph in unread):
        yield notice(
            FindingKind.ICON if reason is Reason.ICON else FindingKind.UNREAD,
            [glyph for glyph in unread if glyph.reason is reason],
            cause=CAUSES.get(reason) or CAUSES_BY_STATUS[font.status],
        )
    if doubtful := [glyph for glyph in uncertain if glyph.text != UNREAD]:
        yield notice(FindingKind.DOUBTFUL, doubtful, readings=some(list(map(_readings, doubtful))))
    if overruled := font.overruled:
        yield notice(FindingKind.OVERRULED, overruled, changes=changes(overruled))


def _readings(glyph: ReadGlyph) -> str:
    return " or ".join([glyph.text, *(text for text, _ in glyph.runners_up[:1])])


def changes(glyphs: Sequence[ReadGlyph]) -> str:
    return some([f"{glyph.given} → {glyph.text}" for glyph in glyphs])
