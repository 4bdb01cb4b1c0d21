"""Sparse input gives what the dense array does."""

import dt_trees
import numpy as np
import pytest
import scipy.sparse
from dt_trees import DecisionTreeRegressor, HistGradientBoostingClassifier, RandomForestClassifier
from numpy.testing import assert_array_equal
from sklearn.datasets import dump_svmlight_file, load_svmlight_file


@pytest.fixture
def table():
    random = np.random.default_rng(0)
    X = random.integers(-3, 9, (300, 80)) * (random.random((300, 80)) < 0.06)
    return X.astype(float), (X @ random.normal(size=80) > 0).astype(int)


@pytest.mark.parametrize("form", ["csr", "csc", "coo", "lil", "dok", "bsr"])
def test_every_format_gives_the_forest_of_the_dense_array(table, form):
    X, y = table
    X[::7, 3] = np.nan
    sparse = scipy.sparse.coo_array(X).asformat(form)
    ours, dense = (
        RandomForestClassifier(30, oob_score=True, n_jobs=2, random_state=0).fit(it, y)
        for it in (sparse, X)
    )
    assert_array_equal(ours.oob_decision_function_, dense.oob_decision_function_)
    assert_array_equal(ours.predict_proba(sparse), dense.predict_proba(X))
    assert_array_equal(ours.apply(sparse), dense.apply(X))
    assert ours.explain_row(sparse, 5) == dense.explain_row(X, 5)


def test_boosting_and_shap_take_it_too(table):
    X, y = table
    sparse = scipy.sparse.csr_matrix(X)
    ours, dense = (HistGradientBoostingClassifier(subsample=0.8).fit(it, y) for it in (sparse, X))
    assert_array_equal(ours.predict_proba(sparse), dense.predict_proba(X))
    assert_array_equal(ours.decision_function(sparse[:1]), dense.decision_function(X)[:1])
    assert_array_equal(ours.shap_values(sparse).values, dense.shap_values(X).values)


@pytest.mark.parametrize("dtype", [bool, np.float32, np.int8])
def test_unsorted_and_repeated_indices_mean_what_they_do_to_scipy(dtype):
    values, indices = np.array([100, 0, 100, 3], dtype), [2, 0, 2, 1]
    X = scipy.sparse.csr_matrix((values, indices, [0, 3, 4, 4]), shape=(3, 3))
    ours, dense = (DecisionTreeRegressor().fit(it, [1, 0, 0]) for it in (X, X.copy().toarray()))
    assert ours.to_text() == dense.to_text()
    assert X.indices.tolist() == indices


@pytest.mark.parametrize("form", ["csr", "csc", "coo"])
@pytest.mark.parametrize("index", [-1, 3, 2**30])
def test_an_index_out_of_range_is_refused(form, index):
    X = scipy.sparse.coo_matrix(np.eye(3)).asformat(form)
    tree = DecisionTreeRegressor().fit(X, [1, 2, 3])
    (X.col if form == "coo" else X.indices)[1] = index
    for call in (lambda: tree.predict(X), lambda: tree.fit(X, [1, 2, 3])):
        with pytest.raises(ValueError, match="ind"):
            call()


def test_a_hashed_vocabulary_of_a_million_columns_fits():
    X = scipy.sparse.csr_matrix(([1.0, 1.0], [5, 2**20 - 1], [0, 1, 2, 2]), shape=(3, 2**20))
    assert DecisionTreeRegressor().fit(X, [1, 2, 3]).predict(X).tolist() == [1, 2, 3]


def test_the_command_learns_the_same_from_an_svmlight_file(table, dt, tmp_path):
    X, y = table
    dump_svmlight_file(X, y, str(tmp_path / "t.svm"), comment="a test")
    dt("train", tmp_path / "t.svm", "--trees", 5, "--max-features", 8, "-o", tmp_path / "m.dt")
    expected = RandomForestClassifier(5, random_state=0).fit(X, y)
    assert_array_equal(dt_trees.load(tmp_path / "m.dt").predict_proba(X), expected.predict_proba(X))
    predicted = dt("predict", tmp_path / "m.dt", tmp_path / "t.svm").split()[1:]
    assert_array_equal(np.array(predicted, int), expected.predict(X))


@pytest.mark.parametrize("spread", [1, 9000])
@pytest.mark.parametrize("zero_based", [True, False])
def test_the_commands_model_of_a_file_reads_the_files_matrix(
    table, dt, tmp_path, zero_based, spread
):
    rows, file, model = (
        scipy.sparse.csr_matrix(table[0]),
        str(tmp_path / "t.svm"),
        tmp_path / "m.dt",
    )
    X = scipy.sparse.csr_matrix((rows.data, rows.indices * spread, rows.indptr))
    dump_svmlight_file(X, table[1], file, zero_based=zero_based)
    dt("train", file, "--prune", "none", "-o", model)
    expected = np.array(dt("predict", model, file).split()[1:], int)
    assert_array_equal(dt_trees.load(model).predict(load_svmlight_file(file)[0]), expected)
    with pytest.raises(ValueError, match="features"):
        dt_trees.load(model).predict(load_svmlight_file(file, n_features=X.shape[1] + 1)[0])
