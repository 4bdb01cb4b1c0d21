"""What fitting through the Python package adds to fitting from Rust."""

from collections.abc import Iterator

from .. import ours, peers
from ..run import CORES, Run
from ..table import Table


def python(run: Run) -> Iterator[Table]:
    """fitting from numpy against fitting from an ndarray in Rust"""
    table = Table(
        "Fitting from Python",
        f"From the same f32 array on {CORES} threads, so both include making the `Dataset`.",
        {"Rust": "seconds", "Python": "seconds", "Python / Rust": "ratio"},
    )
    for workload in run.forest_workloads():
        folder = run.folder(workload)
        dataset = ours.measure(run, "dataset", workload=folder, regression=workload.regression)
        for kind in ("tree", "forest"):
            with table.row(f"{workload.name}, {kind}") as row:
                if kind == "tree":
                    estimator = peers.tree_estimator("dt_trees", workload).set_params(n_jobs=CORES)
                    fit = ours.tree(run, workload)
                else:
                    estimator = peers.forest_estimator("dt_trees", run, workload, CORES)
                    fit = ours.forest(run, workload)
                rust = dataset + fit.seconds
                wrapped = peers.fit(run, workload, estimator).seconds
                row |= {"Rust": rust, "Python": wrapped, "Python / Rust": wrapped / rust}
    yield table
