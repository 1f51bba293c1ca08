"""Put the text that a user gave to a word into the word's clusters.

This is the last step of the text layer. So no rule reorders or mirrors the user's text, and no
other word is affected by it.
"""

from collections.abc import Sequence
from dataclasses import replace
from difflib import SequenceMatcher
from typing import NamedTuple

import numpy as np

from detofu._lines import segments
from detofu._text.clusters import Clusters
from detofu._text.spellings import traits
from detofu._text.styles import Style
from detofu._values import Bools, Ints

_RAISED_OR_LOWERED = (Style.SUPERSCRIPT | Style.SUBSCRIPT).value


class CorrectedWord(NamedTuple):
    """One place where a page shows a word that has an entry in a corrections file."""

    key: str
    marks: tuple[int, ...]  # rows in PageMarks
    text: str  # as plain text has it: in logical order, with superscript characters
    was: str | None  # the text without the entry, or None if the marks were not one word

    @property
    def is_changed(self) -> bool:
        return self.text != self.was


def corrected(
    clusters: Clusters, owners: Ints, words: Sequence[CorrectedWord]
) -> tuple[Clusters, Bools]:
    """The new clusters, and which old ones remain. `owners` has the cluster of each mark."""
    texts, styles, own_traits = (
        clusters.texts.copy(),
        clusters.styles.copy(),
        clusters.traits.copy(),
    )
    confidences, hosts = clusters.confidences.copy(), np.arange(len(clusters))
    for word in words:
        rows = np.setdiff1d(owners[list(word.marks)], [-1])
        confidences[rows] = 1
        if word.is_changed and len(rows):
            texts[rows] = _shared_out(word.text, texts[rows].tolist())
            styles[rows] -= styles[rows] & _RAISED_OR_LOWERED
            own_traits[rows] = traits(texts[rows])
            hosts[rows] = np.maximum.accumulate(np.where(texts[rows] != "", rows, 0))
    changed = replace(
        clusters, texts=texts, styles=styles, traits=own_traits, confidences=confidences
    )
    return _merged(changed, hosts), texts != ""


def _shared_out(text: str, old_texts: list[str]) -> list[str]:
    """Divide a word's new text among its clusters, so that each letter keeps its box if it can.

    The first part is never empty, and no part is only white space.
    """
    cluster_of = [index for index, old in enumerate(old_texts) for _ in old]
    parts = [""] * len(old_texts)
    matcher = SequenceMatcher(None, "".join(old_texts), text, autojunk=False)
    for _, old_start, old_end, start, end in matcher.get_opcodes():
        for place, char in enumerate(text[start:end], old_start):
            # A character that replaces none goes to the cluster before it.
            parts[cluster_of[max(min(place, old_end - 1), 0)]] += char
    for index in reversed(range(1, len(parts))):
        if parts[index].isspace() or not "".join(parts[:index]):
            parts[index - 1], parts[index] = parts[index - 1] + parts[index], ""
    return parts


def _merged(clusters: Clusters, hosts: Ints) -> Clusters:
    """Give the marks of each cluster to its host. Most clusters are their own hosts."""
    kept = np.unique(hosts)
    if len(kept) == len(clusters):
        return clusters
    # A merged cluster takes the visual place of its first member.
    first_places = clusters.places.copy()
    np.minimum.at(first_places, hosts, clusters.places)
    places = np.searchsorted(np.sort(first_places[kept]), first_places[hosts])
    members = np.lexsort((clusters.places, places))
    firsts = np.flatnonzero(np.diff(places[members], prepend=-1))
    sizes = (clusters.ends - clusters.starts)[members]
    bounds = np.append(0, np.cumsum(np.add.reduceat(sizes, firsts)))
    places = places[kept]
    return replace(
        clusters[kept],
        marks=clusters.marks[segments.ranges(clusters.starts[members], sizes)],
        starts=bounds[places],
        ends=bounds[places + 1],
        segments=segments.of_runs(clusters.segments[members], firsts)[places],
        gaps=clusters.gaps[members[firsts]][places],
        places=places,
    )
