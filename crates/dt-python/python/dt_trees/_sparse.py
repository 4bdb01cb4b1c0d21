"""scipy's sparse matrices and arrays, in the form that the extension module reads."""

from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array, issparse

from ._native import Model

# Reading them from a million names would take far longer than predicting a row.
_INDICES: WeakKeyDictionary[Model, NDArray[np.intp]] = WeakKeyDictionary()


class Compressed(NamedTuple):
    """The arrays of CSR if `is_by_row`, and else those of CSC."""

    is_by_row: bool
    shape: tuple[int, int]
    starts: NDArray[np.int64]
    indices: NDArray[np.int64]
    values: NDArray[np.float64]

    def aligned(self) -> "Compressed":
        """Copy the arrays that Rust cannot read as they lie."""
        return self._replace(
            starts=np.require(self.starts, np.int64, ["C", "A"]),
            indices=np.require(self.indices, np.int64, ["C", "A"]),
            values=np.require(self.values, np.float64, ["C", "A"]),
        )


def compress(X: Any) -> Compressed:
    """Read any sparse format. Repeated entries are added up as scipy does, in their own type."""
    if X.ndim != 2 or 0 in X.shape:
        raise ValueError(f"X needs a row and a column, but its shape is {X.shape}")
    if X.dtype.kind not in "biuf":
        raise ValueError(f"a sparse X must hold real numbers, not {X.dtype}")
    # scipy's conversions trust the indices, so those are checked first.
    if X.format in ("csr", "csc"):
        own = X.copy()
        own.check_format(full_check=True)
    else:
        entries = X.tocoo()
        own = coo_array((entries.data, (entries.row, entries.col)), shape=X.shape).tocsr()
    own.sum_duplicates()
    return Compressed(own.format == "csr", own.shape, own.indptr, own.indices, own.data).aligned()


def places_in_matrix(model: Model, X: Any, table: Any) -> NDArray[np.intp] | slice | None:
    """Return where a matrix of an svmlight file has the columns of a model that learned from one.

    Those are named by their indices, which may start at 1 and skip some. None is any other case,
    in which `X` must have just the model's columns.
    """
    first = model.first_index()
    if first is None or not isinstance(table, Compressed | np.ndarray) or hasattr(X, "columns"):
        return None
    if model not in _INDICES:
        _INDICES[model] = np.array([int(name[1:]) for name, _ in model.fields()], np.intp)
    indices, width = _INDICES[model], table.shape[1]
    if indices[-1] == len(indices) - 1:
        return None
    if width == len(indices):
        return slice(None)
    if width == indices[-1] + 1 - first:
        return indices - first
    # Counted from 0 after all, with a first column that was empty in the file too.
    if width == indices[-1] + 1 and not _has_values(X, 0) and _has_values(X, width - 1):
        return indices
    raise ValueError(
        f"X has {width} columns, but the model learned from svmlight indices {first} to "
        f"{indices[-1]}: pass n_features={indices[-1] + 1 - first} and zero_based={first == 0} "
        "to load_svmlight_file"
    )


def _has_values(X: Any, column: int) -> bool:
    return bool((X.tocsr()[:, [column]].data if issparse(X) else np.asarray(X)[:, column]).any())
