"""Marking pages out, marks in, and the feedback as a zip."""

import csv
import shutil
from contextlib import chdir
from pathlib import Path
from zipfile import ZipFile

import pytest

from support.courses import BPE, mark, small_course, snapshot
from support.marking import WRITTEN, answering, page_data, stored, tokengrader
from tokengrader.course.release import release
from tokengrader.marking.export import figure_cells, question_of
from tokengrader.notebooks.master import Role
from tokengrader.stores.folder import Course
from tokengrader.stores.history import TABLE
from tokengrader_tests.lms.classes import collect_and_grade

pytestmark = pytest.mark.xdist_group("marks")
TEAM, LATE, MOODLE, MAILED = "team_1-4321", "late-4322", "two_words-9", "mailed"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("graded"))
    release(course, [BPE])
    canvas = {"team_1_4321_901_bpe.ipynb": "A", "late_LATE_4322_902_bpe.ipynb": "B"}
    moodle = {"two_words 9_77_assignsubmission_file/bpe.ipynb": "C"}
    for files in [canvas, moodle, {"mailed.ipynb": "D"}]:
        collect_and_grade(course, {name: answering(course, text) for name, text in files.items()})
    return course


@pytest.fixture
def course(graded, tmp_path):
    shutil.copytree(graded.root, tmp_path / "course")
    with chdir(tmp_path / "course"):
        yield Course.open(tmp_path / "course")


def export(folder="pages", *options):
    tokengrader("marks", "export", BPE, "-o", folder, *options)
    return {a["text"]: a for page in Path(folder).iterdir() for a in page_data(page)["answers"]}


def keys(*arguments):
    return {text: answer["key"] for text, answer in export(*arguments).items()}


def sheet(name, *rows, encoding="utf-8", delimiter=","):
    with Path(name).open("w", newline="", encoding=encoding) as file:
        csv.writer(file, delimiter=delimiter).writerows([("Comment", "Mark", "Key"), *rows])
    return name


def test_pages_share_out_what_waits_and_name_nobody(course):
    mark(course, MAILED, 3)
    assert sorted(export("pages", "--split", 2)) == ["A", "B", "C"]
    assert sorted(len(page_data(page)["answers"]) for page in Path("pages").iterdir()) == [1, 2]
    before = snapshot("pages")
    assert not [s for s in (TEAM, LATE, MOODLE) if s.encode() in b"".join(before.values())]
    assert "may be in use" in tokengrader("marks", "export", BPE, "-o", "pages", expect=1)
    assert snapshot("pages") == before
    assert export("all", "--all")["D"]["mark"] == 3


@pytest.mark.parametrize("encoding", ["utf-8-sig", "cp1252", "utf-16"])
def test_a_resaved_file_is_stored_once(course, encoding):
    row = ("'=1;'-2 é\r\n\r\n'- more", "7,5", keys()["A"])
    sheet("a.csv", row, encoding=encoding, delimiter=";")
    assert "1 stored" in tokengrader("marks", "import", "a.csv")
    assert "0 stored, 1 already there" in tokengrader("marks", "import", "a.csv")
    assert stored(course) == {TEAM: (7.5, "=1;-2 é\n\n- more")}


@pytest.mark.parametrize("files", [("a.csv", "b.csv"), ("b.csv", "a.csv")])
def test_conflicts_are_skipped_in_either_order(course, files):
    key = keys()
    mark(course, MOODLE, 2)
    sheet("a.csv", ("", 5, key["A"]), ("one", 5, key["B"]), ("", 3, key["C"]), ("", 9, key["D"]))
    sheet("b.csv", ("", 6, key["A"]), ("two", 5, key["B"]), ("", 9, key["D"]))
    output = tokengrader("marks", "import", *files, expect=1)
    assert "1 stored, 1 already there, 5 skipped" in output
    assert stored(course) == {MOODLE: (2, ""), MAILED: (9, "")}


def test_bad_lines_are_skipped_and_a_comment_is_never_lost(course):
    key = keys()
    mark(course, TEAM, None, comment="Look again.")
    mark(course, LATE, None, comment="Look again.")
    bad = [("", text, key["C"]) for text in ["11", "-1", "nan", "7-May"]]
    bad += [("", "1 5", key["C"]), ("#NAME?", 1, key["C"]), ("", 1, "k1"), ("x", 1, key["B"])]
    sheet("a.csv", *bad, ("Look again. Fine.", 4, key["A"]))
    assert "1 stored, 0 already there, 8 skipped" in tokengrader(
        "marks", "import", "a.csv", expect=1
    )
    assert stored(course) == {TEAM: (4, "Look again. Fine."), LATE: (None, "Look again.")}


