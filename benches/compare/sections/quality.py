"""How well each library's default boosting predicts, on any folder of tables."""

import io
import json
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from threadpoolctl import threadpool_limits

from .. import csv_tables
from ..csv_tables import CsvTable, Rows, dt
from ..peers import CATBOOST, CHIMERABOOST, LIGHTGBM, XGBOOST, optional
from ..run import Run
from ..table import Table, Unit
from ..workloads import SEED, Array

FEWEST_ROWS = 100
QUICK_TABLES = 2
# A lower probability counts as this one, so that no single row decides a table.
LEAST_PROBABILITY = 1e-6

# A peer's module, the start of its estimators' names, and what keeps them quiet on one thread.
PEERS: dict[str, tuple[str, str, dict[str, object]]] = {
    LIGHTGBM: ("lightgbm", "LGBM", {"n_jobs": 1, "verbose": -1}),
    XGBOOST: ("xgboost", "XGB", {"n_jobs": 1, "enable_categorical": True}),
    CATBOOST: (
        "catboost",
        "CatBoost",
        {"thread_count": 1, "verbose": 0, "allow_writing_files": False},
    ),
    CHIMERABOOST: ("chimeraboost", "ChimeraBoost", {"thread_count": 1}),
}
LOSSES = (
    "Each library's defaults. Every fourth row is held back, in up to four folds for a small "
    "table. The peers get the columns that dt learns from, with text as categories and dates as "
    "seconds. A ratio is the loss over dt's, so above 1 dt predicts better."
)
TIMES = (
    "The same fits on one thread, each timed once, without reading the table or compiling "
    "ChimeraBoost. A ratio is the time over dt's, so above 1 dt is faster."
)

Side = Callable[[Rows, Rows, bool], tuple[float, Array]]
"""Fits training rows. Returns the seconds, and the test rows' numbers or probabilities."""


def boosted_by_dt(
    run: Run, words: list[str], train: Rows, test: Rows, regression: bool
) -> tuple[float, Array]:
    learned, asked, model = (run.scratch / it for it in ("train.csv", "test.csv", "quality.dt"))
    for rows, file in [(train, learned), (test, asked)]:
        rows.cells.assign(held_back_target=rows.y).to_csv(file, index=False)
    task = "regress" if regression else "classify"
    about = json.loads(dt(run, *words, learned, "--boost", "--task", task, "-o", model, "--json"))
    printed = dt(run, "predict", model, asked, "--raw", *([] if regression else ["--proba"]))
    wanted = "prediction" if regression else [f"p({it})" for it in np.unique(train.y)]
    return about["fit_seconds"], pd.read_csv(io.StringIO(printed))[wanted].to_numpy()


def _peer(name: str, train: Rows, test: Rows, regression: bool) -> tuple[float, Array]:
    module, prefix, settings = PEERS[name]
    kind = getattr(optional(module), prefix + ("Regressor" if regression else "Classifier"))
    estimator = kind(random_state=SEED, **settings)
    hints: dict[str, Any] = {}
    if name in (CATBOOST, CHIMERABOOST):
        hints["cat_features"] = list(train.x.select_dtypes("category")) or None
    with threadpool_limits(1):
        start = time.perf_counter()
        estimator.fit(train.x, train.y, **hints)
        seconds = time.perf_counter() - start
    return seconds, (estimator.predict if regression else estimator.predict_proba)(test.x)


def _sides(run: Run) -> dict[str, Side]:
    sides: dict[str, Side] = {"dt": partial(boosted_by_dt, run, ["train"])}
    if run.quality.tune:
        sides["dt tune"] = partial(boosted_by_dt, run, ["tune"])
    sides |= {name: partial(_peer, name) for name, it in PEERS.items() if find_spec(it[0])}
    if run.quick:  # Compiling it would take far longer than all the rest.
        sides.pop(CHIMERABOOST, None)
    if CHIMERABOOST in sides:
        optional("chimeraboost").warmup()
    return sides


def _loss(answers: Array, y: Array, regression: bool) -> float:
    if regression:
        return float(np.linalg.norm(answers - y) / np.sqrt(len(y)))
    of_truth = np.take_along_axis(answers.astype(float), y[:, None], axis=1)
    return float(-np.log(np.maximum(of_truth, LEAST_PROBABILITY)).mean())


def figures(side: Side, table: CsvTable) -> tuple[float, float]:
    """Return the loss and the seconds, as means over the folds."""
    folds = []
    for train, test in table.folds():
        seconds, answers = side(train, test, table.regression)
        folds.append((_loss(answers, test.y, table.regression), seconds))
    loss, seconds = np.mean(folds, axis=0).tolist()
    return loss, seconds


def _add(run: Run, file: Path, sides: dict[str, Side], losses: Table, times: Table) -> None:
    table = csv_tables.read(run, file)
    if len(table.rows.y) < FEWEST_ROWS:
        raise ValueError(f"it has fewer than {FEWEST_ROWS} rows")
    found = {name: figures(side, table) for name, side in sides.items()}
    our_loss, our_seconds = found.pop("dt")
    kind = "RMSE" if table.regression else "log loss"
    losses.rows[file.stem] = {"rows": len(table.rows.y), "loss": kind, "dt": our_loss}
    times.rows[file.stem] = {"dt": our_seconds}
    for name, (loss, seconds) in found.items():
        ratio = loss / our_loss if loss and our_loss else None
        losses.rows[file.stem] |= {name: loss, f"{name} / dt": ratio}
        times.rows[file.stem][name] = seconds / our_seconds


def quality(run: Run) -> Iterator[Table]:
    """default boosting's test loss against four peers', on the CSV tables in FOLDER"""
    sides = _sides(run)
    of_losses: dict[str, Unit] = {"rows": "count", "loss": "text", "dt": "loss"}
    of_times: dict[str, Unit] = {"dt": "seconds"}
    for name in list(sides)[1:]:
        of_losses |= {name: "loss", f"{name} / dt": "close ratio"}
        of_times[name] = "ratio"
    losses = Table("Test loss of default boosting", LOSSES, of_losses, label="table")
    times = Table("Fit time of default boosting", TIMES, of_times, label="table")
    if absent := [name for name in PEERS if name not in sides]:
        losses.notes.append(f"Not run: {', '.join(absent)}.")
    for file in sorted(run.quality.files, key=lambda it: it.stat().st_size):
        if run.quick and len(losses.rows) == QUICK_TABLES:
            break
        print(f"({file.name})", file=sys.stderr)
        try:
            _add(run, file, sides, losses, times)
        except (
            Exception
        ) as error:  # It is left out for all, so that the means are of the same tables.
            losses.notes.append(f"{file.stem}: skipped: {error}")
    if not losses.rows:
        raise ValueError("\n".join(["no table could be measured", *losses.notes]))
    yield from (losses, times)
