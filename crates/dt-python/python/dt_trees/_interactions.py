"""`interaction_cst` and the order of categories, to and from the learner's lists of names."""

import sys
from collections.abc import Collection
from itertools import combinations
from typing import Any

from ._checks import refusal
from ._columns import level_of
from ._training import Training

_NAMED = {"no_interactions": "none", "pairwise": "pairs"}


def read_interactions(value: Any, training: Training) -> list[list[str]] | None:
    """Return the groups. As in scikit-learn, the columns that are in none make one more."""
    if value is None:
        return None
    if isinstance(value, str) and value in _NAMED:
        return [[_NAMED[value]]]
    if not _is_group(value) or not all(map(_is_group, value)):
        expected = "'pairwise', 'no_interactions', or a list of groups of columns"
        raise refusal("interaction_cst", expected, value)
    names = [name for name, _ in training.fields()]
    places: dict[Any, int] = {at: at for at in range(len(names))}
    places |= {name: at for at, name in enumerate(names) if training.is_named}
    for group in value:
        if len(group) == 0:
            raise ValueError("interaction_cst has a group that names no column")
        if strangers := [it for it in group if _is_group(it) or it not in places]:
            raise ValueError(f"interaction_cst names {strangers[0]!r}, which is no column of X")
    groups = [{places[it] for it in group} for group in value]
    groups.append(set(range(len(names))).difference(*groups))
    return [[names[at] for at in sorted(it)] for it in groups if len(it) > 1] or [["none"]]


def recorded_interactions(groups: list[list[str]] | None, names: list[str]) -> Any:
    """Return the `interaction_cst` of a model with these groups and columns."""
    for value, word in _NAMED.items():
        if groups == [[word]]:
            return value
    if groups is None:
        return None
    places = {name.strip(): at for at, name in enumerate(names)}
    found = [[places[it] for it in group if it in places] for group in groups]
    if ["pairs"] in groups:
        found += map(list, combinations(range(len(names)), 2))
    alone = sorted(set(range(len(names))).difference(*found))
    return [it for it in found if len(it) > 0] + [[at] for at in alone]


def read_orders(X: Any, training: Training, constrained: Collection[str]) -> list[list[str]]:
    """Return each ordered column's name and categories.

    polars has no other way to list categories than an enum, which may mean no order. So an enum's
    counts only if the column is `constrained`.
    """
    enum, orders = getattr(sys.modules.get("polars"), "Enum", ()), []
    if isinstance(training.rows, list) and hasattr(X, "dtypes"):
        for (name, kind), dtype in zip(training.fields(), X.dtypes, strict=True):
            is_enum = isinstance(dtype, enum) and name in constrained
            if kind == "text" and (is_enum or getattr(dtype, "ordered", False)):
                orders.append([name, *map(level_of, dtype.categories)])
    return orders


def _is_group(value: Any) -> bool:
    return isinstance(value, Collection) and not isinstance(value, str | bytes)
