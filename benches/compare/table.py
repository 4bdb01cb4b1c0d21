"""A table of figures, as Markdown and as JSON."""

import statistics
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal

from .workloads import UnavailableError

Unit = Literal["seconds", "ratio", "close ratio", "score", "loss", "bytes", "count", "text"]
Value = float | str | None


def _digits(number: float) -> str:
    """Return three significant digits, without an exponent."""
    return f"{number:,.0f}" if number >= 99.95 else f"{number:#.3g}"


def show(value: Value, unit: Unit) -> str:
    if value is None or isinstance(value, str):
        return value or "–"
    match unit:
        case "seconds":
            scales = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")]
            scale, name = next((s for s in scales if value >= s[0]), (1e-9, "ns"))
            return f"{_digits(value / scale)} {name}"
        case "bytes":
            return f"{_digits(value / 1e6)} MB"
        case "ratio":
            return f"{_digits(value)}×"
        case "close ratio":
            return f"{value:.3f}×"
        case "loss":
            return f"{value:,.0f}" if value >= 999.95 else f"{value:#.4g}"
        case "score":
            return f"{value:.4f}"
        case _:
            return f"{value:,.0f}"


@dataclass
class Table:
    title: str
    method: str
    columns: dict[str, Unit]
    """The headings after the first, which is `label`."""
    label: str = "workload"
    means: bool = True
    """Whether to end with the geometric mean of each column of ratios."""
    rows: dict[str, dict[str, Value]] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @contextmanager
    def row(self, name: str) -> Iterator[dict[str, Value]]:
        """Give the cells of a row to fill. What is not installed leaves the rest empty."""
        try:
            yield self.rows.setdefault(name, {})
        except UnavailableError as error:
            self.notes.append(f"{name}: skipped, as {error}.")

    def geometric_means(self) -> dict[str, Value]:
        means: dict[str, Value] = {}
        for heading in (
            heading for heading, unit in self.columns.items() if unit.endswith("ratio")
        ):
            ratios = [r for row in self.rows.values() if isinstance(r := row.get(heading), float)]
            if self.means and len(ratios) > 1:
                means[heading] = statistics.geometric_mean(ratios)
        return means

    def markdown(self) -> str:
        def cells(row: dict[str, Value]) -> list[str]:
            return [show(row.get(heading), unit) for heading, unit in self.columns.items()]

        lines = [[self.label, *self.columns], ["---", *["---:"] * len(self.columns)]]
        lines += [[name, *cells(row)] for name, row in self.rows.items()]
        if means := self.geometric_means():
            lines.append(["**geometric mean**", *cells(dict.fromkeys(self.columns, " ") | means)])
        grid = "\n".join(f"| {' | '.join(line)} |" for line in lines)
        return "\n\n".join([f"### {self.title}", self.method, grid, *self.notes]) + "\n"

    def json(self) -> dict[str, Any]:
        return {
            "method": self.method,
            "units": self.columns,
            "rows": self.rows,
            "geometric_means": self.geometric_means(),
            "notes": self.notes,
        }
