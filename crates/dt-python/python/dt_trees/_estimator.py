"""What all estimators share, and what classifiers and regressors add to it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from sklearn.base import BaseEstimator, ClassifierMixin, RegressorMixin, is_classifier
from sklearn.utils.validation import check_is_fitted, validate_data

from ._checks import choice, count, optional_count, refusal
from ._native import Model
from ._rows import Fields, Rows, as_table, read_rows
from ._settings import threads
from ._shap import ShapValues, explanation
from ._sparse import Compressed, places_in_matrix
from ._training import Training, read_training

Table: TypeAlias = Any
"""A two-dimensional array or list, or a pandas or polars frame."""

Names: TypeAlias = Sequence[Any] | NDArray[Any] | None
"""One for each column or class, in their order. Several targets take a list of classes each."""

Shown: TypeAlias = tuple[int | None, int | None, str | None]
"""The greatest depth, the position of the class to follow, and the title."""

_FLOATS = (np.dtype(np.float64), np.dtype(np.float32))


# The estimators are dataclasses for the `__init__` that scikit-learn asks for, which only stores
# its arguments. Comparing and printing stay as scikit-learn has them.
@dataclass(eq=False, repr=False, kw_only=True)
class Estimator(BaseEstimator):  # type: ignore[misc]
    """The parameters and methods of every estimator."""

    max_depth: int | None = None
    monotonic_cst: ArrayLike | Mapping[str, int] | None = None
    n_jobs: int | None = None
    level_charge: float | None = None
    calendar: bool = True

    @property
    def feature_importances_(self) -> NDArray[np.float64]:
        """Each column's share of the impurity that the splits removed."""
        return self._fitted().importances()

    def shap_values(self, X: Table) -> Any:
        """Divide each prediction among the columns, by exact path-dependent TreeSHAP.

        Returns `ShapValues`, or for several targets a list of them.
        """

        def of_target(model: Model, rows: Rows, jobs: int) -> ShapValues:
            values, base = model.shap(rows, jobs)
            if is_classifier(self):
                return ShapValues(values, np.array(base))
            return ShapValues(values[:, :, 0], base[0])

        return self._of_each(of_target, X)

    def shap_interaction_values(self, X: Table) -> Any:
        """Divide each prediction among the pairs of columns, exactly.

        The array is by row and two columns, and then by any class as `shap_values` is. A pair has
        half of its interaction on each side of the diagonal, so a column's values add up to its
        SHAP value. Several targets give a list.
        """
        outputs = slice(None) if is_classifier(self) else 0
        return self._of_each(lambda it, *rows: it.shap_interactions(*rows)[..., outputs], X)

    def explain(self, X: Table) -> Any:
        """Return `shap_values` as the `shap.Explanation` that `shap.plots` take, or a list."""
        found, classes = self.shap_values(X), getattr(self, "classes_", [None] * self.n_outputs_)
        if self.n_outputs_ == 1:
            return explanation(found, X, classes)
        return [explanation(it, X, own) for it, own in zip(found, classes, strict=True)]

    def explain_row(
        self, X: Table, row: int = 0, *, feature_names: Names = None, class_names: Names = None
    ) -> str:
        """Say in words why the row at this position in `X` gets its prediction."""
        models, rows = self._named(feature_names, class_names), self._input(X)[0]
        if isinstance(rows, list):
            rows = [
                it._replace(name=name)
                for it, (name, _) in zip(rows, models[0].fields(), strict=True)
            ]
        return "\n".join(model.explain_row(rows, count("row", row, 0)) for model in models)

    def save(self, path: str | PathLike[str]) -> None:
        """Write a model file for `load`, `dt` and Rust: JSON if it ends in .json, else binary."""
        self._fitted().save(path, threads(self.n_jobs))

    def to_html(
        self,
        *,
        max_depth: int | None = None,
        feature_names: Names = None,
        class_names: Names = None,
        target: int | None = None,
        of_class: Any = None,
        title: str | None = None,
    ) -> str:
        """Return a self-contained page for exploring the model, or one `target` of several.

        With `of_class`, one of `classes_`, the trees show its share in every node.
        """
        model = _pick(self._named(feature_names, class_names), target, "to_html")
        return model.html(self._shown(max_depth, of_class, title))

    def to_table(
        self,
        format: Literal["text", "csv", "html"] = "text",
        *,
        feature_names: Names = None,
        class_names: Names = None,
        target: int | None = None,
        title: str | None = None,
    ) -> str:
        """Return the rating table of a model whose paths each test two columns at most.

        It has a table of points or factors for each column and pair, which add up to the model.
        """
        model = _pick(self._named(feature_names, class_names), target, "to_table")
        return model.rating_table(choice("format", format, ("text", "csv", "html")), title)

    def to_sql(
        self,
        table: str = "data",
        *,
        dialect: Literal["sqlite", "postgres", "duckdb"] = "sqlite",
        probabilities: bool = False,
        plain: bool = False,
        schema: str | None = None,
        feature_names: Names = None,
        class_names: Names = None,
        target: int | None = None,
    ) -> str:
        """Return a query that predicts the rows of `table`, in a column `prediction`.

        With `plain`, each tree is a short, fast `CASE`, and the query stops at a value that it
        would misread. `schema` is the one that holds the table.
        """
        model = _pick(self._named(feature_names, class_names), target, "to_sql")
        return model.sql(table, dialect, probabilities, plain, schema)

    def to_onnx(
        self, *, feature_names: Names = None, class_names: Names = None, target: int | None = None
    ) -> bytes:
        """Return the contents of an ONNX file that predicts what the model does."""
        return _pick(self._named(feature_names, class_names), target, "to_onnx").onnx()

    def __getstate__(self) -> dict[str, Any]:
        # skops, and so MLflow, can keep bytes and not a `Model`.
        state = super().__getstate__().items()
        return {name: it.__getnewargs__()[0] if name == "_model" else it for name, it in state}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if isinstance(state.get("_model"), bytes):
            state["_model"] = Model(state["_model"])
        # A pickle of format 2 has a model for each target.
        if others := state.pop("_others", None):
            state["_model"] = Model.of_targets([state["_model"], *others])
        super().__setstate__(state)

    def __sklearn_is_fitted__(self) -> bool:
        return "_model" in vars(self)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags

    def _fitted(self) -> Model:
        if not self.__sklearn_is_fitted__():
            check_is_fitted(self)
        return self._model

    def _models(self) -> list[Model]:
        """Return the model of each target."""
        return self._fitted().targets()

    def _named(self, feature_names: Names, class_names: Names) -> list[Model]:
        """Return the model of each target, under any other names."""
        models = self._models()
        if feature_names is None and class_names is None:
            return models
        is_shared = class_names is None or len(models) == 1
        each: Any = [class_names] * len(models) if is_shared else class_names
        if len(each) != len(models):
            raise ValueError(f"class_names must have a list for each of the {len(models)} targets")
        columns = _texts("feature_names", feature_names)
        if columns is not None and len(columns) == self.n_features_in_:
            # A model has its offset as one more column.
            columns += [name for name, _ in models[0].fields()[len(columns) :]]
        return [
            model.renamed(columns, _texts("class_names", own))
            for model, own in zip(models, each, strict=True)
        ]

    def _shown(self, max_depth: int | None, of_class: Any, title: str | None) -> Shown:
        classes = list(getattr(self, "classes_", [])) if self.n_outputs_ == 1 else []
        if of_class is not None and of_class not in classes:
            raise refusal("of_class", "one of classes_, in a classifier of one target", of_class)
        position = None if of_class is None else classes.index(of_class)
        return optional_count("max_depth", max_depth, 0), position, title

    def _ask(
        self, ask: Callable[[Model, Rows, int], list[Any]], X: Table, join: Callable[[Any], Any]
    ) -> Any:
        """Return the answer for the only target, or `join` those for several."""
        each = ask(self._fitted(), *self._input(X))
        return each[0] if len(each) == 1 else join(each)

    def _of_each(self, ask: Callable[[Model, Rows, int], Any], X: Table) -> Any:
        """Ask the model of each target by itself."""
        return self._ask(lambda model, *rows: [ask(it, *rows) for it in model.targets()], X, list)

    def _read(self, X: Table, y: Any, sample_weight: Any, fields: Fields | None = None) -> Training:
        classify = isinstance(self, Classifier)
        return read_training(X, y, sample_weight, classify=classify, fields=fields)

    def _input(self, X: Table) -> tuple[Rows, int]:
        """Return the rows to answer for, and the number of threads to do it with."""
        if self._takes_as_it_is(X):
            return X, 1 if len(X) == 1 else threads(self.n_jobs)
        table = as_table(X)
        if (picks := places_in_matrix(self._model, X, table)) is None:
            validate_data(self, X, reset=False, skip_check_array=True)
        else:
            table = as_table(
                X.tocsr()[:, picks] if isinstance(table, Compressed) else table[:, picks]
            )
        rows = table if isinstance(table, Compressed) else read_rows(table, self._model.fields())
        return rows, threads(self.n_jobs)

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

    def _adopt(self, model: Model, classes: Any, *, is_named: bool) -> None:
        """Become fitted. Nothing changes before this, so a failed fit leaves the last one whole."""
        for name in [name for name in vars(self) if name.endswith("_") and name[0] != "_"]:
            delattr(self, name)
        self._model = model
        self.n_features_in_ = model.n_columns()
        self.n_outputs_ = model.n_targets()
        if is_named:
            self.feature_names_in_ = np.array([name for name, _ in model.fields()], dtype=object)
        if classes is not None:
            self.classes_ = classes
            self.n_classes_ = (
                len(classes) if self.n_outputs_ == 1 else np.array(list(map(len, classes)))
            )


