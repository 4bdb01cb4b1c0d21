"""The arguments of `fit`, checked against each other and ready to send anywhere."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ._rows import Fields, Rows, as_table, column_names, default_names, read_columns, read_rows
from ._sparse import Compressed
from ._target import Target, read_targets


class Training(NamedTuple):
    """Rows, target and weights. A part of a larger table also has the `levels` of the whole."""

    rows: Rows
    shape: tuple[int, int]
    is_named: bool
    target: Target
    weights: NDArray[np.float64] | None
    levels: list[list[str]] | None = None
    further: tuple[Target, ...] = ()
    """The targets after the first."""
    groups: Rows | None = None
    times: Rows | None = None
    class_counts: NDArray[np.intp] | None = None
    """Those of the larger table."""

    def held_back_by(self, groups: Any, times: Any) -> "Training":
        """Keep each of the `groups` in one fold, or test only on later `times`."""
        return self._replace(groups=_read_keys("groups", groups), times=_read_keys("times", times))

    @property
    def targets(self) -> tuple[Target, ...]:
        """All the targets."""
        return self.target, *self.further

    def classes(self) -> Any:
        """Return `classes_`: an array, a list of them for several targets, or None."""
        if self.target.classes is None or not self.further:
            return self.target.classes
        return [target.classes for target in self.targets]

    def fields(self) -> Fields:
        """Return the name and the kind of each column."""
        if isinstance(self.rows, list):
            return [(column.name, column.kind) for column in self.rows]
        return [(name, "numbers") for name in default_names(self.shape[1])]

    def aligned(self) -> "Training":
        """Copy the arrays that do not start at a multiple of their item size, as Rust needs."""
        rows = self.rows
        if isinstance(rows, list):
            rows = [column._replace(values=_aligned(column.values)) for column in rows]
        else:
            rows = rows.aligned() if isinstance(rows, Compressed) else _aligned(rows)
        target, *further = (it._replace(values=_aligned(it.values)) for it in self.targets)
        return self._replace(
            rows=rows,
            target=target,
            further=tuple(further),
            weights=None if self.weights is None else _aligned(self.weights),
        )


def read_training(
    X: Any, y: Any, sample_weight: Any, *, classify: bool, fields: Fields | None = None
) -> Training:
    """Read the arguments of `fit`, with `fields` for the columns if those are settled."""
    table = as_table(X)
    names = column_names(X)
    target, *further = read_targets(y, classify=classify)
    count = table.shape[0]
    if len(target.values) != count:
        raise ValueError(f"X has {count} rows, but y has {len(target.values)}")
    if fields is None and names is not None:
        fields = [(name, None) for name in names]
    weights = None if sample_weight is None else _read_weights(sample_weight, count)
    rows = read_rows(table, fields)
    if fields is not None and isinstance(rows, np.ndarray):
        # Training matches columns by name, and an array would have the default names.
        rows = read_columns(rows, fields)
    return Training(rows, table.shape, names is not None, target, weights, further=tuple(further))


def _read_keys(name: str, keys: Any) -> Rows | None:
    if keys is None:
        return None
    table = keys.to_frame() if hasattr(keys, "to_frame") else np.c_[np.asarray(keys)]
    if table.shape[1:] != (1,):
        raise ValueError(f"{name} must have one value for each row, and has shape {table.shape}")
    return read_columns(table, [(name, "text" if name == "groups" else None)])


def _aligned(array: NDArray[Any]) -> NDArray[Any]:
    return np.require(array, requirements="A")


def _read_weights(sample_weight: Any, rows: int) -> NDArray[np.float64]:
    weights = np.require(np.asarray(sample_weight), np.float64, "A")
    if weights.shape not in ((), (rows,)):
        raise ValueError(f"sample_weight has shape {weights.shape}, but X has {rows} rows")
    if not ((weights >= 0) & (weights < np.inf)).all():
        raise ValueError("sample_weight must be finite and not negative")
    return np.broadcast_to(weights, rows)
