"""Measurements of dt, each made by the `measure` program in a process of its own."""

import json
import subprocess
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from .run import CORES, Run
from .workloads import Workload

# In place of a number of trees, where 0 is a single one.
BOOSTED = -1


@dataclass(frozen=True)
class Fit:
    seconds: float
    score: float
    peak_bytes: int | None
    model_bytes: int
    """The size in memory."""
    visits: float
    """Rows × columns, summed over the nodes that were split."""
    file: Path


def measure(run: Run, job: str, threads: int = CORES, **settings: object) -> Any:
    request = {"threads": threads, "repeats": run.repeats, "job": {job: settings}}
    program = [str(run.programs / "measure"), json.dumps(request, default=str)]
    return json.loads(subprocess.run(program, check=True, stdout=subprocess.PIPE).stdout)


def tree(run: Run, workload: Workload, threads: int = CORES, variant: str = "plain") -> Fit:
    return _shared_fit(run, workload, variant, 0, threads)


def forest(run: Run, workload: Workload, threads: int = CORES, variant: str = "plain") -> Fit:
    return _shared_fit(run, workload, variant, workload.trees, threads)


def boosted(run: Run, workload: Workload, threads: int = CORES, variant: str = "plain") -> Fit:
    return _shared_fit(run, workload, variant, BOOSTED, threads)


def time_afresh(run: Run, workload: Workload, variant: str = "plain", trees: int = 0) -> float:
    return _fit(run, workload, variant, trees, CORES, name="afresh").seconds


def _fit(
    run: Run, workload: Workload, variant: str, trees: int, threads: int, name: str = ""
) -> Fit:
    file = run.scratch / f"{name or f'{workload.name}-{variant}-{trees}-{threads}'}.dt"
    figures = measure(
        run,
        "fit",
        threads,
        workload=run.folder(workload),
        regression=workload.regression,
        variant=variant,
        forest={"trees": trees, "columns": run.columns_per_node(workload)} if trees > 0 else None,
        rounds=run.rounds if trees == BOOSTED else None,
        file=file,
    )
    return Fit(**figures, file=file)


_shared_fit = cache(_fit)
