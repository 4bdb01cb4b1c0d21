"""Model files go between Python and `dt`."""

import io
import sqlite3
from contextlib import closing

import dt_trees
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from sklearn.base import clone


@pytest.mark.parametrize("name", ["model.dt", "model.json"])
@pytest.mark.parametrize(
    "estimator",
    [
        dt_trees.DecisionTreeClassifier(algorithm="c45", class_weight={0: 2}),
        dt_trees.DecisionTreeClassifier(prune="cost-complexity-1se", criterion="log_loss"),
        dt_trees.DecisionTreeRegressor(splitter="random", ccp_alpha=0.01),
        dt_trees.RandomForestClassifier(3, class_weight="balanced", max_samples=0.5),
        dt_trees.RandomForestRegressor(3, min_samples_leaf=0.1),
        dt_trees.ExtraTreesClassifier(3, max_leaf_nodes=9),
        dt_trees.ExtraTreesRegressor(3, max_depth=4),
        dt_trees.RandomForestRegressor(3, monotonic_cst=[1, -1, 0, 0, 1, 0, 0]),
    ],
    ids=str,
)
def test_a_loaded_estimator_predicts_and_refits_the_same(classes, tmp_path, estimator, name):
    X, y = classes
    estimator.fit(X, y).save(tmp_path / name)
    loaded = dt_trees.load(tmp_path / name)
    assert type(loaded) is type(estimator)
    assert_array_equal(loaded.predict(X), estimator.predict(X), strict=True)
    assert_array_equal(clone(loaded).fit(X, y).apply(X), estimator.apply(X))


def test_a_file_keeps_names_boolean_classes_and_the_out_of_bag_score(penguins, tmp_path):
    X, y = penguins[0], penguins[1] == "Adelie"
    forest = dt_trees.RandomForestClassifier(30, oob_score=True, random_state=0).fit(X, y)
    forest.save(str(tmp_path / "model.dt"))
    loaded = dt_trees.load(tmp_path / "model.dt")
    assert list(loaded.feature_names_in_) == list(X.columns)
    assert_array_equal(loaded.predict(X), forest.predict(X), strict=True)
    assert loaded.oob_score_ == pytest.approx(forest.oob_score_)


def test_dt_predicts_with_a_model_from_python(dt, data, penguins, tmp_path):
    forest = dt_trees.RandomForestClassifier(5).fit(*penguins)
    forest.save(tmp_path / "model.dt")
    output = dt("predict", tmp_path / "model.dt", data / "penguins.csv", "--proba")
    answers = pd.read_csv(io.StringIO(output))
    shares = answers[[f"p({name})" for name in forest.classes_]]
    assert_array_equal(shares, forest.predict_proba(penguins[0]))


def test_dt_and_python_grow_the_same_forest_from_one_seed(dt, data, penguins, tmp_path):
    flags = ["--target", "species", "--trees", 5, "--max-features", 2, "--seed", 7]
    dt("train", data / "penguins.csv", *flags, "-o", tmp_path / "model.dt")
    ours = dt_trees.RandomForestClassifier(5, max_features=2, random_state=7).fit(*penguins)
    theirs = dt_trees.load(tmp_path / "model.dt")
    assert_array_equal(theirs.predict_proba(penguins[0]), ours.predict_proba(penguins[0]))


def test_file_errors_are_the_usual_exceptions(classes, tmp_path):
    tree, path = dt_trees.DecisionTreeClassifier().fit(*classes), tmp_path / "model.dt"
    with pytest.raises(FileNotFoundError, match=r"model\.dt"):
        dt_trees.load(path)
    with pytest.raises(FileNotFoundError):
        tree.save(tmp_path / "absent" / "model.dt")
    tree.save(path)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(ValueError, match="damaged"):
        dt_trees.load(path)


@pytest.mark.parametrize("trainer", ["python", "dt"])
@pytest.mark.parametrize(
    "column",
    [
        [True, False],
        pd.array([True, False, None], "boolean"),
        pd.Categorical([True, False]),
        ["", "cook", "clerk"],
        ["  ", " cook", "clerk\u200b", "cafe\u0301"],
        pd.Categorical([7, 1.5, None]),
    ],
    ids=["bool", "nullable", "bool levels", "empty", "padded", "number levels"],
)
def test_a_row_gets_one_answer_from_python_dt_and_sql(dt, tmp_path, column, trainer):
    X, y = pd.DataFrame({"x": column, "n": 1}), [f"c{row}" for row in range(len(column))]
    model, files = tmp_path / "model.dt", [tmp_path / "t.csv", tmp_path / "t.parquet"]
    X.assign(y=y).to_csv(files[0], index=False)
    X.assign(y=y).to_parquet(files[1])
    if trainer == "dt":
        dt("train", files[0], "--prune", "none", "-o", model)
    else:
        dt_trees.DecisionTreeClassifier().fit(X, y).save(model)
    tree = dt_trees.load(model)
    assert tree.predict(X).tolist() == y
    for file in files:
        assert dt("predict", model, file).split()[1:] == y
    with closing(sqlite3.connect(":memory:")) as database:
        X.to_sql("data", database, index=False)
        assert [row[0] for row in database.execute(tree.to_sql())] == y
