"""Build a small corpus from the tests' typefaces and sentences, so that anyone can run a benchmark.

The files are easy: they show a change that breaks or slows reading, but not a small gain.
"""

import json
import math
import random
from collections.abc import Iterator
from pathlib import Path

import pikepdf

from tests import texts
from tests.builders import Builder, broken, healthy
from tests.decide.words.passages import passage, text_of

# Each language's typeface, kind of PDF font, and text.
_DOCUMENTS = {
    "en": ("serif", "type1", texts.ENGLISH),
    "ru": ("serif", "cid-truetype", texts.RUSSIAN),
    "el": ("serif", "cff", texts.GREEK),
    "ja": ("mincho", "cid-cff", texts.JAPANESE),
    "zh": ("hei", "cid-truetype", texts.CHINESE),
    "ko": ("batang", "cid-cff", texts.KOREAN),
}
_READ_BY_WORDS = ("ar", "hi", "th")
_LONG_FILE_PAGES, _COPIES_ON_A_PAGE = 20, 20
_PASSWORD = "sample"
_WORDS = texts.ENGLISH.split()
_BOOK_PAGES, _BOOK_LINES, _WORDS_ON_A_LINE = 500, 45, 17
_MAP_WIDTH, _MAP_HEIGHT = 2384, 1684  # an A1 sheet


def build_corpus(folder: Path) -> Path:
    """Write the files and their manifest, in the layout that `corpus.entries` reads."""
    rows = []
    for kind, language, text, data in _files():
        name = f"{language}.pdf"
        (folder / kind).mkdir(parents=True, exist_ok=True)
        (folder / kind / name).write_bytes(data)
        row = {"file": name, "kind": kind, "lang": language, "expect": text.splitlines()}
        rows.append(row | ({"password": _PASSWORD} if kind == "structure" else {}))
    (folder / "manifest.jsonl").write_text("".join(f"{json.dumps(row)}\n" for row in rows), "utf-8")
    return folder


def _files() -> Iterator[tuple[str, str, str, bytes]]:
    """Each file's kind, language, true text and bytes."""
    for language, (face, font_kind, sentences) in _DOCUMENTS.items():
        text = f"{sentences}\n{texts.FIGURES}"
        yield "healthy", language, text, healthy(face, text, font_kind)
        yield "broken", language, text, broken(face, text, font_kind)
    for language in _READ_BY_WORDS:
        yield "broken", language, text_of(language), passage(language)
    builder, _ = Builder.of("serif", texts.ENGLISH, "type3")
    locked = builder.bytes(encryption=pikepdf.Encryption(user=_PASSWORD, owner=_PASSWORD))
    yield "structure", "en", texts.ENGLISH, locked


def build_long_file(path: Path) -> Path:
    """Write a healthy Japanese PDF of many full pages."""
    builder, text = Builder(), "\n".join([texts.JAPANESE] * _COPIES_ON_A_PAGE)
    font = builder.font("mincho", text).map(builder.pdf)
    for _ in range(_LONG_FILE_PAGES):
        builder.page(builder.show(font, text))
    _save(builder, path)
    return path


def book(folder: Path) -> Path:
    """A book of made-up English. It is built only if the folder lacks it."""
    if not (path := folder / f"book-{_BOOK_PAGES}-pages.pdf").exists():
        builder, chance = Builder(), random.Random(0)
        font = builder.font("serif", texts.ENGLISH).map(builder.pdf)
        for _ in range(_BOOK_PAGES):
            lines = (chance.choices(_WORDS, k=_WORDS_ON_A_LINE) for _ in range(_BOOK_LINES))
            builder.page(builder.show(font, "\n".join(map(" ".join, lines))))
        _save(builder, path)
    return path


def street_map(folder: Path, labels: int) -> Path:
    """One large page of labels, each at its own angle. It is built only if the folder lacks it."""
    if not (path := folder / f"map-{labels}-labels.pdf").exists():
        builder, chance, shown = Builder(), random.Random(0), []
        font = builder.font("serif", texts.ENGLISH).map(builder.pdf)
        for _ in range(labels):
            angle = chance.uniform(-math.pi / 2, math.pi / 2)
            cos, sin = math.cos(angle), math.sin(angle)
            x, y = chance.randrange(_MAP_WIDTH), chance.randrange(_MAP_HEIGHT)
            matrix = f"{cos:f} {sin:f} {-sin:f} {cos:f} {x} {y}"
            name = " ".join(chance.choices(_WORDS, k=2))
            shown.append(f"q {matrix} cm {builder.show(font, name, 0, 0, size=5)} Q")
        builder.page(*shown).MediaBox = [0, 0, _MAP_WIDTH, _MAP_HEIGHT]
        _save(builder, path)
    return path


def _save(builder: Builder, path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(builder.bytes())
