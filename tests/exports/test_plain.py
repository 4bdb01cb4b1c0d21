"""What only the plain form of SQL does. The other files hold it to `dt predict` too."""

import json
import math
import random
import re
from datetime import datetime, timedelta

import pytest
from tables import DATA, read

BOOSTED = "--boost --rounds 3 --max-leaves 6"
models = pytest.mark.parametrize(
    ("flags", "classes"),
    [
        ("--max-leaves 8", True),
        ("--trees 3", True),
        ("--trees 3 --target body_mass_g", False),
        (BOOSTED, True),
        (f"{BOOSTED} --target sex", True),
        (f"{BOOSTED} --target body_mass_g", False),
        (f"{BOOSTED} --target body_mass_g --loss poisson", False),
    ],
    ids=["tree", "forest", "mean", "softmax", "logistic", "identity", "exp"],
)


def test_a_tree_of_eight_leaves_is_a_short_case_in_the_models_own_words(dt, plain):
    model = dt.train(read(DATA / "credit.csv"), "--max-leaves", "8", "--prune", "none")
    query = dt.export(model, plain).read_text()
    case, _ = query.split("AS prediction")
    assert case.count("SELECT") == 1
    assert len(case.splitlines()) <= 20
    assert re.search(r"""WHEN t."checking_status" IN \('>=200', 'no checking'\) THEN""", query)
    assert re.search(r'WHEN t."duration" <= 22.5(e0)? OR t."duration" IS NULL THEN', query)


def test_the_manual_shows_a_real_query(dt):
    manual = (DATA.parent / "docs" / "export.md").read_text(encoding="utf-8")
    script, query = re.search(
        r"```sh\n([^`]*--plain[^`]*)```\s*```sql\n([^`]*)```", manual
    ).groups()
    for line in script.splitlines():
        words = line.replace("data/", f"{DATA}/").split()[1:]
        printed = dt.run(*(dt.folder / word if word.endswith(".dt") else word for word in words))
    assert printed.startswith(query)


@models
def test_weighted_models_match_on_every_row(dt, plain, flags, classes):
    table, draw = read(DATA / "penguins.csv"), random.Random(0)
    table["w"] = [draw.uniform(0.1, 3) for _ in table["year"]]
    balanced = ["--class-weight", "balanced"] * classes
    target = [] if "--target" in flags else ["--target", "species"]
    model = dt.train(table, "--weight", "w", *target, *balanced, *flags.split())
    dt.check(model, plain, table, classes=classes)


@models
def test_a_filter_on_a_view_reaches_the_table(dt, plain, flags, classes):
    table = read(DATA / "penguins.csv")
    model = dt.train(table, *flags.split())
    columns = ", ".join(
        f"{name} {'text' if isinstance(cells[0], str) else 'float8'}"
        for name, cells in table.items()
    )
    # Only a filter that gets there can use the index, or appear in DuckDB's scan.
    explain, reached = {
        "sqlite": ("EXPLAIN QUERY PLAN", r"SEARCH t USING INDEX by_id \(id=\?\)"),
        "postgres": (
            "SET enable_seqscan = off; EXPLAIN",
            r"Index Scan .*by_id.*\n *Index Cond: \(id = 7\)",
        ),
        "duckdb": ("EXPLAIN (FORMAT json)", r'"Filters": "\(?id ?= ?7\b'),
    }[plain.name]

    def reaches(proba):
        setup = f"""
            CREATE TEMPORARY TABLE t (id integer, {columns});
            INSERT INTO t (id) VALUES (6), (7), (8);
            CREATE INDEX by_id ON t (id);
            CREATE TEMPORARY VIEW scored AS {dt.export(model, plain, proba=proba).read_text()}"""
        found = plain.execute(setup, f"{explain} SELECT * FROM scored WHERE id = 7")
        return re.search(reached, "\n".join(list(found.values())[-1])) is not None

    assert reaches(proba=False)
    assert reaches(proba=classes)
    plain.plain = False
    assert not reaches(proba=False)


