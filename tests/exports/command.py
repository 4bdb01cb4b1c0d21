"""Drives `dt`, and holds an export to what it predicts."""

import csv
import io
import subprocess
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from engines import Engine, Result
from tables import Cell, Table, write

TOLERANCE = 1e-12


@dataclass
class Dt:
    binary: Path
    folder: Path

    def run(self, *arguments: str | Path) -> str:
        done = subprocess.run([self.binary, *arguments], capture_output=True, encoding="utf-8")
        if done.returncode != 0:
            raise RuntimeError(done.stderr)
        return done.stdout

    def train(self, table: Table, *flags: str) -> Path:
        model = self.folder / "model.dt"
        self.run("train", write(table, self.folder / "train.csv"), "-o", model, *flags)
        return model

    def export(self, model: Path, engine: Engine, name: str = "t", proba: bool = False) -> Path:
        file = self.folder / f"export{engine.suffix}"
        self.run("export", model, "-o", file, *engine.flags(name, proba))
        return file

    def predict(self, model: Path, table: Table, proba: bool) -> Result:
        # A row of nothing but gaps would be skipped as an empty line.
        filled: list[Cell] = [1.0 for _ in next(iter(table.values()))]
        rows = write({**table, "filler": filled}, self.folder / "rows.csv")
        printed = self.run("predict", model, rows, "--raw", *["--proba"] * proba)
        names, *lines = csv.reader(io.StringIO(printed))
        return {name: [line[at] for line in lines] for at, name in enumerate(names)}

    def check(
        self, model: Path, engine: Engine, table: Table, *, classes: bool = True, name: str = "t"
    ) -> Result:
        """Compares every row, with and without probabilities. Returns the engine's result."""
        expected = self.predict(model, table, classes)
        for proba in [False, True] if classes else [False]:
            found = engine.run(self.export(model, engine, name, proba), name, table)
            for column in expected if proba else ["prediction"]:
                if classes and column == "prediction":
                    np.testing.assert_array_equal(list(map(str, found[column])), expected[column])
                else:
                    ours, theirs = (list(map(float, side[column])) for side in (found, expected))
                    np.testing.assert_allclose(ours, theirs, rtol=TOLERANCE, atol=0)
        return found
