"""The text layer as parallel arrays, from which the review page searches and draws passages."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from detofu._text import PageText
from detofu._values import Ints, PageMarks, Points

_STEPS_PER_POINT = 20
_VERTICAL_ORIGIN = 0.88  # ems above the baseline (ISO 32000-1, 9.7.4.3)
# How a mark joins the one before it. scripts/text.js has the same four symbols.
_SAME_CLUSTER, _SAME_WORD, _NEW_WORD, _NEW_LINE = "+", ".", " ", "/"
# These bits join those of `previews.substitutes`. scripts/text.js has the same.
_IN_WORD, _FIRST_IN_WORD = 8, 16
_BASE_32 = np.array(list("0123456789abcdefghijklmnopqrstuv"))


def marks(
    pages: list[PageText], word_numbers: list[list[int]], substitutes: list[Ints]
) -> dict[str, Any]:
    """The arrays that scripts/text.js reads, with an item for each mark in logical order.

    `joints` says how a mark joins the one before it. `xSteps` and `ySteps` are its distance from
    that mark, which is shorter to write than a position. `poses` index `poseTable`, whose rows are
    the right and up vectors of an em. `spelt` has the text of each cluster that is not just one
    glyph's text. `traits` has a digit of bits for each mark, and `wordNumbers` an item for each
    mark that begins a word.
    """
    columns: dict[str, Any] = {"glyphs": [], "poses": [], "joints": "", "spelt": {}, "lines": []}
    columns |= {"traits": "", "wordNumbers": []}
    poses: dict[tuple[float, ...], int] = {}
    origins: list[Points] = [np.zeros(0, complex)]
    for page, numbers, bits in zip(pages, word_numbers, substitutes, strict=True):
        rows, owners, lines = _in_logical_order(page)
        first = len(columns["glyphs"])
        columns["glyphs"] += page.marks.glyphs[rows].tolist()
        columns["joints"] += _joints(page, owners, lines)
        columns["spelt"] |= {first + at: text for at, text in _cluster_texts(page, owners)}
        columns["lines"] += _lines(page, np.unique(lines).tolist())
        words = page.word_of_marks[rows]
        in_word, begins_word = words >= 0, np.zeros(len(rows), bool)
        begins_word[in_word] = np.diff(words[in_word], prepend=-1) != 0
        traits = bits[rows] + _IN_WORD * in_word + _FIRST_IN_WORD * begins_word
        columns["traits"] += "".join(_BASE_32[traits].tolist())
        columns["wordNumbers"] += [numbers[word] for word in words[begins_word].tolist()]
        origin, right, up = (each[rows] for each in _upright_frames(page.marks))
        vectors = np.column_stack([right.real, right.imag, up.real, up.imag]).astype(float).round(2)
        columns["poses"] += [poses.setdefault(tuple(row), len(poses)) for row in vectors.tolist()]
        origins.append(origin)
    steps = np.diff((np.concatenate(origins) * _STEPS_PER_POINT).round(), prepend=0)
    return columns | {
        "xSteps": steps.real.astype(np.int64).tolist(),
        "ySteps": steps.imag.astype(np.int64).tolist(),
        "stepsPerPoint": _STEPS_PER_POINT,
        "poseTable": list(poses),
    }


def _in_logical_order(page: PageText) -> tuple[Ints, Ints, Ints]:
    """The index, cluster and line of each mark, in logical order.

    A mark without text has the cluster -1. It must still be drawn, so it follows the cluster that
    precedes it on the page, or the next one if only that is in its word.
    """
    clusters, flow = page.clusters, page.flow
    rank_of = np.full(len(page.marks.glyphs), -1)
    rank_of[clusters.marks] = range(len(clusters.marks))

    owners, words = page.owners()[flow.order], page.word_of_marks[flow.order]
    has_text, places, lines = owners >= 0, np.arange(len(owners)), flow.lines.copy()
    lines[has_text] = clusters.lines[owners[has_text]]
    before = np.maximum.accumulate(np.where(has_text, places, 0))
    after = np.minimum.accumulate(np.where(has_text, places, len(places) - 1)[::-1])[::-1]
    begins_word = (words >= 0) & ((words != words[before]) | ~has_text[before])
    neighbours = np.where(begins_word, after, before)
    order = np.lexsort((rank_of[flow.order], ~has_text, owners[neighbours], lines))
    return flow.order[order], owners[order], lines[order]


def _joints(page: PageText, owners: Ints, lines: Ints) -> str:
    joints = np.where(np.append(page.clusters.spaced, False)[owners], _NEW_WORD, _SAME_WORD)
    joints[(np.diff(owners, prepend=-1) == 0) & (owners >= 0)] = _SAME_CLUSTER
    joints[np.diff(lines, prepend=-1) != 0] = _NEW_LINE
    return "".join(joints.tolist())


def _cluster_texts(page: PageText, owners: Ints) -> Iterator[tuple[int, str]]:
    """Each cluster text that is not just one glyph's text, with the position of its first mark."""
    clusters = page.clusters
    printed = np.where(page.struck, "", page.plain_texts)
    is_glyph_text = (printed == page.spellings.texts[page.glyphs]) & (
        clusters.ends - clusters.starts == 1
    )
    firsts = (np.diff(owners, prepend=-1) != 0) | (owners < 0)
    texts = np.append(printed, "")
    for at in np.flatnonzero(firsts & ~np.append(is_glyph_text, False)[owners]).tolist():
        yield at, texts[owners[at]]


def _lines(page: PageText, numbers: list[int]) -> list[tuple[int, str, float]]:
    """Each line's page, its direction, and the angle at which it lies on the page."""
    clusters, lines = page.clusters, page.lines
    runs_down = (clusters.segments.directions / page.ups).real < -0.5
    columns = set(clusters.lines[runs_down].tolist())
    with_words = clusters.lines[page.words.starts[lines.starts]].tolist()
    leftwards = dict(zip(with_words, lines.right_to_left.tolist(), strict=True))
    angles = dict(zip(with_words, lines.directions.tolist(), strict=True))
    return [
        (
            page.marks.number,
            "vertical" if number in columns else "rtl" if leftwards.get(number) else "ltr",
            angles.get(number, 0),
        )
        for number in numbers
    ]


def _upright_frames(marks: PageMarks) -> tuple[Points, Points, Points]:
    """Each mark's origin on a horizontal baseline, and the right and up vectors of its em."""
    right = np.where(marks.vertical, marks.across, marks.forward)
    up = np.where(marks.vertical, -marks.forward, marks.across)
    return marks.origins - marks.vertical * (right / 2 + up * _VERTICAL_ORIGIN), right, up
