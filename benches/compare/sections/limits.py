"""How time and memory grow with the job, and how far the fit is from the least it could take."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from .. import ours
from ..csv_tables import dt
from ..run import Run
from ..table import Table
from ..workloads import dense_workload
from .reading import csv_file

# The middle two are the standard workloads, so their fits are shared with the other sections.
GROWTH = [
    dense_workload("dense-10k", 10_000),
    dense_workload("dense-100k", 100_000, trees=20),
    dense_workload("dense-1m", 1_000_000),
    dense_workload("dense-10m", 10_000_000),
]

# What grows, the `measure` program's name for it, and its full size.
DIMENSIONS = [
    ("rows", "rows", 500_000),
    ("columns", "columns", 10_000),
    ("classes", "classes", 1_000),
    ("levels", "levels", 100_000),
    ("deep, built directly", "built_chain", 100_000),
    ("deep, grown", "grown_chain", 5_000),
]


def growth(run: Run) -> Iterator[Table]:
    """one tree on 10k to 10M rows"""
    table = Table(
        "Growth with the rows",
        "One fully grown tree on tables made like dense-100k; the largest is fitted once. A visit "
        "is one row in one column at one node.",
        {"fit": "seconds", "per row": "seconds", "per visit": "seconds", "peak": "bytes"},
        label="rows",
    )
    for workload in GROWTH:
        scaled = run.scaled(workload)
        with table.row(f"{scaled.train_rows:,}") as row:
            fit = ours.tree(replace(run, runs=1) if workload is GROWTH[-1] else run, scaled)
            row |= {"fit": fit.seconds, "per row": fit.seconds / scaled.train_rows}
            row |= {"per visit": fit.seconds / fit.visits, "peak": fit.peak_bytes}
    yield table


def scaling(run: Run) -> Iterator[Table]:
    """ten times the rows, columns, classes, levels or depth"""
    table = Table(
        "Ten times the size",
        "Each job at a tenth of its size and in full, so 10× is linear. A table is read from CSV "
        "and fitted as a tree and a forest of 4. The classes share 10,000 rows, and each level has "
        "2. A chain is built or grown on 256 KiB stacks; growing one is quadratic by nature. "
        "Every tree is then saved, loaded, pruned and used.",
        {
            "a tenth": "seconds",
            "in full": "seconds",
            "time": "ratio",
            "the stage that grows most": "text",
            "peak at a tenth": "bytes",
            "peak in full": "bytes",
        },
        label="size",
        means=False,
    )
    for label, dimension, full in DIMENSIONS:
        size = full // 20 if run.quick else full
        with table.row(f"{size:,} {label}") as row:
            small, large = (
                ours.measure(run, "scale", dimension=dimension, size=n) for n in (size // 10, size)
            )
            before, after = dict(small["stages"]), dict(large["stages"])
            ratio, stage = max((after[stage] / before[stage], stage) for stage in after)
            row |= {"a tenth": sum(before.values()), "in full": sum(after.values())}
            row["time"] = sum(after.values()) / sum(before.values())
            row["the stage that grows most"] = f"{stage}, {ratio:.0f}×"
            row |= {"peak at a tenth": small["peak_bytes"], "peak in full": large["peak_bytes"]}
    yield table


def _time_quantiles(run: Run, model: Path, file: Path) -> float:
    return run.time(lambda: dt(run, "predict", model, file, "--quantiles", "0.05,0.5,0.95"))[0]


def quantiles(run: Run) -> Iterator[Table]:
    """predicting quantiles for ten times the rows"""
    table = Table(
        "Quantiles of ten times the rows",
        "The whole of `dt predict --quantiles 0.05,0.5,0.95` on one thread, for the rows that the "
        "forest learned from, in turns. 10× is linear.",
        {"a tenth": "seconds", "time": "ratio"},
        means=False,
    )
    for workload in run.workloads("friedman", "districts"):
        with table.row(workload.name) as row:
            jobs = []
            for rows in (workload.train_rows // 10, workload.train_rows):
                file = csv_file(run, replace(workload, train_rows=rows))
                model, trees = run.scratch / f"quantiles-{rows}.dt", str(workload.trees)
                flags = ["--task", "regress", "--trees", trees, "--keep-targets"]
                dt(run, "train", file, *flags, "-o", model)
                jobs.append(partial(_time_quantiles, model=model, file=file))
            row["a tenth"], row["time"] = run.in_turns(*jobs)
    yield table


def floor(run: Run) -> Iterator[Table]:
    """the fit on one thread against its visits × the cheapest visit"""
    visit = ours.measure(run, "cheapest_visit")
    table = Table(
        "The floor",
        "A visit is one row in one column at one split node. The cheapest, which reads the row's "
        f"one-byte rank and adds to a histogram in the first-level cache, takes {visit * 1e9:.2f} "
        "ns. The fit is one tree on one thread.",
        {"visits": "count", "floor": "seconds", "fit": "seconds", "fit / floor": "ratio"},
    )
    for workload in run.workloads():
        with table.row(workload.name) as row:
            fit = ours.tree(run, workload, threads=1)
            least = fit.visits * visit
            row |= {"visits": fit.visits, "floor": least, "fit": fit.seconds}
            row["fit / floor"] = fit.seconds / least
    yield table
