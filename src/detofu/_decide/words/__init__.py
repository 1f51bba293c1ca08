"""Decide the text of complex scripts from the pictures of whole words.

In Arabic or Devanagari a glyph may be half a letter, three letters or a dot. A word looks the same
however its font cuts it up, so the scripts of `scripts.toml` are read by words:

1. `gathering` cuts lines into words, and picks enough distinct ones to show every glyph.
2. The word reader gives each picture's labels: its characters in the order of the ink.
3. `identify` finds each word's script, and rejects readings that are no language.
4. `solver` divides each word's labels among its glyphs. A glyph's share is its "part". All the
   words that hold a glyph vote on its part, which cancels errors that OCR would keep. `rivals`
   finds the errors that all its words share, and `confidence` weighs what doubt is left.
5. `maps` tests what the PDF claims of each glyph, and `verdicts` decides the glyph's text.
6. Each syllable is put into logical order, and becomes a span of the text layer. In Nastaliq,
   `segmentation` finds the words, and each is one span.
"""

import unicodedata
from collections import Counter, defaultdict
from dataclasses import replace
from functools import cache

import numpy as np

from detofu._classify.words import word_reader
from detofu._decide.words.actual_text import reconciled
from detofu._decide.words.evidence import WordEvidence
from detofu._decide.words.gathering import sample
from detofu._decide.words.identify import identify, nastaliq_fonts, posing_as_latin
from detofu._decide.words.lexicon import Lexicon
from detofu._decide.words.segmentation import word_numbers
from detofu._decide.words.verdicts import ScriptDecisions, Syllable, syllables
from detofu._render.word_images import NASTALIQ_ZOOM, Composer
from detofu._scripts.registry import ARABIC, LATIN, scripts
from detofu._values import NO_TEXT, Decision, PageMarks, Span
from detofu._values.words import WordOccurrence, WordPrediction
from detofu.values import UNREAD, Reason


class WordDecisions:
    """The decisions for all glyphs after their words were read."""

    def __init__(self, evidence: WordEvidence, composer: Composer) -> None:
        self.evidence, self._composer = evidence, composer
        chosen = sample(evidence.words)
        predictions = self._read(chosen)
        self.evidence = evidence = replace(evidence, nastaliq=nastaliq_fonts(evidence, predictions))
        predictions |= self._read(list(filter(evidence.is_nastaliq, chosen)))
        self._styles = identify(evidence, predictions)
        by_style: dict[str, dict[int, WordPrediction]] = defaultdict(dict)
        for number, prediction in predictions.items():
            by_style[self._styles[number]][number] = prediction
        self.by_script = {
            code: ScriptDecisions(Lexicon(scripts()[code], own, evidence), evidence)
            for code, own in by_style.items()
            if code in scripts() and code != LATIN
        }
        for code, decided in self.by_script.items():
            numbers = (number for number, style in enumerate(self._styles) if style == code)
            unsure = list(decided.lexicon.unsure(numbers, decided.invariant_glyphs))
            decided.lexicon.add(self._read(unsure))
        self.decisions = self._decide()
        arabic = (number for number, style in enumerate(self._styles) if style == ARABIC)
        if ARABIC in self.by_script and (nastaliq := set(filter(evidence.is_nastaliq, arabic))):
            by_page = word_numbers(self.by_script[ARABIC].lexicon, evidence, nastaliq)
            pages = [replace(p, words=n) for p, n in zip(evidence.pages, by_page, strict=True)]
            self.evidence = replace(evidence, pages=pages)

    def _read(self, words: list[int]) -> dict[int, WordPrediction]:
        evidence, draw = self.evidence, self._composer.image
        images = [
            draw(evidence.words[word], NASTALIQ_ZOOM if evidence.is_nastaliq(word) else 1)
            for word in words
        ]
        return dict(zip(words, word_reader().look(images), strict=True))

    def _decide(self) -> list[Decision]:
        """Each glyph takes its decision from the script that most of its words are in."""
        evidence, words = self.evidence, self.evidence.words
        decisions = list(evidence.decisions)
        votes: dict[int, Counter[str]] = defaultdict(Counter)
        for word, style in zip(words, self._styles, strict=True):
            for glyph in word.glyphs:
                votes[glyph][style] += 1
        for glyph, styles in votes.items():
            if decided := self.by_script.get(styles.most_common(1)[0][0]):
                decisions[glyph] = decided.decisions.get(glyph, decisions[glyph])
        for glyph in posing_as_latin(self._styles, evidence):
            decisions[glyph] = Decision(UNREAD, 0, Reason.UNKNOWN_SHAPE)
        for decided in self.by_script.values():
            for glyph in decided.spacers():
                decisions[glyph] = Decision("", 1, Reason.CONTEXT)
        return decisions

    def spans(self, decisions: list[Decision]) -> tuple[list[PageMarks], list[list[Span]]]:
        """The pages with their false /ActualText marked, and the syllables of each as spans.

        `decisions` are the final ones. They include the user's corrections, which are thus
        reordered like any other text.
        """

        @cache
        def spelt(words: tuple[int, ...], groups: tuple[int | None, ...]) -> list[Syllable]:
            decided = self._decisions_for(words)
            return list(syllables(words, groups, decided, decisions)) if decided else []

        evidence = self.evidence
        spans: list[list[Span]] = [[] for _ in evidence.pages]
        for occurrence in evidence.occurrences:
            numbers = evidence.pages[occurrence.page].words
            is_numbered = not numbers.keys().isdisjoint(occurrence.marks)
            groups = tuple(map(numbers.get, occurrence.marks)) if is_numbered else ()
            spans[occurrence.page] += [
                Span(tuple(occurrence.marks[at] for at in s.places), s.text, s.confidence)
                for s in spelt(occurrence.words, groups)
            ]
        false_fonts = {font for decided in self.by_script.values() for font in decided.false_fonts}
        if evidence.settings.trust_maps:
            false_fonts.clear()
        pages, spans = reconciled(evidence, spans, decisions, false_fonts, self._spells)
        fillers = [g for g in evidence.fillers if decisions[g].text in ("", NO_TEXT)]
        for page, own in zip(pages, spans, strict=True):
            _join_fillers(page, own, fillers, decisions)
        return pages, spans

    def _decisions_for(self, words: tuple[int, ...]) -> ScriptDecisions | None:
        """The decisions for the commonest script of these words, if it can be read."""
        styles = Counter(self._styles[word] for word in words if self._styles[word] != LATIN)
        return self.by_script.get(max(styles, key=styles.__getitem__, default=LATIN))

    def _spells(self, occurrence: WordOccurrence, text: str) -> bool:
        """Did the word reader read this text there?"""
        decided = self._decisions_for(occurrence.words)
        if decided is None or decided.lexicon.script.right_to_left:
            return False
        lexicon = decided.lexicon
        labels = "".join(piece.part for word in occurrence.words for piece in lexicon.pieces(word))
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
