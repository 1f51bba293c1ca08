"""What the names of typefaces say of their weight."""

import re
from collections import Counter
from functools import lru_cache

_HEAVY = re.compile(
    r"(?i:bold|black|heavy|demi(?!light)|simhei|黑体)|-Medi(?:Ital)?$|(?:CM|SF)(?:SS)?BX|W[6-9]\b"
    r"|[-_](?:[DE]?B|Bd\w*|H)(?:$|-)|T[BZ]I?$"
)
_NEARLY_ALL = 0.85


def is_bold(faces: Counter[str]) -> bool:
    return _bold_share(faces) > _NEARLY_ALL


def weights_differ(faces: Counter[str], others: Counter[str]) -> bool:
    """One line is bold and the other has no bold at all, as a title that runs in would leave."""
    lighter, bolder = sorted([_bold_share(faces), _bold_share(others)])
    return lighter == 0 and bolder > _NEARLY_ALL


def _bold_share(faces: Counter[str]) -> float:
    return sum(count for face, count in faces.items() if _is_heavy(face)) / faces.total()


@lru_cache(maxsize=256)
def _is_heavy(face: str) -> bool:
    return bool(_HEAVY.search(face))
