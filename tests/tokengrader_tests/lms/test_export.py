import csv
import io
import json
import shutil
from contextlib import chdir

import pytest
from typer.testing import CliRunner

from support.courses import BPE, configure, hand_in, small_course
from support.terms import worksheet
from tokencourse.errors import CourseError
from tokengrader.cli import app
from tokengrader.export.files import TheirFile, export
from tokengrader.lms.origin import Lms
from tokengrader.notebooks.draft import Draft
from tokengrader.stores.class_lists import class_list_file
from tokengrader.stores.folder import Course
from tokengrader_tests.lms.classes import collect_and_grade, mark
from tokengrader_tests.lms.downloads import blackboard, moodle, write_zip, zipped

pytestmark = pytest.mark.xdist_group("export")

GRADEBOOK = """\
Student,ID,SIS Login ID,Quiz (5),BPE from scratch (6),Current Score
,,,,Manual Posting,
    Points Possible,,,10.00,{maximum},(read only)
"marked, late",1,late,9.50,{},95
unmarked,2,unmarked,,{},
cut short,3,cut,EX,{},
1+1 blank,4,blank,1.00,{},10
"absent",5,absent,,,
"""
UPLOAD = """\
Student,ID,SIS Login ID,Section,BPE from scratch (6)
Points Possible,,,,{maximum}
"marked, late",1,late,,{}
unmarked,2,unmarked,,{}
cut short,3,cut,,{}
1+1 blank,4,blank,,{}
absent,5,absent,,
"""


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("export"))
    solved, blank = Draft(course.master(BPE)).solve(), Draft(course.master(BPE))
    files = {
        "marked_LATE_1_11_bpe.ipynb": solved,
        "unmarked_2_12_bpe (1).ipynb": solved,
        "cut_3_13_bpe.ipynb": bytes(solved)[:500],
        "=1+1_4_14_bpe.ipynb": blank,
    }
    collect_and_grade(course, files)
    mark(course, "marked-1", 7.5)
    return course


@pytest.fixture
def course(graded, tmp_path):
    shutil.copytree(graded.root, tmp_path / "course")
    return Course.open(tmp_path / "course")


def table(course):
    export(course, BPE, course.root / "out.csv")
    content = (course.root / "out.csv").read_bytes()
    assert content.startswith(b"\xef\xbb\xbf")
    return {row["student"]: row for row in csv.DictReader(io.StringIO(content[3:].decode()))}


def filled(course, text, lms=Lms.CANVAS, encoding="utf-8", **options):
    theirs, output = course.root / "theirs.csv", course.root / "out.csv"
    theirs.write_bytes(text.encode(encoding))
    _, done = export(course, BPE, output, TheirFile(lms, theirs, **options))
    assert theirs.read_bytes() == text.encode(encoding)
    return output.read_bytes().decode(encoding).replace("\r\n", "\n"), done


def gradebook(*grades, maximum="44.00"):
    return GRADEBOOK.format(*grades or [""] * 4, maximum=maximum)


def upload(*grades, maximum="44"):
    return UPLOAD.format(*grades or [""] * 4, maximum=maximum)


def outcomes(done):
    return {(remark.who, remark.outcome) for remark in done.remarks}


def from_elsewhere(course, lms, ids):
    """Label the same class as if it had come by another route. `ids` gives an id and a name."""
    for path in course.root.glob("submitted/*/*/.collected.json"):
        label = json.loads(path.read_text())
        id, name = ids[label["origin"]["id"]]
        label["origin"] |= {"lms": lms, "id": id, "name": name, "late": False}
        path.write_text(json.dumps(label))


def test_the_table_has_a_column_for_each_exercise_and_no_silent_zero(course):
    rows = table(course)
    columns = ["status", "total", "out_of", "count_pairs", "written-evidence"]
    assert {student: [row[name] for name in columns] for student, row in rows.items()} == {
        "marked-1": ["graded", "41.5", "44", "10", "7.5"],
        "unmarked-2": ["needs marking", "", "44", "10", ""],
        "cut-3": ["not gradable", "", "44", "", ""],
        "1-1-4": ["graded", "0", "44", "0", "0"],
    }
    assert "cut short" in rows["cut-3"]["notes"]
    assert rows["marked-1"]["late"] == "marked late by Canvas, which gives no time"
    assert rows["1-1-4"]["name"] == "'=1+1"


