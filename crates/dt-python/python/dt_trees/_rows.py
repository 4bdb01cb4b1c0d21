"""`X`, in the form that the extension module reads."""

import contextlib
import sys
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_array, validate_data

from ._columns import (
    Column,
    Kind,
    check_exact,
    from_numpy,
    from_pandas,
    from_polars,
    is_blank,
    is_gap,
)
from ._sparse import Compressed, compress

Rows: TypeAlias = NDArray[np.float64] | NDArray[np.float32] | list[Column] | Compressed
Fields: TypeAlias = Sequence[tuple[str, Kind | None]]


def as_table(X: Any) -> Any:
    """Return a frame as it is, a sparse matrix compressed, and anything else as an array.

    It has two dimensions, and is not empty.
    """
    if issparse(X):
        return compress(X)
    if _is_frame(X, "pandas") or _is_frame(X, "polars"):
        if 0 in X.shape:
            raise ValueError(f"X needs a row and a column, but its shape is {X.shape}")
        return X
    if isinstance(X, np.ma.MaskedArray):
        X = _unmasked(X)
    if type(X) is np.ndarray and X.ndim == 2 and X.size and X.dtype.kind in "biuf":
        return X
    if isinstance(X, np.ndarray) and X.dtype.kind in "UT":
        X = X.astype(object)
    array = check_array(X, dtype=None, ensure_all_finite=False, input_name="X")
    if isinstance(X, Sequence) and _may_have_changed_cells(array):
        return np.array([list(row) for row in X], dtype=object)
    return array.astype(object) if array.dtype.kind == "U" else array


def as_library_reads(library: str, X: Any, names: NDArray[Any] | None) -> Any:
    """Return `X` as an imported model's library reads it. Its columns have these `names`."""
    if library == "XGBoost" and issparse(X):
        entries, dense = X.tocsr().tocoo(), np.full(X.shape, np.nan, np.float32)
        dense[entries.row, entries.col] = entries.data
        return dense
    if library == "LightGBM" and names is not None and _is_frame(X, "pandas"):
        return X.rename(columns=lambda it: str(it).replace(" ", "_"))
    if library == "LightGBM" and names is not None and _is_frame(X, "polars"):
        return X.rename(lambda it: it.replace(" ", "_"))
    return X


def _unmasked(X: Any) -> Any:
    if X.dtype.kind in "mM":
        return X.filled(X.dtype.type("NaT"))
    is_exact = X.dtype.kind in "bf" or (X.dtype.kind in "iu" and not _has_long_integers(X.data))
    return np.where(np.ma.getmaskarray(X), np.nan, X if is_exact else X.astype(object))


def _may_have_changed_cells(array: NDArray[Any]) -> bool:
    """numpy gives a list one type: it spells numbers out, rounds them, or makes them durations."""
    kind = array.dtype.kind
    return kind in "UOmM" or (kind == "f" and _has_long_integers(array))


def _has_long_integers(array: NDArray[Any]) -> bool:
    return bool((np.abs(array, dtype=np.float64) >= 2**53).any())


def column_names(X: Any) -> list[str] | None:
    """Return the names that scikit-learn would take as `feature_names_in_`."""
    if isinstance(X, np.ndarray) or issparse(X):
        return None
    probe = BaseEstimator()
    validate_data(probe, X, skip_check_array=True)
    return list(probe.feature_names_in_) if hasattr(probe, "feature_names_in_") else None


def default_names(columns: int) -> list[str]:
    """Return what a model calls the columns of an array."""
    return [f"x{index}" for index in range(columns)]


def read_rows(table: Any, fields: Fields | None) -> Rows:
    """Read what `as_table` gave. An array of floats is passed on without a copy.

    `fields` gives each column its name, and its kind where a model has settled that.
    """
    if isinstance(table, Compressed):
        return table
    is_numeric = isinstance(table, np.ndarray) and table.dtype.kind in "biuf"
    if is_numeric and fields is None:
        check_exact("X", table)
    if is_numeric and all(kind == "numbers" for _, kind in fields or ()):
        return np.require(table, np.float32 if table.dtype == np.float32 else np.float64, "A")
    return read_columns(table, fields or [(name, None) for name in default_names(table.shape[1])])


def read_columns(table: Any, fields: Fields) -> list[Column]:
    """Read a frame or an array column by column, under these names."""
    if _is_frame(table, "pandas"):
        read, columns = from_pandas, (series for _, series in table.items())
    elif _is_frame(table, "polars"):
        read, columns = from_polars, table.iter_columns()
    else:
        read, columns = _from_array, table.T
    return [read(name, column, kind) for (name, kind), column in zip(fields, columns, strict=True)]


def _from_array(name: str, series: Any, wanted: Kind | None) -> Column:
    # An array has one type for all its columns, so numbers may be mixed with text that spells them.
    if (
        series.dtype.kind == "O"
        and wanted != "text"
        and not all(isinstance(it, str) or is_gap(it) for it in series)
    ):
        cells = series
        with contextlib.suppress(TypeError, ValueError):
            series = _with_text_as_numbers(cells)
        if wanted is None and series.dtype.kind == "f" and _has_long_integers(series):
            check_exact(name, cells.tolist())
    return from_numpy(name, series, wanted)


def _with_text_as_numbers(series: NDArray[Any]) -> NDArray[Any]:
    # The cast would take numpy's dates and durations for counts of their unit.
    if not {np.datetime64, np.timedelta64} & set(map(type, series)):
        with contextlib.suppress(TypeError, ValueError):
            return series.astype(np.float64)
    cells = (float(it) if isinstance(it, str) and not is_blank(it) else it for it in series)
    return np.fromiter(cells, object, len(series))


def _is_frame(X: Any, library: str) -> bool:
    return isinstance(X, getattr(sys.modules.get(library), "DataFrame", ()))
