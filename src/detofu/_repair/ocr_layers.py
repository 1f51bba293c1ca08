"""Take the garbage text out of the pages that OCR has read again."""

from collections import defaultdict

import numpy as np
import pikepdf

from detofu._pdf import syntax
from detofu._pdf.streams import decoded
from detofu._repair.edits import TemporaryEdits
from detofu._values import PageMarks


def remove_layers(edits: TemporaryEdits, pdf: pikepdf.Pdf, layers: tuple[PageMarks, ...]) -> None:
    """Empty the strings that show these marks. Each keeps its length, so other edits still fit."""
    pieces: dict[tuple[tuple[int, int], ...], set[int]] = defaultdict(set)  # by their streams
    for marks in layers:
        strings = np.unique(marks.strings[marks.strings >= 0])
        firsts = [source.first_string for source in marks.sources]
        for string, index in zip(strings, np.searchsorted(firsts, strings, "right"), strict=True):
            source = marks.sources[index - 1]
            pieces[source.streams].add(int(string) - source.first_string)
    for objgens, numbers in pieces.items():
        streams = [(s, data) for s in map(pdf.get_object, objgens) if (data := decoded(s))]
        content = bytearray(b"\n".join(data for _, data in streams))
        extents = syntax.piece_extents(syntax.without_image_data(bytes(content)))
        for start, end in map(extents.__getitem__, numbers):
            content[start:end] = b"()".ljust(end - start)
        for stream, data in streams:
            edits.set_data(stream, bytes(content[: len(data)]))
            del content[: len(data) + 1]
