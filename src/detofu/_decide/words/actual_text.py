"""Settle what holds where a page has /ActualText over glyphs that were read as words."""

import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from detofu._decide.texts import is_meaningful
from detofu._values import NO_TEXT, Decision, GlyphUse, PageMarks, Replacement, Span

_MOST_DISSENT = 0.3  # the share of a font's /ActualText that may differ from what we read


def reconciled(
    pages: list[PageMarks],
    spans: list[list[Span]],
    glyphs: list[GlyphUse],
    decisions: list[Decision],
    false_fonts: set[int],
) -> tuple[list[PageMarks], list[list[Span]]]:
    """The pages with their false /ActualText marked, and the spans that the rest leaves standing.

    Word writes /ActualText with the same mistakes as its maps. So it is doubted in a font whose
    map is false, and refuted if it often has letters that the font's words do not show.
    """
    tried: Counter[int] = Counter()
    failed: Counter[int] = Counter()
    for page, own in zip(pages, spans, strict=True):
        for font, agrees in _trials(page, own, glyphs, decisions):
            tried[font] += 1
            failed[font] += not agrees
    lying = {font for font in false_fonts if failed[font] > _MOST_DISSENT * tried[font]}

    judged_pages, standing = [], []
    for page, own in zip(pages, spans, strict=True):
        in_spans = {row for span in own for row in span.marks}
        judged, taken = [], set[int]()
        for replacement in page.replacements:
            rows = range(replacement.start, replacement.end)
            shown = [glyphs[glyph] for glyph in page.glyphs[rows]]
            lies = bool(_letters(replacement.text)) and any(g.font in lying for g in shown)
            refuted = lies or (_adds_nothing(replacement, shown) and not in_spans.isdisjoint(rows))
            judged.append(replace(replacement, refuted=refuted))
            if not refuted:
                taken.update(rows)
        judged_pages.append(replace(page, replacements=tuple(judged)))
        standing.append([span for span in own if taken.isdisjoint(span.marks)])
    return judged_pages, standing


def _adds_nothing(replacement: Replacement, shown: list[GlyphUse]) -> bool:
    """Is it meaningless, or only what the map says of its one glyph?"""
    if replacement.text == NO_TEXT:
        return False
    if replacement.text and not is_meaningful(replacement.text):
        return True
    return (
        len(shown) == 1 and shown[0].given is not None and shown[0].given.text == replacement.text
    )


def _trials(
    page: PageMarks, spans: list[Span], glyphs: list[GlyphUse], decisions: list[Decision]
) -> Iterator[tuple[int, bool]]:
    """For each /ActualText with letters: its font, and whether we read those letters there."""
    read = {row: span.text for span in spans for row in span.marks} if page.replacements else {}
    for replacement in page.replacements:
        rows = range(replacement.start, replacement.end)
        if rows and (said := _letters(replacement.text)):
            ours = "".join(read.get(row, decisions[page.glyphs[row]].text) for row in rows)
            yield glyphs[page.glyphs[rows[0]]].font, said <= _letters(ours)


def _letters(text: str) -> set[str]:
    return {c for c in unicodedata.normalize("NFKD", text) if unicodedata.category(c)[0] in "LM"}
