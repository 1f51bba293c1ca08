"""Work out what the command would print after an answer, so that the page needs no spelling rules.

There are two ways. Most marks of a simple script just print their glyph's text, and `substitutes`
finds those. For other words, `respellings` runs the text layer with the readings that the page
offers. Where neither applies, the page says that it does not know, and asks about the word.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby

import numpy as np

from detofu._decide.corrections.matching import corrected_decision
from detofu._pipeline import Analysis
from detofu._report.review.words import WordTable
from detofu._scripts.properties import (
    is_combining,
    is_ideographic,
    is_read_by_words,
    is_right_to_left,
)
from detofu._text import PageText, Spellings
from detofu._text.accents import is_accent
from detofu._text.checkboxes import SQUARES
from detofu._text.spellings import BLANK, RIGHT_TO_LEFT
from detofu._values import Bools, Decision, Ints
from detofu.values import Reason

# What a mark allows. scripts/text.js has the same bits.
LITERAL = 1  # it prints its glyph's text, if that is made of `ordinary_characters`
NARROW, WIDE = 2, 4  # the spaces beside it stay, if it becomes a letter or an ideograph
_PROBES = {NARROW: "1", WIDE: "一"}  # a digit also shows whether the mark would be a superscript

# Each run of the text layer tries many readings at once. These limits keep long files quick.
_MOST_RUNS, _MOST_MARKS_IN_ALL_RUNS = 16, 120_000
_SUPPLEMENTARY_IDEOGRAPHS = (0x20000, 0x323AF)

Trial = tuple[int, str]  # a glyph, and a text to try for it


@cache
def ordinary_characters() -> dict[str, list[tuple[int, int]]]:
    """The ranges of code points for which the text layer has no rule but that of spaces."""

    def kind(point: int) -> str | None:
        char = chr(point)
        if not char.isprintable() or char.isspace() or char in SQUARES or is_combining(char):
            return None
        if is_ideographic(char):
            return "wide"
        has_rules = is_accent(char) or is_right_to_left(char) or is_read_by_words(char)
        return None if has_rules else "narrow"

    ranges = {"narrow": [], "wide": [_SUPPLEMENTARY_IDEOGRAPHS]}
    for name, run in groupby(range(0x10000), kind):
        if name:
            points = list(run)
            ranges[name].append((points[0], points[-1]))
    return ranges


def substitutes(analysis: Analysis) -> list[Ints]:
    """For each mark of each page, the bits that say which texts can simply take its place."""
    probes = {bit: _with_one_text(analysis, text) for bit, text in _PROBES.items()}
    found = []
    for page in analysis.pages:
        literal, spaces = _literal_marks(page), _spaces_beside(page)
        literal &= ~_in_complex_text(page)
        bits = np.zeros(len(literal), int)
        for bit, spellings in probes.items():
            probe = PageText(page.marks, page.flow, spellings)
            literal &= _literal_marks(probe)
            bits += bit * (_spaces_beside(probe) == spaces)
        found.append((bits + LITERAL) * literal)
    return found


def _with_one_text(analysis: Analysis, text: str) -> Spellings:
    """The spellings if every letter, digit and sign had this text."""
    own, probe = analysis.pages[0].spellings, Decision(text, 1, Reason.CORRECTED)
    is_replaced = (own.alone & ~own.traits[:, BLANK]).tolist()
    decisions = [probe if is_replaced[n] else d for n, d in enumerate(analysis.decisions)]
    return Spellings(analysis.parsed.glyphs, decisions, own.ink_middles)


def _literal_marks(page: PageText) -> Bools:
    """Which marks are clusters by themselves, and print their glyph's text as it is?"""
    clusters = page.clusters
    is_literal = (clusters.ends - clusters.starts == 1) & ~clusters.blank & ~page.struck
    is_literal &= page.plain_texts == page.spellings.texts[page.glyphs]
    found = np.append(is_literal, False)[page.owners()] & page.spellings.alone[page.marks.glyphs]
    for span in page.marks.replacements:
        found[span.start : span.end] = False
    return found


