"""What `dt` sends to a real terminal, which a pipe cannot show."""

import contextlib
import os
import pty
import subprocess
from pathlib import Path

import pytest

OBEYED = "\x1b\x7f\x9b\u202e"


@pytest.fixture(scope="module")
def on_terminal(tmp_path_factory):
    folder = tmp_path_factory.mktemp("terminal")
    table = f"x{OBEYED}x,y\n" + f"l{OBEYED}l,k{OBEYED}k\nm,n\n" * 2
    (folder / "t.csv").write_text(table, encoding="utf-8")

    def run(arguments):
        screen, terminal = pty.openpty()
        command = [Path(os.environ["DT"]).resolve(), *arguments.split()]
        with subprocess.Popen(command, cwd=folder, stdout=terminal) as process:
            os.close(terminal)
            shown = b""
            # Linux reports the end of a terminal's output as an error.
            with contextlib.suppress(OSError):
                while more := os.read(screen, 4096):
                    shown += more
        os.close(screen)
        return process.returncode, shown.decode()

    assert run("train t.csv -o m.dt")[0] == 0
    return run


@pytest.mark.parametrize(
    "arguments",
    [
        "predict m.dt t.csv --proba --keep y",
        "explain m.dt t.csv --shap",
        "export m.dt --format json",
        "show m.dt --format html",
    ],
)
def test_no_control_character_is_shown(on_terminal, arguments):
    status, shown = on_terminal(arguments)
    assert status == 0
    assert shown
    assert not set(shown) & set(OBEYED)


def test_a_query_that_holds_one_is_refused(on_terminal):
    assert on_terminal("export m.dt --format sql") == (2, "")
