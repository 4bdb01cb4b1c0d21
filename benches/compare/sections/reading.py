"""From a CSV file: the reader against its peers, and the memory of the whole `dt train`."""

import subprocess
import sys
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from statistics import median
from typing import Literal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow.csv

from .. import ours, peak_memory
from ..run import CORES, QUICK_FACTOR, Run
from ..table import Table, Unit
from ..workloads import SEED, Workload
from .fitting import against

READERS: dict[str, Callable[[Path], object]] = {
    "pandas": pd.read_csv,
    "polars": pl.read_csv,
    "pyarrow": pyarrow.csv.read_csv,
}


def csv_file(run: Run, workload: Workload) -> Path:
    file = run.folder(workload) / "train.csv"
    if not file.exists():
        x, y = run.arrays(workload, "train")
        draft = run.scratch / file.name
        pl.DataFrame(x, orient="row").with_columns(y=y).write_csv(draft)
        draft.rename(file)
    return file


def _census(run: Run, quotes: Literal["never", "non_numeric"]) -> Path:
    """Make up a million rows of whole numbers and of words, in which a few cells are empty."""
    random, rows = np.random.default_rng(SEED), 1_000_000 // (QUICK_FACTOR if run.quick else 1)
    columns = {f"n{at}": random.integers(10 ** (at + 1), size=rows) for at in range(6)}
    for at, count in enumerate([9, 16, 7, 15, 6, 5, 42, 3, 2]):
        words = ["".join(random.choice(list("aeinrst"), 4 + it * 7 % 15)) for it in range(count)]
        words[-1] = words[-1] if count < 10 else ""
        columns[f"w{at}"] = np.array(words)[(count * random.random(rows) ** 2).astype(int)]
    pl.DataFrame(columns).write_csv(run.scratch / "census.csv", quote_style=quotes)
    return run.scratch / "census.csv"


def _race(run: Run, file: Path) -> dict[str, float]:
    once = replace(run, runs=1)
    turns = [
        {"dt": ours.measure(once, "read_csv", file=file)}
        | {peer: once.time(partial(read, file))[0] for peer, read in READERS.items()}
        for _ in range(run.steady.runs)
    ]
    cells = {name: median(turn[name] for turn in turns) for name in turns[0]}
    return cells | {against(peer): median(t[peer] / t["dt"] for t in turns) for peer in READERS}


def csv(run: Run) -> Iterator[Table]:
    """reading a CSV file against pandas, polars and pyarrow; the peak memory of `dt train`"""
    columns: dict[str, Unit] = {"file": "bytes", "dt": "seconds"}
    columns |= dict.fromkeys(READERS, "seconds")
    columns |= {against(peer): "ratio" for peer in READERS}
    columns["peak of dt train"] = "bytes"
    table = Table(
        "Reading CSV",
        f"From a file in the page cache to a `Dataset` on {CORES} threads, and each peer's "
        "`read_csv` with its defaults, in turns. A ratio is the median of the turns' ratios. The "
        "peak is the resident memory of `dt train --prune none`.",
        columns,
    )
    files = {it.name: partial(csv_file, run, it) for it in run.workloads("dense-1m")}
    files["words and whole numbers"] = partial(_census, run, "never")
    files["the same with quotes"] = partial(_census, run, "non_numeric")
    for name, write in files.items():
        with table.row(name) as row:
            file = write()
            row |= {"file": file.stat().st_size} | _race(run, file)
            dt, model = run.programs / "dt", run.scratch / "csv.dt"
            train = [str(dt), "train", str(file), "--prune", "none", "--quiet", "-o", str(model)]
            peak = subprocess.check_output([sys.executable, "-I", peak_memory.__file__, *train])
            row["peak of dt train"] = int(peak)
    yield table
