"""Tools that were written for scikit-learn's trees take ours as they are."""

import json

import dt_trees
import numpy as np
import onnxruntime
import pandas as pd
import pytest
import shap
import skl2onnx
import sklearn.ensemble
import sklearn.tree
from dt_trees import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from matplotlib.backends.backend_agg import FigureCanvasAgg
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone
from sklearn.compose import make_column_transformer
from sklearn.inspection import partial_dependence
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder

KINDS = ["DecisionTree", "ExtraTree", "RandomForest", "ExtraTrees"]
ARRAYS = ["children_left", "children_right", "feature", "threshold"]
ARRAYS += ["impurity", "value", "n_node_samples"]


@pytest.fixture(params=[kind + task for kind in KINDS for task in ("Classifier", "Regressor")])
def fitted(request, classes, numbers):
    X, y = classes if request.param.endswith("Classifier") else numbers
    estimator = getattr(dt_trees, request.param)(max_depth=4, random_state=0)
    if hasattr(estimator, "n_estimators"):
        estimator.set_params(n_estimators=5)
    return estimator.fit(X, y), X[:50]


def answers(estimator, X):
    return getattr(estimator, "predict_proba", estimator.predict)(X)


@pytest.mark.parametrize("weighted", [False, True])
def test_the_arrays_and_their_printouts_are_scikit_learns(classes, weighted):
    X, y = classes
    weights = np.random.default_rng(0).uniform(0.5, 2, len(y)) if weighted else None
    ours, theirs = (
        module.DecisionTreeClassifier(max_depth=3, min_samples_leaf=20).fit(X, y, weights)
        for module in (dt_trees, sklearn.tree)
    )
    for name in ARRAYS:
        assert_allclose(getattr(ours.tree_, name), getattr(theirs.tree_, name), atol=1e-6)
    for printout in (sklearn.tree.export_text, sklearn.tree.export_graphviz):
        assert printout(ours) == printout(theirs)

    def boxes(tree):
        axes = FigureCanvasAgg().figure.subplots()
        return [box.get_text() for box in sklearn.tree.plot_tree(tree, ax=axes, fontsize=8)]

    assert boxes(ours) == boxes(theirs)


def test_shaps_explainer_finds_our_own_values(fitted):
    estimator, X = fitted
    assert_allclose(
        shap.TreeExplainer(estimator).shap_values(X), estimator.shap_values(X).values, atol=1e-9
    )


def test_to_sklearn_is_the_real_estimator_and_skl2onnx_converts_it(fitted):
    estimator, X = fitted
    real = estimator.to_sklearn()
    assert type(real).__module__.startswith("sklearn.")
    assert type(real).__name__ == type(estimator).__name__
    with_gaps = np.where(np.arange(X.size).reshape(X.shape) % 5 == 0, np.nan, X)
    for rows in (X, with_gaps):
        assert_allclose(answers(real, rows), answers(estimator, rows), atol=1e-12)
    options = {"zipmap": False} if hasattr(real, "classes_") else None
    session = onnxruntime.InferenceSession(
        skl2onnx.to_onnx(real, X, options=options).SerializeToString()
    )
    assert_allclose(
        session.run(None, {"X": X})[-1].squeeze(), answers(estimator, X), rtol=1e-5, atol=1e-6
    )


@pytest.mark.parametrize("kind", [RandomForestClassifier, RandomForestRegressor])
def test_a_forests_tree_grows_again_from_its_sample(classes, kind):
    X, y = classes
    weights = np.arange(len(y)) % 3
    forest = kind(3, max_features=3, max_samples=200, random_state=5).fit(X, y, weights)
    for tree, rows in zip(forest, forest.estimators_samples_, strict=True):
        assert len(rows) == 200
        assert weights[rows].all()
        again = clone(tree).fit(X[rows], y[rows])
        for name in ARRAYS:
            assert_allclose(getattr(tree.tree_, name), getattr(again.tree_, name), atol=1e-12)


