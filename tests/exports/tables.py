"""Tables as the tests hold them: a list for each column, with None for a gap."""

import csv
from datetime import datetime
from pathlib import Path

Cell = float | str | datetime | None
Table = dict[str, list[Cell]]

DATA = Path(__file__).parents[2] / "data"


def kind(cells: list[Cell]) -> type:
    """float, str or datetime: the type of the first known cell."""
    return next((type(cell) for cell in cells if cell is not None), str)


def read(path: Path) -> Table:
    with path.open(newline="", encoding="utf-8") as file:
        names, *rows = csv.reader(file)
    return {name: _typed([row[at] for row in rows]) for at, name in enumerate(names)}


def _typed(texts: list[str]) -> list[Cell]:
    try:
        return [float(text) if text else None for text in texts]
    except ValueError:
        return [text or None for text in texts]


def write(table: Table, path: Path) -> Path:
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows([list(table), *zip(*table.values(), strict=True)])
    return path
