"""Predict what other readers will copy from a repaired PDF, and choose map entries to suit them.

pdf.js and pdfminer ignore /ActualText, and join the map entries of a word's glyphs. A glyph that is
a piece of several letters has no one true entry, so it gets the entry that spells the most words
and syllables correctly. Words that are still wrong get /ActualText, for the readers that use it.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from typing import NamedTuple

import numpy as np

from detofu._lines import spacing
from detofu._lines.segments import parallel
from detofu._text.page import PageText
from detofu._text.spellings import RIGHT_TO_LEFT
from detofu._values import NO_TEXT, Bools, Decision, Ints, PageMarks, Texts
from detofu.values import UNREAD, Reason

_RECOVERED = (Reason.SHAPE, Reason.CONTEXT, Reason.FONT)
_MOST_ROUNDS = 4
KASHIDA = "\u0640"


class SpanPlan(NamedTuple):
    """A page's text, with the parts of it that need /ActualText."""

    marks: PageMarks
    # These have an item for each mark.
    owners: Ints  # the mark's cluster, or -1
    units: Ints  # the word or column that holds the mark, or -1 if that needs no /ActualText
    # These have an item for each cluster, in logical order.
    texts: Texts
    spaced: Bools
    lines: Ints
    barred: Bools  # the cluster must not be put in a span of whole operators
    inner_spans: list[tuple[list[int], str]]  # the marks and text of clusters that need their own


class _SpellingSample(NamedTuple):
    """A cluster or a word. Its text is in NFD, so that a glyph can match a part of a letter."""

    glyphs: tuple[int, ...]  # in the order in which readers join them
    text: str
    is_word: bool


def best_entries(pages: Sequence[PageText], decisions: list[Decision]) -> Texts:
    """Each glyph's map entry, in logical order, found by improving one entry at a time.

    The entry is empty for a glyph that has no text of its own.
    """
    entries: Texts = pages[0].spellings.texts.copy()
    adjustable = {n for n, d in enumerate(decisions) if d.reason in _RECOVERED and d.text != UNREAD}
    if not adjustable or not any(page.spans for page in pages):
        return entries
    counts = Counter(sample for page in pages for sample in _spelling_samples(page))
    by_glyph: dict[int, Counter[_SpellingSample]] = defaultdict(Counter)
    for sample, count in counts.items():
        for glyph in adjustable.intersection(sample.glyphs):
            by_glyph[glyph][sample] = count
    # Word's maps exchange the letters of glyphs that are drawn out of order. Changing one entry at
    # a time cannot find such a solution, so the search also starts from the old map.
    old = entries.copy()
    old[list(by_glyph)] = pages[0].spellings.given[list(by_glyph)]
    (best, spelt), (from_old, spelt_from_old) = (_searched(e, by_glyph) for e in (entries, old))
    if spelt_from_old.total() > spelt.total():
        proven = list({glyph for sample in spelt_from_old for glyph in sample.glyphs})
        best[proven] = from_old[proven]
    return best


def _searched(
    start: Texts, by_glyph: dict[int, Counter[_SpellingSample]]
) -> tuple[Texts, Counter[_SpellingSample]]:
    """The best entries near `start`, and the samples that they spell correctly."""
    entries = start.copy()
    parts = [unicodedata.normalize("NFD", entry) for entry in entries]
    for _ in range(_MOST_ROUNDS):
        improved = [glyph for glyph in sorted(by_glyph) if _improve(parts, glyph, by_glyph[glyph])]
        entries[improved] = [unicodedata.normalize("NFC", parts[glyph]) for glyph in improved]
        if not improved:
            break
    samples = {sample: count for own in by_glyph.values() for sample, count in own.items()}
    spelt = (each for each in samples if each.text == "".join(parts[n] for n in each.glyphs))
    return entries, Counter({sample: samples[sample] for sample in spelt})


def _improve(parts: list[str], glyph: int, samples: Counter[_SpellingSample]) -> bool:
    """Give a glyph the entry that spells the most samples correctly. Return whether it changed."""
    votes: Counter[str] = Counter()
    candidates = [parts[glyph]]  # the present entry comes first, so it wins a tie
    for sample, count in samples.items():
        if (part := _missing_part(sample, glyph, parts)) is not None:
            votes[part] += count
            if not sample.is_word:  # a glyph never takes letters from outside its cluster
                candidates.append(part)
    parts[glyph] = max(candidates, key=votes.__getitem__)
    return parts[glyph] != candidates[0]


