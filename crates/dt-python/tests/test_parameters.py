"""Parameters mean what they do in scikit-learn, and none is ignored."""

import numpy as np
import pandas as pd
import pytest
import sklearn.tree
from dt_trees import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    ExtraTreesClassifier,
    RandomForestClassifier,
    RandomForestRegressor,
    load,
)
from numpy.testing import assert_allclose, assert_array_equal

# Each leaves nodes large enough to have no ties, which scikit-learn breaks at random.
SHARED = [
    {"max_depth": 3},
    {"min_samples_leaf": 0.051},
    {"min_samples_split": 0.3},
    {"min_samples_leaf": 20, "min_samples_split": 100},
    {"max_leaf_nodes": 9},
    {"min_weight_fraction_leaf": 0.08},
    {"min_impurity_decrease": 0.02, "max_depth": 4},
    {"ccp_alpha": 0.02, "max_depth": 4},
]
WEIGHTS = np.random.default_rng(0).uniform(0.5, 2, 600)


@pytest.mark.parametrize("weights", [None, WEIGHTS], ids=["plain", "weighted"])
@pytest.mark.parametrize(
    "parameters",
    [
        *SHARED,
        {"criterion": "log_loss", "max_depth": 3},
        {"criterion": "entropy", "max_depth": 3},
        {"class_weight": "balanced", "max_depth": 3},
        {"class_weight": {0: 3.5, 2: 0.7}, "max_depth": 3},
    ],
    ids=str,
)
def test_a_classifier_is_scikit_learns_tree(classes, parameters, weights):
    X, y = classes
    ours = DecisionTreeClassifier(**parameters).fit(X, y, weights)
    theirs = sklearn.tree.DecisionTreeClassifier(**parameters, random_state=0).fit(X, y, weights)
    assert_allclose(ours.predict_proba(X), theirs.predict_proba(X), atol=1e-12)
    assert (ours.get_depth(), ours.get_n_leaves()) == (theirs.get_depth(), theirs.get_n_leaves())


@pytest.mark.parametrize(
    "parameters",
    [*SHARED, *({"criterion": name, "max_depth": 2} for name in ("absolute_error", "poisson"))],
    ids=str,
)
def test_a_regressor_is_scikit_learns_tree(numbers, parameters):
    X, y = numbers
    ours = DecisionTreeRegressor(**parameters).fit(X, y, WEIGHTS)
    theirs = sklearn.tree.DecisionTreeRegressor(**parameters, random_state=0).fit(X, y, WEIGHTS)
    assert_allclose(ours.predict(X), theirs.predict(X))


def test_node_numbers_paths_importances_and_alphas_are_scikit_learns(numbers):
    X, y = numbers
    ours = DecisionTreeRegressor(min_samples_leaf=20).fit(X, y)
    theirs = sklearn.tree.DecisionTreeRegressor(min_samples_leaf=20).fit(X, y)
    assert_array_equal(ours.apply(X), theirs.apply(X))
    assert_array_equal(ours.decision_path(X).toarray(), theirs.decision_path(X).toarray())
    assert_allclose(ours.feature_importances_, theirs.feature_importances_)
    path = ours.set_params(ccp_alpha=1.0).cost_complexity_pruning_path(X, y)
    for name, expected in theirs.cost_complexity_pruning_path(X, y).items():
        assert_allclose(path[name], expected)


@pytest.mark.parametrize("rule", ["sqrt", "log2", 0.5, 0.01, 1.0, 1, 3, None])
def test_max_features_is_rounded_as_in_scikit_learn(classes, rule):
    expected = sklearn.tree.DecisionTreeClassifier(max_features=rule).fit(*classes).max_features_
    assert DecisionTreeClassifier(max_features=rule).fit(*classes).max_features_ == expected
    forest = RandomForestClassifier(1, max_features=rule).fit(*classes)
    assert forest.estimators_[0].max_features_ == expected


def test_a_regression_forest_searches_every_column(numbers):
    assert RandomForestRegressor(1).fit(*numbers).estimators_[0].max_features_ == 7


def test_without_a_random_state_the_seed_comes_from_numpy(classes):
    def fit():
        return RandomForestClassifier(3).fit(*classes).predict_proba(classes[0])

    np.random.seed(1)
    first, second = fit(), fit()
    np.random.seed(1)
    assert np.array_equal(fit(), first)
    assert not np.array_equal(second, first)


def test_the_random_splitter_depends_on_the_seed_and_the_best_does_not(classes):
    def trees(splitter):
        kinds = [DecisionTreeClassifier(splitter=splitter, random_state=seed) for seed in (1, 2)]
        return len({tree.fit(*classes).to_text() for tree in kinds})

    assert (trees("best"), trees("random")) == (1, 2)


@pytest.mark.parametrize(("algorithm", "root"), [("id3", 3), ("c45", 2)])
def test_an_algorithm_brings_its_own_criterion(data, algorithm, root):
    """In this table the last column has the highest gain, and the third the highest ratio."""
    frame = pd.read_csv(data / "computer.csv", dtype=str)
    tree = DecisionTreeClassifier(algorithm=algorithm, max_depth=1, prune="none")
    tree.fit(frame.iloc[:, :-1], frame.iloc[:, -1])
    assert tree.feature_importances_.argmax() == root