def _spaces_beside(page: PageText) -> Ints:
    """For each mark, a number that tells whether a gap before it and one after it are spaces."""
    spaced = page.clusters.spaced
    return np.append(2 * spaced + np.roll(spaced, -1), 0)[page.owners()]


def in_right_to_left_lines(page: PageText) -> Bools:
    """Which marks are in a line that has any right-to-left text?"""
    lines = page.clusters.lines
    found = np.isin(lines, lines[page.clusters.traits[:, RIGHT_TO_LEFT]])
    return np.append(found, False)[page.owners()]


def _in_complex_text(page: PageText) -> Bools:
    """Which marks are in a line with right-to-left text, or in a word of a complex script?"""
    is_complex = [not t.isascii() and any(map(is_read_by_words, t)) for t in page.plain_words.texts]
    found = in_right_to_left_lines(page)
    found[[mark for span in page.spans for mark in span.marks]] = True
    return found | np.array([*is_complex, False])[page.word_of_marks]


def respellings(
    analysis: Analysis, words: WordTable, trials: Iterable[Trial]
) -> dict[int, dict[str, dict[int, str]]]:
    """By glyph and text, the new text of each word that holds the glyph, by the word's number.

    The most useful `trials` must come first, since a long file has time for only a few.
    """
    holders = defaultdict(set)
    for word, number in words.numbers.items():
        for glyph in word.glyphs:
            holders[glyph].add(number)
    mark_count = sum(len(page.marks.glyphs) for page in analysis.pages)
    run_count = min(_MOST_RUNS, _MOST_MARKS_IN_ALL_RUNS // max(mark_count, 1))
    runs: list[dict[int, Trial]] = [{} for _ in range(run_count)]
    for trial in trials:
        own = holders[trial[0]]
        # Two trials can share a run if no word holds both glyphs.
        if (run := next((run for run in runs if run.keys().isdisjoint(own)), None)) is not None:
            run.update(dict.fromkeys(own, trial))

    found: dict[int, dict[str, dict[int, str]]] = defaultdict(lambda: defaultdict(dict))
    for run in filter(None, runs):
        for number, text in _run(analysis, words, run):
            glyph, reading = run[number]
            found[glyph][reading][number] = text
    return found


def _run(analysis: Analysis, words: WordTable, run: dict[int, Trial]) -> Iterator[tuple[int, str]]:
    """The new text of each word of a run, if it comes out the same in all its places."""
    decisions = list(analysis.decisions)
    for glyph, text in set(run.values()):
        read = decisions[glyph].uncorrected or decisions[glyph]
        decisions[glyph] = corrected_decision(text, read, analysis.parsed.glyphs[glyph])
    results = defaultdict(set)
    for old, new, numbers in zip(
        analysis.pages, analysis.spell(decisions), words.by_page, strict=True
    ):
        if not run.keys().isdisjoint(numbers):
            for number, result in zip(numbers, _texts_in(new, old), strict=True):
                if number in run:
                    results[number].add(result)
    for number, (result, *others) in results.items():
        if result is not None and not others:
            yield number, result


def _texts_in(new: PageText, old: PageText) -> list[str | None]:
    """What `new` prints for each word of `old`, or None if the word has joined another."""
    pairs = np.column_stack([new.word_of_marks, old.word_of_marks])[new.owners() >= 0]
    pairs = np.unique(pairs[pairs[:, 0] >= 0], axis=0)
    sources = np.bincount(pairs[:, 0]).tolist()
    parts: list[list[int]] = [[] for _ in range(len(old.plain_words))]
    for new_word, old_word in pairs[pairs[:, 1] >= 0].tolist():
        parts[old_word].append(new_word)
    texts = new.plain_words.texts
    return [
        " ".join(texts[word] for word in own) if all(sources[word] == 1 for word in own) else None
        for own in parts
    ]
