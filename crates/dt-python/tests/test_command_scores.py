"""`dt eval` and `dt explain --effect` against scikit-learn and SciPy."""

import json

import dt_trees
import numpy as np
import pandas as pd
import pytest
from scipy.stats import ks_2samp
from sklearn import metrics
from sklearn.inspection import partial_dependence

MODELS = {
    "tree": ["--max-depth", 4, "--prune", "none"],
    "forest": ["--trees", 8],
    "boosted": ["--boost", "--rounds", 10],
}
TARGETS = ["two", "many", "number"]


def loans(rows, target, seed):
    """Numbers, text and dates, with gaps in each. All three bear on the target."""
    random = np.random.default_rng(seed)
    debt, days = random.exponential(size=rows).round(2), random.integers(0, 900, rows)
    job = random.choice(["clerk", "cook", "nurse", "pilot"], rows)
    risk = debt + days / 400 + (job == "cook") + random.normal(size=rows) / 2
    opened = pd.Timestamp("2020-01-01") + pd.to_timedelta(days, "D")
    X = pd.DataFrame({"debt": debt, "job": job, "opened": opened})
    X = X.assign(cards=random.integers(0, 5, rows) * 1.0).mask(random.random((rows, 4)) < 0.1)
    y = {
        "two": np.where(risk > 2.8, "bad", "good"),
        "many": np.array(["low", "middle", "high"])[np.digitize(risk, [1.8, 2.8])],
        "number": risk,
    }
    return X, y[target]


@pytest.fixture
def case(dt, tmp_path, kind, target, weighted):
    """A model, new rows with their target and weights, and the arguments that name them."""
    model, old, new = tmp_path / "model.dt", tmp_path / "old.csv", tmp_path / "new.csv"
    X, y = loans(400, target, seed=0)
    X.assign(y=y).to_csv(old, index=False)
    dt("train", old, *MODELS[kind], "-o", model)
    X, y = loans(200, target, seed=1)
    weights = np.arange(200) % 4 if weighted else np.ones(200, int)
    X.assign(y=y, weight=weights).to_csv(new, index=False)
    arguments = [model, new, "--json", *["--weight", "weight"] * weighted]
    return dt_trees.load(model), X, y, weights, arguments


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("target", TARGETS[:2])
@pytest.mark.parametrize("kind", MODELS)
def test_the_scores_are_scikit_learns_and_scipys(dt, case):
    estimator, X, y, weights, arguments = case
    shares, classes = estimator.predict_proba(X), list(estimator.classes_)
    # Of two classes, the second is positive unless another is named.
    runs = [(name, ["--class", name]) for name in classes] + [("good", [])] * (len(classes) == 2)
    for name, flags in runs:
        p, hit = shares[:, classes.index(name)], y == name
        expected = {
            "brier": metrics.brier_score_loss(
                y, shares, sample_weight=weights, pos_label=classes[1]
            ),
            "auc": metrics.roc_auc_score(hit, p, sample_weight=weights),
            "average_precision": metrics.average_precision_score(hit, p, sample_weight=weights),
            "ks": ks_2samp(*(p[side].repeat(weights[side]) for side in [hit, ~hit])).statistic,
        }
        found = json.loads(dt("eval", *arguments, *flags))
        assert {key: found[key] for key in expected} == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("target", TARGETS)
@pytest.mark.parametrize("kind", MODELS)
@pytest.mark.parametrize("column", ["debt", "job"])
def test_partial_dependence_is_scikit_learns(dt, case, column):
    estimator, X, _, weights, arguments = case
    *points, gap = json.loads(dt("explain", *arguments, "--effect", column))["points"]
    assert gap["value"] is None
    values = np.array([point["value"] for point in points], object if column == "job" else float)
    expected = partial_dependence(
        estimator,
        X.astype({"job": object}),
        [column],
        sample_weight=weights,
        method="brute",
        custom_values={column: values},
    )["average"]
    # Of two classes, scikit-learn gives only the second.
    found = np.array([point["means"] for point in points]).T[-len(expected) :]
    np.testing.assert_allclose(found, expected, rtol=1e-12)
