"""Format the parts of messages to users."""

from collections.abc import Sequence
from itertools import groupby

EXAMPLES = 5


def printable(message: str) -> str:
    """Escape control characters. Text from a PDF may hold terminal escapes or line ends."""
    return "".join(c if c.isprintable() or c == "\u3000" else ascii(c)[1:-1] for c in message)


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def some(examples: Sequence[str]) -> str:
    """List the first few examples."""
    return ", ".join([*examples[:EXAMPLES], "…"] if len(examples) > EXAMPLES else examples)


def ranges(numbers: Sequence[int]) -> str:
    """Write ascending numbers as ranges, such as 1-3,7."""
    steps = groupby(enumerate(numbers), lambda pair: pair[1] - pair[0])
    runs = ([number for _, number in run] for _, run in steps)
    return ",".join(f"{run[0]}-{run[-1]}" if len(run) > 1 else str(run[0]) for run in runs)


def cause(error: OSError) -> str:
    return (error.strerror or str(error)).lower()
