"""Gradient boosting."""

import sys
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, Literal, NamedTuple, Self, TypeAlias

import numpy as np
import sklearn.ensemble
from numpy.typing import ArrayLike, NDArray
from sklearn.metrics import accuracy_score, r2_score
from sklearn.utils.validation import validate_data

from ._boost_settings import boost_settings, categorical_fields, read_rounds, scoring_of
from ._checks import count, flag
from ._estimator import Classifier, Estimator, Names, Regressor, Table
from ._hooks import METRICS, Callback, LossFunction, read_hooks
from ._native import Learner, Model, Stages
from ._offsets import WithOffset, add_offset, is_apart_from_x, read_with_offset, with_offset
from ._rows import Rows, as_library_reads, as_table, column_names
from ._settings import draw_seed, threads
from ._shap import ShapValues, explanation, pass_for, predictors
from ._training import Training

Offset: TypeAlias = ArrayLike | str | None
"""What is added to each row's raw score, or the name of the column of `X` that holds it."""

Auto: TypeAlias = Literal["auto"]
"""Leaves a parameter to the learner, whose defaults are those of `dt train --boost`."""


class Validation(NamedTuple):
    """The arguments of `fit` that end in `_val`."""

    X: Table | None
    y: ArrayLike | None
    weights: ArrayLike | None
    offset: ArrayLike | None


