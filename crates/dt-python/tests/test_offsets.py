"""`offset=`, as an array or as a column."""

import pickle

import dt_trees
import numpy as np
import pandas as pd
import pytest
import scipy.sparse
from dt_trees import HistGradientBoostingClassifier as Classifier
from dt_trees import HistGradientBoostingRegressor as Regressor
from numpy.testing import assert_allclose, assert_array_equal


@pytest.fixture
def claims(data):
    frame = pd.read_csv(data / "claims.csv")[:1500]
    return frame[["age", "power", "region"]], frame["claims"], np.log(frame["years"])


@pytest.mark.parametrize("form", [pd.DataFrame, np.float32, scipy.sparse.csr_array])
def test_an_offset_is_no_feature_and_survives_files_and_warm_starts(claims, form, tmp_path):
    X, y, offset = claims
    X = X if form is pd.DataFrame else form(X[["age", "power"]].to_numpy())
    model = Regressor("poisson", max_iter=6, monotonic_cst=[-1, 1, 0][: X.shape[1]])
    expected = model.fit(X, y, offset=offset).predict(X, offset=offset)
    assert_allclose(expected, model.predict(X, offset=0) * np.exp(offset))
    assert model.n_features_in_ == len(model.feature_importances_) == X.shape[1]
    assert_array_equal(list(model.staged_predict(X, offset=offset))[-1], expected)
    values, base = model.shap_values(X, offset=offset)
    assert_allclose(values.sum(axis=1) + base, np.log(expected))
    assert_allclose(model.shap_interaction_values(X, offset=offset).sum(axis=2), values, atol=1e-12)
    assert "logarithm" in model.explain_row(X, offset=offset)

    model.set_params(max_iter=2).fit(X, y, offset=offset)
    model.set_params(max_iter=6, warm_start=True).fit(X, y, offset=offset)
    model.save(tmp_path / "m.dt")
    for again in (model, dt_trees.load(tmp_path / "m.dt"), pickle.loads(pickle.dumps(model))):
        assert_array_equal(again.predict(X, offset=offset), expected)


def test_a_column_by_name_is_the_same_offset(claims):
    X, y, offset = claims
    whole, y = X.assign(log_years=offset), y > 0
    validation = {"X_val": X[:500], "y_val": y[:500], "offset_val": offset[:500]}
    apart = Classifier(max_iter=9).fit(X, y, offset=offset, **validation)
    named = Classifier(max_iter=9).fit(
        whole, y, offset="log_years", X_val=whole[:500], y_val=y[:500]
    )
    assert_array_equal(apart.predict_proba(X, offset=offset), named.predict_proba(whole))
    assert_allclose(
        apart.decision_function(X, offset=offset + 1), named.decision_function(whole) + 1
    )
    assert apart.score(X, y, offset=offset) == named.score(whole, y)
    assert_allclose(named.shap_values(whole).values[:, -1], offset)


def test_an_exposure_from_the_command_comes_as_its_column_or_its_logarithm(dt, data, tmp_path):
    dt("train", data / "claims.csv", "--boost", "--exposure", "years", "-o", tmp_path / "m.dt")
    model, X = dt_trees.load(tmp_path / "m.dt"), pd.read_csv(data / "claims.csv")
    y = X.pop("claims")
    expected = model.predict(X)
    assert expected.sum() == pytest.approx(y.sum())
    assert_allclose(model.predict(X.drop(columns="years"), offset=np.log(X["years"])), expected)


def test_a_forgotten_or_bad_offset_is_refused(claims):
    X, y, offset = claims
    model, plain = Regressor(max_iter=1).fit(X, y, offset=offset), Regressor(max_iter=1).fit(X, y)
    for call, message in [
        (lambda: model.predict(X), "needs its offset"),
        (lambda: model.predict(X, offset=offset[:3]), r"shape \(3,\)"),
        (lambda: model.predict(X, offset=np.nan), "is missing"),
        (lambda: model.predict(X.iloc[:, ::-1], offset=0), "feature names"),
        (lambda: plain.predict(X, offset=offset), "fitted without"),
        (lambda: plain.fit(X, y, offset="colour"), "colour"),
        (lambda: plain.fit(X, y, offset=offset, X_val=X, y_val=y), "offset_val"),
        (lambda: Classifier().fit(X, y, offset=offset), "two classes"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