def test_canvas_gets_final_grades_and_everybody_else_is_listed(course):
    text, done = filled(course, gradebook())
    assert text == upload("41.5", "", "", "0")
    assert done.grades == 2
    assert outcomes(done) == {
        ("marked-1", "late"),
        ("unmarked-2", "no grade: needs marking"),
        ("cut-3", "no grade: not gradable"),
        ("absent (5)", "no submission"),
    }


def test_grades_are_scaled_to_their_maximum(course):
    text, done = filled(course, gradebook(maximum="10"))
    assert text == upload("9.43", "", "", "0", maximum="10")
    assert "scaled from 44 to the file's 10" in done.notes[-1]


def test_their_grades_stay_unless_overwritten_and_excused_always_stays(course):
    theirs = gradebook("30.00", "12", "", "EX")
    text, done = filled(course, theirs)
    assert (text, done.grades) == (upload("30.00", "12", "", "EX"), 0)
    assert {("marked-1", "kept"), ("unmarked-2", "kept"), ("1-1-4", "kept")} < outcomes(done)
    text, done = filled(course, theirs, overwrite=True)
    assert text == upload("41.5", "12", "", "EX")
    assert ("marked-1", "overwritten", "30.00 is now 41.5") in done.remarks


def test_a_student_with_no_row_or_two_is_listed(course):
    theirs = gradebook().replace("blank,4", "blank,40") + "again,1,,,,\n"
    text, done = filled(course, theirs)
    assert text == upload().replace("blank,4", "blank,40") + "again,1,,,\n"
    assert {("1-1-4", "unmatched"), ("marked-1", "unmatched")} < outcomes(done)


def test_plain_folders_match_by_login_but_two_never_share_a_row(course):
    ids = {"1": "marked", "2": "unmarked", "3": "cut", "4": "1-1"}
    from_elsewhere(course, Lms.PLAIN, {old: (new, new) for old, new in ids.items()})

    def edited(text):  # a login in another case, and a row that two folders fit
        return text.replace(",late,", ",Marked,").replace("cut short,", "1-1,")

    text, done = filled(course, edited(gradebook()))
    assert text == edited(upload("41.5", "", "", ""))
    both = f"Handed in as 1-1-4/{BPE} and cut-3/{BPE}"
    assert any(both in remark.detail for remark in done.remarks)
    assert "by login or name: 4" in done.notes[-1]


def test_a_moodle_worksheet_keeps_its_delimiter_decimal_comma_and_encoding(course):
    form = (
        "ID;Vollständiger Name;Bewertung;Bestwertung;Zuletzt geändert (Bewertung)\n"
        "Teilnehmer/in21;accénted náme;{};100,00;-\nTeilnehmer/in22;unmarked;;100,00;-\n"
    )
    names = {"1": "accénted náme", "2": "unmarked", "3": "cut", "4": "blank"}
    from_elsewhere(course, Lms.MOODLE, {n: (f"2{n}", name) for n, name in names.items()})
    text, done = filled(course, form.format(""), Lms.MOODLE, "cp1252")
    assert text == form.format("94,32")
    assert "choose that separator" in done.notes[1] and "before the feedback" in done.notes[-1]


def test_a_worksheet_gives_lateness_and_its_locked_grades_stay(course):
    course = configure(course.root, "c.Policy.late_percent = 10")
    from_elsewhere(course, Lms.MOODLE, {n: (n, f"name {n}") for n in "1234"})
    theirs = (
        "Identifier,Full name,Status,Grade,Maximum grade,Grade can be changed\n"
        "Participant 1,name 1,Submitted for grading - 3 days 2 hours late,{},44,Yes\n"
        "Participant 4,name 4,Draft (not submitted),,44,No\n"
    )
    text, done = filled(course, theirs.format(""), Lms.MOODLE)
    assert text == theirs.format("23.9")  # 41.5 less four days of 4.4
    assert {("1-1-4", "kept"), ("1-1-4", "note")} < outcomes(done)
    assert "--worksheet" in done.notes[-1]


