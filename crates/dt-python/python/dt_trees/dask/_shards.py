"""One table, with its forest's trees spread over the workers."""

from concurrent.futures import CancelledError
from itertools import pairwise
from typing import Any, TypeVar

from dask.base import is_dask_collection
from distributed import Client, Future, as_completed, get_client
from distributed.comm.core import CommClosedError
from numpy.typing import ArrayLike

from .._boosting import Boosting
from .._checks import count
from .._estimator import Table
from .._forests import Forest
from .._native import Learner, Model
from .._parameters import Settings
from .._settings import draw_seed, forest_settings, threads
from .._training import Training

AnyForest = TypeVar("AnyForest", bound=Forest)
Shard = tuple[int, int]

# Every shard ranks the columns anew, but with more of them a slow or lost one costs less.
_SHARDS_PER_THREAD = 2
# How often the table is sent before a cluster that keeps losing every copy is given up on.
_SENDINGS = 3


def fit(
    forest: AnyForest,
    X: Table,
    y: ArrayLike,
    sample_weight: ArrayLike | None = None,
    *,
    client: Client | None = None,
    shards: int | None = None,
) -> AnyForest:
    """Fit `forest` on a cluster, to the same bits as `forest.fit(X, y, sample_weight)`.

    The table is sent to each worker once. The trees are grown in `shards` tasks, by default two
    for each thread of the cluster, and each task uses `forest.n_jobs` threads. `client` defaults
    to the current one. Returns `forest`.
    """
    check_forest(forest)
    if any(map(is_dask_collection, (X, y, sample_weight))):
        raise TypeError("fit takes a table in memory: compute it first, or use fit_partitions")
    cluster: Any = client or get_client()
    training = forest._read(X, y, sample_weight)
    settings = forest_settings(forest, training, draw_seed(forest.random_state))
    # Bad settings are refused here, before anything is sent.
    Learner(settings)
    trees, report = settings["trees"], forest._reporter()
    threads(forest.n_jobs)
    if shards is None:
        shards = _SHARDS_PER_THREAD * max(sum(cluster.nthreads().values()), 1)
    shards = min(count("shards", shards, 1), trees)
    wanted = list(pairwise(trees * index // shards for index in range(shards + 1)))

    grown: dict[Shard, Model] = {}
    # Dask reruns a lost task, but cancels it if every copy of scattered data is gone.
    for sending in range(1, _SENDINGS + 1):
        sent: list[Future[Any]] = []
        tasks: dict[Future[Any], Shard] = {}
        try:
            sent = cluster.scatter([_Parcel(training, settings)], broadcast=True, hash=False)
            tasks = {
                cluster.submit(_grow, *sent, shard, forest.n_jobs): shard
                for shard in wanted
                if shard not in grown
            }
            for task in as_completed(tasks, loop=cluster.loop):  # type: ignore[no-untyped-call]
                grown[tasks[task]] = task.result()
                report(sum(end - first for first, end in grown) / trees)
            break
        except (CancelledError, CommClosedError):  # The second, if a worker dies as it receives.
            if sending == _SENDINGS:
                raise
        finally:
            cluster.cancel([*sent, *tasks])
    forest._finish(Model.merge(list(grown.values())), settings, training)
    return forest


def check_forest(forest: object) -> None:
    """Refuse what has no trees to spread."""
    if not isinstance(forest, Forest):
        kind = type(forest)
        hint = "; fit_partitions also takes boosting" if isinstance(forest, Boosting) else ""
        name = f"{kind.__module__}.{kind.__name__}"
        raise TypeError(f"a forest of dt_trees is needed, not {name}{hint}")
    if forest.warm_start:
        raise ValueError("warm_start does not work on a cluster: use forest.fit")


class _Parcel:
    """What every shard needs. Dask would take tuples apart, but sends an object whole."""

    def __init__(self, training: Training, settings: Settings) -> None:
        self.training = training
        self.settings = settings

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Dask may rebuild an array wherever its bytes lay in a message.
        self.training = state["training"].aligned()
        self.settings = state["settings"]


def _grow(parcel: _Parcel, shard: Shard, n_jobs: int | None) -> Model:
    return Learner(parcel.settings, shard).fit_forest(parcel.training, threads(n_jobs))
