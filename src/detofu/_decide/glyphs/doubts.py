"""Lower the confidence in readings that only seem sure: O or 0, l or 1, and rare characters.

The language model is sure that a number has only digits, and the classifier that a wide oval is a
letter. A part number can prove either wrong, and there a silent error costs most. So the confidence
is capped, which brings a warning, if the font has no glyph for the rival reading and:

- an O, l or I stands only among digits, or
- a 0 is not as wide as the other digits, looks more like O, or is a rare plain oval in a monospaced
  font.
"""

import re
from dataclasses import replace
from typing import NamedTuple

from detofu._decide.glyphs.candidates import Candidate
from detofu._decide.glyphs.evidence.context import SLOT
from detofu._scripts.properties import is_ideographic
from detofu._values import Decision

RIVALS = {"0": "O", "O": "0", "l": "1", "I": "1", "1": "I"}

_UNSETTLED = 0.8  # the highest confidence in such a reading
# A true O seldom looks this much more like 0, in log likelihood: in a proportional font, and in a
# monospaced one.
_CLEAR_ZERO, _MARKED_ZERO = 3.0, 3.5
# nats against a digit that are tolerated, since a true zero is often a little wide
_OFF_WIDTH = 0.25
_FEW_PLACES = 3
# a rare character needs this lead over a common one, since 1 may fit ↿ slightly better
_LEAD_OVER_COMMON = 4.0
_BY_A_DIGIT = re.compile(f"[0-9]{SLOT}|{SLOT}[0-9]")
_WITHIN_DIGITS = re.compile(f"[0-9]{SLOT}")


class Circumstances(NamedTuple):
    places: list[str]  # the text around each occurrence, with SLOT for the glyph
    has_rival: bool  # another glyph of the font has the other reading
    by_digit_width: float  # the support, in nats, that the glyph's width gives to a digit
    monospaced: bool


def tempered(decision: Decision, candidates: list[Candidate], around: Circumstances) -> Decision:
    if decision.confidence <= _UNSETTLED or not _is_unsettled(decision.text, candidates, around):
        return decision
    rival, shares = RIVALS[decision.text], dict(decision.runners_up)
    share = shares.pop(rival, 0) + decision.confidence - _UNSETTLED
    return replace(decision, confidence=_UNSETTLED, runners_up=((rival, share), *shares.items()))


def beside_rare(decision: Decision, rare: str, lead: float) -> Decision:
    """Halve the confidence if a rare character such as ƀ, which is never read, fits better.

    `lead` is the rare character's log likelihood less that of the first guess.
    """
    is_common = decision.text.isascii() or is_ideographic(decision.text[0])
    if is_common and lead < _LEAD_OVER_COMMON:
        return decision
    halved = ((text, share / 2) for text, share in decision.runners_up)
    return replace(decision, confidence=decision.confidence / 2, runners_up=((rare, 0.5), *halved))


def _is_unsettled(text: str, candidates: list[Candidate], around: Circumstances) -> bool:
    likelihoods = {each.text: each.likelihood for each in candidates if not each.form}
    if around.has_rival or not {text, RIVALS[text]} <= likelihoods.keys():
        return False
    if text.isalpha():
        only_by_digits = all(map(_BY_A_DIGIT.search, around.places))
        return only_by_digits and any(map(_WITHIN_DIGITS.search, around.places))
    lead = likelihoods[text] - likelihoods[RIVALS[text]]
    if text == "0" and around.monospaced:
        return lead < _MARKED_ZERO and len(around.places) <= _FEW_PLACES
    if text == "0" and around.by_digit_width < -_OFF_WIDTH:
        return lead < _CLEAR_ZERO
    return lead < 0 and around.by_digit_width <= 0
