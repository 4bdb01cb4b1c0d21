"""The web example gives the native bits in node, and works in a browser."""

import csv
import io
import json
import os
import shutil
import subprocess
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).parents[2]
PENGUINS, IMPORTS = ROOT / "data/penguins.csv", ROOT / "crates/dt-io/tests/imports"
SCRIPT = """
import { readFileSync } from "node:fs";
import { open } from "./dt.mjs";
const model = await open(readFileSync("dt_web_example.wasm"), readFileSync(process.argv[2]));
console.log(JSON.stringify(JSON.parse(readFileSync(0)).map(model.predict)));
"""


def run(*words, **more):
    return subprocess.run(
        list(map(str, words)), check=True, capture_output=True, text=True, **more
    ).stdout


@pytest.fixture
def site(tmp_path):
    for file in (
        ROOT / "examples/web/index.html",
        ROOT / "examples/web/dt.mjs",
        os.environ["DT_WASM"],
    ):
        shutil.copy(file, tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "model",
    [
        "--algorithm c45",
        "--trees 9",
        "--boost",
        "--boost --calibrate",
        "lightgbm.txt",
        "xgboost.ubj",
        "catboost.json",
    ],
)
def test_node_gives_the_native_bits(site, model):
    file = site / "model.dt" if model.startswith("--") else IMPORTS / model
    if model.startswith("--"):
        run(os.environ["DT"], "train", PENGUINS, "-o", file, *model.split())
    _, *lines = csv.reader(io.StringIO(run(os.environ["DT"], "predict", file, PENGUINS, "--proba")))
    (site / "score.mjs").write_text(SCRIPT)
    rows = pd.read_csv(PENGUINS).to_json(orient="records")
    found = json.loads(run("node", "score.mjs", file, cwd=site, input=rows))
    assert found == [list(map(float, line[1:])) for line in lines]


def test_the_page_scores_a_model_as_it_is_typed(site):
    server = ThreadingHTTPServer(
        ("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=site)
    )
    threading.Thread(target=server.serve_forever, daemon=True).start()
    first = pd.read_csv(PENGUINS).iloc[0]
    share = pd.read_csv(IMPORTS / "predictions.csv")["lightgbm"][0]
    with server, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        page.goto(f"http://127.0.0.1:{server.server_port}/")
        page.set_input_files("input[type=file]", PENGUINS)
        expect(page.locator("output")).to_contain_text("not a dt model")
        page.set_input_files("input[type=file]", IMPORTS / "lightgbm.txt")
        page.locator("select").select_option(first["island"])
        for name in ("bill_length_mm", "body_mass_g"):
            page.get_by_label(name).fill(str(first[name]))
        expect(page.locator("output")).to_contain_text(f"1: {share:.4f}")
        server.shutdown()
