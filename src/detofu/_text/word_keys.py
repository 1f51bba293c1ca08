"""Word keys name a word by the shapes of its glyphs, and tell which words a user has corrected.

Users store the keys, so their formula must never change. docs/corrections.md gives it.
"""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace
from itertools import repeat

import numpy as np

from detofu._decide.corrections.shapes import ShapeKeys, digest
from detofu._text.corrected_words import CorrectedWord
from detofu._text.page import PageText
from detofu._text.styles import Style
from detofu._values import Decision, Span

_RAISED, _LOWERED = "^", "_"  # before a shape's key, so that 10² and 102 have different keys


def word_keys(page: PageText, shapes: ShapeKeys) -> list[str | None]:
    """The key of each of the page's `plain_words`. It is None where a font is not embedded."""
    page = replace(page, corrected_words=()) if page.corrected_words else page
    styles = np.append(page.clusters.styles, 0)[page.owners()]
    prefixes = np.select(
        [styles & Style.SUPERSCRIPT.value > 0, styles & Style.SUBSCRIPT.value > 0],
        [_RAISED, _LOWERED],
        "",
    ).tolist()
    glyphs = page.marks.glyphs.tolist()

    def key(marks: list[int]) -> str | None:
        own = [(prefixes[mark], shapes.if_inked(glyphs[mark])) for mark in marks]
        if any(shape is None for _, shape in own):
            return None
        description = " ".join(f"{prefix}{shape}" for prefix, shape in own if shape)
        return digest(description.encode()) if description else None

    return list(map(key, page.marks_of_words))


def corrected_pages(
    spell: Callable[[list[Decision]], list[PageText]],
    decisions: list[Decision],
    shapes: ShapeKeys,
    texts: Mapping[str, str],
) -> list[PageText]:
    """The pages that `spell` makes, with each word whose key is in `texts` replaced."""
    pages = spell(decisions)
    if not texts:
        return pages
    # Words are cut as they were before any glyph was corrected, so that their keys stay the same.
    as_read = [decision.uncorrected or decision for decision in decisions]
    uncorrected = pages if as_read == decisions else spell(as_read)
    return list(map(with_corrected_words, pages, uncorrected, repeat(shapes), repeat(texts)))


def with_corrected_words(
    page: PageText, uncorrected: PageText, shapes: ShapeKeys, texts: Mapping[str, str]
) -> PageText:
    """Give the words their `texts`, which are by key.

    `uncorrected` is the page without the corrections of glyphs. One of those may have split a word
    or joined two, and a word's own correction outranks it.
    """
    found = list(_matches(page, shapes, texts))
    if uncorrected is not page:
        taken = {mark for word in found for mark in word.marks}
        recut = [w for w in _matches(uncorrected, shapes, texts) if taken.isdisjoint(w.marks)]
        found += (word._replace(was=None) for word in recut)
        page = replace(page, spans=[*page.spans, *(Span(w.marks, w.text, 1) for w in recut)])
    return replace(page, corrected_words=found) if found else page


def _matches(
    page: PageText, shapes: ShapeKeys, texts: Mapping[str, str]
) -> Iterator[CorrectedWord]:
    words = zip(word_keys(page, shapes), page.marks_of_words, page.plain_words.texts, strict=True)
    for key, marks, was in words:
        if key is not None and key in texts:
            yield CorrectedWord(key, tuple(marks), texts[key], was)
