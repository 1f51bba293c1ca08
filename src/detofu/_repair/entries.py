"""Choose each glyph's entry in a new map, for the readers that ignore /ActualText.

pdf.js and pdfminer join the entries of a word's glyphs. A glyph that is a piece of several letters
has no one true entry, so it gets the one that spells the most words and syllables rightly.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from detofu._repair.copying import with_textless_marks
from detofu._text.page import PageText
from detofu._text.spellings import RIGHT_TO_LEFT
from detofu._values import Decision, Texts
from detofu.values import UNREAD, Reason

_CHOSEN_BY_US = (Reason.SHAPE, Reason.CONTEXT, Reason.FONT)
_MOST_ROUNDS = 4


class _Sample(NamedTuple):
    """A cluster or a word. Its text is decomposed, so that a piece of a letter can match."""

    glyphs: tuple[int, ...]  # in the order in which readers join them
    text: str
    is_word: bool


def best_entries(pages: Sequence[PageText], decisions: list[Decision]) -> Texts:
    """For each glyph, in logical order. It is empty for a glyph that has no text of its own."""
    entries: Texts = pages[0].spellings.texts.copy()
    free = {n for n, d in enumerate(decisions) if d.reason in _CHOSEN_BY_US and d.text != UNREAD}
    if not free or not any(page.spans for page in pages):
        return entries
    counts = Counter(sample for page in pages for sample in _samples(page))
    by_glyph: dict[int, Counter[_Sample]] = defaultdict(Counter)
    for sample, count in counts.items():
        for glyph in free.intersection(sample.glyphs):
            by_glyph[glyph][sample] = count
    parts = [unicodedata.normalize("NFD", entry) for entry in entries]
    for _ in range(_MOST_ROUNDS):
        improved = [glyph for glyph in sorted(by_glyph) if _improve(parts, glyph, by_glyph[glyph])]
        entries[improved] = [unicodedata.normalize("NFC", parts[glyph]) for glyph in improved]
        if not improved:
            break
    return entries


def _improve(parts: list[str], glyph: int, samples: Counter[_Sample]) -> bool:
    """Give the glyph the part that makes the most samples right, and tell if that is a new one."""
    votes: Counter[str] = Counter()
    candidates = [parts[glyph]]  # the first of equals wins
    for sample, count in samples.items():
        if (part := _missing_part(sample, glyph, parts)) is not None:
            votes[part] += count
            if not sample.is_word:  # a glyph never takes letters from outside its cluster
                candidates.append(part)
    parts[glyph] = max(candidates, key=votes.__getitem__)
    return parts[glyph] != candidates[0]


def _missing_part(sample: _Sample, glyph: int, parts: list[str]) -> str | None:
    """What the glyph must spell for the sample to be right, if anything makes it so."""
    start = sum(len(parts[other]) for other in sample.glyphs[: sample.glyphs.index(glyph)])
    spare = len(sample.text) - sum(len(parts[other]) for other in sample.glyphs if other != glyph)
    part = sample.text[start : start + spare // sample.glyphs.count(glyph)]
    spelt = "".join(part if other == glyph else parts[other] for other in sample.glyphs)
    return part if spelt == sample.text else None


def _samples(page: PageText) -> Iterator[_Sample]:
    """Readers go by the drawing order, and turn right-to-left text round."""
    clusters, marks = page.clusters, page.marks
    owners = with_textless_marks(page)
    places = np.flatnonzero(owners[page.flow.order] >= 0)
    rows = page.flow.order[places]
    ranks = np.where(clusters.traits[owners[rows], RIGHT_TO_LEFT], -places, rows)
    rows = rows[np.lexsort((ranks, owners[rows]))]
    glyphs = tuple(marks.glyphs[rows].tolist())
    bounds = np.searchsorted(owners[rows], np.arange(len(clusters) + 1)).tolist()
    texts = [unicodedata.normalize("NFD", text) for text in clusters.texts]
    for row, text in enumerate(texts):
        yield _Sample(glyphs[bounds[row] : bounds[row + 1]], text, is_word=False)
    for start, end in zip(page.words.starts.tolist(), page.words.ends.tolist(), strict=True):
        yield _Sample(glyphs[bounds[start] : bounds[end]], "".join(texts[start:end]), is_word=True)
