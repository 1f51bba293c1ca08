"""Read a corrections file. docs/corrections.md has the format."""

import json
import os
import re
import tomllib
from pathlib import Path
from typing import Any

from detofu._decide.corrections import shapes
from detofu._decide.corrections.matching import Correction, CorrectionsFile, WordCorrection
from detofu._io.messages import cause
from detofu.errors import InputError

FIRST_VERSION, VERSION_WITH_ONLY, VERSION_WITH_WORDS = _VERSIONS = 1, 2, 3
# For each kind of entry: its fields, of which the first is its key, and where users find that key.
_FIELDS: dict[str, dict[str, type]] = {
    "glyph": {
        "shape": str,
        "text": str,
        "was": str,
        "code": int,
        "font": str,
        "note": str,
        "only": str,
    },
    "word": {"key": str, "text": str, "was": str, "note": str},
}
_KEY_SOURCES = {"glyph": "detofu glyphs --json", "word": "detofu text --json"}
_NEEDED_BY_ONLY = {"was": ("was",), "code": ("font", "code")}
_VERSION_LINE = re.compile(r"""^[ \t]*["']?version["']?[ \t]*=[^#\n]*""", re.MULTILINE)
_INLINE_ARRAY = re.compile(r"""^[ \t]*["']?(?:glyph|word)["']?[ \t]*=""", re.MULTILINE)
_KEY = re.compile(f"[0-9a-f]{{{shapes.LENGTH}}}")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def load(path: str | os.PathLike[str]) -> list[CorrectionsFile]:
    try:
        source = Path(path).read_text("utf-8-sig")
        table = tomllib.loads(source)
    except OSError as error:
        raise InputError(f"{path}: {cause(error)}") from error
    except UnicodeDecodeError as error:
        raise InputError(f"{path}: a corrections file must be saved as UTF-8") from error
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path}: it is not valid TOML: {error}") from error

    version = table.pop("version", None)
    if isinstance(version, str):
        raise InputError(f"{path}: its version must be a number, without quotes")
    if isinstance(version, int) and version > _VERSIONS[-1]:
        raise InputError(f"{path}: its version, {version}, needs a newer detofu")
    if version not in _VERSIONS:
        found = "it has no version" if version is None else f"its version is {version!r}"
        raise InputError(f"{path}: {found}; a corrections file begins with: version = 1")
    for kind, entries in table.items():
        if kind not in _FIELDS or not isinstance(entries, list):
            raise InputError(
                f"{path}: {kind!r} is out of place; each entry begins with [[glyph]] or [[word]]"
            )
        for index, entry in enumerate(entries):
            if fault := _fault(kind, entry, version):
                raise InputError(f"{path}: {_place(source, kind, index, len(entries))}: {fault}")
    body = _VERSION_LINE.sub("", source, 1)
    if _INLINE_ARRAY.search(body):
        body = _respelt(table)
    glyphs = tuple(map(_correction, table.get("glyph", [])))
    words = tuple(WordCorrection(_key(e["key"]), e["text"].strip()) for e in table.get("word", []))
    return [CorrectionsFile(str(path), version, glyphs, words, body.strip())]


def _place(source: str, kind: str, index: int, count: int) -> str:
    """Name an entry by its number, and by its line if each entry of its kind has a header."""
    header = re.compile(rf"\s*\[\[\s*{kind}\s*\]\]")
    lines = [number for number, line in enumerate(source.split("\n"), 1) if header.match(line)]
    name = f"{'word entry' if kind == 'word' else 'entry'} {index + 1}"
    return f"{name} (line {lines[index]})" if len(lines) == count else name


def _correction(entry: dict[str, Any]) -> Correction:
    aims = {field: entry.get(field) for field in ("was", "code", "font", "only")}
    return Correction(_key(entry["shape"]), entry["text"], **aims)


def _respelt(table: dict[str, list[dict[str, Any]]]) -> str:
    """Rewrite inline arrays as tables with headers, since TOML lets no table be added to one."""
    lines = []
    for kind, entries in table.items():
        for entry in entries:
            lines += ["", f"[[{kind}]]"]
            lines += (f"{name} = {json.dumps(v, ensure_ascii=False)}" for name, v in entry.items())
    return "\n".join(lines).replace("\x7f", "\\u007f")


def _key(written: str) -> str:
    return written.strip().lower()


def _fault(kind: str, entry: object, version: int) -> str | None:
    if kind == "word" and version < VERSION_WITH_WORDS:
        return f"[[word]] needs version = {VERSION_WITH_WORDS}"
    if not isinstance(entry, dict):
        return "it is not a table"
    fields = _FIELDS[kind]
    for field, value in entry.items():
        if field not in fields:
            return f"{field!r} is not one of {', '.join(fields)}"
        if type(value) is not fields[field]:
            return f"{field} must be {'a whole number' if field == 'code' else 'in quotes'}"
    key = next(iter(fields))
    if missing := [field for field in (key, "text") if field not in entry]:
        return f"it has no {missing[0]}"
    if not _KEY.fullmatch(_key(entry[key])):
        return f"{key} must be {shapes.LENGTH} hexadecimal digits, from `{_KEY_SOURCES[kind]}`"
    if _CONTROL.search(entry["text"]):
        return "text holds a control character"
    if kind == "word" and not entry["text"].strip():
        return "text is empty; to leave an ornament out, give its glyph an empty text"
    return _fault_of_only(entry, version) if "only" in entry else None


def _fault_of_only(entry: dict[str, Any], version: int) -> str | None:
    if version == FIRST_VERSION:
        return f"'only' needs version = {VERSION_WITH_ONLY}"
    if entry["only"] not in _NEEDED_BY_ONLY:
        return 'only must be "was" or "code"'
    missing = [field for field in _NEEDED_BY_ONLY[entry["only"]] if field not in entry]
    return f'it has only = "{entry["only"]}", but no {missing[0]}' if missing else None
