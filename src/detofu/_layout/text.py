"""Spell clusters out as lines of text."""

import re
from collections.abc import Iterable

import numpy as np

from detofu._layout import spacing
from detofu._layout.clusters import Clusters
from detofu._layout.replacements import CONTROLS
from detofu._values import Bools, Ints, Texts
from detofu.values import UNREAD

_SEPARATORS = np.array(["", " ", "\n", "\n"], object)
_SPLIT_WORD = re.compile(r"(?<=[^\W\d_]{2})[-‐\u00ad]\n *([^\W\d_]\S*) *\n?")


def lines(clusters: Clusters) -> list[str]:
    return _joined(clusters.texts, clusters.lines, clusters.spaced)


def spell(clusters: Clusters, rows: Ints) -> list[str]:
    """What is left out between two clusters of a line becomes a space."""
    spaced = clusters.spaced[rows]
    spaced[1:] |= (np.diff(rows) > 1) & ~clusters.blank[rows[1:]] & ~clusters.blank[rows[:-1]]
    spelt = _joined(clusters.texts[rows], clusters.lines[rows], spaced)
    return list(filter(None, map(str.strip, spelt)))


def finish(lines: list[str], notes: Iterable[str], dehyphenate: bool) -> str:
    """A page's text. Its notes are the field values and comments that it does not draw."""
    printable = (CONTROLS.sub(UNREAD, note) for note in notes)
    text = "".join(f"{line.rstrip()}\n" for line in (*lines, *printable) if line.strip())
    text = text.replace("\u00ad\n", "-\n")
    return _SPLIT_WORD.sub(_rejoin, text) if dehyphenate else text


def _joined(texts: Texts, lines: Ints, spaced: Bools) -> list[str]:
    parts = [""] * (2 * len(texts))
    parts[::2] = _SEPARATORS[2 * spacing.line_starts(lines) + spaced].tolist()
    parts[1::2] = texts.tolist()
    return "".join(parts).split("\n")[1:]


def _rejoin(split: re.Match[str]) -> str:
    """Bring the rest of the word up. The hyphen of a name such as Baden-Württemberg stays."""
    rest = split[1]
    inside_word = rest[0].islower() or split.string[split.start() - 1].isupper()
    return f"{'' if inside_word else '-'}{rest}\n"
