"""Tokenise content streams into arrays, since a long document has millions of tokens.

Malformed content is read as viewers read it: `--20` is -20, `12Tf` is two tokens, and an operator
inside the array of a TJ is ignored.
"""

import re
from collections.abc import Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import chain

import numpy as np

from detofu._pdf import syntax
from detofu._values import Bools, Floats, Ints
from detofu._values.columns import begins_run, run_lengths, shifted

_BLANKS = bytes.maketrans(b"[]{}\t\n\v\f\r", b" " * 9)
_ARRAY_WITH_WORDS = re.compile(rb"\[[^\[\]A-Za-z]*+[A-Za-z][^\[\]]*+\](?=\s*TJ)")
_WORD = re.compile(rb"/?[A-Za-z][^\s/\]]*+")
_NUMBER_BEFORE_WORD = re.compile(rb"(?<= )[-+.\d]++(?=[A-Za-z'\"])")
_BEGINS_NUMBER, _ENDS_WORD = np.zeros((2, 256), bool)
_BEGINS_NUMBER[list(b"+-.0123456789")] = True
_ENDS_WORD[[*range(ord("A"), ord("z") + 1), *b"*'\""]] = True
# Between two streams: it ends any path, and keeps operands from carrying over.
_BARRIER = b" n" * 6 + b" "
_SPACE = ord(" ")
_LONGEST_NUMBER, _LARGEST_NUMBER = 15, 1e9  # a float holds 15 digits exactly
# Over `_FEW` tokens of up to `_PACKED` bytes are compared as 64-bit integers.
_FEW, _PACKED = 64, 8
_OFFSETS = np.arange(_LONGEST_NUMBER, dtype=np.uint8)[:, None]
_POWERS = 10.0 ** np.arange(_LONGEST_NUMBER + 1)
_PLACE_VALUES = _POWERS[-2::-1].copy()


class Tokens:
    """The tokens of one or more streams, without the brackets of arrays.

    Each string, `<<` and `>>` is the token `syntax.PIECE`, and its bytes are in `pieces`.
    """

    def __init__(self, *contents: bytes) -> None:
        texts, self._pieces_of = zip(*map(_normalised, contents), strict=True)
        self.pieces: list[bytes] = list(chain.from_iterable(self._pieces_of))
        self._split(texts)
        firsts, lasts = self._bytes.take(self._starts), self._bytes.take(self._ends - 1)
        if (_BEGINS_NUMBER.take(firsts) & _ENDS_WORD.take(lasts)).any():  # as in 12Tf
            self._split([_NUMBER_BEFORE_WORD.sub(rb"\g<0> ", b" " + text) for text in texts])

    def _split(self, texts: Sequence[bytes]) -> None:
        self._text = b" %b " % _BARRIER.join(texts) + b" " * _LONGEST_NUMBER
        self._bytes = np.frombuffer(self._text, np.uint8)
        blank, solidus = self._bytes == _SPACE, self._bytes == ord("/")
        follows_blank = shifted(blank, True)
        self._starts = (~blank & follows_blank | solidus).nonzero()[0]
        self._ends = (~follows_blank & (blank | solidus)).nonzero()[0]
        self._lengths_of = list(map(len, texts))

    def parts(self) -> Iterator[tuple[int, int, "Tokens"]]:
        """For each stream: its start and end among all the tokens, and its own `Tokens`."""
        keys, offset = self.keys(), 1
        for length, pieces in zip(self._lengths_of, self._pieces_of, strict=True):
            start, end = self._starts.searchsorted((offset, offset + length)).tolist()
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
        """The distinct tokens at some places, in order of appearance, and each place's index."""
        starts = self._starts[places]
        lengths = self._ends[places] - starts
        repeats: Ints | int = 1
        if len(places) > _FEW and lengths.max() <= _PACKED:
            # Look only at the first of each run of equal tokens. To compare them, read eight bytes
            # at each start, and shift out those that follow the token.
            packed = np.ndarray(len(self._text) - _PACKED, "<u8", self._text, strides=1)[starts]
            firsts = begins_run(packed << (8 * (_PACKED - lengths)).view(np.uint64)).nonzero()[0]
            places, repeats = places[firsts], run_lengths(firsts, len(places))
        numbers: dict[bytes, int] = {}
        found = [numbers.setdefault(token, len(numbers)) for token in self.at(places)]
        return list(numbers), np.array(found, int).repeat(repeats)

    def keys(self) -> Ints:
        """Each token's `key`. A token too long to be an operator gets the key of a space."""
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
        """The value of each token. As in viewers, it is that of its longest valid prefix, or 0."""
        # One column for each token, and one row for each offset in it.
        starts = self._starts.take(places)
        width = min(int((self._ends.take(places) - starts).max(initial=2)), _LONGEST_NUMBER)
        offsets = _OFFSETS[:width]
        chars = self._bytes.take(starts + offsets)
        digits = chars - np.uint8(ord("0"))
        is_digit = digits <= 9

        is_negative = chars[0] == ord("-")
        is_other = ~is_digit  # neither a digit nor a leading sign
        is_other[0] &= ~is_negative & (chars[0] != ord("+"))
        is_other[1] &= ~is_negative | (chars[1] != ord("-"))  # a doubled minus is still a minus
        integer_end = _first_true(is_other)
        is_point = (offsets == integer_end) & (chars == ord("."))
        number_end = _first_true(is_other & ~is_point)
        digits *= is_digit & (offsets < number_end)

        # The point counts as a zero digit, so 12.5 first gives 12.05. Ten times that is 120.5,
        # and subtracting nine times the integer part leaves 12.5.
        as_integer = _PLACE_VALUES[-width:] @ digits.astype(float)
        with_extra_zero = as_integer / _POWERS[width - integer_end]
        magnitudes = 10 * with_extra_zero - 9 * np.floor(with_extra_zero)
        values = np.where(is_negative, -magnitudes, magnitudes)
        return np.where(magnitudes < _LARGEST_NUMBER, values, too_large)


def _normalised(content: bytes) -> tuple[bytes, list[bytes]]:
    """The content with spaces for brackets, and the strings that `without_pieces` took out."""
    text, pieces = syntax.without_pieces(content)
    # Viewers ignore an operator inside the array of a TJ.
    text = _ARRAY_WITH_WORDS.sub(lambda array: _WORD.sub(b" ", array[0]), text)
    return text.translate(_BLANKS), pieces


def key(operator: bytes) -> int:
    """An operator's first two bytes as an integer, which identifies those that matter here."""
    return int.from_bytes(operator[:2], "little")


def _first_true(flags: Bools) -> Ints:
    """The first true row of each column, or the number of rows if none is true."""
    count = len(flags)
    return count - (flags * (count - _OFFSETS[:count])).max(axis=0)
