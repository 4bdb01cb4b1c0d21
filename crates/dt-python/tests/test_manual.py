"""The manual's examples run, and the stubs describe the extension module."""

import ast
import doctest
import inspect
import re
from pathlib import Path

import dt_trees
import pytest
from dt_trees import _native


@pytest.mark.parametrize("page", ["python.md", "rating.md"])
def test_the_examples_of_the_manual_run(page, data, tmp_path, monkeypatch):
    (tmp_path / "data").symlink_to(data)
    monkeypatch.chdir(tmp_path)
    manual = (data.parent / "docs" / page).read_text(encoding="utf-8")
    examples = re.findall(r"```python\n(.*?)```", manual, re.DOTALL)
    assert examples
    names = {}
    for example in examples:
        exec(example, names)


def test_the_example_of_the_package_prints_what_it_says():
    [example] = doctest.DocTestFinder(recurse=False).find(dt_trees)
    failed, attempted = doctest.DocTestRunner().run(example)
    assert (failed, attempted) == (0, 3)


def test_the_stubs_have_every_native_method_with_its_arguments():
    stubs = ast.parse(Path(dt_trees.__file__).with_name("_native.pyi").read_text())
    for stub in (node for node in stubs.body if isinstance(node, ast.ClassDef)):
        native = getattr(_native, stub.name)
        declared = {it.name: [a.arg for a in it.args.args] for it in stub.body if it.name[0] != "_"}
        methods = [name for name in vars(native) if name[0] != "_"]
        found = {it: list(inspect.signature(getattr(native, it)).parameters) for it in methods}
        assert declared == found
