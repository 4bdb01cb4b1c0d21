"""One column of numpy, pandas or polars, as numbers, dates or text."""

import datetime
import numbers
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._times import DATES, DURATIONS, seconds, seconds_of

Kind = Literal["numbers", "dates", "text"]

_EXACT = 2**53


class Column(NamedTuple):
    """`values` are numbers, seconds since 1970 or positions in `levels`. NaN is missing.

    Numbers and dates have `levels` too if they are still text, which the engine then reads.
    """

    name: str
    kind: Kind
    values: NDArray[np.floating]
    levels: Sequence[str] = ()


def from_numpy(name: str, values: NDArray[Any], wanted: Kind | None) -> Column:
    """Read a column. `wanted` is the kind that a model has for it, if there is a model."""
    match values.dtype.kind:
        case "b" | "i" | "u" | "f" if wanted == "text":
            distinct, codes = np.unique(values, return_inverse=True)
            return _from_dictionary(name, distinct.tolist(), codes, wanted)
        case "b" | "i" | "u" | "f":
            if wanted is None:
                check_exact(name, values)
            floats = np.float32 if values.dtype == np.float32 else np.float64
            return Column(name, "numbers", np.require(values, floats, "A"))
        case "m":
            return Column(name, "numbers", seconds(values))
        case "M":
            return Column(name, "dates", seconds(values))
    cells = values.tolist()
    try:
        return _from_dictionary(name, *factorize(cells), wanted)
    except TypeError:
        for cell in cells:
            _kind_of(name, cell)
        raise


def from_pandas(name: str, series: Any, wanted: Kind | None) -> Column:
    """Read a pandas series."""
    dtype = series.dtype
    if dtype.name.startswith("period"):
        return from_pandas(name, series.dt.start_time, wanted)
    if dtype.kind in "mM" and not isinstance(dtype, np.dtype):
        return from_numpy(name, _pandas_times(series), wanted)
    if isinstance(dtype, np.dtype):
        return from_numpy(name, series.to_numpy(), wanted)
    if dtype.kind in "biuf" and wanted != "text":
        if wanted is None and dtype.kind in "iu":
            check_exact(name, series.dropna().to_numpy())
        return Column(name, "numbers", series.to_numpy(np.float64, na_value=np.nan))
    codes, distinct = series.factorize()
    if wanted is None and dtype.name.startswith(("category", "dictionary")):
        wanted = "text"
    return _from_dictionary(name, distinct.tolist(), codes, wanted)


def _pandas_times(series: Any) -> NDArray[Any]:
    """Return dates with a zone, or Arrow's dates and durations, in numpy's types and in UTC."""
    if hasattr(series.dtype, "pyarrow_dtype"):
        return np.asarray(series.array.__arrow_array__())
    return np.asarray(series.dt.tz_convert(None) if hasattr(series.dtype, "tz") else series)


def from_polars(name: str, series: Any, wanted: Kind | None) -> Column:
    """Read a polars series."""
    import polars as pl

    # With a null among them, integers would reach numpy as floats and lose their last digits.
    if series.dtype.is_integer() and wanted != "text":
        if wanted is None:
            check_exact(name, series.filter(series.cast(pl.Float64).abs() >= _EXACT).to_list())
        series = series.cast(pl.Float64)
    if wanted is None and series.dtype in (pl.Categorical, pl.Enum):
        wanted = "text"
    if series.dtype in (pl.String, pl.Categorical, pl.Enum) or series.dtype.is_integer():
        texts = series.cast(pl.String)
        distinct = texts.drop_nulls().unique()
        codes = texts.cast(pl.Enum(distinct)).to_physical().cast(pl.Int64).fill_null(-1)
        return _from_dictionary(name, distinct.to_list(), codes.to_numpy(), wanted)
    if series.dtype.is_nested():
        raise _unreadable(name, str(series.dtype))
    return from_numpy(name, series.to_numpy(), wanted)


