"""Decide all the open glyphs of a document together, since each is the others' context."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import repeat

from detofu._decide import candidates as evidence
from detofu._decide.candidates import Candidate
from detofu._decide.evidence.claims import Testimony
from detofu._decide.evidence.context import Context
from detofu._decide.evidence.font_metrics import FontMetrics
from detofu._decide.evidence.glyph_order import GlyphOrder
from detofu._decide.language.mixture import Mixture
from detofu._decide.tuning import WEIGHTS
from detofu._values import Decision, FontFacts, GlyphUse, Ints, Sightings
from detofu.values import UNREAD, Reason

_ROUNDS = 6
_IN_THE_RUNNING = 11.0  # nats behind the best option
_MOST_OPTIONS = 8
_SURE = 0.98
_RUNNERS_UP = 3


class Solver:
    def __init__(
        self,
        fonts: list[FontFacts],
        glyphs: list[GlyphUse],
        seen: Sightings,
        settled: dict[int, Decision],
    ) -> None:
        self._glyphs, self._seen, self._settled = glyphs, seen, settled
        self._members: dict[int, list[int]] = defaultdict(list)
        for number, glyph in enumerate(glyphs):
            self._members[glyph.font].append(number)
        self._options: dict[int, list[Candidate]] = {}
        for font, members in self._members.items():
            undecided = [glyph for glyph in members if glyph not in settled]
            self._options |= evidence.of_font(undecided, seen, fonts[font].vertical)
        self._scraps = {font for font, facts in enumerate(fonts) if facts.mixed_bitmaps}
        self._shares: dict[int, list[float]] = {}
        self._texts = [settled[n].text if n in settled else UNREAD for n in range(len(glyphs))]

    def decide(
        self, testimonies: dict[int, list[Testimony]], sequence: Ints, hints: tuple[str, ...]
    ) -> dict[int, Decision]:
        context = Context(sequence, [n for n, text in enumerate(self._texts) if not text.strip()])
        self._add_habits()
        self._add_same_outlines()
        self._add_language(Mixture.fit(self._plain_letters(), hints))
        self._add_language(mixture := Mixture.fit(context.samples(self._texts), hints))
        for glyph, options in self._options.items():
            evidence.add_claims(options, testimonies.get(glyph, []))
            self._options[glyph] = _contenders(options)
        self._choose_alone()
        self._add_glyph_order()

        self._add_context(context, mixture)
        return {glyph: self._decision(glyph) for glyph in self._options}

    def _plain_letters(self) -> list[str]:
        """The letters that need no context: a first hint of the languages."""
        texts = [decision.text for decision in self._settled.values()]
        texts += [
            best.text
            for best, second, *_ in self._options.values()
            if best.shape > second.shape + 2
        ]
        return [text for text in texts if text.isalpha()][:2000]

    def _add_language(self, mixture: Mixture) -> None:
        texts = list({option.text for options in self._options.values() for option in options})
        scores = zip(texts, mixture.log_probabilities(texts).tolist(), strict=True)
        priors = {text: (score, evidence.prior_of(text, score)) for text, score in scores}
        priors[UNREAD] = 0, 0
        for glyph, options in self._options.items():
            for option in options:
                option.language, option.prior = priors[option.text]
            self._texts[glyph] = max(options, key=lambda option: option.score).text

    def _add_habits(self) -> None:
        for members in self._members.values():
            if undecided := [glyph for glyph in members if glyph in self._options]:
                known = {
                    g: self._options.get(g) or [Candidate(self._texts[g], "", 0)] for g in members
                }
                habits = FontMetrics(known, self._seen.geometry)
                for glyph in undecided:
                    self._support(
                        glyph, WEIGHTS.habits, habits.supports(glyph, self._options[glyph])
                    )

    def _add_same_outlines(self) -> None:
        for group in self._seen.twins():
            known = {self._settled[glyph].text for glyph in group if glyph in self._settled}
            for glyph in filter(self._options.__contains__, group):
                # Latin o and Cyrillic о share an outline, so a text's look-alikes gain with it.
                shapes = {option.shape for option in self._options[glyph] if option.text in known}
                self._support(
                    glyph,
                    WEIGHTS.outline,
                    [o.shape in shapes for o in self._options[glyph]],
                )

    def _add_glyph_order(self) -> None:
        for members in self._members.values():
            placed = {glyph: place for glyph in members if (place := self._glyphs[glyph].place)}
            sure = (g for g in placed if g in self._settled or max(self._shares[g]) > _SURE)
            order = GlyphOrder({placed[glyph]: self._texts[glyph] for glyph in sure})
            for glyph, place in placed.items():
                if len(self._options.get(glyph, ())) > 1:
                    self._support(
                        glyph,
                        WEIGHTS.order,
                        order.supports(place, [o.text for o in self._options[glyph]]),
                    )
        self._choose_alone()

    def _add_context(self, context: Context, mixture: Mixture) -> None:
        contested = {
            glyph: [option.text for option in options]
            for glyph, options in self._options.items()
            if sum(option.text != UNREAD for option in options) > 1
        }
        neighbours = context.watch(list(contested))
        stale, assumed, objections = contested, list(self._texts), {}
        for _ in range(_ROUNDS):
            if not stale:
                break
            for glyph, fits in context.fits(stale, assumed, mixture).items():
                objections[glyph] = evidence.by_context(self._options[glyph], fits)
            self._choose_together(objections)
            # Of two neighbours only the surer moves in a round, or they would swap for ever.
            moved: set[int] = set()
            for glyph in sorted(contested, key=lambda glyph: -max(self._shares[glyph])):
                if assumed[glyph] != self._texts[glyph] and moved.isdisjoint(neighbours[glyph]):
                    assumed[glyph] = self._texts[glyph]
                    moved.add(glyph)
            stale = {g: texts for g, texts in contested.items() if moved & neighbours[g]}

    def _support(self, glyph: int, weight: float, supports: Sequence[float]) -> None:
        for option, support in zip(self._options[glyph], supports, strict=True):
            option.font += weight * support

    def _choose_alone(self) -> None:
        for glyph in self._options:
            self._choose(glyph, repeat(0))

    def _choose(self, glyph: int, adjustments: Iterable[float]) -> None:
        shares = self._shares[glyph] = evidence.probabilities(self._options[glyph], adjustments)
        self._texts[glyph] = self._options[glyph][shares.index(max(shares))].text

    def _choose_together(self, fits: dict[int, list[float]]) -> None:
        """One at a time, the least sure first, so that two glyphs do not both give way."""
        for glyph, fit in fits.items():
            self._choose(glyph, fit)
        taken: Counter[tuple[object, ...]] = Counter()
        for glyph in self._settled:
            taken[self._slot(glyph, self._texts[glyph], "")] += 1
        for glyph in self._options:
            taken.update(self._holdings(glyph))
        deterrent = math.expm1(-WEIGHTS.duplicate)
        for glyph in sorted(fits, key=lambda glyph: max(self._shares[glyph])):
            held = self._holdings(glyph)
            taken.subtract(held)
            slots = (self._slot(glyph, option.text, option.form) for option in self._options[glyph])
            crowding = (math.log1p(deterrent * min(taken[slot], 1)) for slot in slots)
            self._choose(glyph, map(sum, zip(fits[glyph], crowding, strict=True)))
            taken.update(self._holdings(glyph))

    def _holdings(self, glyph: int) -> dict[tuple[object, ...], float]:
        shares = zip(self._options[glyph], self._shares[glyph], strict=True)
        return {self._slot(glyph, option.text, option.form): share for option, share in shares}

    def _slot(self, glyph: int, text: str, form: str) -> tuple[object, ...]:
        """A font has one glyph for a character in each form and width, unless it is scraps."""
        use = self._glyphs[glyph]
        return use.font, text, form, glyph if use.font in self._scraps else use.advance > 0.9

    def _decision(self, glyph: int) -> Decision:
        options, by_text = self._options[glyph], defaultdict[str, float](float)
        for option, share in zip(options, self._shares[glyph], strict=True):
            by_text[option.text] += share
        (text, confidence), *others = sorted(by_text.items(), key=lambda pair: -pair[1])
        runners_up = tuple(other for other in others if other[0] != UNREAD)[:_RUNNERS_UP]
        if text == UNREAD:
            icon = (
                max((o for o in options if o.text == UNREAD), key=lambda o: o.score).form == "Icons"
            )
            return Decision(UNREAD, 0, Reason.ICON if icon else Reason.UNKNOWN_SHAPE, runners_up)
        chosen = max((option for option in options if option.text == text), key=lambda o: o.score)
        rivals = [o for o in options if o.text not in (text, UNREAD) and o.shape >= chosen.shape]
        by_font = all(chosen.font > rival.font + 2 for rival in rivals)
        reason = Reason.SHAPE if not rivals else Reason.FONT if by_font else Reason.CONTEXT
        return Decision(text, confidence, reason, runners_up)


def _contenders(options: list[Candidate]) -> list[Candidate]:
    ranked = sorted(options, key=lambda option: -option.score)
    best = ranked[0]
    return [
        option
        for option in ranked
        if option.score > best.score - _IN_THE_RUNNING or option.shape == best.shape
    ][:_MOST_OPTIONS]
