"""Trees that look ahead, beside greedy and optimal ones."""

import json
import time
from collections.abc import Iterator

import numpy as np

from .. import csv_tables
from ..csv_tables import Rows, dt
from ..peers import optional
from ..run import Run
from ..table import Table, Unit
from .quality import FEWEST_ROWS

DEPTH = 3
MOST_SECONDS = 60
METHOD = (
    f"Trees of depth {DEPTH} on one thread, each timed once, on the tables of classes that have "
    "only numbers and no gaps. Every fourth row is held back, and scored by accuracy. ConTree "
    f"seeks the fewest training errors, and gives its best so far after {MOST_SECONDS} s."
)


def _dt(run: Run, train: Rows, test: Rows, *flags: str) -> tuple[float, float]:
    learned, asked, model = (run.scratch / it for it in ("train.csv", "test.csv", "small.dt"))
    for rows, file in [(train, learned), (test, asked)]:
        rows.cells.assign(held_back_target=rows.y).to_csv(file, index=False)
    settings = ["--task", "classify", "--max-depth", str(DEPTH), "--prune", "none", *flags]
    about = json.loads(dt(run, "train", learned, *settings, "-o", model, "--json"))
    predicted = np.array(dt(run, "predict", model, asked, "--raw").split()[1:], dtype=int)
    return about["fit_seconds"], float(np.mean(predicted == test.y))


def _contree(run: Run, train: Rows, test: Rows) -> tuple[float, float]:
    limit = 1 if run.quick else MOST_SECONDS
    tree = optional("pycontree").ConTree(max_depth=DEPTH, time_limit=limit)
    start = time.perf_counter()
    tree.fit(train.x.to_numpy(), train.y)
    return time.perf_counter() - start, float(np.mean(tree.predict(test.x.to_numpy()) == test.y))


def small_trees(run: Run) -> Iterator[Table]:
    """trees that look ahead against ConTree's optimal ones, on the CSV tables in FOLDER"""
    scores: dict[str, Unit] = {"greedy": "score", "lookahead": "score", "ConTree": "score"}
    times: dict[str, Unit] = {"lookahead's time": "seconds", "ConTree's over it": "ratio"}
    table = Table("Small trees", METHOD, scores | times, label="table")
    for file, read in csv_tables.each(run, table):
        x = read.rows.x
        is_plain = x.select_dtypes("category").empty and x.notna().all(axis=None)
        if read.regression or len(x) < FEWEST_ROWS or not is_plain:
            continue
        train, test = next(read.folds())
        with table.row(file.stem) as row:
            seconds, row["lookahead"] = _dt(run, train, test, "--lookahead")
            row["greedy"], row["lookahead's time"] = _dt(run, train, test)[1], seconds
            theirs, row["ConTree"] = _contree(run, train, test)
            row["ConTree's over it"] = theirs / seconds
    yield table
