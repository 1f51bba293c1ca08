"""Find the script of each word, and check that its reading is credible.

One word is weak evidence, so the other words of its glyphs and of its font count too. The word
reader takes an unknown script for the nearest one that it knows. So each font's reading is scored
by how much better a language model predicts its letters than their frequencies alone do, less the
reader's uncertainty. Where the PDF claims another script, only a fluent reading overrules it.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import partial
from typing import NamedTuple

from detofu._decide.status import has_text
from detofu._decide.words import ctc
from detofu._decide.words.evidence import WordEvidence
from detofu._language import fluency
from detofu._language.word_ngrams import NO_LANGUAGE, likeliest_language
from detofu._scripts.properties import script as script_of
from detofu._scripts.registry import ARABIC, LATIN, Script, script_codes, scripts
from detofu._values import GlyphUse
from detofu._values.words import NASTALIQ, OTHER, GlyphWord, WordPrediction
from detofu.values import Reason

# What a script needs to be allowed in a font.
_LEAST_LETTERS = 5  # in the whole document
_LEAST_SHARE = 0.25  # of the font's letters that are not Latin
_LEAST_BESIDE_LATIN = 0.15  # of all the font's letters, unless the script has `_PLENTY`
_PLENTY = 40  # letters

_DOCUMENT_WEIGHT = 8  # letters; the weight of the whole document's scripts in each font
_LATIN_PENALTY = 0.3
_NEGLIGIBLE = 0.05  # letters in a word

Counts = dict[str, float]  # letters, by style

# Scores are in nats for each letter. Prose scores about 1, lists of foreign names and abbreviations
# down to -0.6, a sister language in a sister script -1.3, and other scripts under -2.5.
_PLAUSIBLE, _FLUENT = NO_LANGUAGE, 0.0
_UNCERTAINTY_COST = 5.0  # nats, for a label of probability 0
# Letters; the weight of the expected score, which matters in a font of few words.
_PRIOR_LETTERS = 30
_FEWEST_POSING, _MOST_WORDS = 8, 150
# The glyph classifier checks claims in these scripts. Zyyy and Zinh name no script at all.
_READ_BY_GLYPH = script_codes("read_by_glyph")


def identify(evidence: WordEvidence, predictions: dict[int, WordPrediction]) -> list[str]:
    """For each word, a script's code or a style that cannot be read."""
    styles = _likeliest_styles(evidence, predictions)
    return _checked_styles(styles, predictions, evidence)


def _likeliest_styles(evidence: WordEvidence, predictions: dict[int, WordPrediction]) -> list[str]:
    words, font_of = evidence.words, [glyph.font for glyph in evidence.glyphs]
    by_font: dict[int, Counts] = defaultdict(lambda: defaultdict(float))
    by_glyph: dict[int, Counts] = defaultdict(lambda: defaultdict(float))
    overall: Counts = defaultdict(float)
    for number, prediction in predictions.items():
        glyphs, letters = words[number].glyphs, prediction.letters
        if evidence.complex_glyphs.isdisjoint(glyphs):
            letters = {LATIN: letters[LATIN]}
        else:
            letters = letters | {ARABIC: letters[ARABIC] + letters[NASTALIQ], NASTALIQ: 0}
        for style, count in letters.items():
            if count > _NEGLIGIBLE:
                overall[style] += count
                for glyph in glyphs:
                    by_font[font_of[glyph]][style] += count / len(glyphs)
                    by_glyph[glyph][style] += count / len(glyphs)

    # A font of a few words follows the rest of the document, unless it clearly differs.
    established = {style for counts in by_font.values() for style in _styles_of(counts, overall)}
    fonts = {font_of[word.glyphs[0]] for word in words}
    for font in fonts:
        for style in sorted(established):
            by_font[font][style] += _DOCUMENT_WEIGHT * overall[style] / sum(overall.values())
    allowed = {font: _styles_of(by_font[font], overall) for font in fonts}
    totals = {glyph: sum(counts.values()) + 1 for glyph, counts in by_glyph.items()}

    def support(style: str, word: GlyphWord) -> float:
        shares = [
            by_glyph[glyph][style] / totals[glyph] for glyph in word.glyphs if glyph in totals
        ]
        # The penalty gives numbers to the font's own script, whose digits they may be.
        return sum(shares) / len(word.glyphs) - _LATIN_PENALTY * (style == LATIN)

    return [
        max([*allowed.get(font_of[word.glyphs[0]], ()), LATIN], key=partial(support, word=word))
        for word in words
    ]


def _styles_of(counts: Counts, overall: Counts) -> list[str]:
    """The styles other than Latin that a font with these counts may have, commonest first."""
    total = sum(counts.values())
    return [
        style
        for style, count in sorted(counts.items(), key=lambda item: -item[1])
        if style != LATIN
        and overall[style] >= _LEAST_LETTERS
        and count >= _LEAST_SHARE * (total - counts.get(LATIN, 0))
        and count >= min(_PLENTY, _LEAST_BESIDE_LATIN * total)
    ]


class _Fluency(NamedTuple):
    nats: float = 0
    letters: int = 0

    def mean(self, expected: float) -> float:
        return (self.nats + expected * _PRIOR_LETTERS) / (self.letters + _PRIOR_LETTERS)


class _FontWords(NamedTuple):
    """The words of one font that the reader takes for one script."""

    font: int
    read: str
    claimed: str | None  # the script that the map claims, unless it is read by glyph


