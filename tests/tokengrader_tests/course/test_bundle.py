import inspect
import re
import shutil
import string
import zipfile

import nbformat
import pytest

from support.chapters import CHAPTERS, COURSE
from support.courses import BPE, copy_course, edit_cell, edit_notebook, snapshot
from tokencourse import workspace
from tokencourse.errors import CourseError
from tokencourse.workspace import CONTENTS
from tokengrader.course.bundle import write_bundle
from tokengrader.course.leaks import SHORTEST, find_leak
from tokengrader.course.release import release
from tokengrader.notebooks.draft import Draft
from tokengrader.reference import bpe

SECRET = "0123456789abcdef"


@pytest.fixture
def course(tmp_path):
    course = copy_course(tmp_path, [BPE])
    (tmp_path / "course-secret.txt").write_text(SECRET)
    release(course, [BPE])
    return course


def test_the_whole_course_gives_nothing_away(tmp_path):
    write_bundle(COURSE, CHAPTERS, tmp_path / "all.zip")
    names = zipfile.ZipFile(tmp_path / "all.zip").namelist()
    released = [name for name in names if name.startswith("tokencourse/release/")]
    assert sum(name.endswith("/practice.json") for name in released) == len(CHAPTERS)
    assert len(released) == 2 * len(CHAPTERS)
    assert not [name for name in names if re.search("tokengrader|source/|pycache|secret", name)]


def test_chosen_chapters_come_alone_and_the_same_each_time(course):
    path = course.root / "students.zip"
    write_bundle(course, [BPE], path)
    first = path.read_bytes()
    write_bundle(course, [BPE], path)
    assert path.read_bytes() == first
    home = unpack(path, course.root / "student")
    lessons = {path.name for path in (home / "course/lessons").iterdir()}
    contents = (home / CONTENTS).read_text("utf-8")
    # Lesson 2 says what to read first in lesson 1.
    assert lessons == {"00-contents.ipynb", "01-text.ipynb", "02-bpe.ipynb", "play.ipynb"}
    assert [path.name for path in (home / "release").iterdir()] == [BPE]
    assert (home / "course/lessons/../../book/glossary.md").is_file()
    assert set(re.findall(r"\]\(([\w-]+\.ipynb)\)", contents)) < lessons
    assert "tokengrader" not in contents
    assert "the tokencourse authors" in (home / "LICENSE").read_text()


def unpack(bundle, folder):
    """Unpack a bundle, and do what `tokencourse lab` does before it starts JupyterLab."""
    shutil.unpack_archive(bundle, folder)
    home = workspace.course_folder(folder / "tokencourse")
    list(workspace.copy_lessons(home))
    assert workspace.prepare_contents(home) == CONTENTS
    return home


def cell_ids(path):
    return [cell.id for cell in nbformat.read(path, 4).cells]


@pytest.fixture(scope="module")
def weeks(tmp_path_factory):
    folder = tmp_path_factory.mktemp("weeks")
    write_bundle(COURSE, ["01-text"], folder / "1.zip")
    write_bundle(COURSE, ["01-text", BPE], folder / "1-2.zip")
    write_bundle(COURSE, [BPE], folder / "2.zip")
    return folder


def as_first_released(home):
    """Version 0.1.0 unpacked straight into course/lessons/, and kept no record of those copies."""
    shutil.rmtree(home / "course/originals")
    shutil.rmtree(home / "work")
    edit_notebook(home / CONTENTS, lambda page: [cell.metadata.clear() for cell in page.cells])


@pytest.mark.parametrize("week_2", ["2.zip", "1-2.zip"])
@pytest.mark.parametrize("old_layout", [False, True])
@pytest.mark.xdist_group("weeks")
def test_a_later_bundle_loses_no_note_and_no_entry(weeks, tmp_path, week_2, old_layout):
    home = unpack(weeks / "1.zip", tmp_path)
    if old_layout:
        as_first_released(home)
    note = nbformat.v4.new_markdown_cell("My note", id="note")
    for path in (home / "course/lessons").iterdir():
        edit_notebook(path, lambda notebook: notebook.cells.insert(2, note))
    edit_cell(home / CONTENTS, "how", lambda text: text + " Ask on Monday.")
    before = snapshot(home / "course/lessons")
    unpack(weeks / week_2, tmp_path)
    after = snapshot(home / "course/lessons")
    changed = {name.name for name in after if after[name] != before.get(name)}
    assert changed == {"00-contents.ipynb", "02-bpe.ipynb"}
    assert cell_ids(home / CONTENTS) == ["title", "01-text", "note", BPE, "paths", "how"]
    assert "Ask on Monday." in (home / CONTENTS).read_text("utf-8")


