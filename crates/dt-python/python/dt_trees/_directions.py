"""`monotonic_cst`, to and from the names of the columns that have a direction."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from ._training import Training


def read_directions(value: Any, training: Training) -> tuple[list[str], list[str]]:
    """Return the increasing columns, and the decreasing ones."""
    if value is None:
        return [], []
    names = [name for name, _ in training.fields()]
    if isinstance(value, Mapping):
        if not training.is_named:
            raise ValueError("monotonic_cst is a dict, but X has no column names: pass an array")
        if strangers := value.keys() - set(names):
            raise ValueError(f"monotonic_cst names {strangers}, which X does not have")
        signs = [value.get(name, 0) for name in names]
    else:
        array = np.asarray(value, dtype=object)
        if array.shape != (len(names),):
            raise ValueError(
                f"monotonic_cst has shape {array.shape}, but X has {len(names)} columns"
            )
        signs = array.tolist()
    by_sign: dict[Any, list[str]] = {1: [], 0: [], -1: []}
    for name, sign in zip(names, signs, strict=True):
        if not isinstance(sign, Real) or sign not in by_sign:
            raise ValueError(f"monotonic_cst must be 1, 0 or -1 for {name!r}, not {sign!r}")
        by_sign[sign].append(name)
    return by_sign[1], by_sign[-1]


def recorded_directions(settings: Mapping[str, str], names: list[str]) -> list[int] | None:
    """Return the `monotonic_cst` of a model with these settings and columns."""

    def is_in(setting: str, name: str) -> bool:
        # The names are joined by commas, and may have commas of their own.
        return setting in settings and f",{name}," in f",{settings[setting]},"

    signs = [is_in("increasing", name) - is_in("decreasing", name) for name in names]
    return signs if any(signs) else None