@dataclass(eq=False, repr=False, kw_only=True)
class Boosting(Estimator):
    """A boosted model, of either task."""

    loss: Any
    learning_rate: float | Auto = "auto"
    max_iter: int | Auto = "auto"
    max_leaf_nodes: int | Auto | None = "auto"
    min_samples_leaf: int | Auto = "auto"
    l2_regularization: float | Auto = "auto"
    max_features: int | float | Literal["sqrt", "log2"] | Auto | None = "auto"
    max_bins: int | Auto | None = "auto"
    subsample: float | Auto = "auto"
    splitter: Literal["best", "random"] | Auto = "auto"
    thresholds: int | Literal["all"] | Auto = "auto"
    shrink: float | Auto = "auto"
    recipes: int | Auto = "auto"
    statistics: bool = True
    crosses: bool = True
    vector_leaves: bool = False
    categorical_features: ArrayLike | Literal["from_dtype"] | None = "from_dtype"
    interaction_cst: Literal["pairwise", "no_interactions"] | Sequence[Collection[Any]] | None = (
        None
    )
    warm_start: bool = False
    early_stopping: bool | Auto = "auto"
    validation_fraction: int | float | Auto = "auto"
    scoring: str | Callable[..., float] | None = "loss"
    n_iter_no_change: int | Auto = "auto"
    tol: float | Auto = "auto"
    verbose: int = 0
    random_state: int | np.random.RandomState | None = 0

    def fit(
        self,
        X: Table,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        offset: Offset = None,
        groups: ArrayLike | None = None,
        times: ArrayLike | None = None,
        X_val: Table | None = None,
        y_val: ArrayLike | None = None,
        sample_weight_val: ArrayLike | None = None,
        offset_val: ArrayLike | None = None,
        callback: Callback | None = None,
    ) -> Self:
        """Run the rounds. `X` may have categories, dates and missing values.

        An `offset` is added to each row's raw score, and the predictions then need one too. It may
        be the name of a column of `X`, which is then not learned from.

        `X_val` is not trained on. It gives `validation_score_`, which early stopping goes by.
        Without it, rows are held back by their `groups` or `times`, if they have any.

        `callback(round, loss)` follows each round, and may return True to make it the last.
        """
        is_warm = flag("warm_start", self.warm_start) and self.__sklearn_is_fitted__()
        earlier = self._model if is_warm else None
        if earlier:
            as_table(X)
            validate_data(self, X, reset=False, skip_check_array=True)
            if is_apart_from_x(offset) != (self.n_features_in_ < earlier.n_columns()):
                raise ValueError("with warm_start, offset must be given as it was in the last fit")
            fields: Any = earlier.fields()[: self.n_features_in_]
        else:
            fields = categorical_fields(self.categorical_features, X)
        training = self._read(X, y, sample_weight, fields).held_back_by(groups, times)
        given = Validation(X_val, y_val, sample_weight_val, offset_val)
        return self._fit(X, training, offset, given, callback, earlier=earlier)

    def _fit(
        self,
        X: Table,
        training: Training,
        offset: Offset,
        given: Validation,
        callback: Callback | None,
        *,
        earlier: Model | None = None,
        cluster: object = None,
    ) -> Self:
        """Fit the rows that were read of `X`, which are a sample if a `cluster` has the rest."""
        done, is_apart = self.n_iter_ if earlier else 0, is_apart_from_x(offset)
        if training.further:
            raise ValueError(
                f"boosting takes one target, and y has {len(training.targets)} columns: "
                "wrap the estimator in MultiOutputClassifier or MultiOutputRegressor"
            )
        validation = self._read_validation(training, given.X, given.y, given.weights)
        if (given.offset is not None) != (is_apart and validation is not None):
            raise ValueError("offset_val is for X_val, and is needed just where offset is an array")
        rounds = read_rounds(self, training.shape[0], has_validation=bool(validation), done=done)
        settings = boost_settings(self, X, training, rounds, done=done, seed=self._seed(earlier))
        if rounds.most == done:
            return self

        training, settings["offset"] = add_offset(training, offset)
        validation = validation and add_offset(validation, given.offset)[0]
        classes = getattr(self, "classes_", None) if earlier else training.target.classes
        is_named = hasattr(self, "feature_names_in_") if earlier else training.is_named
        scoring = scoring_of(self) if rounds.stops_early else "loss"
        hooks = read_hooks(self.loss, None if scoring in METRICS else scoring, callback, classes)
        hooks = hooks._replace(cluster=cluster)
        held_back, report = (validation, rounds.validation_fraction), self._reporter()
        work = threads(self.n_jobs), report
        model = Learner(settings).fit_boosted(training, held_back, earlier, hooks, work)
        report(1.0)
        self._adopt(model, classes, is_named=is_named, is_apart=is_apart)
        return self

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """Each column's share of the gains of the splits."""
        return self._fitted().importances()[: self.n_features_in_]

    def shap_values(self, X: Table, *, offset: Offset = None) -> Any:
        """Divide each score among the columns, by exact path-dependent TreeSHAP.

        They add up to a classifier's `decision_function`, which has an axis of classes only if
        there are more than two. For a regressor they add up to the prediction, or under the
        Poisson, gamma and Tweedie losses to its logarithm. Several quantiles have an axis too.
        """

        def of_target(model: Model, rows: Rows, jobs: int) -> ShapValues:
            values, each = model.shap(rows, jobs)
            base = np.array(each)
            for place in self._places_of(offset):
                values, base = np.delete(values, place, axis=1), base + values[:, place]
            if len(each) > 1:
                return ShapValues(values, base)
            return ShapValues(values[:, :, 0], base[:, 0] if base.ndim > 1 else each[0])

        return self._of_each(of_target, with_offset(X, offset))

    def shap_interaction_values(self, X: Table, *, offset: Offset = None) -> Any:
        """Divide each score among the pairs of columns, as in `DecisionTreeClassifier`."""

        def of_target(model: Model, rows: Rows, jobs: int) -> NDArray[np.float64]:
            values = model.shap_interactions(rows, jobs)
            for place in self._places_of(offset):
                values = np.delete(np.delete(values, place, axis=1), place, axis=2)
            return values if values.shape[-1] > 1 else values[..., 0]

        return self._of_each(of_target, with_offset(X, offset))

    def explain(self, X: Table, *, offset: Offset = None) -> Any:
        """Return `shap_values` as the `shap.Explanation` that `shap.plots` take."""
        found = self.shap_values(X, offset=offset)
        if isinstance(found, list):
            return [explanation(it, X, None) for it in found]
        return explanation(found, X, getattr(self, "classes_", self._model.quantiles()))

    def explain_row(
        self,
        X: Table,
        row: int = 0,
        *,
        offset: Offset = None,
        feature_names: Names = None,
        class_names: Names = None,
    ) -> str:
        """Say in words why the row at this position in `X` gets its prediction."""
        rows = with_offset(X, offset)
        return super().explain_row(rows, row, feature_names=feature_names, class_names=class_names)

    @property
    def _predictors(self) -> list[list[Any]]:
        """What shap reads of scikit-learn's boosting, with `_baseline_prediction`."""
        return predictors(self._fitted())

    @property
    def _baseline_prediction(self) -> NDArray[np.float64] | float:
        start = self._fitted().start()
        return np.array(start) if len(start) > 1 else start[0]

    def _places_of(self, offset: Offset) -> list[int]:
        """Return where the model has a column that `X` lacks, since it came as this `offset`."""
        own = self._model.offset() if is_apart_from_x(offset) else None
        return [own[0]] if own else []

    def _input(self, X: Table) -> tuple[Rows, int]:
        if isinstance(X, WithOffset):
            return read_with_offset(self, *X), threads(self.n_jobs)
        if self._fitted().offset():
            return read_with_offset(self, X, None), threads(self.n_jobs)
        if type(X) is not np.ndarray and (library := self._model.library()):
            X = as_library_reads(library, X, getattr(self, "feature_names_in_", None))
        return super()._input(X)

    def _read_validation(self, training: Training, X: Any, y: Any, weights: Any) -> Training | None:
        if X is None and y is None and weights is None:
            return None
        if X is None or y is None:
            raise ValueError("validation rows need both X_val and y_val")
        fields = training.fields()
        names = column_names(X) if training.is_named else None
        if as_table(X).shape[1] != len(fields) or names not in (None, [it for it, _ in fields]):
            raise ValueError("X_val must have the columns of X, in the same order")
        try:
            return self._read(X, y, weights, fields)
        except ValueError as error:
            raise ValueError(f"in the validation rows, {error}") from None

    def _seed(self, earlier: Model | None) -> int:
        """Return the seed. More rounds keep a drawn one, and so the same validation rows."""
        kept = earlier.settings().get("seed") if earlier else None
        is_given = isinstance(self.random_state, Integral)
        return draw_seed(self.random_state if is_given or kept is None else int(kept))

    def _reporter(self) -> Callable[[float], None]:
        """Return a function that is told the share that is done, and prints it if verbose."""
        verbose, shown = count("verbose", self.verbose, 0), 0

        def report(done: float) -> None:
            nonlocal shown
            if verbose and int(100 * done) > shown:
                shown = int(100 * done)
                print(f"{type(self).__name__}: {shown}%", file=sys.stderr)

        return report

    def _stages(self, X: Table, offset: Offset, *, linked: bool) -> Iterator[NDArray[np.float64]]:
        """Return the scores after each round, or if `linked` the predictions, by row and output."""
        stages = Stages(self._fitted(), *self._input(with_offset(X, offset)))
        return (stages.advance(1, linked) for _ in range(self.n_iter_))

    def _adopt(self, model: Model, classes: Any, *, is_named: bool, is_apart: bool = False) -> None:
        """If the offset `is_apart` from `X`, the model's last column is not a feature."""
        super()._adopt(model, classes, is_named=is_named)
        self.n_features_in_ -= is_apart
        if is_named:
            self.feature_names_in_ = self.feature_names_in_[: self.n_features_in_]
        self.n_iter_: int = model.rounds()
        self.n_trees_per_iteration_ = model.trees() // self.n_iter_
        self.blend_: str | None = model.settings().get("blend")
        self.validation_score_ = -np.array(model.curve())
        is_text = np.array([kind == "text" for _, kind in model.fields()[: self.n_features_in_]])
        self.is_categorical_ = is_text if is_text.any() else None


