"""Random forests and extra trees."""

import copy
import dataclasses
import sys
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, ClassVar, Literal, Self, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_matrix, hstack
from sklearn.metrics import accuracy_score, r2_score

from ._estimator import Classifier, Table
from ._native import Learner, Model
from ._paths import path_matrix
from ._settings import (
    ForestSettings,
    TreeSettings,
    count,
    draw_seed,
    forest_settings,
    threads,
    tree_settings,
)
from ._training import Training
from ._tree_parameters import TreeClassifier, TreeParameters, TreeRegressor
from ._trees import DecisionTreeClassifier, DecisionTreeRegressor, Tree


@dataclass(eq=False, repr=False, kw_only=True)
class Forest(TreeParameters):
    """A forest of either kind and task."""

    _random_thresholds: ClassVar[bool] = False

    n_estimators: int = field(default=100, kw_only=False)
    bootstrap: bool = True
    max_samples: int | float | None = None
    oob_score: bool | Callable[[Any, Any], float] = False
    verbose: int = 0
    warm_start: bool = False

    def fit(self, X: Table, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Grow the trees. `X` may have text, categories, dates and gaps."""
        training = self._read(X, y, sample_weight)
        learner = Learner(*self._settings(training, draw_seed(self.random_state)))
        report = self._reporter()
        model = learner.fit(training, threads(self.n_jobs), report)
        report(1.0)
        self._finish(model, learner, training)
        return self

    def apply(self, X: Table) -> NDArray[np.intp]:
        """Return, by row and tree, the node where the row ends."""
        return self._fitted().apply(*self._input(X)).T

    def decision_path(self, X: Table) -> tuple[csr_matrix, NDArray[np.intp]]:
        """Return the trees' decision paths side by side, and the column where each starts."""
        ends, parents = self.apply(X).T, self._model.parents()
        paths = hstack(list(map(path_matrix, ends, parents)), format="csr")
        return paths, np.cumsum([0, *map(len, parents)])

    @property
    def estimators_(self) -> Sequence[Tree]:
        """The trees, each made into a fitted estimator when it is asked for."""
        self._fitted()
        return _Trees(self)

    def _settings(self, training: Training, seed: int) -> tuple[TreeSettings, ForestSettings]:
        tree = tree_settings(self, training, random=self._random_thresholds, seed=seed)
        # Left unset, this would be the learner's default for forests and not every column.
        tree = tree._replace(max_features=tree.max_features or training.shape[1])
        return tree, forest_settings(self, training, tree)

    def _reporter(self) -> Callable[[float], None]:
        """Return a function that is told the share that is done, and prints it if verbose."""
        verbose, shown = count("verbose", self.verbose, 0), 0

        def report(done: float) -> None:
            nonlocal shown
            trees = round(done * self.n_estimators)
            if verbose and trees > shown:
                shown = trees
                print(f"{type(self).__name__}: {trees}/{self.n_estimators} trees", file=sys.stderr)

        return report

    def _finish(self, model: Model, learner: Learner, training: Training) -> None:
        """Become fitted with a forest that `learner` grew, here or in shards."""
        scores: dict[str, Any] = {}
        if self.oob_score:
            model, answers = learner.out_of_bag(model, training, threads(self.n_jobs))
            scores = self._out_of_bag_scores(answers, training)
        self._adopt(model, training.target.classes, is_named=training.is_named)
        for name, value in scores.items():
            setattr(self, name, value)

    def _out_of_bag_scores(self, answers: NDArray[np.float64], training: Training) -> Any:
        known = ~np.isnan(answers[:, 0])
        if not known.all():
            warnings.warn(
                f"{np.count_nonzero(~known)} rows were drawn by every tree and are left out of "
                "oob_score_; more trees would score them too",
                stacklevel=4,
            )
        if training.target.classes is None:
            name, metric, answers = "oob_prediction_", r2_score, answers[:, 0]
            predicted = answers[known]
        else:
            name, metric = "oob_decision_function_", accuracy_score
            predicted = answers[known].argmax(axis=1)
        metric = self.oob_score if callable(self.oob_score) else metric
        score = metric(training.target.values[known], predicted) if known.any() else np.nan
        return {name: answers, "oob_score_": score}

    def _tree(self, index: int) -> Tree:
        model, removed = self._model.tree(index)
        kind = DecisionTreeClassifier if isinstance(self, Classifier) else DecisionTreeRegressor
        names = {field.name for field in dataclasses.fields(kind)} & vars(self).keys()
        tree = kind(**{name: getattr(self, name) for name in names - {"random_state"}})
        tree.splitter = "random" if self._random_thresholds else "best"
        is_named = hasattr(self, "feature_names_in_")
        tree._adopt(model, getattr(self, "classes_", None), is_named=is_named)
        amounts = np.zeros(self.n_features_in_)
        for column, amount in removed:
            amounts[column] = max(amount, 0.0)
        tree._importances = amounts / (amounts.sum() or 1.0)
        return tree


class _Trees(Sequence[Tree]):
    """A forest's trees. Each takes more memory alone than in the forest, so none is kept."""

    def __init__(self, forest: Forest) -> None:
        # A shallow copy keeps these trees if the forest is fitted again.
        self._forest = copy.copy(forest)

    def __len__(self) -> int:
        return self._forest._model.trees()

    @overload
    def __getitem__(self, index: int) -> Tree: ...
    @overload
    def __getitem__(self, index: slice) -> list[Tree]: ...
    def __getitem__(self, index: int | slice) -> Tree | list[Tree]:
        chosen = range(len(self))[index]
        tree = self._forest._tree
        return tree(chosen) if isinstance(chosen, int) else list(map(tree, chosen))


@dataclass(eq=False, repr=False, kw_only=True)
class ForestRegressor(TreeRegressor, Forest):
    """A forest of either kind, for numbers."""

    max_features: int | float | Literal["sqrt", "log2"] | None = 1.0
    keep_targets: bool = False

    def predict_quantiles(self, X: Table, quantiles: ArrayLike) -> NDArray[np.float64]:
        """Return, by row and quantile, where the target falls; [0.05, 0.95] bound a 90% interval.

        The forest must have been fitted with `keep_targets=True`.
        """
        model, wanted = self._fitted(), np.asarray(quantiles, np.float64)
        if "keep_targets" not in model.settings():
            raise ValueError("predict_quantiles needs a forest fitted with keep_targets=True")
        found = model.predict_quantiles(*self._input(X), wanted.ravel().tolist())
        return found.reshape(len(found), *wanted.shape)


@dataclass(eq=False, repr=False, kw_only=True)
class RandomForestClassifier(TreeClassifier, Forest):
    """A random forest for classes, with the parameters of scikit-learn's.

    It adds the same ones as `DecisionTreeClassifier`, but its trees are pruned only if `prune` or
    `ccp_alpha` says so.
    """

    max_features: int | float | Literal["sqrt", "log2"] | None = "sqrt"


@dataclass(eq=False, repr=False, kw_only=True)
class RandomForestRegressor(ForestRegressor):
    """A random forest for numbers, with the parameters of scikit-learn's.

    It adds the same ones as `DecisionTreeRegressor`, and `keep_targets` for `predict_quantiles`.
    """


@dataclass(eq=False, repr=False, kw_only=True)
class ExtraTreesClassifier(TreeClassifier, Forest):
    """Extremely randomised trees for classes: one random split is tried in each drawn column.

    The parameters are those of `RandomForestClassifier`, with no bootstrap by default.
    """

    _random_thresholds: ClassVar[bool] = True

    max_features: int | float | Literal["sqrt", "log2"] | None = "sqrt"
    bootstrap: bool = False


@dataclass(eq=False, repr=False, kw_only=True)
class ExtraTreesRegressor(ForestRegressor):
    """Extremely randomised trees for numbers: one random split is tried in each drawn column.

    The parameters are those of `RandomForestRegressor`, with no bootstrap by default.
    """

    _random_thresholds: ClassVar[bool] = True

    bootstrap: bool = False
