"""Model files as fitted estimators."""

import sys
from collections.abc import Callable
from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._boost_settings import LOSS_PARAMETERS
from ._boosting import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from ._directions import recorded_directions
from ._forests import (
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from ._native import Model
from ._rows import default_names
from ._settings import is_cross_validated
from ._trees import DecisionTreeClassifier, DecisionTreeRegressor, searched_columns

# A setting in a model's record, the parameter that it stands for, and how to read it.
_PARAMETERS: list[tuple[str, str, Callable[[str], Any]]] = [
    ("algorithm", "algorithm", str),
    ("criterion", "criterion", lambda name: name.replace("-", "_")),
    ("max_depth", "max_depth", int),
    ("max_leaves", "max_leaf_nodes", lambda most: None if int(most) >= sys.maxsize else int(most)),
    ("min_samples_split", "min_samples_split", int),
    ("min_samples_leaf", "min_samples_leaf", int),
    ("min_weight_fraction_leaf", "min_weight_fraction_leaf", float),
    ("min_impurity_decrease", "min_impurity_decrease", float),
    ("level_charge", "level_charge", float),
    ("shrink", "shrink", float),
    ("score", "prune_score", str),
    ("seed", "random_state", int),
    ("bootstrap", "bootstrap", lambda name: name != "none"),
    ("sample_fraction", "max_samples", lambda share: None if float(share) == 1 else float(share)),
    ("sample_rows", "max_samples", int),
    ("keep_targets", "keep_targets", lambda kept: kept == "true"),
    ("loss", "loss", lambda name: name.replace("-", "_")),
    ("rounds", "max_iter", lambda rounds: rounds if rounds == "auto" else int(rounds)),
    ("learning_rate", "learning_rate", float),
    ("l2", "l2_regularization", float),
    ("max_bins", "max_bins", lambda most: None if most == "none" else int(most)),
    ("sample_fraction", "subsample", float),
]


def load(path: str | PathLike[str]) -> Any:
    """Read a model file from `save`, `dt` or Rust, and return it as a fitted estimator.

    Its parameters are the model's settings, as far as the estimator has names for them.
    """
    models = Model.load(path)
    model = models[0]
    labels, settings = model.labels(), model.settings()
    classes = None if labels is None else _classes(labels)
    is_random = "random_thresholds" in settings
    splitter: Any = "random" if is_random else "best"

    estimator: Any
    if model.is_boosted():
        kind = HistGradientBoostingRegressor if classes is None else HistGradientBoostingClassifier
        estimator = kind(splitter=splitter)
    elif not model.is_forest():
        tree = DecisionTreeRegressor if classes is None else DecisionTreeClassifier
        estimator = tree(splitter=splitter)
    elif classes is None:
        estimator = (ExtraTreesRegressor if is_random else RandomForestRegressor)(model.trees())
    else:
        estimator = (ExtraTreesClassifier if is_random else RandomForestClassifier)(model.trees())
    known = estimator.get_params()
    estimator.set_params(**{k: v for k, v in _parameters(model, classes).items() if k in known})

    names = [name for name, _ in model.fields()]
    each = [_classes(own) for it in models if (own := it.labels())]
    estimator._adopt(
        models, each if len(each) > 1 else classes, is_named=names != default_names(len(names))
    )
    if len(models) == 1 and model.is_forest() and (score := model.oob_score()) is not None:
        estimator.oob_score_ = score
    return estimator


def _classes(labels: list[int | str]) -> NDArray[Any]:
    if labels == ["False", "True"]:
        return np.array([False, True])
    return np.array(labels, np.int64 if all(isinstance(it, int) for it in labels) else object)


def _parameters(model: Model, classes: NDArray[Any] | None) -> dict[str, Any]:
    settings = model.settings()
    found = {name: read(settings[key]) for key, name, read in _PARAMETERS if key in settings}
    found["max_features"] = searched_columns(model)
    found["monotonic_cst"] = recorded_directions(settings, [name for name, _ in model.fields()])
    if "loss_parameter" in settings and settings.get("loss") in LOSS_PARAMETERS:
        found[LOSS_PARAMETERS[settings["loss"]]] = float(settings["loss_parameter"])

    factors = model.class_weights()
    if settings.get("class_weight", "").startswith("balanced"):
        found["class_weight"] = settings["class_weight"].replace("-", "_")
    elif factors is not None and classes is not None:
        found["class_weight"] = dict(zip(classes.tolist(), factors, strict=True))

    pruning = settings.get("prune", "none")
    if pruning == "cost-complexity" and "folds" not in settings:
        found["ccp_alpha"] = model.alpha() or 0.0
    elif pruning != "none" or found.get("algorithm") == "c45":
        found["prune"] = pruning + ("-1se" if settings.get("alpha") == "cv-1se" else "")

    # A record also has settings that had no effect, and `fit` would refuse those.
    if not is_cross_validated(found.get("prune"), found.get("ccp_alpha")):
        found.pop("prune_score", None)
    if "random_thresholds" in settings:
        found.pop("level_charge", None)
    return found
