"""A table in partitions, each of which grows its own trees."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any, cast

import dask.array as da
import dask.dataframe as dd
import numpy as np
from dask.delayed import delayed
from distributed import Client, as_completed, get_client
from numpy.typing import NDArray
from sklearn.base import clone, is_classifier

from .._checks import count
from .._class_weights import as_setting, balanced_weights
from .._columns import Column, Kind
from .._forests import Forest
from .._native import Learner, Model
from .._settings import draw_seed, forest_settings, threads
from .._target import labels_of
from .._training import read_training
from ._shards import AnyForest, Shard, check_forest
from ._shuffle import Part, shuffled, total_weight


@dataclass
class _Summary:
    """What a partition holds, or the whole table. An empty column has no kind."""

    names: list[str]
    is_named: bool
    kinds: list[Kind | None]
    levels: list[list[str]]
    classes: NDArray[Any] | None
    weights: NDArray[Any]
    """The total for each class, or for all rows in a regression."""
    rows: int
    """How many have any weight."""


def fit_partitions(
    forest: AnyForest,
    X: dd.DataFrame | da.Array,
    y: dd.Series | da.Array,
    sample_weight: dd.Series | da.Array | None = None,
    *,
    client: Client | None = None,
) -> AnyForest:
    """Fit `forest` on a Dask frame or array, growing each tree on one partition. Returns `forest`.

    The workers first shuffle the rows, so that each partition is a fair sample. The partitions
    share the trees by their weight, and all use the categories and classes of the whole table.
    `y` and `sample_weight` must be partitioned as `X` is.
    """
    check_forest(forest)
    if forest.oob_score:
        raise ValueError("oob_score is not supported on partitions: score held-out rows instead")
    trees, report = count("n_estimators", forest.n_estimators, 1), forest._reporter()
    parts = _aligned_partitions(X, y, sample_weight)
    cluster: Any = client or get_client()

    summarise, grow = delayed(_summarise), delayed(_grow)
    classify = is_classifier(forest)
    summaries = cluster.gather(cluster.compute([summarise(*part, classify) for part in parts]))
    parts = [part for part, summary in zip(parts, summaries, strict=True) if summary]
    summaries = [summary for summary in summaries if summary]
    if not summaries:
        raise ValueError("there are no rows with any weight")
    whole = _combine(summaries)
    if trees < len(parts):
        raise ValueError(
            f"n_estimators={trees} would leave some of the {len(parts)} partitions unused: "
            "ask for more trees, or repartition"
        )

    seed = draw_seed(forest.random_state)
    plan = delayed(_Plan(clone(forest).set_params(random_state=seed), whole), traverse=False)
    mixed = cluster.compute(shuffled(parts, [summary.rows for summary in summaries], seed))
    tasks = []
    try:
        shards = _share_out(trees, np.array(cluster.gather(cluster.map(total_weight, mixed))))
        tasks = cluster.compute([grow(it, plan, at) for it, at in zip(mixed, shards, strict=True)])
        grown: dict[Any, Model] = {}
        for task in as_completed(tasks, loop=cluster.loop):  # type: ignore[no-untyped-call]
            grown[task] = task.result()
            report(sum(part.trees() for part in grown.values()) / trees)
    finally:
        cluster.cancel([*tasks, *mixed])
    forest._adopt(
        Model.join([grown[task] for task in tasks]), whole.classes, is_named=whole.is_named
    )
    return forest


@dataclass
class _Plan:
    """What every partition needs to grow trees that can be joined."""

    forest: Forest
    whole: _Summary


def _aligned_partitions(X: Any, y: Any, sample_weight: Any) -> list[Part]:
    given = [y] if sample_weight is None else [y, sample_weight]
    if all(isinstance(it, da.Array) for it in (X, *given)):
        X, *given = (
            dd.from_dask_array(it.rechunk({1: -1} if it.ndim > 1 else {})) for it in (X, *given)
        )
    if not isinstance(X, dd.DataFrame) or not all(isinstance(it, dd.Series) for it in given):
        raise TypeError(
            "fit_partitions takes a Dask frame and series, or Dask arrays, with one target; for "
            "others use fit"
        )
    # Unoptimised, the three keep the tasks that they share, so a partition is read once.
    pieces: list[Any] = [it.to_delayed(optimize_graph=False) for it in (X, *given)]
    if len({len(piece) for piece in pieces}) > 1:
        raise ValueError("y and sample_weight must be partitioned as X is")
    if sample_weight is None:
        pieces.append([None] * len(pieces[0]))
    return list(zip(*pieces, strict=True))


def _summarise(X: Any, y: Any, sample_weight: Any, classify: bool) -> _Summary | None:
    if not all(X.index.equals(other.index) for other in (y, sample_weight) if other is not None):
        raise ValueError("y and sample_weight must be partitioned as X is, with the same index")
    if len(X) == 0:
        return None
    training = read_training(X, y, sample_weight, classify=classify)
    weights = np.ones(len(X)) if training.weights is None else training.weights
    if not weights.any():
        return None
    columns = cast("list[Column]", training.rows)
    target = training.target
    return _Summary(
        names=[column.name for column in columns],
        is_named=training.is_named,
        kinds=[None if np.isnan(column.values).all() else column.kind for column in columns],
        levels=[_levels_of(column, weights > 0) for column in columns],
        classes=target.classes,
        weights=np.bincount(target.values, weights) if classify else weights.sum(keepdims=True),
        rows=int(np.count_nonzero(weights)),
    )


def _levels_of(column: Column, rows: NDArray[np.bool_]) -> list[str]:
    if column.kind != "text":
        return []
    positions = np.unique(column.values[rows & ~np.isnan(column.values)])
    return [column.levels[int(position)] for position in positions]


def _combine(summaries: list[_Summary]) -> _Summary:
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
        levels.append(sorted({level for summary in summaries for level in summary.levels[at]}))

    classes, weights = None, np.concatenate([summary.weights for summary in summaries])
    if first.classes is not None:
        seen = np.concatenate([it.classes for it in summaries if it.classes is not None])
        classes, positions = np.unique(seen, return_inverse=True)
        weights = np.bincount(positions, weights)
    rows = sum(summary.rows for summary in summaries)
    return _Summary(first.names, first.is_named, kinds, levels, classes, weights, rows)


def _share_out(trees: int, weights: NDArray[np.float64]) -> list[Shard]:
    """Give each partition a range of trees: one, and more while it is furthest below its share."""
    shares, counts = trees * weights / weights.sum(), np.ones(len(weights), dtype=np.intp)
    for _ in range(trees - len(weights)):
        counts[np.argmax(shares - counts)] += 1
    return list(pairwise([0, *np.cumsum(counts).tolist()]))


def _grow(part: Part, plan: _Plan, shard: Shard) -> Model:
    forest, whole = plan.forest, plan.whole
    fields = list(zip(whole.names, whole.kinds, strict=True))
    training = read_training(*part, classify=whole.classes is not None, fields=fields)
    target = training.target
    if whole.classes is not None and target.classes is not None:
        codes = np.searchsorted(whole.classes, target.classes).astype(np.uint32)[target.values]
        labels = labels_of(whole.classes)
        target = target._replace(values=codes, classes=whole.classes, labels=labels)
    training = training._replace(target=target, levels=whole.levels)

    settings = forest_settings(forest, training, draw_seed(forest.random_state))
    if settings["class_weight"] == ["balanced"]:
        settings["class_weight"] = as_setting(balanced_weights(target.labels, whole.weights))
    return Learner(settings, shard).fit_forest(training, threads(forest.n_jobs))
