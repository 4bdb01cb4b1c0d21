"""A user's first fit with the installed package, which must also be whole.

The argument is the checkout's folder of Python sources.
"""

import importlib.metadata
import sys
from pathlib import Path

import numpy as np
from dt_trees import DecisionTreeClassifier

tree = DecisionTreeClassifier().fit(np.array([[23], [31], [47], [58]]), ["no", "no", "yes", "yes"])
assert list(tree.predict(np.array([[25], [60]]))) == ["no", "yes"]

sources = [file for file in Path(sys.argv[1]).rglob("*.*") if file.suffix not in (".pyc", ".so")]
expected = {"LICENSE-MIT", "LICENSE-APACHE", *(file.name for file in sources)}
installed = {file.name for file in importlib.metadata.files("dt_trees") or []}
assert expected <= installed, f"the package lacks {expected - installed}"
