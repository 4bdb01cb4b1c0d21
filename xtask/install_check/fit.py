"""A user's first fit with the installed package, which must also carry its licences."""

import importlib.metadata

import numpy as np
from dt_trees import DecisionTreeClassifier

tree = DecisionTreeClassifier().fit(np.array([[23], [31], [47], [58]]), ["no", "no", "yes", "yes"])
assert list(tree.predict(np.array([[25], [60]]))) == ["no", "yes"]

installed = {file.name for file in importlib.metadata.files("dt_trees") or []}
assert {"LICENSE-MIT", "LICENSE-APACHE"} <= installed, "the package lacks a licence file"
