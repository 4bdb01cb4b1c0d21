"""An import is exported as any model is: with its codes, its zeros and its link."""

import lightgbm
import numpy as np
import pytest
import xgboost

RANDOM = np.random.default_rng(0)
X = np.c_[RANDOM.choice([-1, 0, 2, np.nan], 300), RANDOM.choice([0, 1, 3, 70, np.nan], 300)]
SHARES = ((X[:, 0] == 0) + np.isnan(X[:, 1]) + (X[:, 1] % 3 == 0) + RANDOM.random(300)) / 4
NUMBERS = [-1.0, 0.0, 1e-36, -1e-36, 1e-30, 2.0, None]
CODES = [-1.0, -0.5, 0.0, 0.9, 1.0, 2.0, 2.99999999, 3.5, 70.0, 71.0, 1e12, None]
ROWS = {"x0": [it for it in NUMBERS for _ in CODES], "x1": CODES * len(NUMBERS)}


@pytest.mark.parametrize(
    "settings",
    [
        {"zero_as_missing": True, "reg_sqrt": True},
        {"objective": "cross_entropy"},
        {"objective": "cross_entropy_lambda"},
        {"objective": "multiclassova", "num_class": 3},
    ],
    ids=str,
)
def test_a_model_of_lightgbm(dt, engine, settings):
    classes = "num_class" in settings
    data = lightgbm.Dataset(X, (3 * SHARES) // 1 if classes else SHARES, categorical_feature=[1])
    booster = lightgbm.train(
        {"num_leaves": 7, "min_data_per_group": 5, "verbose": -1} | settings, data, 3
    )
    booster.save_model(file := dt.folder / "model.txt")
    dt.check(file, engine, ROWS, classes=classes)


@pytest.mark.parametrize("objective", ["reg:squarederror", "binary:hinge"])
def test_a_model_of_xgboost(dt, engine, objective):
    data = xgboost.DMatrix(X, SHARES > 0.4, feature_types=["q", "c"], enable_categorical=True)
    xgboost.train({"max_depth": 3, "objective": objective}, data, 4).save_model(
        file := dt.folder / "m.ubj"
    )
    dt.check(file, engine, ROWS, classes=False)
