"""The sections of the comparison. A section's docstring is its line in `--help`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..run import Run
from ..table import Table
from . import (
    bindings,
    boosting,
    explaining,
    fitting,
    limits,
    prediction,
    reading,
    release,
    settings,
    shap_values,
    single_rows,
    sql,
)


@dataclass(frozen=True)
class Section:
    measure: Callable[[Run], Iterator[Table]]
    needs: tuple[str, ...] = ("peers", "workloads")
    """What xtask must install or build first, beside `measure`."""
    against_release: Callable[[Run], Iterator[Table]] | None = None

    def all_needs(self, only_release: bool) -> set[str]:
        for_release = {"release", "workloads"} if self.against_release else set()
        return for_release if only_release else for_release | set(self.needs)

    def tables(self, run: Run, only_release: bool) -> Iterator[Table]:
        if not only_release:
            yield from self.measure(run)
        if self.against_release:
            yield from self.against_release(run)


SECTIONS = {
    "tree": Section(fitting.tree, against_release=release.tree),
    "forest": Section(fitting.forest, against_release=release.forest),
    "boosting": Section(boosting.boosting),
    "predict": Section(prediction.predict),
    "row": Section(single_rows.row, needs=("peers", "workloads", "dt_trees")),
    "threads": Section(fitting.threads),
    "cliffs": Section(settings.cliffs, needs=("workloads",), against_release=release.cliffs),
    "learners": Section(settings.learners, needs=("workloads",), against_release=release.learners),
    "csv": Section(reading.csv, needs=("dt",)),
    "sql": Section(sql.sql, needs=("dt",)),
    "shap": Section(shap_values.shap),
    "explain": Section(explaining.explain, needs=("dt", "release_dt")),
    "python": Section(bindings.python, needs=("workloads", "dt_trees")),
    "growth": Section(limits.growth, needs=()),
    "scaling": Section(limits.scaling, needs=()),
    "floor": Section(limits.floor, needs=("workloads",)),
}