def _texts(parameter: str, names: Any) -> list[str] | None:
    if isinstance(names, str) or not (names is None or hasattr(names, "__len__")):
        raise refusal(parameter, "a list of names", names)
    return None if names is None else [str(name) for name in names]


def _pick(models: list[Model], target: Any, method: str) -> Model:
    if target is None and len(models) > 1:
        raise ValueError(f"{method} is for one target, and there are {len(models)}: pass target=")
    if target is not None and count("target", target, 0) >= len(models):
        raise refusal("target", f"below the {len(models)} targets", target)
    return models[int(target or 0)]


def side_by_side(columns: list[NDArray[Any]]) -> NDArray[Any]:
    """Give each target a column. Classes of different types keep those."""
    is_mixed = len({column.dtype.kind for column in columns}) > 1
    return np.stack(columns, axis=1, dtype=object if is_mixed else None)


@dataclass(eq=False, repr=False, kw_only=True)
class Classifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    """An estimator of classes."""

    class_weight: dict[Any, float] | list[dict[Any, float]] | str | None = None

    def predict(self, X: Table) -> NDArray[Any]:
        """Return each row's likeliest class, unless a loaded model has a threshold."""
        codes = self._ask(Model.predict_codes, X, list)
        if self.n_outputs_ > 1:
            return side_by_side([it[own] for it, own in zip(self.classes_, codes, strict=True)])
        classes: NDArray[Any] = self.classes_[codes]
        return classes

    def predict_proba(self, X: Table) -> Any:
        """Return each row's probability for each of `classes_`, or for several targets a list.

        With `class_weight` these are weighted probabilities: shares of the weighted rows, which
        overstate the classes that were weighted up.
        """
        return self._ask(Model.predict_proba, X, list)

    def predict_log_proba(self, X: Table) -> Any:
        """Return the natural logarithm of `predict_proba`, which `class_weight` weights."""
        shares = self.predict_proba(X)
        with np.errstate(divide="ignore"):
            return np.log(shares) if self.n_outputs_ == 1 else list(map(np.log, shares))


@dataclass(eq=False, repr=False, kw_only=True)
class Regressor(RegressorMixin, Estimator):  # type: ignore[misc]
    """An estimator of numbers."""

    def predict(self, X: Table) -> NDArray[np.float64]:
        """Return each row's number, in a column for each of several targets."""
        numbers = self._fitted().predict_numbers(*self._input(X))
        return numbers if self.n_outputs_ == 1 else numbers.reshape(-1, self.n_outputs_)
