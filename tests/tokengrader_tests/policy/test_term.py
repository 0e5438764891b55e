"""A term of two assignments. Every expected figure is worked out by hand, beside it."""

import csv
import shutil
from contextlib import chdir
from datetime import datetime, timedelta

import pytest
from typer.testing import CliRunner

from support.courses import BPE, configure, mark, run, small_course, snapshot, text_of
from support.marking import page_data
from tokencourse.errors import CourseError
from tokengrader.cli import app
from tokengrader.course.release import register
from tokengrader.feedback.page import personal_page
from tokengrader.grading import job
from tokengrader.notebooks.draft import Draft
from tokengrader.results.assignments import read_results
from tokengrader.stores.folder import Course
from tokengrader_tests.lms.downloads import blackboard, moodle, write_zip

pytestmark = pytest.mark.xdist_group("term")

# Both have count_pairs (10), merge_pair (10), encode_word (14) and a written answer (10).
# SECOND is due first, on the day before London's clocks go forward.
SECOND = "03-again"
POLICY = f"""
c.Policy.due = {{"{SECOND}": "2025-03-29 17:00 Europe/London", "{BPE}": "2025-04-10 17:00 +05:30"}}
c.Policy.late_percent = 10
c.Policy.grace_minutes = 15
c.Policy.free_days = 1
c.Policy.weights = {{"{SECOND}": 1, "{BPE}": 3}}
c.Policy.exercises = {{"{SECOND}": {{"written-evidence": "drop", "count_pairs": 16}}}}
"""
ROSTER = f"""Student,ID,SIS Login ID,{BPE} (6)
Points Possible,,,44
"Late, Twice",1,late,
"Grace, Within",2,grace,
"Extended, Once",3,extended,
"Absent, Always",4,absent,
"""
HEADER = "student,assignment,kind,value,reason\n"
ADJUSTMENTS = f"""{HEADER}Twice Late,{BPE},days late,2,Canvas shows two days
extended,{SECOND},extension,1,Travel
1,{BPE},points,1.5,Found a <typo>
4,{BPE},excused,,Illness
"""


def tokengrader(course, command):
    with chdir(course.root):
        return CliRunner().invoke(app, command, catch_exceptions=False).output


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("term"), POLICY)
    shutil.copytree(course.path("source", BPE), course.path("source", SECOND))
    (course.root / "roster.csv").write_text(ROSTER)
    (course.root / "adjustments.csv").write_text(ADJUSTMENTS)
    solved, part = Draft(course.master(BPE)).solve(), Draft(course.master(BPE)).solve("count_pairs")
    downloads = {
        BPE: {"latetwice_LATE_1_11_bpe.ipynb": solved, "gracewithin_2_12_bpe.ipynb": solved},
        SECOND: {
            blackboard("late", "2025-03-30-17-30-00"): solved,  # 23.5 hours, but a second day
            blackboard("grace", "2025-03-29-17-05-00"): part,
            blackboard("extended", "2025-03-30-17-00-00"): part,
        },
    }
    for assignment, files in downloads.items():
        write_zip(course.root / "in.zip", {name: bytes(work) for name, work in files.items()})
        tokengrader(course, f"collect {assignment} in.zip --timezone Europe/London")
        with chdir(course.root):
            register(course, course.master(assignment))
            for student in course.students(assignment):
                job.autograde(course, assignment, student)
    mark(course, "latetwice-1", 8)
    return course


@pytest.fixture
def course(graded, tmp_path):
    shutil.copytree(graded.root, tmp_path / "course")
    return Course.open(tmp_path / "course")


def term(course, options=""):
    tokengrader(course, f"export --all -o term.csv {options}")
    rows = csv.DictReader((course.root / "term.csv").read_text("utf-8-sig").splitlines())
    return {row["name"]: (row[SECOND], row[BPE], row["total_percent"]) for row in rows}


def test_a_term_from_download_to_total(course):
    assert term(course) == {
        # 40 less one day of 4, the other being free. 34 + 8 less two days of 4.4, plus 1.5.
        "Late, Twice": ("36", "34.7", "81.65"),  # (90 + 3 * 78.864) / 4
        "Grace, Within": ("16", "not final", ""),
        "Extended, Once": ("16", "missing", "10"),  # (40 + 3 * 0) / 4
        "Absent, Always": ("missing", "excused", "0"),
    }
    assert "Excused: Illness" in (course.root / "term.csv").read_text("utf-8")
    tokengrader(course, f"marks export {BPE} -o pages")
    [page] = (course.root / "pages").iterdir()
    [answer] = page_data(page)["answers"]
    (course.root / "marks.csv").write_text(f"key,mark,comment\n{answer['key']},10,\n")
    tokengrader(course, "marks import marks.csv")
    assert term(course)["Grace, Within"] == ("16", "44", "85")  # (40 + 3 * 100) / 4


