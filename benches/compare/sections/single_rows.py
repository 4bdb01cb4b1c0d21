"""A forest's prediction for one row at a time, against onnxruntime."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import joblib
import numpy as np
import onnx

from .. import ours, peers
from ..run import Run
from ..table import Table
from ..workloads import Array

ROWS = 1000
METHOD = (
    f"Up to {ROWS:,} test rows, one call each, on one thread. onnxruntime is called from Python, "
    "and runs scikit-learn's forest of the same settings, and dt's own export. The ratios are "
    "against the faster of the two; that of Rust leaves out the cost of a call, measured on a "
    "graph that does nothing."
)
FROM_RUST, FROM_PYTHON = "Rust, without the call", "Python, with it"


def row(run: Run) -> Iterator[Table]:
    """one row from Rust and from Python against onnxruntime"""
    times = ["Rust", "Python", "onnxruntime", "on dt's export", "empty call"]
    table = Table("Predicting one row", METHOD, dict.fromkeys(times, "seconds"))
    table.columns |= {FROM_RUST: "ratio", FROM_PYTHON: "ratio"}
    for workload in run.forest_workloads():
        with table.row(workload.name) as cells:
            x = run.arrays(workload, "test")[0][:ROWS]
            file, folder = ours.forest(run, workload).file, run.folder(workload)
            rust = ours.measure(run, "predict_rows", model=file, workload=folder, rows=len(x))
            forest, rows = peers.optional("dt_trees").load(file), list(x[:, np.newaxis])
            predict = forest.predict if workload.regression else forest.predict_proba
            python = _time_each(run, predict, rows)
            cells |= {"Rust": rust, "Python": python}
            whole = [{"X": row} for row in rows]
            by_column = [
                {f"x{at}": it for at, it in enumerate(row.T.astype(float))} for row in rows
            ]
            theirs = _time_graph(run, _to_onnx(run, peers.forest(run, workload).model, x), whole)
            export = _time_graph(run, forest.to_onnx(), by_column)
            them, call = min(theirs, export), _time_graph(run, _empty_graph(), whole)
            cells |= {"onnxruntime": theirs, "on dt's export": export, "empty call": call}
            cells[FROM_RUST] = (them - call) / rust if them > call else None
            cells[FROM_PYTHON] = them / python
    yield table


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


def _time_graph(run: Run, graph: bytes, feeds: list[dict[str, Array]]) -> float:
    runtime = peers.optional("onnxruntime")
    options = runtime.SessionOptions()
    options.intra_op_num_threads = 1
    session = runtime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
    # The probabilities or the number.
    output = [session.get_outputs()[-1].name]
    return _time_each(run, partial(session.run, output), feeds)


def _time_each(run: Run, call: Callable[[Any], object], rows: list[Any]) -> float:
    return run.time(lambda: [call(row) for row in rows])[0] / len(rows)
