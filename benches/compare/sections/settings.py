"""What other data and other learners cost, as multiples of the plain fit of one tree."""

from collections.abc import Iterator
from functools import partial

from .. import ours, peers
from ..run import Run
from ..table import Table, Unit

CLASSES = ("letter", "flights", "fashion", "dense-100k")
# dense-1m is dense-100k's kind of table, at ten times the wait.
SMALLER = (*CLASSES, "friedman", "districts")

# A heading, the `measure` program's name for it, and the workloads that it is tried on.
Variant = tuple[str, str, tuple[str, ...]]
CLIFFS: list[Variant] = [
    ("entropy", "entropy", CLASSES),
    ("weights", "weights", SMALLER),
    ("10% missing", "missing", SMALLER),
    ("f64", "full_precision", SMALLER),
    ("categories", "categories", ("flights",)),
]
LEARNERS: list[Variant] = [
    ("α by cross-validation", "cross_validated", ("letter", "friedman", "districts", "dense-100k")),
    ("C4.5", "c45", ("letter", "dense-100k")),
    ("absolute error", "absolute_error", ("friedman",)),
    ("outside Gini", "outside_gini", CLASSES),
    ("with gain_per_variance", "bounded_gini", CLASSES),
]


def _multiples(run: Run, title: str, method: str, variants: list[Variant]) -> Table:
    columns: dict[str, Unit] = {heading: "ratio" for heading, _, _ in variants}
    table = Table(title, method, columns, means=False)
    for workload in run.workloads(*SMALLER):
        with table.row(workload.name) as row:
            plain = partial(ours.time_afresh, workload=workload)
            for heading, variant, names in variants:
                if workload.name in names:
                    row[heading] = run.in_turns(plain, partial(plain, variant=variant))[1]
    return table


def cliffs(run: Run) -> Iterator[Table]:
    """entropy, weights, gaps, f64 values and categories against the plain fit"""
    yield _multiples(
        run,
        "Other kinds of data",
        "Multiples of the plain fit of one tree, timed in turns with it. Weights are uniform in "
        "[0.5, 1.5). Gaps are in a random tenth of the cells. The f64 table is π × value + e, "
        "which no f32 can hold and which keeps the table's ties. Categories are flights' carrier, "
        "origin and dest.",
        CLIFFS,
    )


def learners(run: Run) -> Iterator[Table]:
    """cross-validation, C4.5, absolute error, an outside Gini and the pruning path"""
    yield _multiples(
        run,
        "Other learners",
        "Multiples of the plain fit of one CART tree, timed in turns with it. Cross-validation has "
        "10 folds. C4.5 includes its pruning. The outside Gini is written in the benchmarks, with "
        "the public shortcuts.",
        LEARNERS,
    )
    table = Table(
        "The cost-complexity path",
        "The whole path of the fully grown tree.",
        {"fit": "seconds", "path": "seconds", "path / fit": "ratio"},
        means=False,
    )
    for workload in run.workloads():
        with table.row(workload.name) as row:
            fit = ours.tree(run, workload)
            path = ours.measure(run, "pruning_path", model=fit.file)
            row |= {"fit": fit.seconds, "path": path, "path / fit": path / fit.seconds}
    yield table


def criterion(run: Run) -> Iterator[Table]:
    """a Gini of only `statistic` and `impurity` against scikit-learn's tree"""
    method = "One fully grown tree, under a Gini that the benchmarks write without any shortcut."
    table = Table("A criterion of your own", method, {"dt": "seconds", "ratio": "ratio"})
    for workload in run.workloads(*CLASSES, "dense-1m"):
        with table.row(workload.name) as row:
            seconds = ours.tree(run, workload, variant="plain_gini").seconds
            row |= {"dt": seconds, "ratio": peers.tree(run, workload).seconds / seconds}
    yield table
