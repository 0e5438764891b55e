import re
import shutil
import zipfile

import nbformat
import pytest

from support.courses import (
    BPE,
    configure,
    edit_cell,
    edit_notebook,
    hand_in,
    run,
    small_course,
    snapshot,
)
from tokencourse.errors import CourseError
from tokengrader.course import verify
from tokengrader.course.bundle import write_bundle
from tokengrader.course.release import release, stale
from tokengrader.course.template import init
from tokengrader.grading.batch import grade
from tokengrader.judge.trial import judge
from tokengrader.notebooks.draft import Draft
from tokengrader.notebooks.master import grade_id, points_of
from tokengrader.notebooks.points import ShowPoints
from tokengrader.notebooks.reading import parse_cells
from tokengrader.notebooks.rebuild import rebuild
from tokengrader.stores.folder import Course

pytestmark = pytest.mark.xdist_group("release")


@pytest.fixture(scope="module")
def released(tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("released"))
    release(course, [BPE])
    return course


@pytest.fixture
def course(released, tmp_path, monkeypatch):
    shutil.copytree(released.root, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
    return Course.open(tmp_path)


def test_check_fails_while_the_release_is_stale(course):
    edit_cell(course.master(BPE).path, "title", lambda text: text + " Fixed.")
    assert "out of date for 02-bpe" in run(
        course.root, "tokengrader", "release", "--check", expect=1
    )
    assert "Released 02-bpe" in run(course.root, "tokengrader", "release")
    assert not stale(course, [BPE])


@pytest.mark.parametrize(
    "damage",
    [
        lambda path: path.write_text("{"),
        lambda path: edit_cell(path, "merge_pair", lambda s: s.replace("### END SOLUTION", "")),
        lambda path: edit_notebook(
            path, lambda nb: nb.cells[3].metadata.update(nb.cells[1].metadata)
        ),
    ],
    ids=["not-json", "open-solution", "repeated-grade-id"],
)
def test_a_failure_leaves_the_release_as_it_was(course, damage):
    before = snapshot(course.root / "release")
    damage(course.master(BPE).path)
    with pytest.raises(CourseError, match=r"bpe\.ipynb"):
        release(course, [BPE])
    assert snapshot(course.root / "release") == before


def test_points_can_change_after_grading_but_cells_cannot_go(course):
    hand_in(course, "right", Draft(course.master(BPE)).solve())
    grade(course, BPE)
    path = course.master(BPE).path

    def raise_points(notebook):
        [cell] = [cell for cell in notebook.cells if cell.id == "merge_pair-visible"]
        cell.metadata.nbgrader.points = 5

    edit_notebook(path, raise_points)
    release(course, [BPE])
    assert (
        grade(course, BPE).results.submissions[0].state.marks.cells["merge_pair-visible"].auto == 5
    )
    before = snapshot(course.root / "release")
    edit_notebook(path, lambda nb: nb.update(cells=[c for c in nb.cells if "written" not in c.id]))
    with pytest.raises(CourseError, match="cannot be released"):
        release(course, [BPE])
    assert snapshot(course.root / "release") == before


def test_init_gives_each_course_its_own_secret_and_overwrites_nothing(tmp_path):
    first, second = (init(tmp_path / name, [BPE]) for name in ("one", "two words"))
    assert len({(course.root / "course-secret.txt").read_text() for course in (first, second)}) == 2
    assert not stale(second, [BPE]) and (second.root / "exchange").is_dir()
    before = snapshot(first.root)
    with pytest.raises(CourseError, match="not empty"):
        init(first.root)
    assert snapshot(first.root) == before


def test_wrong_places_and_names_get_the_cure(course, tmp_path_factory):
    with pytest.raises(CourseError, match="tokengrader init"):
        Course.open(tmp_path_factory.mktemp("elsewhere"))
    with pytest.raises(CourseError, match="The course has: 02-bpe"):
        grade(course, "../02")
    with pytest.raises(CourseError, match="Nobody has handed in"):
        grade(course, BPE)


def released_text(course):
    notebook = nbformat.read(course.path("release", BPE) / "bpe.ipynb", 4)
    return "\n".join(cell.source for cell in notebook.cells)


def set_points(course, name, points):
    def change(notebook):
        [cell] = [cell for cell in notebook.cells if grade_id(cell) == name]
        cell.metadata.nbgrader.points = points

    edit_notebook(course.master(BPE).path, change)


def test_students_read_the_points_of_the_metadata_by_every_route(course):
    set_points(course, "count_pairs-hidden", 2.5)
    run(course.root, "nbgrader", "generate_assignment", BPE, "--force")
    text = released_text(course)
    assert "Count the pairs (4.5 points)" in text and "count_pairs run here (2.5 points)." in text
    assert "There are 38.5 points: 28.5 for three functions and 10 for a written answer." in text
    assert "Written answer (10 points)" in text and "<!--" not in text
    assert not stale(course, [BPE])

    config = course.root / "nbgrader_config.py"
    config.write_text(re.sub(r".*ShowPoints.*", "", config.read_text()))
    assert not stale(Course.open(course.root), [BPE])


def test_a_master_that_states_its_own_points_is_released_as_it_is(course):
    before, path = released_text(course), course.master(BPE).path
    edit_notebook(path, lambda notebook: ShowPoints().preprocess(notebook, {}))
    edit_cell(path, "count_pairs-hidden", lambda s: s.replace("_pairs)", "_pairs, points=8)"))
    release(course, [BPE], verified=True)
    assert released_text(course) == before


@pytest.mark.parametrize(
    ("cell", "change", "message"),
    [
        (
            "count_pairs",
            lambda s: s.replace("+= frequency", "+= 1"),
            "(?s)solution earns 0 of 2 points in the cell count_pairs-visible.*Fix the solution",
        ),
        (
            "merge_pair-visible",
            lambda s: "assert callable(merge_pair)",
            "blank notebook earns 2 of 2 points in the cell merge_pair-visible",
        ),
        (
            "merge_pair-hidden",
            lambda s: s.replace("MERGE_PAIR", "MERGE"),
            "merge_pair-hidden.*MERGE",
        ),
    ],
    ids=["wrong-solution", "free-points", "broken-test"],
)
def test_an_assignment_that_cannot_be_graded_is_refused(course, cell, change, message):
    before = snapshot(course.root / "release")
    edit_cell(course.master(BPE).path, cell, change)
    edit_cell(course.master(BPE).path, "title", lambda text: text + " Changed.")
    with pytest.raises(CourseError, match=message):
        release(course, [BPE], verified=True)
    assert snapshot(course.root / "release") == before


def test_the_command_refuses_too_and_the_check_grades_nothing(course):
    edit_cell(course.master(BPE).path, "count_pairs", lambda s: s.replace("+= frequency", "+= 1"))
    run(course.root, "tokengrader", "release", "--check")
    assert "02-bpe was not released" in run(course.root, "tokengrader", "release", expect=1)


def test_only_a_change_of_code_is_graded_again(course, monkeypatch):
    runs, path = [], course.master(BPE).path
    monkeypatch.setattr(verify, "judge", lambda *args: runs.append(args) or judge(*args))
    release(course, [BPE], verified=True)
    edit_cell(path, "title", lambda text: text + " Changed.")
    release(course, [BPE], verified=True)
    assert len(runs) == 2
    edit_cell(path, "count_pairs", lambda s: s.replace("dict(counts)", "counts"))
    release(course, [BPE], verified=True)
    assert len(runs) == 4


def test_cell_ids_may_be_random_as_in_the_create_assignment_panel(course):
    def scramble(notebook):
        for number, cell in enumerate(notebook.cells):
            cell.id = f"{number:08x}"

    edit_notebook(course.master(BPE).path, scramble)
    release(course, [BPE], verified=True)
    assert "Count the pairs (10 points)" in released_text(course)
    assert "counts[pair]" in Draft(course.master(BPE)).solve().cell("count_pairs").source


def test_every_extra_file_that_students_get_is_listed(course):
    (course.path("source", BPE) / "data").mkdir()
    for name in ("notes-for-markers.txt", "data/words.csv"):
        (course.path("source", BPE) / name).write_text("Text.")
    listed = "these files:\n  02-bpe/data/words.csv\n  02-bpe/notes-for-markers.txt\nIf students"
    for command in (["release"], ["release", "--check"], ["bundle"]):
        assert listed in run(course.root, "tokengrader", *command)


def test_a_deleted_exercise_that_later_cells_use_is_refused(course):
    def delete(notebook):
        notebook.cells = [cell for cell in notebook.cells if "encode_word" not in cell.id]

    (course.root / "gradebook.db").unlink()
    before = snapshot(course.root / "release")
    edit_notebook(course.master(BPE).path, delete)
    with pytest.raises(CourseError, match=r"NameError:\nCell .*`tokens = .* uses encode_word"):
        release(course, [BPE], verified=True)
    assert snapshot(course.root / "release") == before


def set_rules(course, **rules):
    return configure(course.root, f"c.Policy.exercises = { {BPE: rules} }")


def test_students_read_the_points_that_will_count(course):
    course = set_rules(course, count_pairs="drop", merge_pair="full", encode_word=21)
    assert stale(course, [BPE])
    release(course, [BPE])
    text = released_text(course)
    for shown in [
        "There are 41 points: 31 for two functions and 10 for a written answer.",
        "Count the pairs (0 points, not counted)",
        "Merge a pair (10 points, given to everybody)",
        "Encode a word (21 points)",
        "encode_word run here (18 points).",
    ]:
        assert shown in text
    run(course.root, "nbgrader", "generate_assignment", BPE, "--force")
    assert released_text(course) == text

    notebook = nbformat.read(course.path("release", BPE) / "bpe.ipynb", 4)
    assert sum(map(points_of, notebook.cells)) == 44
    with course.gradebook() as gradebook:
        assert gradebook.find_assignment(BPE).max_score == 44
    (course.root / "source/.released-text").unlink()
    shutil.rmtree(course.root / "release")
    for labels in (True, False):
        for cell in [] if labels else notebook.cells:
            cell.metadata = {}
        rebuilt, flags = rebuild(
            parse_cells(nbformat.writes(notebook).encode()), course.master(BPE)
        )
        assert not flags and len(rebuilt.cells) == len(notebook.cells)


def test_a_bundle_follows_the_policy_without_a_new_release(course):
    path = course.root / "students.zip"
    for rules, shown in [
        ({"encode_word": 20}, "Encode a word (20 points)"),
        ({"written-evidence": 0}, "There are 34 points: 34 for three functions."),
        ({}, "Encode a word (14 points)"),
    ]:
        write_bundle(set_rules(course, **rules), [BPE], path)
        with zipfile.ZipFile(path) as bundle:
            assert shown in bundle.read(f"tokencourse/release/{BPE}/bpe.ipynb").decode()
    with pytest.raises(CourseError, match="'encode' is not an exercise"):
        write_bundle(set_rules(course, encode=20), [BPE], path)
    edit_cell(course.master(BPE).path, "title", lambda text: text + " Changed.")
    with pytest.raises(CourseError, match="out of date"):
        write_bundle(set_rules(course, encode_word=20), [BPE], path)


def test_the_policy_changes_points_that_a_master_states_itself(course):
    edit_notebook(course.master(BPE).path, lambda notebook: ShowPoints().preprocess(notebook, {}))
    release(set_rules(course, encode_word=20), [BPE])
    assert "Encode a word (20 points)" in released_text(course)
    assert "There are 50 points: 40 for" in released_text(course)


@pytest.mark.parametrize("route", ["none", "tokengrader", "nbgrader"])
def test_no_earlier_release_is_taken_for_the_students_writing(course, route):
    path, copies = course.master(BPE).path, []
    (course.root / "source/.released-text").unlink()  # as in a course that had no record
    if route == "nbgrader":
        run(course.root, "nbgrader", "generate_assignment", BPE, "--force")
    for wording in ("Say in your own words what went wrong.", "Give two figures from your plot."):
        copies.append((course.path("release", BPE) / path.name).read_bytes())
        edit_cell(path, "written-text", lambda _, wording=wording: wording)
        if route == "tokengrader":
            release(course, [BPE])
        elif route == "nbgrader":
            run(course.root, "nbgrader", "generate_assignment", BPE, "--force")
    edit_notebook(path, lambda notebook: notebook.cells.pop(0))
    for copy in copies:
        rebuilt, flags = rebuild(parse_cells(copy), course.master(BPE))
        assert not flags and len(rebuilt.cells) == len(course.master(BPE).notebook.cells)
