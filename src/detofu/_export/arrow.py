"""The Arrow types of the Ray stage's columns. A struct has the fields of the library's value."""

from collections.abc import Iterable, Sequence
from typing import Any

import pyarrow as pa

_TEXTS, _NUMBERS, _BOX = pa.list_(pa.string()), pa.list_(pa.int64()), pa.list_(pa.float64())


def _structs(**fields: Any) -> Any:
    return pa.list_(pa.struct(fields))


_TYPES = {
    "text": pa.large_string(),
    "pages": pa.int64(),
    "confidence": pa.float64(),
    "warnings": _TEXTS,
    "findings": _structs(
        kind=pa.string(),
        severity=pa.string(),
        font=pa.string(),
        pages=_NUMBERS,
        count=pa.int64(),
        examples=_TEXTS,
        message=pa.string(),
    ),
    "broken": pa.bool_(),
    "error": pa.string(),
    "exit_code": pa.int64(),
    "markdown": pa.large_string(),
    "sections": _structs(
        headings=_TEXTS, markdown=pa.large_string(), pages=_NUMBERS, confidence=pa.float64()
    ),
    "tables": _structs(
        rows=pa.list_(_TEXTS),
        heading_rows=pa.int64(),
        caption=pa.string(),
        unit=pa.string(),
        pages=_NUMBERS,
        number=pa.int64(),
        confidence=pa.float64(),
        cut_confidence=pa.float64(),
        cells=_structs(
            text=pa.string(),
            value=pa.float64(),
            row=pa.int64(),
            column=pa.int64(),
            row_span=pa.int64(),
            column_span=pa.int64(),
            page=pa.int64(),
            box=_BOX,
            confidence=pa.float64(),
        ),
    ),
    "pdf": pa.large_binary(),
}


def with_columns(table: Any, names: Iterable[str], rows: Sequence[dict[str, Any]]) -> Any:
    """Add columns to a table. Their types are given, as a batch of failures would imply none."""
    for name in names:
        kind = _TYPES[name]
        table = table.append_column(name, pa.array([_plain(r.get(name), kind) for r in rows], kind))
    return table


def _plain(value: Any, kind: Any) -> Any:
    """A value as the lists and dictionaries from which Arrow builds the given type."""
    if value is not None and pa.types.is_list(kind):
        return [_plain(item, kind.value_type) for item in value]
    if pa.types.is_struct(kind):
        return {field.name: _plain(getattr(value, field.name), field.type) for field in kind}
    return value
