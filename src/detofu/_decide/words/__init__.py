"""Decide the text of complex scripts from the pictures of whole words.

In Arabic or Devanagari a glyph may be half a letter, three letters or a dot. A word looks the same
however its font cuts it up, so the scripts of `scripts.toml` are read by words:

1. Lines are cut into words, and enough distinct words are drawn to show every glyph.
2. The word reader gives each picture's labels: its characters in the order of the ink.
3. `identify` finds each word's script, and rejects readings that are no language.
4. `solver` divides each word's labels among its glyphs. A glyph's share is its "part". All the
   words that hold a glyph vote on its part, which cancels errors that OCR would keep.
5. `maps` tests what the PDF claims of each glyph, and `verdicts` decides the glyph's text.
6. Each syllable is put into logical order, and becomes a span of the text layer.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import pairwise

import numpy as np

from detofu._classify.glyphs import Predictions
from detofu._classify.words import word_reader
from detofu._decide.words.actual_text import reconciled
from detofu._decide.words.evidence import WordEvidence
from detofu._decide.words.identify import identify, posing_as_latin
from detofu._decide.words.lexicon import Lexicon
from detofu._decide.words.verdicts import ScriptDecisions, Syllable, syllables
from detofu._lines.word_shapes import covered_blanks, cut_words
from detofu._pdf.handles import ParsedDocument
from detofu._render.word_images import Composer, draw_inks
from detofu._scripts.registry import LATIN, scripts
from detofu._values import NO_TEXT, Decision, Drawings, Flow, PageMarks, Span
from detofu._values.words import NASTALIQ, GlyphWord, WordOccurrence, WordPrediction
from detofu.settings import Settings
from detofu.values import UNREAD, Reason

_WORDS_PER_GLYPH = 8  # in the sample that is read

_TYPICAL_WORDS = 2000  # words by which the size of each font's letters is measured

_TYPICAL_LENGTH = 6  # glyphs
_UNUSUAL_LETTERS = "\u0180", "\u03ff"  # from Latin Extended-B to Greek


def read_words(
    found: ParsedDocument,
    flows: list[Flow],
    drawings: Drawings,
    seen: Predictions,
    decisions: list[Decision],
    complex_glyphs: set[int],
    settings: Settings,
) -> "WordDecisions":
    """Draw and read the words of the fonts that have `complex_glyphs`."""
    font_of = [glyph.font for glyph in found.glyphs]
    complex_glyphs = complex_glyphs | _possible_lookalikes(decisions)
    fonts = [found.fonts[font] for font in sorted({font_of[glyph] for glyph in complex_glyphs})]
    inks = draw_inks(fonts, drawings)
    boxes, has_ink = np.zeros((len(font_of), 4)), np.zeros(len(font_of), bool)
    for glyph, ink in inks.items():
        boxes[glyph], has_ink[glyph] = (ink.left, ink.bottom, ink.right, ink.top), True
    is_blank = np.zeros(len(font_of), bool)
    for glyph in np.concatenate([font.glyphs for font in fonts]).tolist():
        # A blank that the PDF maps to a space stays a space, even under another glyph's ink.
        is_space = decisions[glyph].reason is Reason.KEPT and decisions[glyph].text.isspace()
        is_blank[glyph] = glyph not in inks and found.glyphs[glyph].advance > 0 and not is_space
    is_filler = covered_blanks(found.pages, flows, boxes, has_ink, is_blank)
    words, occurrences = cut_words(found.pages, flows, boxes, has_ink, is_filler)
    typical = [word for word in words if not complex_glyphs.isdisjoint(word.glyphs)]
    composer = Composer(inks, font_of, typical[:: 1 + len(typical) // _TYPICAL_WORDS])

    def predict(numbers: list[int]) -> list[WordPrediction]:
        return word_reader().look([composer.image(words[number]) for number in numbers])

    middles = {glyph: (ink.left + ink.right) / 2 for glyph, ink in inks.items()}
    fillers = set(np.flatnonzero(is_filler).tolist())
    evidence = WordEvidence(
        found.glyphs, found.pages, seen, decisions, words, occurrences, middles, settings, fillers
    )
    return WordDecisions(evidence, complex_glyphs, predict)


def _possible_lookalikes(decisions: list[Decision]) -> set[int]:
    """The glyphs that were read as unusual Latin or Greek letters, as Armenian's often are."""
    return {
        glyph
        for glyph, decision in enumerate(decisions)
        if decision.reason is not Reason.KEPT
        and decision.text.isalpha()
        and _UNUSUAL_LETTERS[0] <= decision.text <= _UNUSUAL_LETTERS[1]
    }


