"""A PDF's objects by their numbers, which pikepdf's list of them does not follow."""

from collections.abc import Iterator, Mapping
from typing import Any

import pikepdf


class Objects(Mapping[int, Any]):
    def __init__(self, pdf: pikepdf.Pdf) -> None:
        self._pdf = pdf
        self._generations = dict(sorted(pdf.get_xref_table()))

    def __repr__(self) -> str:
        return f"<{len(self)} objects, by number>"

    def __getitem__(self, number: int) -> Any:
        return self._pdf.get_object(number, self._generations[number])

    def __iter__(self) -> Iterator[int]:
        return iter(self._generations)

    def __len__(self) -> int:
        return len(self._generations)
