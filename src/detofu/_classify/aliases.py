"""Texts that a typeface may rightly draw with another text's shape."""

import unicodedata
from functools import cache

# Each group is drawn alike in some typefaces, or is mapped at will by producers.
_ALIKE = (
    "-‐‑‒–—―−─━ーｰ一_\u00ad⎯﹣ '‘’′`´ʼʹ΄ \"“”″〝〞〟˝¨ ·•∙⋅‧⦁・●◦。. ○◯〇Oo0°º˚◦ ~〜∼˜≈ |∣lI1Ⅰǀ丨│┃ "
    "\\¥₩∖ <〈⟨‹く >〉⟩› «《≪ »》≫ …⋯‥ ‖∥ *∗＊⋆✳ ^ˆ∧ ¯‾ˉ_ ,‚、¸ :∶ /⁄∕ ×xX✕✖ μµ Δ∆△ Ω\u2126 "
    "φϕ εϵ∈ θϑ ρϱ Σ∑ Π∏ ∅Øø⌀ □口☐◻❑❒ ■▪◼ ◇◊⋄ ◆♦ ▶►▸ ▷▹ gɡ aɑα kκк K\u212aК ßβ ≤≦⩽ ≥≧⩾"
).split(" ")


@cache
def drawn_as(text: str) -> frozenset[str]:
    """The text, its plain and its other-case forms, its look-alikes, and its script's name."""
    plain = unicodedata.normalize("NFKC", text).strip() or text
    variants = {text, plain, plain.upper(), plain.lower()}
    variants |= {char for group in _ALIKE if not variants.isdisjoint(group) for char in group}
    script = unicodedata.name(plain[0], "").partition(" ")[0]
    return frozenset({*variants, script.title()})
