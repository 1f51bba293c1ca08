"""A content stream's tokens as columns. A long document has millions, so none is an object."""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import chain

import numpy as np

from detofu._pdf import syntax
from detofu._values import Bools, Floats, Ints

_BLANKS = bytes.maketrans(b"[]{}\t\n\v\f\r", b" " * 9)
_ARRAY_WITH_WORDS = re.compile(rb"\[[^\[\]A-Za-z]*+[A-Za-z][^\[\]]*+\](?=\s*TJ)")
_WORD = re.compile(rb"/?[A-Za-z][^\s/\]]*+")
_NUMBER_BEFORE_WORD = re.compile(rb"(?<= )[-+.\d]++(?=[A-Za-z'\"])")
_BEGINS_NUMBER, _ENDS_WORD = np.zeros((2, 256), bool)
_BEGINS_NUMBER[list(b"+-.0123456789")] = True
_ENDS_WORD[[*range(ord("A"), ord("z") + 1), *b"*'\""]] = True
_BARRIER = b" n" * 6 + b" "  # ends a path, and leaves no operands for the next content to take
_SPACE = ord(" ")
_LONGEST_NUMBER, _LARGEST_NUMBER = 15, 1e9  # so many digits are exact in a float
_FEW, _PACKED = 64, 8  # more tokens than that are compared as integers, if they fit into one
_PLACES = np.arange(_LONGEST_NUMBER, dtype=np.uint8)[:, None]
_POWERS = 10.0 ** np.arange(_LONGEST_NUMBER + 1)
_WORTHS = _POWERS[-2::-1].copy()


class Tokens:
    """The brackets of arrays are left out, and `syntax.PIECE` stands for each of `pieces`."""

    def __init__(self, *contents: bytes) -> None:
        bares, self._pieces_of = zip(*map(_bare, contents), strict=True)
        self.pieces: list[bytes] = list(chain.from_iterable(self._pieces_of))
        self._split(bares)
        firsts, lasts = self._bytes.take(self._starts), self._bytes.take(self._ends - 1)
        if (_BEGINS_NUMBER.take(firsts) & _ENDS_WORD.take(lasts)).any():  # as in 12Tf
            self._split([_NUMBER_BEFORE_WORD.sub(rb"\g<0> ", b" " + bare) for bare in bares])

    def _split(self, bares: Sequence[bytes]) -> None:
        self._text = b" %b " % _BARRIER.join(bares) + b" " * _LONGEST_NUMBER
        self._bytes = np.frombuffer(self._text, np.uint8)
        blank, solidus = self._bytes == _SPACE, self._bytes == ord("/")
        self._starts = np.flatnonzero(~blank[1:] & (blank[:-1] | solidus[1:])) + 1
        self._ends = np.flatnonzero(~blank[:-1] & (blank[1:] | solidus[1:])) + 1
        self._lengths_of = list(map(len, bares))

    def parts(self) -> Iterator[tuple[int, int, "Tokens"]]:
        """For each of the contents: where its tokens begin and end among these, and they alone."""
        keys, offset = self.keys(), 1
        for length, pieces in zip(self._lengths_of, self._pieces_of, strict=True):
            start, end = np.searchsorted(self._starts, (offset, offset + length)).tolist()
            offset += length + len(_BARRIER)
            part, own = copy(self), slice(start, end)
            part._starts, part._ends, part._keys = self._starts[own], self._ends[own], keys[own]
            part.pieces, part._pieces_of, part._lengths_of = pieces, (pieces,), [length]
            yield start, end, part

    def __getitem__(self, place: int) -> bytes:
        return self._text[self._starts[place] : self._ends[place]]

    def at(self, places: Ints) -> list[bytes]:
        spans = map(slice, self._starts[places].tolist(), self._ends[places].tolist())
        return list(map(self._text.__getitem__, spans))

    def distinct(self, places: Ints) -> tuple[list[bytes], Ints]:
        """The different tokens at some places, as they first come, and which is at each place."""
        starts = self._starts[places]
        lengths = self._ends[places] - starts
        if len(places) > _FEW and lengths.max() <= _PACKED:
            packed = np.ndarray(len(self._text) - _PACKED, "<u8", self._text, strides=1)[starts]
            packed <<= (8 * (_PACKED - lengths)).astype(np.uint64)
            _, firsts, which = np.unique(packed, return_index=True, return_inverse=True)
            order = np.argsort(firsts)
            return self.at(places[firsts[order]]), np.argsort(order)[which]
        numbers: dict[bytes, int] = {}
        found = [numbers.setdefault(token, len(numbers)) for token in self.at(places)]
        return list(numbers), np.array(found, int)

    def keys(self) -> Ints:
        """Each token's `key`, or that of a space if it is too long for an operator."""
        return self._keys

    @cached_property
    def _keys(self) -> Ints:
        lengths = self._ends - self._starts
        seconds = self._bytes.take(self._starts + 1) * (lengths > 1)
        keys = self._bytes.take(self._starts) | seconds.astype(np.uint16) << 8
        return np.where(lengths <= 3, keys, _SPACE)

    def count(self, operator: bytes) -> int:
        return int(np.count_nonzero(self.keys() == key(operator)))

    def numbers(self, places: Ints, too_large: float = 0) -> Floats:
        """Viewers take what they can of a malformed number, and anything else for zero."""
        starts = self._starts[places]
        width = min(int((self._ends[places] - starts).max(initial=2)), _LONGEST_NUMBER)
        columns = _PLACES[:width]
        chars = self._bytes.take(starts + columns)
        digits, minus = chars - np.uint8(ord("0")), chars[0] == ord("-")
        foreign = digits > 9
        foreign[0] &= ~minus & (chars[0] != ord("+"))
        foreign[1] &= ~minus | (chars[1] != ord("-"))  # a doubled minus is still a minus
        whole = _first(foreign)
        end = _first(foreign & ((whole != columns) | (chars != ord("."))))
        digits *= (digits < 10) & (end > columns)
        # Read as one row of digits, in which the point stands as a zero.
        shifted = _WORTHS[-width:] @ digits.astype(float) / _POWERS[width - whole]
        values = 10 * shifted - 9 * np.floor(shifted)
        return np.where(values < _LARGEST_NUMBER, np.where(minus, -values, values), too_large)


def _bare(content: bytes) -> tuple[bytes, list[bytes]]:
    """With plain spaces between its tokens; and its pieces."""
    bare, pieces = syntax.without_pieces(content)
    # Viewers pass over an operator that stands inside the array of a TJ.
    bare = _ARRAY_WITH_WORDS.sub(lambda array: _WORD.sub(b" ", array[0]), bare)
    return bare.translate(_BLANKS), pieces


def key(operator: bytes) -> int:
    """Its first two bytes, which tell apart all the operators that bear on text."""
    return int.from_bytes(operator[:2], "little")


def _first(flags: Bools) -> Ints:
    """The first row that is set in each column, or else the number of rows."""
    count = len(flags)
    return count - (flags * (count - _PLACES[:count])).max(axis=0)
