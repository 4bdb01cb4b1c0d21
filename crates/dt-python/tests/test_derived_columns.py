"""A boosted model that tests a ratio and a statistic, from Python and from `dt`."""

import json
import pickle

import dt_trees
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal

X = pd.DataFrame(
    {
        "debt": [6.0, 1.0, 1.0, np.nan],
        "income": [2.0, 2.0, 0.0, 2.0],
        "shop": ["north", "south", "south", None],
        "day": ["mon", "mon", "sat", "mon"],
    }
)
PREDICTED = [11, 0, 10, 0]


def stump(column, threshold, above):
    test = {"test": "threshold", "column": column, "threshold": threshold, "missing": "left"}
    leaves = [{"weight": 1, "value": 0}, {"weight": 3, "value": above}]
    return [{**test, "children": [1, 2], "weight": 4}, *leaves]


@pytest.fixture
def file(dt, tmp_path):
    table, file = tmp_path / "rows.csv", tmp_path / "model.json"
    pd.concat([X.assign(price=[1.5, 2.5, 3.5, 4.5])] * 10).to_csv(table, index=False)
    dt("train", table, "--boost", "--rounds", 2, "--task", "regress", "-o", file)
    model = json.loads(file.read_text())
    model["schema"]["columns"][2:] = [
        {"name": "shop", "kind": "categorical", "levels": ["north", "south"]},
        {"name": "day", "kind": "categorical", "levels": ["mon", "sat"]},
    ]
    means = {"sources": [2, 3], "measure": "mean", "other": 0, "keys": [[0, 1], [0, 1]]}
    model["schema"]["derived"] = [{"statistic": {**means, "values": [7, 8]}}, {"ratio": [0, 1]}]
    model["trees"] = [stump(5, 1.5, 1), stump(4, 3.5, 10)]
    model["credits"] = [{"index": 0, "impurity": [[5, 1]]}, {"index": 1, "impurity": [[4, 3]]}]
    model["boosting"]["start"], model["record"]["rows"] = [0], 4
    file.write_text(json.dumps(model))
    return file


def test_it_predicts_after_a_pickle_and_in_stages(file):
    model = pickle.loads(pickle.dumps(dt_trees.load(file)))
    assert_array_equal(model.predict(X), PREDICTED)
    assert_array_equal(list(model.staged_predict(X)), [[1, 0, 0, 0], PREDICTED])


def test_credit_goes_to_the_sources_in_equal_shares(file):
    model = dt_trees.load(file)
    assert_allclose(model.feature_importances_, np.array([1, 1, 3, 3]) / 8)
    values, base = model.shap_values(X)
    assert_allclose(values[0], [0.125, 0.125, 1.25, 1.25])
    assert_allclose(values.sum(axis=1) + base, PREDICTED, atol=1e-12)


def test_its_trees_are_shown_by_the_derived_names(dt, file):
    assert "debt / income ≤ 1.5" in dt("show", file, "--tree", 1)
    shown = dt("show", file, "--tree", 2)
    assert "mean price by shop and day ≤ 3.5" in shown
    assert "or missing" not in shown


def test_new_categories_of_added_rounds_leave_its_keys_alone(dt, file, tmp_path):
    table, longer = tmp_path / "more.csv", tmp_path / "longer.dt"
    more = X.assign(shop=["east", "north", "south", "west"], day=["fri", "mon"] * 2)
    pd.concat([more.assign(price=[50.5, 2.5, 3.5, 90.5])] * 50).to_csv(table, index=False)
    dt("train", table, "--add-to", file, "--rounds", 1, "-o", longer)
    assert_array_equal(list(dt_trees.load(longer).staged_predict(X))[1], PREDICTED)
