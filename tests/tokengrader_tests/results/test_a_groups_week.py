"""One group from download to feedback, through the commands: nothing personal is shared."""

import csv
import io
import re
import shutil
from contextlib import chdir
from pathlib import Path
from zipfile import ZipFile

import nbformat
import pytest

from support.courses import BPE, configure, mark, small_course, text_of
from support.marking import WRITTEN, tokengrader
from support.terms import HEADER
from tokengrader.notebooks.draft import Draft
from tokengrader.stores.folder import Course
from tokengrader_tests.lms.classes import collect_and_grade
from tokengrader_tests.lms.downloads import zipped

pytestmark = pytest.mark.xdist_group("groups-week")
ROSTER = f"""Student,ID,SIS Login ID,Section,{BPE} (6)
Points Possible,,,,44
first,11,s1,A,
second,12,s2,A,
third,13,s3,A,
alone,14,s4,A,
zipped,15,s5,A,
"""
PIXEL = "data:image/png;base64,R0lGODlhAQABAAAAACH5BAEKAAEALAAAAAABAAEAAAICTAEAOw=="
REMEMBERS = "seen = []\ndef count_pairs(words):\n    seen.append(words)\n    return {}"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("week"))
    (course.root / "roster.csv").write_text(ROSTER)
    (groups := course.root / "groups.csv").write_text(
        "canvas_user_id,group_name\n11,Team 1\n12,Team 1\n13,Team 1\n"
    )
    work = Draft(course.master(BPE)).solve().write("count_pairs", REMEMBERS)
    work.add("print('SAW', len(seen))", after="example").write(WRITTEN, f"See ![it]({PIXEL}).")
    blank = bytes(Draft(course.master(BPE)))
    files = {
        "team1_11_9001_bpe.ipynb": work,
        "team1_11_9002_helpers.py": b"",
        "alone_14_9003_mine.ipynb": blank,
        "zipped_15_9004_work.zip": zipped({"bpe.ipynb": blank}),
    }
    collect_and_grade(course, files, groups=groups)
    mark(course, "team1-11", 6)  # with 24 from the tests
    return course


@pytest.fixture
def course(graded, tmp_path):
    shutil.copytree(graded.root, tmp_path / "course")
    with chdir(tmp_path / "course"):
        adjust(f"s1,{BPE},points,-10,PRIVATE-ONE\ns3,{BPE},excused,,PRIVATE-THREE")
        yield Course.open(Path())


def adjust(lines):
    Path("adjustments.csv").write_text(HEADER + lines)


def feedback(to):
    tokengrader("feedback", BPE, "--to", to, "-o", "out.zip")
    with ZipFile("out.zip") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def test_canvas_and_our_table_get_each_members_own_result(course):
    tokengrader("export", BPE, "--to", "canvas", "--into", "roster.csv", "-o", "up.csv")
    rows = list(csv.reader(Path("up.csv").read_text().splitlines()))
    assert [row[-1] for row in rows[2:5]] == ["20", "30", "EX"]
    tokengrader("export", BPE, "-o", "ours.csv")
    rows = csv.DictReader(Path("ours.csv").read_text("utf-8-sig").splitlines())
    found = [(row["student"], row["lms_id"], row["total"]) for row in rows if row["group"]]
    assert found == [("s1", "11", "20"), ("s2", "12", "30"), ("s3", "13", "")]


def test_a_reason_reaches_only_its_person_and_the_staff(course):
    pages = feedback("plain").items()
    reasons = [
        (name[:2], reason) for name, page in pages for reason in re.findall(rb"PRIVATE-\w+", page)
    ]
    assert reasons == [("s1", b"PRIVATE-ONE"), ("s3", b"PRIVATE-THREE")]
    assert not any(b"PRIVATE" in content for content in feedback("canvas").values())
    shared = text_of(course.path("feedback", BPE, "team1-11") / "bpe.html")
    assert "PRIVATE" not in shared and "30 of 44 points" in shared
    tokengrader("report", BPE, "-o", "report.html")
    assert "PRIVATE-ONE" in text_of(Path("report.html"))


def test_canvas_gets_a_file_that_opens_under_the_name_of_the_upload(course):
    files = feedback("canvas")
    notebook, _, packed = files.pop("team1_11_9001_feedback.ipynb"), *files.values()
    assert list(files) == ["alone_14_9003_feedback.ipynb", "zipped_15_9004_feedback.zip"]
    nbformat.validate(notebook := nbformat.reads(notebook.decode(), 4))
    assert "30 of 44 points" in notebook.cells[0].outputs[0].data["text/html"]
    assert ZipFile(io.BytesIO(packed)).namelist() == [f"{BPE}-feedback.html"]


def test_a_pasted_picture_is_a_picture(course):
    assert f'See <img src="{PIXEL}"' in feedback("plain")[f"s2/{BPE}-feedback.html"].decode()


@pytest.mark.parametrize(
    ("due", "lines", "is_open"),
    [
        ("2999-01-01", "", True),
        ("2020-01-01", f"s1,{BPE},extension,2999-01-01 12:00 UTC,x", True),
        ("2020-01-01", f"s4,{BPE},extension,2999-01-01 12:00 UTC,x", False),
    ],
)
def test_hidden_cases_and_outputs_wait_for_every_members_deadline(course, due, lines, is_open):
    configure(course.root, f"c.Policy.due = {{'{BPE}': '{due} 12:00 UTC'}}")
    adjust(lines)
    own = feedback("plain")[f"s2/{BPE}-feedback.html"].decode()
    shared = (course.path("feedback", BPE, "team1-11") / "bpe.html").read_text("utf-8")
    for page in (own, shared):
        assert "30 of 44" in page
        assert ["expected" in page, ">SAW " in page] == [not is_open] * 2
