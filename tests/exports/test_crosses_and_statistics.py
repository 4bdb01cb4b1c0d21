"""An export computes crosses and looks up statistics as the model does, to the last bit."""

import json
import math
import operator
import sys
from datetime import datetime, timedelta
from itertools import product

import pytest

SMALL = [0.1, 0.3, -7.0, 2.0, 1e-3, 0.0, None]
EXTREME = [5e-324, 1e-200, -1e200, 1e308, -sys.float_info.max, math.inf, -math.inf]
CROSSES = {
    "difference": ({"sum": [0, 1, -1]}, operator.sub),
    "sum": ({"sum": [0, 1, 1]}, operator.add),
    "small factor": ({"sum": [0, 1, -0.3]}, lambda a, b: a - 0.3 * b),
    "large factor": ({"sum": [0, 1, 3e60]}, lambda a, b: a + 3e60 * b),
    "ratio": ({"ratio": [0, 1]}, lambda a, b: a / b if b else math.nan),
    "product": ({"product": [0, 1]}, operator.mul),
}
SHOPS = ["7", "O'Hara */", "north", "south", "unused", "zoë"]
DAYS = ["fri", "mon"]
TEXT = [
    {"name": "shop", "kind": "categorical", "levels": SHOPS},
    {"name": "day", "kind": "categorical", "levels": DAYS},
]


def stump(column, threshold, left, right, missing="left"):
    test = {"test": "threshold", "column": column, "threshold": threshold, "missing": missing}
    leaves = [{"weight": 1, "value": value} for value in (left, right)]
    return [{**test, "children": [1, 2], "weight": 2}, *leaves]


def saved(dt, columns, derived, trees, classes=None):
    """A boosted model of these trees."""
    link = "logistic" if classes else "identity"
    model = {
        "format": "dt",
        "version": 3,
        "schema": {"target": "y", "classes": classes, "columns": columns, "derived": derived},
        "credits": [{"index": at, "impurity": []} for at in range(len(trees))],
        "boosting": {"link": link, "start": [0.0], "curve": []},
        "trees": trees,
    }
    file = dt.folder / "model.json"
    file.write_text(json.dumps(model))
    return file


def counting(column, values):
    """Trees that tell each value from the doubles next to it, and give −0.5 to a missing one."""
    cuts = sorted({cut for it in values for cut in (it, math.nextafter(it, -math.inf))})
    cuts = [cut for cut in cuts if math.isfinite(cut)]
    is_missing = stump(column, "Infinity", 0, -0.5, missing="right")
    return [is_missing, *(stump(column, cut, 0, 1) for cut in cuts)]


def statistic(sources, entries, other):
    keys = [[key[at] for key in entries] for at in range(len(sources))]
    table = {"sources": sources, "measure": "mean", "other": other, "keys": keys}
    return {"statistic": {**table, "values": list(entries.values())}}


def table_of(names, rows):
    return dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))


def numeric(*names, kind="numeric"):
    return [{"name": name, "kind": kind} for name in names]


@pytest.mark.parametrize("name", CROSSES)
def test_a_cross_is_exact_and_missing_unless_it_is_finite(dt, engine, name):
    derived, compute = CROSSES[name]
    rows = list(product(SMALL + EXTREME, repeat=2))
    results = [math.nan if None in row else compute(*row) for row in rows]
    trees = counting(2, filter(math.isfinite, results))
    model = saved(dt, numeric("a", "b"), [derived], trees)
    found = dt.check(model, engine, table_of("ab", rows), classes=False)["prediction"]
    assert [float(it) >= 0 for it in found] == list(map(math.isfinite, results))


def test_integers_are_not_divided_as_integers(dt, database):
    model = saved(dt, numeric("a", "b"), [{"ratio": [0, 1]}], [stump(2, 0.25, 1, 2)])
    setup = "CREATE TEMPORARY TABLE t (a integer, b integer); INSERT INTO t VALUES (1, 2), (1, 0)"
    found = database.execute(setup, dt.export(model, database).read_text())
    assert sorted(map(float, found["prediction"])) == [1, 2]


