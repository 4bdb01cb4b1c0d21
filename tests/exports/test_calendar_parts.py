"""An export computes the parts of a date as the model does."""

import json
from datetime import UTC, datetime, timedelta

import pytest

TIMES = [datetime(2019, 12, 1) + timedelta(minutes=3067) * step for step in range(400)]
EDGES = [
    datetime(year, month, 1) + timedelta(microseconds=before)
    for year in (1700, 1900, 1969, 1970, 2000, 2024, 2100)
    for month in (1, 3)
    for before in (-1, 0)
]
ROWS = {"at": [*TIMES[::9], *EDGES, datetime(1, 1, 1), datetime(9999, 12, 31), None]}
PARTS = {
    "weekday": datetime.isoweekday,
    "month": lambda time: time.month,
    "day-of-month": lambda time: time.day,
    "time-of-day": lambda time: time.hour,
}


def as_json(dt, model):
    file = dt.folder / "model.json"
    dt.run("export", model, "-o", file)
    return file, json.loads(file.read_text())


@pytest.mark.parametrize("part", PARTS)
def test_each_part_is_the_models(dt, engine, part):
    table = {"at": TIMES, "y": [PARTS[part](time) + 0.5 for time in TIMES]}
    file, model = as_json(dt, dt.train(table, "--prune", "none"))
    assert {part: 0} in model["schema"]["derived"]
    dt.check(file, engine, {**ROWS, "z": ["z"] * len(ROWS["at"])}, classes=False)


@pytest.mark.parametrize(
    "flags",
    [
        "--trees 3",
        "--boost --rounds 3",
        pytest.param("--algorithm c45", marks=pytest.mark.not_plain),
    ],
)
def test_parts_go_with_other_columns_and_with_markers(dt, engine, flags):
    sizes = [float(step % 5) for step in range(len(TIMES))]
    is_open = (
        it.weekday() < 5 and it.hour > 7 and n > 0 for it, n in zip(TIMES, sizes, strict=True)
    )
    table = {"at": TIMES, "size": sizes, "y": ["ab"[it] for it in is_open]}
    file, model = as_json(dt, dt.train(table, *flags.split()))
    assert {"weekday": 0} in model["schema"]["derived"]
    model["schema"]["columns"][0] |= {
        "markers": ["9999-12-31"],
        "missing_values": [datetime(9999, 12, 31, tzinfo=UTC).timestamp()],
    }
    file.write_text(json.dumps(model))
    dt.check(file, engine, {**ROWS, "size": sizes[: len(ROWS["at"])]})
