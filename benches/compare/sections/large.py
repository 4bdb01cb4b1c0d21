"""Boosting on millions of rows: its time and memory from Python, from Parquet, and on Dask."""

import json
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import Any

import numpy as np

from .. import peak_memory, peers
from ..peers import LIGHTGBM, XGBOOST, optional
from ..run import CORES, Run
from ..table import Table, Unit
from ..workloads import Workload, dense_workload

QUANTIZED, RATIO = "LightGBM, quantized", "against the fastest"
PLAIN = {"max_features": 1.0, "l2_regularization": 0}
SHARED = {"learning_rate": 0.1, "max_bin": 255}
BEST_FIRST = {"grow_policy": "lossguide", "max_leaves": 31, "max_depth": 0}
# Each side's module, estimator and settings.
SIDES: dict[str, tuple[str, str, dict[str, Any]]] = {
    "dt": ("dt_trees", "HistGradientBoostingClassifier", PLAIN),
    QUANTIZED: ("lightgbm", "LGBMClassifier", SHARED | {"verbose": -1, "use_quantized_grad": True}),
    LIGHTGBM: ("lightgbm", "LGBMClassifier", SHARED | {"verbose": -1}),
    XGBOOST: ("xgboost", "XGBClassifier", SHARED | BEST_FIRST),
}
METHOD = "100 rounds of 31 leaves at a rate of 0.1 on 28 columns of f32, binning included"
CAP_BYTES = 4_000_000_000
PARTITIONS = 20
FIT = """
import importlib, json, sys, numpy as np
folder, (module, name, settings), fits = sys.argv[1], json.loads(sys.argv[2]), int(sys.argv[3])
x, y = np.load(folder + "/x_train.npy"), np.load(folder + "/y_train.npy")
estimator = getattr(importlib.import_module(module), name)(**settings)
fits and estimator.fit(x, y)
"""


def _dense(run: Run, millions: int) -> Workload:
    return run.scaled(dense_workload(f"dense-{millions}m", millions * 1_000_000))


def _side(run: Run, side: str) -> tuple[str, str, dict[str, Any]]:
    module, name, settings = SIDES[side]
    return module, name, settings | {"max_iter" if side == "dt" else "n_estimators": run.rounds}


def _columns(*sides: str) -> dict[str, Unit]:
    columns: dict[str, Unit] = {}
    for side in sides:
        columns |= {side: "seconds", f"{side} score": "score"}
    return columns | {RATIO: "ratio"}


def _peak(*command: object) -> int:
    words = [sys.executable, "-I", peak_memory.__file__, *map(str, command)]
    return int(subprocess.check_output(words))


def _fit(run: Run, workload: Workload, side: str) -> peers.Fit:
    module, name, settings = _side(run, side)
    return peers.fit(run, workload, getattr(optional(module), name)(n_jobs=CORES, **settings))


def large(run: Run) -> Iterator[Table]:
    """boosting 1 and 10 million rows from Python against LightGBM, also quantized, and XGBoost"""
    table = Table(
        "Boosting large arrays", f"{METHOD}, on {CORES} threads, in turns.", _columns(*SIDES)
    )
    for workload in (_dense(run, 1), _dense(run, 10)):
        with table.row(workload.name) as row:
            turns = [
                {side: _fit(replace(run, runs=1), workload, side) for side in SIDES}
                for _ in range(run.runs)
            ]
            for side in SIDES:
                row[side] = median(turn[side].seconds for turn in turns)
                row[f"{side} score"] = turns[0][side].score
            times = [[fit.seconds for fit in turn.values()] for turn in turns]
            row[RATIO] = median(min(theirs) / ours for ours, *theirs in times)
    yield table


def memory(run: Run) -> Iterator[Table]:
    """the memory that boosting 3 million rows takes beyond their array"""
    method = f"The rise of the peak on {CORES} threads, at dt's defaults or else for {METHOD}."
    table = Table(
        "Boosting's memory", method, {"rise": "bytes", "bytes a cell": "text"}, label="fit"
    )
    workload = _dense(run, 3)
    sides = {side: _side(run, side) for side in SIDES}
    sides["dt, defaults"] = (*SIDES["dt"][:2], {"learning_rate": 1.0} if run.quick else {})
    for side, (module, name, settings) in sides.items():
        with table.row(side) as row:
            optional(module)
            job = json.dumps([module, name, settings | {"n_jobs": CORES}])
            command = sys.executable, "-c", FIT, run.folder(workload), job
            rise = _peak(*command, 1) - _peak(*command, 0)
            row |= {"rise": rise, "bytes a cell": f"{rise / np.prod(run.shape(workload)):.2f}"}
    yield table


