"""Divide a word's labels among its glyphs, by where the labels and the ink lie."""

import math
from collections.abc import Sequence
from itertools import takewhile

from detofu._decide.words.votes import Parts, Poll
from detofu._lines.baselines import NO_ADVANCE
from detofu._scripts.registry import Stem
from detofu._values.words import GlyphWord

_LONGEST_PART = 8  # labels
_SLACK = 1.3  # slots; the usual distance between a label and its glyph's ink
_FARTHEST = 7  # slots; a label is never given to a glyph further away
_TALLEST_SIGN = 0.5  # ems
_COVERED = 0.6  # a glyph is a sign if this much of its advance lies within a wider one's

# One glyph's choice: the start and end of its labels, its part, and how well the positions fit.
_Step = tuple[int, int, str, float]


def glyph_order(
    word: GlyphWord, middles: Sequence[float], heights: Sequence[float], right_to_left: bool
) -> list[int]:
    """The word's glyphs in the order of their labels, with each sign after its letter.

    `middles` and `heights` describe each glyph's ink, in the word's ems.
    """
    spans = [
        (at.real, at.real + step) for at, step in zip(word.origins, word.advances, strict=True)
    ]
    places = range(len(spans))
    letters = [at for at in places if word.advances[at] > NO_ADVANCE]
    pens = [spans[at][0] for at in letters]
    if not letters or (not right_to_left and pens == sorted(pens)):
        return list(places)
    # Some fonts draw lam-alef as two tall strokes, one across the other.
    crossing = {at for at in letters if right_to_left and heights[at] > _TALLEST_SIGN}
    letters = [at for at in letters if at in crossing or not _is_covered(at, letters, spans)]
    sign = -1 if right_to_left else 1

    def key(at: int) -> tuple[float, bool, int]:
        if at in letters:
            return sign * sum(spans[at]), False, 0
        base = min(letters, key=lambda b: max(spans[b][0] - middles[at], middles[at] - spans[b][1]))
        return sign * sum(spans[base]), True, abs(at - base)

    return sorted(places, key=key)


def _is_covered(at: int, others: list[int], spans: list[tuple[float, float]]) -> bool:
    left, right = spans[at]
    return any(
        end - start > right - left
        and min(right, end) - max(left, start) > _COVERED * (right - left)
        for start, end in map(spans.__getitem__, others)
    )


class Aligner:
    """The ways to divide one word's labels among its glyphs.

    `slots` are the positions of the labels, and `extents` those of the glyphs' ink.
    """

    def __init__(
        self, labels: str, slots: Sequence[float], extents: Sequence[tuple[float, float]]
    ) -> None:
        self._labels = labels
        self._steps: list[list[_Step]] = []
        starts = {0}
        for glyph, (left, right) in enumerate(extents):
            is_last, steps = glyph == len(extents) - 1, []
            for start in starts:
                fit = 1.0
                for end in range(start, len(labels) + 1):
                    if end > start:
                        off = max(left - slots[end - 1], slots[end - 1] - right, 0)
                        overshoots = slots[end - 1] - right > _FARTHEST
                        if not is_last and (overshoots or end - start > _LONGEST_PART):
                            break
                        fit *= math.exp(-(min(off / _SLACK, 4) ** 2) / 2) if off else 1
                    if not is_last or end == len(labels):
                        steps.append((start, end, labels[start:end], fit))
            # A glyph must take the labels that lie far behind all the later glyphs.
            reach = max(end for _, end, _, _ in steps)
            behind = min((ahead for ahead, _ in extents[glyph + 1 :]), default=0) - _FARTHEST
            steps = [s for s in steps if s[1] == reach or slots[s[1]] >= behind]
            self._steps.append(sorted(steps, key=lambda step: -step[3]))
            starts = {end for _, end, _, _ in self._steps[-1]}

    def with_stems(self, stem: Stem, are_stems: Sequence[bool]) -> None:
        """Make every stem glyph spell the stem's sign.

        Where the reader saw no such sign, the stem completes a letter. The glyph before it is then
        that letter's half form.
        """
        for glyph, steps in enumerate(self._steps):
            signs = stem.sign * len(list(takewhile(bool, are_stems[glyph + 1 :])))
            for at, (start, end, part, fit) in enumerate(steps):
                if are_stems[glyph] and not part:
                    if start and self._labels[start - 1] in stem.letters + stem.sign:
                        steps[at] = start, end, stem.sign, fit
                elif part and part[-1] in stem.letters and not self._labels.startswith(signs, end):
                    steps[at] = start, end, part + stem.half, fit

    def best(self, polls: Sequence[Poll]) -> tuple[Parts, Parts]:
        """The best division (Viterbi): each glyph's part, and its slice of the labels.

        The two differ only at a stem.
        """
        paths: dict[int, tuple[float, tuple[_Step, ...]]] = {0: (1, ())}
        for steps, poll in zip(self._steps, polls, strict=True):
            longer: dict[int, tuple[float, tuple[_Step, ...]]] = {}
            for step in steps:
                start, end, part, fit = step
                chance, taken = paths[start]
                to_beat = longer[end][0] if end in longer else -1
                # The vote is looked up last, since most steps already lose by their position.
                if (chance := chance * fit) > to_beat and (chance := chance * poll[part]) > to_beat:
                    longer[end] = chance, (*taken, step)
            paths = longer
        taken = paths[len(self._labels)][1]
        return tuple(step[2] for step in taken), tuple(self._labels[a:b] for a, b, _, _ in taken)
