"""The settings of one comparison, and its rule for repeating a measurement."""

import math
import os
import statistics
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

import numpy as np

from .workloads import WORKLOADS, Array, Workload

T = TypeVar("T")

# Slower work runs once: its noise is small beside it.
LONG_SECONDS = 60.0
# Quick work is repeated for this long, as a few milliseconds are mostly noise.
SHORT_SECONDS = 0.5
QUICK_FACTOR = 100
TURNS = 5
CORES = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@dataclass(frozen=True)
class Quality:
    """What the section on quality is asked to measure."""

    files: tuple[Path, ...]
    tasks: tuple[tuple[str, str], ...]
    """Names of tables, each with the `--task` that replaces the one that dt infers."""
    tune: bool


@dataclass(frozen=True)
class Run:
    target: Path
    """Cargo's build folder."""
    programs: Path
    """The folder of `measure` and `dt`."""
    scratch: Path
    chosen: tuple[str, ...]
    """The names of the workloads to measure."""
    runs: int
    quick: bool
    quality: Quality

    def workloads(self, *names: str) -> list[Workload]:
        """Return the chosen workloads, or those of them that are named."""
        wanted = [w for w in WORKLOADS if w.name in self.chosen and (not names or w.name in names)]
        return [self.scaled(workload) for workload in wanted]

    def forest_workloads(self) -> list[Workload]:
        return [workload for workload in self.workloads() if workload.trees]

    def scaled(self, workload: Workload) -> Workload:
        return workload.shrunk(QUICK_FACTOR) if self.quick else workload

    @property
    def rounds(self) -> int:
        """Of boosting."""
        return 3 if self.quick else 100

    def folder(self, workload: Workload) -> Path:
        return workload.write(self.target / "workloads")

    def arrays(self, workload: Workload, part: str) -> tuple[Array, Array]:
        """Return x and y of the part `train` or `test`."""
        folder = self.folder(workload)
        return np.load(folder / f"x_{part}.npy"), np.load(folder / f"y_{part}.npy")

    def shape(self, workload: Workload) -> tuple[int, int]:
        rows, columns = np.load(self.folder(workload) / "x_train.npy", mmap_mode="r").shape
        return rows, columns

    def columns_per_node(self, workload: Workload) -> int:
        """Return what every library's forest draws: their own defaults round differently."""
        columns = self.shape(workload)[1]
        return math.ceil(columns / 3 if workload.regression else math.sqrt(columns))

    @property
    def repeats(self) -> dict[str, float]:
        """The rule that `time` follows, for the Rust side."""
        short = 0.0 if self.quick else SHORT_SECONDS
        return {"runs": self.runs, "short_seconds": short, "long_seconds": LONG_SECONDS}

    @property
    def steady(self) -> "Run":
        """The same with several turns even where fits run once, for a job that is soon over."""
        return self if self.quick else replace(self, runs=max(self.runs, TURNS))

    def time(self, work: Callable[[], T]) -> tuple[float, T]:
        """Return the median seconds of `work`, and its last result."""
        times: list[float] = []
        while True:
            start = time.perf_counter()
            result = work()
            times.append(time.perf_counter() - start)
            enough = len(times) >= self.runs and sum(times) >= self.repeats["short_seconds"]
            if enough or times[0] > LONG_SECONDS:
                return statistics.median(times), result
            del result

    def in_turns(
        self, base: Callable[["Run"], float], other: Callable[["Run"], float]
    ) -> tuple[float, float]:
        """Return the median seconds of `base`, and the median of `other`'s multiples of them.

        A shared machine's speed drifts by more than such close times differ, so they take turns.
        """
        once = replace(self, runs=1)
        pairs = [(base(once), other(once)) for _ in range(self.runs)]
        multiples = (second / first for first, second in pairs)
        return statistics.median(first for first, _ in pairs), statistics.median(multiples)
