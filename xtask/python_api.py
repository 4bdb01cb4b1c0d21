"""Prints the public API of the installed `dt_trees`, an item to a line."""

import importlib
import inspect
import pkgutil
from collections.abc import Callable, Iterator
from typing import Any

PACKAGE = "dt_trees"


def is_ours(item: object) -> bool:
    return str(getattr(item, "__module__", "")).partition(".")[0] == PACKAGE


def parameters(function: Callable[..., Any]) -> str:
    """Return the signature without its annotations, which no call depends on."""
    empty = inspect.Signature.empty
    bare = [p.replace(annotation=empty) for p in inspect.signature(function).parameters.values()]
    return str(inspect.Signature(bare))


def members(path: str, class_: type) -> Iterator[str]:
    ours = [base for base in class_.__mro__ if is_ours(base)]
    for name in sorted({name for base in ours for name in vars(base) if name[0] != "_"}):
        member = getattr(class_, name)
        yield f"{path}.{name}{parameters(member) if inspect.isroutine(member) else ''}"


def items(module_name: str) -> Iterator[str]:
    module = importlib.import_module(module_name)
    ours = [name for name, item in vars(module).items() if name[0] != "_" and is_ours(item)]
    for name in sorted(getattr(module, "__all__", ours)):
        item, path = getattr(module, name), f"{module_name}.{name}"
        is_error = inspect.isclass(item) and issubclass(item, BaseException)
        yield path + (parameters(item) if callable(item) and not is_error else "")
        if inspect.isclass(item):
            yield from members(path, item)
    for child in pkgutil.iter_modules(getattr(module, "__path__", [])):
        if child.name[0] != "_":
            yield from items(f"{module_name}.{child.name}")


if __name__ == "__main__":
    print(*items(PACKAGE), sep="\n")
