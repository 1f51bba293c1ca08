"""How far each kind of evidence is believed. The benchmarks' `fit` measures it."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class Weights:
    shape: float = 1.25
    # A character's frequency counts in part as a prior, and for the rest as context does.
    frequency: float = 0.55
    ideograph_frequency: float = 0.7  # within thousands of characters, the rare ones are very rare
    context: float = 2.25  # nats up to which the language model is taken at its word
    font_metrics: float = 1.0
    repertoire: float = 1.0
    marks: float = 1.0
    glyph_order: float = 1.0
    outline: float = 7.0  # nats for the text that the same drawing has in a sound font
    duplicate: float = 6.5  # nats against a second glyph for a character


FITTED = Weights()
