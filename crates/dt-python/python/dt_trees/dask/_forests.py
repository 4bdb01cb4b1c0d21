"""A forest on a table in partitions, each of which grows its own trees."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from dask.delayed import delayed
from distributed import as_completed
from numpy.typing import NDArray
from sklearn.base import clone, is_classifier

from .._checks import count
from .._class_weights import as_setting, balanced_weights
from .._forests import Forest
from .._native import Learner, Model
from .._settings import draw_seed, forest_settings, threads
from ._shards import Shard
from ._shuffle import shuffled, total_weight
from ._table import Part, Summary, survey


def fit_forest(forest: Forest, parts: list[Part], cluster: Any) -> None:
    """Shuffle the rows, and grow each tree on one part."""
    trees, report = count("n_estimators", forest.n_estimators, 1), forest._reporter()
    whole, sizes = survey(cluster, parts, classify=is_classifier(forest))
    parts = [part for part, size in zip(parts, sizes, strict=True) if size]
    if trees < len(parts):
        raise ValueError(
            f"n_estimators={trees} would leave some of the {len(parts)} partitions unused: "
            "ask for more trees, or repartition"
        )

    seed = draw_seed(forest.random_state)
    plan = delayed(_Plan(clone(forest).set_params(random_state=seed), whole), traverse=False)
    mixed = cluster.compute(shuffled(parts, list(filter(None, sizes)), seed))
    grow, tasks = delayed(_grow), []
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


@dataclass
class _Plan:
    """What every partition needs to grow trees that can be joined."""

    forest: Forest
    whole: Summary


def _share_out(trees: int, weights: NDArray[np.float64]) -> list[Shard]:
    """Give each partition a range of trees: one, and more while it is furthest below its share."""
    shares, counts = trees * weights / weights.sum(), np.ones(len(weights), dtype=np.intp)
    for _ in range(trees - len(weights)):
        counts[np.argmax(shares - counts)] += 1
    return list(pairwise([0, *np.cumsum(counts).tolist()]))


def _grow(part: Part, plan: _Plan, shard: Shard) -> Model:
    forest, whole = plan.forest, plan.whole
    training = whole.read(*part)
    settings = forest_settings(forest, training, draw_seed(forest.random_state))
    if settings["class_weight"] == ["balanced"]:
        factors = balanced_weights(training.target.labels, whole.weights)
        settings["class_weight"] = as_setting(factors)
    return Learner(settings, shard).fit_forest(training, threads(forest.n_jobs))
