"""Runs scikit-learn's tests of trees and forests, as they are installed, on our estimators.

    python run.py [PYTEST ARGUMENT...]

It fails if one fails that `known.txt` does not list, or if fewer than 85% pass. A test that fits
none of our estimators does not count.
"""

import functools
import sys
from pathlib import Path

import dt_trees
import pytest
import sklearn.ensemble
import sklearn.tree

MODULES = {
    "tree": ["test_tree", "test_export", "test_monotonic_tree"],
    "ensemble": ["test_forest"],
}
LEAST_SHARE = 0.85


class Outcomes:
    """A plugin of pytest that puts our estimators in place, and sorts the tests by outcome."""

    def __init__(self):
        self.passed, self.failed, self.has_fitted = [], [], False
        for name in dt_trees.__all__:
            for module in (sklearn.tree, sklearn.ensemble):
                if hasattr(module, name) and "Boosting" not in name:
                    setattr(module, name, self.watch(getattr(dt_trees, name)))

    def watch(self, kind):
        fit = kind.fit

        @functools.wraps(fit)
        def watched(*arguments, **keywords):
            self.has_fitted = True
            return fit(*arguments, **keywords)

        kind.fit = watched
        return kind

    def pytest_runtest_logreport(self, report):
        name = report.nodeid.split("::")[-1].split("[")[0]
        if report.failed:
            self.failed.append(name)
        elif report.when == "call" and report.passed and self.has_fitted:
            self.passed.append(name)
        self.has_fitted = False


def main():
    outcomes = Outcomes()
    tests = [f"sklearn.{part}.tests.{name}" for part, names in MODULES.items() for name in names]
    quiet = ["--quiet", "--tb=no", "-rN", "--disable-warnings", "-p", "no:cacheprovider"]
    root = Path(sklearn.__file__).parents[1]
    files = [f"{root.joinpath(*test.split('.'))}.py" for test in tests]
    status = pytest.main([*quiet, *files, *sys.argv[1:]], plugins=[outcomes])

    lines = Path(__file__).with_name("known.txt").read_text().splitlines()
    unknown = sorted(set(outcomes.failed) - set(lines))
    passed, total = len(outcomes.passed), len(outcomes.passed) + len(outcomes.failed)
    print(f"{passed} of {total} pass; failures that known.txt lacks: {unknown or 'none'}")
    has_run = status in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED) and total > 0
    return int(not has_run or bool(unknown) or passed < LEAST_SHARE * total)


if __name__ == "__main__":
    sys.exit(main())
