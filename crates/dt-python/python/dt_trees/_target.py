"""`y`, as numbers or as the codes of sorted classes."""

import numbers
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import issparse
from sklearn.utils.validation import check_array, column_or_1d

from . import _native
from ._columns import factorize, is_gap
from ._times import DATES, DURATIONS, seconds, seconds_of

_INTEGERS = np.iinfo(np.int64)


class Target(NamedTuple):
    """`values` are numbers, or positions in `classes`, whose names in a model are `labels`."""

    name: str
    values: NDArray[Any]
    classes: NDArray[Any] | None = None
    labels: tuple[int | str, ...] = ()


def read_targets(y: Any, *, classify: bool) -> list[Target]:
    """Read each column of `y` as a target."""
    read = read_classes if classify else read_numbers
    if issparse(y):
        raise TypeError("y cannot be sparse: pass y.toarray()")
    table = y if hasattr(y, "columns") or np.ma.isMaskedArray(y) else np.asarray(y)
    if len(table.shape) != 2 or table.shape[1] < 2:
        return [read(y)]
    if isinstance(table, np.ndarray):
        return [read(column)._replace(name=f"y{at}") for at, column in enumerate(table.T)]
    pandas = hasattr(table, "iloc")
    columns = [table.iloc[:, at] if pandas else table[:, at] for at in range(table.shape[1])]
    return [read(it)._replace(name=_name(it, f"y{at}")) for at, it in enumerate(columns)]


def read_numbers(y: Any) -> Target:
    """Read the target of a regression. Durations are seconds."""
    values = _flat(y)
    if values.dtype.kind == "M":
        raise ValueError(f"y must be numbers, not {values.dtype}")
    if values.dtype.kind == "m":
        values = seconds(values)
    if values.dtype.kind == "O":
        values = np.array([_number(cell) for cell in values])
    values = np.require(values, np.float64, "A")
    if not np.isfinite(values).all():
        raise _not_finite(values)
    return Target(_name(y), values)


def read_classes(y: Any) -> Target:
    """Read the target of a classification, in time linear in its rows for the usual types."""
    values = _flat(y)
    if values.dtype.kind == "f":
        if not np.isfinite(values).all():
            raise _not_finite(values)
        if (values != np.rint(values)).any():
            raise _continuous()
    classes, codes = _encode(values)
    is_stated = str(getattr(y, "dtype", "")).lower().startswith(("categor", "enum"))
    if isinstance(classes[0], str) and not is_stated:
        _check_spellings(classes.tolist())
    return Target(_name(y), codes, classes, labels_of(classes))


def _check_spellings(classes: list[str]) -> None:
    """Refuse what `dt` would merge: scikit-learn's scores compare the labels as they are."""
    _, spellings = _native.kind_of_texts("y", classes, [1] * len(classes), is_stated=True)
    first: dict[str, str] = {}
    for text, spelling in zip(classes, spellings, strict=True):
        if first.setdefault(spelling, text) != text:
            raise ValueError(
                f"y has both {first[spelling]!r} and {text!r}; spell them alike if they "
                "mean the same, or else give y the type category"
            )


def labels_of(classes: NDArray[Any]) -> tuple[int | str, ...]:
    """Return what a model file calls these sorted classes."""
    labels = tuple(map(_label, classes))
    if list(labels) != sorted(set(labels)):
        raise ValueError("Unknown label type: classes must be whole numbers, booleans or text")
    return labels


def _flat(y: Any) -> NDArray[Any]:
    if y is None:
        raise ValueError("fit requires y to be passed, but the target y is None")
    if np.ma.isMaskedArray(y) and y.mask.any():
        raise _has_gaps()
    values = np.asarray(y)
    if values.ndim != 1 or not values.size or values.dtype.kind == "c":
        values = check_array(values, dtype=None, ensure_2d=False, ensure_all_finite=False)
        values = column_or_1d(values, warn=True)
    return values


def _number(cell: Any) -> Any:
    if is_gap(cell):
        return np.nan
    if isinstance(cell, DATES):
        raise ValueError(f"y must be numbers, not {type(cell).__name__}")
    return seconds_of(cell) if isinstance(cell, DURATIONS) else cell


def _name(y: Any, otherwise: str = "y") -> str:
    name = getattr(y, "name", None)
    return name if isinstance(name, str) and name else otherwise


def _encode(values: NDArray[Any]) -> tuple[NDArray[Any], NDArray[np.uint16]]:
    """Return the sorted classes and each row's position among them."""
    if values.dtype.kind in "biuf":
        low, high = int(values.min()), int(values.max())
        if high - low <= len(values) and _INTEGERS.min <= low <= high <= _INTEGERS.max:
            # The usual classes are their own offsets, which saves a copy.
            low = 0 if 0 <= low <= high <= len(values) else low
            offsets = values.astype(np.int64, copy=False)
            offsets = offsets - low if low else offsets
            present = np.bincount(offsets) > 0
            positions = (np.cumsum(present) - 1).astype(np.uint16)
            return (np.flatnonzero(present) + low).astype(values.dtype), positions[offsets]
    elif values.dtype.kind in "OUT":
        distinct, codes = factorize(values.tolist())
        if any(map(is_gap, distinct)):
            raise _has_gaps()
        if len({isinstance(cell, str) for cell in distinct}) > 1:
            raise ValueError("Unknown label type: y mixes text with other values")
        classes, order = np.unique(np.array(distinct, values.dtype), return_inverse=True)
        return classes, order.astype(np.uint16)[codes]
    classes, codes = np.unique(values, return_inverse=True)
    if any(map(is_gap, classes)):
        raise _has_gaps()
    return classes, codes.astype(np.uint16)


def _label(cell: Any) -> int | str:
    is_number = isinstance(cell, numbers.Real) and not isinstance(cell, bool | np.timedelta64)
    if not is_number:
        return str(cell)
    if cell % 1 != 0:
        raise _continuous()
    if not _INTEGERS.min <= int(cell) <= _INTEGERS.max:
        raise ValueError(f"the class {cell} does not fit in 64 bits: pass the labels as text")
    return int(cell)


def _continuous() -> ValueError:
    return ValueError("Unknown label type: y is continuous, which is for a regressor")


def _has_gaps() -> ValueError:
    return ValueError("Input y contains NaN or another missing value: drop those rows")


def _not_finite(values: NDArray[Any]) -> ValueError:
    return _has_gaps() if np.isnan(values).any() else ValueError("Input y contains infinity")
