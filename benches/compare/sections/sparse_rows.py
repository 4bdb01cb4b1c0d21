"""A forest's predictions for sparse rows, from Python, against scikit-learn."""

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
    """one sparse row and a sparse batch from Python against scikit-learn"""
    train, test = (rows // (QUICK_FACTOR if run.quick else 1) for rows in (TRAIN_ROWS, TEST_ROWS))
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
    yield table
