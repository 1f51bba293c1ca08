"""Decide all the open glyphs of a document together, since each is context for the others.

Each candidate text adds up log probabilities from the modules in `evidence`. "None of the known
characters" is a candidate too. The winner's probability is the glyph's confidence.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from itertools import repeat
from operator import add
from statistics import mode

from detofu._decide.glyphs import doubts
from detofu._decide.glyphs.candidates import Candidate, contenders, leader, probabilities
from detofu._decide.glyphs.document import DocumentGlyphs
from detofu._decide.glyphs.evidence import claims, context, shapes
from detofu._decide.glyphs.evidence.claims import MappingPosterior
from detofu._decide.glyphs.evidence.context import Surroundings
from detofu._decide.glyphs.evidence.duplicates import Duplicates
from detofu._decide.glyphs.evidence.font_metrics import FontMetrics
from detofu._decide.glyphs.evidence.glyph_order import GlyphIdOrder
from detofu._decide.glyphs.evidence.marks import Marks
from detofu._decide.glyphs.evidence.repertoire import Repertoire, stray_scripts
from detofu._decide.glyphs.tuning import Weights
from detofu._language.mixture import Mixture
from detofu._values import Decision
from detofu.values import UNREAD, Reason

_ROUNDS = 6
_SURE = 0.98  # the least confidence of a glyph from which the glyph order is inferred
_RUNNERS_UP = 3
_CLEAR_LEAD, _OBVIOUS_LEAD = 2.0, 8.0  # nats
_MOST_PLAIN_LETTERS = 2000


class GlyphSolver:
    def __init__(
        self, document: DocumentGlyphs, settled: dict[int, Decision], weights: Weights
    ) -> None:
        fonts, glyphs, predictions = document.fonts, document.glyphs, document.predictions
        self._fonts, self._glyphs, self._predictions = fonts, glyphs, predictions
        self._document, self._members = document, document.by_font
        self._settled, self._weights = settled, weights
        self._guesses = {n: predictions.guesses(n) for n in range(len(glyphs)) if n not in settled}
        self._open: dict[int, list[Candidate]] = {}
        for font in self._members:
            self._open |= self._candidates(font)
        self._readings = {n: [Candidate(decision.text)] for n, decision in settled.items()}
        self._readings |= self._open
        self._metrics = cache(lambda font: FontMetrics(self._of_font(font), predictions.geometry))
        self._shares: dict[int, list[float]] = {}
        self._obvious: dict[int, Decision] = {}
        self._texts = [settled[n].text if n in settled else UNREAD for n in range(len(glyphs))]

    def decide(
        self, posteriors: dict[int, list[MappingPosterior]], hints: tuple[str, ...]
    ) -> dict[int, Decision]:
        first_guesses = [self._readings[n][0].text for n in range(len(self._glyphs))]
        text = Surroundings(self._document.sequence, first_guesses)
        mixture = Mixture.fit(self._plain_letters(), hints)
        self._set_priors(self._open, mixture)
        self._look_closer(mixture)
        for glyph, candidates in self._open.items():
            if claimed := posteriors.get(glyph):
                self._support(glyph, 1, claims.supports(claimed, candidates))
        if self._settled:
            for glyph, supports in shapes.outline_supports(
                self._predictions.twins(), self._settled, self._open
            ):
                self._support(glyph, self._weights.outline, supports)
        self._set_aside_the_obvious()
        self._add_font_evidence(text)
        for glyph, candidates in self._open.items():
            self._texts[glyph] = leader(candidates).text
        mixture = Mixture.fit(text.samples(self._texts), hints)
        self._set_priors(self._open, mixture)
        self._open = {glyph: contenders(candidates) for glyph, candidates in self._open.items()}
        self._choose_alone()
        self._add_glyph_order()
        self._add_context(text, mixture)
        return self._obvious | {glyph: self._decision(glyph, text) for glyph in self._open}

    def _candidates(self, font: int) -> dict[int, list[Candidate]]:
        guesses = {n: self._guesses[n] for n in self._members[font] if n in self._guesses}
        vague, vertical = self._predictions.thresholds.vague, self._fonts[font].vertical
        return shapes.candidates(guesses, vague, vertical, self._weights.shape)

    def _set_priors(self, glyphs: dict[int, list[Candidate]], mixture: Mixture) -> None:
        """Set the priors. Rarity is no evidence in a font that supplies rare ideographs."""
        context.set_priors(glyphs.values(), mixture, self._weights)
        fonts = [font for font, info in enumerate(self._fonts) if info.supplementary]
        if rare := [glyphs[g] for f in fonts for g in self._members[f] if g in glyphs]:
            context.set_priors(rare, mixture, replace(self._weights, ideograph_frequency=0))

    def _look_closer(self, mixture: Mixture) -> None:
        """The quick network's reading of a glyph stands only if it is obvious in this language."""
        contested = [glyph for glyph, own in self._open.items() if _lead(own) <= _OBVIOUS_LEAD]
        if not (closer := self._predictions.closer_guesses(contested)):
            return
        self._guesses |= closer
        new: dict[int, list[Candidate]] = {}
        for font in {self._glyphs[glyph].font for glyph in closer}:
            new |= {glyph: own for glyph, own in self._candidates(font).items() if glyph in closer}
        self._set_priors(new, mixture)
        self._open |= new
        self._readings |= new

    def _set_aside_the_obvious(self) -> None:
        """Settle each clear drawing whose lead is more than further evidence could overcome."""
        for glyph, candidates in list(self._open.items()):
            first = candidates[0]
            if first.form or first.likelihood < self._predictions.thresholds.clear:
                continue
            if (lead := _lead(candidates)) > _OBVIOUS_LEAD:
                self._obvious[glyph] = Decision(first.text, 1 - math.exp(-lead), Reason.SHAPE)
                self._texts[glyph], self._readings[glyph] = first.text, [first]
                del self._open[glyph]

    def _decision(self, glyph: int, text: Surroundings) -> Decision:
        decision = _decision(self._open[glyph], self._shares[glyph])
        if not (rival := doubts.RIVALS.get(decision.text)):
            return decision
        font = self._glyphs[glyph].font
        around = doubts.Circumstances(
            places=text.places(glyph, self._texts),
            has_rival=any(self._texts[other] == rival for other in self._members[font]),
            by_digit_width=self._metrics(font).by_digit_width(glyph),
            monospaced=self._metrics(font).is_monospaced,
        )
        return doubts.tempered(decision, self._readings[glyph], around)

    def _plain_letters(self) -> list[str]:
        """The letters that are clear without context. They give a first guess at the languages."""
        texts = [decision.text for decision in self._settled.values()]
        texts += [
            best.text
            for best, second, *_ in self._open.values()
            if best.likelihood > second.likelihood + _CLEAR_LEAD
        ]
        return [text for text in texts if text.isalpha()][:_MOST_PLAIN_LETTERS]

    def _add_font_evidence(self, text: Surroundings) -> None:
        geometry, weights = self._predictions.geometry, self._weights
        fonts = {font: self._of_font(font) for font in self._members}
        repertoires = {font: Repertoire(glyphs) for font, glyphs in fonts.items()}
        strays = stray_scripts(list(repertoires.values()))
        marks = Marks(self._readings, geometry, text, self._document.overlaid)
        for font, glyphs in fonts.items():
            if not (undecided := [glyph for glyph in glyphs if glyph in self._open]):
                continue
            repertoire, metrics = repertoires[font], self._metrics(font)
            if metrics.lacks_heights and len(around := text.beside(list(glyphs))):
                host = mode(self._glyphs[n].font for n in around)
                metrics.borrow_heights(self._metrics(host), self._scale(font) / self._scale(host))
            for glyph in undecided:
                own = self._open[glyph]
                self._support(glyph, weights.font_metrics, metrics.supports(glyph, own))
                self._support(glyph, weights.repertoire, repertoire.supports(glyph, own, strays))
                self._support(glyph, weights.marks, marks.supports(glyph, own, repertoire))

    def _add_glyph_order(self) -> None:
        for members in self._members.values():
            placed = {glyph: place for glyph in members if (place := self._glyphs[glyph].place)}
            if all(len(self._open.get(glyph, ())) < 2 for glyph in placed):
                continue
            sure = (g for g in placed if g not in self._open or self._confidence(g) > _SURE)
            order = GlyphIdOrder({placed[glyph]: self._texts[glyph] for glyph in sure})
            for glyph, place in placed.items():
                if len(candidates := self._open.get(glyph, [])) > 1:
                    supports = order.supports(place, [each.text for each in candidates])
                    self._support(glyph, self._weights.glyph_order, supports)
        self._choose_alone()

    def _add_context(self, text: Surroundings, mixture: Mixture) -> None:
        contested = {
            glyph: [candidate.text for candidate in candidates]
            for glyph, candidates in self._open.items()
            if sum(candidate.text != UNREAD for candidate in candidates) > 1
        }
        duplicates = Duplicates(
            self._fonts, self._glyphs, self._readings | self._open, self._weights.duplicate
        )
        neighbours = text.watch(list(contested))
        stale, assumed, penalties = contested, list(self._texts), {}
        for _ in range(_ROUNDS):
            if not stale:
                break
            for glyph, fits in text.fits(stale, assumed, mixture).items():
                penalties[glyph] = context.penalties(self._open[glyph], fits, self._weights.context)
            self._choose_together(penalties, duplicates)
            # Of two neighbours only the surer changes in a round, or they might oscillate.
            moved: set[int] = set()
            for glyph in sorted(contested, key=self._confidence, reverse=True):
                if assumed[glyph] != self._texts[glyph] and moved.isdisjoint(neighbours[glyph]):
                    assumed[glyph] = self._texts[glyph]
                    moved.add(glyph)
            stale = {g: texts for g, texts in contested.items() if moved & neighbours[g]}

    def _scale(self, font: int) -> float:
        """The factor by which the classifier enlarged a font whose glyphs are small for its em."""
        members = self._members[font]
        drawn = sum(self._glyphs[glyph].advance for glyph in members)
        enlarged = float(self._predictions.geometry[members, 4].sum())
        return enlarged / drawn if drawn and enlarged and not self._fonts[font].type3 else 1

    def _of_font(self, font: int) -> dict[int, list[Candidate]]:
        return {glyph: self._readings[glyph] for glyph in self._members[font]}

    def _support(self, glyph: int, weight: float, supports: Iterable[float]) -> None:
        for candidate, support in zip(self._open[glyph], supports, strict=True):
            candidate.font += weight * support

    def _confidence(self, glyph: int) -> float:
        return max(self._shares[glyph])

    def _choose(self, glyph: int, adjustments: Iterable[float]) -> None:
        shares = self._shares[glyph] = probabilities(self._open[glyph], adjustments)
        self._texts[glyph] = self._open[glyph][shares.index(max(shares))].text

    def _choose_alone(self) -> None:
        for glyph in self._open:
            self._choose(glyph, repeat(0))

    def _choose_together(self, penalties: dict[int, list[float]], duplicates: Duplicates) -> None:
        for glyph, of_context in penalties.items():
            self._choose(glyph, of_context)
        for glyph, of_rivals in duplicates.penalties(self._shares).items():
            if glyph in penalties:
                self._choose(glyph, map(add, penalties[glyph], of_rivals))


