"""Views, SHAP values and exports, as Python reaches them."""

import sqlite3
from contextlib import closing
from xml.etree import ElementTree

import onnxruntime
import pandas as pd
import pytest
from dt_trees import DecisionTreeClassifier, DecisionTreeRegressor, RandomForestClassifier
from numpy.testing import assert_allclose, assert_array_equal
from sklearn.exceptions import NotFittedError

FLATS = pd.DataFrame({"area": [40, 40, 40, 60]})


@pytest.fixture
def rent():
    return DecisionTreeRegressor().fit(FLATS, pd.Series([600, 600, 600, 1000], name="rent"))


def test_every_view_names_the_column_and_the_threshold(rent):
    assert rent.to_text().splitlines() == [
        "rent: 4 rows, value 700",
        "├─ area ≤ 50 → 600  (3 rows)",
        "└─ area > 50 → 1000  (1 row)",
    ]
    assert "area" not in rent.to_text(max_depth=0)
    assert "area > 50" in rent.to_rules()
    assert "area is 60, which is above 50" in rent.explain_row(FLATS, 3)
    assert rent.to_dot().startswith("digraph")
    assert "area" in rent.to_html()


def test_a_notebook_draws_a_fitted_tree_and_lists_an_unfitted_one(rent):
    bundle = rent._repr_mimebundle_(include=None, exclude=None)
    assert "area" in "".join(ElementTree.fromstring(bundle["image/svg+xml"]).itertext())
    assert bundle["image/svg+xml"] in bundle["text/html"]
    assert "image/svg+xml" not in DecisionTreeRegressor()._repr_mimebundle_()


def test_one_column_gets_the_whole_distance_from_the_mean(rent):
    values, base = rent.shap_values(FLATS)
    assert base == 700
    assert_allclose(values, [[-100], [-100], [-100], [300]])


def test_shap_values_add_up_to_the_probabilities(penguins):
    X, y = penguins
    forest = RandomForestClassifier(4).fit(X, y)
    values, base = forest.shap_values(X)
    assert values.shape == (*X.shape, 3)
    assert_allclose(values.sum(axis=1) + base, forest.predict_proba(X), atol=1e-9)


@pytest.mark.parametrize("plain", [False, True])
def test_the_query_predicts_what_the_model_does(penguins, plain):
    X, y = penguins
    tree = DecisionTreeClassifier().fit(X, y)
    with closing(sqlite3.connect(":memory:")) as database:
        X.to_sql("birds", database)
        query = tree.to_sql("birds", probabilities=True, plain=plain, schema="main")
        answers = pd.read_sql(query, database)
    assert 'FROM "main"."birds"' in query
    assert ("dt_row" in answers) != plain
    assert list(answers["prediction"]) == list(tree.predict(X))
    assert_allclose(answers["p(Gentoo)"], tree.predict_proba(X)[:, 2])
    with pytest.raises(ValueError, match="no SQL dialect"):
        tree.to_sql(dialect="oracle")


def test_the_onnx_file_predicts_what_the_model_does(rent):
    session = onnxruntime.InferenceSession(rent.to_onnx())
    [column] = session.get_inputs()
    areas = FLATS.to_numpy(float).reshape([-1] + [1] * (len(column.shape) - 1))
    assert_array_equal(session.run(None, {column.name: areas})[0].ravel(), [600, 600, 600, 1000])


def test_what_is_not_there_says_so(rent):
    with pytest.raises(NotFittedError):
        DecisionTreeRegressor().to_text()
    with pytest.raises(ValueError, match="row"):
        rent.explain_row(FLATS, 4)


def test_a_tree_that_looks_ahead_is_purer_and_follows_a_class(penguins):
    X, y = penguins
    greedy, tree = (
        DecisionTreeClassifier(max_depth=2, lookahead=it).fit(X, y) for it in (False, True)
    )
    assert tree.score(X, y) > greedy.score(X, y)
    rules = tree.to_rules(of_class="Chinstrap", title="Chinstraps").splitlines()
    assert rules[0] == "Chinstraps"
    assert "Chinstrap 97" in next(it for it in rules if it.startswith("IF"))
    with pytest.raises(ValueError, match="of_class"):
        tree.to_html(of_class="Emperor")
    with pytest.raises(ValueError, match=r"lookahead.*max_depth"):
        DecisionTreeClassifier(lookahead=True).fit(X, y)