@dataclass(eq=False, repr=False, kw_only=True)
class HistGradientBoostingClassifier(Classifier, Boosting):
    """Gradient-boosted trees for classes, with the parameter names of scikit-learn's.

    A parameter at "auto" has the default of `dt train --boost`, and not scikit-learn's. Unless
    `max_iter` is a count, a few recipes race to fill those in, and the best are blended.

    Parameters
    ----------
    loss : "log_loss" or callable, default="log_loss"
        A function takes the positions of the rows' classes and their raw scores, and returns the
        gradients and the hessians in the shape of the scores. It may add each row's loss.
    max_iter : int or "auto", default="auto"
        The number of rounds, or with early stopping the most. "auto" sets no such limit, and
        without early stopping is 100.
    early_stopping : bool or "auto", default="auto"
        Whether the loss on held-back rows chooses the rounds. "auto" does if `max_iter` is "auto",
        there is an `X_val` or a `validation_fraction`, or one of the next three is given.
    scoring : str, callable or None, default="loss"
        What early stopping goes by: the loss, any scorer of scikit-learn's, or `score` for None.
    n_iter_no_change : int or "auto", default="auto"
        The rounds without progress that end the search. "auto" is 3 / `learning_rate`.
    tol : float or "auto", default="auto"
        The least change that is progress. "auto" is 0 beside `n_iter_no_change`, and else a small
        share of the loss.
    interaction_cst : {"pairwise", "no_interactions"} or list of groups, default=None
        The columns that may meet on a path, by position or name. Those in no group make one more.
    validation_fraction : int, float or "auto", default="auto"
        The rows that early stopping holds back if there is no `X_val`. "auto" takes some folds,
        and then fits all rows.
    max_bins : int, None or "auto", default="auto"
        The most bins of a numeric column. None makes every column exact.
    subsample : float or "auto", default="auto"
        The share of the rows that each round draws.
    splitter : {"best", "random", "auto"}, default="auto"
        "random" tries one random split in each drawn column, as extra trees do.
    thresholds : int, "all" or "auto", default="auto"
        How many random splits are tried in each drawn column. "all" is `splitter="best"`.
    recipes : int or "auto", default="auto"
        How many recipes race, up to 16. "auto" is 5 or fewer, and 1 is a plain fit.
    statistics, crosses : bool, default=True
        Whether recipes may use the target statistics of text columns, and crosses of two columns.
    vector_leaves : bool, default=False
        Gives a plain fit one tree a round for all classes, as recipes have.
    shrink, level_charge, calendar, n_jobs
        As in `DecisionTreeClassifier`.

    Attributes
    ----------
    n_iter_ : int
        The number of rounds in the model.
    validation_score_ : ndarray
        The `scoring`, or minus the mean loss, on held-back rows after each round that was
        tried. It is empty if no rows were held back, or after a warm start.
    blend_ : str or None
        What won the race, if there was one.
    """

    loss: Literal["log_loss"] | LossFunction = field(default="log_loss", kw_only=False)

    def predict(self, X: Table, *, offset: Offset = None) -> NDArray[Any]:
        """Return each row's likeliest class, unless a loaded model has a threshold."""
        return super().predict(with_offset(X, offset))

    def predict_proba(self, X: Table, *, offset: Offset = None) -> Any:
        """Return each row's probability for each of `classes_`.

        With `class_weight` these overstate the classes that were weighted up.
        """
        return super().predict_proba(with_offset(X, offset))

    def predict_log_proba(self, X: Table, *, offset: Offset = None) -> Any:
        """Return the natural logarithm of `predict_proba`."""
        return super().predict_log_proba(with_offset(X, offset))

    def decision_function(self, X: Table, *, offset: Offset = None) -> NDArray[np.float64]:
        """Return each row's log odds of the second of two classes, or else each class's score.

        They are the trees' own: a loaded model's calibration comes after them.
        """
        return _squeezed(self._fitted().predict_scores(*self._input(with_offset(X, offset))))

    def score(
        self,
        X: Table,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        offset: Offset = None,
    ) -> float:
        """Return the accuracy."""
        return float(accuracy_score(y, self.predict(X, offset=offset), sample_weight=sample_weight))

    def staged_decision_function(
        self, X: Table, *, offset: Offset = None
    ) -> Iterator[NDArray[np.float64]]:
        """Yield `decision_function` as it is after each round."""
        return map(_squeezed, self._stages(X, offset, linked=False))

    def staged_predict_proba(
        self, X: Table, *, offset: Offset = None
    ) -> Iterator[NDArray[np.float64]]:
        """Yield `predict_proba` as it is after each round."""
        return self._stages(X, offset, linked=True)

    def staged_predict(self, X: Table, *, offset: Offset = None) -> Iterator[NDArray[Any]]:
        """Yield `predict` as it is after each round."""
        stages, classes = self._stages(X, offset, linked=True), self.classes_
        return (classes[Model.likeliest(shares)] for shares in stages)


