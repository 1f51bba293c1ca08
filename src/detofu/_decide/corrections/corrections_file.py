"""Read a corrections file. docs/corrections.md has the format."""

import json
import os
import re
import tomllib
from pathlib import Path
from typing import Any

from detofu._decide.corrections import shapes
from detofu._decide.corrections.matching import Correction, CorrectionsFile
from detofu._io.messages import cause
from detofu.errors import InputError

FIRST_VERSION, VERSION = 1, 2  # version 2 adds the field `only`
_FIELDS = {
    "shape": str,
    "text": str,
    "was": str,
    "code": int,
    "font": str,
    "note": str,
    "only": str,
}
_NEEDED_BY_ONLY = {"was": ("was",), "code": ("font", "code")}
_VERSION_LINE = re.compile(r"""^[ \t]*["']?version["']?[ \t]*=[^#\n]*""", re.MULTILINE)
_INLINE_ARRAY = re.compile(r"""^[ \t]*["']?glyph["']?[ \t]*=""", re.MULTILINE)
_SHAPE = re.compile(f"[0-9a-f]{{{shapes.LENGTH}}}")
_HEADER = re.compile(r"\s*\[\[\s*glyph\s*\]\]")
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

    version, entries = table.pop("version", None), table.pop("glyph", [])
    if isinstance(version, str):
        raise InputError(f"{path}: its version must be a number, without quotes")
    if isinstance(version, int) and version > VERSION:
        raise InputError(f"{path}: its version, {version}, needs a newer detofu")
    if version not in (FIRST_VERSION, VERSION):
        found = "it has no version" if version is None else f"its version is {version!r}"
        raise InputError(f"{path}: {found}; a corrections file begins with: version = 1")
    if table or not isinstance(entries, list):
        stray = next(iter(table), "glyph")
        raise InputError(f"{path}: {stray!r} is out of place; each entry begins with [[glyph]]")
    lines = [number for number, line in enumerate(source.split("\n"), 1) if _HEADER.match(line)]
    for index, entry in enumerate(entries):
        if fault := _fault(entry, version):
            line = f" (line {lines[index]})" if len(lines) == len(entries) else ""
            raise InputError(f"{path}: entry {index + 1}{line}: {fault}")
    body = _VERSION_LINE.sub("", source, 1)
    if _INLINE_ARRAY.search(body):
        body = _respelt(entries)
    return [CorrectionsFile(str(path), version, tuple(map(_correction, entries)), body.strip())]


def _correction(entry: dict[str, Any]) -> Correction:
    aims = {field: entry.get(field) for field in ("was", "code", "font", "only")}
    return Correction(_shape(entry), entry["text"], **aims)


def _respelt(entries: list[dict[str, Any]]) -> str:
    """Rewrite an inline array as [[glyph]] tables, since TOML lets no table be added to one."""
    lines = []
    for entry in entries:
        lines += ["", "[[glyph]]"]
        lines += (f"{name} = {json.dumps(v, ensure_ascii=False)}" for name, v in entry.items())
    return "\n".join(lines).replace("\x7f", "\\u007f")


def _shape(entry: dict[str, Any]) -> str:
    return entry["shape"].strip().lower()


def _fault(entry: object, version: int) -> str | None:
    if not isinstance(entry, dict):
        return "it is not a table"
    for field, value in entry.items():
        if field not in _FIELDS:
            return f"{field!r} is not one of {', '.join(_FIELDS)}"
        if type(value) is not _FIELDS[field]:
            return f"{field} must be {'a whole number' if field == 'code' else 'in quotes'}"
    if missing := [field for field in ("shape", "text") if field not in entry]:
        return f"it has no {missing[0]}"
    if not _SHAPE.fullmatch(_shape(entry)):
        return f"shape must be {shapes.LENGTH} hexadecimal digits, from `detofu glyphs --json`"
    if _CONTROL.search(entry["text"]):
        return "text holds a control character"
    return _fault_of_only(entry, version) if "only" in entry else None


def _fault_of_only(entry: dict[str, Any], version: int) -> str | None:
    if version == FIRST_VERSION:
        return f"'only' needs version = {VERSION}"
    if entry["only"] not in _NEEDED_BY_ONLY:
        return 'only must be "was" or "code"'
    missing = [field for field in _NEEDED_BY_ONLY[entry["only"]] if field not in entry]
    return f'it has only = "{entry["only"]}", but no {missing[0]}' if missing else None
