"""Gradient boosting, against scikit-learn's and against `dt`."""

import inspect
import pickle
import sqlite3
from contextlib import closing

import dt_trees
import numpy as np
import onnxruntime
import pandas as pd
import pytest
import scipy.sparse
import sklearn.ensemble
from dt_trees import HistGradientBoostingClassifier as Classifier
from dt_trees import HistGradientBoostingRegressor as Regressor
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, softmax
from sklearn.base import clone
from sklearn.metrics import log_loss, mean_tweedie_deviance
from sklearn.utils import estimator_checks

# Nothing is drawn, and the leaves are large enough to have no ties.
EQUAL = {
    "learning_rate": 0.2,
    "max_iter": 12,
    "max_leaf_nodes": 6,
    "min_samples_leaf": 20,
    "l2_regularization": 0.5,
    "max_features": 1.0,
    "max_bins": 255,
}
WEIGHTS = np.random.default_rng(0).uniform(0.5, 2, 250)


def theirs(kind):
    return getattr(sklearn.ensemble, kind.__name__)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("kind", [Classifier, Regressor])
def test_check_estimator_passes_and_only_counting_rows_tells_a_weight_from_a_repeat(kind):
    names = {f"check_sample_weight_equivalence_on_{it}_data" for it in ("dense", "sparse")}
    expected = dict.fromkeys(names, "folds and min_samples_leaf count rows")
    quick = kind(learning_rate=0.3, max_leaf_nodes=4)
    results = estimator_checks.check_estimator(quick, expected_failed_checks=expected)
    assert {it["check_name"] for it in results if it["status"] == "xfail"} == names
    for name in names:
        getattr(estimator_checks, name)(kind.__name__, kind(max_iter=10, min_samples_leaf=1))
    estimator_checks.check_dataframe_column_names_consistency(kind.__name__, kind(max_iter=3))


@pytest.mark.parametrize(("kind", "own"), [(Classifier, set()), (Regressor, {"tweedie_power"})])
def test_parameters_have_scikit_learns_names(kind, own):
    def parameters(kind):
        return {(it.name, it.kind) for it in inspect.signature(kind).parameters.values()}

    assert parameters(kind) >= parameters(theirs(kind))
    added = {name for name, _ in parameters(kind) - parameters(theirs(kind))}
    of_trees = {"calendar", "level_charge", "n_jobs", "shrink", "splitter"}
    of_race = {"crosses", "recipes", "statistics", "thresholds", "vector_leaves"}
    assert added == of_trees | of_race | {"subsample"} | own


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["plain", "weighted"])
@pytest.mark.parametrize(
    "more",
    [{}, {"max_leaf_nodes": None, "max_depth": 3}, {"loss": "poisson"}, {"loss": "gamma"}],
    ids=str,
)
def test_a_regressor_predicts_what_scikit_learns_does(numbers, more, weights):
    X, y = numbers[0][:250], np.abs(numbers[1][:250])
    # Their λ is a plain weight, where ours is so many rows of a small target.
    unit = 1 if weights is None else weights.mean()
    unit *= np.sort(y)[25] if more.get("loss") == "poisson" else 1
    ours = Regressor(**EQUAL | more).fit(X, y, weights)
    l2 = {"l2_regularization": EQUAL["l2_regularization"] * unit}
    peer = theirs(Regressor)(**EQUAL | more | l2).fit(X, y, weights)
    expected = peer.predict(X)
    if "loss" in more:
        expected *= np.average(y, weights=weights) / np.average(expected, weights=weights)
    # scikit-learn keeps its gradients in single precision.
    assert_allclose(ours.predict(X), expected, rtol=1e-6)


@pytest.mark.parametrize(
    ("count", "class_weight", "weights"),
    [(2, None, None), (3, None, None), (2, "balanced", WEIGHTS), (3, {0: 2, 1: 1, 2: 3}, WEIGHTS)],
)
def test_a_classifier_predicts_what_scikit_learns_does(classes, count, class_weight, weights):
    X, y = classes[0][:250], classes[1][:250] % count
    kinds = (Classifier, theirs(Classifier))
    equal = EQUAL if weights is None else EQUAL | {"l2_regularization": 0}
    ours, peer = (it(**equal, class_weight=class_weight).fit(X, y, weights) for it in kinds)
    assert_allclose(ours.predict_proba(X), peer.predict_proba(X), atol=1e-6)
    assert ours.decision_function(X).shape == peer.decision_function(X).shape
    assert ours.n_trees_per_iteration_ == peer.n_trees_per_iteration_


