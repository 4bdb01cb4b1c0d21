"""Fits a table that stays in its partitions."""

from typing import TypeVar

import dask.array as da
import dask.dataframe as dd
from distributed import Client, get_client
from numpy.typing import ArrayLike

from .._boosting import Boosting, Validation
from .._estimator import Table
from .._forests import Forest
from .._hooks import Callback
from ._boosting import check_boosting, fit_boosting
from ._forests import fit_forest
from ._shards import check_forest
from ._table import aligned_partitions

Ensemble = TypeVar("Ensemble", bound=Forest | Boosting)


def fit_partitions(
    estimator: Ensemble,
    X: dd.DataFrame | da.Array,
    y: dd.Series | da.Array,
    sample_weight: dd.Series | da.Array | None = None,
    *,
    client: Client | None = None,
    offset: dd.Series | da.Array | str | None = None,
    X_val: Table | None = None,
    y_val: ArrayLike | None = None,
    sample_weight_val: ArrayLike | None = None,
    offset_val: ArrayLike | None = None,
    callback: Callback | None = None,
) -> Ensemble:
    """Fit a forest or boosting on a Dask frame or array. Returns `estimator`.

    `y`, `sample_weight` and `offset` must be partitioned as `X` is.

    For a forest, the workers shuffle the rows so that each partition is a fair sample, and the
    partitions share the trees by their weight. In boosting the workers keep their rows' bins, and a
    count of rounds gives the model of a local fit. The arguments after `client` are those of its
    `fit`, with validation rows in memory.
    """
    validation = Validation(X_val, y_val, sample_weight_val, offset_val)
    if isinstance(estimator, Boosting):
        check_boosting(estimator)
        name, values = (offset, None) if isinstance(offset, str) else (None, offset)
        parts = aligned_partitions(X, y, sample_weight, values)
        fit_boosting(estimator, parts, (name, validation, callback), client or get_client())
        return estimator
    check_forest(estimator)
    if estimator.oob_score:
        raise ValueError("oob_score is not supported on partitions: score held-out rows instead")
    if any(it is not None for it in (offset, *validation, callback)):
        raise TypeError("an offset, validation rows and a callback are for boosting")
    fit_forest(estimator, aligned_partitions(X, y, sample_weight), client or get_client())
    return estimator
