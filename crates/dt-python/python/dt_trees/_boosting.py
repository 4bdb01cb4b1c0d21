"""Gradient boosting."""

import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.utils.validation import validate_data

from ._boost_settings import boost_settings, categorical_fields, read_rounds
from ._checks import count, flag
from ._estimator import Classifier, Estimator, Regressor, ShapValues, Table
from ._native import Learner, Model, Stages
from ._rows import as_table, column_names
from ._settings import draw_seed, threads
from ._training import Training

Auto: TypeAlias = Literal["auto"]
"""Leaves a parameter to the learner, whose defaults are those of `dt train --boost`."""


@dataclass(eq=False, repr=False, kw_only=True)
class Boosting(Estimator):
    """A boosted model, of either task."""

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
    interaction_cst: None = None
    warm_start: bool = False
    early_stopping: bool | Auto = "auto"
    validation_fraction: int | float | Auto = "auto"
    scoring: Literal["loss"] = "loss"
    n_iter_no_change: int = 10
    tol: float = 1e-7
    verbose: int = 0
    random_state: int | np.random.RandomState | None = 0

    def fit(
        self,
        X: Table,
        y: ArrayLike,
        sample_weight: ArrayLike | None = None,
        *,
        groups: ArrayLike | None = None,
        times: ArrayLike | None = None,
        X_val: Table | None = None,
        y_val: ArrayLike | None = None,
        sample_weight_val: ArrayLike | None = None,
    ) -> Self:
        """Run the rounds. `X` may have categories, dates and missing values.

        `X_val` is not trained on. It gives `validation_score_`, which early stopping goes by.
        Without it, rows are held back by their `groups` or `times`, if they have any.
        """
        is_warm = flag("warm_start", self.warm_start) and self.__sklearn_is_fitted__()
        earlier, done = (self._model, self.n_iter_) if is_warm else (None, 0)
        if earlier:
            as_table(X)
            validate_data(self, X, reset=False, skip_check_array=True)
        fields = earlier.fields() if earlier else categorical_fields(self.categorical_features, X)
        training = self._read(X, y, sample_weight, fields).held_back_by(groups, times)
        if training.further:
            raise ValueError(
                f"boosting takes one target, and y has {len(training.targets)} columns: "
                "wrap the estimator in MultiOutputClassifier or MultiOutputRegressor"
            )
        validation = self._read_validation(training, X_val, y_val, sample_weight_val)
        rounds = read_rounds(self, training.shape[0], has_validation=bool(validation), done=done)
        settings = boost_settings(self, training, rounds, done=done, seed=self._seed(earlier))
        if rounds.most == done:
            return self

        report = self._reporter()
        held_back, jobs = (validation, rounds.validation_fraction), threads(self.n_jobs)
        model = Learner(settings).fit_boosted(training, held_back, earlier, jobs, report)
        report(1.0)
        if rounds.most is not None and model.rounds() > rounds.most:
            curve = model.curve()[: rounds.most]
            model = model.first_rounds(int(np.argmin(curve)) + 1 if curve else rounds.most)
        if earlier:
            is_named = hasattr(self, "feature_names_in_")
            self._adopt(model, getattr(self, "classes_", None), is_named=is_named)
        else:
            self._adopt(model, training.target.classes, is_named=training.is_named)
        return self

    def shap_values(self, X: Table) -> ShapValues:
        """Divide each score among the columns, by exact path-dependent TreeSHAP.

        They add up to a classifier's `decision_function`, which has an axis of classes only if
        there are more than two. For a regressor they add up to the prediction, or under the
        Poisson, gamma and Tweedie losses to its logarithm.
        """
        values, base = self._fitted().shap(*self._input(X))
        if len(base) > 1:
            return ShapValues(values, np.array(base))
        return ShapValues(values[:, :, 0], base[0])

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

    def _stages(self, X: Table, *, linked: bool) -> Iterator[NDArray[np.float64]]:
        """Return the scores after each round, or if `linked` the predictions, by row and output."""
        stages = Stages(self._fitted(), *self._input(X))
        return (stages.advance(1, linked) for _ in range(self.n_iter_))

    def _adopt(self, model: Model, classes: Any, *, is_named: bool) -> None:
        super()._adopt(model, classes, is_named=is_named)
        self.n_iter_: int = model.rounds()
        self.n_trees_per_iteration_ = model.trees() // self.n_iter_
        self.blend_: str | None = model.settings().get("blend")
        self.validation_score_ = -np.array(model.curve())
        is_text = np.array([kind == "text" for _, kind in model.fields()])
        self.is_categorical_ = is_text if is_text.any() else None


