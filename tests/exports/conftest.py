"""The exports in real engines, against `dt predict`. DT names the binary under test."""

import os
from pathlib import Path

import postgres
import pytest
from command import Dt
from engines import DuckDb, OnnxRuntime, Postgres, Sqlite

DATABASES = ["sqlite", "postgres", "duckdb"]


@pytest.fixture
def dt(tmp_path):
    if "DT" not in os.environ:
        pytest.exit("set DT to the dt binary, or run `cargo xtask ci exports`", returncode=2)
    return Dt(Path(os.environ["DT"]), tmp_path)


@pytest.fixture(scope="session")
def psql():
    with postgres.server() as command:
        yield command


def _engine(request):
    if request.param == "postgres":
        return Postgres(request.getfixturevalue("psql"))
    return {"sqlite": Sqlite, "duckdb": DuckDb, "onnx": OnnxRuntime}[request.param]()


@pytest.fixture(params=DATABASES)
def database(request):
    return _engine(request)


@pytest.fixture(params=[*DATABASES, "onnx"])
def engine(request):
    return _engine(request)
