"""One column of numpy, pandas or polars, as numbers, dates or text."""

import datetime
import numbers
import unicodedata
from collections.abc import Sequence
from decimal import Decimal
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

Kind = Literal["numbers", "dates", "text"]

_SECOND = np.timedelta64(1, "s")
_EPOCH = np.datetime64(0, "s")


class Column(NamedTuple):
    """`values` are numbers, seconds since 1970 or positions in `levels`. NaN is a gap."""

    name: str
    kind: Kind
    values: NDArray[np.float64]
    levels: Sequence[str] = ()


def from_numpy(name: str, values: NDArray[Any], wanted: Kind | None) -> Column:
    """Read a column. `wanted` is the kind that a model has for it, if there is a model."""
    match values.dtype.kind:
        case "b" | "i" | "u" | "f" if wanted == "text":
            distinct, codes = np.unique(values, return_inverse=True)
            return _from_dictionary(name, distinct.tolist(), codes, wanted)
        case "b" | "i" | "u" | "f":
            return Column(name, "numbers", np.require(values, np.float64, "A"))
        case "m":
            return Column(name, "numbers", values / _SECOND)
        case "M":
            return Column(name, "dates", (values - _EPOCH) / _SECOND)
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
    if dtype.kind == "M" and series.dt.tz is not None:
        return from_pandas(name, series.dt.tz_convert(None), wanted)
    if isinstance(dtype, np.dtype):
        return from_numpy(name, series.to_numpy(), wanted)
    if dtype.kind in "biuf" and wanted != "text":
        return Column(name, "numbers", series.to_numpy(np.float64, na_value=np.nan))
    codes, distinct = series.factorize()
    if wanted is None and dtype.name.startswith(("category", "dictionary")):
        wanted = "text"
    return _from_dictionary(name, distinct.tolist(), codes, wanted)


def from_polars(name: str, series: Any, wanted: Kind | None) -> Column:
    """Read a polars series."""
    import polars as pl

    if series.dtype in (pl.String, pl.Categorical, pl.Enum):
        texts = series.cast(pl.String)
        distinct = texts.drop_nulls().unique()
        codes = texts.cast(pl.Enum(distinct)).to_physical().cast(pl.Int64).fill_null(-1)
        return _from_dictionary(name, distinct.to_list(), codes.to_numpy(), wanted or "text")
    if series.dtype.is_nested():
        raise _unreadable(name, str(series.dtype))
    return from_numpy(name, series.to_numpy(), wanted)


def factorize(cells: list[Any]) -> tuple[list[Any], NDArray[np.intp]]:
    """Return the distinct cells and each cell's position among them, without sorting."""
    positions = {cell: position for position, cell in enumerate(dict.fromkeys(cells))}
    return list(positions), np.fromiter(map(positions.__getitem__, cells), np.intp, len(cells))


def is_gap(cell: Any) -> bool:
    """Tell whether this is None, NaN, NaT or pandas' NA, which has no truth value to ask."""
    if isinstance(cell, numbers.Number | datetime.date | np.generic):
        return bool(cell != cell)
    return cell is None or type(cell).__name__ in ("NAType", "NaTType")


def _from_dictionary(
    name: str, distinct: list[Any], codes: NDArray[np.intp], wanted: Kind | None
) -> Column:
    """Read distinct cells and each row's position among them, where -1 is a gap."""
    known = {position: cell for position, cell in enumerate(distinct) if not is_gap(cell)}
    kind = "text" if wanted == "text" else _common_kind(name, list(known.values()), wanted)
    values = np.full(len(distinct) + 1, np.nan)
    if kind == "text":
        values[list(known)] = np.arange(len(known))
        return Column(name, kind, values[codes], [_level(cell) for cell in known.values()])
    values[list(known)] = [_number(cell) for cell in known.values()]
    return Column(name, kind, values[codes])


def _common_kind(name: str, cells: list[Any], wanted: Kind | None) -> Kind:
    one_of_each_type = {type(cell): cell for cell in cells}.values()
    examples = {_kind_of(name, cell): cell for cell in one_of_each_type}
    if len(examples) > 1:
        mixture = " and ".join(f"{kind} ({cell!r})" for kind, cell in examples.items())
        raise ValueError(
            f"column {name!r} mixes {mixture}; mark gaps with None or NaN, or make it all text"
        )
    return next(iter(examples), wanted or "numbers")


def _kind_of(name: str, cell: Any) -> Kind:
    if isinstance(cell, str):
        return "text"
    if isinstance(cell, datetime.date | np.datetime64):
        return "dates"
    if isinstance(cell, numbers.Real | Decimal | np.bool_ | datetime.timedelta) or is_gap(cell):
        return "numbers"
    raise _unreadable(name, type(cell).__name__)


def _unreadable(name: str, found: str) -> TypeError:
    return TypeError(
        f"the X argument must be made of strings, numbers and dates, but column {name!r} "
        f"holds {found}"
    )


def _number(cell: Any) -> float:
    if isinstance(cell, datetime.datetime) and cell.tzinfo is not None:
        return cell.timestamp()
    if isinstance(cell, datetime.date | np.datetime64):
        return float((np.datetime64(cell) - _EPOCH) / _SECOND)
    if isinstance(cell, datetime.timedelta | np.timedelta64):
        return float(np.timedelta64(cell) / _SECOND)
    return float(cell)


def _level(cell: Any) -> str:
    """Spell a level as `dt` reads it from a file, so that the two can share models."""
    # One gap turns a column of integers into floats, and must not rename its levels.
    is_whole = isinstance(cell, float | np.floating) and cell.is_integer()
    return unicodedata.normalize("NFC", str(int(cell) if is_whole else cell).strip())
