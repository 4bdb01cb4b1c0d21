"""Users' functions, as boosting calls them: a loss, a scorer, and a callback for each round."""

import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin
from sklearn.metrics import get_scorer, get_scorer_names

from ._checks import refusal
from ._native import Model

Vector: TypeAlias = NDArray[np.float64]

LossFunction: TypeAlias = Callable[[Vector, Vector], tuple[Any, ...]]
"""From the targets and raw scores to the gradients, the hessians, and maybe each row's loss."""

Callback: TypeAlias = Callable[[int, float], bool | None]
"""Told a round's number, from 1, and its loss. True ends the rounds."""

METRICS = {
    "loss": "loss",
    "accuracy": "accuracy",
    "balanced_accuracy": "balanced-accuracy",
    "roc_auc": "auc",
    "average_precision": "average-precision",
    "neg_brier_score": "brier",
    "neg_log_loss": "log-loss",
    "r2": "r2",
    "neg_root_mean_squared_error": "rmse",
    "neg_mean_absolute_error": "mae",
}
"""The scorers that the learner has itself, and its names for them."""


@dataclass
class OwnLoss:
    """A loss function, whose results are checked. The learner's arrays are flat."""

    function: LossFunction
    has_values: bool = True

    def derivatives(self, targets: Vector, scores: Vector) -> list[Vector]:
        """Return the gradients and the hessians."""
        return [it.ravel() for it in self._results(targets, scores)[:2]]

    def value(self, targets: Vector, scores: Vector, weights: Vector) -> float | None:
        """Return the mean loss, if the function gives the rows' losses."""
        losses = self._results(targets, scores)[2:] if self.has_values else []
        return float(np.average(losses[0], weights=weights)) if losses else None

    def _results(self, targets: Vector, scores: Vector) -> list[Vector]:
        if len(scores) > len(targets):
            scores = scores.reshape(len(targets), -1)
        shapes = {"gradients": scores.shape, "hessians": scores.shape, "losses": targets.shape}
        results = self.function(targets, scores)
        if not isinstance(results, tuple | list) or len(results) not in (2, 3):
            raise ValueError(
                "loss must return (gradients, hessians) or (gradients, hessians, losses), and "
                f"returned {reprlib.repr(results)}"
            )
        arrays = [np.require(it, np.float64, "A") for it in results]
        for array, (name, shape) in zip(arrays, shapes.items(), strict=False):
            if array.shape != shape:
                raise ValueError(f"loss returned {name} of shape {array.shape}, and not {shape}")
        self.has_values = len(arrays) == 3
        return arrays


class Hooks(NamedTuple):
    """What the learner calls. A scorer takes targets, answers and weights, and is best when low."""

    loss: OwnLoss | None
    scorer: Callable[[Vector, Vector, Vector], float | None] | None
    callback: Callable[[int, float], bool] | None
    cluster: object = None
    """`dt_trees.dask._actors.Actors`, if the rows are only a sample."""


def read_hooks(loss: Any, scoring: Any, callback: Any, classes: NDArray[Any] | None) -> Hooks:
    """Wrap those that are functions. `scoring` is None if the learner has it."""
    if callback is not None and not callable(callback):
        raise refusal("callback", "a function of a round and its loss", callback)
    if not (scoring is None or callable(scoring) or scoring in get_scorer_names()):
        raise refusal("scoring", "'loss', None, a scorer or its name", scoring)

    def score(targets: Vector, answers: Vector, weights: Vector) -> float | None:
        known: BaseEstimator = _Numbers(answers)
        if classes is not None:
            known = _Shares(answers.reshape(len(targets), -1), classes)
        y = targets if classes is None else classes[targets.astype(np.intp)]
        weighting = {} if (weights == 1).all() else {"sample_weight": weights}
        found = get_scorer(scoring)(known, np.arange(len(y))[:, None], y, **weighting)
        if np.ndim(found) != 0 or found is None:
            raise ValueError(f"scoring must return one number, not {found!r}")
        return None if np.isnan(found) else -float(found)

    def tell(number: int, found: float) -> bool:
        stops = callback(number, found)
        if not (stops is None or isinstance(stops, bool | np.bool_)):
            raise ValueError(f"callback must return True to stop, or False or None, not {stops!r}")
        return bool(stops)

    return Hooks(
        OwnLoss(loss) if callable(loss) else None,
        None if scoring is None else score,
        None if callback is None else tell,
    )


@dataclass(eq=False, repr=False)
class _Numbers(RegressorMixin, BaseEstimator):  # type: ignore[misc]
    """Stands in for the model so far, before a scorer. `X` has the positions of held-back rows."""

    answers: Vector

    def predict(self, X: NDArray[np.intp]) -> Vector:
        return self.answers[X[:, 0]]


@dataclass(eq=False, repr=False)
class _Shares(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """The same for classes."""

    answers: Vector
    classes_: NDArray[Any]

    def predict_proba(self, X: NDArray[np.intp]) -> Vector:
        return self.answers[X[:, 0]]

    def predict(self, X: NDArray[np.intp]) -> NDArray[Any]:
        return self.classes_[Model.likeliest(self.predict_proba(X))]
