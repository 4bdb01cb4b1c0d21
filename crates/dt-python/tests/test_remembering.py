"""What a model keeps of its training table: its markers, and no category that it does not use."""

import json
import pickle
import re

import dt_trees
import numpy as np
import pandas as pd
import pytest
from dt_trees import DecisionTreeClassifier, HistGradientBoostingClassifier, RandomForestClassifier


def owners():
    """Only the first of 40 owners matters, and the address never does."""
    rows = np.arange(800)
    frame = pd.DataFrame(
        {
            "owner": [f"owner{row % 40}@example.com" for row in rows],
            "address": [f"street{row // 400}@example.com" for row in rows],
        }
    )
    return frame, rows % 40 == 0


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "estimator",
    [
        DecisionTreeClassifier(),
        RandomForestClassifier(5, max_features=None, oob_score=False, random_state=0),
        HistGradientBoostingClassifier(max_iter=20, max_depth=1, early_stopping=False),
    ],
    ids=["tree", "forest", "boosted"],
)
def test_an_unused_category_is_in_no_file_pickle_export_or_page(estimator, tmp_path):
    X, y = owners()
    estimator.fit(X, y).save(tmp_path / "model.dt")
    texts = [estimator.to_html(), estimator.to_sql(), estimator.to_sql(plain=True)]
    kept = [(tmp_path / "model.dt").read_bytes(), pickle.dumps(estimator), estimator.to_onnx()]
    for it in kept + [text.encode() for text in texts]:
        assert set(re.findall(rb"(?:owner|street)\d+@", it)) <= {b"owner0@"}
    np.testing.assert_array_equal(pickle.loads(kept[1]).predict(X), y)


def test_a_branch_of_dropped_categories_is_named_by_the_others():
    X, y = owners()
    tree = DecisionTreeClassifier().fit(X, y)
    assert "owner ≠ owner0@example.com" in tree.to_text()
    assert "owner is missing or another category" in tree.explain_row(X, 1)


def test_a_warm_start_may_use_the_categories_that_were_dropped():
    draw = np.random.default_rng(0)
    X, y = pd.DataFrame({"town": [f"t{it}" for it in draw.integers(0, 60, 600)]}), [0, 1] * 300
    settings = {"max_depth": 1, "max_samples": 30, "random_state": 0}
    forest = RandomForestClassifier(1, warm_start=True, **settings).fit(X, y)
    forest = pickle.loads(pickle.dumps(forest)).set_params(n_estimators=6).fit(X, y)
    whole = RandomForestClassifier(6, **settings).fit(X, y)
    np.testing.assert_array_equal(forest.predict_proba(X), whole.predict_proba(X))


def test_a_loaded_models_markers_are_missing_values(tmp_path):
    file, X = tmp_path / "model.json", np.array([[1.0], [5.0], [np.nan]])
    DecisionTreeClassifier().fit(X, ["low", "high", "missing"]).save(file)
    model = json.loads(file.read_text())
    model["schema"]["columns"][0] |= {"markers": ["-999", "unknown"], "missing_values": [-999]}
    file.write_text(json.dumps(model))
    tree, marked = dt_trees.load(file), np.nan_to_num(X, nan=-999)
    texts = np.array([["1"], ["5"], ["Unknown"]], dtype=object)
    for rows in [
        marked,
        marked.astype(np.float32),
        marked.astype(int),
        pd.DataFrame(marked),
        texts,
    ]:
        assert list(tree.predict(rows)) == ["low", "high", "missing"]
    np.testing.assert_array_equal(tree.shap_values(marked).values, tree.shap_values(X).values)
    np.testing.assert_array_equal(tree.apply(marked), tree.apply(X))


def test_a_loaded_models_decimal_mark_reads_text_beside_nan(tmp_path):
    file, X = tmp_path / "model.json", np.array([[1.0], [1200.0], [np.nan]])
    DecisionTreeClassifier().fit(X, ["low", "high", "missing"]).save(file)
    model = json.loads(file.read_text())
    model["schema"]["columns"][0]["decimal"] = ","
    file.write_text(json.dumps(model))
    texts = np.array([["1"], ["1.200"], [np.nan]], dtype=object)
    for rows in [texts, pd.DataFrame(texts)]:
        assert list(dt_trees.load(file).predict(rows)) == ["low", "high", "missing"]
