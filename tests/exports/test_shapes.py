"""Models at the ends of the range: no split, one class, very deep or bushy, and huge scores."""

import json
import math
import random

import onnx
import pytest
from engines import OnnxRuntime
from tables import DATA, read

sizes = pytest.mark.parametrize("flags", [[], ["--trees", "3"]], ids=["tree", "forest"])


@sizes
def test_a_model_of_one_leaf_answers_every_row(dt, engine, flags):
    table = read(DATA / "penguins.csv")
    model = dt.train(table, "--max-depth", "0", *flags)
    assert len(set(dt.check(model, engine, table)["prediction"])) == 1
    model = dt.train(table, "--max-depth", "0", "--target", "body_mass_g", *flags)
    assert len(set(dt.check(model, engine, table, classes=False)["prediction"])) == 1


@sizes
def test_a_model_of_one_class_is_certain(dt, engine, flags):
    table = {"x": ["u", "v", None], "y": ["only"] * 3}
    found = dt.check(dt.train(table, *flags), engine, table)
    assert [float(share) for share in found["p(only)"]] == [1, 1, 1]


def test_a_forest_may_mix_single_leaves_with_trees(dt, engine):
    table = {"x": [1.0, 2.0], "y": ["a", "b"]}
    found = dt.check(dt.train(table, "--trees", "20"), engine, table)
    assert 0.5 < float(found["p(a)"][0]) < 1


def chain(dt, depth):
    """A tree that peels off one whole number at each level: a for even, b for odd.

    Its nodes are written by hand, because growing a chain takes time in the square of its depth.
    """
    file = dt.folder / "chain.json"
    dt.run("export", dt.train({"x": [0.0, 1.0], "y": ["a", "b"]}), "-o", file)
    model = json.loads(file.read_text())
    root, even, odd = model["trees"][0]
    nodes = []
    for x in range(depth):
        nodes.append({**root, "threshold": x + 0.5, "children": [2 * x + 1, 2 * x + 2]})
        nodes.append(odd if x % 2 else even)
    model["trees"] = [[*nodes, odd if depth % 2 else even]]
    file.write_text(json.dumps(model))
    return file


@pytest.mark.parametrize("depth", [300, 10_000])
def test_a_deep_chain_runs(dt, engine, depth):
    if engine.name == "postgres":
        # It reads every split at each level, so it goes only just past the longest CASE.
        depth = min(depth, 5004)
    rows = {"x": [0.0, 1.0, depth / 2, depth - 1.0, float(depth)]}
    assert dt.check(chain(dt, depth), engine, rows)["prediction"] == list("ababa")


def test_onnx_refuses_a_deeper_chain_and_writes_nothing(dt):
    model = chain(dt, 10_001)
    with pytest.raises(RuntimeError, match="10001 levels of depth, but ONNX allows 10000"):
        dt.export(model, OnnxRuntime())
    assert not list(dt.folder.glob("*.onnx"))


@pytest.mark.parametrize("depth", [8, 9])
def test_a_full_tree_runs_on_either_side_of_the_limit_on_nesting(dt, database, depth):
    xs = [float(x) for x in range(2**depth)]
    model = dt.train({"x": xs, "y": [x + 0.5 for x in xs]}, "--prune", "none")
    if (database.name, database.plain, depth) == ("sqlite", True, 9):
        with pytest.raises(RuntimeError, match="more than 8 levels of CASE in SQLite; use the gen"):
            dt.export(model, database)
        return
    export = dt.export(model, database)
    export.write_text(f"SELECT * FROM (SELECT * FROM ({export.read_text()}) AS a) AS b")
    found = database.run(export, "t", {"x": xs})["prediction"]
    assert [float(number) for number in found] == [x + 0.5 for x in xs]


def boosted(dt, link, start, stumps):
    """A boosted model whose trees each have a threshold on x, and values for either side."""
    targets = {"logistic": "ab", "softmax": [f"c{at:04}" for at in range(len(start))]}
    table = {"y": list(targets.get(link, [0.5, 1.5]))}
    table = {"x": [float(row) for row, _ in enumerate(table["y"])], **table}
    file = dt.folder / "boosted.json"
    dt.run("export", dt.train(table, "--max-depth", "0"), "-o", file)
    split = {"test": "threshold", "column": 0, "missing": "left", "children": [1, 2], "weight": 2}
    key = "values" if isinstance(stumps[0][1], list) else "value"
    trees = [
        [{**split, "threshold": threshold}, *({"weight": 1, key: it} for it in values)]
        for threshold, *values in stumps
    ]
    parts = {
        "boosting": {"link": link, "start": start},
        "credits": [{"index": at, "impurity": []} for at in range(len(trees))],
        "trees": trees,
    }
    file.write_text(json.dumps(json.loads(file.read_text()) | parts))
    return file


def numbers(result, column="prediction"):
    return [float(cell) for cell in result[column]]


SIDES = {"x": [-1.0, 1.0]}


@pytest.mark.parametrize("unit", [1.0, 2.0**-200])
def test_one_boosted_tree_adds_to_the_start(dt, engine, unit):
    model = boosted(dt, "identity", [-8 * unit], [(0, unit, 2 * unit)])
    assert numbers(dt.check(model, engine, SIDES, classes=False)) == [-7 * unit, -6 * unit]


