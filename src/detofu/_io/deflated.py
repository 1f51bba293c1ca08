"""Hold a large result compressed until it is whole, and so may be written."""

import zlib
from collections.abc import Iterable


class Deflated:
    """Bytes that are made and written piece by piece, and are never in memory all at once."""

    def __init__(self, pieces: Iterable[bytes]) -> None:
        self.compressed = [zlib.compress(piece, zlib.Z_BEST_SPEED) for piece in pieces]


Data = bytes | Deflated


def pieces(data: Data) -> Iterable[bytes]:
    return map(zlib.decompress, data.compressed) if isinstance(data, Deflated) else [data]
