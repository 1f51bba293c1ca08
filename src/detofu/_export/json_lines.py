"""Results as the bytes that are written."""

import json
import re
from collections.abc import Iterable
from dataclasses import asdict
from typing import Any

from detofu._io.messages import printable
from detofu.tables import Table

JSON_VERSION = 1
# JSON lets these through, but terminals obey the controls, and some readers end a line at the rest.
_LEFT_RAW = re.compile("[\x7f-\x9f\u2028\u2029]")


def fields(item: object, names: Iterable[str]) -> dict[str, Any]:
    return {name: getattr(item, name) for name in names}


def table_fields(table: Table) -> dict[str, Any]:
    cells = list(map(asdict, table.cells))
    return {"box": table.box, "confidence": table.confidence, "rows": table.rows, "cells": cells}


def json_line(value: object) -> bytes:
    """A file's name need not be valid Unicode."""
    line = json.dumps(value, ensure_ascii=False)
    line = _LEFT_RAW.sub(lambda found: json.dumps(found[0])[1:-1], line)
    return line.encode(errors="backslashreplace") + b"\n"


def printable_lines(lines: Iterable[str]) -> bytes:
    return "".join(f"{printable(line)}\n" for line in lines).encode()
