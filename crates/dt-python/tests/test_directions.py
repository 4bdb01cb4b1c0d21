"""`monotonic_cst` holds in every kind of estimator."""

import numpy as np
import pandas as pd
import pytest
from dt_trees import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    ExtraTreesRegressor,
    HistGradientBoostingClassifier,
    HistGradientBoostingRegressor,
    RandomForestClassifier,
    load,
)
from numpy.testing import assert_array_equal
from sklearn.base import clone, is_classifier

NAMES = ["up", "down, with a comma", "free"]


def steps(estimator, column):
    """How the prediction changes along one column, from rows that training never saw."""
    rows = np.random.default_rng(1).uniform(-0.2, 1.2, (30, 3)).repeat(40, axis=0)
    rows[:, column] = np.tile(np.linspace(-0.2, 1.2, 40), 30)
    X = pd.DataFrame(rows, columns=NAMES)
    answers = estimator.predict_proba(X)[:, 1] if is_classifier(estimator) else estimator.predict(X)
    return np.diff(answers.reshape(30, 40))


@pytest.mark.parametrize(
    "estimator",
    [
        DecisionTreeClassifier(),
        DecisionTreeRegressor(),
        RandomForestClassifier(5, random_state=0),
        ExtraTreesRegressor(5, random_state=0),
        HistGradientBoostingClassifier(max_iter=20),
        HistGradientBoostingRegressor(max_iter=20),
    ],
    ids=str,
)
def test_a_direction_holds_whether_given_by_position_or_by_name(estimator, tmp_path):
    random = np.random.default_rng(0)
    X = pd.DataFrame(random.random((300, 3)), columns=NAMES)
    y = X.to_numpy() @ [1, -1, 1] + random.normal(0, 0.4, 300)
    y = y > 0.5 if is_classifier(estimator) else y
    assert steps(estimator.fit(X, y), 0).min() < -1e-3

    by_position = clone(estimator).set_params(monotonic_cst=np.array([1, -1, 0])).fit(X, y)
    for rises in (steps(by_position, 0), -steps(by_position, 1)):
        assert rises.min() > -1e-12
        assert rises.max() > 1e-3
    by_name = clone(estimator).set_params(monotonic_cst={NAMES[1]: -1, "up": 1}).fit(X, y)
    assert_array_equal(steps(by_name, 2), steps(by_position, 2))
    by_name.save(tmp_path / "model.dt")
    assert load(tmp_path / "model.dt").monotonic_cst == [1, -1, 0]


@pytest.mark.parametrize("kind", [DecisionTreeClassifier, HistGradientBoostingClassifier])
@pytest.mark.parametrize(
    ("value", "message"),
    [
        ([1], r"shape \(1,\), but X has 2 columns"),
        (1, "shape"),
        ([2, 0], "1, 0 or -1 for 'age', not 2"),
        ({"age": "up"}, "1, 0 or -1"),
        ({"height": 1}, "names {'height'}"),
        ({"job": 1}, "holds text"),
    ],
    ids=str,
)
def test_a_bad_direction_is_refused(kind, value, message):
    X = pd.DataFrame({"age": [1, 2], "job": ["cook", "clerk"]})
    with pytest.raises(ValueError, match=f"monotonic_cst .*{message}"):
        kind(monotonic_cst=value).fit(X, [0, 1])


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (DecisionTreeClassifier(monotonic_cst=[1] * 7), "two classes, not 3"),
        (HistGradientBoostingClassifier(monotonic_cst=[1] * 7), "two classes, not 3"),
        (DecisionTreeRegressor(monotonic_cst=[-1] * 7, criterion="poisson"), "criterion"),
        (DecisionTreeRegressor(monotonic_cst={"x0": 1}), "no column names"),
    ],
    ids=str,
)
def test_a_direction_that_cannot_be_kept_is_refused(classes, estimator, message):
    with pytest.raises(ValueError, match=f"monotonic_cst .*{message}"):
        estimator.fit(*classes)
