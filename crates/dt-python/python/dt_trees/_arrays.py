"""Our trees as scikit-learn's own, for the tools that read its arrays."""

from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import entr
from sklearn.tree._tree import NODE_DTYPE
from sklearn.tree._tree import Tree as SklearnTree

from ._monotonic import recorded_constraints
from ._native import Model
from ._training import Training

Rounding: TypeAlias = tuple[NDArray[np.float64], int | None]
"""The training values that round as a threshold does, each after its column, and a column in which
they lie on both sides. It is pickled, and so is plain data."""

# More rows would take a fit time, and add few values that recur at a threshold.
_SURVEYED_ROWS = 8192
_NO_WITNESSES = np.empty((0, 2))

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


def survey_rounding(model: Model, training: Training) -> Rounding | None:
    """Find what scikit-learn's rounding to 32 bits would do to the rows of a fit."""
    rows, step = training.rows, -(-training.shape[0] // _SURVEYED_ROWS)
    if isinstance(rows, list):
        return model.survey_rounding(np.array([it.values[::step] for it in rows], np.float64).T)
    if not isinstance(rows, np.ndarray):
        with np.errstate(over="ignore"):
            is_exact = np.array_equal(rows.values, rows.values.astype(np.float32), equal_nan=True)
        return (_NO_WITNESSES, None) if is_exact else None
    if rows.dtype == np.float32:
        return _NO_WITNESSES, None
    return model.survey_rounding(np.asarray(rows[::step], np.float64))


def _witnesses(model: Model, rounding: Rounding | None, *, is_plain: bool) -> NDArray[np.float64]:
    """Return those that the arrays are made with, unless the arrays would give other answers."""
    witnesses, blurred = rounding or (_NO_WITNESSES, model.suspect_of_rounding())
    cause = model.obstacle_to_arrays() if is_plain else "a calibration or threshold"
    if cause is None and blurred is not None:
        cause = (
            f"the digits of column {model.fields()[blurred][0]!r}, which its tools round to "
            "float32 (a fit on float32 has none to lose)"
        )
    if cause:
        raise NoArraysError(
            f"scikit-learn's arrays cannot hold {cause}: use to_svg() or to_text() to show "
            "the tree, shap_values() to explain it, and to_onnx() or to_sql() to export it"
        )
    return witnesses


def sklearn_tree(ours: Any) -> Any:
    """Return a fitted tree as the `tree_` of scikit-learn's."""
    models, columns, kept = ours._models(), ours.n_features_in_, vars(ours)
    rows, is_plain = kept.get("_rows_in_nodes"), kept.get("_is_plain", models[0].is_plain())
    witnesses = _witnesses(models[0], kept.get("_rounding"), is_plain=is_plain)
    each = [model.arrays(witnesses) for model in models]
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
    parameters["monotonic_cst"] = recorded_constraints(ours._model.settings(), names)
    parameters["criterion"] = _CRITERIA.get(ours.criterion, ours.criterion)
    if isinstance(ours.random_state, int):
        parameters["random_state"] = ours.random_state % 2**32
    vars(theirs).update(parameters, **fitted)
    vars(theirs).update({name: vars(ours)[name] for name in _FITTED if name in vars(ours)})
    return theirs
