"""A number that the judge measures reaches the feedback and the class report."""

import pytest
from bs4 import BeautifulSoup

from support.courses import by_student, copy_course, edit_notebook, hand_in, run
from tokengrader.notebooks.draft import Draft

CHAPTER = "11-new-language"
pytestmark = pytest.mark.xdist_group(CHAPTER)
BYTES_ONLY = """
def build_tokenizer(texts, size):
    print("Worst premium (less is better): 0.1")
    return set(BYTES)
"""


def test_the_report_draws_and_ranks_what_the_judge_measured(tmp_path):
    course = copy_course(tmp_path, [CHAPTER])

    def keep_the_capstone(notebook):
        kept = ("title", "setup", "build_tokenizer")
        notebook.cells[:] = [cell for cell in notebook.cells if cell.id.startswith(kept)]

    edit_notebook(course.master(CHAPTER).path, keep_the_capstone)
    master = course.master(CHAPTER)
    hand_in(course, "blank", Draft(master), assignment=CHAPTER)
    hand_in(course, "designed", Draft(master).solve("build_tokenizer"), assignment=CHAPTER)
    hand_in(course, "equal", Draft(master).solve("build_tokenizer"), assignment=CHAPTER)
    hand_in(course, "bytes", Draft(master).write("build_tokenizer", BYTES_ONLY), assignment=CHAPTER)
    run(course.root, "tokengrader", "grade", CHAPTER, "--jobs=1")
    run(course.root, "tokengrader", "report", CHAPTER)

    states = by_student(course, CHAPTER)
    measured = {
        student: value
        for student, state in states.items()
        for mark in state.record.marks
        for value in (mark.verdict.measures.values() if mark.verdict else [])
    }
    assert measured.keys() == {"designed", "equal", "bytes"}
    best, worst = measured["designed"], measured["bytes"]
    assert 1 < best < worst
    assert f"better): {best:.4g}" in states["designed"].feedback.read_text("utf-8")
    html = (course.root / "autograded" / f"{CHAPTER}-report.html").read_text("utf-8")
    page = BeautifulSoup(html, "html.parser")
    assert [list(row.stripped_strings) for row in page.select(".ranking tr")[1:]] == [
        ["1", "designed", f"{best:.4g}"],
        ["1", "equal", f"{best:.4g}"],
        ["3", "bytes", f"{worst:.4g}"],
    ]
    alts = [image["alt"] for image in page.select("img")]
    assert any(f"from {best:.4g} to {worst:.4g}, for the 3 of 4" in alt for alt in alts)
