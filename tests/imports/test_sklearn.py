import dt_trees
import numpy as np
import pytest
import shap
from agreement import answers, assert_agrees, edge_rows
from numpy.testing import assert_allclose, assert_array_equal
from sklearn import ensemble, linear_model, tree

CASES = [
    ("words", tree.DecisionTreeClassifier(class_weight="balanced")),
    ("number", tree.DecisionTreeRegressor(max_depth=5)),
    ("numbers", tree.ExtraTreeRegressor(max_depth=5)),
    ("labels", ensemble.RandomForestClassifier(3)),
    ("three", ensemble.ExtraTreesClassifier(3, min_samples_leaf=4)),
    ("number", ensemble.RandomForestRegressor(3, max_depth=6)),
    ("number", ensemble.GradientBoostingRegressor(n_estimators=5, loss="huber")),
    ("number", ensemble.GradientBoostingRegressor(n_estimators=5, init="zero")),
    ("two", ensemble.GradientBoostingClassifier(n_estimators=5)),
    ("two", ensemble.GradientBoostingClassifier(n_estimators=5, loss="exponential")),
    ("words", ensemble.GradientBoostingClassifier(n_estimators=5)),
]


@pytest.mark.parametrize(("target", "theirs"), CASES, ids=lambda it: str(it)[:40])
def test_trees_agree_on_every_row(array, targets, target, theirs):
    is_boosted = hasattr(theirs, "loss")
    X = np.nan_to_num(array) if is_boosted else array
    ours = dt_trees.from_model(theirs.set_params(random_state=0).fit(X, targets[target]))
    members = theirs.estimators_.ravel() if is_boosted else getattr(theirs, "estimators_", [theirs])
    trees = [it.tree_ for it in members]
    cuts = [
        it for own in trees for it in zip(own.feature, own.threshold, strict=True) if it[0] >= 0
    ]
    rows = edge_rows(X, cuts, gaps=not is_boosted)
    assert_agrees(ours, rows, answers(theirs, rows), theirs.apply(rows), 1e-12)
    assert_array_equal(ours.predict(X).dtype, theirs.predict(X).dtype)
    assert_allclose(ours.feature_importances_, theirs.feature_importances_, atol=0.02)
    # shap has no values for the others.
    if targets[target].ndim == 1 and (not is_boosted or theirs.loss == "huber"):
        expected = shap.TreeExplainer(theirs).shap_values(X[:20])
        assert_allclose(ours.shap_values(X[:20]).values, expected, atol=1e-9)


@pytest.mark.parametrize("form", ["frame", "array"])
@pytest.mark.parametrize(
    ("target", "loss"),
    [("number", "absolute_error"), ("amount", "gamma"), ("two", "log_loss"), ("words", "log_loss")],
)
def test_binned_boosting_agrees_on_every_row(request, targets, form, target, loss):
    X = request.getfixturevalue(form)
    kind = "Classifier" if loss == "log_loss" else "Regressor"
    theirs = getattr(ensemble, f"HistGradientBoosting{kind}")(loss, max_iter=6)
    ours = dt_trees.from_model(theirs.fit(X, targets[target]))
    columns = [1, 4, 0, 2, 3] if form == "frame" else range(5)
    nodes = np.concatenate([it.nodes for each in theirs._predictors for it in each])
    cuts = nodes[~(nodes["is_leaf"] | nodes["is_categorical"]).astype(bool)]
    rows = edge_rows(X, [(columns[it["feature_idx"]], it["num_threshold"]) for it in cuts])
    assert_allclose(answers(ours, rows), answers(theirs, rows), rtol=1e-12)
    if form == "array":
        expected = shap.TreeExplainer(theirs).shap_values(X[:20])
        assert_allclose(ours.shap_values(X[:20]).values, expected, atol=1e-9)


def test_what_is_no_sum_of_trees_is_refused_by_name(array, targets):
    X, y, line = np.nan_to_num(array), targets["number"], linear_model.LinearRegression()
    with pytest.raises(ValueError, match="as its init"):
        dt_trees.from_model(ensemble.GradientBoostingRegressor(n_estimators=1, init=line).fit(X, y))
    with pytest.raises(TypeError, match="not a LinearRegression"):
        dt_trees.from_model(line.fit(X, y))
    with pytest.raises(ValueError, match="not fitted"):
        dt_trees.from_model(tree.DecisionTreeRegressor())
