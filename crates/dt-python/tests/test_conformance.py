"""The estimators keep scikit-learn's contract, and work in its tools."""

import inspect
import pickle
from pathlib import Path

import dt_trees
import numpy as np
import pytest
import sklearn.ensemble
import sklearn.tree
from dt_trees import DecisionTreeClassifier, RandomForestClassifier
from sklearn.base import clone, is_classifier
from sklearn.impute import SimpleImputer
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils import estimator_checks

NAMES = [
    kind + task
    for kind in ("DecisionTree", "ExtraTree", "RandomForest", "ExtraTrees")
    for task in ("Classifier", "Regressor")
]

BOOTSTRAP = {
    f"check_sample_weight_equivalence_on_{form}_data": (
        "a bootstrap draws as many rows as there are, so a weight of 2 is not a repeated row"
    )
    for form in ("dense", "sparse")
}
EXPECTED_FAILURES = {"RandomForestClassifier": BOOTSTRAP, "RandomForestRegressor": BOOTSTRAP}


def theirs(name):
    return getattr(sklearn.tree if hasattr(sklearn.tree, name) else sklearn.ensemble, name)


def small(kind):
    return kind() if hasattr(sklearn.tree, kind.__name__) else kind(10)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("name", NAMES)
def test_check_estimator_passes_but_for_the_expected_failures(name):
    expected = EXPECTED_FAILURES.get(name, {})
    estimator = small(getattr(dt_trees, name))
    results = estimator_checks.check_estimator(estimator, expected_failed_checks=expected)
    assert {it["check_name"] for it in results if it["status"] == "xfail"} == set(expected)
    estimator_checks.check_dataframe_column_names_consistency(name, estimator)


@pytest.mark.parametrize("name", EXPECTED_FAILURES)
def test_scikit_learn_has_each_expected_failure_too(name):
    for check in EXPECTED_FAILURES[name]:
        with pytest.raises(AssertionError):
            getattr(estimator_checks, check)(name, small(theirs(name)))


@pytest.mark.parametrize("name", NAMES)
def test_parameters_have_scikit_learns_names_and_defaults(name):
    def parameters(kind):
        return {
            (p.name, p.kind, repr(p.default)) for p in inspect.signature(kind).parameters.values()
        }

    ours = parameters(getattr(dt_trees, name))
    assert ours >= parameters(theirs(name))
    added = {parameter[0] for parameter in ours - parameters(theirs(name))}
    for_classes = {"prune_score"} if name.endswith("Classifier") else set()
    for_numbers = (
        {"keep_targets"} if hasattr(getattr(dt_trees, name), "predict_quantiles") else set()
    )
    own = {"algorithm", "calendar", "level_charge", "prune", "shrink", "n_jobs"}
    own |= set() if hasattr(theirs(name)(), "n_estimators") else {"lookahead"}
    assert added | {"n_jobs"} == own | for_classes | for_numbers


def test_a_grid_search_over_a_pipeline_takes_text_and_runs_in_processes(penguins):
    pipeline = make_pipeline(SimpleImputer(strategy="most_frequent"), DecisionTreeClassifier())
    grid = {"decisiontreeclassifier__max_depth": [1, 4]}
    search = GridSearchCV(pipeline, grid, cv=3, n_jobs=2, error_score="raise").fit(*penguins)
    assert search.best_params_ == {"decisiontreeclassifier__max_depth": 4}
    assert search.score(*penguins) > 0.95


def test_boosting_a_stump_beats_the_stump(classes):
    stump = DecisionTreeClassifier(max_depth=1)
    boosted = sklearn.ensemble.AdaBoostClassifier(stump, n_estimators=20, random_state=0)
    assert cross_val_score(boosted, *classes).mean() > cross_val_score(stump, *classes).mean()


def test_a_clone_has_the_parameters_and_not_the_model(classes):
    forest = RandomForestClassifier(3, algorithm="c45", prune="error-based").fit(*classes)
    assert clone(forest).get_params() == forest.get_params()
    assert not hasattr(clone(forest), "estimators_")


@pytest.mark.parametrize("protocol", [2, pickle.HIGHEST_PROTOCOL])
def test_a_pickle_predicts_the_same_bits(penguins, protocol):
    X, y = penguins
    forest = RandomForestClassifier(5).fit(X, y)
    again = pickle.loads(pickle.dumps(forest, protocol))
    assert np.array_equal(again.predict_proba(X), forest.predict_proba(X))
    assert np.array_equal(again.feature_importances_, forest.feature_importances_)


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_pickles_of_the_first_release_load_and_gain_the_new_methods(penguins):
    X, y = penguins
    folder = Path(__file__).parent / "pickles"
    for estimator, answers in pickle.loads((folder / "first-release.pickle").read_bytes()):
        rows = X[estimator.feature_names_in_]
        assert estimator.predict(rows[::40]).tolist() == answers
        assert clone(estimator).get_params() == estimator.get_params()
        assert estimator.to_sklearn().predict(rows[::40]).tolist() == pytest.approx(answers)
        if hasattr(estimator, "estimators_"):
            target = y if is_classifier(estimator) else X["year"]
            assert len(estimator.set_params(warm_start=True, n_estimators=4).fit(rows, target)) == 4