def check_exact(name: str, cells: NDArray[Any] | list[Any]) -> None:
    """Refuse to learn from whole numbers that a double would round."""
    if isinstance(cells, np.ndarray):
        if (
            cells.dtype.kind not in "iu"
            or -_EXACT < cells.min(initial=0) <= cells.max(initial=0) < _EXACT
        ):
            return
        cells = cells.ravel().tolist()
    for cell in cells:
        if isinstance(cell, numbers.Integral) and float(cell) != int(cell):
            raise ValueError(
                f"{name!r} has {cell}, which is too long to be exact as a number; give the column "
                "the type category if it holds codes, or float to round it"
            )


def factorize(cells: list[Any]) -> tuple[list[Any], NDArray[np.intp]]:
    """Return the distinct cells and each cell's position among them, without sorting."""
    positions = {cell: position for position, cell in enumerate(dict.fromkeys(cells))}
    return list(positions), np.fromiter(map(positions.__getitem__, cells), np.intp, len(cells))


def is_gap(cell: Any) -> bool:
    """Tell whether this is None, NaN, NaT or pandas' NA, which has no truth value to ask."""
    if isinstance(cell, numbers.Number | datetime.date | np.generic):
        return bool(cell != cell)
    return cell is None or type(cell).__name__ in ("NAType", "NaTType")


def is_blank(cell: Any) -> bool:
    """Tell whether this is text with nothing in it, which is missing in a column of any kind."""
    return isinstance(cell, str) and not cell.strip()


def _from_dictionary(
    name: str, distinct: list[Any], codes: NDArray[np.intp], wanted: Kind | None
) -> Column:
    """Read distinct cells and each row's position among them, where -1 is missing."""
    known = {position: cell for position, cell in enumerate(distinct) if not is_gap(cell)}
    if wanted != "text":
        known = {position: cell for position, cell in known.items() if not is_blank(cell)}
    kind = "text" if wanted == "text" else _common_kind(name, list(known.values()), wanted)
    values = np.full(len(distinct) + 1, np.nan)
    if kind == "text":
        values[list(known)] = np.arange(len(known))
        texts = [level_of(cell) for cell in known.values()]
        if wanted is None:
            rows = np.bincount(codes + 1, minlength=len(values))[1:][list(known)]
            wanted, texts = _native.kind_of_texts(name, texts, rows.tolist(), is_stated=False)
        return Column(name, wanted, values[codes], texts)
    if wanted is None:
        check_exact(name, [cell for cell in known.values() if not isinstance(cell, DURATIONS)])
    values[list(known)] = [_number(cell) for cell in known.values()]
    return Column(name, kind, values[codes])


def _common_kind(name: str, cells: list[Any], wanted: Kind | None) -> Kind:
    one_of_each_type = {type(cell): cell for cell in cells}.values()
    examples = {_kind_of(name, cell): cell for cell in one_of_each_type}
    if len(examples) > 1:
        mixture = " and ".join(f"{kind} ({cell!r})" for kind, cell in examples.items())
        raise ValueError(
            f"column {name!r} mixes {mixture}; use None or NaN if missing, or make it all text"
        )
    return next(iter(examples), wanted or "numbers")


def _kind_of(name: str, cell: Any) -> Kind:
    if isinstance(cell, str):
        return "text"
    if isinstance(cell, DATES) or _is_period(cell):
        return "dates"
    if isinstance(cell, numbers.Real | Decimal | np.bool_ | datetime.timedelta) or is_gap(cell):
        return "numbers"
    raise _unreadable(name, type(cell).__name__)


def _unreadable(name: str, found: str) -> TypeError:
    return TypeError(
        f"the X argument must be made of strings, numbers and dates, but column {name!r} "
        f"holds {found}"
    )


def _is_period(cell: Any) -> bool:
    return type(cell).__name__ == "Period"


def _number(cell: Any) -> float:
    if _is_period(cell):
        cell = cell.start_time
    return seconds_of(cell) if isinstance(cell, DATES + DURATIONS) else float(cell)


def level_of(cell: Any) -> str:
    """Write a cell as text. The engine trims it, and finds the level that it stands for."""
    # One missing value turns a column of integers into floats, and must not rename its categories.
    is_whole = isinstance(cell, float | np.floating) and cell.is_integer()
    return str(int(cell) if is_whole else cell)