@pytest.mark.parametrize(
    "prune", ["cost-complexity", "cost-complexity-1se", "reduced-error", "error-based"]
)
def test_each_pruner_shrinks_a_noisy_tree(classes, prune):
    pruned = DecisionTreeClassifier(prune=prune, random_state=0).fit(*classes)
    assert 1 < pruned.get_n_leaves() < DecisionTreeClassifier().fit(*classes).get_n_leaves()


def test_the_chosen_alpha_gives_the_same_tree(classes):
    chosen = DecisionTreeClassifier(prune="cost-complexity", random_state=0).fit(*classes)
    given = DecisionTreeClassifier(ccp_alpha=chosen.ccp_alpha_).fit(*classes)
    assert given.to_rules() == chosen.to_rules()


@pytest.mark.parametrize(
    ("estimator", "message"),
    [
        (RandomForestClassifier(warm_start="yes"), "warm_start must be"),
        (DecisionTreeClassifier(class_weight=[{0: 1}]), "class_weight must be"),
        (DecisionTreeClassifier(class_weight={"0": 2}), r"names \{'0'\}, but y has \[0, 1, 2\]"),
        (DecisionTreeClassifier(class_weight={0: -1}), "class_weight"),
        (DecisionTreeClassifier(criterion="poisson"), "criterion must be one of 'gini'"),
        (DecisionTreeClassifier(splitter="worst"), "splitter"),
        (DecisionTreeClassifier(algorithm="c50"), "algorithm"),
        (DecisionTreeRegressor(algorithm="id3"), "(?i)id3"),
        (DecisionTreeClassifier(prune=True), "prune must be one of"),
        (DecisionTreeClassifier(prune="error-based", ccp_alpha=0.1), "does not go with"),
        (DecisionTreeClassifier(max_depth=0), "max_depth"),
        (DecisionTreeClassifier(max_depth=2.5), "max_depth"),
        (DecisionTreeClassifier(min_samples_split=1), "min_samples_split"),
        (DecisionTreeClassifier(min_samples_leaf=1.5), "min_samples_leaf"),
        (DecisionTreeClassifier(min_weight_fraction_leaf=0.6), "min_weight_fraction_leaf"),
        (DecisionTreeClassifier(ccp_alpha=float("nan")), "ccp_alpha"),
        (DecisionTreeClassifier(max_features="auto"), "max_features"),
        (DecisionTreeClassifier(random_state=-1), "random_state"),
        (DecisionTreeClassifier(n_jobs=0), "n_jobs"),
        (DecisionTreeClassifier(prune_score="accuracy"), "prune_score needs"),
        (DecisionTreeClassifier(prune_score="accuracy", ccp_alpha=0.1), "prune_score needs"),
        (ExtraTreesClassifier(level_charge=2), "level_charge is for the best split"),
        (RandomForestClassifier(0), "n_estimators"),
        (RandomForestClassifier(10**30), "limit"),
        (RandomForestClassifier(bootstrap="no"), "bootstrap"),
        (RandomForestClassifier(max_samples=1e300), "max_samples"),
        (ExtraTreesClassifier(oob_score=True), "oob_score needs bootstrap=True"),
        (ExtraTreesClassifier(max_samples=0.5), "max_samples needs bootstrap=True"),
    ],
    ids=str,
)
def test_a_bad_or_unsupported_parameter_is_refused_by_name(classes, estimator, message):
    with pytest.raises(ValueError, match=message):
        estimator.fit(*classes)


def test_a_noise_column_of_many_levels_is_split_only_without_its_charge():
    X = pd.DataFrame({"code": [f"c{row % 200}" for row in range(1000)]})
    y = np.random.default_rng(0).integers(0, 2, 1000)
    assert DecisionTreeClassifier().fit(X, y).get_n_leaves() == 1
    assert DecisionTreeClassifier(level_charge=0).fit(X, y).get_n_leaves() > 1


def test_a_rare_class_keeps_its_split_unless_accuracy_prunes(tmp_path):
    X = (np.arange(2000) // 1000)[:, None]
    y = np.arange(2000) % np.where(X[:, 0] == 0, 50, 5) == 0
    for score, leaves in [("brier", 2), ("accuracy", 1)]:
        tree = DecisionTreeClassifier(prune="cost-complexity", prune_score=score)
        assert tree.fit(X, y).get_n_leaves() == leaves
        tree.save(tmp_path / "tree.dt")
        assert load(tmp_path / "tree.dt").prune_score == score


def test_shrink_pulls_leaves_toward_the_root(tmp_path):
    X, y = [[0], [0], [1], [1]], [0.0, 0.0, 8.0, 8.0]
    forest = RandomForestRegressor(3, bootstrap=False, shrink=4)
    for estimator in DecisionTreeRegressor(shrink=4), forest:
        assert_allclose(estimator.fit(X, y).predict([[0], [1]]), [2, 6])
        estimator.save(tmp_path / "model.dt")
        assert load(tmp_path / "model.dt").shrink == 4
    with pytest.raises(ValueError, match="shrink must be"):
        DecisionTreeRegressor(shrink=-1).fit(X, y)
