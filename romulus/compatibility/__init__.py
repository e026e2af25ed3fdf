"""Keeps the names of earlier releases importable. Newcomers can ignore this folder: the product uses none of it.

Each line of `<app>.txt` gives a released name, then where it is now:

    review.old_module            review.new_module          a whole module
    offers.module:old_function   offers.other:new_function  one name, whether or not its module still exists
    offers.module:Class.old      offers.module:Class.new    a method

A name whose arguments changed, or that the product no longer needs, points to an adapter in a module of this folder.
"""

import sys
from collections.abc import Sequence
from functools import cache, partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from pkgutil import resolve_name
from types import ModuleType
from typing import Any


@cache
def moves() -> dict[str, dict[str, str]]:
    """By released module, where each of its names went. The name "" stands for all the others."""
    found: dict[str, dict[str, str]] = {}
    for table in Path(__file__).parent.glob("*.txt"):
        for line in table.read_text(encoding="utf-8").splitlines():
            if entry := line.partition("#")[0].split():
                module, _, name = entry[0].partition(":")
                found.setdefault(module, {})[name] = entry[1]
    return found


def _moved(module: str, name: str) -> Any:
    places = moves()[module]
    if name in places:
        return resolve_name(places[name])
    if "" in places and not name.startswith("__"):
        return getattr(resolve_name(places[""]), name)
    raise AttributeError(f"module {module!r} has no attribute {name!r}")


class _MovedMethod:
    """Found on first use, since its new module may import the class."""

    def __init__(self, place: str) -> None:
        self.place = place

    def __get__(self, instance: object, owner: type) -> Any:
        found = resolve_name(self.place)
        return found.__get__(instance, owner) if hasattr(found, "__get__") else found


class _Loader(SourceFileLoader):
    """Runs a module if it still exists, then lets it answer for the names that left it."""

    def exec_module(self, module: ModuleType) -> None:
        if self.path:
            super().exec_module(module)
        vars(module)["__getattr__"] = partial(_moved, self.name)
        for name, place in moves()[self.name].items():
            owner, _, method = name.partition(".")
            if method:
                setattr(getattr(module, owner), method, _MovedMethod(place))


class _Finder:
    def find_spec(self, name: str, path: Sequence[str] | None, target: ModuleType | None = None) -> ModuleSpec | None:
        if name not in moves():
            return None
        spec = PathFinder.find_spec(name, path) or ModuleSpec(name, None, is_package=True)
        spec.loader = _Loader(name, spec.origin or "")
        return spec


sys.meta_path.insert(0, _Finder())
