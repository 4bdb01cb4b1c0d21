"""Random forests and extra trees."""

import copy
import dataclasses
import sys
import warnings
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, ClassVar, Literal, Self, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_matrix, hstack
from sklearn import ensemble as theirs
from sklearn.base import clone
from sklearn.utils.validation import validate_data

from ._arrays import as_sklearn, survey_rounding
from ._checks import count, flag
from ._class_weights import weights_times
from ._estimator import Classifier, Table, side_by_side
from ._native import Learner, Model
from ._out_of_bag import out_of_bag_attributes
from ._parameters import Settings
from ._paths import path_matrix
from ._rows import Rows
from ._settings import draw_seed, forest_settings, threads
from ._training import Training
from ._tree_parameters import TreeClassifier, TreeParameters, TreeRegressor
from ._trees import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    ExtraTreeClassifier,
    ExtraTreeRegressor,
    Tree,
)

# For numbers, and for classes.
_TREES: tuple[type[Tree], ...] = DecisionTreeRegressor, DecisionTreeClassifier
_EXTRA_TREES: tuple[type[Tree], ...] = ExtraTreeRegressor, ExtraTreeClassifier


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

    def fit(
        self,
        X: Table,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        groups: ArrayLike | None = None,
        times: ArrayLike | None = None,
    ) -> Self:
        """Grow the trees. `X` may be sparse, or have categories, dates and missing values.

        With `warm_start`, the trees of the last fit stay, and more are added up to `n_estimators`.
        Pruning holds rows back by their `groups` or `times`, if they have any.
        """
        is_warm = flag("warm_start", self.warm_start) and self.__sklearn_is_fitted__()
        if is_warm:
            validate_data(self, X, reset=False, skip_check_array=True)
        training = self._read(X, y, sample_weight, self._model.fields() if is_warm else None)
        training = training.held_back_by(groups, times)
        # Without a number to go by, added trees carry on with the seed of the others.
        seed = self._seed() if is_warm and not isinstance(self.random_state, Integral) else None
        settings = forest_settings(
            self, training, draw_seed(self.random_state) if seed is None else seed
        )
        done, trees = len(self) if is_warm else 0, settings["trees"]
        if is_warm and len(training.targets) != self.n_outputs_:
            raise ValueError(f"warm_start needs the {self.n_outputs_} targets of the last fit")
        if trees < done:
            raise ValueError(
                f"warm_start keeps {done} trees, which is more than n_estimators={trees}"
            )
        if trees == done:
            warnings.warn(f"warm_start adds no tree: the forest has its {done}", stacklevel=2)
            model = self._model
        else:
            learner, report = Learner(settings, (done, trees)), self._reporter()
            earlier = self._model if is_warm else None
            model = learner.fit_forest(training, threads(self.n_jobs), report, earlier)
            report(1.0)
        self._finish(model, settings, training, done)
        return self

    def to_sklearn(self) -> Any:
        """Return scikit-learn's own estimator with these trees, for tools that go by exact type.

        A model that it would not answer alike, such as one that splits on text, is refused.
        """
        trees = [tree.to_sklearn() for tree in self]
        for tree in trees:
            # Its forests give their trees bare arrays.
            vars(tree).pop("feature_names_in_", None)
        return as_sklearn(
            self._counterpart,
            self,
            estimators_=trees,
            estimator_=clone(trees[0]),
            n_estimators=len(trees),
        )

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

    @property
    def estimator(self) -> Tree:
        """An unfitted tree with the forest's parameters."""
        kinds = _EXTRA_TREES if self._random_thresholds else _TREES
        kind = kinds[isinstance(self, Classifier)]
        names = {field.name for field in dataclasses.fields(kind)} & vars(self).keys()
        tree = kind(**{name: getattr(self, name) for name in names - {"random_state"}})
        if isinstance(getattr(tree, "class_weight", None), str):
            tree.class_weight = "balanced"
        return tree

    @property
    def estimator_(self) -> Tree:
        """The same, once the forest is fitted."""
        self._fitted()
        return self.estimator

    @property
    def estimators_samples_(self) -> list[NDArray[np.int32]]:
        """For each tree the rows that it drew, in rising order. They are drawn again each time."""
        samples, trees = [], len(self)
        for is_drawn, seed, size, shard, weights in vars(self).get("_draws", []):
            if is_drawn:
                each = (
                    np.ones(weights)
                    if isinstance(weights, int)
                    else np.require(weights, np.float64, "A")
                )
                samples += Learner.draws(seed, size or 1.0, shard, each)
            else:
                samples += [np.arange(weights, dtype=np.int32) for _ in range(*shard)]
        if len(samples) != trees:
            raise AttributeError("estimators_samples_ needs trees that fit() grew, not loaded ones")
        return samples

    def __len__(self) -> int:
        return self._fitted().trees()

    def __bool__(self) -> bool:
        return True

    def __getitem__(self, index: Any) -> Any:
        return self.estimators_[index]

    def __iter__(self) -> Iterator[Tree]:
        return iter(self.estimators_)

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

    def _finish(self, model: Model, settings: Settings, training: Training, kept: int = 0) -> None:
        """Become fitted with a forest, whose first trees may be `kept` ones."""
        scores: dict[str, Any] = {}
        if self.oob_score:
            model, each = Learner(settings).out_of_bag(model, training, threads(self.n_jobs))
            scores = out_of_bag_attributes(each, training, self.oob_score)
            if model.oob_score() is None:
                # The rows that no tree left out hold too much of the weight to do without.
                scores["oob_score_"] = np.nan
        draws = vars(self).get("_draws", []) if kept else []
        rounding = survey_rounding(model, training)
        if kept:
            self._adopt(
                model, getattr(self, "classes_", None), is_named=hasattr(self, "feature_names_in_")
            )
        else:
            self._adopt(model, training.classes(), is_named=training.is_named)
        for name, value in scores.items():
            setattr(self, name, value)
        self._rounding = rounding

        # What repeats the draws of each fit, as plain data. Equal weights need only their number.
        is_drawn, factors = settings["bootstrap"] != "none", self._model.class_weights()
        is_weighted = is_drawn and (factors or training.weights is not None)
        weights = (
            weights_times(training, training.target, factors).copy()
            if is_weighted
            else training.shape[0]
        )
        # From a table of counts, a tree draws more than there are rows.
        size = settings["sample_rows"] or float(self._model.settings().get("sample_fraction", 1))
        own = is_drawn, settings["seed"], size, (kept, settings["trees"]), weights
        self._draws: list[tuple[Any, ...]] = [*draws, own] if kept < settings["trees"] else draws

    def _adopt(self, model: Model, classes: Any, *, is_named: bool) -> None:
        super()._adopt(model, classes, is_named=is_named)
        self._draws, self._rounding = [], None

    def _seed(self) -> int | None:
        return self._model.settings().get("seed")

    def _tree(self, index: int) -> Tree:
        model, removed = self._fitted().tree(index)
        tree, seed = self.estimator, self._seed()
        tree.random_state = None if seed is None else Learner.seed_of_tree(seed, index)
        is_named = hasattr(self, "feature_names_in_")
        tree._adopt(model, getattr(self, "classes_", None), is_named=is_named)
        # shap reads a forest by its trees, which must then refuse what the forest would.
        tree._is_plain, tree._rounding = self._model.is_plain(), vars(self).get("_rounding")
        amounts = np.zeros(self.n_features_in_)
        for column, amount in removed:
            amounts[column] += max(amount, 0.0)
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

        The forest must have been fitted with `keep_targets=True`. Several targets get axis 1.
        """
        model, wanted = self._fitted(), np.asarray(quantiles, np.float64)
        if "keep_targets" not in model.settings():
            raise ValueError("predict_quantiles needs a forest fitted with keep_targets=True")

        def ask(model: Model, rows: Rows, jobs: int) -> list[NDArray[np.float64]]:
            each = (
                it.predict_quantiles(rows, jobs, wanted.ravel().tolist()) for it in model.targets()
            )
            return [found.reshape(len(found), *wanted.shape) for found in each]

        found: NDArray[np.float64] = self._ask(ask, X, side_by_side)
        return found


@dataclass(eq=False, repr=False, kw_only=True)
class RandomForestClassifier(TreeClassifier, Forest, counterpart=theirs.RandomForestClassifier):
    """A random forest for classes, with the parameters of scikit-learn's.

    It adds the same ones as `DecisionTreeClassifier`, but its trees are pruned only if `prune` or
    `ccp_alpha` says so.
    """

    max_features: int | float | Literal["sqrt", "log2"] | None = "sqrt"


@dataclass(eq=False, repr=False, kw_only=True)
class RandomForestRegressor(ForestRegressor, counterpart=theirs.RandomForestRegressor):
    """A random forest for numbers, with the parameters of scikit-learn's.

    It adds the same ones as `DecisionTreeRegressor`, and `keep_targets` for `predict_quantiles`.
    """


@dataclass(eq=False, repr=False, kw_only=True)
class ExtraTreesClassifier(TreeClassifier, Forest, counterpart=theirs.ExtraTreesClassifier):
    """Extremely randomised trees for classes: one random split is tried in each drawn column.

    The parameters are those of `RandomForestClassifier`, with no bootstrap by default.
    """

    _random_thresholds: ClassVar[bool] = True

    max_features: int | float | Literal["sqrt", "log2"] | None = "sqrt"
    bootstrap: bool = False


@dataclass(eq=False, repr=False, kw_only=True)
class ExtraTreesRegressor(ForestRegressor, counterpart=theirs.ExtraTreesRegressor):
    """Extremely randomised trees for numbers: one random split is tried in each drawn column.

    The parameters are those of `RandomForestRegressor`, with no bootstrap by default.
    """

    _random_thresholds: ClassVar[bool] = True

    bootstrap: bool = False
