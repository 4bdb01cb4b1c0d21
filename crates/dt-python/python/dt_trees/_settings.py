"""scikit-learn's parameters, checked and put in the learners' terms."""

import math
import sys
from collections.abc import Collection, Mapping
from numbers import Integral, Real
from typing import Any, NamedTuple

import joblib
import numpy as np
from sklearn.utils import check_random_state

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


def tree_settings(estimator: Any, training: Training, *, random: bool, seed: int) -> TreeSettings:
    """Translate the parameters that trees and forests share."""
    increasing, decreasing = read_directions(estimator.monotonic_cst, training)
    rows, columns = training.shape
    alpha = amount("ccp_alpha", estimator.ccp_alpha) or None
    class_weight = getattr(estimator, "class_weight", None)
    charge, score = estimator.level_charge, getattr(estimator, "prune_score", "brier")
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
        level_charge=None if charge is None else amount("level_charge", charge),
        max_features=searched_count(estimator.max_features, columns),
        random_thresholds=random,
        increasing=increasing,
        decreasing=decreasing,
        balanced=isinstance(class_weight, str),
        class_weights=given_weights(class_weight, training.target),
        pruning=_pruning(estimator.prune, alpha),
        alpha=alpha,
        shrink=amount("shrink", estimator.shrink),
        scores_by_accuracy=choice("prune_score", score, ("brier", "accuracy")) == "accuracy",
        seed=seed,
    )


def forest_settings(forest: Any, training: Training, tree: TreeSettings) -> ForestSettings:
    """Translate the parameters that only forests have."""
    if flag("warm_start", forest.warm_start):
        raise ValueError("warm_start is not supported: fit again with more n_estimators")
    bootstrap = flag("bootstrap", forest.bootstrap)
    scores = callable(forest.oob_score) or flag("oob_score", forest.oob_score)
    if not bootstrap and (scores or forest.max_samples is not None):
        raise ValueError(f"{'oob_score' if scores else 'max_samples'} needs bootstrap=True")
    if bootstrap and tree.balanced and forest.class_weight == "balanced_subsample":
        raise ValueError(
            "class_weight='balanced_subsample' is not supported with a bootstrap: use 'balanced', "
            "which gives every class an equal chance in each tree's sample"
        )
    return ForestSettings(
        trees=count("n_estimators", forest.n_estimators, 1),
        bootstrap=bootstrap,
        sample_rows=_sample_rows(forest.max_samples, training, tree),
        keep_targets=flag("keep_targets", getattr(forest, "keep_targets", False)),
    )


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


def balanced_weights(labels: Collection[Any], totals: Any) -> list[tuple[Any, float]]:
    """Return the factors that give classes of these total weights equal shares."""
    share = totals.sum() / np.count_nonzero(totals)
    factors = [float(share / total) if total else 1.0 for total in totals]
    return list(zip(labels, factors, strict=True))


def counted_weights(value: Any, training: Training) -> list[tuple[int | str, float]] | None:
    """Return the factors of "balanced", unless the learner's own balancing gives the same.

    scikit-learn's trees and boosting, unlike its forests, balance the counts and not the weights.
    """
    choice("class_weight", value, ("balanced",))
    if training.weights is None:
        return None
    return balanced_weights(training.target.labels, np.bincount(training.target.values))


def choice(name: str, value: Any, options: Collection[str]) -> str:
    """Return `value`, which must be one of `options`."""
    if not isinstance(value, str) or value not in options:
        raise refusal(name, "one of " + ", ".join(map(repr, options)), value)
    return value


def count(name: str, value: Any, least: int) -> int:
    """Return `value`, which must be an integer from `least` up."""
    if not isinstance(value, Integral) or int(value) < least:
        raise refusal(name, f"an integer of at least {least}", value)
    return min(int(value), sys.maxsize)


def optional_count(name: str, value: Any, least: int) -> int | None:
    """As `count`, but None is allowed."""
    return None if value is None else count(name, value, least)


def amount(name: str, value: Any) -> float:
    """Return `value`, which must be a finite number from 0 up."""
    if not isinstance(value, Real) or not 0 <= float(value) < math.inf:
        raise refusal(name, "a finite number that is not negative", value)
    return float(value)


def flag(name: str, value: Any) -> bool:
    """Return `value`, which must be a boolean."""
    if not isinstance(value, bool | np.bool_):
        raise refusal(name, "True or False", value)
    return bool(value)


def is_fraction(value: Any, most: float = 1.0) -> bool:
    """Tell whether `value` is a share: above 0, up to `most`, and not of an integer type."""
    return isinstance(value, Real) and not isinstance(value, Integral) and 0 < float(value) <= most


def refusal(name: str, expected: str, value: Any) -> ValueError:
    """Return the error for a parameter with a wrong value."""
    return ValueError(f"{name} must be {expected}, not {value!r}")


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


def given_weights(value: Any, target: Target) -> list[tuple[int | str, float]] | None:
    """Return each class's factor, if `class_weight` is a dict."""
    if isinstance(value, list):
        raise ValueError("multi-output targets are not supported, so class_weight is not a list")
    if value is None or target.classes is None:
        return None
    if not isinstance(value, Mapping):
        choice("class_weight", value, ("balanced", "balanced_subsample"))
        return None
    classes = list(target.classes)
    # A fold may lack a class. That is a slip only if some class is left without a weight.
    strangers = value.keys() - set(classes)
    if strangers and not value.keys() >= set(classes):
        raise ValueError(f"class_weight names {strangers}, but y has {target.classes.tolist()}")
    factors = [amount("each class_weight", value.get(known, 1.0)) for known in classes]
    return list(zip(target.labels, factors, strict=True))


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
    weights = np.ones(training.shape[0]) if training.weights is None else training.weights
    if tree.class_weights:
        weights = weights * np.array([by for _, by in tree.class_weights])[training.target.values]
    return max(int(min(value * weights.sum(), sys.maxsize)), 1)
