import json

import dt_trees
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
import xgboost
from agreement import answers, assert_agrees, assert_same_shap, edge_rows
from numpy.testing import assert_allclose

OBJECTIVES = {
    "number": ["reg:squarederror", "reg:pseudohubererror", "reg:absoluteerror"],
    "amount": ["reg:squaredlogerror", "count:poisson", "reg:gamma", "reg:tweedie"],
    "share": ["reg:logistic", "survival:cox", "survival:aft"],
    "two": ["binary:logistic", "binary:logitraw", "binary:hinge", "rank:pairwise", "rank:ndcg"],
}
CLASSES, VECTORS = {"num_class": 3}, {"multi_strategy": "multi_output_tree"}
CASES = [(target, {"objective": it}) for target, each in OBJECTIVES.items() for it in each] + [
    ("two", {"objective": "rank:map"}),
    ("two", {"objective": "binary:logistic", "base_score": 0.2}),
    ("three", {"objective": "multi:softprob", **CLASSES}),
    ("three", {"objective": "multi:softprob", **CLASSES, "num_parallel_tree": 2, "subsample": 0.7}),
    ("three", {"objective": "multi:softprob", **CLASSES, **VECTORS}),
    ("number", {"objective": "reg:quantileerror", "quantile_alpha": 0.3}),
    ("number", {"objective": "reg:quantileerror", "quantile_alpha": [0.45, 0.5, 0.55]}),
    ("number", {"booster": "dart", "rate_drop": 0.5}),
    ("number", {"max_cat_to_onehot": 99}),
    ("numbers", {}),
    ("numbers", VECTORS),
    ("labels", {"objective": "binary:logistic"}),
]


def thresholds(booster):
    outer = json.loads(booster.save_raw("json"))["learner"]["gradient_booster"]
    for tree in outer.get("gbtree", outer)["model"]["trees"]:
        names = "split_indices", "split_conditions", "left_children", "split_type"
        nodes = zip(*map(tree.get, names), strict=True)
        yield from ((column, at) for column, at, left, kind in nodes if left >= 0 and not kind)


def matrix(X, **more):
    kinds = {"feature_types": list("qcqqc")} if isinstance(X, np.ndarray) else {}
    return xgboost.DMatrix(X, enable_categorical=True, **kinds, **more)


@pytest.mark.parametrize(("form", "suffix"), [("frame", "ubj"), ("array", "json")])
@pytest.mark.parametrize(("target", "settings"), CASES, ids=lambda it: str(it)[:40])
def test_a_file_agrees_on_every_row(request, targets, tmp_path, form, suffix, target, settings):
    X, y, objective = request.getfixturevalue(form), targets[target], settings.get("objective", "")
    if "multi_strategy" in settings:  # XGBoost has no categories there.
        X, form = pd.DataFrame(request.getfixturevalue("array")), "frame"
    more = {"group": [10] * 50} if "rank" in objective else {}
    bounds = (
        {"label_lower_bound": y + 0.1, "label_upper_bound": y + 0.1} if "aft" in objective else {}
    )
    booster = xgboost.train({"max_depth": 4} | settings, matrix(X, label=y, **more, **bounds), 6)
    booster.save_model(file := tmp_path / f"model.{suffix}")
    ours = dt_trees.load(file)
    rows = edge_rows(X, thresholds(booster), [1, 4] if form == "array" else [])
    expected = booster.predict(matrix(rows))
    if objective == "binary:logistic" and expected.ndim == 1:
        expected = np.c_[1 - expected, expected]
    assert_agrees(ours, rows, expected, booster.predict(matrix(rows), pred_leaf=True), 3e-6)
    # XGBoost has no SHAP values of vector leaves.
    if "multi_strategy" not in settings:
        theirs = booster.predict(matrix(rows[-50:]), pred_contribs=True)
        assert_same_shap(ours, rows[-50:], theirs, 1e-5)


def test_pruned_trees_agree(array, targets):
    theirs = xgboost.XGBRegressor(n_estimators=5, tree_method="exact", gamma=9)
    ours = dt_trees.from_model(theirs.fit(array, targets["number"]))
    assert_agrees(ours, array, theirs.predict(array), theirs.apply(array), 3e-6)


def test_an_estimator_keeps_its_best_iteration_and_missing_marker(array, targets):
    X, y = np.nan_to_num(array, nan=-99), targets["three"]
    theirs = xgboost.XGBClassifier(early_stopping_rounds=3, missing=-99, objective="multi:softmax")
    theirs.fit(X[:300], y[:300], eval_set=[(X[300:], y[300:])], verbose=False)
    ours = dt_trees.from_model(theirs)
    assert ours.n_iter_ == theirs.best_iteration + 1 < theirs.get_booster().num_boosted_rounds()
    assert_allclose(answers(ours, X), theirs.predict_proba(X), atol=1e-6)


def test_what_a_sparse_matrix_leaves_out_is_missing(array, targets):
    X = scipy.sparse.csr_matrix(np.nan_to_num(array))
    theirs = xgboost.XGBRegressor(n_estimators=9).fit(X, targets["number"])
    assert np.abs(theirs.predict(X) - theirs.predict(X.toarray())).max() > 0.1
    assert_allclose(dt_trees.from_model(theirs).predict(X), theirs.predict(X), atol=1e-5)


def test_names_that_the_file_cuts_short_need_the_frame(frame, targets):
    X = frame.assign(town=frame["town"].cat.rename_categories(lambda it: f"é{it}"))
    theirs = xgboost.XGBRegressor(n_estimators=3, enable_categorical=True).fit(X, targets["number"])
    with pytest.raises(ValueError, match="beyond ASCII"):
        dt_trees.from_model(theirs)
    # Its own predictions go by those names too, and are right only from the codes.
    codes = X.apply(lambda it: it.cat.codes.replace(-1, np.nan) if it.dtype == "category" else it)
    assert_allclose(
        dt_trees.from_model(theirs, X).predict(X), theirs.predict(codes.to_numpy()), atol=1e-5
    )


def test_a_linear_booster_is_refused_by_name(array, targets):
    theirs = xgboost.XGBRegressor(n_estimators=2, booster="gblinear").fit(array, targets["number"])
    with pytest.raises(ValueError, match="gblinear"):
        dt_trees.from_model(theirs)
