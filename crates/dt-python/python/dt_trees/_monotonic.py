"""`monotonic_cst`, to and from the names of the columns that it constrains."""

from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

from ._parameters import Settings
from ._training import Training


def read_constraints(value: Any, training: Training) -> Settings:
    """Return the increasing columns, and the decreasing ones."""
    if value is None:
        return {"increasing": None}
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
    return {"increasing": by_sign[1], "decreasing": by_sign[-1]}


def recorded_constraints(settings: Settings, names: list[str]) -> list[int] | None:
    """Return the `monotonic_cst` of a model with these settings and columns."""
    rising, falling = settings.get("increasing", ()), settings.get("decreasing", ())
    signs = [(name.strip() in rising) - (name.strip() in falling) for name in names]
    return signs if any(signs) else None
