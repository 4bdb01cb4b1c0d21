"""Every row of real tables, for each kind of model."""

import pytest
from tables import DATA, read

MODELS = {
    "tree": ["--prune", "none"],
    "forest": ["--trees", "15"],
    "id3": ["--algorithm", "id3", "--multi-interval"],
    "c45": ["--algorithm", "c45"],
    "c45-forest": ["--algorithm", "c45", "--trees", "5"],
    "boosted": ["--boost", "--rounds", "4", "--max-leaves", "12"],
}
kinds = pytest.mark.parametrize(
    "kind",
    [
        pytest.param(kind, marks=[pytest.mark.not_plain] * ("--algorithm" in flags))
        for kind, flags in MODELS.items()
    ],
)


@kinds
@pytest.mark.parametrize("name", ["penguins", "credit", "soybean", "loan"])
def test_classes_and_probabilities_match_on_every_row(dt, engine, name, kind):
    table = read(DATA / f"{name}.csv")
    dt.check(dt.train(table, *MODELS[kind]), engine, table)


@pytest.mark.parametrize("kind", ["tree", "forest", "boosted"])
def test_means_match_on_every_row(dt, engine, kind):
    table = read(DATA / "penguins.csv")
    model = dt.train(table, "--target", "body_mass_g", *MODELS[kind])
    dt.check(model, engine, table, classes=False)


@pytest.mark.parametrize("target", ["species", "body_mass_g"])
def test_a_blend_with_statistics_and_crosses_matches_on_every_row(dt, engine, target):
    table = read(DATA / "penguins.csv")
    flags = ["--categorical", "flipper_length_mm", "--learning-rate", "0.5", "--max-leaves", "6"]
    model = dt.train(table, "--target", target, "--boost", *flags)
    dt.check(model, engine, table, classes=target == "species")


def test_boosted_amounts_match_on_every_row(dt, engine):
    table = read(DATA / "penguins.csv")
    model = dt.train(table, "--target", "body_mass_g", "--loss", "gamma", *MODELS["boosted"])
    dt.check(model, engine, table, classes=False)


@kinds
def test_gaps_unseen_levels_and_capitals_match(dt, engine, kind):
    table = read(DATA / "credit.csv")
    model = dt.train(table, *MODELS[kind])

    def spoiled(cell, turn):
        if turn == 0:
            return None
        if isinstance(cell, str):
            return {1: "never seen", 2: cell if engine.plain else cell.upper()}.get(turn, cell)
        return cell + 0.5 if turn == 1 else cell

    rows = {
        name: [spoiled(cell, (row + row // 7 * at) % 7) for row, cell in enumerate(cells[:300])]
        for at, (name, cells) in enumerate(table.items())
    }
    dt.check(model, engine, rows)


@pytest.mark.parametrize(
    "kind", ["tree", "forest", "boosted", pytest.param("c45", marks=pytest.mark.not_plain)]
)
@pytest.mark.parametrize(
    ("training", "cut_off"),
    [
        ("--calibrate", ""),
        ("--target sex", "--threshold 0.2"),
        ("--target sex --calibrate --class-weight male=4", "--class female --threshold 0.7"),
    ],
)
def test_calibrations_and_thresholds_match_on_every_row(dt, engine, kind, training, cut_off):
    table = read(DATA / "penguins.csv")
    model, decided = dt.train(table, *MODELS[kind], *training.split()), dt.folder / "decided.dt"
    dt.run("export", model, "-o", decided, *cut_off.split())
    dt.check(decided, engine, table)
