"""The exports in real engines, against `dt predict`. DT names the binary under test."""

import os
from pathlib import Path

import postgres
import pytest
from command import Dt
from engines import DuckDb, OnnxRuntime, Postgres, Sqlite

GENERAL = ["sqlite", "postgres", "duckdb"]
PLAIN = [pytest.param(f"plain {name}", marks=pytest.mark.plain) for name in GENERAL]


def pytest_configure(config):
    config.addinivalue_line("markers", "plain: runs the plain form of SQL")
    config.addinivalue_line("markers", "not_plain: asks for more than the plain form promises")


def pytest_collection_modifyitems(items):
    def applies(item):
        return not (item.get_closest_marker("plain") and item.get_closest_marker("not_plain"))

    items[:] = filter(applies, items)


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
    name = request.param.removeprefix("plain ")
    if name == "onnx":
        return OnnxRuntime()
    if name == "postgres":
        database = Postgres(request.getfixturevalue("psql"))
    else:
        database = {"sqlite": Sqlite, "duckdb": DuckDb}[name]()
    database.plain = name != request.param
    return database


@pytest.fixture(params=PLAIN)
def plain(request):
    return _engine(request)


@pytest.fixture(params=[*GENERAL, *PLAIN])
def database(request):
    return _engine(request)


@pytest.fixture(params=[*GENERAL, *PLAIN, "onnx"])
def engine(request):
    return _engine(request)
