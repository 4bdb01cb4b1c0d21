"""Deals the rows of every partition out among all of them, on the workers."""

from itertools import accumulate
from typing import Any

import numpy as np
import pandas as pd
from dask.delayed import delayed

from ._table import Part


def shuffled(parts: list[Part], sizes: list[int], seed: int) -> list[Any]:
    """Return as many lazy parts, each a fair sample. `sizes` count the rows that have weight."""
    deal, befores = delayed(_deal, nout=len(parts)), accumulate(sizes[:-1], initial=0)
    dealt = [deal(*it, len(parts), before, seed) for it, before in zip(parts, befores, strict=True)]
    return [delayed(_joined)(*hands) for hands in zip(*dealt, strict=True)]


def total_weight(part: Part) -> float:
    """Return the weight of a part's rows."""
    _, y, weights = part
    return float(len(y) if weights is None else np.asarray(weights, np.float64).sum())


def _deal(X: Any, y: Any, weights: Any, hands: int, before: int, seed: int) -> list[Part]:
    """Deal the rows in turn, going on from the rows `before`, so that no hand stays empty."""
    rows = np.arange(len(y)) if weights is None else np.flatnonzero(np.asarray(weights, np.float64))
    rows = np.random.default_rng([seed, before]).permutation(rows)
    # In the order of the target, even a rare class is spread evenly.
    rows = rows[np.argsort(pd.factorize(y, sort=True)[0][rows], kind="stable")]
    picks = (np.sort(rows[(hand - before) % hands :: hands]) for hand in range(hands))
    return [(X.iloc[at], y.iloc[at], None if weights is None else weights.iloc[at]) for at in picks]


def _joined(*hands: Part) -> Part:
    X, y, weights = zip(*(hand for hand in hands if len(hand[1])), strict=True)
    return pd.concat(X), pd.concat(y), None if weights[0] is None else pd.concat(weights)
