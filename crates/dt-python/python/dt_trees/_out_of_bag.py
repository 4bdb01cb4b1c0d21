"""A forest's `oob_score_`, and the predictions behind it."""

import warnings
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.metrics import r2_score

from ._native import Model
from ._training import Training


def out_of_bag_attributes(each: list[NDArray[np.float64]], training: Training, metric: Any) -> Any:
    """Return them by name, given each target's answers. `metric` counts if it is a function."""
    known = ~np.isnan(each[0][:, 0])
    if not known.all():
        warnings.warn(
            f"{np.count_nonzero(~known)} rows were drawn by every tree and are left out of "
            "oob_score_; more trees would score them too",
            stacklevel=4,
        )
    if training.target.classes is None:
        name, usual, each = "oob_prediction_", r2_score, [answers[:, 0] for answers in each]
        predicted = each
    else:
        name, usual = "oob_decision_function_", _share_of_right_rows
        predicted = [Model.likeliest(answers).astype(np.intp) for answers in each]
    truth = _stacked([target.values for target in training.targets])
    metric = metric if callable(metric) else usual
    score = metric(truth[known], _stacked(predicted)[known]) if known.any() else np.nan
    return {name: _stacked(each), "oob_score_": score}


def _stacked(each: list[Any]) -> Any:
    """Give several targets a last axis, unless their numbers of classes differ."""
    if len({part.shape for part in each}) > 1:
        return each
    return each[0] if len(each) == 1 else np.stack(each, axis=-1)


def _share_of_right_rows(truth: NDArray[Any], predicted: NDArray[Any]) -> float:
    return float((truth == predicted).reshape(len(truth), -1).all(axis=1).mean())
