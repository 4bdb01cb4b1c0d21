"""scipy's sparse matrices and arrays, in the form that the extension module reads."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import coo_array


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
