"""Settle what holds where a page has /ActualText over glyphs that were read as words."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from detofu._decide.texts import is_meaningful
from detofu._decide.words.evidence import Evidence
from detofu._values import NO_TEXT, ActualText, Decision, GlyphUse, PageMarks, Span
from detofu._values.words import WordOccurrence
from detofu.values import UNREAD

_MOST_DISSENT = 0.3  # the share of a font's /ActualText that may differ from what we read


def reconciled(
    evidence: Evidence,
    spans: list[list[Span]],
    decisions: list[Decision],
    false_fonts: set[int],
    spells: Callable[[WordOccurrence, str], bool],
) -> tuple[list[PageMarks], list[list[Span]]]:
    """The pages with their false /ActualText marked, and the spans that the rest leaves standing.

    Word writes /ActualText with the same mistakes as its maps. So it is doubted in a font whose
    map is false, and refuted if it often has letters that the font's words do not show. But a word
    stands if it is copied as it is drawn, which `spells` tells.
    """
    glyphs = evidence.glyphs
    tried: Counter[int] = Counter()
    failed: Counter[int] = Counter()
    for page, own in zip(evidence.pages, spans, strict=True):
        for font, agrees in _trials(page, own, glyphs, decisions):
            tried[font] += 1
            failed[font] += not agrees
    lying = {font for font in false_fonts if failed[font] > _MOST_DISSENT * tried[font]}
    occurrences: list[list[WordOccurrence]] = [[] for _ in evidence.pages]
    for showing in evidence.occurrences:
        if not false_fonts.isdisjoint(map(evidence.font, evidence.words[showing.words[0]].glyphs)):
            occurrences[showing.page].append(showing)

    judged_pages, standing = [], []
    for page, own, shown_words in zip(evidence.pages, spans, occurrences, strict=True):
        true_words = [
            Span(showing.marks, text, 1)
            for showing, text in _as_copied(page, shown_words, glyphs, decisions)
            if spells(showing, text)
        ]
        in_true_words = {row for span in true_words for row in span.marks}
        in_spans = {row for span in own for row in span.marks}
        # A repair's NO_TEXT says that the /ActualText before it has the text of its marks too.
        continued = {each.start for each in page.replacements if each.text == NO_TEXT}
        judged, taken = [], set(in_true_words)
        for replacement in page.replacements:
            rows = range(replacement.start, replacement.end)
            shown = [glyphs[glyph] for glyph in page.glyphs[rows]]
            lies = bool(_letters(replacement.text)) and any(g.font in lying for g in shown)
            is_idle = _adds_nothing(replacement, shown) and not in_spans.isdisjoint(rows)
            is_idle &= replacement.end not in continued
            refuted = lies or is_idle or replacement.start in in_true_words
            judged.append(replace(replacement, refuted=refuted))
            if not refuted:
                taken.update(rows)
        judged_pages.append(replace(page, replacements=tuple(judged)))
        standing.append([span for span in own if taken.isdisjoint(span.marks)] + true_words)
    return judged_pages, standing


def _as_copied(
    page: PageMarks,
    occurrences: list[WordOccurrence],
    glyphs: list[GlyphUse],
    decisions: list[Decision],
) -> Iterator[tuple[WordOccurrence, str]]:
    """What readers copy of each word that is partly under /ActualText, and has no correction.

    Some producers give a glyph its neighbour's letter in the map, and make up for that in the
    neighbour's /ActualText. The two are then true only together.
    """
    over = {row: each for each in page.replacements for row in range(each.start, each.end)}
    for showing in occurrences:
        shown = {row: int(page.glyphs[row]) for row in sorted(showing.marks)}
        own = {over[row] for row in shown if row in over}
        if not own or any(decisions[glyph].uncorrected for glyph in shown.values()):
            continue
        texts = {row: g.text if (g := glyphs[n].given) else UNREAD for row, n in shown.items()}
        for each in own:
            texts |= dict.fromkeys(range(each.start, each.end), "") | {each.start: each.text}
        is_inside = len(texts) == len(shown)
        if is_inside and all(each.end - each.start < len(shown) for each in own):
            yield showing, "".join(texts.values())


def _adds_nothing(replacement: ActualText, shown: list[GlyphUse]) -> bool:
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
