"""The GIL, Ctrl-C, fork and the end of memory."""

import subprocess
import sys
import textwrap

import joblib
import numpy as np
import pytest
from dt_trees import RandomForestRegressor
from dt_trees._settings import threads

# Only a hang takes this long.
TIMEOUT = 240

PRELUDE = """
import os, pickle, signal, sys, threading
import numpy as np
from dt_trees import *
X = np.random.default_rng(0).random((50_000, 5))
y = X.sum(axis=1)
"""


def run(script):
    """Signals and forks happen in a process of their own, where they cannot upset pytest."""
    command = [sys.executable, "-c", PRELUDE + textwrap.dedent(script)]
    return subprocess.run(command, stdout=subprocess.PIPE, text=True, timeout=TIMEOUT).stdout


def test_the_number_of_threads_changes_no_bit(numbers):
    X, y = numbers
    forests = [RandomForestRegressor(6, random_state=0, n_jobs=n) for n in (None, 3, -1)]
    one, three, every = (forest.fit(X, y).predict(X) for forest in forests)
    assert np.array_equal(one, three)
    assert np.array_equal(one, every)


@pytest.mark.parametrize("dtype", ["<f4", "<f8", ">f8"])
def test_a_row_gets_the_same_bits_alone_however_it_is_stored(numbers, dtype):
    X, y = numbers
    X = np.asarray(X, dtype)
    forest = RandomForestRegressor(60, random_state=0, n_jobs=2).fit(X, y)
    together = forest.predict(X)
    for stored in (X, np.asfortranarray(X)):
        assert [forest.predict(stored[[at]])[0] for at in range(9)] == together[:9].tolist()
        assert forest.predict(stored[3:4])[0] == together[3]
    with pytest.raises(ValueError, match="features"):
        forest.predict(X[:1, 1:])


def test_joblibs_configuration_decides_only_where_n_jobs_is_none():
    assert threads(None) == 1
    with joblib.parallel_config(n_jobs=3):
        assert (threads(None), threads(2)) == (3, 2)
    with joblib.parallel_config(backend="threading", n_jobs=-1):
        assert threads(None) == joblib.cpu_count()


