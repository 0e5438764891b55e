import shutil
from contextlib import chdir

import pytest
from bs4 import BeautifulSoup
from typer.testing import CliRunner

from support.courses import BPE, hand_in, small_course
from tokencourse.errors import CourseError
from tokengrader.cli import app
from tokengrader.collecting.collect import collect
from tokengrader.exercises.bpe.count_pairs import skips_overlaps
from tokengrader.exercises.bpe.encode_word import takes_leftmost_pair
from tokengrader.exercises.bpe.merge_pair import merges_first_occurrence_only
from tokengrader.grading import batch
from tokengrader.notebooks.draft import Draft
from tokengrader.stores.folder import Course
from tokengrader_tests.lms.classes import collect_and_grade, mark
from tokengrader_tests.lms.downloads import write_zip

pytestmark = pytest.mark.xdist_group("report")
MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = small_course(tmp_path_factory.mktemp("report"))

    def with_leftmost_pair(*solved):
        draft = Draft(course.master(BPE)).solve(*solved)
        draft.add("from itertools import pairwise", after="setup")
        return draft.paste("encode_word", takes_leftmost_pair)

    two_mistakes = with_leftmost_pair("merge_pair").paste("count_pairs", skips_overlaps)
    hand_in(course, "odd #1 é?", Draft(course.master(BPE)))
    files = {
        "flagged_LATE_1_11_bpe.ipynb": with_leftmost_pair(),
        "flagged_LATE_1_12_spare.ipynb": Draft(course.master(BPE)),
        f"{MARKUP}_2_13_bpe.ipynb": two_mistakes,
        "empty_3_14_bpe.ipynb": b"",
    }
    download = {name: bytes(content) for name, content in files.items()}
    collect(course, BPE, write_zip(course.root / "download.zip", download))
    with chdir(course.root):
        batch.grade(course, BPE, jobs=1)
    return course


@pytest.fixture
def course(graded, tmp_path):
    shutil.copytree(graded.root, tmp_path / "course")
    return Course.open(tmp_path / "course")


@pytest.fixture(scope="module")
def page(graded):
    return report(graded)


def report(course, output=None):
    with chdir(course.root):
        arguments = ["report", BPE, *(["-o", output] if output else [])]
        CliRunner().invoke(app, arguments, catch_exceptions=False)
    path = course.root / (output or f"autograded/{BPE}-report.html")
    return BeautifulSoup(path.read_text("utf-8"), "html.parser")


def below(page, title):
    [heading] = [each for each in page.select("h2, h3") if each.text.startswith(title)]
    return " ".join(heading.find_next_sibling().text.split())


def exercise(page, name):
    return [cell.text for cell in page.find("td", string=name).find_next_siblings()]


def test_the_distribution_leaves_out_what_has_no_grade(page):
    title, counts = page.img["alt"].split(": ")
    assert "of 34 autograded points" in title
    tenths = [int(count) for count in counts.rstrip(".").split(",")]
    assert (tenths[0], sum(tenths[5:]), sum(tenths)) == (1, 2, 3)


def test_difficulty_counts_no_unmarked_answer_as_zero(page):
    assert exercise(page, "count_pairs") == ["10", "53%", "1", "1", "1", "1", "–"]
    assert exercise(page, "written-evidence") == ["10", "not yet", "–", "–", "2", "–", "1"]
    assert "least on encode_word" in page.select("img")[1]["alt"]


def test_the_commonest_mistake_comes_first_with_its_advice(page):
    first, second = page.select(".mistakes > li")
    assert first.text.startswith("encode_word: takes-leftmost-pair, 2 of 3")
    assert "Overlaps count here" in second.text


def test_who_needs_attention(page):
    assert below(page, "Without a grade: 1").endswith("is empty. Ask for it again. empty-3")
    assert below(page, "Flagged: 1").startswith("flagged-1")
    assert "Marked late by Canvas" in below(page, "Late: 1")
    assert below(page, "Answers to mark: 1").endswith("flagged-1")


def test_names_stay_text_and_nothing_is_fetched(page):
    assert MARKUP in page.text
    assert [each["src"][:10] for each in page.select("[src]")] == ["data:image"] * 2
    assert not page.select("script, link")


def test_after_marking_it_shows_totals_and_links_to_fresh_feedback(course):
    mark(course, "flagged-1", 6)
    page = report(course, "else where/class.html")
    assert "of 44 points" in page.img["alt"]
    assert exercise(page, "written-evidence")[1] == "20%"
    section = page.select_one(page.find("a", string="flagged-1")["href"])
    total = page.select("details table")[-1].find("a", string="flagged-1").find_next("td", "number")
    feedback = (course.root / section.code.text).read_text("utf-8")
    assert "takes-leftmost-pair" in section.text and "written-evidence: 6 of 10" in section.text
    assert f"<strong>{total.text} of 44 points</strong>" in feedback and "6 of 10" in feedback
    assert all(page.select(a["href"]) for a in page.select("a") if a["href"] != "#top")


def test_before_grading_it_says_what_to_run(tmp_path):
    course = small_course(tmp_path)
    with pytest.raises(CourseError, match="tokengrader collect"):
        report(course)
    hand_in(course, "waiting", b"x")
    page = report(course)
    assert "Run tokengrader grade" in below(page, "Without a grade: 1")
    assert not page.img
    with pytest.raises(CourseError, match="not a web page"):
        report(course, "gradebook.db")


def test_the_first_cause_is_named_and_not_the_right_function_that_calls_it(tmp_path):
    course = small_course(tmp_path, "c.Judge.carry_marks = False")
    wrong = Draft(course.master(BPE)).solve().paste("merge_pair", merges_first_occurrence_only)
    collect_and_grade(course, {"one.ipynb": wrong.write("written-evidence", "To mark.")})
    assert report(course).select("img")[1]["alt"].startswith("Mistakes in merge_pair come first")
