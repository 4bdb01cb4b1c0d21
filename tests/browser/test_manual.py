"""The page on explaining shows what `dt` really prints and draws."""

import os
import re
import shlex
import subprocess
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_the_examples_and_the_picture_are_current(tmp_path):
    (tmp_path / "data").symlink_to(ROOT / "data")
    page = (ROOT / "docs/explaining.md").read_text(encoding="utf-8")
    examples = re.findall(r"^\$ dt (.*)\n((?:[^$`\n].*\n|\n)*)", page, re.MULTILINE)
    assert len(examples) == page.count("$ dt ")
    for arguments, shown in examples:
        command = [Path(os.environ["DT"]).resolve(), *shlex.split(arguments)]
        printed = subprocess.check_output(command, cwd=tmp_path, encoding="utf-8")
        lines = ("(.*\n)*" if it == "…\n" else re.escape(it) for it in shown.splitlines(True))
        assert re.fullmatch("".join(lines), printed), arguments
    assert (tmp_path / "penguins.svg").read_bytes() == (ROOT / "docs/penguins.svg").read_bytes()