def test_the_pages_and_canvas_show_the_policy(course):
    said = tokengrader(course, f"grade {BPE}")
    assert "unchanged: 2" in said and "17:00 UTC+05:30 (2025-04-10 11:30 UTC)" in said
    page = (course.path("feedback", BPE, "latetwice-1") / "bpe.html").read_text("utf-8")
    assert "34.7 of 44" in page and "Found a &lt;typo&gt;" in page
    tokengrader(course, f"export {BPE} --to canvas --into roster.csv -o up.csv")
    rows = list(csv.reader((course.root / "up.csv").read_text().splitlines()))
    assert [row[-1] for row in rows[2:]] == ["34.7", "", "", "EX"]


def test_an_excusal_and_full_marks_end_the_wait_for_a_marker(course):
    (course.root / "adjustments.csv").write_text(f"{HEADER}late,{BPE},Excused,,Illness\n")
    course = configure(
        course.root, f'c.Policy.exercises = {{"{BPE}": {{"written-evidence": "full"}}}}'
    )
    results = read_results(course, BPE)
    assert [(r.status, r.total) for r in results.listed] == [("graded", 44), ("excused", None)]
    assert "Excused: Illness" in personal_page(results, results.listed[1])
    tokengrader(course, f"report {BPE} -o report.html")
    assert "gives everybody full marks" in (course.root / "report.html").read_text("utf-8")


def test_the_gradebook_agrees_and_a_removed_line_is_undone(course):
    def stored(student):
        with course.gradebook() as gradebook:
            work = gradebook.find_submission(SECOND, student)
            return work.assignment.duedate, work.extension, work.late_submission_penalty

    run(course.root, "nbgrader", "autograde", SECOND, "--student=late", "--force")
    assert stored("late") == (datetime(2025, 3, 29, 17), None, 4)
    tokengrader(course, f"grade {SECOND}")
    assert stored("extended")[1:] == (timedelta(hours=23), 0)
    (course.root / "adjustments.csv").unlink()
    course = configure(course.root, "c.Policy.free_days = 0")
    assert term(course)["Extended, Once"][0] == "12"
    assert stored("extended")[1:] == (timedelta(hours=23), 0)  # exporting writes nothing
    tokengrader(course, f"grade {SECOND}")
    assert stored("extended")[1:] == (None, 4)


def test_work_that_is_not_due_is_left_out_and_a_plain_list_adds_a_student(course):
    with (course.root / "adjustments.csv").open("a") as file:
        file.write(f"extended,{BPE},extension,2999-01-01 12:00 UTC,Leave\n")
    assert term(course)["Extended, Once"] == ("16", "not due", "40")
    (course.root / "list.txt").write_text("extended\nOnly Listed\n")
    rows = term(course, "--roster list.txt")
    assert rows["extended"] == ("16", "not due", "40")
    assert rows["Only Listed"] == ("missing", "missing", "0")


@pytest.mark.parametrize(
    ("line", "words"),
    [
        (f"nobody,{BPE},excused,,x", "matches nobody"),
        (f"late,{BPE},extension,01/02/2025,x", "year first"),
        (f"late,{BPE},extension,2025-02-01 12:00,x", "a time zone"),
        (f"late,{BPE},extension,next week,x", "number of extra days"),
        (f"late,{BPE},points,1.000,x", "number of points"),
        (f"late,{BPE},bonus,1,x", "not a kind"),
        (f"late,{BPE},points,1,", "reason"),
        ("late,bpe,points,1,x", "not an assignment"),
    ],
)
def test_a_bad_adjustment_names_its_line(course, line, words):
    (course.root / "adjustments.csv").write_text(f"{HEADER}\n{line}\n")
    with pytest.raises(CourseError, match=f"Line 3 .*{words}"):
        read_results(course, BPE)


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("Policy.late_percent = 200", "100"),
        ("Policy.late_percent = '10%'", "'10%' cannot be used. Write a number"),
        ("Policy.due = '2025-03-01 17:00 UTC'", "Write a date for each assignment"),
        ("Policy.weights = {'bpe': 1}", "not an assignment"),
        (f"Policy.exercises = {{'{BPE}': {{'pairs': 'drop'}}}}", "count_pairs"),
        (f"Policy.exercises = {{'{BPE}': {{'count_pairs': 'skip'}}}}", "drop"),
        (f"Policy.due = {{'{BPE}': '2025-03-01 17:00 IST'}}", "not a time zone"),
        ("LateSubmissionPlugin.penalty_method = 'zero'", "Keep only one"),
    ],
)
def test_a_bad_setting_names_the_cure(course, setting, words):
    with pytest.raises(CourseError, match=f"{words}.*Fix c.Policy"):
        read_results(configure(course.root, f"c.{setting}"), BPE)


