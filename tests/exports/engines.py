"""The programs that run an export. Each loads a table, and answers with columns by name."""

import csv
import io
import sqlite3
import subprocess
from abc import ABC, abstractmethod
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import duckdb
import numpy as np
import onnx
import onnxruntime
from tables import Cell, Table, kind, write

Result = dict[str, list[Any]]


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _create(name: str, table: Table) -> str:
    types = {float: "float8", str: "text", datetime: "timestamp"}
    columns = (f"{quoted(column)} {types[kind(cells)]}" for column, cells in table.items())
    return f"CREATE TEMPORARY TABLE {quoted(name)} ({', '.join(columns)})"


def _by_name(names: list[str], rows: list[Any]) -> Result:
    return {name: [row[names.index(name)] for row in rows] for name in names}


class Engine(ABC):
    name: str
    suffix: str
    plain = False
    """Whether it is given the plain form of SQL."""

    @abstractmethod
    def flags(self, table_name: str, probabilities: bool) -> list[str]:
        """What `dt export` needs to write for this engine."""

    @abstractmethod
    def run(self, export: Path, table_name: str, table: Table) -> Result:
        """Predicts the table with an exported file."""


class Database(Engine):
    suffix = ".sql"
    failure: type[Exception]

    def flags(self, table_name: str, probabilities: bool) -> list[str]:
        switches = ["--proba"] * probabilities + ["--plain"] * self.plain
        return ["--dialect", self.name, "--table", table_name, *switches]

    def run(self, export: Path, table_name: str, table: Table) -> Result:
        # A database may store rows in any order, so they carry a key through the query.
        count = len(next(iter(table.values())))
        keys: list[Cell] = [float(row) for row in range(count)]
        result = self._load_and_run(export, table_name, {**table, "key": keys})
        order = sorted(range(len(result["key"])), key=lambda row: float(result["key"][row]))
        return {name: [cells[row] for row in order] for name, cells in result.items()}

    @abstractmethod
    def _load_and_run(self, export: Path, table_name: str, table: Table) -> Result: ...

    @abstractmethod
    def execute(self, setup: str, query: str) -> Result:
        """Runs the statements of `setup`, and then the query, in a new session."""


class Sqlite(Database):
    name = "sqlite"
    failure = sqlite3.Error

    def _load_and_run(self, export: Path, table_name: str, table: Table) -> Result:
        def stored(cell: Cell) -> Cell:
            return str(cell) if isinstance(cell, datetime) else cell

        rows = [[stored(cell) for cell in row] for row in zip(*table.values(), strict=True)]
        with closing(sqlite3.connect(":memory:")) as database:
            database.execute(_create(table_name, table))
            marks = ", ".join("?" * len(table))
            database.executemany(f"INSERT INTO {quoted(table_name)} VALUES ({marks})", rows)
            return self._fetch(database, export.read_text(encoding="utf-8"))

    def execute(self, setup: str, query: str) -> Result:
        with closing(sqlite3.connect(":memory:")) as database:
            database.executescript(setup)
            return self._fetch(database, query)

    @staticmethod
    def _fetch(database: sqlite3.Connection, query: str) -> Result:
        cursor = database.execute(query)
        return _by_name([column[0] for column in cursor.description], cursor.fetchall())


class DuckDb(Database):
    name = "duckdb"
    failure = duckdb.Error

    def _load_and_run(self, export: Path, table_name: str, table: Table) -> Result:
        rows = write(table, export.with_suffix(".rows.csv"))
        layout = "AUTO_DETECT false, HEADER, QUOTE '\"', ESCAPE '\"'"
        setup = f"{_create(table_name, table)}; COPY {quoted(table_name)} FROM '{rows}' ({layout})"
        return self.execute(setup, export.read_text(encoding="utf-8"))

    def execute(self, setup: str, query: str) -> Result:
        with duckdb.connect(config={"autoinstall_known_extensions": False}) as database:
            cursor = database.execute(setup).execute(query)
            return _by_name([column[0] for column in cursor.description], cursor.fetchall())


class Postgres(Database):
    """Speaks through psql, so every cell of a result is text."""

    name = "postgres"
    failure = RuntimeError

    def __init__(self, psql: list[str]) -> None:
        self.psql = psql

    def _load_and_run(self, export: Path, table_name: str, table: Table) -> Result:
        rows = write(table, export.with_suffix(".rows.csv")).read_text(encoding="utf-8")
        copy = f"COPY {quoted(table_name)} FROM STDIN (FORMAT csv, HEADER);\n{rows}\\.\nANALYZE"
        setup = f"{_create(table_name, table)};\n{copy} {quoted(table_name)}"
        return self.execute(setup, export.read_text(encoding="utf-8"))

    def execute(self, setup: str, query: str) -> Result:
        command = [*self.psql, "--no-psqlrc", "--quiet", "--csv", "--set=ON_ERROR_STOP=1"]
        script = f"\\encoding UTF8\n{setup};\n{query}"
        done = subprocess.run(command, input=script, capture_output=True, encoding="utf-8")
        if done.returncode != 0:
            raise RuntimeError(done.stderr)
        names, *rows = csv.reader(io.StringIO(done.stdout))
        return _by_name(names, rows)


class OnnxRuntime(Engine):
    name = "onnx"
    suffix = ".onnx"

    def flags(self, table_name: str, probabilities: bool) -> list[str]:
        return []

    def run(self, export: Path, table_name: str, table: Table) -> Result:
        onnx.checker.check_model(export, full_check=True)
        session = onnxruntime.InferenceSession(export)
        feed = {}
        for column in session.get_inputs():
            cells = table[column.name if column.name in table else column.name.rstrip("_")]
            if column.type == "tensor(string)":
                feed[column.name] = np.array([cell or "" for cell in cells], dtype=object)
            else:
                feed[column.name] = np.array([self._number(cell) for cell in cells], dtype=float)
        prediction, *probabilities = session.run(None, feed)
        result = {"prediction": prediction.tolist()}
        labels = session.get_modelmeta().custom_metadata_map
        for at, column in enumerate(probabilities[0].T if probabilities else []):
            result[f"p({labels[f'class.{at}']})"] = column.tolist()
        return result

    @staticmethod
    def _number(cell: Cell) -> Cell:
        return cell.replace(tzinfo=UTC).timestamp() if isinstance(cell, datetime) else cell
