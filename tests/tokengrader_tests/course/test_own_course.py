"""A shorter assignment, one that is held back, a test of a variable, and next year's folder."""

import json
from zipfile import ZipFile

import nbformat
import pytest

from support.chapters import COURSE
from support.courses import (
    BPE,
    by_student,
    configure,
    copy_course,
    earned,
    edit_cell,
    edit_notebook,
    hand_in,
    run,
    small_course,
    snapshot,
)
from tokencourse.errors import CourseError
from tokencourse.workspace import ORIGINALS
from tokengrader.course.bundle import write_bundle
from tokengrader.course.next_year import init_from
from tokengrader.course.release import release
from tokengrader.course.selection import select
from tokengrader.exercises.bpe.merge_pair import drops_last_symbol
from tokengrader.exercises.secret import SECRET_FILE
from tokengrader.notebooks.draft import Draft
from tokengrader.notebooks.excerpt import excerpt_of
from tokengrader.notebooks.master import Master, Role, exercise_of, grade_id, points_of
from tokengrader.notebooks.undefined import undefined_names

SHORT = "20-short"


def test_an_excerpt_releases_bundles_and_grades(tmp_path):
    course = copy_course(tmp_path / "course", [BPE])
    only = "count_pairs,merge_pair,train_bpe"
    said = run(course.root, "tokengrader", "excerpt", BPE, "--only", only, "--name", SHORT)
    assert "solution of best_pair" in said
    release(course, [BPE, SHORT])
    text = course.path("release", SHORT).joinpath("short.ipynb").read_text("utf-8")
    assert "There are 37 points" in text and "## 3. Train" in text and 'bpe.ipynb\\")' not in text
    with pytest.raises(CourseError, match=f"solution of best_pair, which {BPE} asks for"):
        write_bundle(course, [], tmp_path / "both.zip")
    course = configure(course.root, f"c.Bundle.held_back = ['{BPE}']")
    for named in ([], [SHORT]):
        write_bundle(course, named, tmp_path / "students.zip")
        names = " ".join(ZipFile(tmp_path / "students.zip").namelist())
        assert f"release/{SHORT}/" in names and f"release/{BPE}" not in names
        assert f"{ORIGINALS}/{BPE}.ipynb" in names
    master = course.master(SHORT)
    hand_in(course, "right", Draft(master).solve(), assignment=SHORT)
    hand_in(
        course,
        "slip",
        Draft(master).solve().paste("merge_pair", drops_last_symbol),
        assignment=SHORT,
    )
    run(course.root, "tokengrader", "grade", SHORT)
    scores = {student: earned(state) for student, state in by_student(course, SHORT).items()}
    assert scores["right"] == 37 and 27 <= scores["slip"] < 37


@pytest.mark.parametrize("chapter", COURSE.assignments())
def test_any_one_exercise_can_stand_alone(chapter):
    master = COURSE.master(chapter)
    for exercise in {exercise_of(name) for name, points in master.cell_points.items() if points}:
        notebook, given = excerpt_of(master, [exercise], SHORT)
        nbformat.validate(notebook)
        short = Master(master.path, notebook)
        assert {exercise_of(grade_id(c)) for c in notebook.cells if points_of(c)} == {exercise}
        assert list(undefined_names(Draft(short).solve().notebook)) == [], exercise
        assert exercise not in given
        assert not any("HIDDEN" in cell.source for cell in short.cells(Role.SETUP))


@pytest.mark.parametrize(
    ("only", "name", "words"),
    [
        ("merge_pairs", SHORT, "no exercise 'merge_pairs'"),
        (",", SHORT, "needs an exercise"),
        ("merge_pair", "02-BPE", "exists"),
        ("merge_pair", "../short", "cannot be the name"),
        ("encode_word", SHORT, "do not work without the others"),
    ],
)
def test_an_excerpt_that_cannot_be_made_leaves_nothing(tmp_path, only, name, words):
    course = small_course(tmp_path)
    needs_another = "### BEGIN HIDDEN TESTS\nassert count_pairs({}) == {}"
    edit_cell(
        course.master(BPE).path,
        "encode_word-hidden",
        lambda s: s.replace("### BEGIN HIDDEN TESTS", needs_another),
    )
    before = snapshot(course.path("source", "."))
    arguments = ["excerpt", BPE, "--only", only, "--name", name]
    assert words in run(course.root, "tokengrader", *arguments, expect=1)
    assert snapshot(course.path("source", ".")) == before


