"""Build a small corpus from the tests' typefaces and sentences, so that anyone can run a benchmark.

The files are easy: they show a change that breaks or slows reading, but not a small gain.
"""

import json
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
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(builder.bytes())
    return path
