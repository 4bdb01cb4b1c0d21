"""scikit-learn's parameters, checked and put in the learners' terms."""

import math
import sys
from numbers import Integral
from typing import Any, NamedTuple

import joblib
import numpy as np
from sklearn.utils import check_random_state

from ._checks import amount, choice, count, flag, is_fraction, optional_count, refusal
from ._class_weights import given_weights, weights_times
from ._directions import read_directions
from ._target import Target
from ._training import Training

_CLASS_CRITERIA = ("gini", "entropy", "log_loss", "gain_ratio")
_NUMBER_CRITERIA = ("squared_error", "friedman_mse", "absolute_error", "poisson")
_SYNONYMS = {"log_loss": "entropy", "friedman_mse": "squared_error"}
_PRUNERS = ("none", "cost-complexity", "cost-complexity-1se", "reduced-error", "error-based")


class TreeSettings(NamedTuple):
    """The settings of `TreeLearner`. None leaves one to the algorithm."""

    algorithm: str
    criterion: str | None
    max_depth: int | None
    max_leaves: int | None
    min_samples_split: int | None
    min_samples_leaf: int | None
    min_weight_fraction_leaf: float | None
    min_impurity_decrease: float | None
    level_charge: float | None
    max_features: int | None
    random_thresholds: bool
    increasing: list[str]
    decreasing: list[str]
    balanced: bool
    class_weights: list[tuple[int | str, float]] | None
    pruning: str | None
    alpha: float | None
    shrink: float
    scores_by_accuracy: bool
    seed: int


class ForestSettings(NamedTuple):
    """The settings of `ForestLearner`."""

    trees: int
    bootstrap: bool
    sample_rows: int | None
    keep_targets: bool
    balances_draws: bool


def tree_settings(estimator: Any, training: Training, *, random: bool, seed: int) -> TreeSettings:
    """Translate the parameters that trees and forests share."""
    increasing, decreasing = read_directions(estimator.monotonic_cst, training)
    rows, columns = training.shape
    alpha = amount("ccp_alpha", estimator.ccp_alpha) or None
    # That of several targets is in the rows' weights already.
    is_settled = training.further or balances_draws(estimator)
    class_weight = None if is_settled else getattr(estimator, "class_weight", None)
    pruning = _pruning(estimator.prune, alpha)
    score = choice("prune_score", getattr(estimator, "prune_score", "brier"), ("brier", "accuracy"))
    if score != "brier" and not is_cross_validated(pruning, alpha):
        raise ValueError(
            "prune_score needs folds to score: prune='cost-complexity' without a ccp_alpha, or "
            "'cost-complexity-1se'"
        )
    return TreeSettings(
        algorithm=choice("algorithm", estimator.algorithm, ("cart", "id3", "c45")),
        criterion=_criterion(estimator.criterion, training.target),
        max_depth=optional_count("max_depth", estimator.max_depth, 1),
        max_leaves=optional_count("max_leaf_nodes", estimator.max_leaf_nodes, 2),
        min_samples_split=_least_rows("min_samples_split", estimator.min_samples_split, 2, rows),
        min_samples_leaf=_least_rows("min_samples_leaf", estimator.min_samples_leaf, 1, rows),
        min_weight_fraction_leaf=(
            amount("min_weight_fraction_leaf", estimator.min_weight_fraction_leaf) or None
        ),
        min_impurity_decrease=(
            amount("min_impurity_decrease", estimator.min_impurity_decrease) or None
        ),
        level_charge=level_charge(estimator.level_charge, random=random),
        max_features=searched_count(estimator.max_features, columns),
        random_thresholds=random,
        increasing=increasing,
        decreasing=decreasing,
        balanced=isinstance(class_weight, str),
        class_weights=given_weights(class_weight, training.target),
        pruning=pruning,
        alpha=alpha,
        shrink=amount("shrink", estimator.shrink),
        scores_by_accuracy=score == "accuracy",
        seed=seed,
    )


def forest_settings(forest: Any, training: Training, tree: TreeSettings) -> ForestSettings:
    """Translate the parameters that only forests have."""
    bootstrap = flag("bootstrap", forest.bootstrap)
    scores = callable(forest.oob_score) or flag("oob_score", forest.oob_score)
    if not bootstrap and (scores or forest.max_samples is not None):
        raise ValueError(f"{'oob_score' if scores else 'max_samples'} needs bootstrap=True")
    return ForestSettings(
        trees=count("n_estimators", forest.n_estimators, 1),
        bootstrap=bootstrap,
        sample_rows=_sample_rows(forest.max_samples, training, tree),
        keep_targets=flag("keep_targets", getattr(forest, "keep_targets", False)),
        balances_draws=balances_draws(forest),
    )


