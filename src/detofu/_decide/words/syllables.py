"""Group a word's glyphs into the smallest runs that can be spelt on their own."""

from collections.abc import Sequence
from functools import lru_cache

from detofu._scripts import is_combining
from detofu._spelling import Script

_REACH = 6  # glyphs: how far a sign may be drawn from where it is typed


def syllable_starts(parts: Sequence[str], script: Script) -> list[int]:
    """A run ends where the text on either side does not depend on the other."""
    starts = [0]
    for at in range(1, len(parts)):
        before, after = "".join(parts[starts[-1] : at]), "".join(parts[at : at + _REACH])
        if before and parts[at] and _stand_apart(before, after, script):
            starts.append(at)
    return starts


@lru_cache(maxsize=1 << 14)
def _stand_apart(before: str, after: str, script: Script) -> bool:
    rest = script.text(after)
    return not is_combining(rest) and script.text(before) + rest == script.text(before + after)