def _checked_styles(
    styles: list[str], predictions: dict[int, WordPrediction], evidence: WordEvidence
) -> list[str]:
    """`styles`, with the claimed script or `OTHER` for the words whose reading is not credible."""
    groups: dict[_FontWords, list[int]] = defaultdict(list)
    for number, claimed in enumerate(_claimed_scripts(evidence)):
        if styles[number] in scripts() and styles[number] != LATIN:
            font = evidence.font(evidence.words[number].glyphs[0])
            groups[_FontWords(font, styles[number], claimed)].append(number)
    scores = {
        group: _score([predictions[n] for n in numbers if n in predictions], scripts()[group.read])
        for group, numbers in groups.items()
        if group.claimed != group.read
    }
    checked = list(styles)
    for group, score in scores.items():
        if group.claimed:
            is_fluent = score.mean(_PLAUSIBLE) > _FLUENT
            if is_fluent and not evidence.settings.trust_maps:
                continue
            is_believed = not is_fluent and _is_mostly_kept(groups[group], evidence)
            style = group.claimed if is_believed and group.claimed in scripts() else OTHER
        else:
            # A font with few words is expected to score as the other fonts of its script do.
            alike = (each for other, each in scores.items() if other.read == group.read)
            if score.mean(min(_total(alike).mean(0), 0)) > _PLAUSIBLE:
                continue
            style = OTHER
        for number in groups[group]:
            checked[number] = style
    return checked


def _is_mostly_kept(words: list[int], evidence: WordEvidence) -> bool:
    """Did the glyph classifier let most claims in these words stand?"""
    glyphs = {glyph for word in words for glyph in evidence.words[word].glyphs}
    return 2 * sum(evidence.decisions[g].reason is Reason.KEPT for g in glyphs) > len(glyphs)


def nastaliq_fonts(
    evidence: WordEvidence, predictions: dict[int, WordPrediction]
) -> frozenset[int]:
    """The fonts in which most letters but Latin's are Nastaliq. Small ones follow the document."""
    excess: dict[int, float] = defaultdict(float)  # letters in Nastaliq, less those in other styles
    total = 0.0
    for number, prediction in predictions.items():
        glyphs, letters = evidence.words[number].glyphs, prediction.letters
        if not evidence.complex_glyphs.isdisjoint(glyphs):
            total += (count := sum(letters.values()) - letters[LATIN])
            for glyph in glyphs:
                excess[evidence.font(glyph)] += (2 * letters[NASTALIQ] - count) / len(glyphs)
    prior = _DOCUMENT_WEIGHT * sum(excess.values()) / (total or 1)
    return frozenset(font for font, own in excess.items() if own + prior > 0)


def posing_as_latin(styles: list[str], evidence: WordEvidence) -> set[int]:
    """The glyphs of an unknown script that still have the Latin text of a false map.

    Neither network sees Latin in their font's words, and the map's text is no language.
    """
    by_font: dict[int, list[tuple[int, ...]]] = defaultdict(list)
    for word, style in zip(evidence.words, styles, strict=True):
        if style not in scripts():
            by_font[evidence.font(word.glyphs[0])].append(word.glyphs)
    posing = set()
    for words in by_font.values():
        foreign = {glyph for word in words for glyph in word if glyph in evidence.complex_glyphs}
        texts = {glyph: evidence.decisions[glyph].text for word in words for glyph in word}
        latin = {glyph for glyph in foreign if texts[glyph].isalpha() and texts[glyph] <= "\xff"}
        if len(latin) >= max(_FEWEST_POSING, len(texts) / 2):
            given = ["".join(texts[glyph] for glyph in word) for word in words[:_MOST_WORDS]]
            if not fluency.is_language(given):
                posing |= foreign
    return posing - evidence.trusted


def _total(scores: Iterable[_Fluency]) -> _Fluency:
    return _Fluency(*map(sum, zip(*scores, strict=True)))


def _score(predictions: list[WordPrediction], script: Script) -> _Fluency:
    """How well the words' letters fit a language, less the reader's uncertainty about them."""
    words, letters, uncertainty = [], 0, 0.0
    for prediction in predictions:
        chances = prediction.chances(script.code)
        labels, slots = ctc.best_path(chances)
        word = "".join(script.alphabet[label - 1] for label in labels)
        if sum(map(script.letters.count, word)) == 1 and any(map(str.isdecimal, word)):
            continue  # the letter may be a sign that has no label, as in §3
        words.append(word[::-1] if script.right_to_left else word)
        for label, chance in zip(word, chances[slots, labels].tolist(), strict=True):
            if label in script.letters:
                letters, uncertainty = letters + 1, uncertainty + 1 - chance
    if not letters:
        return _Fluency()
    gain = likeliest_language(script, words, ()).gain_from_context(words)
    return _Fluency(gain * letters - _UNCERTAINTY_COST * uncertainty, letters)


def _claimed_scripts(evidence: WordEvidence) -> list[str | None]:
    """For each word, the one script that its glyphs claim, or else that its font claims.

    A map that gives glyph IDs as code points spreads over several scripts, and so claims none.
    """
    by_glyph = [_scripts_of(glyph) for glyph in evidence.glyphs]
    by_font: dict[int, Counter[str]] = defaultdict(Counter)
    for glyph, claimed in zip(evidence.glyphs, by_glyph, strict=True):
        by_font[glyph.font].update(claimed)
    usual = {font: {code for code, _ in tally.most_common(1)} for font, tally in by_font.items()}
    found = []
    for word in evidence.words:
        claimed = set[str]().union(*(by_glyph[glyph] for glyph in word.glyphs))
        if claimed <= _READ_BY_GLYPH:
            claimed = usual[evidence.font(word.glyphs[0])]
        claimed = claimed - _READ_BY_GLYPH
        found.append(claimed.pop() if len(claimed) == 1 else None)
    return found


def _scripts_of(glyph: GlyphUse) -> set[str]:
    text = glyph.given.text if glyph.given and has_text(glyph) else ""
    return {script_of(char) for char in text if unicodedata.category(char)[0] in "LMN"} - {"Zyyy"}