@pytest.mark.parametrize(
    "estimator",
    [DecisionTreeClassifier(), DecisionTreeClassifier(algorithm="c45"), RandomForestClassifier(3)],
)
def test_what_the_arrays_cannot_hold_names_our_own_tools(penguins, estimator):
    X, y = penguins
    estimator.fit(X.select_dtypes("number") if estimator.algorithm == "c45" else X[["island"]], y)
    assert not hasattr(estimator, "tree_")
    with pytest.raises(ValueError, match=r"to_svg.*shap_values.*to_onnx"):
        estimator.to_sklearn()


@pytest.mark.parametrize("form", ["decimals", "scaled", "float32", "loaded", "frame"])
def test_values_at_a_threshold_go_one_way_in_every_tool(form, tmp_path):
    random = np.random.default_rng(0)
    X = random.integers(-30, 60, (400, 3)) / 10
    y = X.sum(axis=1) + random.normal(size=400)
    X = {"scaled": (X - 1.234) / 7, "float32": X.astype("float32")}.get(form, X)
    rows = pd.DataFrame(X) if form == "frame" else X
    forest = RandomForestRegressor(10, shrink=2, random_state=0).fit(rows[:200], y[:200])
    if form == "loaded":
        forest.save(tmp_path / "m.dt")
        forest = dt_trees.load(tmp_path / "m.dt")
    # Only its rows tell a model where values fall that are not short decimals.
    X = X[:200] if form == "scaled" else X
    real, expected = forest.to_sklearn(), forest.predict(X)
    assert_allclose(real.predict(X), expected, atol=1e-12)
    assert_allclose(shap.TreeExplainer(forest).shap_values(X), forest.shap_values(X)[0], atol=1e-9)
    singles = X.astype("float32")
    session = onnxruntime.InferenceSession(skl2onnx.to_onnx(real, singles).SerializeToString())
    assert_allclose(session.run(None, {"X": singles})[0].ravel(), expected, atol=1e-4)


@pytest.mark.parametrize("column", [1.7e9 + np.arange(50), 1 + np.arange(50) * 1e-10])
@pytest.mark.parametrize("estimator", [DecisionTreeRegressor(), RandomForestRegressor(3)])
def test_digits_that_float32_drops_are_refused(estimator, column, tmp_path):
    estimator.fit(column[:, None], np.arange(50)).save(tmp_path / "m.dt")
    for model in (estimator, dt_trees.load(tmp_path / "m.dt")):
        with pytest.raises(ValueError, match="digits of column 'x0'"):
            model.to_sklearn()


def test_large_numbers_that_float32_keeps_apart_are_converted():
    X = np.array([[123_456_789], [987_654_322]])
    assert DecisionTreeRegressor().fit(X, [1, 2]).to_sklearn().predict(X).tolist() == [1, 2]


@pytest.mark.parametrize(
    ("cells", "flags", "cause"),
    [
        (["2024-01-01", "2024-06-01"], [], "dates"),
        (["1", "2"], ["--calibrate"], "calibration"),
    ],
)
def test_shap_refuses_a_forest_that_its_trees_arrays_do_not_give(dt, tmp_path, cells, flags, cause):
    table, model = tmp_path / "t.csv", tmp_path / "m.dt"
    pd.DataFrame({"a": cells * 30, "y": list("pqp")[: len(cells)] * 30}).to_csv(table, index=False)
    dt("train", table, "--trees", 9, *flags, "-o", model)
    for tool in (shap.TreeExplainer, lambda forest: forest.to_sklearn()):
        with pytest.raises(ValueError, match=cause):
            tool(dt_trees.load(model))


def test_a_number_that_means_missing_is_refused(tmp_path):
    file = tmp_path / "m.json"
    DecisionTreeRegressor().fit([[1], [2], [np.nan]], [0, 5, 5]).save(file)
    document = json.loads(file.read_text())
    document["schema"]["columns"][0]["missing_values"] = [-999]
    file.write_text(json.dumps(document))
    tree = dt_trees.load(file)
    assert tree.predict([[-999]]) == 5
    with pytest.raises(ValueError, match="missing markers"):
        tree.to_sklearn()


