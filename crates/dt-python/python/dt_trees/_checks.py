"""Checks of a parameter's value, whose errors name it."""

import math
import sys
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any, get_args

import numpy as np


def choice(name: str, value: Any, options: Collection[str]) -> str:
    """Return `value`, which must be one of `options`."""
    if not isinstance(value, str) or value not in options:
        raise refusal(name, "one of " + ", ".join(map(repr, options)), value)
    return value


def declared(estimator: Any, name: str) -> tuple[str, ...]:
    """Return the options that a parameter's `Literal` type lists."""
    return get_args(estimator.__dataclass_fields__[name].type)


def count(name: str, value: Any, least: int) -> int:
    """Return `value`, which must be an integer from `least` up."""
    if not isinstance(value, Integral) or int(value) < least:
        raise refusal(name, f"an integer of at least {least}", value)
    return min(int(value), sys.maxsize)


def optional_count(name: str, value: Any, least: int) -> int | None:
    """As `count`, but None is allowed."""
    return None if value is None else count(name, value, least)


def amount(name: str, value: Any) -> float:
    """Return `value`, which must be a finite number from 0 up."""
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise refusal(name, "a finite number that is not negative", value)
    return float(value)


def flag(name: str, value: Any) -> bool:
    """Return `value`, which must be a boolean."""
    if not isinstance(value, bool | np.bool_):
        raise refusal(name, "True or False", value)
    return bool(value)


def is_fraction(value: Any, most: float = 1.0) -> bool:
    """Tell whether `value` is a share: above 0, up to `most`, and not of an integer type."""
    return isinstance(value, Real) and not isinstance(value, Integral) and 0 < float(value) <= most


def refusal(name: str, expected: str, value: Any) -> ValueError:
    """Return the error for a parameter with a wrong value."""
    return ValueError(f"{name} must be {expected}, not {value!r}")
