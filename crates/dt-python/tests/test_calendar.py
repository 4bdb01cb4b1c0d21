"""Every learner tests the parts of dates, and is still given and explains only the date."""

import json
import pickle

import dt_trees
import numpy as np
import pandas as pd
import pytest
from dt_trees import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    ExtraTreesClassifier,
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone

AT = pd.Series(pd.date_range("2024-01-01", periods=2000, freq="67min"))
X = pd.DataFrame({"noise": np.arange(2000) * 7 % 11, "at": AT})
IS_OPEN = (AT.dt.hour.between(8, 17) & (AT.dt.day_of_week < 5)).to_numpy()
PAST, FUTURE = slice(1500), slice(1500, None)
CLASSIFIERS = [
    DecisionTreeClassifier(),
    DecisionTreeClassifier(prune="cost-complexity"),
    DecisionTreeClassifier(prune="reduced-error"),
    DecisionTreeClassifier(algorithm="id3"),
    DecisionTreeClassifier(algorithm="c45"),
    RandomForestClassifier(20, oob_score=True, random_state=0),
    ExtraTreesClassifier(20, random_state=0),
    HistGradientBoostingClassifier(max_iter=30),
]


def derived(estimator, folder):
    estimator.save(folder / "model.json")
    return json.loads((folder / "model.json").read_text())["schema"].get("derived", [])


@pytest.mark.parametrize("estimator", CLASSIFIERS, ids=repr)
def test_opening_hours_are_learned_unless_the_calendar_is_off(estimator, tmp_path):
    model = clone(estimator).fit(X[PAST], IS_OPEN[PAST])
    assert model.score(X[FUTURE], IS_OPEN[FUTURE]) > 0.95
    assert model.n_features_in_ == 2
    assert model.feature_importances_[1] > 0.95
    assert model.shap_values(X[:5]).values.shape[:2] == (5, 2)
    model.save(tmp_path / "model.dt")
    for copy in (pickle.loads(pickle.dumps(model)), dt_trees.load(tmp_path / "model.dt")):
        assert copy.calendar is True
        assert_array_equal(copy.predict_proba(X), model.predict_proba(X))

    without = clone(estimator).set_params(calendar=False).fit(X[PAST], IS_OPEN[PAST])
    assert derived(without, tmp_path) == []
    assert dt_trees.load(tmp_path / "model.json").calendar is False


def test_shap_values_add_up_to_the_prediction():
    model = RandomForestRegressor(5, random_state=0).fit(X, IS_OPEN + X["noise"] / 10)
    values, base = model.shap_values(X[:50])
    assert_allclose(values.sum(axis=1) + base, model.predict(X[:50]), atol=1e-12)


def test_several_targets_share_the_parts():
    targets = np.column_stack([IS_OPEN, AT.dt.day_of_week]).astype(float)
    model = DecisionTreeRegressor().fit(X[PAST], targets[PAST])
    assert np.mean(model.predict(X[FUTURE]) == targets[FUTURE]) > 0.99


@pytest.mark.parametrize(
    ("step", "count", "parts"),
    [
        ("10min", 140, set()),
        ("7h", 20, {"time-of-day"}),
        ("D", 28, {"weekday"}),
        ("D", 300, {"weekday", "day-of-month"}),
        ("7D", 200, {"month", "day-of-month"}),
        ("MS", 200, {"month"}),
    ],
)
def test_only_parts_that_vary_and_recur_are_made(step, count, parts, tmp_path):
    frame = pd.DataFrame({"at": pd.date_range("2024-01-20", periods=count, freq=step)})
    noise = np.random.default_rng(0).normal(size=count)
    model = RandomForestRegressor(20, random_state=0).fit(frame, noise)
    assert {part for it in derived(model, tmp_path) for part in it} == parts


@pytest.mark.parametrize(
    "estimator",
    [
        DecisionTreeRegressor(),
        RandomForestRegressor(20, max_features=1.0, bootstrap=False),
        HistGradientBoostingRegressor(max_iter=2, min_samples_leaf=1),
    ],
    ids=repr,
)
def test_the_date_wins_a_tie(estimator, tmp_path):
    frame = pd.DataFrame({"at": pd.to_datetime(["2024-01-01", "2024-01-13"] * 10)})
    assert derived(estimator.fit(frame, [0.0, 1.0] * 10), tmp_path) == []


@pytest.mark.parametrize("kind", [DecisionTreeRegressor, HistGradientBoostingRegressor])
def test_a_monotonic_date_has_no_parts(kind):
    model = kind(monotonic_cst={"at": 1}).fit(X[["at"]], IS_OPEN + np.arange(2000) / 500)
    assert np.all(np.diff(model.predict(X[["at"]])) >= 0)


def test_a_column_may_be_named_like_a_part():
    frame = X.rename(columns={"noise": "weekday of at"})
    assert DecisionTreeClassifier().fit(frame[PAST], IS_OPEN[PAST]).score(frame, IS_OPEN) > 0.99


def test_added_rounds_are_those_of_one_fit():
    target = 10 * (AT.dt.hour > 11) + (AT.dt.day_of_week > 4)
    whole = HistGradientBoostingRegressor(max_iter=40, max_leaf_nodes=2, early_stopping=False)
    parts = clone(whole).set_params(max_iter=1, warm_start=True).fit(X, target)
    parts.set_params(max_iter=40).fit(X, target)
    assert_array_equal(parts.predict(X), whole.fit(X, target).predict(X))
    with pytest.raises(ValueError, match="calendar"):
        parts.set_params(max_iter=41, calendar=False).fit(X, target)


def test_trees_of_other_parts_join_a_forest():
    late, weekend = 1.0 * (AT.dt.hour > 11), 1.0 * (AT.dt.day_of_week > 4)
    forest = RandomForestRegressor(1, bootstrap=False, warm_start=True).fit(X, late)
    forest.set_params(n_estimators=2).fit(X, weekend)
    assert_array_equal(forest.predict(X), (late + weekend) / 2)
    assert_array_equal(forest.feature_importances_, [0, 1])
    assert_array_equal(forest.estimators_[1].feature_importances_, [0, 1])


def test_scikit_learns_arrays_refuse_a_part():
    model = DecisionTreeClassifier(max_depth=1).fit(X, IS_OPEN)
    with pytest.raises((AttributeError, ValueError), match="time of day of at"):
        model.to_sklearn()
