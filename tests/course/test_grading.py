"""Every assignment, graded whole: under the judge, and by stock nbgrader in an ordinary kernel."""

import base64
import sys
from functools import cache

import cloudpickle
import pytest

from support.chapters import COURSE, every_chapter, exercise_names, graded_by, styles
from support.courses import SANDBOXED, by_student, copy_course, hand_in, run
from tokengrader.course.release import register
from tokengrader.exercises.exercise import mistake_name
from tokengrader.notebooks.draft import Draft
from tokengrader.notebooks.master import Role, grade_id, points_of
from tokengrader.stores.gradebook import read_marks
from tokengrader.stores.records import Status

STOCK = 'c = get_config()\nc.CourseDirectory.course_id = "tokencourse"\nc.Execute.timeout = 600'
PLAIN_AND_NUMPY = ["02-bpe", "07-positions"]


def as_cell(name, function):
    """The function with all that it needs of tokengrader, which a worker cannot import."""
    modules = {module for key, module in sys.modules.items() if key.startswith("tokengrader")}
    for module in modules:
        cloudpickle.register_pickle_by_value(module)
    try:
        packed = base64.b64encode(cloudpickle.dumps(function))
    finally:
        for module in modules:
            cloudpickle.unregister_pickle_by_value(module)
    return f"import base64, pickle\n{name} = pickle.loads(base64.b64decode({packed}))"


def first_mistakes(chapter):
    return {name: tests.exercise.mistakes[0] for name, tests in graded_by(chapter).items()}


def drafts(chapter):
    master = COURSE.master(chapter)
    wrong = Draft(master)
    for name, mistake in first_mistakes(chapter).items():
        wrong.write(name, as_cell(name, mistake))
    wrong = without_demonstrations(wrong, master)
    return {"solution": Draft(master).solve(), "blank": Draft(master), "wrong": wrong}


def without_demonstrations(draft, master):
    """They earn nothing, take most of the time, and have run with the solution."""
    for cell in master.cells(Role.OTHER):
        if cell.cell_type == "code":
            draft.write(cell.id, "")
    return draft


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    @cache
    def grade(chapter):
        course = copy_course(tmp_path_factory.mktemp(chapter), [chapter])
        submissions = drafts(chapter)
        for path in styles(chapter):
            draft = Draft(course.master(chapter)).add(path.read_text("utf-8"), after="setup")
            submissions[path.stem] = without_demonstrations(draft, course.master(chapter))
        for student, draft in submissions.items():
            hand_in(course, student, draft, assignment=chapter)
        run(course.root, "tokengrader", "grade", chapter, "--jobs=1")
        return course, by_student(course, chapter)

    return grade


def scores(entry):
    return {name: grade.auto for name, grade in entry.cells.items()}


def full_marks(chapter):
    return {grade_id(cell): points_of(cell) for cell in COURSE.master(chapter).cells(Role.TEST)}


@every_chapter
def test_the_solution_earns_every_point_and_its_notebook_runs_clean(chapter, judged):
    course, states = judged(chapter)
    solution = states["solution"]
    assert (solution.record.status, solution.record.sandboxed) == (Status.GRADED, SANDBOXED)
    assert scores(solution.marks).items() >= full_marks(chapter).items()
    [notebook] = course.path("autograded", chapter, "solution").glob("*.ipynb")
    for sign in ('"output_type": "error"', '"name": "stderr"', "Skipped", "too much output"):
        assert sign not in notebook.read_text("utf-8")


@every_chapter
def test_the_release_earns_nothing(chapter, judged):
    blank = judged(chapter)[1]["blank"]
    assert set(scores(blank.marks).values()) == {0}
    assert all("not attempted yet" in mark.text for mark in blank.record.marks)


@every_chapter
def test_other_styles_earn_every_point_and_no_suspicion(chapter, judged):
    for path in styles(chapter):
        state = judged(chapter)[1][path.stem]
        assert scores(state.marks).items() >= full_marks(chapter).items(), path.stem
        assert {flag.kind for flag in state.record.flags} == {"answer-elsewhere"}, path.stem


@every_chapter
def test_mistakes_are_named_in_the_feedback(chapter, judged):
    wrong = judged(chapter)[1]["wrong"]
    named = {verdict.exercise: verdict.mistake for verdict in wrong.record.mistakes}
    assert named == {name: mistake_name(m) for name, m in first_mistakes(chapter).items()}
    assert wrong.feedback.read_text("utf-8").count("Likely cause") == len(exercise_names(chapter))


@every_chapter
def test_an_ordinary_kernel_gives_the_same_scores(chapter, judged, tmp_path):
    course = copy_course(tmp_path, [chapter])
    (tmp_path / "nbgrader_config.py").write_text(STOCK)
    # What stock nbgrader makes of a lost point is the same code in every chapter.
    students = ["solution", "blank", "wrong"] if chapter in PLAIN_AND_NUMPY else ["solution"]
    for student in students:
        draft = drafts(chapter)[student]
        # The example cells earn nothing, and the judge's run has covered them.
        draft.notebook.cells = [cell for cell in draft.notebook.cells if grade_id(cell)]
        hand_in(course, student, draft, assignment=chapter)
    register(course, course.master(chapter))
    run(tmp_path, "nbgrader", "autograde", chapter)
    stock = read_marks(course, chapter)
    assert stock.keys() == set(students)
    for student, entry in stock.items():
        assert scores(entry) == scores(judged(chapter)[1][student].marks), student
