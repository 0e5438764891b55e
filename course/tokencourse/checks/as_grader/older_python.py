"""Fail where the grader's Python would, while an answer runs, and remember why.

The errors are the ones that the grader would raise. So an answer that catches them, or that asks
`hasattr` first, takes the same way here as there.
"""

import builtins
import inspect
import sys
from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from types import ModuleType, SimpleNamespace
from typing import Any, NamedTuple

from tokencourse.checks.as_grader.description import SUBSCRIPT, Grader, full_name
from tokencourse.checks.as_grader.rewriting import HELPER

CELL = "<cell "  # how the file name of a cell begins


class Refusal(NamedTuple):
    problem: str
    error: Exception
    file: str
    line: int
    is_annotation: bool = False

    @property
    def was_caught(self) -> bool:
        """Did the answer itself handle the error? A traceback begins where it was caught."""
        trace = self.error.__traceback__
        return not trace or trace.tb_frame.f_code.co_filename.startswith(CELL)


class _Version(NamedTuple):
    major: int
    minor: int
    micro: int


class OlderPython:
    """`words` are those of the code that will run."""

    def __init__(self, grader: Grader, words: Collection[str]) -> None:
        self.grader, self._words = grader, words
        self.refusals: dict[str, Refusal] = {}  # the last for each problem
        self.modules_of: dict[str, str] = {}  # as the set-up imports them: pandas for pd
        self._lacks: dict[tuple[int, str], str] = {}
        self._owners: list[object] = []  # kept alive, since `_lacks` knows them by id

    def builtins(self) -> dict[str, Any]:
        old = self._without_newer(builtins, list(vars(builtins)))
        ours = {"__import__": self._import, "getattr": self._getattr, "hasattr": self._hasattr}
        return old | ours | {HELPER: self}

    def forget_errors_that_escaped(self) -> None:
        """Call it once those have been reported, as the failures of their statements."""
        self.refusals = {p: refusal for p, refusal in self.refusals.items() if refusal.was_caught}

    def refusal_behind(self, error: BaseException) -> Refusal | None:
        return next((found for found in self.refusals.values() if found.error is error), None)

    @contextmanager
    def annotation(self) -> Iterator[None]:
        """The page's own Python would not have evaluated what fails inside this block."""
        try:
            yield
        except Exception as error:
            if not self.refusal_behind(error):
                problem = f"{type(error).__name__}: {error}"
                self.refusals[problem] = Refusal(problem, error, *_place(), is_annotation=True)
            raise

    def having(self, owner: Any, name: str) -> Any:
        """Return `owner`, if the grader's has this attribute too."""
        if owner is sys and name == "version_info":
            return SimpleNamespace(version_info=_Version(*self.grader.version))
        if lack := self._lack(owner, name):
            raise self._refusal(AttributeError, f"there is no {lack}")
        return owner

    def setting(self, owner: Any, name: str) -> Any:
        """Return `owner`. An answer may give a module the function that it lacks."""
        if isinstance(owner, ModuleType):
            self._lacks[id(owner), name] = ""
        return owner

    def taking(self, function: Any, *keywords: str) -> Any:
        """Return `function`, if the grader's takes these keyword arguments too."""
        name = full_name(function)
        for keyword in keywords:
            if self.grader.lacks_keyword(name, keyword) and _takes(function, keyword):
                raise self._refusal(TypeError, f"{name}() takes no `{keyword}=`")
        return function

    def subscripted(self, generic: Any, count: int) -> Any:
        """Return `generic`, if the grader's takes this many parameters in [ ] too."""
        if isinstance(generic, type):
            if self._lack(generic, SUBSCRIPT):
                raise self._refusal(TypeError, f"{full_name(generic)} takes no [ ]")
        elif type(generic).__module__ == "typing":
            fewest = self.grader.fewest_parameters.get(repr(generic), 0)
            if count < fewest:
                raise self._refusal(TypeError, f"{generic} needs {fewest} parameters in its [ ]")
        return generic

    def stand_in(self, name: str) -> object:
        return _StandIn(self.grader, self.modules_of.get(name, ""))

    def _getattr(self, owner: Any, name: str, *default: Any) -> Any:
        if default and self._lack(owner, name):
            return default[0]
        return getattr(self.having(owner, name), name, *default)

    def _hasattr(self, owner: Any, name: str) -> bool:
        return hasattr(owner, name) and not self._lack(owner, name)

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = None,
        level: int = 0,
    ) -> Any:
        module = __import__(name, globals, locals, fromlist or (), level)
        if self.grader.lacks_module(name):
            raise self._refusal(ModuleNotFoundError, f"there is no module {name}")
        if not fromlist:
            return module
        if "*" in fromlist:
            public = getattr(module, "__all__", [n for n in vars(module) if not n.startswith("_")])
            return SimpleNamespace(**self._without_newer(module, public))
        for wanted in fromlist:
            if lack := self._lack(module, wanted):
                raise self._refusal(ImportError, f"there is no {lack}")
        if module is sys:
            return SimpleNamespace(**vars(sys) | vars(self.having(sys, "version_info")))
        return module

    def _without_newer(self, module: ModuleType, names: Sequence[str]) -> dict[str, Any]:
        old = {}
        for name in names:
            if not (lack := self._lack(module, name)):
                old[name] = getattr(module, name)
            elif name in self._words:  # its NameError would not say why
                self._refusal(NameError, f"there is no {lack}")
        return old

    def _lack(self, owner: Any, name: str) -> str:
        """Return the attribute's full name if only the page's Python has it, or else nothing."""
        if not issubclass(type(owner), (ModuleType, type)):
            owner = type(owner)
        key = id(owner), name
        if key not in self._lacks:
            self._owners.append(owner)
            self._lacks[key] = self._look_up(owner, name)
        return self._lacks[key]

    def _look_up(self, owner: ModuleType | type, name: str) -> str:
        if isinstance(owner, ModuleType):
            is_new = self.grader.lacks_attribute(owner.__name__, name) and hasattr(owner, name)
            return f"{owner.__name__}.{name}" if is_new else ""
        for base in owner.__mro__:
            if full_name(base) in self.grader.attributes:
                # Only methods: what is a property here may be an instance's own attribute there.
                is_method = callable(getattr(base, name, None))
                is_new = is_method and self.grader.lacks_attribute(full_name(base), name)
                return f"{full_name(base)}.{name}" if is_new else ""
            if name in vars(base):
                break
        return ""

    def _refusal(self, kind: type[Exception], problem: str) -> Exception:
        self.refusals[problem] = Refusal(problem, kind(problem), *_place())
        return self.refusals[problem].error


