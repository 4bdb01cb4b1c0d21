"""A throwaway PostgreSQL server that listens only on a Unix socket in a temporary folder."""

import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


def _programs() -> Path:
    folders = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    if shutil.which("pg_config"):
        asked = subprocess.run(["pg_config", "--bindir"], capture_output=True, text=True)
        folders.insert(0, Path(asked.stdout.strip()))
    for folder in folders:
        if (folder / "initdb").exists():
            return folder
    raise RuntimeError("PostgreSQL is not installed; `cargo xtask ci exports` installs it")


@contextmanager
def server() -> Iterator[list[str]]:
    """Starts a server, and yields the psql command that reaches it."""
    programs = _programs()
    # The server refuses to run as root.
    user = "postgres" if os.geteuid() == 0 else None
    with tempfile.TemporaryDirectory(prefix="dt-postgres-") as folder:

        def run(program: str, *arguments: str) -> None:
            command = [str(programs / program), "--pgdata", f"{folder}/data", *arguments]
            subprocess.run(command, check=True, cwd=folder, user=user, stdout=subprocess.DEVNULL)

        if user:
            shutil.chown(folder, user)
        run("initdb", "--username=dt", "--auth=trust", "--encoding=UTF8", "--no-locale", "-N")
        # Compiling a query would take far longer than running it on these tables.
        options = f"-c listen_addresses= -c jit=off -c fsync=off -p 5432 -k '{folder}'"
        run("pg_ctl", "start", "--wait", f"--log={folder}/log", f"--options={options}")
        try:
            address = f"host='{folder}' port=5432 user=dt dbname=postgres"
            yield [str(programs / "psql"), address]
        finally:
            run("pg_ctl", "stop", "--wait", "--mode=immediate")
