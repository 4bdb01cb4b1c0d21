"""The one map between the estimators' parameters and the learners' settings, used both ways.

A parameter that has a setting's name needs no entry, and its value goes to the learner as it is.
"""

import sys
from numbers import Integral
from typing import Any

import numpy as np

from ._native import setting_names

Settings = dict[str, Any]
"""By their own names. None leaves one to the learner."""

_RENAMED = {
    "ccp_alpha": "alpha",
    "interaction_cst": "interactions",
    "l2_regularization": "l2",
    "max_iter": "rounds",
    "max_leaf_nodes": "max_leaves",
    "max_samples": "sample_rows",
    "monotonic_cst": "increasing",
    "n_estimators": "trees",
    "n_iter_no_change": "patience",
    "prune_score": "score",
    "random_state": "seed",
    "scoring": "metric",
    "subsample": "sample_fraction",
    "tol": "tolerance",
}
_PARAMETERS = {setting: name for name, setting in _RENAMED.items()} | {
    "decreasing": "monotonic_cst",
    "max_rounds": "max_iter",
}
_SETTINGS = frozenset(setting_names())


def parameter(setting: str) -> str:
    """Return what the estimators call a setting."""
    return _PARAMETERS.get(setting, setting)


def settings_of(estimator: Any, **translated: Any) -> Settings:
    """Return the parameters as settings. Those that mean something else come `translated`."""
    given = ((_RENAMED.get(name, name), value) for name, value in vars(estimator).items())
    kept = {name: _plain(value) for name, value in given if name in _SETTINGS - translated.keys()}
    return kept | translated


def parameters_of(settings: Settings) -> dict[str, Any]:
    """Return the settings of a model's record under the parameters' names."""
    spelled = ("criterion", "loss")
    return {
        parameter(name): value.replace("-", "_") if name in spelled else value
        for name, value in settings.items()
    }


def _plain(value: Any) -> Any:
    value = value.item() if isinstance(value, np.generic) else value
    if isinstance(value, Integral) and not isinstance(value, bool):
        return min(int(value), sys.maxsize)
    return value
