"""Using a fitted forest: predictions and SHAP values, against scikit-learn's same forest."""

from collections.abc import Iterator
from functools import partial
from typing import Any

import joblib
import numpy as np
import onnx

from .. import ours, peers
from ..peers import SKLEARN
from ..run import CORES, Run
from ..table import Table
from ..workloads import Array
from .fitting import against

BATCH_TITLE = "Predicting a batch"
SINGLE_ROWS = 1000
# Exact SHAP values of a fully grown forest take up to a second for each row.
SHAP_ROWS = 8


def predict(run: Run) -> Iterator[Table]:
    """a batch against scikit-learn; one row against onnxruntime"""
    batch = Table(
        BATCH_TITLE,
        f"The forest's predictions for all test rows, from an f32 array, on {CORES} threads.",
        {"rows": "count", "dt": "seconds", SKLEARN: "seconds", against(SKLEARN): "ratio"},
    )
    for workload in run.forest_workloads():
        with batch.row(workload.name) as row:
            model, folder = ours.forest(run, workload).file, run.folder(workload)
            x, _ = run.arrays(workload, "test")
            us = ours.measure(run, "predict_batch", model=model, workload=folder, rows=len(x))
            them, _ = run.time(partial(peers.forest(run, workload).model.predict, x))
            row |= {"rows": len(x), "dt": us, SKLEARN: them, against(SKLEARN): them / us}
    yield batch

    single = Table(
        "Predicting one row",
        f"Up to {SINGLE_ROWS:,} test rows, one call each, on one thread. onnxruntime runs "
        "scikit-learn's forest and is called from Python: its time includes the cost of a call, "
        "measured on a graph that does nothing.",
        {
            "dt": "seconds",
            "onnxruntime": "seconds",
            "empty call": "seconds",
            against("onnxruntime"): "ratio",
            "without the call": "ratio",
        },
    )
    for workload in run.forest_workloads():
        with single.row(workload.name) as row:
            x = run.arrays(workload, "test")[0][:SINGLE_ROWS]
            model, folder = ours.forest(run, workload).file, run.folder(workload)
            us = ours.measure(run, "predict_rows", model=model, workload=folder, rows=len(x))
            row["dt"] = us
            them = _time_per_row(run, _to_onnx(run, peers.forest(run, workload).model, x), x)
            call = _time_per_row(run, _empty_graph(), x)
            row |= {"onnxruntime": them, "empty call": call, against("onnxruntime"): them / us}
            row["without the call"] = (them - call) / us if them > call else None
    yield single


def _to_onnx(run: Run, forest: Any, x: Array) -> bytes:
    """Convert a forest, or take it from an earlier run: that is slower than fitting it."""
    skl2onnx = peers.optional("skl2onnx")
    trees = [(it.tree_.feature, it.tree_.threshold, it.tree_.value) for it in forest.estimators_]
    file = run.target / "compare" / f"{joblib.hash((skl2onnx.__version__, trees))}.onnx"
    if not file.exists():
        options = {"zipmap": False} if hasattr(forest, "classes_") else None
        draft = run.scratch / file.name
        draft.write_bytes(skl2onnx.to_onnx(forest, x[:1], options=options).SerializeToString())
        file.parent.mkdir(exist_ok=True)
        draft.rename(file)
    return file.read_bytes()


def _empty_graph() -> bytes:
    text = """<ir_version: 8, opset_import: ["": 18]>
        empty (float[N, M] X) => (float[N, M] Y) { Y = Identity(X) }"""
    return bytes(onnx.parser.parse_model(text).SerializeToString())


def _time_per_row(run: Run, graph: bytes, x: Array) -> float:
    runtime = peers.optional("onnxruntime")
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    session = runtime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    # The probabilities or the number, as from `predict_row`.
    output = [session.get_outputs()[-1].name]
    feeds = [{"X": row[np.newaxis]} for row in x]
    return run.time(lambda: [session.run(output, feed) for feed in feeds])[0] / len(feeds)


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
