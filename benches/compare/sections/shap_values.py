"""SHAP values of a fitted forest, against those of scikit-learn's same forest."""

from collections.abc import Iterator
from functools import partial

from .. import ours, peers
from ..run import CORES, Run
from ..table import Table
from .fitting import against

# Exact SHAP values of a fully grown forest take up to a second for each row.
SHAP_ROWS = 8


def shap(run: Run) -> Iterator[Table]:
    """SHAP values against the shap package"""
    table = Table(
        "SHAP values",
        f"Time per row for all classes, over {SHAP_ROWS} test rows. shap explains scikit-learn's "
        "forest of the same settings, on one thread; making its explainer is not timed.",
        {
            "dt": "seconds",
            "dt, 1 thread": "seconds",
            "shap": "seconds",
            against("shap"): "ratio",
            "1 thread each": "ratio",
        },
    )
    for workload in run.workloads("letter", "friedman"):
        with table.row(workload.name) as row:
            x = run.arrays(workload, "test")[0][:SHAP_ROWS]
            model, folder = ours.forest(run, workload).file, run.folder(workload)
            us, alone = (
                ours.measure(run, "shap", threads, model=model, workload=folder, rows=len(x))
                for threads in (CORES, 1)
            )
            row |= {"dt": us, "dt, 1 thread": alone}
            explainer = peers.optional("shap").TreeExplainer(peers.forest(run, workload).model)
            them = run.time(partial(explainer.shap_values, x, check_additivity=False))[0] / len(x)
            row |= {"shap": them, against("shap"): them / us, "1 thread each": them / alone}
    yield table
