"""Fast decision trees, forests and gradient boosting, as scikit-learn estimators.

>>> from dt_trees import DecisionTreeClassifier
>>> tree = DecisionTreeClassifier().fit([[23], [31], [47], [58]], ["no", "no", "yes", "yes"])
>>> tree.predict([[25], [60]]).tolist()
['no', 'yes']

`dt_trees.dask` grows forests on a cluster.
"""

from ._boosting import HistGradientBoostingClassifier, HistGradientBoostingRegressor
from ._forests import (
    ExtraTreesClassifier,
    ExtraTreesRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from ._from_model import from_model
from ._load import load
from ._native import VERSION as _VERSION
from ._shap import ShapValues
from ._trees import (
    DecisionTreeClassifier,
    DecisionTreeRegressor,
    ExtraTreeClassifier,
    ExtraTreeRegressor,
)

__version__ = _VERSION

__all__ = [
    "DecisionTreeClassifier",
    "DecisionTreeRegressor",
    "ExtraTreeClassifier",
    "ExtraTreeRegressor",
    "ExtraTreesClassifier",
    "ExtraTreesRegressor",
    "HistGradientBoostingClassifier",
    "HistGradientBoostingRegressor",
    "RandomForestClassifier",
    "RandomForestRegressor",
    "ShapValues",
    "from_model",
    "load",
]

# A pickle names a class by its module, and only this one will keep its name.
for _name in __all__:
    globals()[_name].__module__ = __name__
