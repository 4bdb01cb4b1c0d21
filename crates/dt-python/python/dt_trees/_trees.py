"""Single trees."""

import math
from dataclasses import dataclass
from typing import Any, Literal, Self, TypedDict, Unpack
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import ArrayLike, NDArray
from scipy.sparse import csr_matrix
from sklearn import tree as theirs
from sklearn.utils import Bunch

from ._arrays import as_sklearn, sklearn_tree, survey_rounding
from ._checks import choice
from ._estimator import Names, Table
from ._native import Learner, Model
from ._parameters import Settings
from ._paths import path_matrix
from ._settings import draw_seed, threads, tree_settings
from ._training import Training
from ._tree_parameters import TreeClassifier, TreeParameters, TreeRegressor

# `tree_` is often read in a loop. Kept here, it goes with its model and stays out of pickles.
_ARRAYS: WeakKeyDictionary[Model, Any] = WeakKeyDictionary()


class ViewOptions(TypedDict, total=False):
    """What `to_text` and the other views of a tree take."""

    max_depth: int | None
    feature_names: Names
    class_names: Names
    of_class: Any
    title: str | None


@dataclass(eq=False, repr=False, kw_only=True)
class Tree(TreeParameters):
    """One tree, of either task."""

    splitter: Literal["best", "random"] = "best"
    lookahead: bool = False

    def fit(
        self,
        X: Table,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        groups: ArrayLike | None = None,
        times: ArrayLike | None = None,
    ) -> Self:
        """Grow and prune the tree. `X` may be sparse, or have text, dates and missing values.

        Pruning holds rows back by their `groups` or `times`, if they have any.
        """
        training = self._read(X, y, sample_weight).held_back_by(groups, times)
        model, rows = Learner(self._settings(training)).fit_tree(training, threads(self.n_jobs))
        rounding = survey_rounding(model, training)
        self._adopt(model, training.classes(), is_named=training.is_named)
        self._rows_in_nodes, self._rounding = rows, rounding
        return self

    def cost_complexity_pruning_path(
        self, X: Table, y: ArrayLike, sample_weight: ArrayLike | None = None
    ) -> Bunch:
        """Grow an unpruned tree, and return its `ccp_alphas` and the `impurities` they leave."""
        training = self._read(X, y, sample_weight)
        learner = Learner(self._settings(training) | {"prune": "none", "alpha": None})
        alphas, impurities = learner.fit_tree(training, threads(self.n_jobs))[0].pruning_path()
        return Bunch(ccp_alphas=np.array(alphas), impurities=np.array(impurities))

    def apply(self, X: Table) -> NDArray[np.intp]:
        """Return the node where each row ends. Nodes are numbered depth-first from 0."""
        return self._fitted().apply(*self._input(X)).ravel()

    def decision_path(self, X: Table) -> csr_matrix:
        """Return a sparse matrix of rows by nodes, with a 1 where the row passes the node."""
        return path_matrix(self.apply(X), self._model.parents()[0])

    def get_depth(self) -> int:
        """Return the depth of the deepest leaf; the root is at 0."""
        return self._fitted().depth()

    def get_n_leaves(self) -> int:
        """Return the number of leaves."""
        return self._fitted().leaves()

    def to_text(self, **options: Unpack[ViewOptions]) -> str:
        """Return an indented line for each node.

        Like the other views, it takes `max_depth`, `feature_names`, `class_names` and a `title`.
        With `of_class`, one of `classes_`, every node shows that class's share.
        """
        return self._view("text", **options)

    def to_rules(self, **options: Unpack[ViewOptions]) -> str:
        """Return a rule for each leaf; with `of_class`, from its highest share to its lowest."""
        return self._view("rules", **options)

    def to_svg(self, **options: Unpack[ViewOptions]) -> str:
        """Return a picture, by default as deep as can be read on a screen."""
        return self._view("svg", **options)

    def to_dot(self, **options: Unpack[ViewOptions]) -> str:
        """Return the picture in Graphviz's language."""
        return self._view("dot", **options)

    def to_sklearn(self) -> Any:
        """Return scikit-learn's own estimator with this tree, for tools that go by exact type.

        A model that it would not answer alike, such as one that splits on text, is refused.
        """
        return as_sklearn(self._counterpart, self, tree_=sklearn_tree(self))

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """Each column's share of the impurity that the splits removed."""
        model = self._fitted()
        # A forest's tree has lost its impurities, and is given its importances instead.
        return model.importances() if self._importances is None else self._importances.copy()

    @property
    def tree_(self) -> Any:
        """The tree as scikit-learn's arrays. They are a copy, so editing them changes nothing."""
        if self._fitted() not in _ARRAYS:
            _ARRAYS[self._model] = sklearn_tree(self)
        return _ARRAYS[self._model]

    def _view(
        self,
        form: str,
        *,
        max_depth: int | None = None,
        feature_names: Names = None,
        class_names: Names = None,
        of_class: Any = None,
        title: str | None = None,
    ) -> str:
        model = Model.of_targets(self._named(feature_names, class_names))
        return model.view(form, self._shown(max_depth, of_class, title))

    def _repr_mimebundle_(self, **options: Any) -> Any:
        if not self.__sklearn_is_fitted__():
            return super()._repr_mimebundle_(**options)
        # Without HTML here, a notebook would fall back on scikit-learn's diagram and prefer it.
        svg = self.to_svg()
        html = f'<div style="overflow-x: auto">{svg}</div>'
        return {"text/plain": repr(self), "image/svg+xml": svg, "text/html": html}

    def _settings(self, training: Training) -> Settings:
        random = choice("splitter", self.splitter, ("best", "random")) == "random"
        return tree_settings(self, training, random=random, seed=draw_seed(self.random_state))

    def _adopt(self, model: Model, classes: Any, *, is_named: bool) -> None:
        super()._adopt(model, classes, is_named=is_named)
        self._importances: NDArray[np.float64] | None = None
        self._is_plain = self._model.is_plain()
        self.max_features_ = searched_columns(self._model) or self.n_features_in_
        self.ccp_alpha_ = self._model.alpha() or 0.0