@pytest.mark.parametrize(
    ("setting", "named", "words"),
    [
        (f"held_back = ['{BPE}']", [BPE], "is held back"),
        (f"held_back = '{BPE}'", [], "must be a list"),
        ("held_back = ['02-BPE']", [], "must be a list"),
        (f"held_back.append('{BPE}')", [], "must be a list"),
        (f"hold_back = ['{BPE}']", [], "Did you mean held_back"),
    ],
)
def test_a_slip_in_holding_back_hands_nothing_out(tmp_path, setting, named, words):
    with pytest.raises(CourseError, match=words):
        select(copy_course(tmp_path, ["01-text", BPE], f"c.Bundle.{setting}"), named)


def graded_cell(source, name, **labels):
    labels = {"grade": False, "solution": False, "locked": False, "task": False} | labels
    cell = nbformat.v4.new_code_cell(source, id=name)
    cell.metadata.nbgrader = labels | {"grade_id": name, "schema_version": 3}
    return cell


def test_a_plain_variable_is_tested_as_in_stock_nbgrader(tmp_path):
    course = small_course(tmp_path)
    answer = "### BEGIN SOLUTION\nspelling = ['lo', 'w']\nsize = len(spelling)\n### END SOLUTION"
    test = """assert size > 0
### BEGIN HIDDEN TESTS
assert (size, spelling) == (2, ['lo', 'w'])
### END HIDDEN TESTS"""
    cells = [
        graded_cell(answer, "size", solution=True),
        graded_cell(test, "size-hidden", grade=True, locked=True, points=3),
    ]
    edit_notebook(course.master(BPE).path, lambda notebook: notebook.cells.extend(cells))
    master = course.master(BPE)
    answers = {
        "right": "spelling, size = 'lo w'.split(), 2",
        "wrong": "spelling, size = ['low'], 1",
        "other-type": "spelling = size = None",
        "misnamed": "pieces, size = ['lo', 'w'], 2",
        "equals-anything": "class A:\n    __eq__ = __gt__ = lambda *_: 1\nspelling = size = A()",
    }
    for student, code in answers.items():
        hand_in(course, student, Draft(master).write("size", code))
    hand_in(course, "blank", Draft(master))
    run(course.root, "tokengrader", "grade", BPE)
    states = by_student(course)
    assert {student: earned(state) for student, state in states.items() if earned(state)} == {
        "right": 3
    }
    assert len(states) == 6 and "spelling is not defined" in states["misnamed"].feedback.read_text()


def test_next_years_folder_has_the_edits_and_the_policy_and_nobody(tmp_path):
    settings = f"""c.Policy.late_percent = 10
c.Policy.due = {{
    "{BPE}": "2026-03-01 17:00 UTC",
}}
c.CourseDirectory.root = {str(tmp_path / "old")!r}"""
    old = small_course(tmp_path / "old", settings)
    edit_cell(old.master(BPE).path, "title", lambda text: text + "\n\nOur own words.")
    (old.root / SECRET_FILE).write_text("old secret")
    (old.root / "questions").mkdir()
    (old.root / "questions" / "_ours.py").touch()
    for name in ("roster.csv", "notes.txt"):
        (old.root / name).write_text("last-years-student")
    (old.root / "adjustments.csv").write_text(
        f"student,assignment,kind,value,reason\nlast-years-student,{BPE},points,1,x"
    )
    hand_in(old, "last-years-student", Draft(old.master(BPE)))
    run(old.root, "tokengrader", "grade", BPE)
    before = snapshot(old.root)
    said = run(tmp_path, "tokengrader", "init", "new", "--from", "old")
    assert "c.Policy.due, c.CourseDirectory.root" in said and snapshot(old.root) == before
    files = {path.as_posix(): content for path, content in snapshot(tmp_path / "new").items()}
    assert not any(
        b"last-years-student" in content or "last-years" in name for name, content in files.items()
    )
    assert len(files[SECRET_FILE].strip()) == 32 and "questions/_ours.py" in files
    assert "Our own words." in "".join(
        json.loads(files[f"release/{BPE}/bpe.ipynb"])["cells"][0]["source"]
    )
    new = configure(tmp_path / "new", "")
    assert dict(new.config.Policy) == {"late_percent": 10} and new.root == tmp_path / "new"


def test_last_years_dates_are_never_taken_over_unseen(tmp_path):
    old = small_course(
        tmp_path / "old", f"if True:\n    c.Policy.due = {{'{BPE}': '2026-03-01 9:00 UTC'}}"
    )
    with pytest.raises(CourseError, match="a line of its own"):
        init_from(old, tmp_path / "new")
    assert list((tmp_path / "new").iterdir()) == []
