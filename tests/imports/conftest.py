"""Tables with text and missing values, for the real libraries to learn from."""

import numpy as np
import pandas as pd
import pytest

ROWS = 500


@pytest.fixture(scope="session")
def frame():
    random = np.random.default_rng(0)
    columns = {
        "plain": random.normal(size=ROWS),
        "town": pd.Categorical(random.choice([f"t{it}" for it in range(12)] + [None], ROWS)),
        "with gaps": np.where(random.random(ROWS) < 0.2, np.nan, random.normal(size=ROWS).round(1)),
        "often 0": random.choice([-2.0, -1.0, 0.0, 0.0, 0.0, 1.0, 3.0], ROWS),
        "shop": pd.Categorical(random.choice([30, 4, 100], ROWS)),
    }
    return pd.DataFrame(columns)


@pytest.fixture(scope="session")
def array(frame):
    """The same, with the categories as codes that skip some."""
    coded = {name: frame[name].cat.codes.replace(-1, np.nan) * 3 for name in ("town", "shop")}
    return frame.assign(**coded).to_numpy(float)


@pytest.fixture(scope="session")
def targets(array):
    plain, town, gaps, zeros, shop = np.nan_to_num(array, nan=3).T
    noise = np.random.default_rng(1).normal(size=ROWS) / 3
    number = (
        plain + town % 2 + np.abs(gaps) + (zeros == 0) - zeros / 3 + (shop == 3) * plain + noise
    )
    rank = number.argsort().argsort() / ROWS
    return {
        "number": number,
        "amount": np.exp(number / 3),
        "share": rank,
        "two": (rank > 0.6).astype(int),
        "three": (rank * 3).astype(int),
        "words": np.array(["low", "mid", "high"])[(rank * 3).astype(int)],
        "numbers": np.c_[number, plain - gaps],
        "labels": np.c_[rank > 0.6, gaps > 0].astype(int),
    }
