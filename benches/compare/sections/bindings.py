"""What fitting through the Python package adds to fitting from Rust."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from .. import ours, peers
from ..run import CORES, Run
from ..table import Table
from ..workloads import Workload


def _from_rust(run: Run, workload: Workload, trees: int) -> float:
    folder = run.folder(workload)
    dataset = ours.measure(run, "dataset", workload=folder, regression=workload.regression)
    return float(dataset) + ours.time_afresh(run, workload, trees=trees)


def _from_python(run: Run, workload: Workload, estimator: Any) -> float:
    return peers.fit(run, workload, estimator).seconds


def python(run: Run) -> Iterator[Table]:
    """fitting from numpy against fitting from an ndarray in Rust"""
    table = Table(
        "Fitting from Python",
        f"From the same f32 array on {CORES} threads, in turns. Both include making the `Dataset`.",
        {"Rust": "seconds", "Python / Rust": "ratio"},
    )
    for workload in run.forest_workloads():
        for kind, trees in [("tree", 0), ("forest", workload.trees)]:
            with table.row(f"{workload.name}, {kind}") as row:
                if trees:
                    estimator = peers.forest_estimator("dt_trees", run, workload, CORES)
                else:
                    estimator = peers.tree_estimator("dt_trees", workload).set_params(n_jobs=CORES)
                row["Rust"], row["Python / Rust"] = run.in_turns(
                    partial(_from_rust, workload=workload, trees=trees),
                    partial(_from_python, workload=workload, estimator=estimator),
                )
    yield table
