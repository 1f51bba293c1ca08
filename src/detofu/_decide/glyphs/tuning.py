"""The weight of each kind of evidence. Training fits them, and writes them to a JSON file."""

import json
from dataclasses import dataclass
from pathlib import Path

WEIGHTS_FILE = Path(__file__).with_name("weights.json")


@dataclass(frozen=True, kw_only=True)
class Weights:
    """A weight of zero switches that evidence off."""

    shape: float
    frequency: float  # the part of a character's frequency that is a prior; context has the rest
    ideograph_frequency: float  # the same for rare ideographs and Hangul syllables
    context: float  # nats of penalty from the language model, beyond which it grows slowly
    font_metrics: float
    repertoire: float
    marks: float
    glyph_order: float
    outline: float  # nats for the text that the same outline has in a healthy font
    duplicate: float  # nats against a font's second glyph for one character


FITTED = Weights(**json.loads(WEIGHTS_FILE.read_bytes()))
