"""The present code against the last release. Each ratio is how many times as fast it is now."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from .. import ours
from ..run import CORES, Run
from ..table import Table, Unit, Value
from ..workloads import UnavailableError, Workload
from .settings import CLIFFS, LEARNERS, Variant

RATIO = "against the release"
METHOD = f"Both on {CORES} threads, in turns. A ratio is the median of the turns' ratios."


def released(run: Run) -> Path:
    """Return the folder of the release's programs."""
    if run.release is None:
        raise UnavailableError("the release is not in this checkout's history")
    return run.release


def _race(run: Run, workload: Workload, variant: str = "plain", trees: int = 0) -> dict[str, Value]:
    programs = {"dt": run.programs, "release": released(run)}
    fits: dict[str, ours.Fit] = {}

    def seconds(side: str, once: Run) -> float:
        built = replace(once, programs=programs[side])
        fits[side] = ours.fit_afresh(built, workload, variant, trees)
        return fits[side].seconds

    now, ratio = run.in_turns(partial(seconds, "dt"), partial(seconds, "release"))
    cells: dict[str, Value] = {"dt": now, "release": now * ratio, RATIO: ratio}
    for side, fit in fits.items():
        cells |= {f"{side} score": fit.score, f"{side} peak": fit.peak_bytes}
    return cells


def _fits(run: Run, title: str, is_forest: bool) -> Table:
    columns: dict[str, Unit] = {"dt": "seconds", "release": "seconds", RATIO: "ratio"}
    columns |= {"dt score": "score", "release score": "score"}
    columns |= {"dt peak": "bytes", "release peak": "bytes"}
    table = Table(title, METHOD, columns)
    for workload in run.forest_workloads() if is_forest else run.workloads():
        with table.row(workload.name) as row:
            row |= _race(run, workload, trees=workload.trees if is_forest else 0)
    return table


def _variants(run: Run, title: str, variants: list[Variant]) -> Table:
    table = Table(title, METHOD, {heading: "ratio" for heading, _, _ in variants})
    for workload in run.workloads(*(name for _, _, names in variants for name in names)):
        with table.row(workload.name) as row:
            for heading, variant, names in variants:
                if workload.name in names:
                    row[heading] = _race(run, workload, variant)[RATIO]
    return table


def tree(run: Run) -> Iterator[Table]:
    yield _fits(run, "One tree against the release", is_forest=False)


def forest(run: Run) -> Iterator[Table]:
    yield _fits(run, "A forest against the release", is_forest=True)


def cliffs(run: Run) -> Iterator[Table]:
    yield _variants(run, "Other kinds of data against the release", CLIFFS)


def learners(run: Run) -> Iterator[Table]:
    yield _variants(run, "Other learners against the release", LEARNERS)
