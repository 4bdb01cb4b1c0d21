"""What forests have besides their predictions."""

import dt_trees
import numpy as np
import pytest
import sklearn.ensemble
from dt_trees import ExtraTreesRegressor, RandomForestClassifier, RandomForestRegressor
from numpy.testing import assert_allclose, assert_array_equal


def test_a_forest_is_the_mean_of_its_estimators(penguins):
    X, y = penguins
    forest = RandomForestClassifier(4, random_state=0).fit(X, y)
    trees = forest.estimators_
    assert_allclose(np.mean([it.predict_proba(X) for it in trees], 0), forest.predict_proba(X))
    assert_array_equal(np.transpose([it.apply(X) for it in trees]), forest.apply(X))
    importances = np.mean([it.feature_importances_ for it in trees], 0)
    assert_allclose(importances, forest.feature_importances_, atol=0.01)
    paths, starts = forest.decision_path(X)
    assert (paths[:, starts[3] : starts[4]] != trees[-1].decision_path(X)).nnz == 0


def test_out_of_bag_scores_are_close_to_scikit_learns(classes, numbers):
    for kind, table in [(RandomForestClassifier, classes), (RandomForestRegressor, numbers)]:
        ours, theirs = (
            it(60, oob_score=True, random_state=0).fit(*table)
            for it in (kind, getattr(sklearn.ensemble, kind.__name__))
        )
        assert ours.oob_score_ == pytest.approx(theirs.oob_score_, abs=0.04)


def test_a_row_that_every_tree_drew_has_no_out_of_bag_answer(numbers):
    X, y = numbers
    forest = RandomForestRegressor(1, oob_score=lambda truth, _: len(truth), random_state=0)
    with pytest.warns(UserWarning, match="drawn by every tree"):
        forest.fit(X, y)
    # One full tree repeats exactly the targets that it drew.
    drawn = forest.predict(X) == y
    assert_array_equal(np.isnan(forest.oob_prediction_), drawn)
    assert forest.oob_score_ == np.count_nonzero(~drawn)


def test_a_new_fit_drops_what_the_last_one_left(penguins, classes):
    forest = RandomForestClassifier(30, oob_score=True, random_state=0).fit(*penguins)
    assert forest.oob_decision_function_.shape == (344, 3)
    forest.set_params(n_estimators=2, oob_score=False).fit(*classes)
    assert not {"oob_score_", "oob_decision_function_", "feature_names_in_"} & vars(forest).keys()


@pytest.mark.parametrize(
    ("max_samples", "weight", "rows"), [(50, 1, 50), (0.25, 1, 150), (0.25, 2, 150), (None, 2, 600)]
)
def test_max_samples_is_a_count_or_a_share_of_the_rows(numbers, max_samples, weight, rows):
    forest = RandomForestRegressor(1, max_samples=max_samples).fit(*numbers, sample_weight=weight)
    assert forest.estimators_[0].to_text().startswith(f"y: {rows} rows")


def test_extra_trees_see_every_row_and_still_differ(numbers):
    X, y = numbers
    trees = ExtraTreesRegressor(2, random_state=0).fit(X, y).estimators_[:]
    assert all(np.array_equal(tree.predict(X), y) for tree in trees)
    assert trees[0].to_text() != trees[1].to_text()


def test_only_a_verbose_forest_prints(classes, capfd):
    RandomForestClassifier(3).fit(*classes)
    assert capfd.readouterr() == ("", "")
    RandomForestClassifier(3, verbose=1).fit(*classes)
    assert capfd.readouterr().err.endswith("RandomForestClassifier: 3/3 trees\n")


@pytest.mark.parametrize("kind", [dt_trees.RandomForestRegressor, dt_trees.ExtraTreesRegressor])
def test_quantiles_are_those_of_the_targets_and_survive_a_file(kind, penguins, tmp_path):
    X, y = penguins[0], np.arange(344.0) ** 2
    stumps = kind(3, bootstrap=False, min_samples_split=999, keep_targets=True).fit(X, y)
    wanted = [0, 0.05, 0.5, 1]
    expected = np.quantile(y, wanted, method="inverted_cdf")
    np.testing.assert_array_equal(stumps.predict_quantiles(X[:2], wanted), [expected, expected])

    forest = kind(10, min_samples_leaf=4, keep_targets=True).fit(X, y)
    forest.save(tmp_path / "forest.dt")
    again = dt_trees.load(tmp_path / "forest.dt")
    assert again.keep_targets
    np.testing.assert_array_equal(
        again.predict_quantiles(X, 0.5), forest.predict_quantiles(X, [0.5])[:, 0]
    )
    with pytest.raises(ValueError, match="from 0 to 1"):
        forest.predict_quantiles(X, [5, 95])
    with pytest.raises(ValueError, match="keep_targets=True"):
        kind(2).fit(X, y).predict_quantiles(X, [0.5])
