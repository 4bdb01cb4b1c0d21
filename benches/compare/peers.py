"""The other libraries, with the settings that match dt's: fully grown, no out-of-bag score."""

import importlib
from dataclasses import dataclass, replace
from functools import cache
from types import ModuleType
from typing import Any

import numpy as np
from sklearn.metrics import accuracy_score, r2_score

from .run import CORES, Run
from .workloads import SEED, Array, UnavailableError, Workload

SKLEARN, ONEDAL, YDF = "scikit-learn", "oneDAL", "YDF"
LIGHTGBM, XGBOOST, CATBOOST, CHIMERABOOST = "LightGBM", "XGBoost", "CatBoost", "ChimeraBoost"
YDF_BOOSTED_ROWS = 8000


@dataclass(frozen=True)
class Fit:
    seconds: float
    score: float
    model: Any = None
    """Kept only where a later section calls its `predict`."""


def optional(module: str) -> ModuleType:
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise UnavailableError(f"{module} cannot be imported: {error}") from error


def score(workload: Workload, y: Array, predicted: Array) -> float:
    return float((r2_score if workload.regression else accuracy_score)(y, predicted))


def tree_estimator(module: str, workload: Workload) -> Any:
    """Return an unfitted tree from a module with scikit-learn's names."""
    name = "DecisionTreeRegressor" if workload.regression else "DecisionTreeClassifier"
    return getattr(optional(module), name)(random_state=SEED)


def forest_estimator(module: str, run: Run, workload: Workload, threads: int) -> Any:
    """Return an unfitted forest from a module with scikit-learn's names."""
    name = "RandomForestRegressor" if workload.regression else "RandomForestClassifier"
    return getattr(optional(module), name)(
        n_estimators=workload.trees,
        max_features=run.columns_per_node(workload),
        n_jobs=threads,
        random_state=SEED,
    )


def fit(run: Run, workload: Workload, estimator: Any) -> Fit:
    (x, y), (x_test, y_test) = run.arrays(workload, "train"), run.arrays(workload, "test")
    seconds, _ = run.time(lambda: estimator.fit(x, y))
    return Fit(seconds, score(workload, y_test, estimator.predict(x_test)))


@cache
def tree(run: Run, workload: Workload) -> Fit:
    return fit(run, workload, tree_estimator("sklearn.tree", workload))


def forest(run: Run, workload: Workload, peer: str = SKLEARN, threads: int = CORES) -> Fit:
    return {SKLEARN: _sklearn, ONEDAL: _onedal, YDF: _ydf}[peer](run, workload, threads)


def boosted(run: Run, workload: Workload, peer: str, threads: int = CORES) -> Fit:
    """Fit 100 rounds of 31 leaves at a rate of 0.1, on 255 bins unless the peer is YDF."""
    return _ydf_boosted(run, workload) if peer == YDF else _boosted(run, workload, peer, threads)


@cache
def _boosted(run: Run, workload: Workload, peer: str, threads: int) -> Fit:
    kind = "Regressor" if workload.regression else "Classifier"
    shared = {"n_estimators": run.rounds, "learning_rate": 0.1, "max_bin": 255, "n_jobs": threads}
    if peer == LIGHTGBM:
        estimator = getattr(optional("lightgbm"), f"LGBM{kind}")(
            num_leaves=31, verbose=-1, **shared
        )
    else:
        best_first = {"grow_policy": "lossguide", "max_leaves": 31, "max_depth": 0}
        estimator = getattr(optional("xgboost"), f"XGB{kind}")(**best_first, **shared)
    return replace(fit(run, workload, estimator), model=estimator)


@cache
def _sklearn(run: Run, workload: Workload, threads: int) -> Fit:
    estimator = forest_estimator("sklearn.ensemble", run, workload, threads)
    fitted = fit(run, workload, estimator)
    return Fit(fitted.seconds, fitted.score, estimator if threads == CORES else None)


@cache
def _onedal(run: Run, workload: Workload, threads: int) -> Fit:
    estimator = forest_estimator("sklearnex.ensemble", run, workload, threads)
    fitted = fit(run, workload, estimator)
    # It hands what it does not support to scikit-learn, without a word.
    if not hasattr(estimator, "_onedal_estimator"):
        raise UnavailableError("oneDAL left this fit to scikit-learn")
    return fitted


class _Ydf:
    """A model of YDF, on the fastest engine that accepts it. Large trees have only the slow one."""

    def __init__(self, model: Any) -> None:
        self.model, self.is_slow = model, False

    def predict(self, x: Array) -> Array:
        try:
            return np.asarray(
                self.model.predict({"x": x}, use_slow_engine=self.is_slow, num_threads=CORES)
            )
        except (RuntimeError, ValueError):
            if self.is_slow:
                raise
            self.is_slow = True
            return self.predict(x)


def _fit_ydf(run: Run, workload: Workload, kind: str, rows: int | None, **settings: object) -> Fit:
    ydf = optional("ydf")
    ydf.verbose(0)
    learner = getattr(ydf, kind)(
        label="y",
        task=ydf.Task.REGRESSION if workload.regression else ydf.Task.CLASSIFICATION,
        num_candidate_attributes=run.columns_per_node(workload),
        max_depth=-1,
        random_seed=SEED,
        **settings,
    )
    (x, y), (x_test, y_test) = run.arrays(workload, "train"), run.arrays(workload, "test")
    seconds, model = run.time(lambda: learner.train({"x": x[:rows], "y": y[:rows]}))
    predict = model.predict if workload.regression else model.predict_class
    predicted = predict({"x": x_test}, use_slow_engine=True)
    return Fit(seconds, score(workload, y_test, predicted.astype(y.dtype)), _Ydf(model))


@cache
def _ydf(run: Run, workload: Workload, threads: int) -> Fit:
    return _fit_ydf(
        run,
        workload,
        "RandomForestLearner",
        None,
        num_trees=workload.trees,
        min_examples=1,
        winner_take_all=False,
        compute_oob_performances=False,
        num_threads=threads,
    )


def _ydf_boosted(run: Run, workload: Workload) -> Fit:
    return _fit_ydf(
        replace(run, runs=1),
        workload,
        "GradientBoostedTreesLearner",
        YDF_BOOSTED_ROWS,
        num_trees=run.rounds,
        growing_strategy="BEST_FIRST_GLOBAL",
        max_num_nodes=31,
        validation_ratio=0.0,
        early_stopping="NONE",
        num_threads=CORES,
    )