def _place() -> tuple[str, int]:
    """Return the file and the line of the cell's code that is running, if any is."""
    frame = inspect.currentframe()
    while frame and not frame.f_code.co_filename.startswith(CELL):
        frame = frame.f_back
    return (frame.f_code.co_filename, frame.f_lineno) if frame else ("", 0)


def _takes(function: Any, keyword: str) -> bool:
    """A keyword that no Python takes is a slip, for which Python's own error is right."""
    try:
        parameter = inspect.signature(function).parameters.get(keyword)
    except (ValueError, TypeError):  # it has no signature
        return True
    return parameter is not None and parameter.kind in (
        parameter.POSITIONAL_OR_KEYWORD,
        parameter.KEYWORD_ONLY,
    )


class _StandIn:
    """Takes the place, in an annotation, of what only the notebook has, such as pd.DataFrame."""

    def __init__(self, grader: Grader, path: str) -> None:
        self._grader, self._path = grader, path

    def __getattr__(self, name: str) -> "_StandIn":
        names = self._grader.libraries.get(self._path)
        if name.startswith("_") or (names is not None and name not in names):
            raise AttributeError(f"module {self._path!r} has no attribute {name!r}")
        return _StandIn(self._grader, f"{self._path}.{name}")

    def __getitem__(self, _: object) -> "_StandIn":
        library, _, name = self._path.rpartition(".")
        if not self._grader.libraries.get(library, {}).get(name, True):
            raise TypeError(f"type {name!r} is not subscriptable")
        return self

    def __or__(self, _: object) -> "_StandIn":
        return self

    __ror__ = __or__
