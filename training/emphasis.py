"""How much of the training time each shape gets."""

import string
from collections import Counter

import numpy as np
import opencc
import wordfreq
from numpy.typing import NDArray

from training.characters import Shape, is_han

_EVERYDAY_MARKS = "、。「」『』【】〔〕《》〈〉・ー〜○●◎□■△▲※→…—–’‘“”•×°§々〇①②③◆◇➢✓▪−±≤≥"
_LOOK_ALIKES = "0O1lI"


def emphasis(shapes: list[Shape]) -> NDArray[np.float32]:
    """Relative sampling weights. Training corrects for them, so they are not a prior."""
    rank = _frequency_ranks()
    return np.array([_weight(shape, rank) for shape in shapes], np.float32)


def _weight(shape: Shape, rank: dict[str, int]) -> float:
    if not shape.texts:
        return 120
    char = shape.texts[0]
    if shape.form or len(char) > 1:
        return 20
    if is_han(char):
        return float(np.clip(9000 / (rank.get(char, 99_999) + 400), 0.7, 12))
    if "가" <= char <= "힣":
        return float(np.clip(6000 / (rank.get(char, 99_999) + 200), 0.25, 14))
    if char in _LOOK_ALIKES:
        return 260
    if char in string.digits:
        return 170
    if char in string.ascii_letters:
        return 110
    if "а" <= char <= "я" or "α" <= char <= "ω":
        return 70
    if char in string.punctuation + _EVERYDAY_MARKS or "Α" <= char <= "я":
        return 45
    if "ぁ" <= char <= "ヶ":
        return 35
    return 12 if char <= "ſ" else 5


def _frequency_ranks() -> dict[str, int]:
    """Each character's best rank in Japanese, Korean, and Chinese of either script."""
    ranked = {}
    for language in ("ja", "ko", "zh"):
        counts: Counter[str] = Counter()
        for word, frequency in wordfreq.get_frequency_dict(language).items():
            for char in word:
                counts[char] += round(frequency * 1e9)
        ranked[language] = "".join(char for char, _ in counts.most_common())
    ranked["zh-Hant"] = "".join(map(opencc.OpenCC("s2tw").convert, ranked["zh"]))
    best: dict[str, int] = {}
    for chars in ranked.values():
        for rank, char in enumerate(chars):
            best[char] = min(rank, best.get(char, rank))
    return best
