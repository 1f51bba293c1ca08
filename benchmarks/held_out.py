"""Documents typeset in the families that training never sees, from text that it never reads."""

import random
import string
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import opencc
from lxml import html

from tests.builders import Builder, face
from training import sources

# Each language's edition of the Debian Installation Guide, and the faces that it is set in.
_EDITIONS = {"ja": "ja", "zh-Hans": "zh_CN", "zh-Hant": "zh_CN", "ko": "ko", "ru": "ru", "el": "el",
             "en": "en", "de": "de", "fr": "fr", "cs": "cs"}  # fmt: skip
_ALPHABETS = {"ru": "ж", "el": "λ"}
_LENGTHS = (60, 300, 1200, 3000)
_NUMBERS = ("{:,}", "{}", "({})", "{}%", "-{}", "{}.5", "0.{}")
# In a part number, each of these is a random capital, digit or look-alike.
_CODE_PATTERNS = ("AA-999", "A9 9999", "AAA 9999", "9?99-9?9", "A?9?-99", "AA", "AAA", "No. 9")
_CODE_CHARACTERS = {"A": string.ascii_uppercase + "IO", "9": string.digits, "?": "OI01"}


@dataclass(frozen=True)
class Sample:
    language: str
    data: bytes
    truth: dict[tuple[str, int], str]  # by font resource and code


def samples(work: Path, per_language: int, seed: int) -> Iterator[Sample]:
    held_out = [each for each in sources.faces(work) if each.held_out]
    for language in _EDITIONS:
        chance, paragraphs = random.Random(f"{seed} {language}"), _paragraphs(language, work)
        national = [face(each.path) for each in held_out if each.language == language]
        letter = ord(_ALPHABETS.get(language, "č"))
        alphabetic = [face(each.path) for each in held_out if not each.language]
        faces = national or [each for each in alphabetic if letter in each.names]
        for number in range(per_language):
            start = chance.randrange(len(paragraphs) - 60)
            body = " ".join(paragraphs[start : start + 50])[: _LENGTHS[number % len(_LENGTHS)]]
            heading = chance.choice(paragraphs)[: chance.randrange(8, 30)]
            heading = heading.upper() if chance.random() < 0.3 else heading
            # Nothing tells a Latin part number from one in the same letters of another alphabet.
            codes = "" if language in _ALPHABETS else _codes(chance)
            parts = [heading, f"{body} {codes}", _table(chance)]
            yield _typeset(language, [(chance.choice(faces), part) for part in parts], chance)


def _paragraphs(language: str, work: Path) -> list[str]:
    guide = sources.debian("installation-guide-amd64", work) / "usr/share/doc"
    pages = sorted((guide / "installation-guide-amd64" / _EDITIONS[language]).glob("ch*.html"))
    elements = (p for page in pages for p in html.fromstring(page.read_bytes()).xpath("//p"))
    texts = [" ".join(element.text_content().split()) for element in elements]
    if language == "zh-Hant":
        texts = list(map(opencc.OpenCC("s2tw").convert, texts))
    return [text for text in texts if len(text) > 30 and (language == "en" or not text.isascii())]


def _table(chance: random.Random) -> str:
    cells = range(chance.choice((2, 6, 30)))
    return " ".join(chance.choice(_NUMBERS).format(int(10 ** chance.uniform(0, 6))) for _ in cells)


def _codes(chance: random.Random) -> str:
    patterns = " ".join(chance.choices(_CODE_PATTERNS, k=chance.choice((0, 1, 4))))
    return "".join(chance.choice(_CODE_CHARACTERS.get(char, char)) for char in patterns)


def _typeset(language: str, parts: list[tuple], chance: random.Random) -> Sample:
    builder, contents, truth, y = Builder(), [], {}, 780
    for typeface, part in parts:
        text = "".join(c for c in unicodedata.normalize("NFC", part) if ord(c) in typeface.names)
        lines = [text[at : at + 90] for at in range(0, len(text), 90)]
        font = builder.font(typeface, text, seed=chance.randrange(1000))
        contents.append(builder.show(font, "\n".join(lines), y=y, size=6))
        truth |= {(font.resource[1:], int.from_bytes(code)): c for c, code in font.codes.items()}
        y -= 10 * (len(lines) + 1)
    builder.page(*contents)
    return Sample(language, builder.bytes(), truth)
