"""Decide between a page's /ActualText and the word reader, where both give text for a glyph."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace

from detofu._decide.texts import is_meaningful
from detofu._decide.words.evidence import WordEvidence
from detofu._values import NO_TEXT, ActualText, Decision, GlyphUse, PageMarks, Span
from detofu._values.words import WordOccurrence
from detofu.values import UNREAD

_MOST_DISSENT = 0.3  # the share of a font's /ActualText that may differ from what we read


def reconciled(
    evidence: WordEvidence,
    spans: list[list[Span]],
    decisions: list[Decision],
    false_fonts: set[int],
    spells: Callable[[WordOccurrence, str], bool],
) -> tuple[list[PageMarks], list[list[Span]]]:
    """The pages with their false /ActualText marked, and the spans that no true one covers.

    Microsoft Word writes /ActualText with the same mistakes as its ToUnicode maps. So in a font
    with a false map, /ActualText is rejected if it often has letters that the words do not show. A
    word is kept if the text that viewers copy is what is drawn, which `spells` tests.
    """
    glyphs = evidence.glyphs
    tried: Counter[int] = Counter()
    failed: Counter[int] = Counter()
    for page, own in zip(evidence.pages, spans, strict=True):
        for font, agrees in _comparisons(page, own, glyphs, decisions):
            tried[font] += 1
            failed[font] += not agrees
    false_maps = {font for font in false_fonts if failed[font] > _MOST_DISSENT * tried[font]}
    occurrences: list[list[WordOccurrence]] = [[] for _ in evidence.pages]
    for occurrence in evidence.occurrences:
        if not false_fonts.isdisjoint(
            map(evidence.font, evidence.words[occurrence.words[0]].glyphs)
        ):
            occurrences[occurrence.page].append(occurrence)

    judged_pages, standing = [], []
    for page, own, shown_words in zip(evidence.pages, spans, occurrences, strict=True):
        true_words = [
            Span(occurrence.marks, text, 1)
            for occurrence, text in _as_copied(page, shown_words, glyphs, decisions)
            if spells(occurrence, text)
        ]
        in_true_words = {row for span in true_words for row in span.marks}
        in_spans = {row for span in own for row in span.marks}
        # A repair writes NO_TEXT to extend the previous /ActualText over more marks.
        continued = {each.start for each in page.replacements if each.text == NO_TEXT}
        judged, taken = [], set(in_true_words)
        for replacement in page.replacements:
            rows = range(replacement.start, replacement.end)
            shown = [glyphs[glyph] for glyph in page.glyphs[rows]]
            hides_ink = replacement.text.isspace() and not in_spans.isdisjoint(rows)
            is_false = hides_ink or bool(_letters(replacement.text))
            is_false &= any(g.font in false_maps for g in shown)
            is_redundant = _adds_nothing(replacement, shown) and not in_spans.isdisjoint(rows)
            is_redundant &= replacement.end not in continued
            refuted = is_false or is_redundant or replacement.start in in_true_words
            refuted &= not replacement.is_correction  # the user knows better than the word reader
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
    """The text that viewers copy for each uncorrected word that is partly under /ActualText.

    Some producers map a glyph to its neighbour's letter, and compensate in the neighbour's
    /ActualText. The map and the /ActualText are then correct only together.
    """
    over = {row: each for each in page.replacements for row in range(each.start, each.end)}
    for occurrence in occurrences:
        shown = {row: int(page.glyphs[row]) for row in sorted(occurrence.marks)}
        own = {over[row] for row in shown if row in over}
        if not own or any(decisions[glyph].uncorrected for glyph in shown.values()):
            continue
        texts = {row: g.text if (g := glyphs[n].given) else UNREAD for row, n in shown.items()}
        for each in own:
            texts |= dict.fromkeys(range(each.start, each.end), "") | {each.start: each.text}
        is_inside = len(texts) == len(shown)
        if is_inside and all(each.end - each.start < len(shown) for each in own):
            yield occurrence, "".join(texts.values())


def _adds_nothing(replacement: ActualText, shown: list[GlyphUse]) -> bool:
    """Is the /ActualText meaningless, or the same as the map's text for its one glyph?"""
    if replacement.text == NO_TEXT:
        return False
    if replacement.text and not is_meaningful(replacement.text):
        return True
    return (
        len(shown) == 1 and shown[0].given is not None and shown[0].given.text == replacement.text
    )


def _comparisons(
    page: PageMarks, spans: list[Span], glyphs: list[GlyphUse], decisions: list[Decision]
) -> Iterator[tuple[int, bool]]:
    """For each /ActualText with letters: its font, and whether those letters were read."""
    read = {row: span.text for span in spans for row in span.marks} if page.replacements else {}
    for replacement in page.replacements:
        rows = range(replacement.start, replacement.end)
        if rows and not replacement.is_correction and (claimed := _letters(replacement.text)):
            ours = "".join(read.get(row, decisions[page.glyphs[row]].text) for row in rows)
            yield glyphs[page.glyphs[rows[0]]].font, claimed <= _letters(ours)


def _letters(text: str) -> set[str]:
    return {c for c in unicodedata.normalize("NFKD", text) if unicodedata.category(c)[0] in "LM"}
