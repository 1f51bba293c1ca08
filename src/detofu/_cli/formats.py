"""Results as the bytes that are written."""

import json
from collections.abc import Iterable
from typing import Any

from detofu._io.messages import printable

JSON_VERSION = 1


def fields(item: object, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(item, name) for name in names}


def json_line(value: object) -> bytes:
    """A file's name need not be valid Unicode."""
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace") + b"\n"


def printable_lines(lines: Iterable[str]) -> bytes:
    return "".join(f"{printable(line)}\n" for line in lines).encode()
