"""Read a corrections file. docs/corrections.md has the format."""

import os
import re
import tomllib
from pathlib import Path
from typing import Any

from detofu._amend import shapes
from detofu._amend.corrections import Correction
from detofu._io.messages import cause
from detofu.errors import InputError

VERSION = 1
_FIELDS = {"shape": str, "text": str, "was": str, "code": int, "font": str, "note": str}
_SHAPE = re.compile(f"[0-9a-f]{{{shapes.LENGTH}}}")
_HEADER = re.compile(r"\s*\[\[\s*glyph\s*\]\]")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def load(path: str | os.PathLike[str]) -> list[Correction]:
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
    if isinstance(version, int) and version > VERSION:
        raise InputError(f"{path}: its version, {version}, needs a newer detofu")
    if version != VERSION:
        found = "it has no version" if version is None else f"its version is {version!r}"
        raise InputError(f"{path}: {found}; a corrections file begins with: version = {VERSION}")
    if table or not isinstance(entries, list):
        stray = next(iter(table), "glyph")
        raise InputError(f"{path}: {stray!r} is out of place; each entry begins with [[glyph]]")
    lines = [number for number, line in enumerate(source.split("\n"), 1) if _HEADER.match(line)]
    for index, entry in enumerate(entries):
        if fault := _fault(entry):
            line = f" (line {lines[index]})" if len(lines) == len(entries) else ""
            raise InputError(f"{path}: entry {index + 1}{line}: {fault}")
    return [Correction(**entry | {"shape": _shape(entry)}, file=str(path)) for entry in entries]


def _shape(entry: dict[str, Any]) -> str:
    return entry["shape"].strip().lower()


def _fault(entry: object) -> str | None:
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
    return "text holds a control character" if _CONTROL.search(entry["text"]) else None
