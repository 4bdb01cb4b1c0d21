"""What it takes for an import to agree with its library."""

import pickle
import tempfile
from pathlib import Path

import dt_trees
import numpy as np
from numpy.testing import assert_allclose, assert_array_equal

CODES = [-1.0, -0.5, -0.0, 2.5, 2.99999999, 3.7, 5.0, 900.0, 1e9, np.nan]
NEAR_ZERO = [0.0, 1e-36, -1e-36, 1e-30, -1e-30, np.nan]


def around(number):
    """A number and its neighbours, in 64 bits and 32, with the points halfway between the last."""
    near = np.float32(number)
    singles = [float(it) for it in (np.nextafter(near, -np.inf), near, np.nextafter(near, np.inf))]
    points = [number, *singles, np.mean(singles[:2]), np.mean(singles[1:])]
    return [it for point in points for it in (*np.nextafter(point, [-np.inf, np.inf]), point)]


def edge_rows(X, thresholds, coded=(), gaps=True):
    """The rows of `X`, and copies with values that lie at its `(column, threshold)`s."""
    values = {at: list(CODES) for at in coded}
    for column, threshold in thresholds:
        if abs(threshold) < 1e30:
            values.setdefault(column, NEAR_ZERO[: None if gaps else -1]).extend(around(threshold))
    random, picks = np.random.default_rng(2), np.arange(5 * len(X)) % len(X)
    rows = X[picks] if isinstance(X, np.ndarray) else X.iloc[picks].reset_index(drop=True)
    cells = rows if isinstance(X, np.ndarray) else rows.iloc
    for column, own in values.items():
        chosen = len(X) + np.flatnonzero(random.random(4 * len(X)) < 0.6)
        cells[chosen, column] = random.choice(own, len(chosen))
    return rows


def answers(estimator, X):
    if not hasattr(estimator, "classes_"):
        return estimator.predict(X)
    shares = estimator.predict_proba(X)
    return np.column_stack([it[:, 1] for it in shares]) if isinstance(shares, list) else shares


def assert_same_leaves(estimator, X, theirs):
    """Each of our trees divides the rows as one of theirs does, which are columns of `theirs`."""

    def partition(leaves):
        _, firsts, places = np.unique(leaves, return_index=True, return_inverse=True)
        return firsts[places].tobytes()

    ours = [tree for it in estimator._models() for tree in it.apply(*estimator._input(X))]
    assert set(map(partition, ours)) == set(map(partition, np.reshape(theirs, (len(X), -1)).T))


def assert_agrees(estimator, X, expected, leaves, tolerance):
    """Also for a lone row, and after a file and a pickle."""
    found = answers(estimator, X)
    assert_allclose(found, expected, rtol=tolerance, atol=tolerance)
    assert_same_leaves(estimator, X, leaves)
    assert_array_equal(answers(estimator, X[-1:]), found[-1:])
    with tempfile.TemporaryDirectory() as folder:
        estimator.save(file := Path(folder, "model.json"))
        for again in (dt_trees.load(file), pickle.loads(pickle.dumps(estimator))):
            assert_array_equal(answers(again, X), found)


def assert_same_shap(estimator, X, theirs, tolerance):
    """`theirs` are by row, any score, and column, with the base last."""
    found = estimator.shap_values(X)
    each = found if isinstance(found, list) else [found]
    values = np.dstack([it.values for it in each]).transpose(0, 2, 1)
    theirs = np.reshape(theirs, (len(values), values.shape[1], -1))
    assert_allclose(values, theirs[:, :, :-1], atol=tolerance)
    assert_allclose(np.hstack([it.base for it in each]), theirs[0, :, -1], atol=tolerance)
