"""What the reader tells apart: the styles of writing, and the labels of them all."""

from detofu._scripts.registry import LATIN, scripts
from detofu._values.words import NASTALIQ, OTHER

# How often each style is drawn. OTHER has no labels: the reader only learns to know it.
SHARES = {
    "Arab": 10, "Hebr": 4, "Deva": 8, "Beng": 7, "Taml": 2.5, "Telu": 7, "Thai": 3, "Tibt": 4,
    "Gujr": 6, "Guru": 2.5, "Orya": 6, "Knda": 8, "Mlym": 7, "Sinh": 7, "Khmr": 6, "Mymr": 5,
    "Laoo": 3, "Ethi": 8, "Armn": 2.5, "Geor": 1.5, LATIN: 2.5, NASTALIQ: 17, OTHER: 4,
}  # fmt: skip
# The first stands for gaps, and for the digits and punctuation that all scripts share.
STYLES = ["", *SHARES]
# The first stands for CTC's blank.
LABELS = "".join(dict.fromkeys("\0" + "".join(script.alphabet for script in scripts().values())))


def script_code(style: str) -> str:
    return {NASTALIQ: "Arab", OTHER: LATIN}.get(style, style)
