"""The parameters of boosting, checked and put in the learner's terms."""

import math
import sys
from numbers import Integral
from typing import Any, NamedTuple, get_args

import numpy as np
from scipy.sparse import issparse
from sklearn.base import is_classifier

from ._checks import choice, count, declared, flag, is_fraction, refusal
from ._class_weights import class_setting
from ._hooks import METRICS
from ._interactions import read_interactions, read_orders
from ._monotonic import read_constraints
from ._parameters import Settings, settings_of
from ._rows import Fields, as_table, column_names, default_names
from ._settings import level_charge, searched_count
from ._training import Training

LOSS_PARAMETERS = {"quantile": "quantile", "tweedie": "tweedie_power"}
"""The parameter that goes with a loss."""
UNLIMITED = {"max_leaves": sys.maxsize, "max_bins": "none"}
"""What a parameter of None stands for in these settings."""

# scikit-learn's max_iter, for when nothing else decides the rounds.
_USUAL_ROUNDS = 100


class Rounds(NamedTuple):
    """How long the model is to be."""

    most: int | None
    stops_early: bool
    validation_fraction: float | None


def boost_settings(
    estimator: Any, X: Any, training: Training, rounds: Rounds, *, done: int, seed: int
) -> Settings:
    """Translate the parameters, for a model that has `done` rounds already."""
    loss = estimator.loss
    if not callable(loss):
        choice("loss", loss, get_args(declared(estimator, "loss")[0]))
    for other, name in LOSS_PARAMETERS.items():
        if other != loss and getattr(estimator, name, None) is not None:
            raise ValueError(f"{name} needs loss={other!r}, and the loss is {loss!r}")
    splitter = choice("splitter", estimator.splitter, ("auto", "best", "random"))
    is_random, thresholds = splitter == "random", estimator.thresholds
    if splitter != "auto" and not _is(thresholds, "auto"):
        raise ValueError("thresholds does not go with splitter: pass one of them")
    more = None if rounds.most is None else rounds.most - done
    constraints = read_constraints(estimator.monotonic_cst, training)
    constrained = [name for names in constraints.values() for name in names or ()]
    rule = {"metric": METRICS.get(scoring_of(estimator))}
    if not rounds.stops_early:
        rule = dict.fromkeys(["metric", "patience", "tolerance"])
    settings = settings_of(
        estimator,
        loss=None if callable(loss) else loss,
        quantile=_quantiles(getattr(estimator, "quantile", None)),
        rounds=None if rounds.stops_early else more,
        max_rounds=more if rounds.stops_early else None,
        interactions=read_interactions(estimator.interaction_cst, training),
        order=read_orders(X, training, constrained),
        max_features=_max_features(estimator.max_features, training.shape[1]),
        random_thresholds=is_random,
        thresholds="all" if splitter == "best" else thresholds,
        level_charge=level_charge(estimator.level_charge, random=is_random),
        class_weight=class_setting(
            getattr(estimator, "class_weight", None), training, by_count=True
        ),
        seed=seed,
        **constraints,
        **rule,
    )
    unlimited = {name: it for name, it in UNLIMITED.items() if settings[name] is None}
    return {name: it for name, it in (settings | unlimited).items() if not _is(it, "auto")}


def read_rounds(estimator: Any, rows: int, *, has_validation: bool, done: int) -> Rounds:
    """Translate `max_iter` and the parameters of early stopping."""
    most = None if _is(estimator.max_iter, "auto") else count("max_iter", estimator.max_iter, 1)
    fraction = _validation_fraction(estimator.validation_fraction, rows)
    if has_validation and fraction is not None:
        raise ValueError("validation_fraction does not go with X_val: pass one of them")
    has_validation = has_validation or fraction is not None
    if _is(estimator.early_stopping, "auto"):
        is_usual = _is(estimator.n_iter_no_change, "auto") and _is(estimator.tol, "auto")
        stops = most is None or has_validation or not is_usual or scoring_of(estimator) != "loss"
    else:
        stops = flag("early_stopping", estimator.early_stopping)
    if not stops:
        if fraction is not None:
            raise ValueError("validation_fraction does not go with early_stopping=False")
        most = most or _USUAL_ROUNDS
    if done and stops and not has_validation:
        raise ValueError(
            "with warm_start, early stopping needs X_val or validation_fraction, as the model has "
            "seen the other rows: pass one, or only a count as max_iter"
        )
    if most is not None and most < done:
        raise refusal("max_iter", f"at least the model's {done} rounds with warm_start", most)
    return Rounds(most, stops, fraction)


def scoring_of(estimator: Any) -> Any:
    """Return `scoring` as a function or a name. None stands for the estimator's own score."""
    if (scoring := estimator.scoring) is None:
        return "accuracy" if is_classifier(estimator) else "r2"
    if not (callable(scoring) or isinstance(scoring, str)):
        raise refusal("scoring", "'loss', None, a scorer or its name", scoring)
    return scoring


def categorical_fields(value: Any, X: Any) -> Fields | None:
    """Return the columns of `X`, with those that `categorical_features` picks as text."""
    if value is None or _is(value, "from_dtype"):
        return None
    columns, named = as_table(X).shape[1], column_names(X)
    names, picks = named or default_names(columns), np.asarray(value)
    if picks.dtype.kind == "b" and picks.shape == (columns,):
        picks = np.flatnonzero(picks)
    # What may stand for each column.
    known: dict[Any, str] = dict(enumerate(names)) | {name: name for name in named or ()}
    if picks.ndim != 1 or picks.dtype.kind == "b" or not all(it in known for it in picks.tolist()):
        expected = f"'from_dtype', or a mask, positions or names of X's {columns} columns"
        raise refusal("categorical_features", expected, value)
    chosen = {known[pick] for pick in picks.tolist()}
    if chosen and issparse(X):
        raise ValueError("categorical_features needs a dense X: pass X.toarray(), or a frame")
    return [(name, "text" if name in chosen else None) for name in names]


def _is(value: Any, expected: str | float) -> bool:
    """Compare a value that may be an array."""
    return np.isscalar(value) and bool(value == expected)


def _quantiles(value: Any) -> list[str] | None:
    if value is None:
        return None
    levels = np.ravel(np.asarray(value, object)).tolist()
    if not levels or not all(map(is_fraction, levels)) or levels != sorted(set(levels)):
        raise refusal("quantile", "above 0 and below 1, or a rising list of such numbers", value)
    return [repr(float(level)) for level in levels]


def _max_features(value: Any, columns: int) -> int | None:
    if _is(value, "auto"):
        return None
    # scikit-learn's boosting rounds a fraction up, and its trees down.
    if is_fraction(value):
        return math.ceil(float(value * columns))
    return searched_count(value, columns) or columns


def _validation_fraction(value: Any, rows: int) -> float | None:
    if _is(value, "auto"):
        return None
    share = int(value) / rows if isinstance(value, Integral) else value
    if not is_fraction(share) or share == 1:
        expected = f"'auto', a fraction above 0 and below 1, or a count below the {rows} rows"
        raise refusal("validation_fraction", expected, value)
    return float(share)
