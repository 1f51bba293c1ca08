"""Made-up words in Noto faces: in scripts that we do not read, and with rare letters of ours."""

import random

from tests.builders.shaping import typeset
from tests.decide.words.passages import face


def _letters(*ranges):
    return "".join(chr(point) for first, last in ranges for point in range(first, last + 1))


# By face: its file in Debian's fonts-noto-core, and its letters.
ALPHABETS = {
    "noto-grantha": ("NotoSansGrantha-Regular.ttf", _letters((0x11315, 0x11328))),
    "noto-kannada": ("NotoSansKannada-Regular.ttf", _letters((0xC95, 0xCA8), (0xCAA, 0xCB0))),
    "noto-modi": ("NotoSansModi-Regular.ttf", _letters((0x1160E, 0x1162D))),
    "noto-tai-viet": ("NotoSansTaiViet-Regular.ttf", _letters((0xAA80, 0xAAA7))),
    "noto-telugu": ("NotoSansTelugu-Regular.ttf", _letters((0xC05, 0xC0B), (0xC12, 0xC28))),
    "noto-thai": ("NotoSansThai-Regular.ttf", _letters((0xE01, 0xE30), (0xE40, 0xE45))),
}


def made_up(name, seed=1):
    chance, letters = random.Random(seed), ALPHABETS[name][1]
    words = ["".join(chance.choices(letters, k=chance.randint(2, 6))) for _ in range(72)]
    return "\n".join(" ".join(words[at : at + 6]) for at in range(0, len(words), 6))


def printed(name, text, **options):
    return typeset(face(name), text, **options)
