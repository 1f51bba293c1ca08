"""Edit an open PDF only for as long as it takes to save it."""

from contextlib import ExitStack

import pikepdf

Additions = list[tuple[int, bytes]]  # offsets in rising order, each with the bytes to insert there


class TemporaryEdits(ExitStack):
    """Leaving the `with` block undoes every edit, since the `Document` still uses the PDF."""

    def set_entry(
        self, holder: pikepdf.Object, key: pikepdf.Name, value: pikepdf.Object | None
    ) -> None:
        """Set an entry of a dictionary, or remove it if the value is None."""
        self.callback(_set_entry, holder, key, holder.get(key))
        _set_entry(holder, key, value)

    def set_data(self, stream: pikepdf.Object, data: bytes) -> None:
        self.callback(stream.write, stream.read_bytes(pikepdf.StreamDecodeLevel.specialized))
        stream.write(data)


def _set_entry(holder: pikepdf.Object, key: pikepdf.Name, value: pikepdf.Object | None) -> None:
    if value is not None:
        holder[key] = value
    elif key in holder:
        del holder[key]


def inserted(data: bytes, additions: Additions) -> bytes:
    parts, start = list[bytes](), 0
    for offset, code in additions:
        parts += data[start:offset], code
        start = offset
    return b"".join([*parts, data[start:]])