def test_without_arguments_the_model_is_that_of_dt(dt, data, penguins, tmp_path):
    X, y = penguins
    dt("train", data / "penguins.csv", "--target", "species", "--boost", "-o", tmp_path / "m.dt")
    ours, loaded = Classifier().fit(X, y), dt_trees.load(tmp_path / "m.dt")
    assert_array_equal(ours.predict_proba(X), loaded.predict_proba(X))
    assert_array_equal(ours.validation_score_, loaded.validation_score_)


def test_a_quantile_has_its_share_of_the_targets_below_it(numbers):
    X, y = numbers
    for level in (0.1, 0.8):
        model = Regressor("quantile", quantile=level, max_iter=60, max_leaf_nodes=4).fit(X, y)
        assert np.mean(y < model.predict(X)) == pytest.approx(level, abs=0.03)


@pytest.mark.parametrize("loss", ["absolute_error", "huber"])
def test_a_robust_loss_withstands_a_wild_target(numbers, loss):
    X, y = numbers
    model = Regressor(loss, max_iter=50, min_samples_leaf=5).fit(X, np.append(1e9, y[1:]))
    assert model.score(X[1:], y[1:]) > 0.8


def test_the_curve_is_minus_the_loss_on_the_weighted_validation_rows(numbers):
    X, y = numbers[0], np.abs(numbers[1])
    model = Regressor("tweedie", tweedie_power=1.3, max_iter=5, early_stopping=False)
    frame = pd.DataFrame(X, columns=list("abcdefg"))
    model.fit(frame[250:], y[250:], X_val=X[:250], y_val=y[:250], sample_weight_val=WEIGHTS)
    deviances = [
        mean_tweedie_deviance(y[:250], answers, power=1.3, sample_weight=WEIGHTS)
        for answers in model.staged_predict(frame[:250])
    ]
    assert_allclose(model.validation_score_, np.array(deviances) / -2)


def test_validation_rows_with_text_and_fewer_classes_choose_the_rounds(penguins):
    X, y = penguins
    held = (X.index % 3 == 0) & (y != "Adelie")
    model = Classifier().fit(X[~held], y[~held], X_val=X[held], y_val=y[held])
    assert model.n_iter_ == model.validation_score_.argmax() + 1
    loss = log_loss(y[held], model.predict_proba(X[held]), labels=model.classes_)
    assert model.validation_score_.max() == pytest.approx(-loss)


def test_max_iter_is_a_count_and_with_early_stopping_a_limit(classes):
    def rounds(**parameters):
        model = Classifier(learning_rate=0.3, **parameters).fit(classes[0], classes[1] == 0)
        return model.n_iter_, len(model.validation_score_) > 0

    best, _ = rounds(recipes=1)
    assert 3 < best < 90
    assert rounds(max_iter=90) == (90, False)
    assert rounds(early_stopping=False) == (100, False)
    assert rounds(max_iter=90, early_stopping=True) == (best, True)
    assert rounds(max_iter=3, early_stopping=True) == (3, True)


def test_recipes_race_unless_max_iter_is_a_count_and_keep_what_is_given(classes):
    def fit(**parameters):
        return Classifier(learning_rate=0.5, **parameters).fit(*classes)

    raced = fit(splitter="best")
    assert "of 5 recipes" in raced.blend_
    assert "random" not in raced.blend_
    assert raced.n_trees_per_iteration_ == 1
    assert fit(max_iter=50, early_stopping=True).blend_ is None
    assert fit(max_iter=2, vector_leaves=True).n_trees_per_iteration_ == 1
    with pytest.raises(ValueError, match=r"recipes race under early stopping.*max_iter"):
        fit(max_iter=2, recipes=3)
    with pytest.raises(ValueError, match="thresholds does not go with splitter"):
        fit(splitter="best", thresholds=2)


@pytest.mark.parametrize("held", [0.25, 150])
def test_a_validation_fraction_is_not_trained_on(held):
    y = np.arange(600.0)
    exact = {"max_bins": None, "max_leaf_nodes": None, "min_samples_leaf": 1, "learning_rate": 1}
    model = Regressor(max_iter=1, l2_regularization=0, validation_fraction=held, **exact)
    assert np.isclose(model.fit(y[:, None], y).predict(y[:, None]), y).sum() == 450


