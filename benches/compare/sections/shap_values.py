"""SHAP values and interaction values, against shap and XGBoost."""

from collections.abc import Iterator
from functools import partial

from .. import ours, peers
from ..peers import XGBOOST
from ..run import CORES, Run
from ..table import Table
from .fitting import against

# Exact SHAP values of a fully grown forest take up to a second for each row.
SHAP_ROWS = 8
PAIR_ROWS = 200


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


def interactions(run: Run) -> Iterator[Table]:
    """SHAP interaction values against XGBoost's, on its own model"""
    table = Table(
        "SHAP interaction values",
        f"Time per row, over {PAIR_ROWS} test rows, from Python. Both explain XGBoost's 100 trees "
        "of depth 6.",
        {"dt": "seconds", "over its SHAP values": "ratio", XGBOOST: "seconds", "ratio": "ratio"},
    )
    for workload in run.workloads("friedman", "districts", "dense-100k"):
        with table.row(workload.name) as row:
            xgboost, x = peers.optional("xgboost"), run.arrays(workload, "test")[0][:PAIR_ROWS]
            booster = xgboost.train({}, xgboost.DMatrix(*run.arrays(workload, "train")), run.rounds)
            model = peers.optional("dt_trees").from_model(booster)
            theirs = partial(booster.predict, xgboost.DMatrix(x), pred_interactions=True)
            calls = [partial(it, x) for it in (model.shap_interaction_values, model.shap_values)]
            us, singly, them = (run.time(call)[0] / len(x) for call in [*calls, theirs])
            row |= {"dt": us, "over its SHAP values": us / singly}
            row |= {XGBOOST: them, "ratio": them / us}
    yield table
