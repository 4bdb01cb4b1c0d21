"""Tables as databases really hold them, and the query among a user's own."""

import pytest
from engines import DuckDb, Sqlite
from tables import DATA, read


def query_for(dt, database, table, *flags):
    return dt.export(dt.train(table, "--prune", "none", *flags), database).read_text()


def predictions(database, column, cells, query):
    rows = ", ".join(f"({cell})" for cell in cells)
    setup = f"CREATE TEMPORARY TABLE t (x {column}); INSERT INTO t VALUES {rows}"
    return database.execute(setup, query)["prediction"]


NUMBERS = {"x": [1.0, 5.0, None], "y": ["low", "high", "gap"]}


def test_the_result_keeps_the_tables_columns_and_fits_in_a_view(dt, database):
    query = query_for(dt, database, NUMBERS)
    setup = f"""
        CREATE TEMPORARY TABLE t (id text, x integer);
        INSERT INTO t VALUES ('first', 5), ('second', 1), ('third', 5);
        CREATE TEMPORARY VIEW scored AS {query}"""
    found = database.execute(setup, "SELECT * FROM scored")
    assert list(found) == ["prediction", "dt_row", "id", "x"]
    assert found["id"] == ["first", "second", "third"]
    assert found["prediction"] == ["high", "low", "high"]


def test_an_absent_column_is_an_error(dt, database):
    with pytest.raises(database.failure, match="x"):
        database.execute("CREATE TEMPORARY TABLE t (z float8)", query_for(dt, database, NUMBERS))


@pytest.mark.parametrize("column", ["integer", "real", "numeric(5, 2)", "text"])
def test_numbers_may_have_any_type(dt, database, column):
    query = query_for(dt, database, NUMBERS)
    assert predictions(database, column, [3, 4, "NULL"], query) == ["low", "high", "gap"]


def test_text_among_numbers_is_an_error(dt, database):
    with pytest.raises(database.failure, match="1,200"):
        predictions(database, "text", ["'1'", "'1,200'"], query_for(dt, database, NUMBERS))


def test_the_gaps_of_a_file_imported_into_sqlite_are_missing(dt):
    query = query_for(dt, Sqlite(), NUMBERS)
    assert predictions(Sqlite(), "real", ["''", "'NA'", "'0'"], query) == ["gap", "gap", "low"]


def test_dates_may_be_days_or_have_a_zone(dt, database):
    query = query_for(dt, database, {"x": ["2020-01-01", "2020-01-03"], "y": ["early", "late"]})
    assert predictions(database, "date", ["'2020-01-02'", "'2020-01-03'"], query) == [
        "early",
        "late",
    ]
    zoned = ["'2020-01-02T02:00:00+02:00'", "'2020-01-01T23:00:00.5-01:00'"]
    # DuckDB needs another package to hand a time with a zone to Python.
    query = f"SELECT prediction FROM ({query}) AS scored"
    assert predictions(database, "timestamptz", zoned, query) == ["early", "late"]


@pytest.mark.parametrize(
    ("levels", "column", "cells"),
    [
        (["True", "False"], "boolean", ["true", "false"]),
        (["007", "12"], "integer", [7, 12]),
        (["7", "12"], "float8", [7, 12]),
    ],
)
def test_levels_that_were_loaded_as_another_type_are_found(dt, database, levels, column, cells):
    table = {"x": [*levels, None], "y": ["first", "second", "gap"]}
    query = query_for(dt, database, table, "--categorical", "x")
    assert predictions(database, column, [*cells, "NULL"], query) == table["y"]


def test_text_is_not_taken_for_a_level_of_the_same_value(dt, database):
    table = {"x": ["007", "yes", None], "y": ["first", "second", "gap"]}
    query = query_for(dt, database, table, "--categorical", "x")
    assert predictions(database, "text", ["'7'", "'true'"], query) == ["gap", "gap"]


@pytest.mark.parametrize("database", [Sqlite(), DuckDb()], ids=["sqlite", "duckdb"])
def test_a_columns_collation_does_not_merge_levels(dt, database):
    table = {"x": ["Aa", "aa", None], "y": ["first", "second", "gap"]}
    query = query_for(dt, database, table)
    assert (
        predictions(database, "text COLLATE NOCASE", ["'Aa'", "'aa'", "'AA'"], query) == table["y"]
    )


@pytest.mark.parametrize("name", ["credit", "soybean", "vote"])
def test_duckdb_may_choose_the_types_of_a_file(dt, name):
    table = read(DATA / f"{name}.csv")
    query = query_for(dt, DuckDb(), table)
    found = DuckDb().execute(f"CREATE VIEW t AS FROM '{DATA / name}.csv'", query)
    assert found["prediction"] == dt.predict(dt.folder / "model.dt", table, False)["prediction"]
