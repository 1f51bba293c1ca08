"""Check the script that the reader names, since it takes any script for the nearest that it knows.

Text in a script that we do not read gives uncertain labels that spell no language. And where the
PDF claims another script for the same words, only a fluent reading overrules it.
"""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from detofu._decide.status import has_text
from detofu._decide.words import ctc
from detofu._decide.words.evidence import Evidence
from detofu._decide.words.identify import OTHER
from detofu._decide.words.solver import columns_of
from detofu._language import fluency
from detofu._language.word_ngrams import NO_LANGUAGE, likeliest_language
from detofu._scripts.properties import script as script_of
from detofu._scripts.registry import LATIN, Script, script_codes, scripts
from detofu._values import GlyphUse
from detofu._values.words import WordPrediction

# Scores are in nats for each letter. Prose scores about 1, lists of foreign names and abbreviations
# down to -0.6, a sister language in a sister script -1.3, and other scripts under -2.5.
_PLAUSIBLE, _FLUENT = NO_LANGUAGE, 0.0
_UNCERTAINTY_COST = 5.0  # nats, for a label to which the reader gives no probability
_PRIOR_LETTERS = 30  # the weight of what is expected of a font, before its own words are scored
_FEWEST_POSING, _MOST_WORDS = 8, 150
# Claims in these scripts are the glyph recogniser's to check, or say nothing of the script.
_READ_BY_GLYPH = script_codes("read_by_glyph")


class _Score(NamedTuple):
    nats: float = 0
    letters: int = 0

    def mean(self, expected: float) -> float:
        return (self.nats + expected * _PRIOR_LETTERS) / (self.letters + _PRIOR_LETTERS)


class _Group(NamedTuple):
    """The words of one font that the reader takes for one script."""

    font: int
    read: str
    claimed: str | None  # the script of their given text, unless the glyph recogniser checks that


def checked_styles(
    styles: list[str], predictions: dict[int, WordPrediction], evidence: Evidence
) -> list[str]:
    """`styles`, with the claimed script or `OTHER` for the words whose reading is not credible."""
    groups: dict[_Group, list[int]] = defaultdict(list)
    for number, claimed in enumerate(_claimed_scripts(evidence)):
        if styles[number] in scripts() and styles[number] != LATIN:
            font = evidence.font(evidence.words[number].glyphs[0])
            groups[_Group(font, styles[number], claimed)].append(number)
    scores = {
        group: _score([predictions[n] for n in numbers if n in predictions], scripts()[group.read])
        for group, numbers in groups.items()
        if group.claimed != group.read
    }
    checked = list(styles)
    for group, score in scores.items():
        if group.claimed:
            if score.mean(_PLAUSIBLE) > _FLUENT and not evidence.settings.trust_maps:
                continue
            style = group.claimed if group.claimed in scripts() else OTHER
        else:
            # A font of a few words shares the doubt that falls on the rest of its script.
            alike = (each for other, each in scores.items() if other.read == group.read)
            if score.mean(min(_total(alike).mean(0), 0)) > _PLAUSIBLE:
                continue
            style = OTHER
        for number in groups[group]:
            checked[number] = style
    return checked


def posing_as_latin(styles: list[str], telling: set[int], evidence: Evidence) -> set[int]:
    """The glyphs of a script that we do not read, which were too unclear to refute a Latin claim.

    Neither network sees Latin in their font's words, and its given text is no language.
    """
    by_font: dict[int, list[tuple[int, ...]]] = defaultdict(list)
    for word, style in zip(evidence.words, styles, strict=True):
        if style not in scripts():
            by_font[evidence.font(word.glyphs[0])].append(word.glyphs)
    posing = set()
    for words in by_font.values():
        foreign = {glyph for word in words for glyph in word if glyph in telling}
        texts = {glyph: evidence.decisions[glyph].text for word in words for glyph in word}
        latin = {glyph for glyph in foreign if texts[glyph].isalpha() and texts[glyph] <= "\xff"}
        if len(latin) >= max(_FEWEST_POSING, len(texts) / 2):
            given = ["".join(texts[glyph] for glyph in word) for word in words[:_MOST_WORDS]]
            if not fluency.is_language(given):
                posing |= foreign
    return posing - evidence.trusted


def _total(scores: Iterable[_Score]) -> _Score:
    return _Score(*map(sum, zip(*scores, strict=True)))


def _score(predictions: list[WordPrediction], script: Script) -> _Score:
    """How far the words' letters follow the language, less the reader's doubt of them."""
    words, letters, uncertainty = [], 0, 0.0
    for prediction in predictions:
        chances = prediction.chances[:, columns_of(prediction.labels, script)]
        labels, slots = ctc.best_path(chances)
        word = "".join(script.alphabet[label - 1] for label in labels)
        words.append(word[::-1] if script.right_to_left else word)
        for label, chance in zip(word, chances[slots, labels].tolist(), strict=True):
            if label in script.letters:
                letters, uncertainty = letters + 1, uncertainty + 1 - chance
    if not letters:
        return _Score()
    gain = likeliest_language(script, words, ()).gain_from_context(words)
    return _Score(gain * letters - _UNCERTAINTY_COST * uncertainty, letters)


def _claimed_scripts(evidence: Evidence) -> list[str | None]:
    """For each word, the one script that its glyphs claim, or its font if they claim none.

    Glyph ids that are written as code points wander over several scripts, and so claim none.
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
