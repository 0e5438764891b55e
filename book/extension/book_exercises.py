"""Give each assignment's page what it needs to run its exercises.

All that reaches the site comes from release/. The masters decide only which exercises are offered.
"""

import hashlib
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import nbformat
from sphinx.application import Sphinx

import book_runtime
import tokencourse
from book_cells import EDITABLE, Cell, cells_of, libraries_imported, role_on_page
from tokencourse.checks.practice_file import FILE_NAME as PRACTICE
from tokencourse.errors import CourseError
from tokengrader.course.bundle import files_under
from tokengrader.notebooks.master import Master, Role, grade_id
from tokengrader.notebooks.names import functions_in
from tokengrader.stores.folder import Course

STORED_ARRAY = re.compile(rb'\[\\?"array\\?",')  # in practice.json, as a list or inside a string
TRIED = ("setup", "answer", "test")
TRIAL_SECONDS = 600
Files = Mapping[str, bytes]


def mark_answers(notebook: nbformat.NotebookNode) -> None:
    """Give cells the classes by which the page's script finds them."""
    for cell in notebook.cells:
        role = role_on_page(cell)
        if role in ("answer", "step"):
            cell.metadata["tags"] = ["answer"]
        elif role == "example":
            cell.metadata["tags"] = [*cell.metadata.get("tags", []), "example"]
        elif role == "written":
            cell.source = f":::::::{{container}} written-answer\n{cell.source}\n\n<!-- -->\n:::::::"
            cell.cell_type = "markdown"


def package() -> Files:
    """The part of tokencourse that runs in a browser."""
    files = files_under(Path(tokencourse.__file__).parent, "tokencourse")
    parts = ("tokencourse/__init__.py", "tokencourse/errors.py", "tokencourse/checks/")
    return {name: content for name, content in sorted(files.items()) if name.startswith(parts)}


def write_files(folder: Path, files: Files) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def offered(master: Master, cells: list[Cell], files: Files) -> list[str]:
    """Try the master's solutions in a Python that has no more than the browser's."""
    numpy = find_spec("numpy")
    steps = {cell.name for cell in cells if cell.role == "step"}
    tried = [cell for cell in cells if cell.role in TRIED and cell.checks not in steps]
    job = {
        "cells": [[cell.role, cell.name, cell.source] for cell in tried],
        "solutions": {grade_id(cell): cell.source for cell in master.cells(Role.SOLUTION)},
        "numpy": str(Path(numpy.origin).parents[1]) if numpy and numpy.origin else "",
    }
    command = [sys.executable, "-I", "-S", "-Xutf8", str(Path(__file__).with_name("book_trial.py"))]
    with tempfile.TemporaryDirectory() as folder:
        write_files(Path(folder), {**files, **package()})
        try:
            printed = subprocess.check_output(
                command, input=json.dumps(job).encode(), cwd=folder, timeout=TRIAL_SECONDS
            )
        except subprocess.SubprocessError:
            raise CourseError(
                f"The solutions of {master.path} crashed Python, or did not end. Fix the master."
            ) from None
    return list(json.loads(printed.splitlines()[-1]))


def describe_grader(libraries: set[str]) -> bytes:
    """Describe this Python, in a process of its own, since that imports every module."""
    script = str(Path(__file__).with_name("book_grader.py"))
    others = sorted(libraries - sys.stdlib_module_names - {"numpy"})
    result = subprocess.run([sys.executable, "-P", script, *others], capture_output=True)
    if result.returncode:
        cause = result.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise CourseError(
            f"This Python could not be described ({cause}). Run `tokencourse doctor`."
        )
    return result.stdout


def read_cells(course: Course, chapter: str) -> list[Cell]:
    path = course.path("release", chapter) / course.master(chapter).path.name
    return list(cells_of(nbformat.reads(path.read_text("utf-8-sig"), 4)))


def version_of(cell: Cell, cells: list[Cell], cases: Mapping[str, Any], runtime: str) -> str:
    """Return a hash of all that a verdict on this cell depends on, apart from the answers."""
    code = [other.source for other in cells if other.role == "setup" or other.checks == cell.name]
    own_cases = [cases.get(function) for function in functions_in(cell.source)]
    return _hash(json.dumps([runtime, cell.source, code, own_cases]).encode())


def _hash(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:12]


def called_by_tests(cell: Cell, cells: list[Cell]) -> list[str]:
    """Return the reader's functions that this cell's tests name."""
    tests = " ".join(test.source for test in cells if test.checks == cell.name)
    functions = {f for other in cells if other.role == "answer" for f in functions_in(other.source)}
    return sorted(functions.intersection(re.findall(r"\w+", tests)))


