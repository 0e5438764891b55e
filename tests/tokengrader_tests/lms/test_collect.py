import itertools
import json
import shutil
from contextlib import chdir
from dataclasses import asdict
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from typer.testing import CliRunner

from support.courses import BPE, copy_course, hand_in, snapshot
from support.terms import worksheet
from tokencourse.errors import CourseError
from tokengrader.cli import app
from tokengrader.collecting.collect import CollectStatus, collect
from tokengrader.notebooks.draft import Draft
from tokengrader.results.assignments import read_results
from tokengrader.stores.class_lists import class_list_file
from tokengrader_tests.lms.downloads import (
    APRIL,
    MARCH,
    blackboard,
    brightspace,
    moodle,
    write_zip,
    zipped,
)

NEXT = "03-byte-level"
MAY = (2026, 5, 1, 12, 0, 0)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return copy_course(tmp_path_factory.mktemp("collect") / "course", [BPE, NEXT])


@pytest.fixture
def course(folder):
    shutil.rmtree(folder.path("submitted", "."), ignore_errors=True)
    return folder


def take(course, files, date=MARCH, assignment=BPE, zone="UTC"):
    source = write_zip(course.root.parent / "download.zip", files, date)
    return {each.student: each for each in collect(course, assignment, source, zone).placed}


def counted(course, pattern="*.ipynb", assignment=BPE):
    return {
        student: sorted(
            file.read_text() for file in course.path("submitted", assignment, student).glob(pattern)
        )
        for student in course.students(assignment)
    }


def everything(course):
    return sorted(path.read_text() for path in course.root.glob("submitted/[!.]*/**/*.ipynb"))


TWO_ATTEMPTS = {
    "canvas": ("twice_1_90_bpe.ipynb", "twice_LATE_1_100_bpe-1.ipynb"),
    "blackboard": (blackboard("twice"), blackboard("twice", "2026-07-02-09-00-00", "_b.ipynb")),
    "brightspace": (
        brightspace("twice", 1, "Mar 1, 2027 905 AM"),
        brightspace("twice", 1, "Mar 1, 2027 105 PM", " - bpe.ipynb"),
    ),
    "moodle": (moodle("twice", 1), moodle("twice", 1)),
    "plain": ("twice.ipynb", "twice/renamed.ipynb"),
}


@pytest.mark.parametrize("lms", TWO_ATTEMPTS)
@pytest.mark.parametrize("newest_first", [False, True])
def test_the_latest_counts_in_whichever_order_and_a_rerun_changes_nothing(
    course, lms, newest_first
):
    old, new = TWO_ATTEMPTS[lms]
    # Where the names give an order, the files' dates must not override it.
    dates = (APRIL, MARCH) if lms in ("canvas", "blackboard", "brightspace") else (MARCH, APRIL)
    downloads = [({old: "old"}, dates[0]), ({new: "new"}, dates[1])][:: -1 if newest_first else 1]
    outcomes = [each.outcome for args in downloads for each in take(course, *args).values()]
    assert outcomes == [
        CollectStatus.NEW,
        CollectStatus.SET_ASIDE if newest_first else CollectStatus.REPLACED,
    ]
    assert list(counted(course).values()) == [["new"]]
    assert everything(course) == ["new", "old"]
    before = snapshot(course.root)
    for args in downloads:
        take(course, *args)
        assert snapshot(course.root) == before


@pytest.mark.parametrize("lms", ["brightspace", "blackboard"])
def test_two_attempts_in_one_download(course, lms):
    take(course, dict(zip(TWO_ATTEMPTS[lms], ["old", "new"], strict=True)))
    assert list(counted(course).values()) == [["new"]]
    assert everything(course) == ["new", "old"]


def test_a_comment_without_a_file_replaces_no_work(course):
    take(course, {blackboard("s1"): "work", blackboard("s1", "2026-08-01-00-00-00", ".txt"): "hm"})
    assert counted(course) == {"s1": ["work"]}
    assert counted(course, "timestamp.txt") == {"s1": ["2026-07-01 17:00:00 UTC"]}


