"""Encode the commands' results as lines of JSON or of text. docs/json.md has the formats."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import Any

from detofu._io.messages import printable
from detofu.tables import Table
from detofu.values import Finding

_VERSION = 1
# JSON allows these unescaped, but terminals obey the controls and some readers split lines at them.
_UNSAFE_CHARACTERS = re.compile("[\x7f-\x9f\u2028\u2029]")


def fields(item: object, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(item, name) for name in names}


def table_fields(table: Table) -> dict[str, Any]:
    names = "box confidence cut_confidence continues heading_rows caption unit rows".split()
    return fields(table, names) | {"cells": list(map(asdict, table.cells))}


def finding_fields(findings: Sequence[Finding], warnings: Sequence[str] = ()) -> dict[str, Any]:
    """The findings as sentences, after a command's own `warnings`, and as objects."""
    return {
        "warnings": [*warnings, *(finding.message for finding in findings)],
        "findings": list(map(asdict, findings)),
    }


def json_result(file: str, **members: object) -> bytes:
    """One file's result, which begins with the format's version and the file's name."""
    return b"".join(json_pieces(file, **members))


def json_pieces(file: str, **members: object) -> Iterator[bytes]:
    """The same in pieces. A member that is an iterator becomes an array, one item at a time."""
    yield b'{"version": %d, "file": %b' % (_VERSION, _encoded(file))
    for name, value in members.items():
        yield b", %b: " % _encoded(name)
        if isinstance(value, Iterator):
            yield b"["
            for index, item in enumerate(value):
                yield (b", " if index else b"") + _encoded(item)
            yield b"]"
        else:
            yield _encoded(value)
    yield b"}\n"


def _encoded(value: object) -> bytes:
    """Encode a value, escaping the lone surrogates that a file's name may hold."""
    line = json.dumps(value, ensure_ascii=False, check_circular=False)
    if not line.isascii() or "\x7f" in line:  # these tests are far quicker than the search
        line = _UNSAFE_CHARACTERS.sub(lambda found: json.dumps(found[0])[1:-1], line)
    return line.encode(errors="backslashreplace")


def printable_lines(lines: Iterable[str]) -> bytes:
    return "".join(f"{printable(line)}\n" for line in lines).encode()
