"""Boosting on a table in partitions. The client has its sample, and runs the search."""

from concurrent.futures import ThreadPoolExecutor, wait
from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd
from dask.delayed import delayed
from sklearn.base import is_classifier

from .. import _native
from .._boost_settings import categorical_fields
from .._boosting import Boosting, Validation
from .._hooks import Callback
from .._settings import threads
from ._actors import POLL, Actors
from ._table import Part, Summary, survey


def check_boosting(estimator: Boosting) -> None:
    """Refuse what needs the rows together, whatever their number."""
    if callable(estimator.loss):
        raise ValueError("a loss of your own sees all rows at once, so workers cannot sum it")
    _native.Learner({"loss": estimator.loss}).check_for_workers()
    if estimator.warm_start:
        raise ValueError("warm_start does not work on a cluster: use the estimator's fit")
    if estimator.validation_fraction != "auto":
        raise ValueError("validation_fraction does not work on a cluster: leave it, or pass X_val")


def fit_boosting(
    estimator: Boosting,
    parts: list[Part],
    extras: tuple[str | None, Validation, Callback | None],
    client: Any,
) -> None:
    """Fit the parts, with any name of an offset, validation rows and callback."""
    offset_name, validation, callback = extras
    fields = None
    if not (
        estimator.categorical_features is None or isinstance(estimator.categorical_features, str)
    ):
        fields = categorical_fields(
            estimator.categorical_features, client.compute(delayed(_header)(parts[0][0])).result()
        )
    whole, sizes = survey(client, parts, classify=is_classifier(estimator), fields=fields)
    if whole.rows <= _native.SAMPLE_ROWS:
        X, y, weights, offsets = _joined(client.gather(client.compute(list(map(delayed, parts)))))
        training = estimator._read(X, y, weights, fields)
        estimator._fit(X, training, offset_name or offsets, validation, callback)
        return

    shared, sample = delayed(whole, traverse=False), delayed(_sample)
    firsts = accumulate(sizes[:-1], initial=0)
    placed = [it[:2] for it in zip(parts, firsts, sizes, strict=True) if it[2]]
    found = client.gather(client.compute([sample(*it, shared) for it in placed]))
    X, y, weights, offsets = _joined([rows for rows, _ in found])
    jobs = None if estimator.n_jobs is None else threads(estimator.n_jobs)
    actors = Actors(client, placed, shared, [census for _, census in found], jobs)
    arguments = X, whole.read(X, y, weights), offset_name or offsets, validation, callback
    del found
    # This thread only waits, so that Ctrl-C reaches it while the fit waits for a worker. It wakes
    # by itself, as a signal ends no wait on Windows or under the handler that polars installs.
    with ThreadPoolExecutor(1) as pool:
        try:
            fitting = pool.submit(estimator._fit, *arguments, cluster=actors)
            while not fitting.done():
                wait([fitting], POLL)
            fitting.result()
        finally:
            actors.close()


def _header(X: pd.DataFrame) -> pd.DataFrame:
    return pd.DataFrame(0.0, index=[0], columns=X.columns)


def _sample(part: Part, first: int, whole: Summary) -> tuple[Part, bytes]:
    """Return a part's rows of the sample, and its census."""
    training = whole.read_with_offset(part)
    weights = training.weights
    rows = np.arange(training.shape[0]) if weights is None else np.flatnonzero(weights)
    rows = rows[_native.sampled(first, len(rows), whole.rows)]
    return tuple(None if it is None else it.iloc[rows] for it in part), _native.census(training)


def _joined(parts: list[Part]) -> Part:
    columns = zip(*(part for part in parts if len(part[0])), strict=True)
    return tuple(None if it[0] is None else pd.concat(it) for it in columns)
