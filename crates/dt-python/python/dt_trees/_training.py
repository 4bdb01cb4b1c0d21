"""The arguments of `fit`, checked against each other and ready to send anywhere."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._columns import from_numpy
from ._rows import Fields, Rows, as_table, column_names, default_names, read_rows
from ._target import Target, read_classes, read_numbers


class Training(NamedTuple):
    """Rows, target and weights. A part of a larger table also has the `levels` of the whole."""

    rows: Rows
    shape: tuple[int, int]
    is_named: bool
    target: Target
    weights: NDArray[np.float64] | None
    levels: list[list[str]] | None = None

    def fields(self) -> Fields:
        """Return the name and the kind of each column."""
        if isinstance(self.rows, list):
            return [(column.name, column.kind) for column in self.rows]
        return [(name, "numbers") for name in default_names(self.shape[1])]

    def aligned(self) -> "Training":
        """Copy the arrays that do not start at a multiple of their item size, as Rust needs."""
        rows = self.rows
        return self._replace(
            rows=(
                [column._replace(values=_aligned(column.values)) for column in rows]
                if isinstance(rows, list)
                else _aligned(rows)
            ),
            target=self.target._replace(values=_aligned(self.target.values)),
            weights=None if self.weights is None else _aligned(self.weights),
        )


def read_training(
    X: Any, y: Any, sample_weight: Any, *, classify: bool, fields: Fields | None = None
) -> Training:
    """Read the arguments of `fit`, with `fields` for the columns if those are settled."""
    table = as_table(X)
    names = column_names(X)
    target = read_classes(y) if classify else read_numbers(y)
    count = table.shape[0]
    if len(target.values) != count:
        raise ValueError(f"X has {count} rows, but y has {len(target.values)}")
    if fields is None and names is not None:
        fields = [(name, None) for name in names]
    weights = None if sample_weight is None else _read_weights(sample_weight, count)
    rows = read_rows(table, fields)
    if fields is not None and isinstance(rows, np.ndarray):
        # Training matches columns by name, and an array would have the default names.
        rows = [from_numpy(name, it, kind) for (name, kind), it in zip(fields, rows.T, strict=True)]
    return Training(rows, table.shape, names is not None, target, weights)


def _aligned(array: NDArray[Any]) -> NDArray[Any]:
    return np.require(array, requirements="A")


def _read_weights(sample_weight: Any, rows: int) -> NDArray[np.float64]:
    weights = np.require(np.asarray(sample_weight), np.float64, "A")
    if weights.shape not in ((), (rows,)):
        raise ValueError(f"sample_weight has shape {weights.shape}, but X has {rows} rows")
    if not ((weights >= 0) & (weights < np.inf)).all():
        raise ValueError("sample_weight must be finite and not negative")
    return np.broadcast_to(weights, rows)