def test_a_worksheet_that_contradicts_the_collected_one_gives_no_grades(course):
    course = configure(course.root, "c.Policy.late_percent = 10")
    from_elsewhere(course, Lms.MOODLE, {n: (n, f"name {n}") for n in "1234"})
    on_time, late = (
        worksheet(f"1,name 1,,Submitted for grading{remark},") for remark in ("", " - 4 days late")
    )
    for collected, given, change in [
        (late, on_time, "was 4 d late, and is on time"),
        (on_time, late, "was on time, and is 4 d late"),
    ]:
        class_list_file(course, BPE).write_text(collected)
        with pytest.raises(CourseError, match=f"name 1 {change}"):
            filled(course, given, Lms.MOODLE)
    assert not (course.root / "out.csv").exists()
    assert filled(course, on_time, Lms.MOODLE)[1].grades == 1


def test_a_canvas_upload_has_only_identity_columns_and_this_assignments(course):
    identity = "Student,ID,SIS User ID,SIS Login ID,Integration ID,Root Account,Section"
    theirs = f"{identity},Notes,Quiz (5),BPE (6),Override Score\nmarked,1,a,b,c,d,e,old,3,,70\n"
    assert filled(course, theirs)[0] == f"{identity},BPE (6)\nmarked,1,a,b,c,d,e,41.5\n"


@pytest.mark.parametrize(
    ("title", "is_ignored"),
    [("02-bpe Final Grade", True), ("Current Points: BPE", True), ("BPE final grade", False)],
)
def test_a_title_that_canvas_ignores_gets_a_warning(course, title, is_ignored):
    _, done = filled(course, gradebook().replace("BPE from scratch", title))
    assert any(note.startswith("Warning: Canvas's import") for note in done.notes) == is_ignored


def test_a_canvas_groups_grade_goes_to_its_members_and_nobody_else(course):
    files = {"teamred_7_20_bpe.ipynb": Draft(course.master(BPE)).solve("count_pairs")}
    theirs = "Student,ID,Section,BPE (6)\nlisted,7,,{}\nmember,8,,{}\nexcused,9,,EX\nblue,10,,\n"
    theirs += "marked,1,,{}\n"
    collect_and_grade(course, files)
    text, done = filled(course, theirs.format("", "", ""))
    assert text == theirs.format("10", "", "41.5")
    assert "alone: teamred-7. If these are groups" in done.notes[-1]
    (groups := course.root / "groups.csv").write_text(
        "name,canvas_user_id,group_name\na,7,Team Red!\nb,8,Team Red!\nc,9,Team Red!\n"
        "d,10,Team Blue\ne,1,Team Blue\nf,11,\n"
    )
    collect_and_grade(course, files, groups=groups)
    text, done = filled(course, theirs.format("", "", ""))
    assert (text, done.grades) == (theirs.format("10", "10", "41.5"), 3)
    assert ("9", "kept") in outcomes(done)


def test_a_moodle_groups_grade_goes_to_its_members_and_nobody_else(course):
    work = Draft(course.master(BPE)).solve("count_pairs")
    collect_and_grade(course, {moodle("Team Red", 3): work, moodle("Team Gone", 4): work})
    theirs = (
        "Identifier,Full name,Status,Group,Grade,Maximum grade\n"
        "Participant 1,red one,,Team Red,{0},44\nParticipant 2,red two,,Team Red,{0},44\n"
        "Participant 3,blue one,,Team Blue,,44\nParticipant 4,blue two,,Team Blue,,44\n"
    )
    text, done = filled(course, theirs.format(""), Lms.MOODLE)
    assert (text, done.grades) == (theirs.format("10"), 2)
    [why] = [remark.detail for remark in done.remarks if remark.who == "Team-Gone"]
    assert "no row has this student's number and name" in why


def test_marks_given_under_anonymous_grading_reach_the_named_row(course):
    work, theirs = (
        Draft(course.master(BPE)).solve(),
        "Student,ID,Section,BPE (6)\nrevealed,12345,,{}\n",
    )
    collect_and_grade(course, {"anon_12345_70_bpe.ipynb": work})
    mark(course, "anon-12345", 5)
    with pytest.raises(CourseError, match="End its anonymous grading, download the submissions"):
        filled(course, theirs.format(""))
    collect_and_grade(course, {"revealed_12345_70_bpe.ipynb": work})
    assert filled(course, theirs.format(""))[0] == theirs.format("39")


