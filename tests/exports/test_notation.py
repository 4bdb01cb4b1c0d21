"""An export applies the markers that a model remembers, and never misreads its other notation."""

import json
from datetime import UTC, datetime

import pytest


def remembering(dt, table, **notation):
    """A tree whose first column has this notation."""
    file = dt.folder / "remembering.json"
    dt.run("export", dt.train(table, "--prune", "none"), "-o", file)
    model = json.loads(file.read_text())
    model["schema"]["columns"][0] |= notation
    file.write_text(json.dumps(model))
    return file


def answers(dt, engine, model, cells):
    return engine.run(dt.export(model, engine), "t", {"x": cells})["prediction"]


NUMBERS = {"x": [1.0, 5.0, None], "y": ["low", "high", "missing"]}
DATES = {**NUMBERS, "x": ["2020-01-01", "2020-01-03", None]}


def test_numbers_that_are_markers_are_missing(dt, engine):
    model = remembering(dt, NUMBERS, missing_values=[-999, -99.9, *range(90, 120)])
    found = answers(dt, engine, model, [-999.0, -99.9, 99.0, -998.0, 5.0, None])
    assert found == ["missing"] * 3 + ["low", "high", "missing"]


def test_a_date_that_is_a_marker_is_missing(dt, engine):
    never = datetime(9999, 12, 31)
    model = remembering(dt, DATES, missing_values=[never.replace(tzinfo=UTC).timestamp()])
    assert answers(dt, engine, model, [never, datetime(9999, 12, 30)]) == ["missing", "high"]


def test_a_marker_finds_no_category(dt, engine):
    model = remembering(dt, {**NUMBERS, "x": ["no", "yes", None]}, markers=["true"])
    assert answers(dt, engine, model, ["true", "yes"]) == ["missing", "high"]


@pytest.mark.not_plain
def test_markers_in_text_are_missing(dt, database):
    model = remembering(dt, NUMBERS, markers=["-9", "it's unknown"], missing_values=[-9])
    found = answers(dt, database, model, [" It's UNKNOWN", "-9.0", "1"])
    assert found == ["missing", "missing", "low"]


@pytest.mark.parametrize("cell", ["1.200", "1,5"])
def test_text_under_a_decimal_comma_is_not_misread(dt, database, cell):
    model = remembering(dt, NUMBERS, decimal=",")
    assert answers(dt, database, model, [1.234, 5.0]) == ["low", "high"]
    with pytest.raises(database.failure, match=cell):
        answers(dt, database, model, [cell])


@pytest.mark.parametrize(
    ("date_format", "cell"),
    [("%d/%m/%Y", "03/01/2020"), ("%Y%m%d", "20200103"), ("%Y-%d-%m", "2020-02-01")],
)
def test_text_under_a_date_format_is_not_misread(dt, database, date_format, cell):
    model = remembering(dt, DATES, date_format=date_format)
    with pytest.raises(database.failure):
        answers(dt, database, model, [cell])


def test_dropped_categories_are_in_no_export(dt, engine):
    owners = [f"owner{at % 40}@example.com" for at in range(200)]
    table = {"x": owners, "y": ["ab"[owner == owners[7]] for owner in owners]}
    model = dt.train(table, "--prune", "none")
    dt.check(model, engine, table)
    export = dt.export(model, engine).read_bytes()
    assert {owner for owner in owners if owner.encode() in export} == {owners[7]}
