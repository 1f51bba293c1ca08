"""What the reader tells apart: the styles of writing, and the labels of them all."""

from detofu._scripts.registry import LATIN, scripts
from detofu._values.words import NASTALIQ, OTHER

# How often each style is drawn. OTHER has no labels: the reader only learns to know it.
SHARES = {
    "Arab": 11, "Hebr": 3, "Deva": 9, "Beng": 7, "Taml": 3, "Telu": 7, "Thai": 3, "Tibt": 3,
    "Gujr": 6, "Guru": 3, "Orya": 6, "Knda": 7, "Mlym": 7, "Sinh": 6, "Khmr": 6, "Mymr": 5,
    "Laoo": 4, "Ethi": 8, "Armn": 3.5, "Geor": 2, LATIN: 2.5, NASTALIQ: 5, OTHER: 6,
}  # fmt: skip
# The first stands for gaps, and for the digits and punctuation that all scripts share.
STYLES = ["", *SHARES]
# The first stands for CTC's blank.
LABELS = "".join(dict.fromkeys("\0" + "".join(script.alphabet for script in scripts().values())))


def script_code(style: str) -> str:
    return {NASTALIQ: "Arab", OTHER: LATIN}.get(style, style)
