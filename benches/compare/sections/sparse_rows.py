"""Sparse tables from Python: a forest's predictions, and the fits of forests and boosting."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np
from scipy.sparse import csr_matrix

from .. import peers
from ..run import QUICK_FACTOR, Run
from ..table import Table
from ..workloads import SEED

TRAIN_ROWS, TEST_ROWS, VALUES = 4_000, 20_000, 30
# The columns, and the trees.
SHAPES = [(300, 20), (20_000, 20), (2**20, 2)]


def _words(rows: int, columns: int) -> tuple[Any, Any]:
    """Make up weights of hashed words, whose frequencies follow Zipf's law, and two classes."""
    random = np.random.default_rng(SEED)
    words = random.permutation(columns)[(columns ** random.random(rows * VALUES)).astype(int)]
    weights = random.random(rows * VALUES, np.float32)
    x = csr_matrix((weights, words, VALUES * np.arange(rows + 1)), shape=(rows, columns))
    x.sum_duplicates()
    scores = x @ random.normal(size=columns)
    return x, scores > np.median(scores)


def _time(run: Run, forest: Any, x: Any) -> float:
    return run.time(lambda: forest.predict_proba(x))[0]


def sparse_rows(run: Run) -> Iterator[Table]:
    """sparse rows, batches and fits from Python against scikit-learn and LightGBM"""
    train, test = (rows // (QUICK_FACTOR if run.quick else 1) for rows in (TRAIN_ROWS, TEST_ROWS))
    yield _predicting(run, train, test)
    yield _fitting(run, train)


def _predicting(run: Run, train: int, test: int) -> Table:
    table = Table(
        "Predicting sparse rows",
        f"Forests of {train:,} rows with up to {VALUES} values each, on one thread, in turns with "
        f"scikit-learn's. A batch has {test:,} rows. A ratio is its time over dt's.",
        {"row": "seconds", "row ratio": "ratio", "batch": "seconds", "batch ratio": "ratio"},
    )
    for columns, trees in SHAPES:
        with table.row(f"{columns:,} columns, {trees} trees") as row:
            x, y = _words(train + test, columns)
            forests = [
                peers.optional(module)
                .RandomForestClassifier(trees, n_jobs=1, random_state=SEED)
                .fit(x[:train], y[:train])
                for module in ("dt_trees", "sklearn.ensemble")
            ]
            for name, rows in [("row", x[-1:]), ("batch", x[train:])]:
                us, them = (partial(_time, forest=it, x=rows) for it in forests)
                row[name], row[f"{name} ratio"] = run.in_turns(us, them)
    return table


def _fit_time(run: Run, estimator: Any, data: tuple[Any, Any]) -> float:
    return run.time(lambda: estimator.fit(*data))[0]


def _fitting(run: Run, rows: int) -> Table:
    table = Table(
        "Fitting sparse tables",
        f"{rows:,} rows with up to {VALUES} values each, on one thread, in turns with the peer: "
        "scikit-learn's forests, and 100 rounds of LightGBM at its defaults.",
        {"dt": "seconds", "ratio": "ratio"},
    )
    for columns, trees in SHAPES[: 1 if run.quick else None]:
        forest = {"n_estimators": trees, "random_state": SEED}
        plain = {"max_iter": 100, "max_features": 1.0, "l2_regularization": 0}
        jobs: list[tuple[str, dict[str, Any], str, str, dict[str, Any]]] = [
            (
                "RandomForestClassifier",
                forest,
                "sklearn.ensemble",
                "RandomForestClassifier",
                forest,
            ),
            ("ExtraTreesClassifier", forest, "sklearn.ensemble", "ExtraTreesClassifier", forest),
            (
                "HistGradientBoostingClassifier",
                plain,
                "lightgbm",
                "LGBMClassifier",
                {"verbose": -1},
            ),
        ]
        for name, settings, module, peer, theirs in jobs:
            with table.row(f"{columns:,} columns, {name}") as row:
                estimators = [
                    getattr(peers.optional("dt_trees"), name)(n_jobs=1, **settings),
                    getattr(peers.optional(module), peer)(n_jobs=1, **theirs),
                ]
                data = _words(rows, columns)
                us, them = (partial(_fit_time, estimator=it, data=data) for it in estimators)
                row["dt"], row["ratio"] = run.in_turns(us, them)
    return table
