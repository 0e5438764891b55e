"""A script: describe this Python, which is taken to be the grader's, for the site's pages.

Its arguments are the libraries that set-up cells import. It prints the fields of a `Grader`.
"""

import importlib
import inspect
import json
import pkgutil
import sys
import typing
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import redirect_stdout, suppress
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy

from tokencourse.checks.as_grader.description import SUBSCRIPT, Grader, full_name

# These act when they are imported, or are programs and not libraries.
NOT_IMPORTED = {"antigravity", "this", "idlelib", "lib2to3", "tkinter", "turtle", "turtledemo"}
HARMLESS = ("builtins", "itertools", "math", "_functools", "_operator")
NUMPY_PARTS = ("char", "fft", "lib.stride_tricks", "linalg", "ma", "random", "strings", "typing")


def is_public(module: str) -> bool:
    return "._" not in f".{module}"


def modules_under(package: str, folders: list[str]) -> Iterator[str]:
    """Yield the names of a package's modules, at any depth, without importing them."""
    for module in pkgutil.iter_modules(folders, f"{package}."):
        last = module.name.rpartition(".")[2]
        if is_public(module.name) and last != "tests":
            yield module.name
            if module.ispkg:
                yield from modules_under(module.name, [str(Path(f, last)) for f in folders])


def public_names(owner: object) -> list[str]:
    names = {*dir(owner), *getattr(owner, "__dict__", {}).get("__all__", ())}
    return sorted(name for name in names if not name.startswith("_") or name == SUBSCRIPT)


def members(owner: object) -> Iterator[Any]:
    for name in public_names(owner):
        with suppress(Exception):
            yield getattr(owner, name)


def keywords_of(function: Any) -> list[str] | None:
    """Return the keywords that it takes, or None if it takes any, or does not tell."""
    try:
        parameters = inspect.signature(function).parameters.values()
    except Exception:  # a signature in C is text, which can fail in any way
        return [] if takes_no_keywords(function) else None
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters):
        return None
    return [p.name for p in parameters if p.kind in (p.POSITIONAL_OR_KEYWORD, p.KEYWORD_ONLY)]


def takes_no_keywords(function: Any) -> bool:
    """Some, such as `map`, have no signature, but say so. Only harmless ones are asked."""
    if getattr(function, "__module__", "") in HARMLESS and function is not breakpoint:
        try:
            function(no_such_keyword=None)
        except TypeError as error:
            return "takes no keyword arguments" in str(error)
    return False


def by_full_name(
    things: Iterable[object], names_of: Callable[[object], list[str] | None]
) -> dict[str, str]:
    """Where two things share a full name, what either has counts as present."""
    found, unknown = defaultdict(set), {""}
    for thing in things:
        if (names := names_of(thing)) is None:
            unknown.add(full_name(thing))
        else:
            found[full_name(thing)].update(names)
    return {name: " ".join(sorted(found[name])) for name in found.keys() - unknown}


def library_names(library: ModuleType) -> dict[str, bool]:
    def takes_subscript(thing: object) -> bool:
        return hasattr(thing, SUBSCRIPT) or hasattr(type(thing), "__getitem__")

    return {name: takes_subscript(getattr(library, name, None)) for name in public_names(library)}


def describe(libraries: list[str]) -> Grader:
    packages = sorted(filter(is_public, {*sys.stdlib_module_names, "numpy"}))
    for name in {*packages, *(f"numpy.{part}" for part in NUMPY_PARTS)} - NOT_IMPORTED:
        with suppress(ImportError):  # not every system has every module
            importlib.import_module(name)
    loaded = {n: m for n, m in sys.modules.items() if n.split(".")[0] in packages and is_public(n)}
    names = {*packages, *loaded}
    for package in packages:
        if (spec := find_spec(package)) and spec.submodule_search_locations:
            names.update(modules_under(package, list(spec.submodule_search_locations)))

    things = [thing for module in loaded.values() for thing in members(module)]
    classes = {id(thing): thing for thing in things if isinstance(thing, type)}.values()
    things += [method for owner in classes for method in members(owner)]
    functions = {id(thing): thing for thing in things if callable(thing)}.values()
    installed = {}
    for name in libraries:
        with suppress(ImportError):  # then the judge says that the set-up is broken
            installed[name] = library_names(importlib.import_module(name))
    aliases = [alias for alias in members(typing) if getattr(alias, "_nparams", 0) > 1]
    return Grader(
        numpy=numpy.__version__,
        modules=" ".join(sorted(names)),
        attributes=by_full_name([*loaded.values(), *classes], public_names),
        keywords=by_full_name(functions, keywords_of),
        fewest_parameters={repr(alias): alias._nparams for alias in aliases},
        libraries=installed,
    )


if __name__ == "__main__":
    with redirect_stdout(sys.stderr):
        grader = describe(sys.argv[1:])
    print(json.dumps(asdict(grader), sort_keys=True))