@dataclass(eq=False, repr=False, kw_only=True)
class DecisionTreeClassifier(TreeClassifier, Tree, counterpart=theirs.DecisionTreeClassifier):
    """A decision tree for classes, with the parameters of scikit-learn's and a few more.

    Parameters
    ----------
    algorithm : {"cart", "id3", "c45"}, default="cart"
        Under ID3 and C4.5, `criterion` and `min_samples_leaf` at their defaults mean the
        algorithm's own: entropy for ID3, and gain ratio with leaves of 2 for C4.5.
    lookahead : bool, default=False
        Grows the tree as a whole, in place of one best split at a time. It needs a `max_depth`
        of at most 6, or `max_leaf_nodes` of at most 64.
    prune : str, default=None
        "cost-complexity" (at `ccp_alpha` if that is set, else cross-validated),
        "cost-complexity-1se", "reduced-error", "error-based" or "none". By default C4.5 is
        pruned error-based, and the others only by `ccp_alpha`.
    prune_score : {"brier", "accuracy"}, default="brier"
        What cross-validation chooses the pruned tree by.
    shrink : float, default=0.0
        Pulls each node's prediction toward its ancestors'. The step from a node of n rows to
        its children is scaled by n / (n + shrink).
    level_charge : float, default=None
        The penalty on a split on a column of more than 64 categories, as a multiple of the gain
        that chance would give it. None is 1.25, and 0 charges nothing.
    calendar : bool, default=True
        Whether to test each date's weekday, month, day of the month and time of day too.
    n_jobs : int, default=None
        The number of threads: None is one unless `joblib.parallel_config` sets it, and -1 every
        core. It never changes the result.
    """


@dataclass(eq=False, repr=False, kw_only=True)
class DecisionTreeRegressor(TreeRegressor, Tree, counterpart=theirs.DecisionTreeRegressor):
    """A decision tree for numbers, with the parameters of scikit-learn's and a few more.

    `lookahead`, `prune`, `shrink`, `level_charge`, `calendar` and `n_jobs` are as in
    `DecisionTreeClassifier`. Error-based pruning is for classes only, as is every
    `algorithm` but "cart".
    """


@dataclass(eq=False, repr=False, kw_only=True)
class ExtraTreeClassifier(DecisionTreeClassifier, counterpart=theirs.ExtraTreeClassifier):
    """A `DecisionTreeClassifier` that by default tries a random split in each of a few columns."""

    splitter: Literal["best", "random"] = "random"
    max_features: int | float | Literal["sqrt", "log2"] | None = "sqrt"


@dataclass(eq=False, repr=False, kw_only=True)
class ExtraTreeRegressor(DecisionTreeRegressor, counterpart=theirs.ExtraTreeRegressor):
    """A `DecisionTreeRegressor` that by default tries one random split in each column."""

    splitter: Literal["best", "random"] = "random"
    max_features: int | float | Literal["sqrt", "log2"] | None = 1.0


def searched_columns(model: Model) -> int | None:
    """Return how many columns each node searched, or None if that was not limited."""
    rule, columns = model.settings().get("max_features", "all"), model.n_columns()
    named = {"sqrt": math.ceil(math.sqrt(columns)), "third": math.ceil(columns / 3)}
    return rule if isinstance(rule, int) else named.get(rule)
