"""Models at the ends of the range: no split, one class, very deep, and very bushy."""

import json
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
    export = dt.export(model, database)
    export.write_text(f"SELECT * FROM (SELECT * FROM ({export.read_text()}) AS a) AS b")
    found = database.run(export, "t", {"x": xs})["prediction"]
    assert [float(number) for number in found] == [x + 0.5 for x in xs]


@pytest.mark.parametrize("algorithm", ["cart", "id3"])
def test_onnx_takes_a_batch_of_no_rows(dt, algorithm):
    table = read(DATA / "penguins.csv")
    export = dt.export(dt.train(table, "--algorithm", algorithm), OnnxRuntime())
    assert OnnxRuntime().run(export, "t", {name: [] for name in table})["prediction"] == []


@pytest.mark.parametrize(("trees", "operator"), [("1", "TreeEnsemble"), ("12", "Loop")])
def test_onnx_has_no_test_of_membership_for_older_runtimes_to_unroll(dt, trees, operator):
    draw = random.Random(0)
    levels = [*(f"l{level}" for level in range(40)), None]
    table = {name: draw.choices(levels, k=1500) for name in "uvw"}
    table["y"] = draw.choices("ab", k=1500)
    model = dt.train(table, "--trees", trees)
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
