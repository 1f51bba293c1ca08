"""From the streams of pages and forms to operations, whose names are not yet looked up."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np
import pikepdf

from detofu._content import operations as step
from detofu._content.operations import Operations
from detofu._content.tokens import Tokens
from detofu._io.batches import batches
from detofu._pdf.streams import decoded
from detofu._values import Ints

_BYTES_AT_ONCE = 300_000


class Decoded(NamedTuple):
    streams: tuple[pikepdf.Object, ...]
    content: bytes
    damaged: bool


class Parsed(NamedTuple):
    decoded: Decoded
    tokens: Tokens
    operations: Operations
    places: Ints  # of each row, among the tokens
    piece_places: Ints


def parsed(
    contents: Iterable[list[pikepdf.Object]], with_segments: bool = False
) -> Iterator[Parsed]:
    """Each content is the streams of one page or form."""
    for batch in batches(map(_decoded, contents), lambda each: len(each.content), _BYTES_AT_ONCE):
        tokens = Tokens(*(each.content for each in batch))
        operations, places, piece_places = step.parse(tokens, with_segments)
        for each, (start, end, own) in zip(batch, tokens.parts(), strict=True):
            rows = slice(*np.searchsorted(places, (start, end)))
            pieces = slice(*np.searchsorted(piece_places, (start, end)))
            yield Parsed(
                each, own, operations[rows], places[rows] - start, piece_places[pieces] - start
            )


def _decoded(streams: list[pikepdf.Object]) -> Decoded:
    data = list(map(decoded, streams))
    return Decoded(tuple(streams), b"\n".join(filter(None, data)), damaged=None in data)
