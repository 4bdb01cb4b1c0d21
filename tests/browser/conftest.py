"""Opens what the `dt` binary named by DT writes, in the Chromium on PATH."""

import csv
import os
import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

DATA = Path(__file__).parents[2] / "data"
BROWSERS = ["chromium", "chromium-browser", "google-chrome"]


def dt(*arguments):
    command = [os.environ["DT"], *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="session")
def awkward_names():
    return [
        "</script>",
        'a"b',
        "'; drop table t; --",
        "<!--<script>",
        "<img onerror=alert(1) src>",
        "&lt;",
        "WWWWWWWWWW" * 8,
        "一个很长很长的名字" * 6,
    ]


@pytest.fixture(scope="session")
def recipes(tmp_path_factory, awkward_names):
    """For each model's name, its table and the flags that train it."""
    awkward = tmp_path_factory.mktemp("tables") / "awkward.csv"
    with awkward.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([awkward_names[:2], *([name, name] for name in awkward_names)])
    return {
        "loan": [DATA / "loan.csv", "--algorithm", "id3"],
        "penguins": [DATA / "penguins.csv"],
        "credit": [DATA / "credit.csv", "--class-weight", "bad=5,good=1", "--prune", "none"],
        "small": [DATA / "credit.csv", "--max-leaves", 7, "--prune", "none", "--lookahead"],
        "soybean": [DATA / "soybean.csv", "--algorithm", "c45"],
        "mass": [DATA / "penguins.csv", "--target", "body_mass_g"],
        "amount": [DATA / "credit.csv", "--target", "credit_amount"],
        "letter": [DATA / "letter.csv", "--max-leaves", 1000, "--prune", "none"],
        "forest": [DATA / "penguins.csv", "--trees", 12, "--oob-importance"],
        "boosted": [DATA / "penguins.csv", "--boost"],
        "awkward": [awkward, "--algorithm", "id3"],
    }


@pytest.fixture(scope="session")
def models(tmp_path_factory, recipes):
    """Trains a model by its name, once."""
    folder = tmp_path_factory.mktemp("models")

    @cache
    def train(name):
        dt("train", *recipes[name], "-o", folder / f"{name}.dt")
        return folder / f"{name}.dt"

    return train


@pytest.fixture(scope="session")
def text_of(models):
    return lambda name, *flags: dt("show", models(name), *flags)


@pytest.fixture(scope="session")
def on_its_table(models, recipes):
    """The arguments that name a model and the table that it was trained on."""
    return lambda name: [models(name), recipes[name][0]]


@pytest.fixture(scope="session")
def command():
    return dt


@pytest.fixture(scope="session")
def browser():
    found = next(filter(None, map(shutil.which, BROWSERS)), None)
    assert found, f"none of {BROWSERS} is on PATH"
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found)


@pytest.fixture
def visit(browser, tmp_path):
    """Opens what a command writes. A console message, a dialog or a request fails the test."""
    page = browser.new_page(viewport={"width": 1400, "height": 1000}, offline=True)
    faults, opened = [], []
    page.on("console", lambda message: faults.append(message.text))
    page.on("pageerror", faults.append)
    page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
    page.on("request", lambda request: request.url in opened or faults.append(request.url))

    def open_output(extension, *arguments):
        path = tmp_path / f"{len(opened)}.{extension}"
        dt(*arguments, "-o", path)
        opened.append(path.as_uri())
        page.goto(path.as_uri())
        return page

    yield open_output
    page.close()
    assert faults == []


@pytest.fixture
def show(visit, models):
    """Opens a model in a format."""
    return lambda name, extension, *flags: visit(extension, "show", models(name), *flags)


@pytest.fixture(scope="session")
def layout_faults():
    """Measures a page: `boxes` must not overlap, and each `inner` must lie in its `outer`."""
    script = (Path(__file__).parent / "layout_faults.js").read_text(encoding="utf-8")
    return lambda page, boxes, nested: page.evaluate(script, [boxes, nested])
