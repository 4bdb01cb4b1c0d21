"""From a CSV file: the reader against pandas, and the memory of the whole `dt train`."""

import subprocess
import sys
from collections.abc import Iterator
from functools import partial
from pathlib import Path

import pandas as pd
import polars as pl

from .. import ours, peak_memory
from ..run import CORES, Run
from ..table import Table
from ..workloads import Workload
from .fitting import against


def _csv_file(run: Run, workload: Workload) -> Path:
    file = run.folder(workload) / "train.csv"
    if not file.exists():
        x, y = run.arrays(workload, "train")
        draft = run.scratch / file.name
        pl.DataFrame(x, orient="row").with_columns(y=y).write_csv(draft)
        draft.rename(file)
    return file


def csv(run: Run) -> Iterator[Table]:
    """reading a CSV file against pandas; the peak memory of `dt train`"""
    table = Table(
        "Reading CSV",
        f"From a file in the page cache to a `Dataset` on {CORES} threads, and `pandas.read_csv` "
        "with its defaults. The peak is the resident memory of `dt train --prune none`.",
        {
            "file": "bytes",
            "dt": "seconds",
            "pandas": "seconds",
            against("pandas"): "ratio",
            "peak of dt train": "bytes",
        },
    )
    for workload in run.workloads("dense-1m"):
        with table.row(workload.name) as row:
            file = _csv_file(run, workload)
            us = ours.measure(run, "read_csv", file=file)
            them = run.time(partial(pd.read_csv, file))[0]
            row |= {"file": file.stat().st_size, "dt": us, "pandas": them}
            row[against("pandas")] = them / us
            dt, model = run.programs / "dt", run.scratch / "csv.dt"
            train = [str(dt), "train", str(file), "--prune", "none", "--quiet", "-o", str(model)]
            peak = subprocess.check_output([sys.executable, "-I", peak_memory.__file__, *train])
            row["peak of dt train"] = int(peak)
    yield table
