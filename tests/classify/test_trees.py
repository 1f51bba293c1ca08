import numpy as np
import pytest

from detofu._classify.trees import BoostedTrees

boosting = pytest.importorskip("training.layout.boosting", exc_type=ImportError)

GAPS = np.linspace(0, 3, 300)


def test_trees_answer_yes_or_no():
    trees = BoostedTrees(boosting.fit({"gap": GAPS}, GAPS > 1, rising=["gap"], rounds=60))
    assert trees.probability({"gap": [0.5, 2], "unused": [0, 0]}).round().tolist() == [0, 1]
    assert trees.probability({"gap": []}).tolist() == []


def test_trees_name_their_classes_and_learn_from_missing_values():
    gaps = np.where(GAPS > 2, np.nan, GAPS)
    labels = np.select([GAPS > 2, GAPS > 1], ["none", "wide"], "narrow")
    trees = BoostedTrees(boosting.fit({"gap": gaps}, labels, rounds=60))
    best = trees.probabilities({"gap": [0.5, 1.5, np.nan]}).argmax(axis=1)
    assert [trees.classes[at] for at in best] == ["narrow", "wide", "none"]
