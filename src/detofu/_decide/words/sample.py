"""Choose the words to look at, so that a long document costs little more than a short one."""

from collections import Counter
from itertools import pairwise

from detofu._values.words import Word

_TYPICAL_LENGTH = 6  # glyphs


def sample(words: list[Word], per_glyph: int) -> list[int]:
    """Enough words to show each glyph so often and beside each of its neighbours.

    Words with rare glyphs come first, since the common glyphs come with them.
    """
    spread = Counter(glyph for word in words for glyph in word.glyphs)
    shown: Counter[int] = Counter()
    pairs: set[tuple[int, int]] = set()
    chosen = []

    def rarity(number: int) -> tuple[int, int]:
        glyphs = words[number].glyphs
        return min(map(spread.__getitem__, glyphs)), abs(len(glyphs) - _TYPICAL_LENGTH)

    for number in sorted(range(len(words)), key=rarity):
        glyphs = words[number].glyphs
        has_new_pair = not pairs.issuperset(pairwise(glyphs))
        if has_new_pair or any(shown[glyph] < per_glyph for glyph in glyphs):
            chosen.append(number)
            shown.update(set(glyphs))
            pairs.update(pairwise(glyphs))
    return chosen
