"""Fitting trees and forests, against the peers."""

import pickle
from collections.abc import Iterator
from dataclasses import replace

from .. import ours, peers
from ..peers import ONEDAL, SKLEARN, YDF
from ..run import CORES, Run
from ..table import Table, Unit
from ..workloads import Workload

TREE_TITLE = "Fitting one tree"
FOREST_TITLE = "Fitting a forest"
# A ratio counts only if our test score is at most this far below the peer's.
TREE_SLACK, FOREST_SLACK = 0.03, 0.01
FILE_TREES = 100


def against(peer: str) -> str:
    return f"against {peer}"


def _race(run: Run, title: str, method: str, rivals: list[str], threads: int = CORES) -> Table:
    """Return our forests against those of `rivals`, or if there are none, our trees."""
    columns: dict[str, Unit] = {"dt": "seconds", "dt score": "score"}
    for peer in rivals or [SKLEARN]:
        columns |= {peer: "seconds", f"{peer} score": "score", against(peer): "ratio"}
    table = Table(title, method, columns)
    fit, slack = (ours.forest, FOREST_SLACK) if rivals else (ours.tree, TREE_SLACK)
    for workload in run.forest_workloads() if rivals else run.workloads():
        for peer in rivals or [SKLEARN]:
            with table.row(workload.name) as row:
                us = fit(run, workload, threads=threads)
                row |= {"dt": us.seconds, "dt score": us.score}
                them = (
                    peers.forest(run, workload, peer, threads)
                    if rivals
                    else peers.tree(run, workload)
                )
                row |= {peer: them.seconds, f"{peer} score": them.score}
                if us.score >= them.score - slack:
                    row[against(peer)] = them.seconds / us.seconds
                else:
                    table.notes.append(
                        f"{workload.name}: no ratio, and no part in the mean, as the test score "
                        f"is more than {slack} below {peer}'s."
                    )
    return table


def _memory(run: Run, kind: str) -> Table:
    table = Table(
        f"Memory to fit {kind}",
        "The peak resident memory that the dataset and the fit add to the process.",
        {
            "table as f64": "bytes",
            "model": "bytes",
            "peak": "bytes",
            "(peak − model) / table": "ratio",
        },
        means=False,
    )
    is_forest = kind == "a forest"
    for workload in run.forest_workloads() if is_forest else run.workloads():
        with table.row(workload.name) as row:
            fit = ours.forest(run, workload) if is_forest else ours.tree(run, workload)
            rows, columns = run.shape(workload)
            size = 8 * rows * columns
            row |= {"table as f64": size, "model": fit.model_bytes, "peak": fit.peak_bytes}
            if fit.peak_bytes is not None:
                row["(peak − model) / table"] = (fit.peak_bytes - fit.model_bytes) / size
    return table


def tree(run: Run) -> Iterator[Table]:
    """one tree against scikit-learn; peak memory"""
    method = (
        f"Fully grown, from the table in memory, sorting included. dt has {CORES} threads; "
        "scikit-learn grows a tree on one. Scores are accuracy or R² on the test rows."
    )
    yield _race(run, TREE_TITLE, method, [])
    yield _memory(run, "one tree")


def forest(run: Run) -> Iterator[Table]:
    """forests against scikit-learn, oneDAL and YDF; peak memory; file sizes"""
    method = (
        f"Fully grown trees, the same columns per node, no out-of-bag score, and {CORES} threads "
        "each. oneDAL uses its default of 256 bins."
    )
    yield _race(run, FOREST_TITLE, method, [SKLEARN, ONEDAL, YDF])
    yield _memory(run, "a forest")
    yield _files(run)


def _files(run: Run) -> Table:
    table = Table(
        "Model files",
        f"Forests of {FILE_TREES} trees: the `.dt` file, and scikit-learn's pickle.",
        {"dt": "bytes", "pickle": "bytes", "dt / pickle": "ratio"},
        means=False,
    )
    for workload in run.workloads("letter", "friedman"):
        sized = workload if run.quick else replace(workload, trees=FILE_TREES)
        # A size needs no repeats, but a forest that was timed already need not be fitted again.
        once = run if sized == workload else replace(run, runs=1)
        with table.row(workload.name) as row:
            file = ours.forest(once, sized).file.stat().st_size
            pickled = len(pickle.dumps(peers.forest(once, sized).model))
            row |= {"dt": file, "pickle": pickled, "dt / pickle": file / pickled}
    return table


def threads(run: Run) -> Iterator[Table]:
    """two threads against one; one thread against the peers on one"""
    table = Table(
        "Two threads against one",
        "dt alone, on the same fits.",
        {
            "tree, 1 thread": "seconds",
            "tree, 2 threads": "seconds",
            "tree": "ratio",
            "forest, 1 thread": "seconds",
            "forest, 2 threads": "seconds",
            "forest": "ratio",
        },
    )
    for workload in run.workloads():
        with table.row(workload.name) as row:
            for kind in ["tree", "forest"] if workload.trees else ["tree"]:
                one, two = (_seconds(run, workload, kind, count) for count in (1, 2))
                row |= {f"{kind}, 1 thread": one, f"{kind}, 2 threads": two, kind: one / two}
    yield table
    yield _race(run, "One tree on one thread", "One thread each.", [], threads=1)
    yield _race(run, "A forest on one thread", "One thread each.", [SKLEARN, ONEDAL], threads=1)


def _seconds(run: Run, workload: Workload, kind: str, threads: int) -> float:
    return (ours.tree if kind == "tree" else ours.forest)(run, workload, threads=threads).seconds
