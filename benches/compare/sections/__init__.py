"""The sections of the comparison. A section's docstring is its line in `--help`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from ..run import Run
from ..table import Table
from . import bindings, fitting, limits, prediction, reading, settings


@dataclass(frozen=True)
class Section:
    measure: Callable[[Run], Iterator[Table]]
    needs: tuple[str, ...] = ("peers", "measure")
    """What xtask must install or build first."""


SECTIONS = {
    "tree": Section(fitting.tree),
    "forest": Section(fitting.forest),
    "predict": Section(prediction.predict),
    "threads": Section(fitting.threads),
    "cliffs": Section(settings.cliffs),
    "learners": Section(settings.learners),
    "csv": Section(reading.csv, needs=("measure", "dt")),
    "shap": Section(prediction.shap),
    "python": Section(bindings.python, needs=("peers", "measure", "dt_trees")),
    "growth": Section(limits.growth, needs=("measure",)),
    "scaling": Section(limits.scaling, needs=("measure",)),
    "floor": Section(limits.floor),
}
