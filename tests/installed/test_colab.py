"""The bundle beside Colab's IPython and ipykernel, in a real kernel, with a stand-in for Colab."""

import ast
import functools
import json
import os
import re
import shutil
import subprocess
import sys
import threading
import zipfile
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.metadata import packages_distributions

import nbformat
import pytest
from jupyter_client.manager import KernelManager
from nbclient import NotebookClient

from support.chapters import CHAPTERS, COURSE, ROOT
from support.courses import BPE, SANDBOXED, run
from support.environments import new_environment
from tokengrader.course.colab import CELL_ID, LIGHT
from tokengrader.exercises.bpe.encode_word import stops_at_unused_merge
from tokengrader.learner.checking import check
from tokengrader.notebooks.draft import Draft
from tokengrader.notebooks.names import statements

pytestmark = pytest.mark.xdist_group("colab")
PINS = ["ipython==7.34.0", "ipykernel==6.17.1"]
AS_IN_COLAB = """
import shutil, sys, types
sys.modules["google.colab"] = types.ModuleType("google.colab")
upload = lambda: shutil.copy({upload!r}, ".")
sys.modules["google.colab.files"] = types.SimpleNamespace(upload=upload)
"""
ASSIGNMENT, LESSON = f"release/{BPE}/bpe.ipynb", f"course/originals/{BPE}.ipynb"


@pytest.fixture(scope="module")
def bundle(tmp_path_factory):
    """A bundle that is served at the address in its own notebooks."""
    folder = tmp_path_factory.mktemp("served")
    handler = functools.partial(SimpleHTTPRequestHandler, directory=folder)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        address = f'http://127.0.0.1:{server.server_port}/students.zip?it\'s="quoted"'
        run(ROOT, "tokengrader", "bundle", BPE, "-o", folder / "students.zip", "--address", address)
        yield folder / "students.zip"
        server.shutdown()


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    programs = new_environment(tmp_path_factory.mktemp("colab"))
    run(programs, programs / "pip", "install", "--no-compile", *PINS)
    return programs / "python"


def notebook_in(bundle, name):
    with zipfile.ZipFile(bundle) as archive:
        return nbformat.reads(archive.read(f"tokencourse/{name}").decode(), 4)


def run_in_colab(notebook, python, folder, upload=""):
    """Return each cell's output, by id."""
    notebook.cells.insert(0, nbformat.v4.new_code_cell(AS_IN_COLAB.format(upload=str(upload))))
    manager = KernelManager()
    manager.kernel_spec.argv[0] = str(python)
    client = NotebookClient(notebook, manager, allow_errors=True, timeout=None)
    variables = os.environ | {"PIP_NO_COMPILE": "0", "PYTHONDONTWRITEBYTECODE": ""}
    client.execute(cwd=folder, env=variables, cleanup_kc=True)
    return {cell.id: json.dumps(cell.get("outputs", [])) for cell in notebook.cells}


def with_answers(notebook, draft):
    answers = {cell.id: cell.source for cell in draft.notebook.cells}
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    return notebook


def test_examples_and_practice_run_and_colabs_packages_stay(bundle, python, tmp_path):
    draft = Draft(COURSE.master(BPE)).solve().paste("encode_word", stops_at_unused_merge)
    shown = run_in_colab(with_answers(notebook_in(bundle, ASSIGNMENT), draft), python, tmp_path)
    assert "The course is installed" in shown[CELL_ID]
    assert "examples passed" in shown["merge_pair-visible"]
    assert "stops-at-unused-merge" in shown["encode_word-visible"]
    assert "hidden tests are with your instructor" in shown["verdict"]
    installed = subprocess.check_output([python, "-m", "pip", "freeze"], text=True).lower().split()
    assert set(PINS) <= set(installed)
    assert not [line for line in installed if re.match("nbgrader|jupyterlab==", line)]


def test_a_lesson_runs_from_an_upload_when_the_address_fails(bundle, python, tmp_path):
    lesson = notebook_in(bundle, LESSON)
    lesson.cells[0].source = lesson.cells[0].source.replace("/students.zip", "/")  # a web page
    shown = run_in_colab(lesson, python, tmp_path, shutil.copy(bundle, bundle.with_name("a b.zip")))
    assert "did not give the course's zip" in shown[CELL_ID] and "installed" in shown[CELL_ID]
    assert not [output for output in shown.values() if '"output_type": "error"' in output]


def test_the_cell_does_nothing_elsewhere_and_the_judge_reads_what_colab_saves(bundle, tmp_path):
    notebook = with_answers(notebook_in(bundle, ASSIGNMENT), Draft(COURSE.master(BPE)).solve())
    result = subprocess.run(
        [sys.executable, "-c", notebook.cells[0].source], cwd=tmp_path, capture_output=True
    )
    assert (result.returncode, result.stdout, list(tmp_path.iterdir())) == (0, b"", [])
    for cell in notebook.cells:
        cell.metadata["id"] = cell.pop("id")
    (tmp_path / "Copy of bpe.ipynb").write_text(json.dumps(notebook | {"nbformat_minor": 0}))
    judged = check(tmp_path / "Copy of bpe.ipynb", COURSE, SANDBOXED)
    assert judged.is_complete and judged.flags == []


def test_the_light_install_has_all_that_the_notebooks_import():
    notebooks = [*ROOT.glob("course/lessons/*.ipynb"), *(COURSE.master(c).path for c in CHAPTERS)]
    cells = [cell for path in notebooks for cell in nbformat.read(path, 4).cells]
    sources = [cell.source for cell in cells if cell.cell_type == "code"]
    for_the_lab = {"contents.py", "doctor.py"}
    package = (ROOT / "course/tokencourse").rglob("*.py")
    sources += [path.read_text("utf-8") for path in package if path.name not in for_the_lab]
    imported = set()
    for node in (n for source in sources for top in statements(source) for n in ast.walk(top)):
        if isinstance(node, ast.Import | ast.ImportFrom):
            imported |= {(getattr(node, "module", "") or node.names[0].name).partition(".")[0]}
    imported -= {*sys.stdlib_module_names, "tokencourse", "tokengrader", "IPython", "ipywidgets"}
    owners = packages_distributions()
    needed = {owners[name][0].lower().replace("-", "_") for name in imported}
    assert "tiktoken" in needed and needed <= set(LIGHT.split())
