"""Forests on a cluster of real worker processes."""

import os
import pickle
import signal

import dask.array as da
import dask.dataframe as dd
import dt_trees.dask
import numpy as np
import pandas as pd
import pytest
from distributed import Client, LocalCluster, WorkerPlugin
from dt_trees import (
    DecisionTreeClassifier,
    ExtraTreesRegressor,
    HistGradientBoostingClassifier,
    RandomForestClassifier,
    RandomForestRegressor,
)
from dt_trees._training import read_training
from dt_trees.dask._shards import _Parcel
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.base import clone


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as cluster:
        yield cluster


@pytest.fixture
def client(cluster):
    with Client(cluster) as client:
        client.wait_for_workers(2)
        yield client


def test_a_cluster_fits_the_bits_of_a_local_fit(client, penguins):
    X, y = penguins
    weights = np.arange(len(y)) % 3
    forest = RandomForestClassifier(31, class_weight="balanced", oob_score=True, random_state=3)
    local = clone(forest).fit(X, y, weights)
    assert dt_trees.dask.fit(forest, X, y, weights) is forest
    assert_array_equal(forest.predict_proba(X), local.predict_proba(X))
    assert_array_equal(forest.feature_importances_, local.feature_importances_)
    assert_array_equal(forest.oob_decision_function_, local.oob_decision_function_)


def test_arrays_that_arrive_at_an_odd_address_are_aligned(penguins):
    training = read_training(*penguins, np.ones(len(penguins[1])), classify=True)
    buffers = []
    message = pickle.dumps(_Parcel(training, None), protocol=5, buffer_callback=buffers.append)
    shifted = [memoryview(b"-" + bytes(buffer))[1:] for buffer in buffers]
    arrived = pickle.loads(message, buffers=shifted).training
    arrays = [arrived.target.values, arrived.weights, *(it.values for it in arrived.rows)]
    assert shifted
    assert all(array.flags.aligned for array in arrays)


def test_all_shards_share_one_drawn_seed(client, numbers):
    np.random.seed(5)
    local = ExtraTreesRegressor(3).fit(*numbers)
    np.random.seed(5)
    forest = dt_trees.dask.fit(ExtraTreesRegressor(3), *numbers, client=client, shards=9)
    assert_array_equal(forest.apply(numbers[0]), local.apply(numbers[0]))


def test_each_worker_gets_the_table_once(client, numbers):
    def arrivals(dask_worker):
        events = (event for event in dask_worker.state.log if str(event[0]).startswith("_Parcel"))
        return sum(event[1] in ("receive-from-scatter", "receive-dep") for event in events)

    before = client.run(arrivals)
    dt_trees.dask.fit(RandomForestRegressor(12), *numbers, shards=12)
    assert [count - before[worker] for worker, count in client.run(arrivals).items()] == [1, 1]


@pytest.mark.parametrize("victims", [1, 2], ids=["one worker", "every worker"])
def test_the_bits_are_the_same_when_workers_are_killed_midway(client, numbers, tmp_path, victims):
    class Killer(WorkerPlugin):
        """Kills its own process as that starts on its second shard."""

        started = 0

        def setup(self, worker):
            self.is_victim = worker.address in doomed

        def transition(self, key, start, finish, **_):
            self.started += finish == "executing"
            if self.is_victim and self.started == 2:
                (tmp_path / str(os.getpid())).touch()
                os.kill(os.getpid(), signal.SIGKILL)

    doomed = list(client.nthreads())[:victims]
    client.register_plugin(Killer(), name="killer")
    forest = dt_trees.dask.fit(RandomForestRegressor(40, random_state=1), *numbers, shards=20)
    client.unregister_worker_plugin("killer")
    assert len(list(tmp_path.iterdir())) == victims
    X, y = numbers
    assert_array_equal(forest.predict(X), clone(forest).fit(X, y).predict(X))


def test_a_workers_error_reaches_the_caller(client, numbers):
    with pytest.raises(ValueError, match="poisson"):
        dt_trees.dask.fit(RandomForestRegressor(criterion="poisson"), numbers[0], -numbers[1])
    with pytest.raises(TypeError, match="forest"):
        dt_trees.dask.fit(DecisionTreeClassifier(), *numbers)


@pytest.mark.parametrize(
    "model", [RandomForestClassifier(5), HistGradientBoostingClassifier(max_iter=5)], ids=str
)
def test_a_frame_is_predicted_by_partition_even_an_empty_one(client, penguins, model):
    X, y = penguins
    model.fit(X, y)
    X = X.sort_values("island", ignore_index=True)
    frame = dd.from_pandas(X, npartitions=4)
    frame, X = frame[frame["island"] == "Dream"], X[X["island"] == "Dream"]
    assert 0 in frame.map_partitions(len).compute().tolist()
    predictions = dt_trees.dask.predict(model, frame).compute()
    assert predictions.to_dict() == dict(zip(X.index, model.predict(X), strict=True))
    shares = dt_trees.dask.predict_proba(model, frame).compute()
    assert_array_equal(shares[list(model.classes_)], model.predict_proba(X))


