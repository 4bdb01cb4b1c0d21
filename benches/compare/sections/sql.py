"""The two forms of SQL, in DuckDB."""

import subprocess
from collections.abc import Iterator

import duckdb
import numpy as np
import pandas as pd

from .. import ours
from ..run import CORES, Run
from ..table import Table

RATIO = "plain against general"


class _Form:
    """A model's query in one form, and what it last predicted."""

    def __init__(self, database: duckdb.DuckDBPyConnection, export: list[str]) -> None:
        self.database = database
        self.query = subprocess.run(export, check=True, capture_output=True, text=True).stdout

    def time(self, run: Run) -> float:
        query = f"SELECT prediction FROM ({self.query}) ORDER BY id"
        seconds, found = run.time(lambda: self.database.execute(query).fetchnumpy())
        self.predictions = np.asarray(found["prediction"])
        return seconds


def sql(run: Run) -> Iterator[Table]:
    """a boosted model in DuckDB, as plain SQL against the general form"""
    table = Table(
        "Scoring in DuckDB",
        f"100 boosted trees of 31 leaves score their training rows in DuckDB {duckdb.__version__} "
        f"on {CORES} threads, from the query's text to an array of predictions. The two forms "
        "take turns.",
        {"rows": "count", "plain": "seconds", RATIO: "ratio"},
    )
    for workload in run.workloads("friedman", "dense-100k"):
        with table.row(workload.name) as row, duckdb.connect(config={"threads": CORES}) as database:
            x = run.arrays(workload, "train")[0].astype(np.float64)
            database.from_df(pd.DataFrame(x).add_prefix("x").reset_index(names="id")).create("data")
            export = [str(run.programs / "dt"), "export", str(ours.boosted(run, workload).file)]
            export += ["--format", "sql", "--dialect", "duckdb"]
            general, plain = _Form(database, export), _Form(database, [*export, "--plain"])
            seconds, ratio = run.steady.in_turns(plain.time, general.time)
            np.testing.assert_allclose(plain.predictions, general.predictions, rtol=1e-12)
            row |= {"rows": len(x), "plain": seconds, RATIO: ratio}
    yield table
