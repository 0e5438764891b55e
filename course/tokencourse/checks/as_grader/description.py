"""What the grader's Python has. The site's build writes it down, with book_grader.py.

Whatever it does not describe counts as present, so that no right answer is refused.
"""

import json
import sys
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from types import ModuleType

# A browser's Python has these, and no grader does.
BROWSER_MODULES = ("js", "pyodide", "pyodide_js")
SUBSCRIPT = "__class_getitem__"


@dataclass(frozen=True)
class Grader:
    version: Sequence[int] = sys.version_info[:3]
    numpy: str = ""  # its version
    # Each collection of names is one string, with spaces between them.
    modules: str = ""  # of the standard library and NumPy
    attributes: Mapping[str, str] = field(default_factory=dict)  # of modules and classes
    keywords: Mapping[str, str] = field(default_factory=dict)  # that each function takes
    fewest_parameters: Mapping[str, int] = field(default_factory=dict)  # of typing's aliases
    # For each library that a set-up cell imports: its names, and whether each takes a subscript.
    libraries: Mapping[str, Mapping[str, bool]] = field(default_factory=dict)

    @classmethod
    def from_json(cls, text: str) -> "Grader":
        return cls(**json.loads(text))

    @property
    def evaluates_annotations(self) -> bool:
        return tuple(self.version) < (3, 14)

    def lacks_module(self, module: str) -> bool:
        package = module.partition(".")[0]
        is_described = package in sys.stdlib_module_names or package == "numpy"
        if not (self.modules and is_described) or "._" in f".{module}":
            return package in BROWSER_MODULES
        return f" {module} " not in f" {self.modules} "

    def lacks_attribute(self, owner: str, name: str) -> bool:
        if owner not in self.attributes or (name.startswith("_") and name != SUBSCRIPT):
            return False
        is_submodule = f" {owner}.{name} " in f" {self.modules} "
        return name not in self.attributes[owner].split() and not is_submodule

    def lacks_keyword(self, function: str, keyword: str) -> bool:
        return function in self.keywords and keyword not in self.keywords[function].split()


def full_name(thing: object) -> str:
    """Return the name by which a module, a class or a function is described, or nothing."""
    if isinstance(thing, ModuleType):
        return thing.__name__
    module, name = getattr(thing, "__module__", None), getattr(thing, "__qualname__", None)
    if not isinstance(name, str):
        return ""
    return name if module in (None, "builtins") else f"{module}.{name}"