def _lead(candidates: list[Candidate]) -> float:
    """By how much the classifier's first guess outscores the other candidates."""
    return candidates[0].score - max([each.score for each in candidates[1:]])


def _decision(candidates: list[Candidate], shares: list[float]) -> Decision:
    by_text = defaultdict[str, float](float)
    for candidate, share in zip(candidates, shares, strict=True):
        by_text[candidate.text] += share
    (text, confidence), *others = sorted(by_text.items(), key=lambda pair: -pair[1])
    runners_up = tuple(other for other in others if other[0] != UNREAD)[:_RUNNERS_UP]
    chosen = leader(candidate for candidate in candidates if candidate.text == text)
    if text == UNREAD:
        reason = Reason.ICON if chosen.form == shapes.ICONS else Reason.UNKNOWN_SHAPE
        return Decision(UNREAD, 0, reason, runners_up)
    return Decision(text, confidence, _reason(chosen, candidates), runners_up)


def _reason(chosen: Candidate, candidates: list[Candidate]) -> Reason:
    others = (each for each in candidates if each.text not in (chosen.text, UNREAD))
    rivals = [other for other in others if other.shape >= chosen.shape]
    if not rivals:
        return Reason.SHAPE
    if all(chosen.font > rival.font + _CLEAR_LEAD for rival in rivals):
        return Reason.FONT
    return Reason.CONTEXT