@dataclass(eq=False, repr=False, kw_only=True)
class HistGradientBoostingClassifier(Classifier, Boosting):
    """Gradient-boosted trees for classes, with the parameter names of scikit-learn's.

    A parameter at "auto" has the default of `dt train --boost`, and not scikit-learn's. Unless
    `max_iter` is a count, a few recipes race to fill those in, and the best are blended.

    Parameters
    ----------
    max_iter : int or "auto", default="auto"
        The number of rounds, or with early stopping the most. "auto" sets no such limit, and
        without early stopping is 100.
    early_stopping : bool or "auto", default="auto"
        Whether the loss on held-back rows chooses the rounds. "auto" does if `max_iter` is "auto",
        or there is an `X_val` or a `validation_fraction`.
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
        Minus the mean loss on held-back rows after each round, from the first to the last that
        was tried. It is empty if no rows were held back, or after a warm start.
    blend_ : str or None
        What won the race, if there was one.
    """

    loss: Literal["log_loss"] = field(default="log_loss", kw_only=False)

    def decision_function(self, X: Table) -> NDArray[np.float64]:
        """Return each row's log odds of the second of two classes, or else each class's score.

        They are the trees' own: a loaded model's calibration comes after them.
        """
        return _squeezed(self._fitted().predict_scores(*self._input(X)))

    def staged_decision_function(self, X: Table) -> Iterator[NDArray[np.float64]]:
        """Yield `decision_function` as it is after each round."""
        return map(_squeezed, self._stages(X, linked=False))

    def staged_predict_proba(self, X: Table) -> Iterator[NDArray[np.float64]]:
        """Yield `predict_proba` as it is after each round."""
        return self._stages(X, linked=True)

    def staged_predict(self, X: Table) -> Iterator[NDArray[Any]]:
        """Yield `predict` as it is after each round."""
        stages, classes = self._stages(X, linked=True), self.classes_
        return (classes[Model.likeliest(shares)] for shares in stages)


@dataclass(eq=False, repr=False, kw_only=True)
class HistGradientBoostingRegressor(Regressor, Boosting):
    """Gradient-boosted trees for numbers, with the parameter names of scikit-learn's.

    The other parameters and the attributes are as in `HistGradientBoostingClassifier`.

    Parameters
    ----------
    loss : str, default="squared_error"
        Or "absolute_error", "huber", "quantile", "poisson", "gamma" or "tweedie".
    quantile : float, default=None
        The share of the targets that lie below the prediction of the quantile loss. None is 0.5.
    tweedie_power : float, default=None
        The power of the Tweedie loss, above 1 and below 2. None is 1.5.
    """

    loss: Literal[
        "squared_error", "absolute_error", "huber", "quantile", "poisson", "gamma", "tweedie"
    ] = field(default="squared_error", kw_only=False)
    quantile: float | None = None
    tweedie_power: float | None = None

    def staged_predict(self, X: Table) -> Iterator[NDArray[np.float64]]:
        """Yield `predict` as it is after each round."""
        return map(_squeezed, self._stages(X, linked=True))


def _squeezed(answers: NDArray[np.float64]) -> NDArray[np.float64]:
    return answers[:, 0] if answers.shape[1] == 1 else answers