@pytest.mark.parametrize(
    "files",
    [{blackboard("s1"): "x"}, {"s1/bpe.ipynb": "x", "s1/timestamp.txt": "2026-07-01 17:00"}],
)
def test_collecting_again_fixes_a_wrong_zone(course, files):
    take(course, files, zone="America/New_York")
    assert take(course, files, zone="Europe/Berlin")["s1"].notes == ["its time is corrected"]
    assert counted(course, "timestamp.txt") == {"s1": ["2026-07-01 15:00:00 UTC"]}


def test_no_time_is_invented_or_taken_from_a_student(course):
    forged = "2020-01-01 00:00:00 UTC"
    placed = take(course, {"a_LATE_1_2_bpe.ipynb": "x", "a_LATE_1_3_TIMESTAMP.txt": forged})
    assert placed["a-1"].notes == ["marked late"]
    names = sorted(path.name for path in course.path("submitted", BPE, "a-1").iterdir())
    assert names == [".collected.json", "2-TIMESTAMP.txt", "bpe.ipynb"]


def test_a_canvas_id_outlives_a_change_of_name(course):
    take(course, {"oldname_1_2_bpe.ipynb": "x", "oldname_3_4_bpe.ipynb": "namesake"})
    assert list(take(course, {"newname_1_9_a.ipynb": "x"}, assignment=NEXT)) == ["oldname-1"]
    assert counted(course) == {"oldname-1": ["x"], "oldname-3": ["namesake"]}


def test_a_moodle_id_outlives_the_participant_number(course):
    take(course, {moodle("accénted náme", 1): "x"})
    later = take(course, {moodle("accénted náme", 77): "x"}, assignment=NEXT)
    assert list(later) == ["accénted-náme"]


def test_a_moodle_number_is_another_person_in_another_assignment(course):
    take(course, {moodle("first", 101): "1", moodle("second", 102): "2"})
    take(course, {moodle("second", 101): "3", moodle("third", 102): "4"}, assignment=NEXT)
    assert counted(course, assignment=NEXT) == {"second": ["3"], "third": ["4"]}


@pytest.mark.parametrize("named_first", [False, True])
@pytest.mark.parametrize(
    ("anonymous", "named", "person"),
    [
        ("anon_a7Bc9_900_bpe.ipynb", "named_4321_900_bpe.ipynb", ("canvas", "4321")),
        (moodle("Participant", 101), moodle("named", 101), ("moodle", "101")),
    ],
)
def test_anonymous_and_named_downloads_are_one_student(
    course, anonymous, named, person, named_first
):
    order = [named, anonymous] if named_first else [anonymous, named]
    [student] = take(course, {order[0]: "x"})
    assert take(course, {order[1]: "x"})[student].outcome is CollectStatus.UNCHANGED
    [result] = read_results(course, BPE).listed
    assert (result.label, result.name, result.submission.work.origin.person) == (
        student,
        "named",
        person,
    )
    before = snapshot(course.root)
    for name in order:
        take(course, {name: "x"})
        assert snapshot(course.root) == before
    assert list(take(course, {named: "later"}, APRIL)) == [student]
    [next_week] = take(course, {named: "x"}, assignment=NEXT)
    assert next_week.startswith("named")


def test_a_known_canvas_user_keeps_an_anonymous_id_for_that_assignment_only(course):
    take(course, {"a_1_5_bpe.ipynb": "x"}, assignment=NEXT)
    take(course, {"anon_zzzzz_900_bpe.ipynb": "x"})
    assert list(take(course, {"a_1_900_bpe.ipynb": "x"})) == ["anon-zzzzz"]
    assert list(take(course, {"a_1_950_bpe.ipynb": "y"}, assignment=NEXT)) == ["a-1"]


def test_a_shared_attachment_or_an_id_that_looks_alike_links_nobody(course):
    take(course, {"anon_12345_900_bpe.ipynb": "x"})
    placed = take(
        course, {"a_1_900_b.ipynb": "x", "b_2_900_b.ipynb": "x", "c_12345_7_b.ipynb": "y"}
    )
    assert list(placed) == ["a-1", "b-2", "c-12345"]


