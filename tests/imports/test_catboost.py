import catboost
import dt_trees
import numpy as np
import pytest
from agreement import assert_agrees, assert_same_shap, edge_rows
from numpy.testing import assert_allclose, assert_array_equal

TEXTS = ["town", "shop"]
SMALL = {"iterations": 6, "depth": 4, "learning_rate": 0.4, "one_hot_max_size": 99}
QUIET = {"verbose": 0, "allow_writing_files": False}
CASES = [
    ("number", "RawFormulaVal", {"loss_function": "RMSE"}),
    ("number", "RawFormulaVal", {"loss_function": "Quantile:alpha=0.3", "nan_mode": "Max"}),
    ("number", "RawFormulaVal", {"loss_function": "RMSE", "grow_policy": "Lossguide"}),
    ("numbers", "RawFormulaVal", {"loss_function": "MultiRMSE"}),
    ("amount", "Exponent", {"loss_function": "Poisson"}),
    ("amount", "Exponent", {"loss_function": "Tweedie:variance_power=1.5"}),
    ("two", "Probability", {"loss_function": "Logloss", "depth": 8}),
    ("labels", "Probability", {"loss_function": "MultiLogloss"}),
    ("three", "Probability", {"loss_function": "MultiClass"}),
    ("three", "Probability", {"loss_function": "MultiClass", "grow_policy": "Depthwise"}),
    ("three", "Probability", {"loss_function": "MultiClassOneVsAll"}),
]


@pytest.fixture
def X(frame):
    """CatBoost takes no missing category."""
    return frame.assign(
        town=frame["town"].astype(object).fillna("none"), shop=frame["shop"].astype(int)
    )


@pytest.mark.parametrize(("target", "kind", "settings"), CASES, ids=lambda it: str(it)[:40])
def test_a_file_agrees_on_every_row(X, targets, tmp_path, target, kind, settings):
    pool = catboost.Pool(X, targets[target], cat_features=TEXTS)
    model = catboost.CatBoost(SMALL | QUIET | settings).fit(pool)
    model.save_model(str(tmp_path / "model.json"), format="json", pool=pool)
    ours = dt_trees.load(tmp_path / "model.json")
    rows = edge_rows(X, [(at, it) for at, each in model.get_borders().items() for it in each])
    rows.loc[::9, "town"] = "unseen"
    asked = catboost.Pool(rows, cat_features=TEXTS)
    assert_agrees(ours, rows, model.predict(asked, kind), model.calc_leaf_indexes(asked), 1e-9)
    theirs = model.get_feature_importance(catboost.Pool(X[:50], cat_features=TEXTS), "ShapValues")
    assert_same_shap(ours, X[:50], theirs, 1e-8)


@pytest.mark.parametrize("names", [["mid", "low", "high"], ["mid", "low"]])
def test_classes_keep_their_labels_in_any_order(array, targets, names):
    y = np.where(np.isin(targets["words"], names), targets["words"], "mid")
    theirs = catboost.CatBoostClassifier(**SMALL, **QUIET, class_names=names).fit(array, y)
    theirs.set_scale_and_bias(0.7, [0.3, 0.1, -0.2][: 3 if len(names) == 3 else 1])
    ours = dt_trees.from_model(theirs)
    assert_array_equal(ours.predict(array), theirs.predict(array).ravel())
    assert_allclose(ours.predict_proba(array), theirs.predict_proba(array)[:, np.argsort(names)])


def test_what_cannot_be_held_is_refused_by_name(X, targets, tmp_path):
    theirs = catboost.CatBoostRegressor(**SMALL, **QUIET, cat_features=TEXTS).fit(
        X, targets["number"]
    )
    with pytest.raises(ValueError, match="only the hashes"):
        dt_trees.from_model(theirs)
    assert_allclose(dt_trees.from_model(theirs, X).predict(X), theirs.predict(X))
    theirs.save_model(str(tmp_path / "model.cbm"))
    with pytest.raises(ValueError, match="format='json'"):
        dt_trees.load(tmp_path / "model.cbm")
    theirs = catboost.CatBoostRegressor(20, **QUIET, cat_features=TEXTS).fit(X, targets["number"])
    with pytest.raises(ValueError, match="target statistics"):
        dt_trees.from_model(theirs, X)
