"""The guides' own code, followed in a fresh course."""

import re

import nbformat

from support.chapters import ROOT
from support.courses import (
    BPE,
    SANDBOXED,
    by_student,
    configure,
    copy_course,
    earned,
    edit_cell,
    edit_notebook,
    hand_in,
    run,
    small_course,
)
from tokengrader.course.template import init
from tokengrader.exercises.bpe.count_pairs import skips_overlaps
from tokengrader.notebooks.draft import Draft


def blocks(page, language):
    return re.findall(rf"(?s)```{language}\n(.*?)```", (ROOT / "docs" / page).read_text("utf-8"))


ANSWER, VISIBLE, HIDDEN, VARIABLE, VARIABLE_TEST = blocks("adding-an-exercise.md", "python")
[TASK] = blocks("adding-an-exercise.md", "markdown")
[RELEASE_EXERCISE] = blocks("adding-an-exercise.md", "sh")
[RELEASED] = blocks("adding-an-exercise.md", "text")
[SETUP] = blocks("adding-a-chapter.md", "python")
TITLE, MODEL_ANSWER = blocks("adding-a-chapter.md", "markdown")
[RELEASE_CHAPTER] = blocks("adding-a-chapter.md", "sh")
[CHANGED] = blocks("changing-an-assignment.md", "python")
SLIP = "def longest_token(tokens): return sorted(tokens, key=len)[-1]"


def cell(source, name, **labels):
    """As the Create Assignment panel labels it."""
    is_test = "points" in labels
    locked = is_test or name == "setup"
    labels |= {"grade": is_test, "locked": locked, "solution": not locked, "task": False}
    labels |= {"grade_id": name, "schema_version": 3}
    return nbformat.v4.new_code_cell(source, metadata={"nbgrader": labels})


def new_exercise():
    return [
        nbformat.v4.new_markdown_cell(TASK),
        cell(ANSWER, "longest_token"),
        cell(VISIBLE, "longest_token-visible", points=1),
        cell(HIDDEN, "longest_token-hidden", points=4),
    ]


def written_answer():
    labels = {"grade": True, "locked": False, "solution": True, "task": False}
    labels |= {"grade_id": "why", "points": 2, "schema_version": 3}
    return nbformat.v4.new_markdown_cell(MODEL_ANSWER, metadata={"nbgrader": labels})


def groups(course):
    marks = by_student(course)["two-slips"].record.marks
    return next(mark.verdict.groups for mark in marks if mark.grade_id == "count_pairs-hidden")


def test_adding_an_exercise_and_changing_a_test(tmp_path):
    init(tmp_path, [BPE])
    course = configure(tmp_path, f"c.Judge.sandbox = {SANDBOXED}")
    path = course.master(BPE).path
    edit_notebook(path, lambda notebook: notebook.cells.extend(new_exercise()))
    assert RELEASED in run(tmp_path, *RELEASE_EXERCISE.split())
    released = (course.path("release", BPE) / path.name).read_text("utf-8")
    assert "longest token (5 points)" in released and "105 points: 95 for 10 functions" in released

    draft = Draft(course.master(BPE)).solve("best_pair").paste("count_pairs", skips_overlaps)
    hand_in(course, "two-slips", draft.write("longest_token", SLIP))
    assert "longest_token: last-wins-ties" in run(tmp_path, "tokengrader", "grade", BPE)
    assert "real text" in groups(course)

    markers = r"(?s)(?<=### BEGIN HIDDEN TESTS\n).*(?=### END HIDDEN TESTS)"
    edit_cell(path, "count_pairs-hidden", lambda source: re.sub(markers, CHANGED, source))
    run(tmp_path, "tokengrader", "release")
    run(tmp_path, "tokengrader", "grade", BPE)
    assert len(groups(course)) == 3 and "real text" not in groups(course)


def test_testing_a_variable(tmp_path):
    course = small_course(tmp_path)
    cells = [cell(VARIABLE, "num_tokens"), cell(VARIABLE_TEST, "num_tokens-hidden", points=2)]
    edit_notebook(course.master(BPE).path, lambda notebook: notebook.cells.extend(cells))
    assert "Released 02-bpe" in run(tmp_path, *RELEASE_EXERCISE.split())  # so a blank earns nothing


def test_adding_a_question(tmp_path):
    [question], [command] = (blocks("writing-a-question.md", kind) for kind in ("python", "sh"))
    copy_course(tmp_path, [BPE])
    (folder := tmp_path / "questions" / BPE).mkdir(parents=True)
    (folder / "vocabulary_size.py").write_text(question)
    assert "Questions: 7" in run(tmp_path, *command.split(), TOKENGRADER_SECRET="a secret")
    assert "How many pieces are there?" in (tmp_path / "trial/sheets.html").read_text("utf-8")
    assert "Add the three numbers." in (tmp_path / "trial/keys.html").read_text("utf-8")


def test_adding_a_chapter(tmp_path):
    course, chapter = copy_course(tmp_path, [BPE]), "20-extras"
    cells = [nbformat.v4.new_markdown_cell(TITLE), cell(SETUP, "setup"), *new_exercise()]
    cells += [nbformat.v4.new_markdown_cell("### Why are long tokens useful?"), written_answer()]
    course.path("source", chapter).mkdir()
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    notebook = nbformat.v4.new_notebook(cells=cells, metadata=kernel)
    nbformat.write(notebook, course.path("source", chapter) / "extras.ipynb")
    assert "Released 20-extras" in run(tmp_path, *RELEASE_CHAPTER.split())
    run(tmp_path, "tokengrader", "bundle", chapter)
    draft = Draft(course.master(chapter)).write("longest_token", SLIP)
    total = "There are 7 points: 5 for a function and 2 for a written answer."
    assert total in draft.notebook.cells[0].source
    assert draft.cell("why").source == "YOUR ANSWER HERE"
    hand_in(course, "one-slip", draft, assignment=chapter)
    assert "longest_token: last-wins-ties" in run(tmp_path, "tokengrader", "grade", chapter)
    assert earned(by_student(course, chapter)["one-slip"]) == 2
