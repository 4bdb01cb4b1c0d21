"""A boosted model with one tree a round, against the same with a copy of each for every class."""

import json
import pickle

import dt_trees
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

ROUNDS = 4


def as_vector(node):
    if "value" not in node:
        return node
    value = node["value"]
    rest = {key: it for key, it in node.items() if key != "value"}
    return rest | {"values": [value, 0.5 - value, value * value]}


def for_class(node, at):
    rest = {key: it for key, it in node.items() if key != "values"}
    return rest | {"value": node["values"][at]} if "values" in node else node


@pytest.fixture
def files(dt, data, tmp_path):
    vectors, each = tmp_path / "vectors.json", tmp_path / "each.json"
    dt("train", data / "penguins.csv", "--boost", "--rounds", ROUNDS, "-o", each)
    model = json.loads(each.read_text())
    trees = [list(map(as_vector, tree)) for tree in model["trees"][::3]]
    credits = model["credits"][::3]
    vectors.write_text(json.dumps(model | {"trees": trees, "credits": credits}))
    trees = [[for_class(node, at) for node in tree] for tree in trees for at in range(3)]
    credits = [credit for credit in credits for _ in range(3)]
    each.write_text(json.dumps(model | {"trees": trees, "credits": credits}))
    return vectors, each


def test_the_estimator_answers_alike(files, penguins):
    X, _ = penguins
    vectors, each = map(dt_trees.load, files)
    vectors = pickle.loads(pickle.dumps(vectors))
    assert (vectors.n_iter_, vectors.n_trees_per_iteration_) == (ROUNDS, 1)
    for method in ["predict", "predict_proba", "decision_function"]:
        expected = getattr(each, method)(X)
        assert_array_equal(getattr(vectors, method)(X), expected)
        assert_array_equal(getattr(vectors, method)(X[:1]), expected[:1])
        stages = [list(getattr(it, f"staged_{method}")(X)) for it in (vectors, each)]
        assert_array_equal(*stages)
        assert_array_equal(stages[0][ROUNDS - 1], expected)
    assert_allclose(vectors.feature_importances_, each.feature_importances_)
    for found, expected in zip(vectors.shap_values(X), each.shap_values(X), strict=True):
        assert_allclose(found, expected, atol=1e-12)
    assert np.ptp(vectors.shap_values(X)[0]) > 0.1


@pytest.mark.parametrize(
    "words",
    ["predict --proba --rounds 2", "eval", "explain --row 3", "explain --effect bill_length_mm"],
)
def test_the_command_answers_alike(dt, data, files, words):
    command, *flags = words.split()
    found, expected = (dt(command, file, data / "penguins.csv", *flags) for file in files)
    assert found == expected


@pytest.mark.parametrize("form", ["text", "rules", "svg", "dot", "html"])
def test_a_tree_is_shown_for_one_class_or_all(dt, files, form):
    vectors, each = files
    one = dt("show", vectors, "--tree", 2, "--class", "Gentoo", "--format", form)
    assert one == dt("show", each, "--tree", 6, "--format", form)
    together = dt("show", vectors, "--format", form)
    assert "for Chinstrap" in together and "for Gentoo" in together
