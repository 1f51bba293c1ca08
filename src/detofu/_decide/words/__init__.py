"""Decide the text of scripts whose glyphs are not characters, from the pictures of their words."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from detofu._decide.words.actual_text import reconciled
from detofu._decide.words.evidence import Evidence
from detofu._decide.words.identify import NASTALIQ, identify
from detofu._decide.words.lexicon import Lexicon
from detofu._decide.words.plausibility import checked_styles, posing_as_latin
from detofu._decide.words.sample import sample
from detofu._decide.words.syllables import Syllable, syllables
from detofu._decide.words.verdicts import Verdicts
from detofu._scripts.registry import LATIN, scripts
from detofu._values import NO_TEXT, Decision, PageMarks, Span
from detofu._values.words import WordOccurrence, WordPrediction
from detofu.values import UNREAD, Reason

__all__ = ["Evidence", "WordReading"]

_WORDS_PER_GLYPH = 8


class WordReading:
    """`look` gives what the word reader sees in some of the words."""

    def __init__(
        self,
        evidence: Evidence,
        telling: set[int],
        look: Callable[[list[int]], list[WordPrediction]],
    ) -> None:
        self._evidence = evidence
        words, font_of = evidence.words, [glyph.font for glyph in evidence.glyphs]
        chosen = sample(words, _WORDS_PER_GLYPH)
        predictions = dict(zip(chosen, look(chosen), strict=True))
        self._styles = checked_styles(
            identify(words, predictions, font_of, telling), predictions, evidence
        )
        by_style: dict[str, dict[int, WordPrediction]] = defaultdict(dict)
        for number, prediction in predictions.items():
            by_style[self._styles[number]][number] = prediction
        self._verdicts = {
            code: Verdicts(Lexicon(scripts()[code], own, evidence), evidence)
            for code, own in by_style.items()
            if code in scripts() and code != LATIN
        }
        for code, verdicts in self._verdicts.items():
            numbers = (number for number, style in enumerate(self._styles) if style == code)
            unsure = list(verdicts.lexicon.unsure(numbers, verdicts.constant_glyphs))
            verdicts.lexicon.add(dict(zip(unsure, look(unsure), strict=True)))
        self.decisions = list(evidence.decisions)
        votes: dict[int, Counter[str]] = defaultdict(Counter)
        for word, style in zip(words, self._styles, strict=True):
            for glyph in word.glyphs:
                votes[glyph][style] += 1
        for glyph, styles in votes.items():
            style, alone = styles.most_common(1)[0][0], self.decisions[glyph]
            if style == NASTALIQ and glyph in telling and alone.reason is not Reason.KEPT:
                self.decisions[glyph] = Decision(UNREAD, 0, Reason.UNKNOWN_SHAPE)
            elif style in self._verdicts:
                self.decisions[glyph] = self._verdicts[style].decisions.get(glyph, alone)
        for glyph in posing_as_latin(self._styles, telling, evidence):
            self.decisions[glyph] = Decision(UNREAD, 0, Reason.UNKNOWN_SHAPE)
        for verdicts in self._verdicts.values():
            for glyph in verdicts.spacers():
                self.decisions[glyph] = Decision("", 1, Reason.CONTEXT)

    def spans(self, decisions: list[Decision]) -> tuple[list[PageMarks], list[list[Span]]]:
        """The pages, with their /ActualText judged, and the spans of each.

        `decisions` are the final ones, with the user's corrections.
        """

        @cache
        def spelt(words: tuple[int, ...]) -> list[Syllable]:
            verdicts = self._verdicts_of(words)
            return list(syllables(words, verdicts, decisions)) if verdicts else []

        evidence = self._evidence
        spans: list[list[Span]] = [[] for _ in evidence.pages]
        for showing in evidence.occurrences:
            spans[showing.page] += [
                Span(tuple(showing.marks[at] for at in s.places), s.text, s.confidence)
                for s in spelt(showing.words)
            ]
        false_fonts = {
            font for verdicts in self._verdicts.values() for font in verdicts.false_fonts
        }
        if evidence.settings.trust_maps:
            false_fonts.clear()
        pages, spans = reconciled(evidence, spans, decisions, false_fonts, self._spells)
        fillers = [g for g in evidence.fillers if decisions[g].text in ("", NO_TEXT)]
        for page, own in zip(pages, spans, strict=True):
            _join_fillers(page, own, fillers, decisions)
        return pages, spans

    def _verdicts_of(self, words: tuple[int, ...]) -> Verdicts | None:
        styles = Counter(self._styles[word] for word in words if self._styles[word] != LATIN)
        return self._verdicts.get(max(styles, key=styles.__getitem__, default=LATIN))

    def _spells(self, showing: WordOccurrence, text: str) -> bool:
        """Was the word read as this text, which is in drawing order?"""
        verdicts = self._verdicts_of(showing.words)
        if verdicts is None or verdicts.lexicon.script.right_to_left:
            return False
        lexicon = verdicts.lexicon
        labels = "".join(piece.part for word in showing.words for piece in lexicon.pieces(word))
        return lexicon.text(labels) == unicodedata.normalize("NFC", text)


def _join_fillers(
    page: PageMarks, spans: list[Span], fillers: list[int], decisions: list[Decision]
) -> None:
    """Add each filler to the span of the mark before it, so that it leaves no gap."""
    rows = (np.flatnonzero(np.isin(page.glyphs[1:], fillers)) + 1).tolist()
    owners = {row: at for at, span in enumerate(spans) for row in span.marks} if rows else {}
    for row in rows:
        before = decisions[page.glyphs[row - 1]]
        at = owners[row] = owners.get(row - 1, len(spans))
        if at == len(spans):
            spans.append(Span((row - 1,), before.text.replace(NO_TEXT, ""), before.confidence))
        spans[at] = replace(spans[at], marks=(*spans[at].marks, row))
