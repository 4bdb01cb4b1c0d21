"""Boosting without interactions, beside InterpretML's explainable boosting machine."""

import time
from collections.abc import Iterator
from functools import partial

import numpy as np

from .. import csv_tables
from ..csv_tables import Rows
from ..peers import optional
from ..run import Run
from ..table import Table
from ..workloads import Array
from .quality import FEWEST_ROWS, boosted_by_dt, figures

MOST_ROWS = 10_000
METHOD = (
    f"Tables of two classes or numbers and under {MOST_ROWS:,} rows, in the folds of the section "
    "on quality, on one thread. A ratio is EBM's test loss or fit time over dt's."
)


def _ebm(run: Run, train: Rows, test: Rows, regression: bool) -> tuple[float, Array]:
    name = "ExplainableBoosting" + ("Regressor" if regression else "Classifier")
    short = {"outer_bags": 1, "max_rounds": 20} if run.quick else {}
    model = getattr(optional("interpret.glassbox"), name)(interactions=0, n_jobs=1, **short)
    start = time.perf_counter()
    model.fit(train.x, train.y)
    seconds = time.perf_counter() - start
    return seconds, (model.predict if regression else model.predict_proba)(test.x)


def additive(run: Run) -> Iterator[Table]:
    """boosting without interactions against InterpretML's EBM, on the CSV tables in FOLDER"""
    table = Table("Additive models", METHOD, {"dt": "loss", "EBM": "loss"}, label="table")
    table.columns |= {"loss": "close ratio", "time": "ratio"}
    ours = partial(boosted_by_dt, run, ["train", "--interactions", "none"])
    for file, read in csv_tables.each(run, table):
        y = read.rows.y
        if FEWEST_ROWS <= len(y) < MOST_ROWS and (read.regression or len(np.unique(y)) == 2):
            with table.row(file.stem) as row:
                us, them = figures(ours, read), figures(partial(_ebm, run), read)
                row |= {"dt": us[0], "EBM": them[0]}
                row |= {"loss": them[0] / us[0], "time": them[1] / us[1]}
    yield table
