"""Times lleaves on a LightGBM model and an array, and prints the seconds of a batch and of a row.

It is a program of its own, since lleaves needs an older llvmlite than shap does.
"""

import json
import sys
import timeit
from pathlib import Path

import lleaves
import numpy as np

# With its trees inlined, a larger model takes over half an hour to compile.
MOST_INLINED_BYTES = 10_000_000


def main(file: Path, array: Path, threads: int, single_rows: int, runs: int) -> None:
    model, x = lleaves.Model(model_file=str(file)), np.load(array).astype(float)
    inlines = file.stat().st_size < MOST_INLINED_BYTES
    model.compile(cache=str(file.with_suffix(".elf")), finline=inlines)
    rows = list(x[:single_rows, np.newaxis])
    batch = timeit.repeat(lambda: model.predict(x, n_jobs=threads), number=1, repeat=runs)
    each = timeit.repeat(
        lambda: [model.predict(row, n_jobs=1) for row in rows], number=1, repeat=runs
    )
    print(json.dumps([np.median(batch), np.median(each) / len(rows)]))


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), *map(int, sys.argv[3:]))
