"""Every lesson runs clean, and its committed outputs are what its code gives today."""

import base64
import copy
import io
import json
import re

import nbformat
import numpy as np
from nbclient import NotebookClient
from PIL import Image

from support.chapters import CHAPTERS, COURSE, ROOT, every_chapter, exercise_names
from tokencourse.data import MANIFEST, fetch
from tokengrader.notebooks.names import functions_in

LESSONS = ROOT / "course" / "lessons"


def read_lesson(chapter):
    return nbformat.read(LESSONS / f"{chapter}.ipynb", 4)


def code_cells(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


def test_each_assignment_has_a_lesson():
    assert sorted(path.stem for path in LESSONS.glob("[0-9][0-9]-*.ipynb"))[1:] == CHAPTERS


@every_chapter
def test_shape(chapter):
    cells = read_lesson(chapter).cells
    prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
    assert prose.startswith(f"# {int(chapter[:2])}. ")
    headings = re.findall(r"^## (.*)", prose, re.MULTILINE)
    assert headings[-4:] == ["Summary", "Check yourself", "Drills", "Further reading"]
    assert 3 <= prose.partition("## Check yourself")[2].count("<details>") <= 4
    assert f"(../../work/{chapter}/{COURSE.master(chapter).path.name})" in prose
    outputs = [
        output for cell in cells if cell.id != "drills" for output in cell.get("outputs", [])
    ]
    assert sum("text/html" in output.get("data", {}) for output in outputs) >= 3
    [drills] = [
        len(json.dumps(cell, ensure_ascii=False).encode()) for cell in cells if cell.id == "drills"
    ]
    assert drills < 70_000 and (LESSONS / f"{chapter}.ipynb").stat().st_size - drills < 500_000


@every_chapter
def test_needs_no_staff_code_and_defines_no_exercise(chapter):
    sources = [cell.source for cell in code_cells(read_lesson(chapter))]
    assert not any("tokengrader" in source for source in sources)
    defined = {name for source in sources for name in functions_in(source)}
    assert not defined & set(exercise_names(chapter))


@every_chapter
def test_runs_clean_and_gives_its_committed_outputs(chapter, tmp_path):
    for item in MANIFEST.values():  # now, so that no progress bar is among the outputs
        # A later lesson may have an optional cell that uses what an earlier one fetched.
        if not item.on_request or (item.lesson and item.lesson <= chapter):
            fetch(item.name)
    committed = read_lesson(chapter)
    fresh = copy.deepcopy(committed)
    resources = {"metadata": {"path": str(tmp_path)}}
    NotebookClient(fresh, coalesce_streams=True, resources=resources).execute()
    for old, new in zip(code_cells(committed), code_cells(fresh), strict=True):
        assert not any(output.get("name") == "stderr" for output in new.outputs), new.outputs
        assert_same_outputs(old, new)


def assert_same_outputs(old, new):
    """A cell tagged `varies` shows a timing, or figures that change with a library's version."""
    varies = "varies" in old.metadata.get("tags", [])
    advice = f"cell {old.id}: run the lesson again and save it"
    assert texts(old, varies) == texts(new, varies), advice
    if not varies:
        for before, after in zip(pictures(old), pictures(new), strict=True):
            assert np.abs(before - after).max() < 24, advice


def texts(cell, varies):
    found = [out.get("text") or out.get("data", {}).get("text/plain", "") for out in cell.outputs]
    return [re.sub(r"[-+\d\s.,]+", "#", text) if varies else text for text in found]


def pictures(cell):
    """Blurred, so that another machine's anti-aliasing makes no difference."""
    for output in cell.outputs:
        if png := output.get("data", {}).get("image/png"):
            image = Image.open(io.BytesIO(base64.b64decode(png))).convert("L")
            yield np.asarray(image.resize((48, 32), Image.Resampling.BOX), dtype=int)
