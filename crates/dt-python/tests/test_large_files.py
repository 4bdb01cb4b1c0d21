"""`dt train --boost` on files too large to be read whole."""

import json
import os
import subprocess

import dt_trees
import numpy as np
import pandas as pd
import polars as pl
import pytest

# Together they are just over the 2**25 cells that are held whole.
ROWS, FILLERS = 110_000, 330
FLAGS = ["--boost", "--rounds", 3, "--max-features", "all", "--weight", "weight", "--quiet"]


@pytest.fixture(scope="module")
def table():
    """A category, a class and the missing values come only at the very end."""
    random = np.random.default_rng(0)
    a, shop = random.normal(size=ROWS).round(3), random.choice(["north", "south"], ROWS)
    y = np.where((a > 0) ^ (shop == "south"), "yes", "no").astype(object)
    a[-30:], shop[-60:-30], y[-60:-30] = np.nan, "west", "maybe"
    fillers = {f"f{at}": np.full(ROWS, at % 10) for at in range(FILLERS)}
    weight = random.choice([0, 1, 2.5], ROWS, p=[0.02, 0.49, 0.49])
    frame = pl.DataFrame({"a": a, "shop": shop, **fillers, "weight": weight, "y": y.tolist()})
    return frame.fill_nan(None)


def write(table, folder, ending):
    folder.mkdir()
    (folder / "_SUCCESS").touch()
    for number, (first, count) in [(1, (0, 70_000)), (2, (0, 0)), (10, (70_000, ROWS))]:
        getattr(table.slice(first, count), f"write_{ending}")(folder / f"part-{number}.{ending}")
    return folder


@pytest.mark.parametrize("ending", ["csv", "parquet"])
def test_a_folder_in_batches_gives_the_model_of_the_whole_table(dt, table, tmp_path, ending):
    folder, streamed, whole = (
        write(table, tmp_path / "parts", ending),
        tmp_path / "a.dt",
        tmp_path / "b.dt",
    )
    command = [os.environ["DT"], "train", *map(str, FLAGS[:-1]), "-o"]
    done = subprocess.run([*command, streamed, folder], capture_output=True, text=True, check=True)
    assert f"reading {ROWS} rows in batches" in done.stderr
    assert f"{table.filter(pl.col('weight') > 0)['a'].null_count()} in a" in done.stdout
    # A pipe cannot be read again, so it is held whole.
    subprocess.run([*command, whole, "-"], input=table.write_csv(), text=True, check=True)
    assert streamed.read_bytes() == whole.read_bytes()
    assert json.loads(dt("info", streamed, "--json"))["classes"] == ["maybe", "no", "yes"]


def test_a_late_fault_names_its_file_and_line(dt, table, tmp_path):
    folder = write(table, tmp_path / "parts", "csv")
    with (folder / "part-10.csv").open("a") as last:
        last.write(f"1,north{',0' * FILLERS},-1,no\n")
    command = [os.environ["DT"], "train", folder, *map(str, FLAGS)]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert done.returncode == 1
    assert "part-10.csv" in done.stderr
    assert "40002" in done.stderr


def test_svmlight_is_streamed_with_every_index(dt, tmp_path):
    file, model = tmp_path / "rows.svm", tmp_path / "model.dt"
    common = " ".join(f"{at}:1" for at in range(2, 102))
    with file.open("w") as out:
        out.writelines(f"{row % 2} 1:{row % 2} {common}\n" for row in range(200_000))
        out.writelines(f"1 {common} 500:1\n" for _ in range(40))
    flags = ["--boost", "--rounds", 5, "--learning-rate", 1, "--max-features", "all", "--quiet"]
    dt("train", file, *flags, "-o", model)
    rows = pd.DataFrame(np.zeros((3, 500)), columns=[f"x{at}" for at in range(1, 501)])
    rows.loc[1, "x1"] = rows.loc[2, "x500"] = 1
    assert dt_trees.load(model).predict(rows).tolist() == [0, 1, 1]