@dataclass(eq=False, repr=False, kw_only=True)
class HistGradientBoostingRegressor(Regressor, Boosting):
    """Gradient-boosted trees for numbers, with the parameter names of scikit-learn's.

    The other parameters and the attributes are as in `HistGradientBoostingClassifier`.

    Parameters
    ----------
    loss : str or callable, default="squared_error"
        Or "absolute_error", "huber", "quantile", "poisson", "gamma" or "tweedie". A function takes
        the targets and the predictions, and returns the gradients and the hessians.
    quantile : float or list of float, default=None
        The share of the targets that lie below the prediction of the quantile loss. None is 0.5.
        Several, in rising order, give a column of predictions each, and those never cross.
    tweedie_power : float, default=None
        The power of the Tweedie loss, above 1 and below 2. None is 1.5.
    """

    loss: (
        Literal[
            "squared_error", "absolute_error", "huber", "quantile", "poisson", "gamma", "tweedie"
        ]
        | LossFunction
    ) = field(default="squared_error", kw_only=False)
    quantile: float | Sequence[float] | None = None
    tweedie_power: float | None = None

    def predict(self, X: Table, *, offset: Offset = None) -> NDArray[np.float64]:
        """Return each row's number, in a column for each of several quantiles."""
        numbers, quantiles = super().predict(with_offset(X, offset)), self._model.quantiles()
        return numbers.reshape(-1, len(quantiles)) if quantiles else numbers

    def score(
        self,
        X: Table,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        offset: Offset = None,
    ) -> float:
        """Return R², of the quantile nearest the median if there are several."""
        numbers = self.predict(X, offset=offset)
        if quantiles := self._model.quantiles():
            numbers = numbers[:, np.abs(np.subtract(quantiles, 0.5)).round(12).argmin()]
        return float(r2_score(y, numbers, sample_weight=sample_weight))

    def staged_predict(self, X: Table, *, offset: Offset = None) -> Iterator[NDArray[np.float64]]:
        """Yield `predict` as it is after each round."""
        return map(_squeezed, self._stages(X, offset, linked=True))


pass_for(
    {
        HistGradientBoostingClassifier: sklearn.ensemble.HistGradientBoostingClassifier,
        HistGradientBoostingRegressor: sklearn.ensemble.HistGradientBoostingRegressor,
    }
)


def _squeezed(answers: NDArray[np.float64]) -> NDArray[np.float64]:
    return answers[:, 0] if answers.shape[1] == 1 else answers
