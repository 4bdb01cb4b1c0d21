import dt_trees
import lightgbm
import numpy as np
import pandas as pd
import pytest
from agreement import answers, assert_agrees, assert_same_shap, edge_rows
from numpy.testing import assert_allclose, assert_array_equal

SMALL = {"num_leaves": 9, "min_data_in_leaf": 5, "min_data_per_group": 5, "verbose": -1}
OBJECTIVES = {
    "number": ["regression", "regression_l1", "huber", "fair", "quantile", "mape"],
    "amount": ["poisson", "gamma", "tweedie"],
    "share": ["cross_entropy", "cross_entropy_lambda"],
    "two": ["binary", "lambdarank", "rank_xendcg"],
}
CASES = [(target, {"objective": it}) for target, each in OBJECTIVES.items() for it in each] + [
    ("three", {"objective": "multiclass", "num_class": 3}),
    ("three", {"objective": "multiclassova", "num_class": 3, "sigmoid": 0.7}),
    ("two", {"objective": "binary", "sigmoid": 2.0}),
    ("two", {"objective": "binary", "boosting": "rf", "bagging_freq": 1, "bagging_fraction": 0.6}),
    ("number", {"boosting": "dart", "drop_rate": 0.5}),
    ("number", {"reg_sqrt": True}),
    ("number", {"zero_as_missing": True}),
    ("number", {"use_missing": False}),
    ("number", {"min_data_in_leaf": 400}),
    ("number", {"objective": lambda raw, data: (raw - data.get_label(), np.ones_like(raw))}),
]


def thresholds(booster):
    pending = [it["tree_structure"] for it in booster.dump_model()["tree_info"]]
    for node in (it for it in pending if "threshold" in it):
        pending += [node["left_child"], node["right_child"]]
        if node["decision_type"] == "<=":
            yield node["split_feature"], node["threshold"]


@pytest.mark.parametrize("form", ["frame", "array"])
@pytest.mark.parametrize(("target", "settings"), CASES, ids=lambda it: str(it)[:40])
def test_a_file_agrees_on_every_row(request, targets, tmp_path, form, target, settings):
    X, coded = request.getfixturevalue(form), [1, 4] if form == "array" else []
    data = lightgbm.Dataset(
        X, targets[target], group=[10] * 50, categorical_feature=coded or "auto"
    )
    booster = lightgbm.train(SMALL | settings, data, 6).save_model(tmp_path / "model.txt")
    ours, rows = dt_trees.load(tmp_path / "model.txt"), edge_rows(X, thresholds(booster), coded)
    expected = booster.predict(rows)
    if settings.get("objective") == "binary":
        expected = np.c_[1 - expected, expected]
    assert_agrees(ours, rows, expected, booster.predict(rows, pred_leaf=True), 1e-12)
    # Our scores include what LightGBM applies after its own.
    factor = settings.get("sigmoid", 1) / (6 if settings.get("boosting") == "rf" else 1)
    assert_same_shap(
        ours, rows[-50:], factor * booster.predict(rows[-50:], pred_contrib=True), 1e-10
    )


def test_an_estimator_keeps_its_labels_and_an_unseen_category_is_missing(frame, targets):
    theirs = lightgbm.LGBMClassifier(n_estimators=5, verbose=-1).fit(frame, targets["words"])
    ours, rows = dt_trees.from_model(theirs), frame.assign(town=pd.Categorical(["new", "t3"] * 250))
    with pytest.warns(UserWarning, match="new"):
        assert_array_equal(ours.predict(rows), theirs.predict(rows))
    gains = theirs.booster_.feature_importance("gain")
    assert_allclose(ours.feature_importances_, gains / gains.sum(), atol=1e-5)


def test_an_ordered_category_is_found_or_else_needs_the_frame(frame, targets):
    X = frame.assign(town=frame["town"].cat.as_ordered())
    theirs = lightgbm.LGBMRegressor(n_estimators=9, verbose=-1).fit(X, targets["number"])
    assert_allclose(dt_trees.from_model(theirs).predict(X), theirs.predict(X))
    X.insert(0, "count", np.arange(500) % 5)
    theirs.fit(X, targets["number"])
    with pytest.raises(ValueError, match=r"from_model\(model, X\)"):
        dt_trees.from_model(theirs)
    assert_allclose(answers(dt_trees.from_model(theirs, X), X), theirs.predict(X))


def test_linear_leaves_are_refused_by_name(array, targets):
    theirs = lightgbm.LGBMRegressor(n_estimators=2, linear_tree=True, verbose=-1)
    with pytest.raises(ValueError, match="linear leaves"):
        dt_trees.from_model(theirs.fit(array, targets["number"]))