def test_a_date_that_nbgrader_sets_after_the_policys_is_removed_counts(course):
    def late():
        tokengrader(course, f"export {SECOND} -o out.csv")
        rows = csv.DictReader((course.root / "out.csv").read_text("utf-8-sig").splitlines())
        return next(row["late"] for row in rows if row["student"] == "grace")

    tokengrader(course, f"grade {SECOND}")
    configure(course.root, "c.Policy.due = {}")
    assert late() == ""
    assert "removed from c.Policy.due" in tokengrader(course, f"export {SECOND} -o out.csv")
    run(course.root, "nbgrader", "db", "assignment", "add", SECOND, "--duedate=2025-03-27 17:05")
    assert late() == "2 d late (1 d free)"
    tokengrader(course, f"grade {SECOND}")
    assert late() == "2 d late (1 d free)"


def test_reading_changes_nothing_that_the_course_stores(course):
    def stored():
        files = snapshot(course.root)
        return {path: files[path] for path in files if path.parts[0] not in ("out", "feedback")}

    before = stored()
    for command in [
        "export --all -o out/term.csv",
        f"export {BPE} --to canvas --into roster.csv -o out/up.csv",
        f"report {BPE} -o out/report.html",
        f"feedback {BPE} -o out/feedback.zip",
        f"marks export {BPE} -o out/pages",
    ]:
        tokengrader(course, command)
    assert stored() == before


def test_the_lines_for_unmeasured_lateness_are_offered_and_settle_it(course):
    (course.root / "adjustments.csv").unlink()
    said = tokengrader(course, "export --all -o term.csv")
    offered = f"{HEADER}late,{BPE},days late,DAYS,Handed in late\n"
    assert offered in said and offered in tokengrader(course, f"grade {BPE}")
    assert term(course)["Late, Twice"][1:] == ("not final", "")
    (course.root / "adjustments.csv").write_text(offered.replace("DAYS", "0"))
    assert term(course)["Late, Twice"][1] == "42"
    rows = csv.DictReader((course.root / "term.csv").read_text("utf-8-sig").splitlines())
    assert [row["lms_id"] for row in rows] == ["1", "2", "3", "4"]


def test_a_corrected_zone_is_no_new_attempt(course):
    work = Draft(course.master(BPE)).solve()
    with course.gradebook() as gradebook:
        gradebook.find_grade("count_pairs-hidden", "bpe", SECOND, "late").manual_score = 8
        gradebook.db.commit()
    write_zip(course.root / "in.zip", {blackboard("late", "2025-03-30-17-30-00"): bytes(work)})
    tokengrader(course, f"collect {SECOND} in.zip --timezone Asia/Tokyo")
    for command in (f"export {SECOND} -o out.csv", f"grade {SECOND} --force --jobs 1"):
        assert "replaced-attempt" not in tokengrader(course, command)
        assert term(course)["Late, Twice"][0] == "40"


def test_a_reweighted_exercise_adds_up_in_the_feedback_and_an_excusal_in_the_report(course):
    with (course.root / "adjustments.csv").open("a") as file:
        file.write(f"extended,{SECOND},excused,,Illness\n")
    tokengrader(course, f"report {SECOND} -o report.html")
    page = text_of(course.path("feedback", SECOND, "grace") / "bpe.html")
    assert "16 of 40 points" in page and "count_pairs: 16 of 16" in page
    assert "Examples: 3.2 of 3.2" in page and "Hidden tests: 12.8 of 12.8" in page
    assert "count_pairs: 8 of 8" not in page
    counts = (
        "Students: 3. Final grades: 2. Waiting to be marked: 0. Without a grade: 0. Excused: 1."
    )
    assert counts in text_of(course.root / "report.html")


def test_a_moodle_groups_grade_counts_for_each_member_and_a_namesake_waits(course):
    members = [("Once Extended", "Red"), ("Always Absent", "Red"), ("Always Absent", "Blue")]
    rows = [f"Participant {n},{name},{group},,44" for n, (name, group) in enumerate(members)]
    titles = "Identifier,Full name,Group,Grade,Maximum grade"
    (course.root / "sheet.csv").write_text("\n".join([titles, *rows]))
    (course.root / "adjustments.csv").unlink()
    work = Draft(course.master(BPE)).solve("count_pairs")
    write_zip(course.root / "in.zip", {moodle("Red", 1): bytes(work)})
    tokengrader(course, f"collect {BPE} in.zip --groups sheet.csv")
    with chdir(course.root):
        job.autograde(course, BPE, "Red")
    rows = term(course)
    assert (rows["Extended, Once"][1], rows["Absent, Always"][1]) == ("10", "not final")
