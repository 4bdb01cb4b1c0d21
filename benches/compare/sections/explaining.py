"""The whole of `dt explain --row`, from a forest's file to its words, against the last release."""

import subprocess
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from ..run import Run
from ..table import Table, Value
from ..workloads import UnavailableError
from .reading import csv_file
from .release import METHOD, RATIO, released

TREES = 100


def _race(run: Run, file: Path) -> dict[str, Value]:
    release, model = released(run), run.scratch / "explain.dt"
    # The release cannot read a later format, so it makes the model.
    train = ["train", str(file), "--trees", str(2 if run.quick else TREES), "-o", str(model)]
    subprocess.check_output([release / "dt", *train, "--quiet"])
    explain = ["explain", str(model), str(file), "--row", "1", "--quiet"]
    answers: set[bytes] = set()

    def seconds(programs: Path, once: Run) -> float:
        taken, answer = once.time(lambda: subprocess.check_output([programs / "dt", *explain]))
        answers.add(answer)
        return taken

    now, ratio = run.steady.in_turns(partial(seconds, run.programs), partial(seconds, release))
    if len(answers) > 1:
        raise ValueError(f"the explanations of {file} differ: {answers}")
    return {"model": model.stat().st_size, "dt": now, "release": now * ratio, RATIO: ratio}


def explain(run: Run) -> Iterator[Table]:
    """`dt explain --row` on a large forest, against the last release"""
    table = Table(
        "Explaining one row",
        f"The whole command, on a default forest of {TREES} trees. {METHOD}",
        {"model": "bytes", "dt": "seconds", "release": "seconds", RATIO: "ratio"},
    )
    for workload in run.workloads("districts"):
        with table.row(workload.name) as row:
            row |= _race(run, csv_file(run, workload))
    with table.row("diamonds") as row:
        file = run.target / "workloads" / "diamonds.csv"
        if not file.exists():
            raise UnavailableError(f"ggplot2's table, with its price last, is not in {file}")
        row |= _race(run, file)
    yield table
