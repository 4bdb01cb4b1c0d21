"""Interaction constraints, ordered categories, and rating tables."""

import io

import dt_trees
import numpy as np
import pandas as pd
import polars as pl
import pytest
from dt_trees import DecisionTreeClassifier, RandomForestRegressor
from dt_trees import HistGradientBoostingClassifier as Classifier
from dt_trees import HistGradientBoostingRegressor as Regressor
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone


def matches(X, line, end, table):
    """Which rows a line of the CSV is for, on one of its sides."""
    name, value, above, up_to = (line[it + end] for it in ("column", "value", "above", "up_to"))
    cells = X[name]
    if cells.dtype.kind in "if":
        within = (cells > float(above or "-inf")) & (cells <= float(up_to or "inf"))
        return cells.isna() if value == "(missing)" else within
    listed = [
        table[f"value{it}"][table[f"column{it}"] == name]
        for it in ("", "_2")
        if f"value{it}" in table
    ]
    return ~cells.isin(pd.concat(listed)) if value == "(missing)" else cells == value


def looked_up(model, X, weights=None):
    """Add up the points as a reader would, and check any counts on the way."""
    table = pd.read_csv(io.StringIO(model.to_table("csv")), dtype=str, keep_default_na=False)
    points = table.filter(like="points").astype(float).to_numpy()
    sums = np.tile(points[0], (len(X), 1))
    for at, line in table[1:].iterrows():
        ends = ["", "_2"] if line.get("column_2") else [""]
        rows = np.all([matches(X, line, end, table) for end in ends], axis=0)
        sums[rows] += points[at]
        if weights is not None:
            assert float(line["weight"]) == pytest.approx(weights[rows].sum())
    return sums.squeeze()


@pytest.mark.parametrize("constraint", ["no_interactions", "pairwise"])
def test_the_tables_add_up_to_the_scores_and_count_the_rows(penguins, constraint):
    X, y = penguins
    X = X.assign(nest=[f"n{it % 30}" for it in range(len(X))])
    weights = np.random.default_rng(0).uniform(0.5, 2, len(X))
    quick = {
        "interaction_cst": constraint,
        "max_bins": 4,
        "learning_rate": 0.5,
        "max_leaf_nodes": 4,
    }
    for target in (y, y == "Adelie"):
        model = Classifier(**quick, max_iter=4).fit(X, target, weights)
        assert_allclose(looked_up(model, X, weights), model.decision_function(X), atol=1e-12)
    amounts = 1.0 + np.arange(len(X)) % 30 + y.str.len()
    model = Regressor("gamma", **quick, max_iter=9, early_stopping=True, recipes=3).fit(X, amounts)
    assert_allclose(np.exp(looked_up(model, X)), model.predict(X))
    assert "factor" in model.to_table()
    assert "<svg" in model.to_table("html")


def test_a_low_tree_or_forest_has_tables_too(penguins):
    X, y = penguins
    tree = DecisionTreeClassifier(max_depth=2).fit(X, y)
    assert_allclose(looked_up(tree, X), tree.predict_proba(X), atol=1e-12)
    forest = RandomForestRegressor(3, max_depth=2, random_state=0).fit(X, y.str.len())
    assert_allclose(looked_up(forest, X), forest.predict(X))
    with pytest.raises(ValueError, match="two columns at most"):
        forest.set_params(max_depth=None, max_features=1).fit(X, y.str.len()).to_table()


@pytest.mark.parametrize(
    ("constraint", "groups"),
    [
        ([{0, 1}], [{0, 1}, {2, 3, 4, 5, 6}]),
        ([[0, 1], (1, 2), [3], [4], [5], [6]], [{0, 1}, {1, 2}]),
        ("no_interactions", []),
    ],
)
def test_only_the_columns_of_a_group_interact(numbers, constraint, groups, tmp_path):
    X, y = numbers
    model = Regressor(max_iter=15, interaction_cst=constraint).fit(X, y)
    found = np.argwhere(np.triu(np.abs(model.shap_interaction_values(X[:20])).sum(axis=0), 1) > 0)
    assert all(any(set(pair) <= group for group in groups) for pair in found.tolist())
    assert ([0, 1] in found.tolist()) == bool(groups)
    model.save(tmp_path / "m.dt")
    assert_array_equal(
        clone(dt_trees.load(tmp_path / "m.dt")).fit(X, y).predict(X), model.predict(X)
    )


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_an_ordered_category_can_be_monotonic(library):
    sizes = ["small", "medium, or so", "large", "unused", "huge"]
    cells, y = [*sizes[:3], "huge", None] * 20, [1.0, 3.0, 2.0, 4.0, 9.0] * 20
    if library == "pandas":
        X = pd.DataFrame({"size": pd.Categorical(cells, sizes, ordered=True)})
    else:
        X = pl.DataFrame({"size": pl.Series(cells, dtype=pl.Enum(sizes))})
    model = Regressor(max_iter=100, monotonic_cst={"size": 1}).fit(X, y)
    assert_allclose(model.predict(X)[:4], [1, 2.5, 2.5, 4], atol=0.3)
    assert (np.diff(model.predict(X)[:4]) >= 0).all()
