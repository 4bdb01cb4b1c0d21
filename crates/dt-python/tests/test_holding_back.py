"""`groups=` and `times=`, copies of rows, and the scale of the weights."""

import numpy as np
import pandas as pd
import pytest
from dt_trees import DecisionTreeRegressor, HistGradientBoostingRegressor, RandomForestRegressor


def snapshots():
    """Four nearly equal rows for each of 150 loans, whose target is noise."""
    draw = np.random.default_rng(0)
    loans = np.repeat(np.arange(150), 4)
    x = draw.normal(size=(150, 3))[loans] + draw.normal(size=(600, 3)) / 1000
    return x, draw.normal(size=150)[loans], loans


@pytest.mark.parametrize("spell", [np.asarray, pd.Series, lambda it: [f"L{i}" for i in it]])
def test_groups_keep_pruning_and_early_stopping_from_rewarding_memory(spell):
    x, y, loans = snapshots()
    tree, boosting = DecisionTreeRegressor(prune="cost-complexity"), HistGradientBoostingRegressor()
    assert tree.fit(x, y, groups=spell(loans)).get_n_leaves() < 10 < tree.fit(x, y).get_n_leaves()
    assert 5 * boosting.fit(x, y, groups=spell(loans)).n_iter_ < boosting.fit(x, y).n_iter_


def test_times_are_scored_only_after_earlier_ones():
    days = pd.Series(pd.date_range("2024-01-01", periods=600))
    x = np.arange(600.0)[:, None]
    fit = HistGradientBoostingRegressor(learning_rate=0.5).fit
    # No tree can follow a trend into the future.
    assert -fit(x, x[:, 0], times=days).validation_score_.max() > 1000
    assert -fit(x, x[:, 0]).validation_score_.max() < 100


def test_groups_that_cannot_work_are_refused():
    x, y, loans = snapshots()
    with pytest.raises(ValueError, match='"groups" has 599 values'):
        DecisionTreeRegressor().fit(x, y, groups=loans[1:])
    with pytest.raises(ValueError, match="not both"):
        DecisionTreeRegressor().fit(x, y, groups=loans, times=loans)
    with pytest.raises(ValueError, match="cannot respect the group"):
        RandomForestRegressor(3, oob_score=True).fit(x, y, groups=loans)


def test_a_share_of_the_rows_does_not_follow_the_scale_of_the_weights():
    x, y, _ = snapshots()
    forest = RandomForestRegressor(3, max_samples=0.5, random_state=0)
    plain = forest.fit(x, y).predict(x)
    assert np.array_equal(forest.fit(x, y, np.full(600, 2.0**-20)).predict(x), plain)