def test_a_new_name_on_moodle_is_stored_and_an_older_download_does_not_undo_it(course):
    take(course, {moodle("old", 1): "x"})
    assert take(course, {moodle("new", 1): "x"}, APRIL)["old"].notes == ["now named new"]
    take(course, {moodle("old", 1): "x"})
    assert read_results(course, BPE).listed[0].name == "new"
    both = {moodle("old", 5): "1", moodle("new", 6): "2"}
    assert len(take(course, both, assignment=NEXT)) == 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("Identifier,Full name,Grade\nParticipant 1,red,\n", "No submission belongs to a row"),
        ("Student,ID\n", "not a Canvas group list"),
        ("canvas_user_id,group_name\n1,Blue\n", "No submission is named after its group"),
        ("canvas_user_id,group_name\n1,Red\n1,Blue\n", "Line 3 .* second group"),
    ],
)
def test_a_wrong_list_of_groups_stops_the_run(course, tmp_path, text, message):
    (groups := tmp_path / "groups.csv").write_text(text)
    source = write_zip(tmp_path / "download.zip", {"red_1_2_bpe.ipynb": "x"})
    with pytest.raises(CourseError, match=message):
        collect(course, BPE, source, class_list=groups)
    assert not snapshot(course.path("submitted", "."))


def placed_files(course):
    [student] = course.students(BPE)
    folder = course.path("submitted", BPE, student)
    files = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


PROJECT = {"bpe.ipynb": "n", "helpers.py": "h", "utils/text.py": "t", "data/x.txt": "x"}


@pytest.mark.parametrize(
    "files",
    [
        {moodle("a", 1, path): text for path, text in PROJECT.items()},
        {f"a/02-bpe/{path}": text for path, text in PROJECT.items()},
        {"a_1_2_work.zip": zipped({f"my/work/{path}": text for path, text in PROJECT.items()})},
        {
            "a_1_2_bpe.ipynb": "n",
            "a_1_3_helpers.py": "h",
            "a_1_4_more.zip": zipped({"utils/text.py": "t", "data/x.txt": "x"}),
        },
    ],
)
def test_side_files_keep_their_place_beside_the_notebook(course, files):
    take(course, files)
    assert placed_files(course) == PROJECT
    before = snapshot(course.root)
    take(course, files)
    assert snapshot(course.root) == before


PARTS = st.sampled_from(["a", "A", "a.", ".a", "con", "a?", "timestamp.txt", "é" * 90])


@settings(
    max_examples=25, deadline=None, suppress_health_check=[HealthCheck.function_scoped_fixture]
)
@given(st.sets(st.lists(PARTS, min_size=1, max_size=12).map("/".join), max_size=8))
def test_any_side_files_are_all_kept_under_safe_paths(course, paths):
    shutil.rmtree(course.path("submitted", "."), ignore_errors=True)
    files = {path: str(number) for number, path in enumerate(["a/bpe.ipynb", *sorted(paths)])}
    take(course, {moodle("a", 1, path): text for path, text in files.items()})
    placed = placed_files(course)
    assert sorted(placed.values()) == sorted(files.values())
    assert placed["bpe.ipynb"] == "0" and "timestamp.txt" not in placed
    assert len({path.casefold() for path in placed}) == len(placed)
    for part in {part for path in placed for part in path.split("/")}:
        assert part != "con" and "?" not in part and part == part.strip(".")


def test_a_side_file_that_canvas_renamed_also_has_its_original_name(course):
    uuid = "0a1b2c3d-0a1b-4c2d-8e3f-0a1b2c3d4e5f"
    names = ["bpe-1.ipynb", "helpers-1.py", "helpers-2.py", f"often-{uuid}.py", "x.txt", "x-1.txt"]
    names += ["timestamp-1.txt", "data-2027.txt"]
    take(course, {f"a_1_{number}_{name}": name for number, name in enumerate(names, start=10)})
    restored = {"helpers.py": "helpers-2.py", "often.py": f"often-{uuid}.py"}
    assert placed_files(course) == {name: name for name in names} | restored


