"""The parameters that single trees and forests share."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from ._estimator import Classifier, Estimator, Regressor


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