@pytest.mark.parametrize(("written", "value"), [("2.125", 2.125), (".5", 0.5), ("2,125", 2.125)])
def test_a_mark_is_read_as_people_write_it(course, written, value):
    tokengrader("marks", "import", sheet("a.csv", ("", written, keys()["A"])))
    assert stored(course) == {TEAM: (value, "")}


def test_a_line_above_the_titles_or_a_huge_file_stops_the_import(course):
    key = keys()
    Path("a.csv").write_text(f"{key['A']},5,\nkey,mark,comment\n{key['B']},6,\n")
    assert "Line 1 of a.csv looks like data" in tokengrader("marks", "import", "a.csv", expect=1)
    with Path("huge.csv").open("wb") as huge:
        huge.truncate(2 * 10**9)
    assert "limit of 20 MB" in tokengrader("marks", "import", "huge.csv", expect=1)
    assert stored(course) == {}


def test_a_mark_that_is_changed_later_is_not_shown_beside_the_old_ticks(course):
    ticks = "* **Met** (2): one thing\n* **Met** (8): another\n\nWhy is 2*3*4 *so* large?"
    for score, has_ticks in [(10, True), (7.5, False)]:
        mark(course, MAILED, score, comment=ticks)
        tokengrader("feedback", BPE, "-o", "out.zip")
        page = (course.path("feedback", BPE, MAILED) / "bpe.html").read_text("utf-8")
        assert ("Met" in page) == has_ticks and "Why is 2*3*4 <em>so</em> large?" in page


def test_a_key_survives_a_regrade_but_not_a_new_answer(course):
    key = keys()
    mark(course, TEAM, 6, comment="Why?")
    same = answering(course, "B").add("x = 1", after="example")
    files = {"team_1_4321_903_b.ipynb": answering(course, "E"), "late_4322_904_b.ipynb": same}
    collect_and_grade(course, files)
    sheet("a.csv", ("", 6, key["A"]), ("", 5, key["B"]))
    assert "changed" in tokengrader("marks", "import", "a.csv", expect=1)
    assert stored(course) == {LATE: (5, "")}
    assert export("again")["E"]["earlier"] == [["6 of 10", "Why?", "A"]]


def test_work_with_no_history_can_be_marked(course):
    key = keys()
    with course.gradebook() as gradebook:
        gradebook.db.execute(TABLE.delete())
        gradebook.db.commit()
    assert keys("again") == key
    tokengrader("marks", "import", sheet("a.csv", ("Good.", 8, key["A"])))
    assert stored(course) == {TEAM: (8, "Good.")}


def test_every_question_has_its_marking_points_and_figures():
    course = Course.open(Path(__file__).parents[3])
    masters = [course.master(name) for name in course.assignments()]
    for master, cell in [(m, cell) for m in masters for cell in m.cells(Role.WRITTEN)]:
        question = question_of(master, cell)
        assert sum(worth for worth, _ in question["points"]) == question["maximum"]
        assert "words" in question["prompt"] and figure_cells(master, cell)
    bpe = course.master(BPE)
    [cell] = [cell for cell in bpe.notebook.cells if cell.id == WRITTEN]
    assert [cell.id for cell in figure_cells(bpe, cell)][-2:] == ["curve", "disagreements"]


@pytest.mark.parametrize(
    ("lms", "names"),
    [
        ("canvas", ["team-1_4321_901_feedback.ipynb"]),
        ("moodle", [f"two-words-9_77_assignsubmission_file/{BPE}-feedback.html"]),
        ("plain", [f"{student}/{BPE}-feedback.html" for student in (MAILED, TEAM, MOODLE)]),
    ],
)
def test_feedback_is_fresh_and_named_for_the_lms(course, lms, names):
    for comment in ["First thoughts.", "Second thoughts."]:
        for student in (TEAM, MOODLE, MAILED):
            mark(course, student, 8, comment=comment)
        output = tokengrader("feedback", BPE, "--to", lms, "-o", "out.zip")
    assert LATE in output and (MAILED in output) == (lms != "plain")
    with ZipFile("out.zip") as archive:
        assert archive.namelist() == names
        assert b"Second thoughts." in archive.read(names[0])


def test_feedback_spares_other_files_and_writes_no_empty_zip(course):
    before = Path("download.zip").read_bytes()
    assert "not a feedback zip" in tokengrader("feedback", BPE, "-o", "download.zip", expect=1)
    assert "every student is left out" in tokengrader("feedback", BPE, "-o", "out.zip", expect=1)
    assert Path("download.zip").read_bytes() == before and not Path("out.zip").exists()