def _write_parquet(run: Run, workload: Workload, file: Path, times: int) -> None:
    x, y = run.arrays(workload, "train")
    rows = optional("pyarrow").table({f"x{at}": it for at, it in enumerate(x.T)} | {"y": y})
    with optional("pyarrow.parquet").ParquetWriter(file, rows.schema, use_dictionary=False) as out:
        for _ in range(times):
            out.write_table(rows)


def streaming(run: Run) -> Iterator[Table]:
    """`dt train --boost` on 3 and 30 million rows of Parquet, under a cap of 4 GB"""
    method = "`dt train --boost --rounds 100` on dense-3m, once and ten times over, in 4 GB."
    columns: dict[str, Unit] = {"file": "bytes", "time": "seconds", "peak": "bytes"}
    table = Table("Boosting from Parquet", method, columns, label="rows")
    workload, file = _dense(run, 3), run.scratch / "large.parquet"
    for times in (1, 10):
        with table.row(f"{times * run.shape(workload)[0]:,}") as row:
            _write_parquet(run, workload, file, times)
            start, flags = time.perf_counter(), ["--boost", "--rounds", run.rounds, "--quiet"]
            peak = _peak("prlimit", f"--as={CAP_BYTES}", run.programs / "dt", "train", file, *flags)
            row |= {"file": file.stat().st_size, "time": time.perf_counter() - start, "peak": peak}
    file.unlink(missing_ok=True)
    yield table


def _block(file: Path, rows: slice) -> Any:
    return np.array(np.load(file, mmap_mode="r")[rows])


def _partitioned(file: Path) -> Any:
    """Return a Dask array, of which the workers have read their own parts."""
    dask, whole = optional("dask"), np.load(file, mmap_mode="r")
    step = -(-len(whole) // PARTITIONS)
    parts = [slice(first, first + step) for first in range(0, len(whole), step)]
    arrays = optional("dask.array")
    blocks = [
        arrays.from_delayed(dask.delayed(_block)(file, it), whole[it].shape, whole.dtype)
        for it in parts
    ]
    return arrays.concatenate(blocks).persist()


def _fit_on_cluster(run: Run, side: str, x: Any, y: Any) -> Any:
    """Return a model that predicts locally."""
    module, name, settings = _side(run, side)
    if side == "dt":
        estimator = getattr(optional(module), name)(**settings)
        return optional("dt_trees.dask").fit_partitions(estimator, x, y)
    fitted = getattr(optional(f"{module}.dask"), f"Dask{name}")(**settings).fit(x, y)
    if side != XGBOOST:
        return fitted.to_local()
    local = getattr(optional(module), name)()
    local.load_model(fitted.get_booster().save_raw())
    return local


def cluster(run: Run) -> Iterator[Table]:
    """boosting 10 million rows on two Dask workers against LightGBM's and XGBoost's Dask fits"""
    method = f"{METHOD}. Two workers of one thread each hold {PARTITIONS} partitions, on loopback."
    table, workload = (
        Table("Boosting on Dask", method, _columns("dt", LIGHTGBM, XGBOOST)),
        _dense(run, 10),
    )
    with table.row(workload.name) as row:
        distributed, times = optional("distributed"), {}
        place = {"host": "127.0.0.1", "dashboard_address": None, "memory_limit": None}
        with (
            distributed.LocalCluster(n_workers=2, threads_per_worker=1, **place) as workers,
            distributed.Client(workers),
        ):
            folder, test = run.folder(workload).resolve(), run.arrays(workload, "test")
            x, y = (_partitioned(folder / f"{it}_train.npy") for it in "xy")
            distributed.wait([x, y])
            # The peers' workers listen on ports of their own, which a test should not open.
            for side in ["dt"] if run.quick else ["dt", LIGHTGBM, XGBOOST]:
                start = time.perf_counter()
                model = _fit_on_cluster(run, side, x, y)
                row[side] = times[side] = time.perf_counter() - start
                row[f"{side} score"] = peers.score(workload, test[1], model.predict(test[0]))
        ours, *theirs = times.values()
        row[RATIO] = min(theirs, default=ours) / ours
    yield table