def test_dates_are_crossed_as_seconds(dt, engine):
    start = datetime(2024, 2, 3, 8, 30)
    spans = [0.0, 0.25, 86_400.0, -60.0]
    rows = [(start + timedelta(seconds=span), start) for span in spans] + [(start, None)]
    derived = [{"sum": [0, 1, -1]}, {"weekday": 0}]
    trees = [*counting(2, spans), stump(3, 6.5, 0, 100)]
    model = saved(dt, numeric("a", "b", kind="date"), derived, trees)
    found = dt.check(model, engine, table_of("ab", rows), classes=False)["prediction"]
    assert list(map(float, found)) == [3, 5, 107, 1, -0.5]


@pytest.mark.parametrize("classes", [None, ["no", "yes"]])
def test_statistics_find_their_keys(dt, engine, classes):
    singles = {(0,): 0.1, (1,): 1e-60, (2,): -3.0, (5,): 1.0}
    pairs = {(0, 1): 0.3, (1, 0): 1 / 3, (5, 0): 2.0}
    derived = [statistic([0], singles, 0.5), statistic([0, 1], pairs, 0.0), statistic([1], {}, 4)]
    subset = {"test": "subset", "column": 1, "levels": [0], "missing": "left", "children": [1, 2]}
    trees = [
        *counting(2, [*singles.values(), 0.5]),
        *counting(3, [*pairs.values(), 0.0]),
        stump(4, 3, 0, -9),
        [{**subset, "weight": 2}, {"weight": 1, "value": 0}, {"weight": 1, "value": 0.25}],
    ]
    rows = table_of(["shop", "day"], product([*SHOPS, "new", None], [*DAYS, "sun", None]))
    model = saved(dt, TEXT, derived, trees, classes)
    dt.check(model, engine, rows, classes=bool(classes))


def test_a_single_tree_reads_a_statistic(dt, engine):
    table = {"shop": ["north", "south"] * 20, "y": ["a", "b"] * 20}
    file = dt.folder / "tree.json"
    dt.run("export", dt.train(table), "-o", file)
    model = json.loads(file.read_text())
    model["schema"]["derived"] = [statistic([0], {(1,): 5.0}, 0.0)]
    del model["trees"][0][0]["levels"]
    model["trees"][0][0] |= {"test": "threshold", "column": 1, "threshold": 2.0}
    file.write_text(json.dumps(model))
    found = dt.check(file, engine, {"shop": ["north", "south", "new", None]})["prediction"]
    assert found[0] == found[2] == found[3] != found[1]


def test_a_statistic_may_leave_its_source_no_category(dt, engine):
    columns = [{"name": "shop", "kind": "categorical", "levels": [], "dropped_levels": 20}]
    model = saved(dt, columns, [statistic([0], {}, 4)], [stump(1, 3, 1, 2)])
    found = dt.check(model, engine, {"shop": ["north", None]}, classes=False)["prediction"]
    assert list(map(float, found)) == [2, 2]


def test_many_and_large_statistics_pass_no_limit(dt, engine):
    levels = [f"k{at:03}" for at in range(300)]
    columns = [{"name": name, "kind": "categorical", "levels": levels} for name in "ab"]
    large = {(a, b): a + b / 1000 for a in range(300) for b in range(a % 7, 300, 7)}
    small = [statistic([at % 2], {(at,): 1000.0}, 0) for at in range(300)]
    trees = [stump(2 + at, 150, 0, at + 1) for at in range(301)]
    model = saved(dt, columns, [statistic([0, 1], large, 0), *small], trees)
    dt.check(model, engine, table_of("ab", product(levels[::37], levels[::23])), classes=False)


def test_a_users_columns_may_be_named_like_ours(dt, engine):
    names = ["dt_derived_4", "dt_computed_0", "dt_derived_4 / dt_computed_0"]
    columns = [*numeric(*names), {**TEXT[1], "name": "dt_codes_0"}]
    derived = [{"ratio": [0, 1]}, statistic([3], {(0,): 9.0}, 0)]
    trees = [stump(at, 2.5, 0, 2**at) for at in (0, 1, 2, 4, 5)]
    rows = table_of([*names, "dt_codes_0"], [(6.0, 2.0, 1.0, "fri"), (2.0, 4.0, 3.0, "mon")])
    found = dt.check(saved(dt, columns, derived, trees), engine, rows, classes=False)
    assert list(map(float, found["prediction"])) == [49, 6]