def _missing_part(sample: _SpellingSample, glyph: int, parts: list[str]) -> str | None:
    """The entry that the glyph needs to spell the sample correctly, or None if there is none."""
    start = sum(len(parts[other]) for other in sample.glyphs[: sample.glyphs.index(glyph)])
    spare = len(sample.text) - sum(len(parts[other]) for other in sample.glyphs if other != glyph)
    part = sample.text[start : start + spare // sample.glyphs.count(glyph)]
    spelt = "".join(part if other == glyph else parts[other] for other in sample.glyphs)
    return part if spelt == sample.text else None


def _spelling_samples(page: PageText) -> Iterator[_SpellingSample]:
    """Each cluster and word, with its glyphs in drawing order, or reversed if right-to-left."""
    clusters, marks = page.clusters, page.marks
    owners = _clusters_of_marks(page)
    places = np.flatnonzero(owners[page.flow.order] >= 0)
    rows = page.flow.order[places]
    ranks = np.where(clusters.traits[owners[rows], RIGHT_TO_LEFT], -places, rows)
    rows = rows[np.lexsort((ranks, owners[rows]))]
    glyphs = tuple(marks.glyphs[rows].tolist())
    bounds = np.searchsorted(owners[rows], np.arange(len(clusters) + 1)).tolist()
    texts = [unicodedata.normalize("NFD", text) for text in clusters.texts]
    for row, text in enumerate(texts):
        yield _SpellingSample(glyphs[bounds[row] : bounds[row + 1]], text, is_word=False)
    for start, end in zip(page.words.starts.tolist(), page.words.ends.tolist(), strict=True):
        yield _SpellingSample(
            glyphs[bounds[start] : bounds[end]], "".join(texts[start:end]), is_word=True
        )


def span_plan(page: PageText, entries: Texts, pen_moving: Bools) -> SpanPlan:
    """Find the words and columns that other readers would copy wrongly from the map `entries`.

    `pen_moving` is true for each font that moves the pen with blank glyphs, which other readers
    copy as characters.
    """
    clusters, marks = page.clusters, page.marks
    owners = _clusters_of_marks(page)
    new_lines = spacing.line_starts(clusters.lines)
    words = np.cumsum(new_lines | clusters.spaced | np.roll(clusters.blank, 1))
    shown = np.flatnonzero(owners >= 0)

    units = np.full(len(owners), -1)
    copied, is_recovered = _copied(page, owners, entries)
    own, _ = _copied(page, owners, page.spellings.texts)  # what detofu gets from the new map
    wrong = is_recovered & ((copied != clusters.texts) | (own != clusters.texts))
    wrong |= pen_moving[page.spellings.fonts[page.glyphs]]
    # A span with U+FFFD would pass for garbage, and the next repair would write it again.
    unread = np.array([UNREAD in text for text in clusters.texts], bool)
    words += np.cumsum(unread)
    misspelt = np.isin(words, words[wrong]) & ~clusters.blank & ~unread
    units[shown] = np.where(misspelt, words, -1)[owners[shown]]
    units = _with_columns(units, page, owners[shown], shown)

    # Readers reverse /ActualText in right-to-left lines. A true span in the PDF must stay in force.
    right_to_left = _in_right_to_left_lines(page)
    garbled = set(page.garbled_spans)
    kept_spans = (span for span in marks.replacements if span not in garbled)
    replaced = owners[[row for span in kept_spans for row in range(span.start, span.end)]]
    is_replaced = np.isin(np.arange(len(clusters)), replaced)
    inner = _inner_spans(page, owners, copied, ~is_replaced)
    barred = right_to_left | is_replaced
    return SpanPlan(
        marks, owners, units, clusters.texts, clusters.spaced, clusters.lines, barred, inner
    )


def _restated_marks(page: PageText) -> list[int]:
    """The marks whose text must be written anew because a user corrected a word."""
    outdated = (range(span.start, span.end) for span in page.outdated_spans)
    return [*page.corrected_marks, *chain.from_iterable(outdated)]


def _inner_spans(
    page: PageText, owners: Ints, copied: Texts, allowed: Bools
) -> list[tuple[list[int], str]]:
    """The marks and the text of each `allowed` cluster of a corrected word that maps misspell."""
    clusters = np.setdiff1d(owners[_restated_marks(page)], [-1])
    if not len(clusters := clusters[allowed[clusters]]):
        return []
    from bidi.mirror import MIRRORED  # other pages save the start-up time of python-bidi

    # Readers mirror a bracket themselves, so its span must face as its map entry does.
    read = replace(page, corrected_words=())
    read_texts = np.append(read.clusters.texts, "")[read.owners()]
    spans = []
    for cluster in clusters.tolist():
        rows = np.flatnonzero((owners == cluster) & (page.marks.strings >= 0)).tolist()
        text = page.clusters.texts[cluster]
        if rows and MIRRORED.get(copied[cluster]) == read_texts[rows[0]]:
            text = MIRRORED.get(text, text)
        # The glyphs of a right-to-left cluster are copied from the left, so their order is free.
        form = _characters if page.clusters.traits[cluster, RIGHT_TO_LEFT] else str
        if rows and form(text) != form(copied[cluster]):
            spans.append((rows, text))
    return spans


def _characters(text: str) -> list[str]:
    return sorted(unicodedata.normalize("NFD", text.replace(NO_TEXT, "")))


def miscopied_words(page: PageText, entries: Texts) -> list[str]:
    """The words that no repair can mend: a map misspells them, and their line is right-to-left."""
    barred = _in_right_to_left_lines(page)
    if not (page.spans or page.corrected_words) or not barred.any():
        return []
    (copied, is_recovered), texts = _copied(page, page.owners(), entries), page.clusters.texts
    # A corrected cluster has a span, in which readers reverse the letters if there are several.
    corrected = np.setdiff1d(page.owners()[page.corrected_marks], [-1])
    is_recovered[corrected] = [len(_letters(text)) > 1 for text in texts[corrected]]
    different = np.flatnonzero(barred & is_recovered & (copied != texts)).tolist()
    wrong = [row for row in different if _letters(copied[row]) != _letters(texts[row])]
    words = np.unique(np.searchsorted(page.words.starts, wrong, "right") - 1)
    return [page.words.texts[word] for word in words.tolist()]


def _in_right_to_left_lines(page: PageText) -> Bools:
    lines = page.clusters.lines
    return np.isin(lines, lines[page.clusters.traits[:, RIGHT_TO_LEFT]])


def _clusters_of_marks(page: PageText) -> Ints:
    """Each mark's cluster. A mark without text joins the cluster that is drawn before it."""
    owners, textless = page.owners(), page.spellings.texts[page.marks.glyphs] == ""
    rows = np.arange(len(owners))
    return owners[np.maximum.accumulate(np.where(textless & (owners < 0), 0, rows))]


def _copied(page: PageText, owners: Ints, entries: Texts) -> tuple[Texts, Bools]:
    """For each cluster, the text that other readers copy, and whether detofu recovered it."""
    spellings, glyphs, count = page.spellings, page.marks.glyphs, len(page.clusters)
    recovered = ~spellings.kept[glyphs]
    # In a complex script a corrected word needs one span. Elsewhere, inner spans serve it better.
    recovered[page.corrected_marks] = bool(page.spans)
    recovered[[row for span in page.spans for row in span.marks]] = True
    copied, shown = np.full(count, "", object), np.flatnonzero(owners >= 0)
    texts = entries[glyphs[shown]]
    np.add.at(copied, owners[shown], np.where(texts == "", NO_TEXT, texts))
    return copied, np.bincount(owners[shown], recovered[shown], count) > 0


def _letters(text: str) -> list[str]:
    return sorted(filter(str.isalnum, unicodedata.normalize("NFKD", text.replace(KASHIDA, ""))))


def _with_columns(units: Ints, page: PageText, owners: Ints, shown: Ints) -> Ints:
    """Make a unit of each vertical line that is set in a horizontal font.

    Without /ActualText, other readers copy each of its characters as a separate line.
    """
    clusters = page.clusters
    upright = (
        ~page.marks.vertical[shown] & parallel(clusters.segments.directions, -page.ups)[owners]
    )
    runs = np.cumsum(spacing.line_starts(clusters.lines[owners]))
    is_column = np.bincount(runs, np.where(upright, 1, -1)) > 1
    units[shown] = np.where(is_column[runs], len(clusters) + 1 + runs, units[shown])
    return units
