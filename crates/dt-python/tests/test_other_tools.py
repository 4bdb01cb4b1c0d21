"""shap and MLflow take our models."""

import matplotlib as mpl
import mlflow.sklearn
import numpy as np
import pytest
import shap
from dt_trees import DecisionTreeClassifier, RandomForestRegressor
from dt_trees import HistGradientBoostingClassifier as Classifier
from dt_trees import HistGradientBoostingRegressor as Regressor
from matplotlib import pyplot as plt
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.inspection import partial_dependence

mpl.use("Agg")


@pytest.mark.parametrize(
    ("model", "count"),
    [
        (Regressor(crosses=False, learning_rate=0.5), 3),
        (Classifier(max_iter=5), 2),
        (Classifier(max_iter=5), 3),
        (Classifier(max_iter=5, vector_leaves=True), 3),
    ],
    ids=str,
)
def test_tree_explainer_agrees_with_our_values(classes, model, count):
    X, y = classes[0].astype(float) + 1e-9, classes[1] % count
    X[::7, :3] = np.nan
    explainer, rows = shap.TreeExplainer(model.fit(X, y)), X[:9]
    theirs, ours = explainer(rows), model.explain(rows)
    assert_allclose(theirs.values, ours.values, atol=1e-9)
    assert_allclose(theirs.base_values, ours.base_values)
    expected = explainer.shap_interaction_values(rows)
    assert_allclose(model.shap_interaction_values(rows), expected, atol=1e-9)


def test_what_it_cannot_hold_is_explained_by_our_own_method(penguins):
    X, y = penguins
    model = Classifier(max_iter=9).fit(X, y == "Adelie")
    with pytest.raises(ValueError, match=r"categories of column .* explain\(X\)"):
        shap.TreeExplainer(model)
    found = model.explain(X)
    assert found.feature_names == list(X)
    shap.plots.beeswarm(found, show=False)
    shap.plots.bar(found, show=False)
    shap.plots.waterfall(found[0], show=False)
    shap.plots.scatter(found[:, "island"], show=False)
    plt.close("all")
    tree = DecisionTreeClassifier(max_depth=3).fit(X, y)
    own = tree.explain(X)[:, :, "Gentoo"]
    assert_allclose(
        own.values.sum(axis=1) + own.base_values, tree.predict_proba(X)[:, 2], atol=1e-9
    )


def test_interactions_of_crosses_go_to_their_sources():
    X = np.random.default_rng(0).normal(size=(1500, 3))
    model = Classifier(learning_rate=0.3).fit(X, X[:, 0] > X[:, 1])
    assert "crosses" in model.blend_
    found = model.shap_interaction_values(X[:50])
    assert_allclose(found.sum(axis=2), model.shap_values(X[:50]).values, atol=1e-9)
    assert_array_equal(found, found.transpose(0, 2, 1))


def test_partial_dependence_is_of_the_prediction(numbers):
    X, y = numbers[0], np.abs(numbers[1])
    found = partial_dependence(Regressor("gamma", max_iter=9).fit(X, y), X, [3], grid_resolution=5)
    assert found["average"].mean() == pytest.approx(y.mean(), rel=0.1)


@pytest.mark.parametrize(
    "model", [Classifier(max_iter=3), DecisionTreeClassifier(), RandomForestRegressor(2)], ids=str
)
def test_mlflow_saves_it_given_its_type(penguins, model, tmp_path):
    X, y = penguins[0], penguins[1].str.len()
    trusted = [f"dt_trees.{type(model).__name__}"]
    mlflow.sklearn.save_model(
        model.fit(X, y), tmp_path / "m", skops_trusted_types=trusted, pip_requirements=[]
    )
    assert_array_equal(mlflow.sklearn.load_model(tmp_path / "m").predict(X), model.predict(X))
