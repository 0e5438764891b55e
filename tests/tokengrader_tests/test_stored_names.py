"""Course folders hold names of ours, in their configuration and masters. Those must resolve."""

import ast
import json
import pkgutil
import re
import subprocess
from fnmatch import fnmatch

import pytest

from support.chapters import ROOT
from support.first_release import COMMIT, needs_first_release

RELEASES = [COMMIT, "f3e5fae"]


def stored(commit, pattern):
    """Return the text of each file of this commit whose path fits the pattern."""

    def git(*arguments):
        return subprocess.check_output(["git", "-C", ROOT, *arguments], encoding="utf-8")

    paths = git("ls-tree", "-r", "--name-only", commit).splitlines()
    return [git("show", f"{commit}:{path}") for path in paths if fnmatch(path, pattern)]


def names_in(code):
    """Return what the code imports from tokengrader, and the attributes that it reads there."""
    nodes = list(ast.walk(ast.parse(code)))
    imported = {
        alias.asname or alias.name: f"{node.module}.{alias.name}"
        for node in nodes
        if isinstance(node, ast.ImportFrom) and node.module.startswith("tokengrader")
        for alias in node.names
    }
    names = set(imported.values())
    for node in nodes:
        if isinstance(node, ast.Attribute) and re.fullmatch(r"[\w.]+", path := ast.unparse(node)):
            first, _, rest = path.partition(".")
            if first in imported:
                names.add(f"{imported[first]}.{rest}")
    return names


def in_configuration(commit):
    [text] = stored(commit, "nbgrader_config.py")
    return set(re.findall(r"tokengrader(?:\.\w+)+", text))


def in_masters(commit):
    cells = [
        cell for text in stored(commit, "source/*.ipynb") for cell in json.loads(text)["cells"]
    ]
    code = ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    return {name for source in code if "tokengrader" in source for name in names_in(source)}


def in_docs(commit):
    examples = re.findall(r"(?s)```python\n(.*?)```", "\n".join(stored(commit, "*.md")))
    return {name for code in examples if "tokengrader" in code for name in names_in(code)}


@needs_first_release
@pytest.mark.parametrize("commit", RELEASES)
@pytest.mark.parametrize("find_names", [in_configuration, in_masters, in_docs])
def test_every_stored_name_resolves(commit, find_names):
    names = find_names(commit)
    assert names
    for name in names:
        pkgutil.resolve_name(name)
