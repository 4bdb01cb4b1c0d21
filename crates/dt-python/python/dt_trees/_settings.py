"""scikit-learn's parameters, checked and put in the learners' terms."""

import math
import sys
from numbers import Integral
from typing import Any

import joblib
import numpy as np
from sklearn.utils import check_random_state

from ._checks import amount, choice, count, declared, flag, is_fraction, optional_count, refusal
from ._class_weights import class_setting, given_weights, weights_times
from ._monotonic import read_constraints
from ._native import Learner
from ._parameters import Settings, settings_of
from ._training import Training

_SYNONYMS = {"log_loss": "entropy", "friedman_mse": "squared_error"}
_LEAST_AMOUNTS = ("min_weight_fraction_leaf", "min_impurity_decrease")
_PRUNERS = ("none", "cost-complexity", "cost-complexity-1se", "reduced-error", "error-based")


def tree_settings(estimator: Any, training: Training, *, random: bool, seed: int) -> Settings:
    """Translate the parameters of a tree or forest."""
    rows, columns = training.shape
    # That of several targets is in the rows' weights already.
    is_settled = training.further or balances_draws(estimator)
    class_weight = None if is_settled else getattr(estimator, "class_weight", None)
    return settings_of(
        estimator,
        criterion=_criterion(estimator),
        max_depth=optional_count("max_depth", estimator.max_depth, 1),
        max_leaves=optional_count("max_leaf_nodes", estimator.max_leaf_nodes, 2),
        min_samples_split=_least_rows("min_samples_split", estimator.min_samples_split, 2, rows),
        min_samples_leaf=_least_rows("min_samples_leaf", estimator.min_samples_leaf, 1, rows),
        level_charge=level_charge(estimator.level_charge, random=random),
        max_features=searched_count(estimator.max_features, columns),
        random_thresholds=random,
        class_weight=class_setting(
            class_weight, training, by_count=not hasattr(estimator, "bootstrap")
        ),
        seed=seed,
        # These are for `forest_settings`.
        bootstrap=None,
        sample_rows=None,
        # At 0 they limit nothing.
        **{name: amount(name, getattr(estimator, name)) or None for name in _LEAST_AMOUNTS},
        **_pruning(estimator),
        **read_constraints(estimator.monotonic_cst, training),
    )


def forest_settings(forest: Any, training: Training, seed: int) -> Settings:
    """Translate the parameters of a forest."""
    settings = tree_settings(forest, training, random=forest._random_thresholds, seed=seed)
    bootstrap = flag("bootstrap", forest.bootstrap)
    scores = callable(forest.oob_score) or flag("oob_score", forest.oob_score)
    if not bootstrap and (scores or forest.max_samples is not None):
        raise ValueError(f"{'oob_score' if scores else 'max_samples'} needs bootstrap=True")
    return settings | {
        "trees": count("n_estimators", forest.n_estimators, 1),
        "bootstrap": "plain" if bootstrap else "none",
        "sample_rows": _sample_rows(forest, training),
        "balance_draws": balances_draws(forest),
        # Left unset, this would be the learner's default for forests and not every column.
        "max_features": settings["max_features"] or training.shape[1],
    }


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


def _criterion(estimator: Any) -> str | None:
    options = declared(estimator, "criterion")
    name = choice("criterion", estimator.criterion, options)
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


def _pruning(estimator: Any) -> Settings:
    name, alpha = estimator.prune, amount("ccp_alpha", estimator.ccp_alpha) or None
    if name is not None:
        name = choice("prune", name.replace("_", "-") if isinstance(name, str) else name, _PRUNERS)
    if alpha and name not in (None, "cost-complexity"):
        raise ValueError(f"ccp_alpha={alpha} does not go with prune={estimator.prune!r}")
    score = choice("prune_score", getattr(estimator, "prune_score", "brier"), ("brier", "accuracy"))
    if score != "brier" and (alpha or name not in ("cost-complexity", "cost-complexity-1se")):
        raise ValueError(
            "prune_score needs folds to score: prune='cost-complexity' without a ccp_alpha, or "
            "'cost-complexity-1se'"
        )
    settings = {"prune": name, "alpha": alpha, "score": None if score == "brier" else score}
    return settings | ({"prune": None, "alpha": "cv-1se"} if name == "cost-complexity-1se" else {})


def _sample_rows(forest: Any, training: Training) -> int | None:
    value = forest.max_samples
    if value is None or isinstance(value, Integral):
        return optional_count("max_samples", value, 1)
    if not is_fraction(value, most=sys.float_info.max):
        raise refusal("max_samples", "None, an integer or a fraction above 0", value)
    # As in scikit-learn it is a fraction of the total weight, which is measured in rows here.
    factors = (
        None
        if training.further
        else given_weights(getattr(forest, "class_weight", None), training.target)
    )
    weights = weights_times(training, training.target, [by for _, by in factors or ()])
    # Rounded, so that the weights' scale cannot tip a whole number of rows into the one below.
    rows = float(f"{weights.sum() / Learner.unit_weight(weights):.12g}")
    return max(int(min(value * rows, sys.maxsize)), 1)
