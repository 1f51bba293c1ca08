"""Choose among East Asian variants of a character: full or half width, and regional forms."""

import unicodedata
from collections.abc import Iterable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from detofu._decide.glyphs.document import DocumentGlyphs
from detofu._decide.texts import REGIONAL_FORMS
from detofu._language import ngrams
from detofu._scripts.properties import is_full_width, is_half_width
from detofu._values import Decision
from detofu.values import Reason

_FULL = {chr(point - 0xFEE0): chr(point) for point in range(0xFF01, 0xFF5F)}
_FULL |= dict(zip(" ¢£¬¯¦¥₩", "\u3000￠￡￢￣￤￥￦", strict=True))
_HALF = {unicodedata.normalize("NFKC", chr(point)): chr(point) for point in range(0xFF61, 0xFF9E)}
_VOICING_MARKS, _WIDEST_HALF_MARK = {"゛": "ﾞ", "゜": "ﾟ"}, 0.4  # ems, in a proportional font
_HALF |= _VOICING_MARKS

_MOST_LETTERS = 2000
_LANGUAGES = ("zh-Hant", "zh-Hans", "ja", "ko")


class Pitch(NamedTuple):
    """Whether a font's advances tell full-width and half-width characters from ordinary ones."""

    square: bool  # an advance of one em means full width, and is not just a wide W
    half_kana: bool  # an advance of half an em means half width, and is not just a narrow ト

    @classmethod
    def of(cls, glyphs: Iterable[tuple[str, float]], document_is_cjk: bool) -> "Pitch":
        inked = [(text, advance) for text, advance in glyphs if text.strip()]
        square = any(_is_cjk(text) for text, _ in inked) or (
            document_is_cjk and all(_is_on_the_grid(advance) for _, advance in inked)
        )
        kana = [advance for text, advance in inked if "ァ" <= text <= "ヶ"]
        fixed = all(_is_on_the_grid(advance) for advance in kana)
        return cls(square, fixed and any(is_half_width(advance) for advance in kana))

    def spell(self, text: str, advance: float) -> str:
        if self.square and is_full_width(advance):
            return _FULL.get(text, text)
        if text in _VOICING_MARKS and advance < _WIDEST_HALF_MARK:
            return _HALF[text]
        if self.half_kana and is_half_width(advance):
            return _HALF.get(text, text)
        return text


def at_their_widths(document: DocumentGlyphs, decisions: list[Decision]) -> list[Decision]:
    """Give each recovered character the full-width or half-width form that its advance shows."""
    if all(decision.reason is Reason.KEPT for decision in decisions):
        return decisions
    document_is_cjk = any(_is_cjk(decision.text) for decision in decisions)
    respelt = list(decisions)
    for members in document.by_font.values():
        pitch = Pitch.of(
            ((decisions[n].text, document.advance(n)) for n in members), document_is_cjk
        )
        for number in members:
            if (decision := decisions[number]).reason is not Reason.KEPT:
                text = pitch.spell(decision.text, document.advance(number))
                if text != decision.text:
                    respelt[number] = replace(decision, text=text)
    return respelt


def _is_cjk(text: str) -> bool:
    return text.isalpha() and unicodedata.east_asian_width(text[0]) == "W"


def _is_on_the_grid(advance: float) -> bool:
    return is_full_width(advance) or is_half_width(advance)


def in_regional_forms(
    document: DocumentGlyphs, decisions: list[Decision], languages: tuple[str, ...]
) -> list[Decision]:
    """Where a claimed radical may stand for 戸, 户 or 戶, let the document's language choose."""
    forms = {
        number: REGIONAL_FORMS[claim.text]
        for number, (decision, glyph) in enumerate(zip(decisions, document.glyphs, strict=True))
        if decision.reason is Reason.FONT
        for claim in (glyph.given, *glyph.hints)
        if claim and decision.text in REGIONAL_FORMS.get(claim.text, ())
    }
    if not forms:
        return decisions
    is_wide = np.array([not decision.text.isascii() for decision in decisions] + [False])
    places = np.flatnonzero(is_wide[document.sequence])[:_MOST_LETTERS]  # SPACE indexes the last
    runs = np.split(document.sequence[places], np.flatnonzero(np.diff(places) > 1) + 1)

    def spelt_in(tag: str) -> tuple[float, dict[int, str]]:
        """Score the text in one language, by words, as single ideographs favour Chinese."""
        score = ngrams.languages()[tag].log_probabilities
        own = {
            n: each[int(score(ngrams.Phrases(list(each))).argmax())] for n, each in forms.items()
        }
        words = ["".join(own.get(n, decisions[n].text) for n in run.tolist()) for run in runs]
        return float(score(ngrams.Phrases(words)).sum()), own

    tags = [tag for tag in _LANGUAGES if tag in languages] or _LANGUAGES
    _, chosen = max(map(spelt_in, tags), key=lambda scored: scored[0])
    return [replace(d, text=chosen[n]) if n in chosen else d for n, d in enumerate(decisions)]
