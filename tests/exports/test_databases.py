"""Tables as databases really hold them, and the query among a user's own."""

import math

import numpy as np
import pyarrow.parquet
import pytest
from engines import Postgres, quoted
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
    assert list(found) == ["prediction", *["dt_row"] * (not database.plain), "id", "x"]
    assert found["id"] == ["first", "second", "third"]
    assert found["prediction"] == ["high", "low", "high"]


def test_a_schema_reaches_a_table_outside_the_search_path(dt, database):
    name = f'{dt.folder.name}."far"'
    model = dt.train(NUMBERS, "--prune", "none")
    # With a schema, a table may even have the name of a step.
    flags = [*database.flags("dt_input", probabilities=False), "--schema", name]
    create = "ATTACH ':memory:' AS" if database.name == "sqlite" else "CREATE SCHEMA"
    setup = f"""
        {create} {quoted(name)};
        CREATE TABLE {quoted(name)}.dt_input AS SELECT 5 AS x;
        CREATE TEMPORARY TABLE dt_input AS SELECT 1 AS x"""
    query = dt.run("export", model, "--format", "sql", *flags)
    assert database.execute(setup, query)["prediction"] == ["high"]


def test_an_absent_column_is_an_error(dt, database):
    with pytest.raises(database.failure, match="x"):
        database.execute("CREATE TEMPORARY TABLE t (z float8)", query_for(dt, database, NUMBERS))


@pytest.mark.parametrize(
    "column",
    ["integer", "real", "numeric(5, 2)", pytest.param("text", marks=pytest.mark.not_plain)],
)
def test_numbers_may_have_any_type(dt, database, column):
    query = query_for(dt, database, NUMBERS)
    assert predictions(database, column, [3, 4, "NULL"], query) == ["low", "high", "gap"]


@pytest.mark.not_plain
def test_text_among_numbers_is_an_error(dt, database):
    with pytest.raises(database.failure, match="1,200"):
        predictions(database, "text", ["'1'", "'1,200'"], query_for(dt, database, NUMBERS))


@pytest.mark.not_plain
def test_the_gaps_of_a_file_loaded_as_text_are_missing(dt, database):
    query = query_for(dt, database, NUMBERS)
    assert predictions(database, "text", ["''", "'NA'", "'0'"], query) == ["gap", "gap", "low"]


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
        (["yes", "no"], "boolean", ["true", "false"]),
        (["1", "0"], "boolean", ["true", "false"]),
        (["007", "12"], "integer", [7, 12]),
        (["7", "12"], "float8", [7, 12]),
        (["0.000001", "0.30000000000000004"], "float8", ["1e-6", "0.30000000000000004e0"]),
        (["1", "-2.5"], "decimal(5, 2)", [1, -2.5]),
        (["0", "100"], "decimal(38, 18)", [0, 100]),
        (["9007199254740993", "9007199254740992"], "bigint", [2**53 + 1, 2**53]),
        (["ab", "c"], "char(5)", ["'ab'", "'c'"]),
    ],
)
def test_levels_that_were_loaded_as_another_type_are_found(dt, database, levels, column, cells):
    if database.name == "sqlite" and "yes" in levels:
        pytest.skip("SQLite's booleans are numbers, and it makes none of yes and no")
    table = {"x": [*levels, None], "y": ["first", "second", "gap"]}
    query = query_for(dt, database, table, "--categorical", "x")
    assert predictions(database, column, [*cells, "NULL"], query) == table["y"]


@pytest.mark.parametrize(
    ("column", "cells"),
    [
        ("boolean", ["false", "true"]),
        ("numeric(5, 2)", [0.5, 0.51]),
        pytest.param("text", ["'False'", "' TRUE'"], marks=pytest.mark.not_plain),
    ],
)
def test_booleans_among_numbers_are_0_and_1(dt, database, column, cells):
    table = {"x": [0.0, 1.0, None], "y": ["no", "yes", "gap"]}
    query = query_for(dt, database, table)
    assert predictions(database, column, [*cells, "NULL"], query) == table["y"]


@pytest.mark.not_plain
def test_durations_are_seconds(dt, database):
    if database.name == "sqlite":
        pytest.skip("SQLite has no intervals")
    query = query_for(dt, database, {"x": [86_400.0, 86_401.0], "y": ["low", "high"]})
    waits = ["'1 day'", "'24:00:00.75'"]
    assert predictions(database, "interval", waits, query) == ["low", "high"]


@pytest.mark.parametrize("bits", [32, 64])
def test_a_real_is_the_number_that_the_model_would_have_learned_from(dt, database, bits):
    """That is its decimal digits, unless the model learned from 32-bit floats."""
    if database.name == "sqlite":
        pytest.skip("SQLite's reals are doubles")
    cells = [step / 20 for step in range(200)]
    xs = [float(np.float32(x)) for x in cells] if bits == 32 else cells
    model = dt.train({"x": xs[::2], "y": ["a", "b"] * 50}, "--prune", "none")
    found = predictions(database, "real", cells, dt.export(model, database).read_text())
    assert found == dt.predict(model, {"x": xs}, False)["prediction"]


def test_a_wide_decimal_rounds_as_its_digits_do(dt, database):
    cells = [round(step * 0.037, 3) for step in range(200)]
    model = dt.train({"x": cells[::2], "y": ["a", "b"] * 50}, "--prune", "none")
    quoted_cells = [f"'{cell}'" for cell in cells]
    query = dt.export(model, database).read_text()
    found = predictions(database, "decimal(38, 20)", quoted_cells, query)
    assert found == dt.predict(model, {"x": cells}, False)["prediction"]


