"""Our models and their SHAP values in the forms that the package shap takes."""

from types import SimpleNamespace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.ensemble._hist_gradient_boosting.gradient_boosting import BaseHistGradientBoosting

from ._arrays import NoArraysError
from ._native import Model
from ._rows import as_table, column_names, default_names


class ShapValues(NamedTuple):
    """Each column's part in each prediction. A row's values and the base add up to it.

    A boosted model's are of its scores, and two classes have only one score. A loaded model's
    calibration comes after them.
    """

    values: NDArray[np.float64]
    """By row and column, and for a classifier then by class."""
    base: NDArray[np.float64] | float
    """The prediction when no column is known: a number, or each class's probability. With an
    `offset=` there is one for each row, which includes that."""


def explanation(found: ShapValues, X: Any, outputs: Any) -> Any:
    """Return a `shap.Explanation` of the rows of `X`. `outputs` name any third axis."""
    try:
        import shap
    except ImportError as error:
        raise ImportError("explain needs the package shap, and shap_values does not") from error

    values, base = found
    return shap.Explanation(
        values,
        base_values=np.broadcast_to(base, values[:, 0].shape).copy(),
        data=X.toarray() if issparse(X) else np.asarray(as_table(X)),
        feature_names=column_names(X) or default_names(values.shape[1]),
        output_names=[str(it) for it in outputs] if values.ndim == 3 else None,
    )


def predictors(model: Model) -> list[list[SimpleNamespace]]:
    """Return the trees of each round, as scikit-learn's boosting keeps them."""
    cause = "an offset" if model.offset() else model.obstacle_to_arrays()
    if cause := "several quantiles" if model.quantiles() else cause:
        raise NoArraysError(
            f"shap's trees cannot hold {cause}: use the estimator's own explain(X), which "
            "shap.plots take, or its shap_values(X) or shap_interaction_values(X)"
        )
    trees = [SimpleNamespace(nodes=nodes) for nodes in model.predictors()]
    scores = len(model.start())
    return [trees[at : at + scores] for at in range(0, len(trees), scores)]


def pass_for(counterparts: dict[type, Any]) -> None:
    """Have each of our classes pass `isinstance` for scikit-learn's, which shap goes by.

    They must not pass for the base of those. `partial_dependence` would then take its method
    "recursion", which gives raw scores and takes only numbers.
    """

    def is_subclass(cls: type, other: type) -> Any:
        is_ours = any(it in other.__mro__ for it in counterparts)
        return False if cls is BaseHistGradientBoosting and is_ours else NotImplemented

    BaseHistGradientBoosting.__subclasshook__ = classmethod(is_subclass)
    for ours, theirs in counterparts.items():
        theirs.register(ours)
