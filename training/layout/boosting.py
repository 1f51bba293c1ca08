"""Fit boosted decision trees with LightGBM, and export them for `detofu._classify.trees`."""

from collections.abc import Iterator, Sequence
from typing import Any

import lightgbm
import numpy as np
import onnx
from numpy.typing import ArrayLike, NDArray
from onnx import TensorProto, helper, numpy_helper

from detofu._classify.trees import Features

_DEFAULTS = {
    "num_leaves": 31,
    "learning_rate": 0.12,
    "min_data_in_leaf": 30,
    "lambda_l2": 5.0,
    "feature_fraction": 0.5,  # so that no decision rests on a single feature
    "max_bin": 63,
    "num_threads": 1,
    "deterministic": True,
    "force_col_wise": True,
    "seed": 0,
    "verbose": -1,
}


def concatenated(parts: Sequence[Features]) -> dict[str, NDArray[np.float32]]:
    """The examples of many pages as one set."""
    return {
        name: np.concatenate([np.asarray(part[name], np.float32) for part in parts])
        for name in parts[0]
    }


def fit(
    features: Features,
    labels: ArrayLike,
    *,
    weights: ArrayLike | None = None,
    rounds: int = 150,
    rising: Sequence[str] = (),
    falling: Sequence[str] = (),
    **settings: Any,
) -> bytes:
    """An ONNX model that gives each class its probability. Labels are booleans or strings.

    With booleans, `rising` and `falling` name features that may only raise or only lower the
    probability of True. `settings` are LightGBM's parameters.
    """
    names = list(features)
    classes, targets = np.unique(np.asarray(labels), return_inverse=True)
    objective: dict[str, Any] = {"objective": "multiclass", "num_class": len(classes)}
    if len(classes) == 2:
        trends = [(name in rising) - (name in falling) for name in names]
        objective = {"objective": "binary", "monotone_constraints": trends}
    rows = np.array([features[name] for name in names], np.float32).T
    examples = lightgbm.Dataset(rows, targets, weight=weights)
    booster = lightgbm.train(_DEFAULTS | objective | settings, examples, rounds)
    return _exported(booster, names, list(map(str, classes)))


def _exported(booster: lightgbm.Booster, names: list[str], classes: list[str]) -> bytes:
    # Two classes share one tree a round. It scores the second, and the first keeps a score of zero.
    scored = range(len(classes)) if len(classes) > 2 else [1]
    trees = [tree["tree_structure"] for tree in booster.dump_model()["tree_info"]]
    # The operator needs a split at each root, so a lone leaf stands on both sides of one.
    lone = {"split_feature": 0, "threshold": 0.0, "missing_type": "None"}
    roots = [t if "threshold" in t else lone | {"left_child": t, "right_child": t} for t in trees]
    nodes = [
        (node, scored[at % len(scored)]) for at, root in enumerate(roots) for node in _walk(root)
    ]
    splits = [node for node, _ in nodes if "threshold" in node]
    leaves = [(node, target) for node, target in nodes if "threshold" not in node]
    index = {id(node): at for at, node in enumerate(splits)}
    index |= {id(node): at for at, (node, _) in enumerate(leaves)}
    branches = {}
    for outcome, child in (("true", "left_child"), ("false", "right_child")):
        branches[f"nodes_{outcome}nodeids"] = [index[id(split[child])] for split in splits]
        branches[f"nodes_{outcome}leafs"] = [int("threshold" not in s[child]) for s in splits]
    ensemble = helper.make_node(
        "TreeEnsemble",
        ["features"],
        ["scores"],
        domain="ai.onnx.ml",
        n_targets=len(classes),
        tree_roots=[index[id(root)] for root in roots],
        nodes_featureids=[split["split_feature"] for split in splits],
        nodes_modes=numpy_helper.from_array(np.zeros(len(splits), np.uint8)),  # "at most"
        nodes_splits=_floats([split["threshold"] for split in splits]),
        nodes_missing_value_tracks_true=[int(_missing_goes_left(split)) for split in splits],
        leaf_targetids=[target for _, target in leaves],
        leaf_weights=_floats([leaf["leaf_value"] for leaf, _ in leaves]),
        **branches,
    )
    graph = helper.make_graph(
        [ensemble, helper.make_node("Softmax", ["scores"], ["probabilities"])],
        "trees",
        [helper.make_tensor_value_info("features", TensorProto.FLOAT, [None, len(names)])],
        [helper.make_tensor_value_info("probabilities", TensorProto.FLOAT, [None, len(classes)])],
    )
    opsets = [helper.make_opsetid("", 17), helper.make_opsetid("ai.onnx.ml", 5)]
    model = helper.make_model(graph, opset_imports=opsets, ir_version=10)
    helper.set_model_props(model, {"features": ",".join(names), "classes": ",".join(classes)})
    onnx.checker.check_model(model)
    return model.SerializeToString()


def _walk(node: dict[str, Any]) -> Iterator[dict[str, Any]]:
    yield node
    if "threshold" in node:
        yield from _walk(node["left_child"])
        yield from _walk(node["right_child"])


def _missing_goes_left(split: dict[str, Any]) -> bool:
    """LightGBM reads NaN as zero in a feature that was never missing in training."""
    return split["default_left"] if split["missing_type"] == "NaN" else split["threshold"] >= 0


def _floats(values: list[float]) -> TensorProto:
    largest = float(np.finfo(np.float32).max)
    return numpy_helper.from_array(np.clip(values, -largest, largest).astype(np.float32))
