"""Boosting, against the peers."""

from collections.abc import Iterator

from .. import ours, peers
from ..peers import LIGHTGBM, XGBOOST
from ..run import CORES, Run
from ..table import Table, Unit

RATIO = "against the faster"
METHOD = (
    "100 rounds of 31 leaves at a rate of 0.1, on 255 bins and all rows and columns, binning "
    "included. dt has LightGBM's least leaf of 20 rows and λ of 0; XGBoost keeps its own."
)


def _race(run: Run, threads: int) -> Table:
    columns: dict[str, Unit] = {}
    for side in ("dt", LIGHTGBM, XGBOOST):
        columns |= {side: "seconds", f"{side} score": "score"}
    columns |= {RATIO: "ratio", "dt peak": "bytes"}
    table = Table(f"Boosting on {threads} thread{'s' * (threads > 1)}", METHOD, columns)
    for workload in run.workloads():
        with table.row(workload.name) as row:
            us = ours.boosted(run, workload, threads)
            row |= {"dt": us.seconds, "dt score": us.score, "dt peak": us.peak_bytes}
            fits = {it: peers.boosted(run, workload, it, threads) for it in (LIGHTGBM, XGBOOST)}
            for peer, fit in fits.items():
                row |= {peer: fit.seconds, f"{peer} score": fit.score}
            row[RATIO] = min(fit.seconds for fit in fits.values()) / us.seconds
    return table


def boosting(run: Run) -> Iterator[Table]:
    """boosting against LightGBM and XGBoost, on all threads and on one"""
    for threads in dict.fromkeys([CORES, 1]):
        yield _race(run, threads)
