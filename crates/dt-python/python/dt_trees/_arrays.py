"""Our trees as scikit-learn's own, for the tools that read its arrays."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr
from sklearn.tree._tree import NODE_DTYPE
from sklearn.tree._tree import Tree as SklearnTree

from ._directions import recorded_directions
from ._native import Model

_CRITERIA = {"gain_ratio": "entropy", "friedman_mse": "squared_error"}
_FITTED = (
    "classes_",
    "feature_names_in_",
    "max_features_",
    "n_classes_",
    "n_features_in_",
    "n_outputs_",
    "oob_decision_function_",
    "oob_prediction_",
    "oob_score_",
)


class NoArraysError(AttributeError, ValueError):
    """scikit-learn's arrays cannot hold the model. `hasattr` takes that for a no."""


def sklearn_tree(models: Sequence[Model], columns: int, rows: NDArray[np.intp] | None) -> Any:
    """Return one tree, given the model of each target and perhaps the `rows` in each node."""
    each = [arrays for model in models if (arrays := model.arrays())]
    if not each or not models[0].is_plain():
        cause = "a calibration or threshold" if each else "splits on text, or those of ID3 and C4.5"
        raise NoArraysError(
            f"scikit-learn's arrays cannot hold {cause}: use to_svg() or to_text() to show "
            "the tree, shap_values() to explain it, and to_onnx() or to_sql() to export it"
        )
    first, widths = each[0], np.array([it["values"].shape[1] for it in each], np.intp)
    nodes = np.zeros(len(first["weights"]), NODE_DTYPE)
    fields = "left_child", "right_child", "feature", "missing_go_to_left"
    for name, column in zip(fields, first["links"].T, strict=True):
        nodes[name] = column
    nodes["threshold"], nodes["weighted_n_node_samples"] = first["thresholds"], first["weights"]
    nodes["n_node_samples"] = np.rint(first["weights"]).clip(1, 2**62) if rows is None else rows
    nodes["impurity"] = first["impurities"]
    if np.isnan(first["impurities"][0]):
        nodes["impurity"] = np.mean(list(map(_impurities, models, each)), axis=0)
    values = np.zeros((len(nodes), len(each), widths.max()))
    for target, arrays in enumerate(each):
        values[:, target, : widths[target]] = arrays["values"]

    tree = SklearnTree(columns, widths, len(each))
    tree.__setstate__(
        {"max_depth": models[0].depth(), "node_count": len(nodes), "nodes": nodes, "values": values}
    )
    return tree


def _impurities(model: Model, arrays: dict[str, Any]) -> Any:
    """Find what a forest drops. For numbers it is the variance among the leaves below a node."""
    values, weights = arrays["values"], arrays["weights"]
    if model.labels() is not None:
        is_gini = model.settings().get("criterion") == "gini"
        return 1 - (values**2).sum(axis=1) if is_gini else entr(values).sum(axis=1) / np.log(2)
    # In the order of printing, a subtree is the run of nodes up to the end of its right child's.
    left, right = arrays["links"][:, :2].T
    apart = weights[left] * weights[right] / weights * (values[left, 0] - values[right, 0]) ** 2
    last = np.where(right < 0, np.arange(len(right)), right)
    while (last[last] != last).any():
        last = last[last]
    before = np.concatenate([[0], np.cumsum(np.where(left < 0, 0, apart))])
    return (before[last + 1] - before[:-1]) / weights


def as_sklearn(kind: type, ours: Any, **fitted: Any) -> Any:
    """Return scikit-learn's estimator, with our parameters and attributes and some others."""
    theirs = kind()
    parameters = {name: getattr(ours, name) for name in theirs.get_params()}
    names = [name for name, _ in ours._model.fields()] if ours.monotonic_cst is not None else []
    parameters["monotonic_cst"] = recorded_directions(ours._model.settings(), names)
    parameters["criterion"] = _CRITERIA.get(ours.criterion, ours.criterion)
    if isinstance(ours.random_state, int):
        parameters["random_state"] = ours.random_state % 2**32
    vars(theirs).update(parameters, **fitted)
    vars(theirs).update({name: vars(ours)[name] for name in _FITTED if name in vars(ours)})
    return theirs