def test_fit_sends_boosting_to_fit_partitions(penguins):
    with pytest.raises(TypeError, match=r"HistGradientBoostingClassifier; fit_partitions"):
        dt_trees.dask.fit(HistGradientBoostingClassifier(), *penguins)


def partitions(*parts):
    frame = dd.from_map(pd.DataFrame, parts, enforce_metadata=False)
    return frame.drop(columns="y"), frame["y"]


def test_partitions_share_one_schema(client):
    X, y = partitions(
        {"job": ["cook", "clerk"] * 30, "y": ["b", "c"] * 30},
        {"job": ["actor", "cook"] * 10, "y": ["a", "b"] * 10},
        {"job": [None] * 20, "y": ["c"] * 20},
    )
    forest = dt_trees.dask.fit_partitions(RandomForestClassifier(10, bootstrap=False), X, y)
    assert list(forest.classes_) == ["a", "b", "c"]
    jobs = pd.DataFrame({"job": ["actor", "cook", "clerk", None]})
    assert_array_equal(forest.predict_proba(jobs), np.eye(3)[[0, 1, 2, 2]])


def test_partitions_get_trees_by_their_weight(client):
    frame = dd.from_pandas(pd.DataFrame({"x": 0, "y": [0, 10, 99], "w": [4, 1, 0]}), 3)
    forest = dt_trees.dask.fit_partitions(RandomForestRegressor(10), frame[["x"]], frame.y, frame.w)
    assert forest.predict(pd.DataFrame({"x": [0]})) == pytest.approx(2)


@pytest.mark.parametrize(
    "spread", [dd.from_pandas, lambda it, _: da.from_array(it.to_numpy(), 100)]
)
@pytest.mark.parametrize("by", ["y", 3])
@pytest.mark.parametrize("kind", [RandomForestClassifier, RandomForestRegressor])
def test_sorted_partitions_learn_what_shuffled_ones_do(client, numbers, kind, by, spread):
    X, y = numbers
    y = y > np.median(y) if kind is RandomForestClassifier else y
    table = pd.DataFrame(X[:400]).assign(y=y[:400]).sort_values(by, ignore_index=True)
    rows, target = spread(pd.DataFrame(table[[*range(7)]].to_numpy()), 4), spread(table["y"], 4)
    first, again = (
        dt_trees.dask.fit_partitions(kind(20, random_state=0), rows, target) for _ in range(2)
    )
    quarter = kind(20, random_state=0).fit(X[:100], y[:100])
    assert first.score(X[400:], y[400:]) > quarter.score(X[400:], y[400:]) - 0.03
    assert_array_equal(first.apply(X), again.apply(X))


def test_classes_are_balanced_over_the_whole_table(client):
    X, y = partitions({"x": [0] * 4, "y": [0, 0, 0, 1]}, {"x": [0] * 4, "y": [0, 0, 0, 0]})
    forest = RandomForestClassifier(2, bootstrap=False, class_weight="balanced")
    trees = dt_trees.dask.fit_partitions(forest, X, y).estimators_
    # The rare class is one row in eight, so it weighs 7 against the three other rows.
    shares = sorted(tree.predict_proba(pd.DataFrame({"x": [0]}))[0, 1] for tree in trees)
    assert_allclose(shares, [0, 0.7])


def test_one_partition_gives_the_local_forest(client, penguins):
    X, y = penguins[0].drop(columns="year"), penguins[0]["year"]
    weights = pd.Series(np.arange(len(y)) % 3)
    forest = RandomForestRegressor(4, random_state=2)
    dt_trees.dask.fit_partitions(forest, *(dd.from_pandas(it, 1) for it in (X, y, weights)))
    assert_array_equal(forest.predict(X), clone(forest).fit(X, y, weights).predict(X))


def test_what_partitions_cannot_do_is_refused(client):
    X, y = partitions({"x": [1], "y": [0]}, {"x": [2], "y": [1]})
    for forest, target, message in [
        (RandomForestClassifier(1), y, "2 partitions unused"),
        (RandomForestClassifier(oob_score=True), y, "oob_score is not supported"),
        (RandomForestClassifier(), y.repartition(npartitions=1), "partitioned as X is"),
    ]:
        with pytest.raises(ValueError, match=message):
            dt_trees.dask.fit_partitions(forest, X, target)


def test_partitions_with_other_calendar_parts_make_one_forest(client):
    short, long = (pd.date_range("2024-01-01", periods=300, freq=it) for it in ("20min", "7h"))
    X = pd.DataFrame({"at": short.append(long)})
    y = 1.0 * (X["at"].dt.hour > 11) + (X["at"].dt.day_of_week > 4)
    forest = RandomForestRegressor(4, random_state=0)
    local = clone(forest).fit(X, y)
    assert_array_equal(
        dt_trees.dask.fit(clone(forest), X, y, shards=4).predict(X), local.predict(X)
    )
    parts = (dd.from_pandas(it, npartitions=2) for it in (X, y))
    assert dt_trees.dask.fit_partitions(forest, *parts).score(X, y) > 0.7
