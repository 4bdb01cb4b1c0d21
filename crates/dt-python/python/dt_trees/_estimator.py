"""What all estimators share, and what classifiers and regressors add to it."""

from collections.abc import Mapping
from dataclasses import dataclass
from os import PathLike
from typing import Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier
from sklearn.utils.validation import check_is_fitted, validate_data

from ._native import Model
from ._rows import Fields, Rows, as_table, read_rows
from ._settings import count, optional_count, threads
from ._training import Training, read_training

Table: TypeAlias = Any
"""A two-dimensional array or list, or a pandas or polars frame."""

_FLOATS = (np.dtype(np.float64), np.dtype(np.float32))


class ShapValues(NamedTuple):
    """Each column's part in each prediction. A row's values and the base add up to it.

    A boosted model's are of its scores, and two classes have only one score.
    """

    values: NDArray[np.float64]
    """By row and column, and for a classifier then by class."""
    base: NDArray[np.float64] | float
    """The prediction when no column is known: a number, or each class's probability."""


# The estimators are dataclasses for the `__init__` that scikit-learn asks for, which only stores
# its arguments. Comparing and printing stay as scikit-learn has them.
@dataclass(eq=False, repr=False, kw_only=True)
class Estimator(BaseEstimator):  # type: ignore[misc]
    """The parameters and methods of every estimator."""

    max_depth: int | None = None
    monotonic_cst: ArrayLike | Mapping[str, int] | None = None
    n_jobs: int | None = None
    level_charge: float | None = None

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """Each column's share of the impurity that the splits removed."""
        return self._fitted().importances()

    def shap_values(self, X: Table) -> ShapValues:
        """Divide each prediction among the columns, by exact path-dependent TreeSHAP."""
        values, base = self._fitted().shap(*self._input(X))
        if is_classifier(self):
            return ShapValues(values, np.array(base))
        return ShapValues(values[:, :, 0], base[0])

    def explain_row(self, X: Table, row: int = 0) -> str:
        """Say in words why the row at this position in `X` gets its prediction."""
        return self._fitted().explain_row(self._input(X)[0], count("row", row, 0))

    def save(self, path: str | PathLike[str]) -> None:
        """Write a model file for `load`, `dt` and Rust: JSON if it ends in .json, else binary."""
        self._fitted().save(path, threads(self.n_jobs))

    def to_html(self, *, max_depth: int | None = None) -> str:
        """Return a self-contained page for exploring the model."""
        return self._fitted().html(optional_count("max_depth", max_depth, 0))

    def to_sql(
        self,
        table: str = "data",
        *,
        dialect: Literal["sqlite", "postgres", "duckdb"] = "sqlite",
        probabilities: bool = False,
        plain: bool = False,
        schema: str | None = None,
    ) -> str:
        """Return a query that predicts the rows of `table`, in a column `prediction`.

        With `plain`, each tree is a short, fast `CASE` that trusts the columns' types: a gap must
        be NULL, and a level spelled as in training. `schema` is the one that holds the table.
        """
        return self._fitted().sql(table, dialect, probabilities, plain, schema)

    def to_onnx(self) -> bytes:
        """Return the contents of an ONNX file that predicts what the model does."""
        return self._fitted().onnx()

    def __sklearn_is_fitted__(self) -> bool:
        return "_model" in vars(self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags

    def _fitted(self) -> Model:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        return self._model

    def _read(self, X: Table, y: Any, sample_weight: Any, fields: Fields | None = None) -> Training:
        classify = isinstance(self, Classifier)
        return read_training(X, y, sample_weight, classify=classify, fields=fields)

    def _input(self, X: Table) -> tuple[Rows, int]:
        """Return the rows to answer for, and the number of threads to do it with."""
        if self._takes_as_it_is(X):
            return X, 1 if len(X) == 1 else threads(self.n_jobs)
        table = as_table(X)
        validate_data(self, X, reset=False, skip_check_array=True)
        return read_rows(table, self._model.fields()), threads(self.n_jobs)

    def _takes_as_it_is(self, X: Table) -> bool:
        """Tell whether `X` can skip the checks, which take longer than predicting a row."""
        return (
            type(X) is np.ndarray
            and X.dtype in _FLOATS
            and X.ndim == 2
            and X.size > 0
            and X.flags.aligned
            and not hasattr(self, "feature_names_in_")
            and self._model.has_only_numbers(X.shape[1])
        )

    def _adopt(self, model: Model, classes: NDArray[Any] | None, *, is_named: bool) -> None:
        """Become fitted. Nothing changes before this, so a failed fit leaves the last one whole."""
        for name in [name for name in vars(self) if name.endswith("_") and name[0] != "_"]:
            delattr(self, name)
        names = [name for name, _ in model.fields()]
        self._model = model
        self.n_features_in_ = len(names)
        self.n_outputs_ = 1
        if is_named:
            self.feature_names_in_ = np.array(names, dtype=object)
        if classes is not None:
            self.classes_ = classes
            self.n_classes_ = len(classes)


@dataclass(eq=False, repr=False, kw_only=True)
class Classifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    """An estimator of classes."""

    class_weight: dict[Any, float] | str | None = None

    def predict(self, X: Table) -> NDArray[Any]:
        """Return each row's likeliest class, unless a loaded model has a threshold."""
        codes = self._fitted().predict_codes(*self._input(X))
        return self.classes_[codes]

    def predict_proba(self, X: Table) -> NDArray[np.float64]:
        """Return each row's probability for each of `classes_`.

        With `class_weight` these are weighted probabilities: shares of the weighted rows, which
        overstate the classes that were weighted up.
        """
        return self._fitted().predict_proba(*self._input(X))

    def predict_log_proba(self, X: Table) -> NDArray[np.float64]:
        """Return the natural logarithm of `predict_proba`, which `class_weight` weights."""
        with np.errstate(divide="ignore"):
            return np.log(self.predict_proba(X))


@dataclass(eq=False, repr=False, kw_only=True)
class Regressor(RegressorMixin, Estimator):  # type: ignore[misc]
    """An estimator of numbers."""

    def predict(self, X: Table) -> NDArray[np.float64]:
        """Return each row's number."""
        return self._fitted().predict_numbers(*self._input(X))
