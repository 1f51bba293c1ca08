"""Small pieces of what we say to people."""

from collections.abc import Sequence
from itertools import groupby

EXAMPLES = 5


def printable(message: str) -> str:
    """A font's name or text may hold anything, terminal escapes and line ends included."""
    return "".join(c if c.isprintable() or c == "\u3000" else ascii(c)[1:-1] for c in message)


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def some(examples: Sequence[str]) -> str:
    return ", ".join([*examples[:EXAMPLES], "…"] if len(examples) > EXAMPLES else examples)


def ranges(numbers: Sequence[int]) -> str:
    """As in 1-3,7."""
    steps = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = ([number for _, number in run] for _, run in steps)
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
