"""What single trees and forests share."""

from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np

from ._class_weights import with_class_weights
from ._estimator import Classifier, Estimator, Regressor, Table
from ._rows import Fields, as_table, read_columns
from ._settings import balances_draws
from ._training import Training


@dataclass(eq=False, repr=False, kw_only=True)
class TreeParameters(Estimator):
    """Those of either task."""

    min_samples_split: int | float = 2
    min_samples_leaf: int | float = 1
    min_weight_fraction_leaf: float = 0.0
    max_features: int | float | Literal["sqrt", "log2"] | None = None
    max_leaf_nodes: int | None = None
    min_impurity_decrease: float = 0.0
    ccp_alpha: float = 0.0
    random_state: int | np.random.RandomState | None = None
    algorithm: Literal["cart", "id3", "c45"] = "cart"
    prune: str | None = None
    shrink: float = 0.0

    _counterpart: ClassVar[Any] = None
    """The estimator of scikit-learn's that this one stands in for."""

    def __init_subclass__(cls, counterpart: Any = None, **options: Any) -> None:
        super().__init_subclass__(**options)
        if counterpart is not None:
            # `plot_tree`, shap and others ask `isinstance`, and then read `tree_`.
            cls._counterpart = counterpart
            counterpart.register(cls)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.target_tags.multi_output = True
        if tags.classifier_tags:
            tags.classifier_tags.multi_label = True
        return tags

    def _read(self, X: Table, y: Any, sample_weight: Any, fields: Fields | None = None) -> Training:
        training = super()._read(X, y, sample_weight, fields)
        weighting = getattr(self, "class_weight", None)
        if not training.further or weighting is None or balances_draws(self):
            return training
        return with_class_weights(weighting, training, by_count=not hasattr(self, "bootstrap"))


@dataclass(eq=False, repr=False, kw_only=True)
class TreeClassifier(Classifier):
    """Those for classes."""

    criterion: Literal["gini", "entropy", "log_loss", "gain_ratio"] = "gini"
    prune_score: Literal["brier", "accuracy"] = "brier"


@dataclass(eq=False, repr=False, kw_only=True)
class TreeRegressor(Regressor):
    """Those for numbers."""

    criterion: Literal["squared_error", "friedman_mse", "absolute_error", "poisson"] = (
        "squared_error"
    )

    def _compute_partial_dependence_recursion(self, grid: Any, columns: Any) -> Any:
        """Serve `partial_dependence`, which by default asks a tree or forest of numbers itself."""
        fields = self._fitted().fields()
        given = [fields[column] for column in columns]
        rows = read_columns(as_table(np.asarray(grid)), given)
        return np.array([model.means_given(rows) for model in self._models()])
