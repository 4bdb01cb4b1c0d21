"""Early stopping's rules, callbacks, losses of one's own, and several quantiles."""

import dt_trees
import numpy as np
import pytest
from dt_trees import HistGradientBoostingClassifier as Classifier
from dt_trees import HistGradientBoostingRegressor as Regressor
from dt_trees._hooks import METRICS
from numpy.testing import assert_allclose, assert_array_equal
from scipy.special import expit, softmax
from sklearn.base import clone
from sklearn.metrics import f1_score, get_scorer, make_scorer

NUMBERS = ("r2", "neg_root_mean_squared_error", "neg_mean_absolute_error", "explained_variance")


def squared(y, raw):
    return raw - y, np.ones_like(y)


def logistic(y, raw):
    return expit(raw) - y, expit(raw) * expit(-raw), np.logaddexp(0, raw) - y * raw


def multinomial(y, raw):
    shares = softmax(raw, axis=1)
    return shares - np.eye(3)[y.astype(int)], shares * (1 - shares)


@pytest.mark.parametrize(
    "scoring",
    [*list(METRICS)[1:], "explained_variance", "f1", make_scorer(f1_score, pos_label=0), None],
    ids=str,
)
def test_the_search_goes_by_scoring_and_ends_after_its_patience(classes, scoring):
    X, y, weights = classes[0], classes[1] % 2, np.linspace(1, 2, 200)
    kind = Regressor if scoring in NUMBERS else Classifier
    model = kind(max_iter=200, learning_rate=0.3, scoring=scoring, n_iter_no_change=4)
    model.fit(X[200:], y[200:], X_val=X[:200], y_val=y[:200], sample_weight_val=weights)
    assert len(model.validation_score_) == model.n_iter_ + 4
    score = get_scorer(scoring or "accuracy")(model, X[:200], y[:200], sample_weight=weights)
    assert model.validation_score_.max() == pytest.approx(score)


def test_max_iter_caps_the_search_and_a_callback_follows_and_ends_it(numbers, tmp_path):
    told = []
    model = Regressor(max_iter=20, early_stopping=True, n_iter_no_change=9, scoring="r2")
    model.fit(*numbers, callback=lambda *it: told.append(it))
    assert told == list(enumerate(-model.validation_score_, 1))
    assert len(told) == model.n_iter_ == 20
    model.save(tmp_path / "m.dt")
    again = clone(dt_trees.load(tmp_path / "m.dt")).fit(*numbers)
    assert_array_equal(again.validation_score_, model.validation_score_)
    assert Regressor().fit(*numbers, callback=lambda number, _: number == 3).n_iter_ == 3


@pytest.mark.parametrize(("loss", "count"), [(squared, 0), (logistic, 2), (multinomial, 3)])
@pytest.mark.parametrize("rounds", [{"max_iter": 8}, {"recipes": 1, "learning_rate": 0.4}], ids=str)
def test_a_function_gives_the_model_of_the_same_built_in_loss(classes, loss, count, rounds):
    X, y, weights = classes[0], classes[1] % (count or 3), np.linspace(1, 2, 600)
    kind, method = (Classifier, "predict_proba") if count else (Regressor, "predict")
    ours = kind(loss, n_jobs=2, **rounds).fit(X, y, weights)
    usual = kind(**rounds).fit(X, y, weights)
    assert_allclose(getattr(ours, method)(X), getattr(usual, method)(X), atol=1e-6)


class PrunedError(Exception):
    pass


@pytest.mark.parametrize("where", ["loss", "scoring", "callback"])
def test_an_exception_ends_the_fit_and_arrives_as_it_is(numbers, where):
    error, calls = PrunedError("enough"), []

    def fail(*arguments):
        calls.append(1)
        if len(calls) > 90:
            raise error
        return squared(*arguments) if where == "loss" else {"scoring": len(calls)}.get(where)

    model = Regressor(**{} if where == "callback" else {where: fail})
    with pytest.raises(PrunedError) as caught:
        model.fit(*numbers, callback=fail if where == "callback" else None)
    assert caught.value is error
    assert len(calls) == 91
    assert not hasattr(model, "n_iter_")


@pytest.mark.parametrize(
    ("loss", "message"),
    [
        (lambda y, raw: raw - y, r"must return \(gradients, hessians\)"),
        (lambda y, raw: (raw[1:], y), r"gradients of shape \(599,\), and not \(600,\)"),
        (lambda y, raw: (raw - y, 1.0), r"hessians of shape \(\)"),
        (lambda y, raw: (raw - y, -np.ones_like(y)), "hessian"),
        (lambda y, raw: (raw * np.nan, np.ones_like(y)), "NaN"),
    ],
)
def test_a_result_of_the_wrong_shape_or_sign_is_named(numbers, loss, message):
    with pytest.raises(ValueError, match=message):
        Regressor(loss, max_iter=2).fit(*numbers)
    with pytest.raises(ValueError, match="callback must return True"):
        Regressor(max_iter=2).fit(*numbers, callback=lambda *it: it)


def test_a_list_of_quantiles_gives_a_column_each(numbers, tmp_path):
    X, y = numbers
    model = Regressor("quantile", quantile=[0.1, 0.5, 0.9], max_iter=60, max_leaf_nodes=4).fit(X, y)
    found = model.predict(X)
    assert (np.diff(found) >= 0).all()
    assert_allclose((y[:, None] < found).mean(axis=0), model.quantile, atol=0.03)
    assert_array_equal(list(model.staged_predict(X))[-1], found)
    assert_array_equal(model.predict(X[:1]), found[:1])
    assert model.score(X, y) > 0.6
    values, base = model.shap_values(X)
    assert_allclose(np.sort(values.sum(axis=1) + base), found)
    model.save(tmp_path / "m.dt")
    assert_array_equal(clone(dt_trees.load(tmp_path / "m.dt")).fit(X, y).predict(X), found)
