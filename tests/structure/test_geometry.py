from types import SimpleNamespace

import numpy as np
import pytest

from detofu._structure.geometry import TURNS, Rules, median, side_by_side, turned


def grouped(*middles_and_sizes, **options):
    texts = [
        SimpleNamespace(left=left, middle=middle, size=size)
        for left, (middle, size) in enumerate(middles_and_sizes)
    ]
    return [[text.left for text in group] for group in side_by_side(texts, **options)]


def test_a_word_keeps_both_its_superscript_and_its_subscript():
    assert grouped((100, 10), (96.5, 7), (102.5, 7), by_largest=True) == [[0, 1, 2]]


def test_a_title_does_not_gather_the_lines_of_the_column_beside_it():
    assert grouped((100, 20), (95, 8), (105, 8)) == [[0, 1], [2]]


@pytest.mark.parametrize("turn", TURNS)
def test_a_right_angle_turns_boxes_as_the_angles_next_to_it_do(turn):
    boxes = np.array([[1.0, 2, 30, 40], [-5, 9, -7, 3]])
    assert turned(boxes, turn) == pytest.approx(turned(boxes, turn * np.exp(1e-12j)))


def test_rules_separate_points_only_where_they_pass_between_them():
    rules = Rules(*np.array([[10.0, 0, 5], [20, 0, 5], [25, 7, 9]]).T)
    across, along = np.array([[5.0, 1], [15, 6], [30, 8], [22, 1], [0, 1]]).T
    asked = np.array([True, True, True, False])
    assert rules.separate(across, along, asked).tolist() == [True, False, True, False]


def test_the_median():
    assert (median([3, 1, 2]), median([4, 1, 2, 9])) == (2, 3)
    assert np.isnan(median([]))
