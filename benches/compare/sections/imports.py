"""Imported models, against the libraries that trained them and those that speed them up."""

import json
import os
import subprocess
import sys
from collections.abc import Callable, Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from ..peers import LIGHTGBM, XGBOOST, optional
from ..run import CORES, QUICK_FACTOR, Run
from ..table import Table, Unit
from ..workloads import Array, UnavailableError, Workload

# A library, and the leaves or the depth of its trees.
SHAPES = [(LIGHTGBM, 31), (LIGHTGBM, 255), (XGBOOST, 6), (XGBOOST, 10)]
SINGLE_ROWS = 500
PEERS = ["its library", "lleaves", "daal4py"]
RATIO = "against the fastest"
METHOD = (
    "Probabilities of dense-100k's test rows, from Python, on all threads. lleaves takes only "
    "LightGBM's models, and compiles the largest without inlining."
)

Times = tuple[float, float]
"""The seconds of the batch, and of one row."""


def _trained(run: Run, workload: Workload, library: str, size: int, trees: int) -> Path:
    """Return a model's file. It is kept, since lleaves takes minutes to compile a large one."""
    module, rows = optional(library.lower()), run.shape(workload)[0]
    name = f"{library}-{module.__version__}-{rows}-{size}-{trees}"
    file = run.target / "compare" / f"{name}.{'txt' if library == LIGHTGBM else 'ubj'}"
    if not file.exists():
        file.parent.mkdir(exist_ok=True)
        x, y = run.arrays(workload, "train")
        if library == LIGHTGBM:
            settings = {"objective": "binary", "num_leaves": size, "verbose": -1}
            module.train(settings, module.Dataset(x, y), trees).save_model(file)
        else:
            settings = {"objective": "binary:logistic", "max_depth": size, "eta": 0.1}
            module.train(settings, module.DMatrix(x, y), trees).save_model(file)
    return file


def _times(run: Run, predict: Callable[[Array], object], x: Array) -> Times:
    rows = list(x[:SINGLE_ROWS, np.newaxis])
    each = run.time(lambda: [predict(row) for row in rows])[0] / len(rows)
    return run.steady.time(lambda: predict(x))[0], each


def _lleaves(run: Run, workload: Workload, file: Path) -> Times:
    if not (run.target / "lleaves/lleaves").exists():
        raise UnavailableError("lleaves is not installed")
    program = Path(__file__).parents[1] / "compiled_lightgbm.py"
    words = [program, file, run.folder(workload) / "x_test.npy", CORES, SINGLE_ROWS]
    command = [sys.executable, *map(str, [*words, run.steady.runs])]
    environment = os.environ | {"PYTHONPATH": str(run.target / "lleaves")}
    batch, row = json.loads(subprocess.check_output(command, env=environment))
    return batch, row


def _sides(run: Run, workload: Workload, library: str, file: Path) -> dict[str, Times]:
    x = run.arrays(workload, "test")[0]
    booster: Any = optional(library.lower()).Booster(model_file=file)
    theirs = booster.predict if library == LIGHTGBM else booster.inplace_predict
    ours, daal = optional("dt_trees").load(file), optional("daal4py").mb.convert_model(booster)
    ours.set_params(n_jobs=CORES)
    np.testing.assert_allclose(ours.predict_proba(x)[:, 1], theirs(x), atol=1e-5)
    calls = {"dt": ours.predict_proba, "its library": theirs, "daal4py": daal.predict_proba}
    sides = {name: _times(run, call, x) for name, call in calls.items()}
    return sides | ({"lleaves": _lleaves(run, workload, file)} if library == LIGHTGBM else {})


def imports(run: Run) -> Iterator[Table]:
    """LightGBM's and XGBoost's models against those libraries, lleaves and daal4py"""
    columns: dict[str, Unit] = dict.fromkeys(["dt", *PEERS], "seconds")
    batches, rows = (
        Table(f"Imported models, {what}", METHOD, columns | {RATIO: "ratio"}, label="model")
        for what in ("a batch", "one row")
    )
    counts = [1000 // QUICK_FACTOR] if run.quick else [100, 1000]
    for workload, (library, size), trees in product(run.workloads("dense-100k"), SHAPES, counts):
        shape = f"{size} leaves" if library == LIGHTGBM else f"depth {size}"
        name = f"{library}, {trees:,} trees of {shape}"
        with batches.row(name):
            sides = _sides(run, workload, library, _trained(run, workload, library, size, trees))
            for at, table in enumerate([batches, rows]):
                times = {side: both[at] for side, both in sides.items()}
                fastest = min(times[peer] for peer in PEERS if peer in times)
                table.rows[name] = {**times, RATIO: fastest / times["dt"]}
    yield from (batches, rows)
