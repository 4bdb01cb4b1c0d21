"""Boosting on a cluster of real worker processes, on a table too large to be its own sample."""

import os
import pickle
import signal
import time
from contextlib import contextmanager
from itertools import pairwise

import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster
from dt_trees import HistGradientBoostingClassifier as Classifier
from dt_trees import HistGradientBoostingRegressor as Regressor
from dt_trees.dask import fit_partitions
from sklearn.base import clone

ROWS = 200_000
# One partition is empty, and one has a single row.
ENDS = [0, 1, 9_000, 9_000, 120_000, 120_700, 150_000, ROWS]


@contextmanager
def connect(workers):
    with (
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address=None,
            scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        ) as cluster,
        Client(cluster) as client,
    ):
        client.wait_for_workers(workers)
        yield client


@pytest.fixture(scope="module")
def client():
    with connect(2) as client:
        yield client


@pytest.fixture(scope="module")
def table():
    """It is sorted, so that partitions lack classes and categories."""
    random = np.random.default_rng(0)
    a, shop = random.normal(size=ROWS), random.integers(400, size=ROWS)
    amount = np.exp(a / 2 + shop % 3 / 2 + random.normal(size=ROWS) / 3)
    frame = pd.DataFrame(
        {
            "a": np.where(random.random(ROWS) < 0.1, np.nan, a),
            "shop": [f"shop {it}" for it in shop],
            "size": np.where(a > 1, "large", np.where(a > -3, "small", None)),
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(shop, "D"),
            "weight": random.choice([0, 0.3, 1.1, 2.7], ROWS),
            "offset": random.normal(size=ROWS) / 9,
            "amount": amount,
            "kind": np.where(amount > 4, "high", np.where(amount > 1, "middle", "low")),
        }
    )
    return frame.sort_values("amount", ignore_index=True)


FEATURES = ["a", "shop", "size", "day"]


def in_partitions(table):
    parts = [table.iloc[first:end] for first, end in pairwise(ENDS)]
    return dd.from_map(lambda it: it, parts, meta=table.iloc[:0], enforce_metadata=False)


def saved(estimator):
    return pickle.dumps(estimator._model)


def both(estimator, table, target, *, offset=False, **more):
    frame, local = in_partitions(table), clone(estimator)
    for fit, rows in [
        (lambda *it, **by: fit_partitions(estimator, *it, **by, **more), frame),
        (local.fit, table),
    ]:
        fit(rows[FEATURES], rows[target], rows["weight"], offset=rows["offset"] if offset else None)
    return saved(estimator), saved(local)


def test_a_wild_target_is_no_divergence_but_overshooting_is(client, table):
    wild = table.assign(amount=table["amount"].mask(table.index == 1001, 1e8), weight=1.0)
    ours, local = both(Regressor(max_iter=5), wild, "amount")
    assert ours == local
    frame = in_partitions(table)
    with pytest.raises(ValueError, match="diverged"):
        fit_partitions(Regressor(max_iter=6, learning_rate=3), frame[FEATURES], frame["amount"])


@pytest.mark.parametrize("workers", [1, 5])
def test_any_number_of_workers_gives_the_bytes_of_a_local_fit(table, workers):
    with connect(workers) as client:
        ours, local = both(Classifier(max_iter=2, subsample=0.6), table, "kind", client=client)
    assert ours == local


@pytest.mark.parametrize(
    ("estimator", "target", "offset"),
    [
        (Classifier(max_iter=3, class_weight="balanced", vector_leaves=True), "kind", False),
        (Regressor(max_iter=3, monotonic_cst={"a": 1}, max_features=1.0), "amount", False),
        (Regressor("tweedie", max_iter=3, interaction_cst="pairwise"), "amount", True),
    ],
)
def test_weights_offsets_and_constraints_do_too(client, table, estimator, target, offset):
    ours, local = both(estimator, table, target, offset=offset)
    assert ours == local


def test_spellings_are_merged_over_all_partitions_unless_they_are_stated(client, table):
    sizes = np.where(table.index < 120_000, table["size"], table["size"].str.upper())
    for stated in ["from_dtype", ["size"]]:
        estimator = Regressor(max_iter=2, max_features=1.0, categorical_features=stated)
        ours, local = both(estimator, table.assign(size=sizes), "amount")
        assert ours == local


def test_arrays_and_small_tables_do_too(client):
    X = np.random.default_rng(1).normal(size=(ROWS, 3)).astype(np.float32)
    for rows in [X, X[:500]]:
        y = rows[:, 0] * rows[:, 1] > 0
        arrays = (da.from_array(it, chunks=len(rows) // 3) for it in (rows, y))
        fitted = fit_partitions(Classifier(max_iter=3), *arrays)
        assert saved(fitted) == saved(Classifier(max_iter=3).fit(rows, y))
        assert not hasattr(fitted, "feature_names_in_")


@pytest.mark.parametrize("victims", [1, 2], ids=["one worker", "every worker"])
def test_the_bytes_are_the_same_when_workers_are_killed_midway(client, table, victims):
    doomed = list(client.run(os.getpid).values())[:victims]

    def kill(done, _):
        while done == 3 and doomed:
            os.kill(doomed.pop(), signal.SIGKILL)

    ours, local = both(Regressor(max_iter=6, subsample=0.8), table, "amount", callback=kill)
    assert not doomed
    assert ours == local
    client.wait_for_workers(2)


def test_early_stopping_holds_rows_back_or_takes_validation_rows(client, table):
    frame, some = in_partitions(table), table.iloc[::50]
    estimator = Regressor(
        learning_rate=0.7, max_leaf_nodes=4, recipes=2, n_iter_no_change=2, tol=0.01
    )
    for validation in [{}, {"X_val": some[FEATURES], "y_val": some["amount"]}]:
        fit_partitions(estimator, frame[FEATURES], frame["amount"], **validation)
        assert 1 < estimator.n_iter_ < 100
        assert len(estimator.validation_score_) > 1
        assert estimator.score(table[FEATURES], table["amount"]) > 0.55


@pytest.fixture
def interruptible():
    """A process that starts in the background ignores Ctrl-C."""
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


@pytest.mark.usefixtures("interruptible")
def test_cancelling_frees_the_workers(client, table):
    def actors():
        return sum(client.run(lambda dask_worker: len(dask_worker.state.actors)).values())

    def interrupt(*_):
        seen.append(actors())
        if len(seen) == 1:
            os.kill(os.getpid(), signal.SIGINT)

    frame, seen = in_partitions(table), []
    with pytest.raises(KeyboardInterrupt):
        fit_partitions(
            Regressor(max_iter=500), frame[FEATURES], frame["amount"], callback=interrupt
        )
    deadline = time.monotonic() + 30
    while actors() and time.monotonic() < deadline:
        time.sleep(0.05)
    assert seen[0] >= 2
    assert len(seen) < 100
    assert actors() == 0


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (Regressor("quantile"), "loss quantile.*cannot be summed"),
        (Regressor("absolute_error"), "loss absolute-error"),
        (Regressor(lambda y, scores: (scores - y, y)), "loss of your own"),
        (Regressor(warm_start=True), "warm_start"),
        (Regressor(validation_fraction=0.1), "validation_fraction"),
        (Regressor(max_bins=None), "max_bins"),
        (Regressor("gamma"), "targets must be above 0, but one is -1"),
    ],
)
def test_what_workers_cannot_do_is_refused_by_name(client, estimator, message):
    y = da.concatenate([da.ones(ROWS), -da.ones(1)])
    with pytest.raises(ValueError, match=message):
        fit_partitions(estimator, y[:, None], y)