FORMAT_1 = """{
 "format": 1,
 "origin": {
  "lms": "canvas",
  "id": "4321",
  "name": "stored",
  "late": true,
  "time": "",
  "order": 902,
  "modified": "2026-03-01 12:00:00"
 },
 "number": 1,
 "content": "35d8dc427be22a52112e7ccc72c605c9b266be64815106a1907ff46b245c120f"
}"""


def test_an_attempt_stored_in_format_1_opens_whole_and_is_recognised(course):
    for name, text in {"bpe.ipynb": "x", "text.py": "y", ".collected.json": FORMAT_1}.items():
        hand_in(course, "stored-4321", text.encode(), name)
    [result] = read_results(course, BPE).listed
    assert asdict(result.submission.work.origin).items() >= json.loads(FORMAT_1)["origin"].items()
    before = snapshot(course.path("submitted", "."))
    work = zipped({"bpe.ipynb": "x", "utils/text.py": "y"})
    placed = take(course, {"stored_LATE_4321_902_work.zip": work})
    assert placed["stored-4321"].outcome is CollectStatus.UNCHANGED
    after, label = (
        snapshot(course.path("submitted", ".")),
        Path(f"stored-4321/{BPE}/.collected.json"),
    )
    assert json.loads(after.pop(label))["origin"]["attachment_name"] == "work.zip"
    assert after == {path: before[path] for path in before if path != label}


@pytest.mark.parametrize("name", [moodle("back", 1), "back.ipynb"])
def test_going_back_to_an_earlier_file_makes_it_count_again(course, name):
    take(course, {name: "first"})
    take(course, {name: "second"}, APRIL)
    assert "back to the files" in take(course, {name: "first"}, MAY)["back"].notes[-1]
    take(course, {name: "second"}, APRIL)
    assert counted(course) == {"back": ["first"]}


@pytest.mark.parametrize("label_format", [1, 2])
def test_a_resubmission_that_only_renames_a_file_counts(course, label_format):
    take(course, {moodle("a", 1): "n", moodle("a", 1, "helpr.py"): "h"})
    if label_format == 1:
        label = course.path("submitted", BPE, "a") / ".collected.json"
        label.write_text(json.dumps(json.loads(label.read_text()) | {"paths": None, "format": 1}))
    take(course, {moodle("a", 1): "n", moodle("a", 1, "helper.py"): "h"}, APRIL)
    assert placed_files(course) == {"bpe.ipynb": "n", "helper.py": "h"}


def test_two_moodle_names_with_one_number_are_not_merged(course):
    with pytest.raises(CourseError, match="would both be user 1"):
        take(course, {moodle("a", 1): "x", moodle("Team", 1): "y"})


def test_work_that_matches_nobody_is_listed(course):
    (course.root / "roster.csv").write_text("s1")
    try:
        placed = take(course, {"s1.ipynb": "x", "s9.ipynb": "y"})
    finally:
        (course.root / "roster.csv").unlink()
    assert not placed["s1"].notes and "Not in the roster" in placed["s9"].notes[0]


def test_moodle_namesakes_stay_apart_even_when_they_come_one_by_one(course):
    take(course, {moodle("same name", 1): "first"})
    [second] = take(course, {moodle("same name", 2): "second"}, APRIL).values()
    assert "shares a name" in second.notes[0]
    assert counted(course) == {"same-name": ["first"], "same-name-2": ["second"]}
    assert list(take(course, {moodle("same name", 8): "which?"}, assignment=NEXT)) == [
        "same-name-8"
    ]


def test_names_that_differ_only_in_what_a_disk_ignores_stay_apart(course):
    names = ["a b", "a-b", "A-B", "a,b"]
    files = {f"{name}.ipynb": name for name in names}
    assert sum(bool(each.notes) for each in take(course, files).values()) == 3
    first = counted(course)
    assert len({student.casefold() for student in first}) == 4
    take(course, {"a b.ipynb": "a b", "a,b.ipynb": "a,b"}, assignment=NEXT)
    assert all(first[who] == text for who, text in counted(course, assignment=NEXT).items())


