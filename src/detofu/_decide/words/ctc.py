"""Decode the word reader's output (connectionist temporal classification, Graves et al. 2006).

A word's `chances` are probabilities, with a row for each slot and a column for each label. Column 0
is the blank.
"""

from collections.abc import Sequence

import numpy as np

from detofu._values import Floats, Ints

_BATCH = 400  # spellings


def best_path(chances: Floats) -> tuple[Ints, Ints]:
    """Greedy decoding: the likeliest labels without blanks and repeats, and their slots."""
    best = chances.argmax(axis=1)
    is_new = best != 0
    is_new[1:] &= best[1:] != best[:-1]
    return best[is_new], np.flatnonzero(is_new)


def log_likelihoods(words: Sequence[Floats], spellings: Sequence[Sequence[int]]) -> Floats:
    """For each word's probabilities, the log likelihood of the spelling at the same index."""
    by_length = sorted(range(len(words)), key=lambda row: (len(words[row]), id(words[row])))
    scores = np.zeros(len(words))
    for start in range(0, len(words), _BATCH):
        rows = by_length[start : start + _BATCH]
        scores[rows] = _forward([words[row] for row in rows], [spellings[row] for row in rows])
    return scores


def _forward(words: list[Floats], spellings: list[Sequence[int]]) -> Floats:
    """The CTC forward algorithm, for a batch of spellings at once."""
    counts = np.array([len(spelling) for spelling in spellings])
    slots, longest = max(map(len, words)), int(counts.max()) + 1
    labels = np.array([[*spelling, *[0] * (longest - len(spelling))] for spelling in spellings]).T

    # Each word is stored once, and padded with slots that are surely blank.
    distinct = {id(word): word for word in words}
    table = np.zeros((slots, len(distinct), words[0].shape[1]), np.float32)
    table[:, :, 0] = 1
    for place, word in enumerate(distinct.values()):
        table[: len(word), place] = word
    offsets = {key: place * table.shape[2] for place, key in enumerate(distinct)}
    blank_columns = np.array([offsets[id(word)] for word in words])
    label_columns = blank_columns + labels

    # The probability that a path is on each label, and that it is on the blank before that label.
    on, before = np.zeros((2, longest, len(words)))
    before[0] = 1
    may_follow = labels[1:] != labels[:-1]  # a repeated label needs a blank in between
    for row in table.reshape(slots, -1):
        arriving = on + before
        arriving[1:] += on[:-1] * may_follow
        before[1:] += on[:-1]
        before *= row[blank_columns]
        on = arriving * row[label_columns]
    columns = np.arange(len(words))
    ended = before[counts, columns] + np.where(counts > 0, on[counts - 1, columns], 0)
    return np.log(ended + 1e-300)
