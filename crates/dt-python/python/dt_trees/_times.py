"""Dates and durations of any library and unit, as seconds."""

import datetime
from typing import Any

import numpy as np
from numpy.typing import NDArray

DATES = (datetime.date, np.datetime64)
DURATIONS = (datetime.timedelta, np.timedelta64)

_SECOND = np.timedelta64(1, "s")
_EPOCH = datetime.datetime(1970, 1, 1)


def seconds(values: NDArray[Any]) -> NDArray[np.float64]:
    """Convert numpy's durations, or its dates as the time since 1970. NaT becomes NaN."""
    if values.dtype.kind == "M":
        values = values - np.datetime64(0, "s")
    if np.datetime_data(values.dtype)[0] in ("Y", "M"):
        raise ValueError("a duration in months or years has no length in seconds: give it in days")
    # Whole seconds and the rest are converted apart, as in `dt`, so every unit gives the same bits.
    with np.errstate(invalid="ignore"):
        whole, rest = np.divmod(values, _SECOND)
    return np.asarray(whole + rest / _SECOND)


def seconds_of(cell: Any) -> float:
    """Convert one of `DATES` or `DURATIONS`. A time without a zone is in UTC."""
    if hasattr(cell, "asm8"):
        # pandas' own types have nanoseconds, which Python's arithmetic would drop.
        cell = cell.asm8
    if isinstance(cell, np.generic):
        return float(seconds(np.asarray(cell)))
    if isinstance(cell, datetime.datetime):
        offset = cell.utcoffset() or datetime.timedelta()
        cell = cell.replace(tzinfo=None) - _EPOCH - offset
    elif isinstance(cell, datetime.date):
        cell = cell - _EPOCH.date()
    return float(cell.days * 86_400 + cell.seconds + cell.microseconds / 1e6)
