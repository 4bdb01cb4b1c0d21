"""Model files as fitted estimators."""

from os import PathLike
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._boost_settings import LOSS_PARAMETERS, UNLIMITED
from ._boosting import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from ._forests import (
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from ._hooks import METRICS
from ._interactions import recorded_interactions
from ._monotonic import recorded_constraints
from ._native import Model
from ._offsets import came_as_array
from ._parameters import parameter, parameters_of
from ._rows import default_names
from ._trees import DecisionTreeClassifier, DecisionTreeRegressor, searched_columns


def load(path: str | PathLike[str]) -> Any:
    """Read a model file of dt, LightGBM, XGBoost or CatBoost, and return a fitted estimator.

    Its parameters are the model's settings, as far as the estimator has names for them.
    """
    return estimator_of(Model.load(path))


def estimator_of(model: Model) -> Any:
    """Return the fitted estimator of this model."""
    labels, settings = model.labels(), model.settings()
    classes = None if labels is None else _classes(labels)
    is_random = "random_thresholds" in settings
    splitter: Any = "random" if is_random else "best"

    estimator: Any
    if model.is_boosted():
        kind = HistGradientBoostingRegressor if classes is None else HistGradientBoostingClassifier
        is_open = not is_random and ("blend" in settings or "thresholds" in settings)
        estimator = kind(splitter="auto" if is_open else splitter)
    elif not model.is_forest():
        tree = DecisionTreeRegressor if classes is None else DecisionTreeClassifier
        estimator = tree(splitter=splitter)
    elif classes is None:
        estimator = (ExtraTreesRegressor if is_random else RandomForestRegressor)(model.trees())
    else:
        estimator = (ExtraTreesClassifier if is_random else RandomForestClassifier)(model.trees())
    known = estimator.get_params()
    names = [name for name, _ in model.fields()][: model.n_columns() - came_as_array(model)]
    parameters = _parameters(model, names, classes)
    if model.library():
        parameters = {name: it for name, it in parameters.items() if name == "loss"}
    estimator.set_params(**{name: it for name, it in parameters.items() if name in known})

    each = [_classes(own) for it in model.targets() if (own := it.labels())]
    is_named = names != default_names(len(names))
    apart = {"is_apart": True} if len(names) < model.n_columns() else {}
    estimator._adopt(model, each if len(each) > 1 else classes, is_named=is_named, **apart)
    if model.n_targets() == 1 and model.is_forest() and (score := model.oob_score()) is not None:
        estimator.oob_score_ = score
    return estimator


def _classes(labels: list[int | str]) -> NDArray[Any]:
    if labels == ["False", "True"]:
        return np.array([False, True])
    return np.array(labels, np.int64 if all(isinstance(it, int) for it in labels) else object)


def _parameters(model: Model, names: list[str], classes: NDArray[Any] | None) -> dict[str, Any]:
    settings = model.settings()
    found = parameters_of({name: it for name, it in settings.items() if UNLIMITED.get(name) != it})
    found |= {parameter(name): None for name, it in UNLIMITED.items() if settings.get(name) == it}
    if "blend" not in settings or "max_features" in settings:
        found["max_features"] = searched_columns(model)
    found["monotonic_cst"] = recorded_constraints(settings, names)
    found["interaction_cst"] = recorded_interactions(settings.get("interactions"), names)
    if scorings := [name for name, it in METRICS.items() if it == settings.get("metric")]:
        found["scoring"] = scorings[-1]
    if "max_rounds" in settings:
        found |= {"max_iter": settings["max_rounds"], "early_stopping": True}
    if "loss_parameter" in settings and settings.get("loss") in LOSS_PARAMETERS:
        found[LOSS_PARAMETERS[settings["loss"]]] = model.quantiles() or settings["loss_parameter"]
    found["bootstrap"] = settings.get("bootstrap") != "none"
    if settings.get("sample_fraction", 1) != 1:
        found["max_samples"] = settings["sample_fraction"]

    factors = model.class_weights()
    if "balance_draws" in settings:
        found["class_weight"] = "balanced_subsample"
    elif settings.get("class_weight") == ["balanced"]:
        found["class_weight"] = "balanced"
    elif factors is not None and classes is not None:
        found["class_weight"] = dict(zip(classes.tolist(), factors, strict=True))

    if "folds" in settings:
        found["prune"] = "cost-complexity" + "-1se" * (found.pop("ccp_alpha", None) == "cv-1se")
    else:
        # A record also has settings that had no effect, and `fit` would refuse those.
        found.pop("prune_score", None)
        if "alpha" in settings or (found.get("prune") == "none" and found["algorithm"] != "c45"):
            found["prune"] = None
    if "random_thresholds" in settings:
        found.pop("level_charge", None)
    return found
