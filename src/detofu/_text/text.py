"""Join clusters into lines of text."""

import re
from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from detofu._lines import spacing
from detofu._text.clusters import Clusters
from detofu._text.replacements import CONTROLS
from detofu._text.styles import Markup, StyledText
from detofu._values import Bools, Ints, Texts
from detofu.values import UNREAD

_SEPARATORS = np.array(["", " ", "\n", "\n"], object)  # indexed by 2 * starts_line + spaced
_SPLIT_WORD = re.compile(r"(?<=[^\W\d_]{2})[-‐\u00ad]\n *([^\W\d_]\S*) *\n?")


def lines(clusters: Clusters) -> list[str]:
    """The lines of plain text. A line that is wholly struck out is empty."""
    spelt = _joined(clusters.texts, clusters.lines, clusters.spaced)
    if clusters.styles.any():
        places = np.cumsum(spacing.line_starts(clusters.lines)) - 1
        for place in np.unique(places[clusters.styles > 0]).tolist():
            spelt[place] = styled(clusters, np.flatnonzero(places == place)).plain()
    return spelt


def styled_lines(clusters: Clusters, markup: Markup | None = None) -> list[StyledText]:
    bounds = [*np.flatnonzero(spacing.line_starts(clusters.lines)).tolist(), len(clusters)]
    return [styled(clusters, np.arange(start, end), markup) for start, end in pairwise(bounds)]


def styled(clusters: Clusters, rows: Ints, markup: Markup | None = None) -> StyledText:
    """The clusters in `rows` as one line, with their styles."""
    apart = _spaced(clusters, rows) | spacing.line_starts(clusters.lines[rows])
    parts = (_SEPARATORS[apart.astype(int)] + clusters.texts[rows]).tolist()
    of_chars = np.repeat(rows, list(map(len, parts)))
    styles, links = clusters.styles[of_chars], [""] * len(of_chars)
    if markup is not None:
        marks = clusters.marks[clusters.starts[of_chars]]
        styles, links = styles | markup.styles[marks], markup.links[marks].tolist()
    return StyledText("".join(parts), tuple(styles.tolist()), tuple(links)).strip()


def spell(clusters: Clusters, rows: Ints) -> list[str]:
    """The lines that the clusters in `rows` make, without styles."""
    spelt = _joined(clusters.texts[rows], clusters.lines[rows], _spaced(clusters, rows))
    return list(filter(None, map(str.strip, spelt)))


def finish(lines: list[str], notes: Iterable[str], dehyphenate: bool) -> str:
    """A page's final text. `notes` are field values and comments that the page does not draw."""
    printable = (CONTROLS.sub(UNREAD, note) for note in notes)
    text = "".join(f"{line.rstrip()}\n" for line in (*lines, *printable) if line.strip())
    text = text.replace("\u00ad\n", "-\n")
    return _SPLIT_WORD.sub(_rejoin, text) if dehyphenate else text


def _spaced(clusters: Clusters, rows: Ints) -> Bools:
    """For each of `rows`: does a space precede it? Skipped clusters count as a space."""
    spaced = clusters.spaced[rows]
    spaced[1:] |= (np.diff(rows) > 1) & ~clusters.blank[rows[1:]] & ~clusters.blank[rows[:-1]]
    return spaced


def _joined(texts: Texts, lines: Ints, spaced: Bools) -> list[str]:
    parts = [""] * (2 * len(texts))
    parts[::2] = _SEPARATORS[2 * spacing.line_starts(lines) + spaced].tolist()
    parts[1::2] = texts.tolist()
    return "".join(parts).split("\n")[1:]


def _rejoin(split: re.Match[str]) -> str:
    """Join a word that a line break split. A name such as Baden-Württemberg keeps its hyphen."""
    rest = split[1]
    inside_word = rest[0].islower() or split.string[split.start() - 1].isupper()
    return f"{'' if inside_word else '-'}{rest}\n"
