"""A `y` of several columns."""

import pickle

import dt_trees
import numpy as np
import pandas as pd
import polars as pl
import pytest
import sklearn.tree
from dt_trees import (
    DecisionTreeClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from numpy.testing import assert_allclose, assert_array_equal


@pytest.mark.parametrize(
    "criterion", ["squared_error", "absolute_error", "poisson", "gini", "entropy"]
)
@pytest.mark.parametrize("seed", range(3))
def test_a_tree_equals_scikit_learns_where_it_has_no_ties(criterion, seed):
    random = np.random.default_rng(seed)
    X = random.normal(size=(800, 6)).astype("float32")
    y = np.exp((X @ random.normal(size=(6, 3)) + random.normal(size=(800, 3))) / 3)
    name, options = "DecisionTreeRegressor", {}
    if criterion in ("gini", "entropy"):
        name, y = "DecisionTreeClassifier", np.digitize(y, [0.7, 1.2, 2]).clip(0, [1, 2, 3])
        options = {"class_weight": "balanced"}
    options |= {"criterion": criterion, "max_depth": 4, "min_samples_leaf": 15, "ccp_alpha": 0.002}
    weights = random.uniform(0.5, 2, len(y))
    ours, theirs = (
        getattr(module, name)(**options).fit(X, y, weights) for module in (dt_trees, sklearn.tree)
    )
    assert ours.get_n_leaves() > 4
    for array in ("feature", "threshold", "impurity", "value", "n_node_samples"):
        assert_allclose(getattr(ours.tree_, array), getattr(theirs.tree_, array), atol=1e-6)
    assert_allclose(ours.predict(X), theirs.predict(X))
    assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=1e-9)


@pytest.mark.parametrize("frame", [pd.DataFrame, pl.DataFrame])
def test_named_targets_of_two_types_predict_show_and_survive_files(penguins, frame, tmp_path):
    X, species = penguins
    X, y = X.drop(columns="year"), frame({"species": species.tolist(), "year": X["year"].tolist()})
    tree = DecisionTreeClassifier(max_depth=3).fit(X, y)
    assert (tree.predict(X)[:, 0] == species).mean() > 0.9
    assert isinstance(tree.predict(X)[0, 1], int)
    assert "; year = 200" in tree.to_text()
    assert "\nyear = 200" in tree.explain_row(X)
    tree.save(tmp_path / "m.dt")
    for again in (dt_trees.load(tmp_path / "m.dt"), pickle.loads(pickle.dumps(tree))):
        assert_array_equal(again.predict(X), tree.predict(X))
    for (values, base), shares in zip(tree.shap_values(X), tree.predict_proba(X), strict=True):
        assert_allclose(values.sum(axis=1) + base, shares, atol=1e-12)


def test_a_forest_scores_each_target_out_of_bag_and_gives_its_quantiles(numbers):
    X, y = numbers
    options = {"oob_score": True, "keep_targets": True, "min_samples_leaf": 5, "random_state": 0}
    both = RandomForestRegressor(30, **options).fit(X, np.c_[y, -y])
    alone = RandomForestRegressor(30, **options).fit(X, y)
    assert_allclose(both.oob_prediction_, np.c_[alone.oob_prediction_, -alone.oob_prediction_])
    assert_allclose(
        both.predict_quantiles(X, [0.1, 0.9])[:, 0], alone.predict_quantiles(X, [0.1, 0.9])
    )
    assert_allclose(both.to_sklearn().predict(X), both.predict(X))


def test_what_takes_one_target_says_so(classes):
    X, y = classes
    forest = RandomForestClassifier(2).fit(X, np.c_[y, y > 0])
    for export in (forest.to_sql, forest.to_onnx, forest.to_html):
        with pytest.raises(ValueError, match="pass target="):
            export()
        assert export(target=1) != export(target=0)
    with pytest.raises(ValueError, match="MultiOutputRegressor"):
        HistGradientBoostingRegressor().fit(X, np.c_[y, y])
    with pytest.raises(ValueError, match="several targets"):
        DecisionTreeClassifier(algorithm="c45").fit(X, np.c_[y, y])