def test_of_two_notebooks_in_one_canvas_attempt_the_one_with_answers_counts(course):
    solved, blank = Draft(course.master(BPE)).solve("count_pairs"), Draft(course.master(BPE))
    collect_and_grade(course, {"a_4321_901_bpe.ipynb": solved, "a_4321_902_bpe-1.ipynb": blank})
    assert table(course)["a-4321"]["total"] == "10"


def test_an_answer_can_import_from_a_subfolder_and_from_a_file_that_canvas_renamed(course):
    work = Draft(course.master(BPE)).solve("count_pairs")
    answer = work.cell("count_pairs").source.replace("def count_pairs", "def counted")
    answer += "\nfrom helpers import same\ndef count_pairs(*args):\n    return same(counted(*args))"
    files = {
        "a_9_901_bpe-1.ipynb": work.write("count_pairs", answer),
        "a_9_902_helpers-1.py": b"from utils.text import same",
        "a_9_903_utils.zip": zipped({"utils/text.py": "def same(value):\n    return value"}),
    }
    collect_and_grade(course, files)
    assert table(course)["a-9"]["count_pairs"] == "10"


def test_canvas_numbers_are_not_taken_for_moodles(course):
    with pytest.raises(CourseError, match="No row of"):
        filled(course, "Identifier,Full name,Grade\nParticipant 1,1,\n", Lms.MOODLE)
    assert not (course.root / "out.csv").exists()


def test_neither_their_file_nor_the_gradebook_can_be_the_output(course):
    (theirs := course.root / "theirs.csv").write_text(gradebook())
    for output in (theirs, course.root / "gradebook.db"):
        with pytest.raises(CourseError, match="another name"):
            export(course, BPE, output, TheirFile(Lms.CANVAS, theirs))


def test_a_resubmission_takes_back_the_grade_until_its_answer_is_marked_again(course):
    again = Draft(course.master(BPE)).solve().write("written-evidence", "Another answer.")
    collect_and_grade(course, {"marked_1_99_bpe-1.ipynb": again})
    row = table(course)["marked-1"]
    assert (row["status"], row["total"], row["late"]) == ("needs marking", "", "")
    mark(course, "marked-1", 2)
    assert table(course)["marked-1"]["total"] == "36"


def test_a_changed_submission_exports_no_grade(course):
    hand_in(course, "marked-1", b"changed")
    row = table(course)["marked-1"]
    assert (row["status"], row["total"], row["count_pairs"]) == ("not graded yet", "", "")


def test_a_blackboard_time_meets_a_due_date_that_was_set_after_grading(course):
    course = configure(course.root, 'c.LateSubmissionPlugin.penalty_method = "zero"')
    work = Draft(course.master(BPE)).solve("count_pairs")
    collect_and_grade(course, {blackboard("s1"): work}, "America/New_York")
    for due, late, total in [("21:00", "", "10"), ("19:30", "1 h 30 min late", "0")]:
        with course.gradebook() as gradebook:
            gradebook.update_or_create_assignment(BPE, duedate=f"2026-07-01 {due}:00 UTC")
        row = table(course)["s1"]
        assert (row["late"], row["total"]) == (late, total)


def test_the_commands_say_what_they_left_out(course):
    course = configure(course.root, "c.Limits.call_seconds = 7")
    write_zip(course.root / "more.zip", {"[red]new_9_9_bpe.ipynb": "x", "stray\x1b.txt": "x"})
    (course.root / "theirs.csv").write_text(gradebook())
    with chdir(course.root):
        collected = CliRunner().invoke(app, f"collect {BPE} more.zip").output
        exported = CliRunner().invoke(app, f"export {BPE} --to canvas --into theirs.csv -o o.csv")
    assert "stray\\x1b.txt" in collected and "1 new" in collected
    for words in [
        "red-new-9",
        "unmatched",
        "marked late by Canvas",
        "2 of 5",
        "have changed since",
    ]:
        assert words in exported.output


@pytest.mark.parametrize(("options", "cure"), [("--to moodle", "--into"), ("--into a.csv", "--to")])
def test_an_lms_and_its_file_go_together(options, cure):
    with pytest.raises(CourseError, match=cure):
        CliRunner().invoke(app, f"export {BPE} -o out.csv {options}", catch_exceptions=False)
