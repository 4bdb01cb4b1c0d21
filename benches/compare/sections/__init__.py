"""The sections of the comparison. A section's docstring is its line in `--help`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..run import Run
from ..table import Table
from . import (
    additive,
    bindings,
    boosting,
    fitting,
    imports,
    large,
    limits,
    prediction,
    quality,
    reading,
    settings,
    shap_values,
    single_rows,
    small_trees,
    sparse_rows,
    sql,
)


@dataclass(frozen=True)
class Section:
    measure: Callable[[Run], Iterator[Table]]
    needs: tuple[str, ...] = ("peers", "workloads")
    """What xtask must install or build first, beside `measure`."""


SECTIONS = {
    "tree": Section(fitting.tree),
    "forest": Section(fitting.forest),
    "boosting": Section(boosting.boosting),
    "large": Section(large.large, needs=("peers", "dt_trees")),
    "memory": Section(large.memory, needs=("peers", "dt_trees")),
    "streaming": Section(large.streaming, needs=("peers", "dt")),
    "cluster": Section(large.cluster, needs=("peers", "dt_trees")),
    "quality": Section(quality.quality, needs=("peers", "dt")),
    "small-trees": Section(small_trees.small_trees, needs=("peers", "dt")),
    "additive": Section(additive.additive, needs=("peers", "dt")),
    "predict": Section(prediction.predict),
    "row": Section(single_rows.row, needs=("peers", "workloads", "dt_trees")),
    "sparse-rows": Section(sparse_rows.sparse_rows, needs=("peers", "dt_trees")),
    "imports": Section(imports.imports, needs=("peers", "workloads", "dt_trees", "lleaves")),
    "threads": Section(fitting.threads),
    "cliffs": Section(settings.cliffs, needs=("workloads",)),
    "learners": Section(settings.learners, needs=("workloads",)),
    "criterion": Section(settings.criterion),
    "csv": Section(reading.csv, needs=("dt",)),
    "sql": Section(sql.sql, needs=("dt",)),
    "shap": Section(shap_values.shap),
    "interactions": Section(shap_values.interactions, needs=("peers", "workloads", "dt_trees")),
    "python": Section(bindings.python, needs=("workloads", "dt_trees")),
    "growth": Section(limits.growth, needs=()),
    "scaling": Section(limits.scaling, needs=()),
    "quantiles": Section(limits.quantiles, needs=("peers", "dt")),
    "floor": Section(limits.floor, needs=("workloads",)),
}
