import os
import subprocess
from pathlib import Path

import pandas as pd
import pytest
from sklearn.datasets import make_classification, make_friedman1

# MLflow would otherwise report its use over the network.
os.environ["MLFLOW_DISABLE_TELEMETRY"] = "true"


@pytest.fixture(scope="session")
def data():
    return Path(__file__).parents[3] / "data"


@pytest.fixture
def penguins(data):
    """Text, numbers and gaps in both, with three classes."""
    frame = pd.read_csv(data / "penguins.csv")
    return frame.drop(columns="species"), frame["species"]


@pytest.fixture
def classes():
    """Values that float32 holds exactly, so that scikit-learn sees the same ones."""
    X, y = make_classification(600, 7, n_informative=5, n_classes=3, flip_y=0.1, random_state=0)
    return X.astype("float32"), y


@pytest.fixture
def numbers():
    X, y = make_friedman1(600, 7, noise=1, random_state=0)
    return X.astype("float32"), y


@pytest.fixture
def dt():
    """Runs the command, which `cargo xtask ci python` builds and names in DT."""
    if "DT" not in os.environ:
        pytest.skip("DT does not name the dt command")

    def run(*words):
        command = [os.environ["DT"], *map(str, words)]
        return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout

    return run
