"""A table in partitions, and what all of them have together."""

from collections import Counter
from dataclasses import dataclass
from typing import Any, TypeAlias, cast

import dask.array as da
import dask.dataframe as dd
import numpy as np
from dask.delayed import delayed
from numpy.typing import NDArray

from .._columns import Column, Kind
from .._native import kind_of_texts
from .._offsets import add_offset
from .._rows import Fields
from .._target import labels_of
from .._training import Training, read_training

Part: TypeAlias = tuple[Any, ...]
"""Some rows of `X`, `y`, `sample_weight` and in boosting `offset`. The last two may be None."""


@dataclass
class Summary:
    """What a partition holds, or the whole table. An empty column has no kind."""

    names: list[str]
    is_named: bool
    kinds: list[Kind | None]
    levels: list[list[str]]
    spellings: list[Counter[str]]
    """The rows of each text, in the columns whose type does not state that they are categories."""
    classes: NDArray[Any] | None
    weights: NDArray[Any]
    """The total for each class, or for all rows in a regression."""
    counts: NDArray[Any]
    """The same for the number of rows."""
    rows: int
    """How many have any weight."""

    def read(self, X: Any, y: Any, sample_weight: Any) -> Training:
        """Read some rows in the terms of the whole table."""
        fields = list(zip(self.names, self.kinds, strict=True))
        training = read_training(
            X, y, sample_weight, classify=self.classes is not None, fields=fields
        )
        target = training.target
        if self.classes is not None and target.classes is not None:
            codes = np.searchsorted(self.classes, target.classes).astype(np.uint16)[target.values]
            labels = labels_of(self.classes)
            target = target._replace(values=codes, classes=self.classes, labels=labels)
        return training._replace(
            target=target, levels=self.levels, class_counts=self.counts
        ).aligned()

    def read_with_offset(self, part: Part) -> Training:
        """Read a part for boosting, whose offset becomes a column."""
        return add_offset(self.read(*part[:3]), part[3])[0]


def aligned_partitions(X: Any, *series: Any) -> list[Part]:
    """Return the lazy partitions of `X`, `y` and some more `series`, which may be None."""
    given = [X, series[0], *(it for it in series[1:] if it is not None)]
    if all(isinstance(it, da.Array) for it in given):
        given = [dd.from_dask_array(it.rechunk({1: -1} if it.ndim > 1 else {})) for it in given]
    if not isinstance(given[0], dd.DataFrame) or not all(
        isinstance(it, dd.Series) for it in given[1:]
    ):
        raise TypeError(
            "fit_partitions takes a Dask frame and series, or Dask arrays, with one target; for "
            "others use fit"
        )
    # Unoptimised, they keep the tasks that they share, so a partition is read once.
    pieces: list[Any] = [it.to_delayed(optimize_graph=False) for it in given]
    count = len(pieces[0])
    if any(len(piece) != count for piece in pieces):
        raise ValueError("y, sample_weight and offset must be partitioned as X is")
    columns = [[None] * count if it is None else pieces.pop(0) for it in (X, *series)]
    return list(zip(*columns, strict=True))


def survey(
    cluster: Any, parts: list[Part], *, classify: bool, fields: Fields | None = None
) -> tuple[Summary, list[int]]:
    """Return what the whole table holds, and how many rows with weight each part has."""
    summarise, known = delayed(_summarise), delayed(fields, traverse=False)
    each = cluster.gather(cluster.compute([summarise(part, classify, known) for part in parts]))
    sizes = [summary.rows if summary else 0 for summary in each]
    if not any(sizes):
        raise ValueError("there are no rows with any weight")
    return _combine([summary for summary in each if summary]), sizes


def _summarise(part: Part, classify: bool, fields: Fields | None) -> Summary | None:
    X, y, sample_weight = part[:3]
    if not all(X.index.equals(other.index) for other in part[1:] if other is not None):
        raise ValueError("y, sample_weight and offset must be partitioned as X is, with its index")
    if len(X) == 0:
        return None
    training = read_training(X, y, sample_weight, classify=classify, fields=fields)
    weights = np.ones(len(X)) if training.weights is None else training.weights
    columns = cast("list[Column]", training.rows)
    target = training.target
    stated = [kind for _, kind in fields] if fields else [None] * len(columns)
    each = zip(columns, stated, X.items(), strict=True)
    return Summary(
        names=[column.name for column in columns],
        is_named=training.is_named,
        kinds=[None if _is_empty(column.values) else column.kind for column in columns],
        levels=[_levels_of(column, weights) for column in columns],
        spellings=[_spellings(column, kind, series) for column, kind, (_, series) in each],
        classes=target.classes,
        weights=np.bincount(target.values, weights) if classify else weights.sum(keepdims=True),
        counts=np.bincount(target.values) if classify else np.array([len(X)]),
        rows=int(np.count_nonzero(weights)),
    )


def _is_empty(values: NDArray[Any]) -> bool:
    return bool(np.isnan(values[0]) and np.isnan(values).all())


def _levels_of(column: Column, weights: NDArray[np.float64]) -> list[str]:
    if column.kind != "text":
        return []
    positions = np.unique(column.values[(weights > 0) & ~np.isnan(column.values)])
    return [column.levels[int(position)] for position in positions]


def _spellings(column: Column, stated: Kind | None, series: Any) -> Counter[str]:
    if column.kind != "text" or stated or series.dtype.name.startswith(("category", "dictionary")):
        return Counter()
    return Counter({str(text): int(rows) for text, rows in series.value_counts().items()})


def _merged(name: str, levels: set[str], spellings: Counter[str]) -> list[str]:
    """Return the levels of all partitions, with one spelling of each, as a local fit has them."""
    texts = list(spellings)
    kept = kind_of_texts(name, texts, list(spellings.values()), is_stated=False)[1] if texts else []
    better = dict(zip(texts, kept, strict=True))
    return sorted({better.get(level, level) for level in levels})


def _combine(summaries: list[Summary]) -> Summary:
    first = summaries[0]
    if any(summary.names != first.names for summary in summaries):
        raise ValueError("the partitions differ in their columns")
    kinds: list[Kind | None] = []
    levels = []
    for at, name in enumerate(first.names):
        found = {kind for summary in summaries if (kind := summary.kinds[at])}
        if len(found) > 1:
            mixture = " in some partitions and ".join(sorted(found))
            raise ValueError(f"column {name!r} holds {mixture} in others: give it one type")
        kinds.append(found.pop() if found else "numbers")
        spellings: Counter[str] = Counter()
        for summary in summaries:
            spellings.update(summary.spellings[at])
        levels.append(_merged(name, {it for own in summaries for it in own.levels[at]}, spellings))

    classes, weights = None, np.concatenate([summary.weights for summary in summaries])
    counts = np.concatenate([summary.counts for summary in summaries])
    if first.classes is not None:
        seen = np.concatenate([it.classes for it in summaries if it.classes is not None])
        classes, positions = np.unique(seen, return_inverse=True)
        weights, counts = np.bincount(positions, weights), np.bincount(positions, counts)
    rows = sum(summary.rows for summary in summaries)
    return Summary(first.names, first.is_named, kinds, levels, [], classes, weights, counts, rows)