def test_work_sent_by_mail_joins_its_student_and_keeps_their_row(course):
    take(course, {"mailed_1_2_bpe.ipynb": "old"})
    take(course, {"mailed-1.ipynb": "new"}, APRIL)
    assert counted(course) == {"mailed-1": ["new"]}
    assert read_results(course, BPE).listed[0].submission.work.origin.person == ("canvas", "1")


def test_what_an_instructor_placed_or_fixed_stays(course):
    files = {"placed.ipynb": "from the LMS", "fixed.ipynb": "broken"}
    hand_in(course, "placed", b"by hand")
    assert take(course, files)["placed"].outcome is CollectStatus.SET_ASIDE
    hand_in(course, "fixed", b"fixed", "fixed.ipynb")
    take(course, files)
    assert counted(course) == {"fixed": ["fixed"], "placed": ["by hand"]}
    assert "from the LMS" in everything(course)


def test_a_later_timestamp_replaces_work_from_the_exchange(course):
    hand_in(course, "s1", b"exchange")
    hand_in(course, "s1", b"2026-06-30 10:00:00.123456 UTC", "timestamp.txt")
    take(course, {blackboard("s1"): "later"})
    assert counted(course) == {"s1": ["later"]}
    assert everything(course) == ["exchange", "later"]


def test_a_folder_is_read_like_a_zip_and_its_links_are_not_followed(course, tmp_path):
    (source := tmp_path / "class").mkdir()
    (source / "honest.ipynb").write_text("x")
    (source / "linked.ipynb").symlink_to(course.master(BPE).path)
    download = collect(course, BPE, source).download
    assert download.left_out == [("linked.ipynb", "it is a link")]
    assert counted(course) == {"honest": ["x"], "linked": []}


def test_a_kill_at_any_rename_loses_nothing(course, monkeypatch):
    old = {"a_1_2_bpe.ipynb": "a old", "b_3_4_bpe.ipynb": "b old"}
    new = {"a_1_5_bpe.ipynb": "a new", "b_3_6_bpe.ipynb": "b new"}
    rename, submitted = Path.rename, course.path("submitted", ".")
    take(course, old)
    take(course, new)
    unbroken = snapshot(submitted)
    for fatal in range(6):
        shutil.rmtree(submitted)
        take(course, old)

        def dying(path, target, calls=itertools.count(-fatal)):  # noqa: B008
            if next(calls) == 0:
                raise KeyboardInterrupt
            return rename(path, target)

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Path, "rename", dying)
            take(course, new)
        assert {"a old", "b old"} <= set(everything(course))
        with pytest.raises(CourseError, match="did not finish"):
            read_results(course, BPE)
        take(course, {"c_7_8_bpe.ipynb": "another download"})
        assert course.students(BPE) == ["a-1", "b-3", "c-7"]
        shutil.rmtree(submitted / "c-7")
        take(course, new)
        assert counted(course) == {"a-1": ["a new"], "b-3": ["b new"]}
        assert sorted(snapshot(submitted).values()) == sorted(unbroken.values())


@pytest.mark.parametrize("files", [{}, {"notes.txt": "x", "data/a.csv": "x"}, {"../a.ipynb": "x"}])
def test_collecting_nothing_is_an_error(course, files):
    with pytest.raises(CourseError, match="holds no submission"):
        take(course, files)
    assert not snapshot(course.path("submitted", "."))


def test_another_assignments_download_is_refused(course):
    other = bytes(Draft(course.master(NEXT)))
    files = {f"a_{number}_9_bpe.ipynb": other for number in (1, 2, 3)}
    with pytest.raises(CourseError, match=f"notebooks of {NEXT}"):
        take(course, files)
    assert len(take(course, files | {"z_4_9_bpe.ipynb": bytes(Draft(course.master(BPE)))})) == 4