@pytest.mark.parametrize("two", [True, False])
def test_a_stage_has_the_bits_of_a_model_of_that_length(penguins, two):
    X, y = penguins[0].assign(unused=1), penguins[1] == "Adelie" if two else penguins[1]
    many = pd.concat([X] * 7)
    model = Classifier(max_iter=5, n_jobs=2).fit(X, y)
    for method in ("predict", "predict_proba", "decision_function"):
        stages = list(getattr(model, f"staged_{method}")(many))
        assert len(stages) == 5
        for rounds in (2, 5):
            expected = getattr(Classifier(max_iter=rounds).fit(X, y), method)(many)
            assert_array_equal(stages[rounds - 1], expected, strict=True)
    scores, shares = model.decision_function(many), model.predict_proba(many)
    assert_allclose(expit(scores) if two else softmax(scores, 1), shares[:, 1] if two else shares)


def test_a_warm_start_gives_the_model_of_one_longer_fit(penguins, tmp_path):
    X, y = penguins
    model = Classifier(max_iter=3, subsample=0.7, warm_start=True, random_state=None).fit(X, y)
    model.save(tmp_path / "model.dt")
    loaded = dt_trees.load(tmp_path / "model.dt")
    expected = clone(loaded).set_params(max_iter=8).fit(X, y).predict_proba(X)
    for it in (model, model, loaded):
        assert it.set_params(max_iter=8, warm_start=True).fit(X, y).n_iter_ == 8
        assert_array_equal(it.predict_proba(X), expected)

    for max_iter, message in [(7, "at least the model's 8 rounds"), ("auto", "needs X_val")]:
        with pytest.raises(ValueError, match=message):
            model.set_params(max_iter=max_iter).fit(X, y)
    with pytest.raises(ValueError, match="feature names"):
        model.set_params(max_iter=9).fit(X.iloc[:, ::-1], y)
    assert model.set_params(max_iter=11).fit(X, y, X_val=X, y_val=y).n_iter_ == 11


@pytest.mark.parametrize("picks", [[1], [False, True], ["code"]], ids=str)
def test_categorical_features_makes_levels_of_numbers(picks):
    X = pd.DataFrame({"same": 0, "code": [0, 1, 2, 3, np.nan] * 20})
    y = X["code"] % 2 == 1
    stump = Classifier(max_iter=1, max_depth=1, learning_rate=1)
    assert stump.fit(X, y).score(X, y) < 1
    assert stump.is_categorical_ is None
    X = X if picks == ["code"] else X.to_numpy()
    assert stump.set_params(categorical_features=picks).fit(X, y, X_val=X, y_val=y).score(X, y) == 1
    assert stump.is_categorical_.tolist() == [False, True]


@pytest.mark.parametrize("name", ["model.dt", "model.json"])
@pytest.mark.parametrize(
    "estimator",
    [
        Classifier(learning_rate=0.3, max_leaf_nodes=3, class_weight={0: 2}),
        Classifier(max_iter=3, max_bins=None, max_leaf_nodes=None, class_weight="balanced"),
        Regressor("quantile", quantile=0.3, max_iter=3, splitter="random", random_state=5),
        Regressor("tweedie", tweedie_power=1.2, max_iter=3, max_bins=9, l2_regularization=7),
        Regressor("huber", max_iter=3, max_features=0.5, subsample=0.5, min_samples_leaf=9),
    ],
    ids=str,
)
def test_a_file_and_a_pickle_predict_and_refit_the_same(classes, tmp_path, estimator, name):
    X, y = classes
    estimator.fit(X, y).save(tmp_path / name)
    loaded = dt_trees.load(tmp_path / name)
    method = "predict_proba" if isinstance(estimator, Classifier) else "predict"
    for again in (loaded, clone(loaded).fit(X, y), pickle.loads(pickle.dumps(estimator))):
        assert type(again) is type(estimator)
        assert_array_equal(getattr(again, method)(X), getattr(estimator, method)(X))
        assert_array_equal(again.validation_score_, estimator.validation_score_)


def test_shap_values_add_up_to_the_scores(penguins):
    X, y = penguins
    for target in (y, y == "Adelie"):
        model = Classifier(max_iter=4).fit(X, target)
        values, base = model.shap_values(X)
        assert_allclose(values.sum(axis=1) + base, model.decision_function(X), atol=1e-9)
    model = Regressor("poisson", max_iter=4).fit(X, y.str.len())
    values, base = model.shap_values(X)
    assert_allclose(values.sum(axis=1) + base, np.log(model.predict(X)))