@pytest.mark.parametrize("rounds", [1, 2, 300])
def test_vector_leaves_add_to_every_class(dt, engine, rounds):
    left, right = ([math.log(odds) / rounds for odds in side] for side in [(1, 2, 5), (6, 2, 1)])
    model = boosted(dt, "softmax", [0, 0, math.log(2)], [(0, left, right)] * rounds)
    assert numbers(dt.check(model, engine, SIDES), "p(c0002)") == pytest.approx([10 / 13, 2 / 10])


def test_a_boosted_model_without_a_split_answers_every_row(dt, engine):
    table = {"x": [1.0] * 4, "y": list("abcc")}
    model = dt.train(table, "--boost", "--rounds", "2")
    assert numbers(dt.check(model, engine, table), "p(c)") == pytest.approx([0.5] * 4)


@pytest.mark.parametrize("score", [689.0, 800.0, 1e300])
def test_a_power_neither_overflows_nor_underflows(dt, engine, score):
    stump, least = (0, -score, score), math.exp(-min(score, 690))

    def near(*expected):
        return pytest.approx(expected, rel=1e-12, abs=0)

    found = dt.check(boosted(dt, "exp", [0], [stump]), engine, SIDES, classes=False)
    assert numbers(found) == near(least, 1 / least)
    found = dt.check(boosted(dt, "logistic", [0], [stump]), engine, SIDES)
    assert numbers(found, "p(a)") == near(1, least)
    model = boosted(dt, "softmax", [score] * 3, [(0, 0, 0), stump, (0, 0, 0)])
    assert numbers(dt.check(model, engine, SIDES), "p(c0001)") == near(least / 2, 1)


@pytest.mark.parametrize(("link", "scores"), [("logistic", 1), ("softmax", 2)])
def test_scores_tied_up_to_rounding_go_to_the_first_class(dt, engine, link, scores):
    stumps = [(0, 0, 0), (0, 1e-14, 1e-9)][-scores:]
    first, second = dt.check(boosted(dt, link, [0] * scores, stumps), engine, SIDES)["prediction"]
    assert first < second


@pytest.mark.parametrize(
    ("rounds", "classes"), [(2000, 3), (2, 126), pytest.param(2, 1200, marks=pytest.mark.not_plain)]
)
def test_thousands_of_boosted_trees_run(dt, engine, rounds, classes):
    draw = random.Random(0)
    stumps = [[draw.uniform(-0.1, 0.1) for _ in range(3)] for _ in range(rounds * classes)]
    model = boosted(dt, "softmax", [draw.random() for _ in range(classes)], stumps)
    dt.check(model, engine, {"x": [-1.0, 0.0, 1.0, None]})


@pytest.mark.parametrize("trees", [200, 999, 1000, 3001])
def test_a_sum_of_thousands_of_trees_runs_under_a_filter(dt, database, trees):
    model = boosted(dt, "identity", [0], [(0, 1, 2)] * trees)
    export = dt.export(model, database)
    export.write_text(f"SELECT * FROM ({export.read_text()}) AS a WHERE prediction > 0")
    assert numbers(database.run(export, "t", SIDES)) == [trees, 2 * trees]


def test_a_boosted_model_fits_in_subqueries(dt, database):
    export = dt.export(boosted(dt, "softmax", [0, 0], [(0, 1, 0), (0, 0, 1)]), database, proba=True)
    export.write_text(f"SELECT * FROM (SELECT * FROM ({export.read_text()}) AS a) AS b")
    assert database.run(export, "t", SIDES)["prediction"] == ["c0000", "c0001"]


@pytest.mark.parametrize(
    "flags",
    [
        "--algorithm cart",
        "--algorithm id3",
        "--boost --rounds 2",
        "--boost --rounds 2 --target sex",
        "--boost --rounds 2 --target body_mass_g --loss gamma",
    ],
)
def test_onnx_takes_a_batch_of_no_rows(dt, flags):
    table = read(DATA / "penguins.csv")
    export = dt.export(dt.train(table, *flags.split()), OnnxRuntime())
    assert OnnxRuntime().run(export, "t", {name: [] for name in table})["prediction"] == []


@pytest.mark.parametrize(
    ("flags", "operator"),
    [("--trees 1", "TreeEnsemble"), ("--trees 12", "Loop"), ("--boost --rounds 60", "Loop")],
)
def test_onnx_has_no_test_of_membership_for_older_runtimes_to_unroll(dt, flags, operator):
    draw = random.Random(0)
    levels = [*(f"l{level}" for level in range(40)), None]
    table = {name: draw.choices(levels, k=1500) for name in "uvw"}
    table["y"] = draw.choices("ab", k=1500)
    model = dt.train(table, *flags.split())
    dt.check(model, OnnxRuntime(), table)
    nodes = {node.op_type: node for node in onnx.load(dt.folder / "export.onnx").graph.node}
    assert "membership_values" not in [attribute.name for attribute in nodes[operator].attribute]


def test_onnx_has_no_root_that_older_runtimes_take_for_a_leaf(dt):
    model = dt.train({"x": [1.0, 2.0, 3.0], "y": list("abc")}, "--trees", "30")
    nodes = onnx.load(dt.export(model, OnnxRuntime())).graph.node
    [trees] = (node for node in nodes if node.op_type == "TreeEnsemble")
    lists = {attribute.name: attribute.ints for attribute in trees.attribute}
    for root in lists["tree_roots"]:
        assert lists["nodes_truenodeids"][root] != lists["nodes_falsenodeids"][root]
