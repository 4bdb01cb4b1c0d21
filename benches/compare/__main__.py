"""The command line of `cargo xtask compare`."""

import argparse
import importlib.metadata
import json
import os
import platform
import re
import subprocess
import sys
import tempfile
import time
import traceback
from pathlib import Path
from typing import Any

from .run import CORES, LONG_SECONDS, QUICK_FACTOR, Quality, Run
from .sections import SECTIONS
from .workloads import ROOT, WORKLOADS

NAMES = [workload.name for workload in WORKLOADS]
TASKS = ["classify", "regress"]
QUICK_NOTE = " A quick run: its figures mean nothing."
PEERS = ["scikit-learn", "scikit-learn-intelex", "ydf", "onnxruntime", "shap"]
PEERS += ["lightgbm", "xgboost-cpu", "catboost", "chimeraboost", "pandas", "polars", "pyarrow"]
PEERS += ["pycontree", "interpret-core"]
ON_A_FOLDER = ["quality", "small-trees", "additive"]


def read_quality(parser: argparse.ArgumentParser, options: argparse.Namespace) -> Quality:
    """Take the folder that may follow a section out of the sections, and choose its tables."""
    folder, words = ROOT / "data", options.sections
    for section in ON_A_FOLDER:
        if section in words[:-1] and words[after := words.index(section) + 1] not in SECTIONS:
            folder = Path(words.pop(after))
    files = {file.stem: file for file in folder.glob("*.csv")}
    if not files:
        parser.error(f"there is no CSV table in {folder.absolute()}")
    for name in {*options.tables, *options.classify, *options.regress} - set(files):
        parser.error(f"there is no {name}.csv in {folder.absolute()}")
    tasks = tuple((name, task) for task in TASKS for name in getattr(options, task))
    return Quality(tuple(files[name] for name in options.tables or files), tasks, options.tune)


def parse() -> argparse.Namespace:
    sections = "\n".join(f"  {name:<14}{it.measure.__doc__}" for name, it in SECTIONS.items())
    parser = argparse.ArgumentParser(
        prog="cargo xtask compare",
        description="Measures dt beside other libraries, and prints Markdown tables.",
        epilog=f"sections:\n{sections}",
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    add = parser.add_argument
    add("sections", nargs="*", metavar="SECTION", help="default: all, unless --chart is given")
    add("--workloads", metavar="A,B", default=",".join(NAMES), help="default: %(default)s")
    add("--runs", type=int, metavar="N", help="take medians of at least N runs (default: 3)")
    add("--quick", action="store_true", help=f"one run on 1/{QUICK_FACTOR} of the rows, as a test")
    add("--json", type=Path, metavar="FILE", help="default: target/compare/{full,quick}.json")
    add("--chart", type=Path, metavar="SVG", help="draw the figures that are in the JSON file")
    add("--target", type=Path, required=True, help=argparse.SUPPRESS)
    add("--programs", type=Path, help=argparse.SUPPRESS)
    add("--needs", action="store_true", help=argparse.SUPPRESS)
    group = ", ".join(f"{section} [FOLDER]" for section in ON_A_FOLDER)
    add = parser.add_argument_group(group, "FOLDER is data/ by default").add_argument
    names: dict[str, Any] = {"metavar": "A,B", "type": lambda it: it.split(","), "default": []}
    add("--tables", **names, help="only A.csv and B.csv (default: all)")
    for task in TASKS:
        add(f"--{task}", **names, help=f"give dt `--task {task}` for these tables")
    add("--tune", action="store_true", help="also measure `dt tune --boost`")
    options = parser.parse_intermixed_args()
    options.quality = read_quality(parser, options)
    options.workloads = tuple(options.workloads.split(","))
    for given, known in [(options.sections, list(SECTIONS)), (options.workloads, NAMES)]:
        for name in set(given) - set(known):
            parser.error(f"{name!r} is not one of {', '.join(known)}")
    if options.runs is None:
        options.runs = 1 if options.quick else 3
    if options.runs < 1:
        parser.error("--runs must be at least 1")
    if not options.sections and not options.chart:
        options.sections = list(SECTIONS)
    if not options.json:
        options.json = options.target / "compare" / ("quick.json" if options.quick else "full.json")
    return options


def conditions(run: Run) -> str:
    cpuinfo = Path("/proc/cpuinfo")
    model = re.search(r"model name\s*: (.*)", cpuinfo.read_text()) if cpuinfo.exists() else None
    installed = {it.name.replace("_", "-"): it.version for it in importlib.metadata.distributions()}
    peers = ", ".join(f"{name} {installed[name]}" for name in PEERS if name in installed)
    rust = " ".join(subprocess.check_output(["rustc", "--version"], text=True).split()[:2])
    cap = f", DT_ISA={os.environ['DT_ISA']}" if "DT_ISA" in os.environ else ""
    return (
        f"{model[1] if model else platform.machine()}, {CORES} cores{cap}; {rust}; {peers}. "
        f"Times are medians of {run.runs} or more runs, or of one past {LONG_SECONDS:.0f} s."
        + (QUICK_NOTE if run.quick else "")
    )


def measure(run: Run, sections: list[str], file: Path) -> list[str]:
    """Print and save each table as it is finished, and return the sections that failed."""
    heading = conditions(run)
    print(heading, end="\n\n", flush=True)
    tables: dict[str, Any] = {}
    failed = []
    file.parent.mkdir(parents=True, exist_ok=True)
    for name in sections:
        start = time.monotonic()
        try:
            for table in (table for table in SECTIONS[name].measure(run) if table.rows):
                print(table.markdown(), flush=True)
                tables[table.title] = table.json()
                file.write_text(json.dumps({"conditions": heading, "tables": tables}, indent=1))
        except Exception:  # The sections after it are still worth their time.
            traceback.print_exc()
            failed.append(name)
        print(f"({name} took {time.monotonic() - start:.0f} s)", file=sys.stderr)
    return failed


def main() -> None:
    options = parse()
    if options.needs:
        print(*sorted({need for name in options.sections for need in SECTIONS[name].needs}))
        return
    failed = []
    if options.sections:
        with tempfile.TemporaryDirectory(dir=options.target) as scratch:
            run = Run(
                target=options.target,
                programs=options.programs,
                scratch=Path(scratch),
                chosen=options.workloads,
                runs=options.runs,
                quick=options.quick,
                quality=options.quality,
            )
            failed = measure(run, options.sections, options.json)
    if options.chart:
        from .chart import draw  # matplotlib is slow to import.

        if not options.json.exists():
            sys.exit(f"there is no {options.json}: run the comparison first")
        draw(json.loads(options.json.read_text())["tables"], options.chart)
    if failed:
        sys.exit(f"these sections failed: {', '.join(failed)}")


if __name__ == "__main__":
    main()