class WordDecisions:
    """The decisions for all glyphs after their words were read.

    `predict` runs the word reader on the words with the given numbers.
    """

    def __init__(
        self,
        evidence: WordEvidence,
        complex_glyphs: set[int],
        predict: Callable[[list[int]], list[WordPrediction]],
    ) -> None:
        self._evidence = evidence
        chosen = _sample(evidence.words, _WORDS_PER_GLYPH)
        predictions = dict(zip(chosen, predict(chosen), strict=True))
        self._styles = identify(evidence, predictions, complex_glyphs)
        by_style: dict[str, dict[int, WordPrediction]] = defaultdict(dict)
        for number, prediction in predictions.items():
            by_style[self._styles[number]][number] = prediction
        self._by_script = {
            code: ScriptDecisions(Lexicon(scripts()[code], own, evidence), evidence)
            for code, own in by_style.items()
            if code in scripts() and code != LATIN
        }
        for code, decided in self._by_script.items():
            numbers = (number for number, style in enumerate(self._styles) if style == code)
            unsure = list(decided.lexicon.unsure(numbers, decided.invariant_glyphs))
            decided.lexicon.add(dict(zip(unsure, predict(unsure), strict=True)))
        self.decisions = self._decide(complex_glyphs)

    def _decide(self, complex_glyphs: set[int]) -> list[Decision]:
        """Each glyph takes its decision from the script that most of its words are in."""
        evidence, words = self._evidence, self._evidence.words
        decisions = list(evidence.decisions)
        votes: dict[int, Counter[str]] = defaultdict(Counter)
        for word, style in zip(words, self._styles, strict=True):
            for glyph in word.glyphs:
                votes[glyph][style] += 1
        for glyph, styles in votes.items():
            style, alone = styles.most_common(1)[0][0], decisions[glyph]
            if style == NASTALIQ and glyph in complex_glyphs and alone.reason is not Reason.KEPT:
                decisions[glyph] = Decision(UNREAD, 0, Reason.UNKNOWN_SHAPE)
            elif style in self._by_script:
                decisions[glyph] = self._by_script[style].decisions.get(glyph, alone)
        for glyph in posing_as_latin(self._styles, complex_glyphs, evidence):
            decisions[glyph] = Decision(UNREAD, 0, Reason.UNKNOWN_SHAPE)
        for decided in self._by_script.values():
            for glyph in decided.spacers():
                decisions[glyph] = Decision("", 1, Reason.CONTEXT)
        return decisions

    def spans(self, decisions: list[Decision]) -> tuple[list[PageMarks], list[list[Span]]]:
        """The pages with their false /ActualText marked, and the syllables of each as spans.

        `decisions` are the final ones. They include the user's corrections, which are thus
        reordered like any other text.
        """

        @cache
        def spelt(words: tuple[int, ...]) -> list[Syllable]:
            decided = self._decisions_for(words)
            return list(syllables(words, decided, decisions)) if decided else []

        evidence = self._evidence
        spans: list[list[Span]] = [[] for _ in evidence.pages]
        for occurrence in evidence.occurrences:
            spans[occurrence.page] += [
                Span(tuple(occurrence.marks[at] for at in s.places), s.text, s.confidence)
                for s in spelt(occurrence.words)
            ]
        false_fonts = {font for decided in self._by_script.values() for font in decided.false_fonts}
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
        return self._by_script.get(max(styles, key=styles.__getitem__, default=LATIN))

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


def _sample(words: list[GlyphWord], per_glyph: int) -> list[int]:
    """Enough words to show each glyph `per_glyph` times, and beside each of its neighbours.

    Only these are read, so a long document costs little more than a short one. Words with rare
    glyphs are chosen first, because they bring the common glyphs with them.
    """
    frequencies = Counter(glyph for word in words for glyph in word.glyphs)
    shown: Counter[int] = Counter()
    pairs: set[tuple[int, int]] = set()
    chosen = []

    def rarity(number: int) -> tuple[int, int]:
        glyphs = words[number].glyphs
        return min(map(frequencies.__getitem__, glyphs)), abs(len(glyphs) - _TYPICAL_LENGTH)

    for number in sorted(range(len(words)), key=rarity):
        glyphs = words[number].glyphs
        has_new_pair = not pairs.issuperset(pairwise(glyphs))
        if has_new_pair or any(shown[glyph] < per_glyph for glyph in glyphs):
            chosen.append(number)
            shown.update(set(glyphs))
            pairs.update(pairwise(glyphs))
    return chosen
