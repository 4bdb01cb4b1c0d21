"""CSV tables, as dt understands them and as the peers need them, and the folds that score them."""

import json
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from .run import Run
from .table import Table
from .workloads import Array

PARTS = 4
# A table gets more folds, up to `PARTS`, until about this many rows are scored.
SCORED_ROWS = 2000


@dataclass(frozen=True)
class Rows:
    cells: pd.DataFrame
    """The columns as the file spells them."""
    x: pd.DataFrame
    """Those that dt learns from, with text as categories and dates as seconds."""
    y: Array
    """Numbers, or each class's position."""


@dataclass(frozen=True)
class CsvTable:
    rows: Rows
    regression: bool

    def folds(self) -> Iterator[tuple[Rows, Rows]]:
        """Yield training and test rows. A class that training lacks is not scored."""
        cells, x, y = self.rows.cells, self.rows.x, self.rows.y
        parts = (np.arange(len(y)) + 1) % PARTS
        for part in range(np.clip(round(SCORED_ROWS * PARTS / len(y)), 1, PARTS)):
            train, test, target = parts != part, parts == part, y
            if not self.regression:
                classes = np.unique(y[train])
                test, target = test & np.isin(y, classes), np.searchsorted(classes, y)
            yield (
                Rows(cells[train], x[train], target[train]),
                Rows(cells[test], x[test], target[test]),
            )


def dt(run: Run, *words: str | Path) -> str:
    """Run `dt` on one thread. If it refuses, that is a `ValueError`."""
    command = [run.programs / "dt", "--threads", "1", "--quiet", *words]
    done = subprocess.run(command, capture_output=True, encoding="utf-8")
    if done.returncode != 0:
        raise ValueError(done.stderr.strip())
    return done.stdout


def read(run: Run, file: Path) -> CsvTable:
    """Read a table whose last column is the target. dt decides what each column holds."""
    given = dict(run.quality.tasks).get(file.stem)
    flags = ["--max-depth", "0", "--prune", "none", "--json", *(["--task", given] if given else [])]
    about = json.loads(dt(run, "train", file, *flags))
    regression = about["classes"] is None
    cells = pd.read_csv(file, dtype=str, keep_default_na=False)
    target = cells.pop(cells.columns[-1])
    y = _values(target, "numeric") if regression else target.where(target != "")
    cells, y = cells[y.notna()], y.dropna()
    columns = [_values(cells[it["name"]], it["kind"]) for it in about["columns"]]
    # Some peers refuse punctuation in a name.
    x = pd.DataFrame({f"x{at}": column for at, column in enumerate(columns)})
    return CsvTable(Rows(cells, x, y.to_numpy()), regression)


def each(run: Run, figures: Table) -> Iterator[tuple[Path, CsvTable]]:
    """Read the chosen tables from the smallest, and note those that are refused in `figures`."""
    for file in sorted(run.quality.files, key=lambda it: it.stat().st_size):
        if run.quick and figures.rows:
            return
        try:
            yield file, read(run, file)
        except ValueError as error:
            figures.notes.append(f"{file.stem}: skipped: {error}")


def _values(cells: pd.Series, kind: str) -> pd.Series:
    if kind == "categorical":
        return pd.Series(pd.factorize(cells)[0], index=cells.index, dtype="category")
    # A cell without a digit is a missing value. Any other must be read, or the peers would lack it.
    known = cells.where(cells.str.contains(r"\d"))
    if kind == "date":
        times = pd.to_datetime(known, format="ISO8601", utc=True)
        return (times - pd.Timestamp(0, tz="UTC")).dt.total_seconds()
    return known.astype(float)