def test_nan_is_missing(dt, database):
    dt.check(dt.train(NUMBERS, "--prune", "none"), database, {"x": [math.nan, 5.0]})


@pytest.mark.parametrize("database", ["duckdb", "plain duckdb"], indirect=True)
def test_nan_is_missing_though_a_parquet_files_statistics_leave_it_out(dt, database):
    file = dt.folder / "rows.parquet"
    pyarrow.parquet.write_table(pyarrow.table({"x": [1.0, math.nan, 5.0]}), file)
    found = database.execute(f"CREATE VIEW t AS FROM '{file}'", query_for(dt, database, NUMBERS))
    assert found["prediction"] == ["low", "gap", "high"]


def test_a_date_is_read_to_the_microsecond(dt, database):
    query = query_for(dt, database, {"x": ["2020-01-01", "2020-01-03"], "y": ["early", "late"]})
    cells = ["'2020-01-02 00:00:00'", "'2020-01-02 00:00:00.000002'"]
    assert predictions(database, "timestamp", cells, query) == ["early", "late"]


@pytest.mark.parametrize(
    ("categories", "column", "is_printed_alike"),
    [
        (["08:30", "12:00"], "time", False),
        (["08:30:00", "12:00:00"], "time", True),
        (["2024-01-02", "2024-01-03"], "date", True),
        (["2024-01-02", "2024-01-03"], "timestamp", False),
    ],
)
def test_categories_that_were_loaded_as_times_are_found_or_stop_the_query(
    dt, database, categories, column, is_printed_alike
):
    table = {"x": [*categories, None], "y": ["first", "second", "gap"]}
    query = query_for(dt, database, table, "--categorical", "x")
    cells = [*(f"'{it}'" for it in categories), "NULL"]
    if is_printed_alike or database.plain or database.name == "sqlite":
        assert predictions(database, column, cells, query) == table["y"]
    else:
        with pytest.raises(database.failure, match="column x must be loaded as text"):
            predictions(database, column, cells, query)


@pytest.mark.parametrize("database", ["duckdb", "plain duckdb"], indirect=True)
def test_a_category_is_not_rounded_to_its_columns_type(dt, database):
    table = {"x": ["2.5", "3", "3.2", None], "y": ["1st", "2nd", "3rd", "gap"]}
    query = query_for(dt, database, table, "--categorical", "x")
    assert predictions(database, "integer", [3, 2], query) == ["2nd", "gap"]


def test_postgres_must_print_every_digit(dt, psql):
    database = Postgres(psql)
    setup = "CREATE TEMPORARY TABLE t AS SELECT 3 AS x; SET extra_float_digits = 0"
    with pytest.raises(RuntimeError, match="SET extra_float_digits"):
        database.execute(setup, query_for(dt, database, NUMBERS))


def test_postgres_keeps_long_class_names_apart(dt, psql):
    database, stem = Postgres(psql), "é" * 40
    model = dt.train({"x": [1.0, 2.0, 3.0], "y": ["a", stem + "1", stem + "2"]}, "--prune", "none")
    query = dt.export(model, database, proba=True).read_text()
    setup = f"CREATE TEMPORARY TABLE t AS SELECT 3 AS x; CREATE TEMPORARY VIEW v AS {query}"
    found = database.execute(setup, "SELECT * FROM v")
    assert found["prediction"] == [stem + "2"]
    shares = {name: float(cells[0]) for name, cells in found.items() if name.startswith("p(")}
    assert shares == {"p(a)": 0, f"p({stem[:29]}~2": 0, f"p({stem[:29]}~3": 1}


@pytest.mark.not_plain
def test_a_saved_models_blank_and_padded_levels_are_found(dt, database):
    table = {"x": ["p", "q", "r", "s", None], "y": ["1st", "2nd", "3rd", "4th", "gap"]}
    file = dt.folder / "saved.json"
    dt.run("export", dt.train(table, "--prune", "none"), "-o", file)
    text = file.read_text()
    for level, untidy in zip("pqrs", ["", " a", "a", "b "], strict=True):
        text = text.replace(f'"{level}"', f'"{untidy}"')
    file.write_text(text)
    cells = ["''", "' a'", "'a '", "'B'", "NULL"]
    assert predictions(database, "text", cells, dt.export(file, database).read_text()) == table["y"]


@pytest.mark.parametrize(
    "database", ["sqlite", "duckdb", "plain sqlite", "plain duckdb"], indirect=True
)
def test_a_columns_collation_does_not_merge_levels(dt, database):
    table = {"x": ["Aa", "aa", None], "y": ["first", "second", "gap"]}
    query = query_for(dt, database, table, "--keep-case")
    assert (
        predictions(database, "text COLLATE NOCASE", ["'Aa'", "'aa'", "'AA'"], query) == table["y"]
    )


@pytest.mark.parametrize("database", ["duckdb", "plain duckdb"], indirect=True)
@pytest.mark.parametrize("name", ["credit", "soybean", "vote"])
def test_duckdb_may_choose_the_types_of_a_file(dt, database, name):
    table = read(DATA / f"{name}.csv")
    query = query_for(dt, database, table)
    found = database.execute(f"CREATE VIEW t AS FROM '{DATA / name}.csv'", query)
    assert found["prediction"] == dt.predict(dt.folder / "model.dt", table, False)["prediction"]
