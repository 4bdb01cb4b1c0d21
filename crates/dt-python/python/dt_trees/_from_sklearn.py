"""scikit-learn's trees, forests and boosting, as the arrays that the extension module imports."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn import dummy, ensemble, tree
from sklearn.base import is_classifier

from ._columns import is_gap, level_of
from ._native import Model, import_arrays
from ._target import labels_of

_TREES = (tree.DecisionTreeClassifier, tree.DecisionTreeRegressor)
_FORESTS = (
    ensemble.RandomForestClassifier,
    ensemble.RandomForestRegressor,
    ensemble.ExtraTreesClassifier,
    ensemble.ExtraTreesRegressor,
)
_EXACT = (ensemble.GradientBoostingClassifier, ensemble.GradientBoostingRegressor)
_BINNED = (ensemble.HistGradientBoostingClassifier, ensemble.HistGradientBoostingRegressor)
KINDS = (*_TREES, *_FORESTS, *_EXACT, *_BINNED)

_LINKS = {
    "IdentityLink": "identity",
    "LogLink": "exp",
    "LogitLink": "logistic",
    "HalfLogitLink": "logistic",
    "MultinomialLogit": "softmax",
}


class Arrays(NamedTuple):
    """One tree, with an entry for each node."""

    score: int
    links: NDArray[np.int64]
    """The two children, which are -1 in a leaf, the column, and 1 if missing values go left."""
    thresholds: NDArray[np.float64]
    weights: NDArray[np.float64]
    measures: NDArray[np.float64]
    """The impurity, or in boosting the gain."""
    values: NDArray[np.float64]
    subsets: dict[int, list[int]]
    """By node, the codes of the categories that go left."""


class Head(NamedTuple):
    """The rest of a model."""

    columns: Sequence[tuple[str, list[str] | None]]
    """Each one's name, and any categories."""
    targets: Sequence[Sequence[int | str]]
    is_single: bool
    """Whether `X` is rounded to 32 bits."""
    rows: int | None
    is_forest: bool
    boosting: tuple[str, list[float], float] | None
    """The link, the start, and a factor on the scores."""
    settings: dict[str, str]


def from_sklearn(estimator: Any) -> Model:
    """Import a fitted estimator of one of the `KINDS`."""
    names = list(getattr(estimator, "feature_names_in_", [""] * estimator.n_features_in_))
    outputs = getattr(estimator, "n_outputs_", 1)
    targets: list[Any] = [()] * outputs
    if is_classifier(estimator):
        targets = list(map(labels_of, estimator.classes_ if outputs > 1 else [estimator.classes_]))
    categories: list[Any] = [None] * len(names)
    start = None
    if isinstance(estimator, _BINNED):
        trees, start = _binned(estimator, categories), estimator._baseline_prediction.ravel()
    elif isinstance(estimator, _EXACT):
        trees, start = _exact(estimator), _start(estimator)
    else:
        trees = [
            _averaged(it.tree_, targets) for it in getattr(estimator, "estimators_", [estimator])
        ]

    boosting, settings = None, {}
    if start is not None:
        link = type(estimator._loss.link).__name__
        boosting = _LINKS[link], start.tolist(), 2.0 if link == "HalfLogitLink" else 1.0
        settings = {"loss": estimator.loss} if estimator.loss in ("poisson", "gamma") else {}
    head = Head(
        columns=list(zip(names, categories, strict=True)),
        targets=targets,
        is_single=not isinstance(estimator, _BINNED),
        rows=int(total) if (total := trees[0].weights[0]) % 1 == 0 else None,
        is_forest=isinstance(estimator, _FORESTS),
        boosting=boosting,
        settings=settings,
    )
    return import_arrays(head, trees)


def _averaged(nodes: Any, targets: Sequence[Sequence[Any]]) -> Arrays:
    fields = nodes.children_left, nodes.children_right, nodes.feature, nodes.missing_go_to_left
    values = [nodes.value[:, at, : len(labels) or 1] for at, labels in enumerate(targets)]
    numbers = (
        np.array(it) for it in (nodes.threshold, nodes.weighted_n_node_samples, nodes.impurity)
    )
    thresholds, weights, impurities = numbers
    return Arrays(
        0,
        np.column_stack(fields).astype(np.int64),
        thresholds,
        weights,
        impurities,
        np.hstack(values),
        {},
    )


def _exact(estimator: Any) -> list[Arrays]:
    trees = []
    for (_, score), each in np.ndenumerate(estimator.estimators_):
        own = _averaged(each.tree_, [()])
        errors = own.weights * own.measures
        gains = (errors - errors[own.links[:, :2]].sum(axis=1)) / own.weights[0]
        trees.append(
            own._replace(score=score, measures=gains, values=estimator.learning_rate * own.values)
        )
    return trees


def _start(estimator: Any) -> NDArray[np.float64]:
    init = estimator.init_
    is_constant = isinstance(init, str | dummy.DummyClassifier | dummy.DummyRegressor)
    if not is_constant or getattr(init, "strategy", None) == "stratified":
        raise ValueError("a model of scikit-learn cannot be imported with an estimator as its init")
    return np.ravel(
        estimator._raw_predict_init(np.zeros((1, estimator.n_features_in_), np.float32))
    )


def _binned(estimator: Any, categories: list[Any]) -> list[Arrays]:
    """Also fills in the `categories`. Its trees number the categorical columns first."""
    order = np.arange(estimator.n_features_in_)
    if estimator.is_categorical_ is not None:
        order = np.argsort(~estimator.is_categorical_, kind="stable")
        known = estimator._preprocessor.named_transformers_["encoder"].categories_
        for column, own in zip(order, known, strict=False):
            categories[column] = [level_of(it) for it in own if not is_gap(it)]

    def arrays(score: int, predictor: Any) -> Arrays:
        nodes = predictor.nodes
        children = (
            np.where(nodes["is_leaf"], -1, nodes[it].astype(np.int64)) for it in ("left", "right")
        )
        links = np.column_stack(
            [*children, order[nodes["feature_idx"]], nodes["missing_go_to_left"]]
        )
        words = predictor.raw_left_cat_bitsets
        bits = (words[:, :, None] >> np.arange(32, dtype=np.uint32)) & 1
        subsets = {
            int(at): np.flatnonzero(bits[nodes["bitset_idx"][at]]).tolist()
            for at in np.flatnonzero(nodes["is_categorical"] & ~nodes["is_leaf"].astype(bool))
        }
        thresholds, weights, gains, values = (
            nodes[it].astype(float) for it in ("num_threshold", "count", "gain", "value")
        )
        return Arrays(score, links, thresholds, weights, gains, values[:, None], subsets)

    return [arrays(*it) for each in estimator._predictors for it in enumerate(each)]
