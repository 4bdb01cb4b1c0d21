"""Other libraries' fitted models as our estimators."""

import json
import math
import sys
import tempfile
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.utils.validation import check_is_fitted

from ._columns import level_of
from ._estimator import Estimator, Table
from ._from_sklearn import KINDS, from_sklearn
from ._load import estimator_of
from ._native import import_file
from ._target import labels_of


def from_model(model: Any, X: Table | None = None) -> Any:
    """Return a fitted estimator that predicts what another library's `model` does.

    It takes scikit-learn's trees, forests and gradient boosting, and the estimators and boosters of
    LightGBM, XGBoost and CatBoost. `X` is the frame that it learned from, which is needed only
    where an error says so: some models do not keep their categories.
    """
    if isinstance(model, Estimator):
        return model
    if isinstance(model, KINDS):
        check_is_fitted(model)
        estimator = estimator_of(from_sklearn(model))
    else:
        file, classes = _file(model, X), getattr(model, "classes_", None)
        # CatBoost's file has its labels, in an order of its own.
        labels = () if classes is None or _is(model, "catboost", "CatBoost") else labels_of(classes)
        marker = getattr(model, "missing", None)
        marker = None if marker is None or math.isnan(marker) else marker
        estimator = estimator_of(import_file(file, labels, marker))
    theirs = getattr(model, "classes_", None)
    if theirs is not None and estimator.n_outputs_ == 1 and hasattr(estimator, "classes_"):
        estimator.classes_ = (
            np.sort(theirs) if len(theirs) == estimator.n_classes_ else estimator.classes_
        )
    return estimator


def _is(model: Any, library: str, kind: str) -> bool:
    return isinstance(model, getattr(sys.modules.get(library), kind, ()))


def _file(model: Any, X: Any) -> bytes:
    if _is(model, "lightgbm", "LGBMModel"):
        return _lightgbm(model.booster_, X)
    if _is(model, "lightgbm", "Booster"):
        return _lightgbm(model, X)
    if _is(model, "xgboost", "XGBModel"):
        return _xgboost(model.get_booster(), X)
    if _is(model, "xgboost", "Booster"):
        return _xgboost(model, X)
    if _is(model, "catboost", "CatBoost"):
        return _catboost(model, X)
    raise TypeError(
        "from_model takes scikit-learn's trees, forests and gradient boosting, and the models of "
        f"LightGBM, XGBoost and CatBoost, but not a {type(model).__name__}"
    )


def _categories(X: Any) -> dict[int, list[str]]:
    """Return the categories of a pandas frame, by the position of their column."""
    dtypes = enumerate(getattr(X, "dtypes", ()))
    return {
        at: list(map(level_of, it.categories)) for at, it in dtypes if hasattr(it, "categories")
    }


def _lightgbm(booster: Any, X: Any) -> bytes:
    text: str = booster.model_to_string()
    if columns := _categories(X):
        text += f"\npandas_columns:{','.join(map(str, columns))}\n"
    return text.encode()


def _xgboost(booster: Any, X: Any) -> bytes:
    if not (columns := _categories(X)):
        return bytes(booster.save_raw("ubj"))
    file = json.loads(booster.save_raw("json"))
    outer = file["learner"]["gradient_booster"]
    names = [{"values": columns.get(at, [])} for at in range(booster.num_features())]
    outer.get("gbtree", outer)["model"]["cats"] = {"enc": names}
    return json.dumps(file).encode()


def _catboost(model: Any, X: Any) -> bytes:
    categorical = model.get_cat_feature_indices()
    pool = None if X is None else sys.modules["catboost"].Pool(X, cat_features=categorical)
    with tempfile.TemporaryDirectory() as folder:
        model.save_model(str(file := Path(folder, "model.json")), format="json", pool=pool)
        return file.read_bytes()
