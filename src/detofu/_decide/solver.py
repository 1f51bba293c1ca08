"""Decide all the open glyphs of a document together, since each is the others' context."""

from collections import defaultdict
from collections.abc import Iterable
from itertools import repeat
from operator import add

from detofu._decide.candidates import Candidate, contenders, leader, probabilities
from detofu._decide.evidence import claims, context, frequency, outlines, shapes
from detofu._decide.evidence.claims import Testimony
from detofu._decide.evidence.context import Context
from detofu._decide.evidence.duplicates import Slots
from detofu._decide.evidence.font_metrics import FontMetrics
from detofu._decide.evidence.glyph_order import GlyphOrder
from detofu._decide.language.mixture import Mixture
from detofu._decide.tuning import Weights
from detofu._values import Decision, FontFacts, GlyphUse, Ints, Sightings
from detofu.values import UNREAD, Reason

_ROUNDS = 6
_SURE = 0.98
_RUNNERS_UP = 3
_CLEAR_LEAD = 2.0  # nats
_MOST_PLAIN_LETTERS = 2000


class Solver:
    def __init__(
        self,
        fonts: list[FontFacts],
        glyphs: list[GlyphUse],
        seen: Sightings,
        settled: dict[int, Decision],
        weights: Weights,
    ) -> None:
        self._fonts, self._glyphs, self._seen = fonts, glyphs, seen
        self._settled, self._weights = settled, weights
        self._members: dict[int, list[int]] = defaultdict(list)
        for number, glyph in enumerate(glyphs):
            self._members[glyph.font].append(number)
        self._open: dict[int, list[Candidate]] = {}
        for font, members in self._members.items():
            undecided = [glyph for glyph in members if glyph not in settled]
            self._open |= shapes.candidates(undecided, seen, fonts[font].vertical, weights.shape)
        self._shares: dict[int, list[float]] = {}
        self._texts = [settled[n].text if n in settled else UNREAD for n in range(len(glyphs))]

    def decide(
        self, testimonies: dict[int, list[Testimony]], sequence: Ints, hints: tuple[str, ...]
    ) -> dict[int, Decision]:
        text = Context(sequence, [n for n, text in enumerate(self._texts) if not text.strip()])
        self._add_font_metrics()
        for glyph, supports in outlines.supports(self._seen.twins(), self._settled, self._open):
            self._support(glyph, self._weights.outline, supports)
        self._add_frequency(Mixture.fit(self._plain_letters(), hints))
        self._add_frequency(mixture := Mixture.fit(text.samples(self._texts), hints))
        for glyph, candidates in self._open.items():
            self._support(glyph, 1, claims.supports(testimonies.get(glyph, []), candidates))
            self._open[glyph] = contenders(candidates)
        self._choose_alone()
        self._add_glyph_order()
        self._add_context(text, mixture)
        return {glyph: _decision(self._open[glyph], self._shares[glyph]) for glyph in self._open}

    def _plain_letters(self) -> list[str]:
        """The letters that need no context: a first hint of the languages."""
        texts = [decision.text for decision in self._settled.values()]
        texts += [
            best.text
            for best, second, *_ in self._open.values()
            if best.likelihood > second.likelihood + _CLEAR_LEAD
        ]
        return [text for text in texts if text.isalpha()][:_MOST_PLAIN_LETTERS]

    def _add_frequency(self, mixture: Mixture) -> None:
        frequency.set_priors(self._open.values(), mixture, self._weights)
        for glyph, candidates in self._open.items():
            self._texts[glyph] = leader(candidates).text

    def _add_font_metrics(self) -> None:
        for members in self._members.values():
            if undecided := [glyph for glyph in members if glyph in self._open]:
                known = {g: self._open.get(g) or [Candidate(self._texts[g])] for g in members}
                metrics = FontMetrics(known, self._seen.geometry)
                for glyph in undecided:
                    supports = metrics.supports(glyph, self._open[glyph])
                    self._support(glyph, self._weights.font_metrics, supports)

    def _add_glyph_order(self) -> None:
        for members in self._members.values():
            placed = {glyph: place for glyph in members if (place := self._glyphs[glyph].place)}
            sure = (g for g in placed if g in self._settled or self._confidence(g) > _SURE)
            order = GlyphOrder({placed[glyph]: self._texts[glyph] for glyph in sure})
            for glyph, place in placed.items():
                if len(candidates := self._open.get(glyph, [])) > 1:
                    supports = order.supports(place, [each.text for each in candidates])
                    self._support(glyph, self._weights.glyph_order, supports)
        self._choose_alone()

    def _add_context(self, text: Context, mixture: Mixture) -> None:
        contested = {
            glyph: [candidate.text for candidate in candidates]
            for glyph, candidates in self._open.items()
            if sum(candidate.text != UNREAD for candidate in candidates) > 1
        }
        neighbours = text.watch(list(contested))
        stale, assumed, objections = contested, list(self._texts), {}
        for _ in range(_ROUNDS):
            if not stale:
                break
            for glyph, fits in text.fits(stale, assumed, mixture).items():
                objections[glyph] = context.objections(
                    self._open[glyph], fits, self._weights.context
                )
            self._choose_together(objections)
            # Of two neighbours only the surer moves in a round, or they would swap for ever.
            moved: set[int] = set()
            for glyph in sorted(contested, key=self._confidence, reverse=True):
                if assumed[glyph] != self._texts[glyph] and moved.isdisjoint(neighbours[glyph]):
                    assumed[glyph] = self._texts[glyph]
                    moved.add(glyph)
            stale = {g: texts for g, texts in contested.items() if moved & neighbours[g]}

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

    def _choose_together(self, objections: dict[int, list[float]]) -> None:
        """One at a time, the least sure first, so that two glyphs do not both give way."""
        for glyph, of_context in objections.items():
            self._choose(glyph, of_context)
        slots = Slots(self._fonts, self._glyphs, self._weights.duplicate)
        for glyph in self._settled:
            slots.hold(glyph, [Candidate(self._texts[glyph])], [1])
        for glyph, candidates in self._open.items():
            slots.hold(glyph, candidates, self._shares[glyph])
        for glyph in sorted(objections, key=self._confidence):
            candidates = self._open[glyph]
            slots.release(glyph)
            self._choose(glyph, map(add, objections[glyph], slots.objections(glyph, candidates)))
            slots.hold(glyph, candidates, self._shares[glyph])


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
