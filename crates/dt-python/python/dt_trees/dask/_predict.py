"""Predictions for a Dask frame."""

import copy
from typing import Any

import dask.dataframe as dd
import numpy as np
import pandas as pd
from dask.delayed import delayed

from .._estimator import Classifier, Estimator, Regressor


def predict(estimator: Classifier | Regressor, X: dd.DataFrame) -> dd.Series:
    """Return a lazy series `prediction` with the index and partitions of `X`."""
    series: dd.Series = _by_partition(_predictions, estimator, X)
    return series


def predict_proba(classifier: Classifier, X: dd.DataFrame) -> dd.DataFrame:
    """Return a lazy frame of probabilities, with a column for each of `classes_`."""
    if isinstance(classifier, Regressor):
        raise TypeError("a regression model has no probabilities")
    frame: dd.DataFrame = _by_partition(_probabilities, classifier, X)
    return frame


def _by_partition(answer: Any, estimator: Estimator, X: Any) -> Any:
    if not isinstance(estimator, Estimator) or not isinstance(X, dd.DataFrame):
        raise TypeError("a fitted estimator of dt_trees and a Dask frame are needed")
    estimator._fitted()
    if estimator.n_outputs_ > 1:
        raise ValueError("this is for one target: use X.map_partitions with estimator.predict")
    frame: Any = X
    # As a task of its own, the model travels to a worker once and not with every partition. The
    # copy keeps a later fit from changing answers that are not computed yet.
    shared = delayed(copy.copy(estimator), traverse=False)
    return frame.map_partitions(answer, shared, meta=answer(frame._meta, estimator))


def _predictions(X: pd.DataFrame, estimator: Classifier | Regressor) -> "pd.Series[Any]":
    nothing = estimator.classes_[:0] if isinstance(estimator, Classifier) else np.empty(0)
    values = estimator.predict(X) if len(X) else nothing
    dtype = object if values.dtype.kind in "OU" else values.dtype
    series: pd.Series[Any] = pd.Series(values, index=X.index, name="prediction", dtype=dtype)
    return series


def _probabilities(X: pd.DataFrame, classifier: Classifier) -> pd.DataFrame:
    values = classifier.predict_proba(X) if len(X) else np.empty((0, classifier.n_classes_))
    return pd.DataFrame(values, index=X.index, columns=classifier.classes_)