def test_the_tables_columns_do_not_hide_the_querys_own(dt, plain):
    table = read(DATA / "penguins.csv")
    names = ["dt_term_0", "dt_scores_0", "c0", "scores"]
    table |= {name: table.pop(old) for name, old in zip(names, list(table), strict=False)}
    model = dt.train(table, "--target", "sex", *BOOSTED.split())
    found = dt.check(model, plain, table)
    assert len(found) == len(["prediction", "p(female)", "p(male)", *table, "key"])
    assert table["dt_term_0"] in found.values()


def test_short_decimals_keep_every_bit(dt, plain):
    draw = random.Random(0)
    # SQLite 3.40 reads each of these as a neighbouring double.
    lows = [4.986151, 0.462218561, 7.779474, 2.4235236]
    lows += [round(draw.uniform(-9, 9), draw.randint(1, 15)) for _ in range(200)]
    for part in (lows[:100], lows[100:]):
        xs = [x for low in sorted(set(part)) for x in (low, math.nextafter(low, math.inf))]
        table = {"x": xs, "y": ["ab"[row % 2] for row in range(len(xs))]}
        assert (
            dt.check(dt.train(table, "--prune", "none"), plain, table)["prediction"] == table["y"]
        )


@pytest.mark.parametrize("step", [timedelta(days=1), timedelta(seconds=1), timedelta(seconds=0.25)])
@pytest.mark.parametrize("year", [1, 1969, 2024, 9999])
def test_dates_of_any_year_and_fineness_match(dt, plain, year, step):
    times = [datetime(year, 12, 20, 23, 59, 58) + step * count for count in range(6)]
    table = {"when": times, "y": list("ababab")}
    rows = {"when": [None, *(time + step * part / 4 for time in times for part in range(4))]}
    dt.check(dt.train(table, "--prune", "none"), plain, {**rows, "z": ["z"] * 25})


@pytest.mark.parametrize(
    ("plain", "column"),
    [
        *((f"plain {name}", "timestamptz") for name in ("postgres", "duckdb")),
        *((f"plain {name}", "timestamp") for name in ("postgres", "duckdb")),
        ("plain postgres", "timestamp(0)"),
        ("plain duckdb", "timestamp_s"),
        ("plain duckdb", "timestamp_ns"),
    ],
    indirect=["plain"],
)
@pytest.mark.parametrize("later", ["12:00:01", "12:00:02"])
def test_neither_the_sessions_zone_nor_the_columns_type_moves_a_date(dt, plain, column, later):
    times = ["2020-01-01 12:00:00", f"2020-01-01 {later}"]
    model = dt.train({"x": times, "y": ["early", "late"]}, "--prune", "none")
    setup = f"""
        CREATE TEMPORARY TABLE t (x {column});
        INSERT INTO t VALUES ('{times[0]}+00'), ('{times[1]}+00');
        SET TimeZone = 'Asia/Tokyo'"""
    query = f"SELECT prediction FROM ({dt.export(model, plain).read_text()}) AS scored"
    assert plain.execute(setup, query)["prediction"] == ["early", "late"]


def test_the_bushiest_trees_fit_in_the_longest_query_and_in_a_view(dt, plain):
    times = [datetime(2020, 1, 1) + timedelta(microseconds=step) for step in range(256)]
    table = {"x": times, "y": [at + 0.5 for at in range(256)]}
    file = dt.folder / "bushy.json"
    dt.run("export", dt.train(table, "--prune", "none"), "-o", file)
    [tree] = json.loads(file.read_text())["trees"]
    dt.run(
        "export",
        dt.train({"x": times, "y": list("ab") * 128}, "--boost", "--rounds", "2"),
        "-o",
        file,
    )
    model = json.loads(file.read_text())
    model["trees"][1] = tree
    file.write_text(json.dumps(model))
    dt.check(file, plain, table)
    export = dt.export(file, plain, proba=True)
    export.write_text(f"SELECT * FROM ({export.read_text()}) AS scored")
    assert len(plain.run(export, "t", table)["prediction"]) == 256


