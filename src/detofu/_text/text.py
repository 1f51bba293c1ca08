"""Join clusters into lines of text."""

import re
from collections.abc import Iterable, Sequence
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
        wanted = list(set(places[clusters.styles > 0].tolist()))
        groups = [np.flatnonzero(places == place) for place in wanted]
        for place, line in zip(wanted, styled(clusters, groups), strict=True):
            spelt[place] = line.plain()
    return spelt


def styled_lines(clusters: Clusters, markup: Markup | None = None) -> list[StyledText]:
    rows = np.arange(len(clusters))
    bounds = [*rows[spacing.line_starts(clusters.lines)].tolist(), len(rows)]
    return styled(clusters, [rows[start:end] for start, end in pairwise(bounds)], markup)


def styled(
    clusters: Clusters, groups: Sequence[Ints], markup: Markup | None = None
) -> list[StyledText]:
    """Each group of clusters as one line, with their styles. One call for many is far quicker."""
    rows = np.concatenate([np.zeros(0, int), *groups])
    apart = _spaced(clusters, rows) | spacing.line_starts(clusters.lines[rows])
    texts = clusters.texts[rows]
    texts[apart] = " " + texts[apart]
    parts = texts.tolist()
    lengths = np.fromiter(map(len, parts), int, len(parts))
    of_chars = np.repeat(rows, lengths)
    styles, links = clusters.styles[of_chars], list[str]()
    if markup is not None:
        marks = clusters.marks[clusters.starts[of_chars]]
        styles = styles | markup.styles[marks]
        links = [] if markup.links is None else markup.links[marks].tolist()
    whole, flags = "".join(parts), styles.astype(np.uint8).tobytes()
    bounds = np.append(0, np.cumsum(lengths))[np.cumsum([0, *map(len, groups)])].tolist()
    found = []
    for start, end in pairwise(bounds):
        text = whole[start:end].lstrip()
        start, text = end - len(text), text.rstrip()
        span = slice(start, start + len(text))
        own = links[span]
        found.append(StyledText(text, flags[span], tuple(own) if any(own) else ()))
    return found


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
