"""Decide all the open glyphs of a document together, since each is the others' context."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from detofu._decide import options as evidence
from detofu._decide.claims import Testimony
from detofu._decide.context import Context
from detofu._decide.glyph_order import GlyphOrder
from detofu._decide.habits import Habits
from detofu._decide.mixture import Mixture
from detofu._decide.options import Option
from detofu.values import UNREAD, Decision, Floats, FontFacts, GlyphUse, Ints, Reason, Sightings

_ROUNDS = 4
_IN_THE_RUNNING = 11.0  # nats behind the best option
_MOST_OPTIONS = 8
_SURE = 0.98
_RUNNERS_UP = 3


class Joint:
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
        self._options: dict[int, list[Option]] = {}
        for font, members in self._members.items():
            undecided = [glyph for glyph in members if glyph not in settled]
            self._options |= evidence.of_font(undecided, seen, fonts[font].vertical)
        self._shares: dict[int, Floats] = {}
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

        contested = {
            glyph: [option.text for option in options]
            for glyph, options in self._options.items()
            if sum(option.text != UNREAD for option in options) > 1
        }
        context.watch(list(contested))
        for _ in range(_ROUNDS if contested else 0):
            before = list(self._texts)
            fits = context.fits(contested, self._texts, mixture)
            self._choose_together({g: evidence.by_context(self._options[g], fits[g]) for g in fits})
            if self._texts == before:
                break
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
        priors = dict(zip(texts, mixture.log_probabilities(texts).tolist(), strict=True))
        priors[UNREAD] = 0
        for glyph, options in self._options.items():
            for option in options:
                option.language = priors[option.text]
            self._texts[glyph] = max(options, key=lambda option: option.score).text

    def _add_habits(self) -> None:
        for members in self._members.values():
            if undecided := [glyph for glyph in members if glyph in self._options]:
                known = {
                    g: self._options.get(g) or [Option(self._texts[g], "", 0)] for g in members
                }
                habits = Habits(known, self._seen.geometry)
                for glyph in undecided:
                    self._support(
                        glyph, evidence.WEIGHTS.habits, habits.supports(glyph, self._options[glyph])
                    )

    def _add_same_outlines(self) -> None:
        for group in self._seen.twins():
            known = {self._settled[glyph].text for glyph in group if glyph in self._settled}
            for glyph in filter(self._options.__contains__, group):
                # Latin o and Cyrillic о share an outline, so a text's look-alikes gain with it.
                shapes = {option.shape for option in self._options[glyph] if option.text in known}
                self._support(
                    glyph,
                    evidence.WEIGHTS.outline,
                    [o.shape in shapes for o in self._options[glyph]],
                )

    def _add_glyph_order(self) -> None:
        for members in self._members.values():
            placed = {glyph: place for glyph in members if (place := self._glyphs[glyph].place)}
            sure = (g for g in placed if g in self._settled or self._shares[g].max() > _SURE)
            order = GlyphOrder({placed[glyph]: self._texts[glyph] for glyph in sure})
            for glyph, place in placed.items():
                if len(self._options.get(glyph, ())) > 1:
                    self._support(
                        glyph,
                        evidence.WEIGHTS.order,
                        order.supports(place, [o.text for o in self._options[glyph]]),
                    )
        self._choose_alone()

    def _support(self, glyph: int, weight: float, supports: Sequence[float]) -> None:
        for option, support in zip(self._options[glyph], supports, strict=True):
            option.font += weight * support

    def _choose_alone(self) -> None:
        for glyph in self._options:
            self._choose(glyph, 0)

    def _choose(self, glyph: int, adjustments: Floats | float) -> None:
        self._shares[glyph] = evidence.probabilities(self._options[glyph], adjustments)
        self._texts[glyph] = self._options[glyph][self._shares[glyph].argmax()].text

    def _choose_together(self, fits: dict[int, Floats]) -> None:
        """One at a time, the surest first, so that two glyphs do not both give way to the other."""
        for glyph, fit in fits.items():
            self._choose(glyph, fit)
        taken: Counter[tuple[object, ...]] = Counter()
        for glyph in self._settled:
            taken[self._slot(glyph, self._texts[glyph], "")] += 1
        for glyph in self._options:
            taken.update(self._holdings(glyph))
        for glyph in sorted(fits, key=lambda glyph: self._shares[glyph].max()):
            held = self._holdings(glyph)
            taken.subtract(held)
            slots = (self._slot(glyph, option.text, option.form) for option in self._options[glyph])
            crowding = np.array([taken[slot] for slot in slots]).clip(0, 1)
            self._choose(
                glyph, fits[glyph] + np.log1p(math.expm1(-evidence.WEIGHTS.duplicate) * crowding)
            )
            taken.update(self._holdings(glyph))

    def _holdings(self, glyph: int) -> dict[tuple[object, ...], float]:
        shares = zip(self._options[glyph], self._shares[glyph].tolist(), strict=True)
        return {self._slot(glyph, option.text, option.form): share for option, share in shares}

    def _slot(self, glyph: int, text: str, form: str) -> tuple[object, ...]:
        """A font has one glyph for a character in each form and width."""
        use = self._glyphs[glyph]
        return use.font, text, form, use.advance > 0.9

    def _decision(self, glyph: int) -> Decision:
        options, by_text = self._options[glyph], Counter[str]()
        for option, share in zip(options, self._shares[glyph].tolist(), strict=True):
            by_text[option.text] += share
        (text, confidence), *others = by_text.most_common()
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


def _contenders(options: list[Option]) -> list[Option]:
    ranked = sorted(options, key=lambda option: -option.score)
    best = ranked[0]
    return [
        option
        for option in ranked
        if option.score > best.score - _IN_THE_RUNNING or option.shape == best.shape
    ][:_MOST_OPTIONS]