@pytest.mark.parametrize(
    ("category", "spelling"),
    [
        ("Red", "RED"),
        ("Red", " Red"),
        ("Été", "éTÉ"),
        ("é", "e\u0301"),
        ("007", "7.0"),
        ("是", "是 "),
    ],
)
def test_it_stops_at_a_category_in_another_spelling(dt, plain, category, spelling):
    table = {"x": [category, "blue", "blue", None], "y": ["it", "rest", "rest", "rest"]}
    model = dt.train(table, "--prune", "none", "--categorical", "x")
    dt.check(model, plain, {"x": [category, "blue", "unseen", None]})
    with pytest.raises(plain.failure, match="column x needs the general form"):
        plain.run(dt.export(model, plain), "t", {"x": [category, spelling]})


@pytest.mark.parametrize("cell", ["25/03/2024", "12:00", "now", ""])
def test_it_stops_at_text_that_is_no_date(dt, plain, cell):
    model = dt.train({"x": ["2020-01-01", "2020-01-03"], "y": ["early", "late"]}, "--prune", "none")
    setup = f"CREATE TEMPORARY TABLE t (x text); INSERT INTO t VALUES ('{cell}')"
    with pytest.raises(plain.failure, match="column x needs the general form"):
        plain.execute(setup, dt.export(model, plain).read_text())


def test_numbers_as_text_are_read_or_stop_it(dt, plain):
    model = dt.train({"x": [9.0, 100.0], "y": ["low", "high"]}, "--prune", "none")
    rows = {"x": ["9", "100"]}
    if plain.name == "sqlite":
        with pytest.raises(plain.failure, match="column x needs the general form"):
            dt.check(model, plain, rows)
    else:
        dt.check(model, plain, rows)


def refused(dt, plain, model, what):
    """Checks the refusal, and that the form which it names does take the model."""
    with pytest.raises(RuntimeError, match=f"cannot express {what}.*; use the general form"):
        dt.export(model, plain)
    assert not list(dt.folder.glob("*.sql"))
    plain.plain = False
    assert dt.export(model, plain).exists()


@pytest.mark.parametrize("flags", ["id3", "c45", "c45 --trees 2"])
def test_rows_that_go_down_several_branches_are_refused(dt, plain, flags):
    model = dt.train(read(DATA / "penguins.csv"), "--algorithm", *flags.split())
    refused(dt, plain, model, "a row that goes down several branches")


def test_a_forest_may_have_so_many_classes_and_no_more(dt, plain):
    most = 126 if plain.name == "sqlite" else 500

    def forest(classes):
        table = {
            "x": [float(at) for at in range(classes)],
            "y": [f"c{at}" for at in range(classes)],
        }
        return dt.train(table, "--trees", "2", "--max-depth", "2", "--task", "classify")

    model = forest(most)
    dt.check(model, plain, {"x": [0.0, 60.0, 400.0]})
    (dt.folder / "export.sql").unlink()
    refused(dt, plain, forest(most + 1), f"sums for more than {most} classes")


def test_a_threshold_beyond_the_calendar_is_refused(dt, plain):
    file = dt.folder / "model.json"
    table = {"x": ["2020-01-01", "2020-01-03"], "y": ["early", "late"]}
    dt.run("export", dt.train(table, "--prune", "none"), "-o", file)
    model = json.loads(file.read_text())
    model["trees"][0][0]["threshold"] = 1e300
    file.write_text(json.dumps(model))
    refused(dt, plain, file, 'a threshold on "x" outside the years 1 to 9999')


@pytest.mark.parametrize("flags", [["--plain"], ["--schema", "s"]])
def test_its_flags_are_only_for_sql(dt, flags):
    model = dt.train({"x": [1.0, 2.0], "y": ["a", "b"]})
    with pytest.raises(RuntimeError, match=f"{flags[0]} is only for SQL"):
        dt.run("export", model, "-o", dt.folder / "model.onnx", *flags)