def test_exports_and_importances_are_the_models():
    X = pd.DataFrame({"area": np.arange(40.0), "floor": 1.0})
    model = Regressor("gamma", max_iter=4).fit(X, 100 + 9 * X["area"])
    assert model.feature_importances_.tolist() == [1, 0]
    assert "area" in model.explain_row(X)
    with closing(sqlite3.connect(":memory:")) as database:
        X.to_sql("data", database)
        assert_allclose(pd.read_sql(model.to_sql(), database)["prediction"], model.predict(X))
    session = onnxruntime.InferenceSession(model.to_onnx())
    inputs = {
        it.name: X[it.name].to_numpy().reshape([-1] + [1] * (len(it.shape) - 1))
        for it in session.get_inputs()
    }
    assert_allclose(session.run(None, inputs)[0].ravel(), model.predict(X), rtol=1e-6)


def test_verbose_reports_the_end(numbers, capsys):
    Regressor(max_iter=2, verbose=1).fit(*numbers)
    assert capsys.readouterr().err.endswith("HistGradientBoostingRegressor: 100%\n")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("interaction_cst", "triples"),
        ("interaction_cst", [0, 1]),
        ("interaction_cst", [[0, 7]]),
        ("interaction_cst", [[]]),
        ("scoring", "r3"),
        ("scoring", "accuracy"),
        ("n_iter_no_change", 0),
        ("tol", -0.1),
        ("quantile", [0.9, 0.1]),
        ("validation_fraction", None),
        ("validation_fraction", 600),
        ("loss", "log_loss"),
        ("learning_rate", 0),
        ("learning_rate", np.array([0.1, 0.2])),
        ("max_iter", 0),
        ("max_leaf_nodes", 1),
        ("min_samples_leaf", 0.5),
        ("l2_regularization", -1),
        ("max_features", 1.5),
        ("max_bins", 1),
        ("subsample", 2),
        ("splitter", "worst"),
        ("early_stopping", "yes"),
        ("warm_start", "yes"),
        ("categorical_features", [7]),
        ("categorical_features", [True]),
        ("categorical_features", ["x0"]),
        ("categorical_features", "all"),
        ("quantile", 1),
        ("tweedie_power", 2),
    ],
    ids=str,
)
def test_a_bad_or_unsupported_parameter_is_refused_by_name(numbers, name, value):
    loss = {"quantile": "quantile", "tweedie_power": "tweedie"}.get(name, "squared_error")
    with pytest.raises(ValueError, match=f"^{name} "):
        Regressor(loss).set_params(**{name: value}).fit(*numbers)


def test_a_parameter_that_would_go_unused_is_refused_by_name(numbers):
    X, y = numbers
    for name, parameters, arguments in [
        ("quantile", {"quantile": 0.9}, {}),
        ("tweedie_power", {"tweedie_power": 1.2, "loss": "poisson"}, {}),
        ("level_charge", {"level_charge": 2, "splitter": "random"}, {}),
        ("validation_fraction", {"validation_fraction": 0.2, "early_stopping": False}, {}),
        ("validation_fraction", {"validation_fraction": 0.2}, {"X_val": X, "y_val": y}),
        ("categorical_features", {"categorical_features": [0]}, {"X": scipy.sparse.csr_array(X)}),
    ]:
        with pytest.raises(ValueError, match=f"^{name} "):
            Regressor(**parameters).fit(**{"X": X, "y": y} | arguments)


def test_bad_validation_rows_and_targets_are_refused(penguins):
    X, y = penguins
    for arguments, message in [
        ({"X_val": X}, "both X_val and y_val"),
        ({"X_val": X.iloc[:, ::-1], "y_val": y}, "columns of X"),
        ({"X_val": X, "y_val": y[:3]}, "validation rows, X has 344 rows, but y has 3"),
        ({"X_val": X[:1], "y_val": ["Emperor"]}, "Emperor"),
    ]:
        with pytest.raises(ValueError, match=message):
            Classifier().fit(X, y, **arguments)
    with pytest.raises(ValueError, match="above 0"):
        Regressor("gamma").fit(X, np.zeros(len(X)))