def balances_draws(estimator: Any) -> bool:
    """Tell whether the classes are weighted in each tree's bootstrap, and not in the table."""
    weighting = getattr(estimator, "class_weight", None)
    is_named = isinstance(weighting, str) and weighting == "balanced_subsample"
    return is_named and bool(getattr(estimator, "bootstrap", False))


def level_charge(value: Any, *, random: bool) -> float | None:
    """Read the charge for searching many subsets of categories, which no random split does."""
    charge = None if value is None else amount("level_charge", value)
    if charge and random:
        raise ValueError("level_charge is for the best split, and these trees draw a random one")
    return charge


def is_cross_validated(pruning: str | None, alpha: float | None) -> bool:
    """Tell whether folds choose how far a tree is pruned."""
    return not alpha and pruning in ("cost-complexity", "cost-complexity-1se")


def draw_seed(random_state: Any) -> int:
    """Return an integer as it is, like `dt train --seed`, or else draw one from numpy."""
    if not isinstance(random_state, Integral):
        return int(check_random_state(random_state).randint(2**32, dtype=np.uint64))
    if not 0 <= int(random_state) < 2**64:
        raise refusal("random_state", "from 0 to 2**64 - 1", random_state)
    return int(random_state)


def threads(n_jobs: Any) -> int:
    """Return the threads for `n_jobs`: -1 is every core, -2 all but one, and None up to joblib."""
    if n_jobs is None:
        _, n_jobs = joblib.parallel.get_active_backend()
    if n_jobs is None:
        return 1
    if not isinstance(n_jobs, Integral) or n_jobs == 0:
        raise refusal("n_jobs", "None or an integer other than 0", n_jobs)
    jobs = int(n_jobs)
    return jobs if jobs > 0 else max(int(joblib.cpu_count()) + 1 + jobs, 1)


def _criterion(value: Any, target: Target) -> str | None:
    options = _NUMBER_CRITERIA if target.classes is None else _CLASS_CRITERIA
    name = choice("criterion", value, options)
    # scikit-learn's default is CART's, and stands for the algorithm's own.
    return None if name == options[0] else _SYNONYMS.get(name, name).replace("_", "-")


def _least_rows(name: str, value: Any, default: int, rows: int) -> int | None:
    if is_fraction(value):
        return max(math.ceil(float(value * rows)), default)
    if not isinstance(value, Integral):
        raise refusal(name, "an integer, or a fraction above 0 and up to 1", value)
    return None if value == default else count(name, value, default)


def searched_count(value: Any, columns: int) -> int | None:
    """Return how many columns `max_features` stands for, or None for no limit."""
    if value is None:
        return None
    if isinstance(value, Integral):
        return min(count("max_features", value, 1), columns)
    if is_fraction(value):
        return max(int(value * columns), 1)
    if not isinstance(value, str) or value not in ("sqrt", "log2"):
        raise refusal("max_features", "an integer, a fraction, 'sqrt', 'log2' or None", value)
    return max(math.isqrt(columns) if value == "sqrt" else int(math.log2(columns)), 1)


def _pruning(value: Any, alpha: float | None) -> str | None:
    if value is None:
        return "cost-complexity" if alpha else None
    name = choice("prune", value.replace("_", "-") if isinstance(value, str) else value, _PRUNERS)
    if alpha and name != "cost-complexity":
        raise ValueError(f"ccp_alpha={alpha} does not go with prune={value!r}")
    return name


def _sample_rows(value: Any, training: Training, tree: TreeSettings) -> int | None:
    if value is None or isinstance(value, Integral):
        return optional_count("max_samples", value, 1)
    if not is_fraction(value, most=sys.float_info.max):
        raise refusal("max_samples", "None, an integer or a fraction above 0", value)
    # As in scikit-learn, it is a fraction of the total weight.
    weights = weights_times(training, training.target, [by for _, by in tree.class_weights or ()])
    return max(int(min(value * weights.sum(), sys.maxsize)), 1)
