"""Prints the public API of the installed `dt_trees`, a fact to a line."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Iterator
from typing import Any

PACKAGE = "dt_trees"


def is_ours(item: object) -> bool:
    return str(getattr(item, "__module__", "")).partition(".")[0] == PACKAGE


def calls(path: str, function: Callable[..., Any], skipped: int = 0) -> Iterator[str]:
    """Yield each way to pass each parameter after the first `skipped`, and what a call needs."""
    yield f"{path}()"
    parameters = list(inspect.signature(function).parameters.values())[skipped:]
    for place, it in enumerate(parameters, start=1):
        if it.kind in (it.VAR_POSITIONAL, it.VAR_KEYWORD):
            yield f"{path}({'*' if it.kind is it.VAR_POSITIONAL else '**'})"
            continue
        if it.kind is not it.KEYWORD_ONLY:
            yield f"{path}() takes {it.name} as argument {place}"
        if it.kind is not it.POSITIONAL_ONLY:
            yield f"{path}() takes {it.name} by name"
        if it.default is it.empty:
            yield f"{path}() needs {it.name}"
        else:
            yield f"{path}() defaults {it.name} to {it.default!r}"


def members(path: str, class_: type) -> Iterator[str]:
    ours = [base for base in class_.__mro__ if is_ours(base)]
    for name in sorted({name for base in ours for name in vars(base) if name[0] != "_"}):
        member = getattr(class_, name)
        if inspect.isroutine(member):
            takes_self = next(iter(inspect.signature(member).parameters), None) == "self"
            yield from calls(f"{path}.{name}", member, skipped=takes_self)
        else:
            yield f"{path}.{name}"


def items(module_name: str) -> Iterator[str]:
    module = importlib.import_module(module_name)
    ours = [name for name, item in vars(module).items() if name[0] != "_" and is_ours(item)]
    for name in sorted(getattr(module, "__all__", ours)):
        item, path = getattr(module, name), f"{module_name}.{name}"
        is_error = inspect.isclass(item) and issubclass(item, BaseException)
        yield from calls(path, item) if callable(item) and not is_error else [path]
        if inspect.isclass(item):
            yield from members(path, item)
    for child in pkgutil.iter_modules(getattr(module, "__path__", [])):
        if child.name[0] != "_":
            yield from items(f"{module_name}.{child.name}")


if __name__ == "__main__":
    print(*items(PACKAGE), sep="\n")
