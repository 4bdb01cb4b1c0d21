"""An export adds the offset, and sorts several quantiles."""

import numpy as np
import pytest

RANDOM = np.random.default_rng(0)
X, YEARS = RANDOM.normal(size=200), RANDOM.uniform(0.2, 2, 200)
ROWS = {"x": X.tolist(), "kind": ["a", "b", None, "c"] * 50, "years": YEARS.tolist()}
COUNTS = RANDOM.poisson(YEARS * np.exp(X)).astype(float).tolist()


@pytest.mark.parametrize("role", ["--offset", "--exposure"])
@pytest.mark.parametrize("classes", [False, True])
def test_the_offset_is_added(dt, engine, role, classes):
    y = ["some" if it else "none" for it in COUNTS] if classes else COUNTS
    task = "classify" if classes else "regress"
    model = dt.train({**ROWS, "y": y}, "--boost", "--rounds", "3", "--task", task, role, "years")
    dt.check(model, engine, ROWS, classes=classes)


@pytest.mark.parametrize("bad", [0.0, -1.0, None])
def test_a_bad_exposure_stops_a_query_and_is_nan_in_onnx(dt, engine, bad):
    model = dt.train({**ROWS, "y": COUNTS}, "--boost", "--rounds", "2", "--exposure", "years")
    export, rows = dt.export(model, engine), {**ROWS, "years": [bad, *ROWS["years"][1:]]}
    if engine.name == "onnx":
        assert np.isnan(engine.run(export, "t", rows)["prediction"]).nonzero()[0].tolist() == [0]
    else:
        with pytest.raises(engine.failure, match="years"):
            engine.run(export, "t", rows)


def test_quantiles_are_sorted_as_the_models_are(dt, engine):
    flags = ["--boost", "--rounds", "5", "--quantile", "0.45,0.5,0.55", "--offset", "years"]
    model = dt.train({**ROWS, "y": (X + RANDOM.normal(size=200)).tolist()}, *flags)
    expected = dt.predict(model, ROWS, proba=False)
    found = engine.run(dt.export(model, engine), "t", ROWS)
    columns = (
        np.transpose(found["prediction"]) if engine.name == "onnx" else map(found.get, expected)
    )
    ours, theirs = (np.array(list(it), float) for it in (columns, expected.values()))
    np.testing.assert_allclose(ours, theirs, rtol=1e-12, atol=1e-14)
