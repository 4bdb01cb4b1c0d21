"""Write a small model of the penguins with each library, and what it predicts for them.

Run it in this folder. The Rust tests read the files, and they seed the fuzz targets.
"""

import catboost
import lightgbm
import pandas as pd
import xgboost

penguins = pd.read_csv("../../../../data/penguins.csv")
X, y = penguins[["island", "bill_length_mm", "body_mass_g"]], penguins["species"] == "Adelie"
X = X.astype({"island": "category"})

light = lightgbm.LGBMClassifier(n_estimators=2, num_leaves=4, verbose=-1).fit(X, y)
light.booster_.save_model("lightgbm.txt")
extreme = xgboost.XGBClassifier(n_estimators=2, max_depth=2, enable_categorical=True).fit(X, y)
extreme.save_model("xgboost.json")
extreme.save_model("xgboost.ubj")
pool = catboost.Pool(X, y, cat_features=["island"])
quiet = {"verbose": 0, "allow_writing_files": False, "metadata": {}}
cat = catboost.CatBoostClassifier(3, depth=3, one_hot_max_size=9, border_count=8, **quiet).fit(pool)
for key in ("catboost_version_info", "output_options", "training"):
    del cat.get_metadata()[key]
cat.save_model("catboost.json", format="json", pool=pool)

models = {"lightgbm": light, "xgboost": extreme, "catboost": cat}
shares = pd.DataFrame({name: model.predict_proba(X)[:, 1] for name, model in models.items()})
shares[:60].to_csv("predictions.csv", index=False, float_format="%.9f")
