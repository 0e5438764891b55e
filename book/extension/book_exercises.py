"""Give each assignment's page what it needs to run its exercises. docs/site.md has the design.

All that reaches the site comes from release/. The masters decide only which exercises are offered.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Mapping
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import nbformat
from sphinx.application import Sphinx

import book_runtime
import tokencourse
from tokencourse.checks.practice_file import FILE_NAME as PRACTICE
from tokencourse.errors import CourseError
from tokengrader.course.bundle import files_under
from tokengrader.notebooks.master import Master, Role, grade_id, role_of
from tokengrader.notebooks.names import functions_in
from tokengrader.notebooks.statements import parse_cell
from tokengrader.stores.folder import Course

STORED_ARRAY = re.compile(rb'\[\\?"array\\?",')  # in practice.json, as a list or inside a string
ROLES = {Role.SETUP: "setup", Role.SOLUTION: "answer", Role.TEST: "test", Role.WRITTEN: "written"}
TRIAL_SECONDS = 600
Files = Mapping[str, bytes]


def mark_answers(notebook: nbformat.NotebookNode) -> None:
    """Give the cells that take an answer a class, by which the page's script finds them."""
    for cell in notebook.cells:
        if role_of(cell) is Role.SOLUTION:
            cell.metadata["tags"] = ["answer"]
        elif role_of(cell) is Role.WRITTEN:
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


def cells_of(notebook: nbformat.NotebookNode) -> list[dict[str, Any]]:
    return [
        {
            "index": index,
            "role": ROLES[role],
            "name": grade_id(cell),
            # An IPython magic becomes a call, which then fails by itself.
            "source": parse_cell(cell.source).code if role is Role.SETUP else cell.source,
        }
        for index, cell in enumerate(notebook.cells)
        if (role := role_of(cell)) in ROLES
    ]


def offered(master: Master, cells: list[dict[str, Any]], files: Files) -> list[str]:
    """Try the master's solutions in a Python that has no more than the browser's."""
    numpy = find_spec("numpy")
    job = {
        "cells": [[c["role"], c["name"], c["source"]] for c in cells if c["role"] != "written"],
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


def add_assignment(course: Course, chapter: str, site: Path, *, practice: bool) -> None:
    master = course.master(chapter)
    released = files_under(course.path("release", chapter), "")
    files = {name[1:]: content for name, content in released.items()}
    if not practice:
        files.pop(PRACTICE, None)
    cells = cells_of(nbformat.reads(files[master.path.name].decode("utf-8-sig"), 4))
    names = offered(master, cells, files)
    answers = [cell for cell in cells if cell["role"] == "answer"]
    for cell in answers:
        cell["offered"] = cell["name"] in names
    if PRACTICE in files:  # the cases of the others may need pandas even to be read
        others = {
            f for cell in answers if not cell["offered"] for f in functions_in(cell["source"])
        }
        cases = json.loads(files[PRACTICE])
        cases["exercises"] = {n: c for n, c in cases["exercises"].items() if n not in others}
        files[PRACTICE] = json.dumps(cases, ensure_ascii=False).encode()
    plan = {
        "course": course.directory().course_id,
        "notebook": master.path.name,
        "files": sorted(files),
        "practice": PRACTICE in files,
        "numpy": bool(STORED_ARRAY.search(files.get(PRACTICE, b""))),
        "cells": cells,
    }
    write_files(site / "assignments" / chapter, files)
    write_files(site / "assignments", {f"{chapter}.json": json.dumps(plan).encode()})
    sys.stdout.write(f"{chapter}: {len(names)} of {len(answers)} exercises run on the site\n")


def add_exercises(app: Sphinx) -> None:
    if not app.config.checks:
        return
    site = Path(app.outdir)
    try:
        course = Course.open(Path(app.config.course_folder))
        write_files(site / "runtime", book_runtime.files())
        for chapter in course.assignments():
            if (Path(app.srcdir) / f"assignment-{chapter}.ipynb").exists():
                add_assignment(course, chapter, site, practice=app.config.checks == "practice")
    except CourseError as error:
        sys.exit(str(error))  # Sphinx would report a crash of its own
    code = {name: content.decode() for name, content in package().items()}
    scripts = files_under(Path(app.confdir) / "solve", "solve")
    # Without .nojekyll, GitHub Pages leaves _static out.
    write_files(site, scripts | {"solve/checks.json": json.dumps(code).encode(), ".nojekyll": b""})


def add_scripts(app: Sphinx, page: str, *_: object) -> None:
    if app.config.checks and page.startswith("assignment-"):
        chapter = json.dumps(page.removeprefix("assignment-"))
        app.add_js_file(None, body=json.dumps({"imports": book_runtime.IMPORTS}), type="importmap")
        # From disk a browser loads no modules, and the page stays as it is, for reading.
        start = f'import("./solve/page.js").then((page) => page.start({chapter}))'
        app.add_js_file(None, body=f'if (location.protocol !== "file:") {start}', type="module")
        app.add_css_file("solve.css")


def setup(app: Sphinx) -> dict[str, bool]:
    app.add_config_value("checks", "", "env")  # "practice", "examples", or nothing: for reading
    app.connect("builder-inited", add_exercises)
    app.connect("html-page-context", add_scripts)
    return {"parallel_read_safe": True}
