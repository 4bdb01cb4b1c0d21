"""`offset=`. A model has its offset as a column, which an array becomes."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csc_array, csr_array, hstack
from sklearn.utils.validation import validate_data

from ._columns import Column
from ._native import Model
from ._rows import Fields, Rows, as_table, read_columns, read_rows
from ._sparse import Compressed, compress
from ._training import Training


class WithOffset(NamedTuple):
    """What takes the place of `X` in a method that has no `offset` of its own."""

    X: Any
    offset: Any


def with_offset(X: Any, offset: Any) -> Any:
    """Return `X`, with any offset."""
    return X if offset is None else WithOffset(X, offset)


def is_apart_from_x(offset: Any) -> bool:
    """Tell whether an offset is given as values, and not as the name of a column."""
    return not (offset is None or isinstance(offset, str))


def add_offset(training: Training, offset: Any) -> tuple[Training, str | None]:
    """Return the rows with the column of their offset, and its name."""
    if not is_apart_from_x(offset):
        return training, offset
    fields, name = training.fields(), "offset"
    while any(name == it for it, _ in fields):
        name += "_"
    rows = _inserted(training.rows, [*fields, (name, "numbers")], len(fields), offset)
    shape, levels = (training.shape[0], len(fields) + 1), training.levels and [*training.levels, []]
    training = training._replace(rows=rows, shape=shape, levels=levels)
    return training, training.fields()[-1][0]


def came_as_array(model: Model) -> bool:
    """Tell whether the model's offset is a column that `add_offset` would have made."""
    last = model.n_columns() - 1
    return model.offset() == (last, False) and model.fields()[last][0].rstrip("_") == "offset"


def read_with_offset(estimator: Any, X: Any, offset: Any) -> Rows:
    """Read rows for a model with an offset, which is either given or a column of `X`."""
    model: Model = estimator._model
    if (own := model.offset()) is None:
        raise ValueError("offset was given, but the model was fitted without one")
    (place, is_exposure), fields, table = own, model.fields(), as_table(X)
    name, others = fields[place][0], fields[:place] + fields[place + 1 :]
    if not is_apart_from_x(offset):
        if table.shape[1] == len(others):
            raise ValueError(f"the model needs its offset: pass offset=, or the column {name!r}")
        if offset not in (None, name):
            raise ValueError(f"offset is {offset!r}, but the model's is the column {name!r}")
        _check_columns(estimator, X, fields)
        return read_rows(table, fields)
    if table.shape[1] == len(fields):
        raise ValueError(f"offset was given, but X already has it as the column {name!r}")
    _check_columns(estimator, X, others)
    values = np.exp(offset) if is_exposure else offset
    return _inserted(read_rows(table, others), fields, place, values)


def _check_columns(estimator: Any, X: Any, fields: Fields) -> None:
    probe: Any = object.__new__(type(estimator))
    probe.n_features_in_ = len(fields)
    if hasattr(estimator, "feature_names_in_"):
        probe.feature_names_in_ = np.array([name for name, _ in fields], dtype=object)
    validate_data(probe, X, reset=False, skip_check_array=True)


def _inserted(rows: Rows, fields: Fields, place: int, offset: Any) -> Rows:
    """Add the column at this `place` among the `fields`."""
    if isinstance(rows, Compressed):
        kind = csr_array if rows.is_by_row else csc_array
        matrix = kind((rows.values, rows.indices, rows.starts), rows.shape)
        column = kind(_values(offset, rows.shape[0])[:, None])
        return compress(hstack([matrix[:, :place], column, matrix[:, place:]]))
    if isinstance(rows, np.ndarray):
        rows = read_columns(rows, [*fields[:place], *fields[place + 1 :]])
    own = Column(fields[place][0], "numbers", _values(offset, len(rows[0].values)))
    return [*rows[:place], own, *rows[place:]]


def _values(offset: Any, rows: int) -> NDArray[np.float64]:
    values = np.require(np.asarray(offset), np.float64, "A")
    if values.shape not in ((), (rows,)):
        raise ValueError(f"offset has shape {values.shape}, but X has {rows} rows")
    return np.broadcast_to(values, rows)
