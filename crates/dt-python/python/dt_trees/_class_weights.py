"""`class_weight`, as a factor for each class or for each row."""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._checks import amount, choice
from ._native import Learner
from ._target import Target
from ._training import Training

Factors = list[tuple[int | str, float]]


def balanced_weights(labels: Collection[Any], totals: Any) -> Factors:
    """Return the factors that give classes of these total weights equal shares."""
    return list(zip(labels, Learner.balancing(totals.tolist()), strict=True))


def class_setting(value: Any, training: Training, *, by_count: bool) -> list[str] | None:
    """Return the learner's `class_weight`.

    scikit-learn's trees and boosting, unlike its forests, balance `by_count` and not by weight.
    """
    if not isinstance(value, str):
        return as_setting(given_weights(value, training.target))
    _check_name(value, by_count=by_count)
    if not by_count or training.weights is None:
        return ["balanced"]
    whole, target = training.class_counts, training.target
    return as_setting(
        balanced_weights(target.labels, np.bincount(target.values) if whole is None else whole)
    )


def as_setting(factors: Factors | None) -> list[str] | None:
    """Return some factors as the learner reads them."""
    return None if factors is None else [f"{label}={by!r}" for label, by in factors]


def _check_name(value: str, *, by_count: bool) -> None:
    choice("class_weight", value, ("balanced",) if by_count else ("balanced", "balanced_subsample"))


def given_weights(value: Any, target: Target) -> Factors | None:
    """Return each class's factor, if `class_weight` is a dict."""
    if value is None or target.classes is None:
        return None
    if not isinstance(value, Mapping):
        choice("class_weight", value, ("balanced", "balanced_subsample"))
        return None
    classes = list(target.classes)
    # A fold may lack a class. That is a slip only if some class is left without a weight.
    strangers = value.keys() - set(classes)
    if strangers and not value.keys() >= set(classes):
        raise ValueError(f"class_weight names {strangers}, but y has {target.classes.tolist()}")
    factors = [amount("each class_weight", value.get(known, 1.0)) for known in classes]
    return list(zip(target.labels, factors, strict=True))


def with_class_weights(value: Any, training: Training, *, by_count: bool) -> Training:
    """Multiply each row's weight by the factor of its class in each of several targets."""
    targets = training.targets
    if isinstance(value, str):
        _check_name(value, by_count=by_count)
        totals = (np.bincount(it.values, None if by_count else training.weights) for it in targets)
        each: Any = map(balanced_weights, (it.labels for it in targets), totals)
    elif isinstance(value, list) and [isinstance(it, Mapping) for it in value] == [True] * len(
        targets
    ):
        each = map(given_weights, value, targets)
    else:
        raise ValueError(f"class_weight must be 'balanced' or a list of {len(targets)} dicts")
    for target, factors in zip(targets, each, strict=True):
        training = training._replace(
            weights=weights_times(training, target, [by for _, by in factors])
        )
    return training


def weights_times(training: Training, target: Target, factors: list[float] | None) -> NDArray[Any]:
    """Return each row's weight, times the factor of its class if there are any."""
    weights = np.ones(training.shape[0]) if training.weights is None else training.weights
    return weights * np.array(factors)[target.values] if factors else weights