def test_a_stock_pipeline_with_one_hot_columns(penguins):
    X, y = penguins
    X = X.dropna().astype({"body_mass_g": str})
    scores = []
    for sparse in (True, False):
        encoder = OneHotEncoder(sparse_output=sparse), ["island", "sex", "body_mass_g"]
        pipeline = make_pipeline(
            make_column_transformer(encoder, remainder="passthrough"),
            RandomForestClassifier(10, random_state=0),
        )
        scores.append(pipeline.fit(X, y[X.index]).predict_proba(X))
        assert hasattr(pipeline[0].transform(X), "indptr") == sparse
    assert_array_equal(*scores)


def test_partial_dependence_by_default_is_scikit_learns_and_takes_text(numbers, penguins):
    X, y = numbers
    forest = RandomForestRegressor(4, max_depth=5, random_state=0).fit(X, y)
    ours, theirs = (
        partial_dependence(it, X, [0, 3], grid_resolution=5) for it in (forest, forest.to_sklearn())
    )
    assert_allclose(ours["average"], theirs["average"])

    birds = penguins[0].dropna()
    tree = DecisionTreeRegressor().fit(birds[["island"]], birds["body_mass_g"])
    found = partial_dependence(tree, birds[["island"]], ["island"], categorical_features=["island"])
    assert_allclose(found["average"][0], birds.groupby("island")["body_mass_g"].mean())


def test_a_warm_start_gives_the_forest_of_one_longer_fit(penguins):
    whole = RandomForestClassifier(40, oob_score=True, random_state=3).fit(*penguins)
    forest = RandomForestClassifier(5, warm_start=True, random_state=3).fit(*penguins)
    forest.set_params(n_estimators=40, oob_score=True).fit(*penguins)
    assert_array_equal(forest.oob_decision_function_, whole.oob_decision_function_)
    assert_array_equal(forest.estimators_samples_, whole.estimators_samples_)
    with pytest.warns(UserWarning, match="adds no tree"):
        forest.fit(*penguins)
    with pytest.raises(ValueError, match="keeps 40 trees"):
        forest.set_params(n_estimators=9).fit(*penguins)


def test_a_warm_start_on_other_rows_keeps_the_trees_and_the_classes(penguins):
    X, y = penguins
    forest = RandomForestClassifier(2, warm_start=True).fit(X, y)
    before, some = forest.apply(X), y != "Adelie"
    forest.set_params(n_estimators=3, max_depth=1).fit(X[some], y[some])
    assert_array_equal(forest.apply(X)[:, :2], before)
    assert forest[-1].predict_proba(X)[:, 0].max() == 0


def test_balanced_subsample_gives_each_trees_classes_equal_weight(classes):
    X, y = classes
    forest = RandomForestClassifier(3, class_weight="balanced_subsample").fit(X, y == 0)
    assert_allclose([tree.tree_.value[0, 0] for tree in forest], 0.5)


def test_names_can_be_given_for_showing_and_exporting():
    X = [[1, 0], [2, 0], [3, 0]]
    tree = DecisionTreeClassifier().fit(X, [0, 0, 1])
    names = {"feature_names": ["age", "debt"], "class_names": np.array(["young", "old"])}
    assert "age ≤ 2.5 → young" in tree.to_text(**names)
    assert tree.explain_row(X, 2, **names).startswith("y = old")
    for show in (tree.to_rules, tree.to_svg, tree.to_dot, tree.to_html, tree.to_sql):
        assert all(name in show(**names) for name in ("age", "young", "old"))
    assert "x0" in tree.to_text()
    with pytest.raises(ValueError, match="2 are needed"):
        tree.to_text(feature_names=["age"])
