"""A model's predictions for a batch, against each peer's model of the same settings."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import product

from .. import ours, peers
from ..peers import LIGHTGBM, SKLEARN, YDF
from ..run import CORES, TURNS, Run
from ..table import Table, Unit
from ..workloads import Workload
from .fitting import against

BATCH_TITLE = "Predicting a batch"
METHOD = f"All test rows, from an f32 array, on {CORES} threads, in at least {TURNS} turns."
# A heading, the `measure` program's name for the kind of data, and the workloads that have it.
KINDS = [
    ("10% missing", "missing", ("letter", "flights", "friedman", "districts", "dense-100k")),
    ("text", "categories", ("letter", "flights")),
    ("f64", "full_precision", ("letter", "flights", "friedman")),
]

Fitter = Callable[..., ours.Fit]


def _ours(run: Run, workload: Workload, fit: ours.Fit, variant: str = "plain") -> float:
    rows = len(run.arrays(workload, "test")[1])
    job = {"model": fit.file, "workload": run.folder(workload), "rows": rows, "variant": variant}
    # The first prediction also lays the trees out, and a median of three leaves that out.
    return float(ours.measure(replace(run, runs=3), "predict_batch", CORES, **job))


def _theirs(run: Run, predict: Callable[[], object]) -> float:
    return run.time(predict)[0]


def _race(
    run: Run, title: str, method: str, fit: Fitter, rivals: dict[str, Callable[..., peers.Fit]]
) -> Table:
    columns: dict[str, Unit] = {"rows": "count", "dt": "seconds"}
    for peer in rivals:
        columns[against(peer)] = "ratio"
    table = Table(title, f"{METHOD} {method}", columns)
    for workload in run.forest_workloads():
        with table.row(workload.name) as row:
            x, _ = run.arrays(workload, "test")
            us = partial(_ours, workload=workload, fit=fit(run, workload))
            for peer, rival in rivals.items():
                predict = partial(rival(run, workload, peer).model.predict, x)
                seconds, ratio = run.steady.in_turns(us, partial(_theirs, predict=predict))
                row |= {"rows": len(x), "dt": row.get("dt", seconds), against(peer): ratio}
    return table


def _kinds(run: Run) -> Table:
    models: dict[str, Fitter] = {"forest": ours.forest, "boosted": ours.boosted}
    table = Table(
        "Predicting other kinds of data",
        "Multiples of the plain batch's time, in turns with it, for a model that was fitted to the "
        "same kind. Text, in the last three columns, and f64 values come in a table.",
        {f"{model}, {kind}": "ratio" for model in models for kind, _, _ in KINDS},
    )
    once = replace(run, runs=1)
    for (model, fit), (kind, variant, names) in product(models.items(), KINDS):
        for workload in run.workloads(*names):
            with table.row(workload.name) as row:
                time = partial(_ours, workload=workload)
                row[f"{model}, {kind}"] = run.steady.in_turns(
                    partial(time, fit=fit(run, workload)),
                    partial(time, fit=fit(once, workload, variant=variant), variant=variant),
                )[1]
    return table


def predict(run: Run) -> Iterator[Table]:
    """a batch against scikit-learn, LightGBM and YDF; with missing values and categories"""
    method = "YDF takes its fastest engine that accepts the forest."
    yield _race(run, BATCH_TITLE, method, ours.forest, {SKLEARN: peers.forest, YDF: peers.forest})
    method = (
        f"100 rounds of 31 leaves. To save time, YDF's are fitted to {peers.YDF_BOOSTED_ROWS:,} "
        "rows, and draw as many columns as a forest."
    )
    rivals = dict.fromkeys([LIGHTGBM, YDF], peers.boosted)
    yield _race(run, "Predicting with a boosted model", method, ours.boosted, dict(rivals))
    yield _kinds(run)