def test_a_source_that_is_no_download(course):
    for source, message in [
        (course.root / "missing.zip", "There is no"),
        (course.master(BPE).path, "is not a zip"),
        (course.root, "the course's own submissions"),
    ]:
        with pytest.raises(CourseError, match=message):
            collect(course, BPE, source)


def test_nothing_moves_while_the_class_is_graded(course):
    lock = FileLock(course.path("autograded", ".") / f".{BPE}.lock")
    with lock, pytest.raises(CourseError, match="is running"):
        take(course, {"a.ipynb": "x"})


@pytest.mark.parametrize(
    ("text", "message"), [('{"format": 3}', "Install the newer"), ("{", "is damaged")]
)
def test_a_label_that_cannot_be_read_stops_the_run(course, text, message):
    take(course, {"a.ipynb": "x"})
    hand_in(course, "a", text.encode(), ".collected.json")
    with pytest.raises(CourseError, match=message):
        take(course, {"a.ipynb": "y"})


def test_a_group_may_resubmit_under_another_member_and_old_lines_are_pointed_out(course, tmp_path):
    (groups := tmp_path / "groups.csv").write_text("canvas_user_id,group_name\n1,Red\n2,Red\n")
    first = write_zip(tmp_path / "first.zip", {"red_1_90_bpe.ipynb": "first"})
    collect(course, BPE, first, class_list=groups)
    lines = course.root / "adjustments.csv"
    lines.write_text(f"student,assignment,kind,value,reason\nRed,{BPE},days late,0,x")
    placed = take(course, {"red_LATE_2_100_bpe.ipynb": "second"})
    lines.unlink()
    assert counted(course) == {"red-1": ["second"]}
    assert "`days late` line" in placed["red-1"].notes[-1]


def test_with_a_penalty_each_moodle_download_needs_its_own_worksheet(tmp_path):
    course = copy_course(tmp_path / "course", [BPE], "c.Policy.late_percent = 10")
    (sheet := tmp_path / "sheet.csv").write_text(worksheet("1,Twice,,Submitted,"))
    first = write_zip(tmp_path / "first.zip", {moodle("Twice", 1): "first"})
    collect(course, BPE, first, class_list=sheet)
    with pytest.raises(CourseError, match="--worksheet"):
        take(course, {moodle("Twice", 1): "late"}, APRIL)
    assert counted(course) == {"Twice": ["first"]}


def test_collect_warns_of_a_missing_worksheet_and_of_one_that_lowers_a_penalty(tmp_path):
    course = copy_course(tmp_path / "course", [BPE], "c.Policy.late_percent = 10")
    download = write_zip(tmp_path / "work.zip", {moodle("Twice", 1): "work"})

    def warnings(status):
        (sheet := tmp_path / "sheet.csv").write_text(worksheet(f"1,Twice,,{status},"))
        return collect(course, BPE, download, class_list=sheet).warnings

    [missing] = collect(course, BPE, download).warnings
    assert "--worksheet" in missing
    assert warnings("Submitted") == warnings("Submitted - 4 days 1 hour late") == []
    [older] = warnings("Submitted")
    assert older.startswith("Twice was 4 d 1 h late, and is on time in this file.")


def test_the_command_takes_a_format_and_a_list_of_groups(course):
    write_zip(course.root / "one.zip", {brightspace("one name", 111): "x"})
    write_zip(course.root / "two.zip", {"red_1_2_bpe.ipynb": "y"})
    (course.root / "groups.csv").write_text("canvas_user_id,group_name\n1,Red\n")
    with chdir(course.root):
        for rest in ("one.zip --from brightspace --timezone UTC", "two.zip --groups groups.csv"):
            assert CliRunner().invoke(app, f"collect {BPE} {rest}").exit_code == 0
    times = counted(course, "timestamp.txt")
    assert times == {"one-name-111": ["2027-03-01 09:05:00 UTC"], "red-1": []}
    assert class_list_file(course, BPE).read_text() == (course.root / "groups.csv").read_text()