def add_assignment(
    course: Course, chapter: str, site: Path, *, practice: bool, runtime: str
) -> dict[str, Any]:
    """Write what the page runs. Returns the assignment's entry for assignments.json."""
    master, cells = course.master(chapter), read_cells(course, chapter)
    released = files_under(course.path("release", chapter), "")
    files = {name[1:]: content for name, content in released.items()}
    if not practice:
        files.pop(PRACTICE, None)
    names = offered(master, cells, files)
    answers = [cell for cell in cells if cell.role == "answer"]
    cases = {}
    if PRACTICE in files:  # the cases of the others may need pandas even to be read
        others = {f for c in answers if c.name not in names for f in functions_in(c.source)}
        content = json.loads(files[PRACTICE])
        cases = {name: own for name, own in content["exercises"].items() if name not in others}
        files[PRACTICE] = json.dumps(content | {"exercises": cases}, ensure_ascii=False).encode()
    plan = {
        "files": sorted(files),
        "practice": PRACTICE in files,
        "numpy": bool(STORED_ARRAY.search(files.get(PRACTICE, b""))),
        "cells": [asdict(cell) for cell in cells if cell.role != "written"],
    }
    write_files(site / "assignments" / chapter, files)
    write_files(site / "assignments", {f"{chapter}.json": json.dumps(plan).encode()})
    sys.stdout.write(f"{chapter}: {len(names)} of {len(answers)} exercises run on the site\n")
    editable = [
        {
            "index": cell.index,
            "role": cell.role,
            "name": cell.name,
            "offered": cell.role == "step" or cell.name in names,
            "version": version_of(cell, cells, cases, runtime),
            "tests_call": called_by_tests(cell, cells),
        }
        for cell in cells
        if cell.role in EDITABLE
    ]
    return {"chapter": chapter, "notebook": master.path.name, "cells": editable}


def page_entry(path: Path) -> dict[str, str]:
    """Return the name and the title of the page that this notebook becomes."""
    cells = json.loads(path.read_bytes())["cells"]
    prose = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "markdown")
    heading = re.search(r"(?m)^# +(.+)", prose)
    return {"page": path.stem, "title": heading[1].replace("`", "") if heading else path.stem}


def add_python(site: Path, libraries: set[str]) -> str:
    """Write Python, the checks and the grader's description. Returns a hash of them all."""
    code = {name: content.decode() for name, content in package().items()}
    files = {"checks.json": json.dumps(code).encode(), "grader.json": describe_grader(libraries)}
    write_files(site / "solve", files)
    write_files(site / "runtime", book_runtime.files())
    # The libraries are left out, so that a class keeps its ticks when a chapter is added.
    grader = json.loads(files["grader.json"])
    pins = [book_runtime.PINS["pyodide"], book_runtime.PINS["numpy"]]
    return _hash(json.dumps([code, grader["version"][:2], grader["numpy"], pins]).encode())


def add_exercises(app: Sphinx) -> None:
    if not app.config.checks:
        return
    site, sources = Path(app.outdir), Path(app.srcdir)
    has_practice = app.config.checks == "practice"
    try:
        course = Course.open(Path(app.config.course_folder))
        pages = {name: sources / f"assignment-{name}.ipynb" for name in course.assignments()}
        pages = {chapter: path for chapter, path in pages.items() if path.exists()}
        libraries = [libraries_imported(read_cells(course, chapter)) for chapter in pages]
        runtime = add_python(site, set[str]().union(*libraries))
        assignments = [
            page_entry(path)
            | add_assignment(course, chapter, site, practice=has_practice, runtime=runtime)
            for chapter, path in pages.items()
        ]
    except CourseError as error:
        sys.exit(str(error))  # Sphinx would report a crash of its own
    index = {
        "course": course.directory().course_id,
        "lessons": [page_entry(path) for path in sorted(sources.glob("[0-9]*.ipynb"))],
        "assignments": assignments,
    }
    scripts = files_under(Path(app.confdir) / "solve", "solve")
    # Without .nojekyll, GitHub Pages leaves _static out.
    write_files(site, scripts | {"assignments.json": json.dumps(index).encode(), ".nojekyll": b""})


def add_scripts(app: Sphinx, page: str, *_: object) -> None:
    def call(module: str, function: str, *arguments: str) -> None:
        listed = ", ".join(map(json.dumps, arguments))
        start = f'import("./solve/{module}.js").then((module) => module.{function}({listed}))'
        # From disk a browser loads no modules, and the page stays as it is, for reading.
        app.add_js_file(None, body=f'if (location.protocol !== "file:") {start}', type="module")

    if not app.config.checks:
        return
    if page == app.config.root_doc:
        call("left_off", "start")
        app.add_css_file("solve.css")
    elif page.startswith("assignment-"):
        app.add_js_file(None, body=json.dumps({"imports": book_runtime.IMPORTS}), type="importmap")
        call("page", "start", page.removeprefix("assignment-"))
        app.add_css_file("solve.css")
    if page.startswith("assignment-") or page[0].isdigit():
        call("store", "rememberPage", page)


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("checks", "", "env")  # "practice", "examples", or nothing: for reading
    app.connect("builder-inited", add_exercises)
    app.connect("html-page-context", add_scripts)
    return {"parallel_read_safe": True}