@pytest.mark.skipif(sys.platform != "linux", reason="limits the size of the heap")
def test_a_result_that_cannot_fit_in_memory_raises():
    output = run("""
        import resource
        ids = np.arange(10_000)
        classes = DecisionTreeClassifier(max_depth=1).fit(ids[:, None], ids)
        trees = RandomForestRegressor(10_000).fit([[0], [1]], [0, 1])
        scored = RandomForestClassifier(1, max_depth=1, oob_score=True)
        rows = np.zeros((200_000, 1))
        from pandas import DataFrame
        from scipy.sparse import csc_array
        frame = DataFrame(np.broadcast_to(0.0, (10**6, 1000)), copy=False)
        drawn = RandomForestRegressor(200, max_samples=10**7).fit([[0], [1]], [0, 1])
        wide = DecisionTreeRegressor().fit(csc_array((2, 200_000)), [0, 1])
        resource.setrlimit(resource.RLIMIT_DATA, (4 << 30,) * 2)
        for call in (
            lambda: classes.predict_proba(rows),
            lambda: classes.predict_log_proba(rows),
            lambda: classes.shap_values(rows),
            lambda: trees.apply(rows),
            lambda: scored.fit(rows, ids.repeat(20)),
            lambda: trees.decision_path(rows),
            lambda: trees.predict(np.broadcast_to(0.0, (2**31, 1))),
            lambda: trees.predict(csc_array(([1.0], [2**31 - 9], [0, 1]), shape=(2**31 - 1, 1))),
            lambda: DecisionTreeRegressor().fit(frame, np.zeros(10**6)),
            lambda: drawn.estimators_samples_,
            lambda: wide.set_params(n_jobs=8).shap_values(csc_array((1500, 200_000))),
        ):
            try:
                call()
            except MemoryError:
                print("raised")
        print(len(classes.predict(rows[:9])))
    """)
    assert output.split() == ["raised"] * 11 + ["9"]


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads in /proc")
def test_ctrl_c_ends_a_prediction():
    """Each call takes 10¹¹ steps or more, so it ends in time only if it is heard."""
    output = run("""
        import json, tempfile, time
        def deep(estimator):
            with tempfile.NamedTemporaryFile("r+", suffix=".json") as file:
                estimator.fit([[0], [1]], [0, 1]).save(file.name)
                model = json.load(open(file.name))
                root, low, high = model["trees"][0]
                splits = ({**root, "children": [at + 1, at + 2]} for at in range(0, 40_000, 2))
                model["trees"] = [[node for split in splits for node in (split, low)] + [high]]
                json.dump(model, open(file.name, "w"))
                return load(file.name)
        def interrupt(idle):
            while len(os.listdir("/proc/self/task")) <= idle:
                time.sleep(0.01)
            time.sleep(0.2)
            os.kill(os.getpid(), signal.SIGINT)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        classes, numbers = deep(DecisionTreeClassifier()), deep(DecisionTreeRegressor())
        rows = np.ones((10_000_000, 1))
        idle = len(os.listdir("/proc/self/task")) + 1
        for call in (classes.predict, classes.predict_proba, numbers.predict, numbers.apply):
            thread = threading.Thread(target=interrupt, args=[idle])
            thread.start()
            try:
                call(rows)
            except KeyboardInterrupt:
                print("stopped")
            thread.join()
    """)
    assert output.split() == ["stopped"] * 4


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads in /proc")
@pytest.mark.parametrize(
    ("kind", "size", "n_jobs", "threads"),
    [
        ("RandomForestRegressor", "n_estimators", None, 1),
        ("RandomForestRegressor", "n_estimators", 3, 3),
        ("HistGradientBoostingRegressor", "max_iter", 3, 3),
    ],
)
def test_another_thread_runs_during_a_fit_and_ctrl_c_ends_it(kind, size, n_jobs, threads):
    """The fit would take ages, so it ends only if the other thread gets the GIL and is heard."""
    output = run(f"""
        import time
        def count():
            return len(os.listdir("/proc/self/task"))
        def interrupt():
            while count() <= idle:
                time.sleep(0.01)
            time.sleep(0.5)
            print(count() - idle)
            os.kill(os.getpid(), signal.SIGINT)

        signal.signal(signal.SIGINT, signal.default_int_handler)
        idle = count() + 1
        model = {kind}({size}=1_000_000, max_depth=8, n_jobs={n_jobs})
        threading.Thread(target=interrupt).start()
        try:
            model.fit(X, y)
        except KeyboardInterrupt:
            print(hasattr(model, "n_features_in_"))
        print(model.set_params({size}=1).fit(X[:9], y[:9]).n_features_in_)
    """)
    assert output.split() == [str(threads), "False", "5"]


@pytest.mark.skipif(sys.platform != "linux", reason="counts threads in /proc")
def test_no_call_leaves_a_thread_and_all_of_them_work_after_a_fork(tmp_path):
    output = run(f"""
        import time
        def everything():
            rows, path = X[:300], {str(tmp_path / "model.dt")!r}
            forest = RandomForestRegressor(20, oob_score=True, n_jobs=2, random_state=0)
            forest.fit(rows, y[:300]).save(path)
            forest = pickle.loads(pickle.dumps(load(path)))
            forest.apply(rows), forest.shap_values(rows), forest.explain_row(rows)
            forest.to_html(), forest.to_sql(), forest.to_onnx(), forest.feature_importances_
            forest.estimators_[0].to_svg(), forest.decision_path(rows)
            DecisionTreeRegressor().cost_complexity_pruning_path(rows, y[:300])
            boosted = HistGradientBoostingRegressor(max_iter=3, early_stopping=True)
            list(boosted.fit(rows, y[:300]).staged_predict(rows)), boosted.shap_values(rows)
            classes = DecisionTreeClassifier(max_depth=1).fit(X[:4000, :1], np.arange(4000) % 2000)
            classes.predict_proba(X[:15, :1]), classes.predict_proba(X[:200, :1])
            few = [boosted.predict(rows[:count, ::-1]) for count in (1, 30)]
            return np.concatenate([forest.predict(rows[:1]), forest.predict(rows), *few]).tolist()

        before = set(os.listdir("/proc/self/task"))
        expected = everything()
        while set(os.listdir("/proc/self/task")) - before:
            time.sleep(0.01)
        if os.fork() == 0:
            signal.alarm({TIMEOUT})
            os._exit(everything() != expected)
        print(os.wait()[1])
    """)
    assert output.split() == ["0"]
