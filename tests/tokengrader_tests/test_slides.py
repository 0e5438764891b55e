"""The rules that make slides of a lesson, and the command."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook, new_output

from support.chapters import ROOT
from support.courses import copy_course, run, snapshot
from tokencourse.errors import CourseError
from tokengrader.slides import budget
from tokengrader.slides.folder import lessons
from tokengrader.slides.lesson import Kind, read_lesson
from tokengrader.slides.markup import prose_html
from tokengrader.slides.outline import outline
from tokengrader.slides.prose import sentences

BPE = "02-bpe"


def printing(code, text):
    return new_code_cell(code, outputs=[new_output("stream", name="stdout", text=text)])


def steps_of(folder, *cells):
    cells = [new_markdown_cell(c) if isinstance(c, str) else c for c in ["# 1. Title", *cells]]
    nbformat.write(new_notebook(cells=cells), folder / "lesson.ipynb")
    return outline(read_lesson(folder / "lesson.ipynb"))


def slides_of(folder, *cells):
    return [slide for step in steps_of(folder, *cells)[1:] for slide in step.slides]


def test_a_sentence_does_not_end_within_code_maths_or_quotes():
    parts = ['Type "Hi. You?" or `a. B`.', "Is $1. X$ more?", "**Why not?**", "`x` is, e.g. One."]
    assert sentences(" ".join(parts)) == parts


def test_a_question_comes_before_its_output_and_the_explanation_after(tmp_path):
    cells = ["## Sums\n\nTake two. What is the sum?", printing("1 + 1", "<2>"), "It is two."]
    ask, see = slides_of(tmp_path, *cells)
    assert (ask.layout, ask.question.strip(), ask.output) == ("predict", "What is the sum?", "")
    assert "&lt;2&gt;" in see.output
    assert (see.answer, see.notes) == ("It is two.", ["It is two."])


def test_a_question_that_the_prose_answers_is_not_put_to_the_room(tmp_path):
    [slide] = slides_of(tmp_path, "## Sums\n\nWhy add? Because we can.", printing("1 + 1", "2"))
    assert slide.layout == "result"


def test_a_plots_title_is_not_shown_with_the_question(tmp_path):
    plot = new_output("display_data", {"text/html": "<img src='data:,'>"})
    cell = new_code_cell('word = "low"\nplot(word, title="It rises")', outputs=[plot])
    ask, _ = slides_of(tmp_path, "## Plots\n\nWill this word rise?", cell)
    assert ask.code == 'word = "low"'


def test_drills_are_left_out(tmp_path):
    drills = ["## Drills\n\nTry **these**.", printing("drills()", "1"), "### More\n\nAnd **this**."]
    assert [s.heading for s in slides_of(tmp_path, "## Sums\n\nAdd.", *drills)] == ["Sums"]


def test_a_long_lesson_fits_and_loses_no_slide(tmp_path):
    cells = []
    for _ in range(60):
        cells += ["## Part\n\nWhat is the sum?", printing("1 + 1", "2"), "It is two."]
    steps = steps_of(tmp_path, *cells, "## Summary\n\n- We can add.")
    lecture = budget.plan(steps)
    assert budget.MINUTES - 2 < lecture.minutes <= budget.MINUTES
    assert len(lecture.main + lecture.spare) == 1 + 2 * 60 + 1
    assert lecture.spare[0].layout == "predict"  # a question leaves together with its answer
    assert lecture.main[-1].heading == "Summary"
    assert "It is two." in lecture.main[-1].skipped


@pytest.mark.parametrize("chapter", lessons(ROOT))
def test_every_output_of_a_lesson_is_on_a_slide(chapter):
    sections = [s for s in read_lesson(lessons(ROOT)[chapter]) if s.title != "Drills"]
    shown = [slide.output for step in outline(sections) for slide in step.slides]
    outputs = [b.result for s in sections for b in s.blocks if b.kind is Kind.PRINTED]
    pictures = [b.result for s in sections for b in s.blocks if "<img" in b.result]
    assert outputs + pictures and set(outputs + pictures) <= set(shown)


def test_a_formula_that_cannot_be_shown_is_named():
    with pytest.raises(CourseError, match=r"cannot show \\nonsense"):
        prose_html(r"Take $\nonsense x$.")


def test_the_command_replaces_only_its_own_untouched_decks(tmp_path):
    copy_course(tmp_path, [BPE])
    talks = tmp_path / "talks"
    for chapter in [BPE, "01-text", BPE]:
        assert "minutes" in run(tmp_path, "tokengrader", "slides", chapter, "-o", "talks")
    assert sorted(path.name for path in talks.iterdir()) == ["01-text.html", f"{BPE}.html"]

    def refusal(*arguments):
        before = snapshot(tmp_path)
        printed = run(tmp_path, "tokengrader", "slides", *arguments, expect=1)
        assert snapshot(tmp_path) == before
        return printed

    assert f"The chapters are: 01-text, {BPE}" in refusal("2-bpe", "-o", "talks")
    assert "choose another folder" in refusal(BPE, "-o", "source")
    assert "is a file" in refusal(BPE, "-o", "environment.yml")
    deck = talks / f"{BPE}.html"
    deck.write_bytes(deck.read_bytes().replace(b"Your questions", b"My questions"))
    assert f"holds {BPE}.html" in refusal(BPE, "-o", "talks")
    lessons(tmp_path)[BPE].write_text("{")
    assert "not a notebook" in refusal(BPE, "-o", "new")