@pytest.mark.xdist_group("weeks")
def test_two_bundles_unpacked_before_the_first_lab(weeks, tmp_path):
    shutil.unpack_archive(weeks / "2.zip", tmp_path)
    home = unpack(weeks / "1.zip", tmp_path)
    assert cell_ids(home / CONTENTS) == ["title", "01-text", BPE, "paths", "how"]


def test_an_instructors_own_cells_arrive_whatever_their_ids(course):
    ids = ["42f0c1d2-7b1e-4c55-9d0a-3e8f6a1b2c4d", "07ab34cd", "12345678"]
    cells = [nbformat.v4.new_markdown_cell("Due on Monday", id=name) for name in ids]
    edit_notebook(course.root / CONTENTS, lambda page: page.cells.extend(cells))
    write_bundle(course, [BPE], course.root / "students.zip")
    home = unpack(course.root / "students.zip", course.root / "student")
    assert cell_ids(home / CONTENTS)[-3:] == ids

    edit_cell(course.root / CONTENTS, ids[0], lambda text: "Due on Friday")
    write_bundle(course, [BPE], course.root / "students.zip")
    unpack(course.root / "students.zip", course.root / "student")
    assert nbformat.read(home / CONTENTS, 4).cells[-3].source == "Due on Friday"


def into_lesson(course, text):
    cell = nbformat.v4.new_code_cell(text)
    edit_notebook(course.root / "course/lessons/02-bpe.ipynb", lambda nb: nb.cells.append(cell))


def answer(course, name):
    return Draft(course.master(BPE)).solve().cell(name).source


def misspell_marker(course):
    edit_cell(
        course.master(BPE).path, "decode-hidden", lambda s: s.replace("HIDDEN TESTS", "TESTS")
    )
    release(course, [BPE])


LEAKS = {
    "the solution of merge_pair": lambda c: into_lesson(c, answer(c, "merge_pair")),
    "the model answer": lambda c: into_lesson(c, answer(c, "written-evidence")),
    "the course secret": lambda c: into_lesson(c, f"# {SECRET}"),
    "from tokengrader": misspell_marker,
    "BEGIN SOLUTION": lambda c: shutil.copy(c.master(BPE).path, c.path("release", BPE) / "old.txt"),
    "tokengrader's bpe.py": lambda c: shutil.copy(inspect.getfile(bpe), c.path("release", BPE)),
    "is out of date": lambda c: edit_cell(c.master(BPE).path, "title", lambda text: text + "!"),
}


@pytest.mark.parametrize("cause", LEAKS)
def test_refused(course, cause):
    LEAKS[cause](course)
    with pytest.raises(CourseError, match=cause):
        write_bundle(course, [BPE], course.root / "students.zip")
    assert not (course.root / "students.zip").exists()


def test_another_file_is_not_overwritten(course):
    with zipfile.ZipFile(course.root / "submissions.zip", "w") as download:
        download.writestr("work.ipynb", "{}")
    with pytest.raises(CourseError, match="not a bundle"):
        write_bundle(course, [BPE], course.root / "submissions.zip")


def test_the_shortest_leak_is_found_wherever_it_starts(tmp_path):
    course = copy_course(tmp_path, [BPE])
    secret = string.ascii_letters[:SHORTEST]
    (tmp_path / "course-secret.txt").write_text(secret)
    for start in range(SHORTEST + 1):
        files = {"notes.txt": f"{'.' * start}{secret}...".encode()}
        assert "holds the course secret" in find_leak(files, course, [BPE]), start
    assert not find_leak({"notes.txt": secret[:-1].encode()}, course, [BPE])
