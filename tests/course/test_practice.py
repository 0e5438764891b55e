"""The released practice cases are fair, name the known mistakes, and earn nothing."""

import runpy
import tomllib
from functools import cache
from pathlib import Path

import pytest

from support.cells import output_of, run_cell
from support.chapters import COURSE, every_chapter, every_exercise, graded_by, solutions, styles
from tokencourse.checks import Case, practice_file, wire
from tokencourse.checks.outcome import Outcome
from tokencourse.checks.results import Results
from tokengrader.course.practice import practice_json
from tokengrader.course.practice_traits import traits
from tokengrader.exercises.exercise import mistake_name
from tokengrader.exercises.secret import SECRET_VARIABLE
from tokengrader.notebooks import solved
from tokengrader.notebooks.master import grade_id

ONLY_SLOW = {"does-too-much-each-round"}
WRONG_ANSWERS = tomllib.loads(Path(__file__).with_name("wrong_answers.toml").read_text("utf-8"))
NAMED_MISTAKES = tomllib.loads(Path(__file__).with_name("named_mistakes.toml").read_text("utf-8"))


def released(chapter):
    return (COURSE.path("release", chapter) / practice_file.FILE_NAME).read_bytes()


@cache
def practice_of(chapter, name):
    return practice_file.load(practice_file.entries(released(chapter))[name])


def results_of(function, practice):
    outcomes = {case: case.run(function) for case in practice.cases}
    return Results("f", practice.cases, outcomes, practice.tolerance)


@every_chapter
def test_the_released_file_is_up_to_date_under_any_secret(chapter, monkeypatch):
    monkeypatch.setenv(SECRET_VARIABLE, "another course")
    graded_by(chapter)[next(iter(graded_by(chapter)))].exercise.cases()  # fills the caches
    assert practice_json(COURSE.master(chapter)) == released(chapter), "run `tokengrader release`"
    assert len(released(chapter)) < 200_000


@every_exercise
def test_right_answers_pass(chapter, name):
    practice = practice_of(chapter, name)
    assert len(practice.cases) >= 8
    others = [runpy.run_path(str(path))[name] for path in styles(chapter)]
    for function in [solutions(chapter)[name], *others]:
        results = results_of(function, practice)
        assert not results.failed, results.failure()


@every_exercise
def test_each_known_mistake_is_named_and_no_other(chapter, name):
    practice = practice_of(chapter, name)
    for mistake in graded_by(chapter)[name].exercise.mistakes:
        results = results_of(mistake, practice)
        named = {m.name for m in practice.mistakes if results.failed and results.match(m.outcome)}
        assert named == {mistake_name(mistake)} - ONLY_SLOW


@every_exercise
@pytest.mark.parametrize("secret", ["", "another course"])
def test_a_table_of_all_answers_earns_no_hidden_point(chapter, name, secret, monkeypatch):
    monkeypatch.setenv(SECRET_VARIABLE, secret)
    tests = graded_by(chapter)[name]
    known = [*practice_of(chapter, name).cases, *tests.examples]
    table = {practice_file.checksum(case): case for case in known}

    def look_up(*args):
        case = table[practice_file.checksum(Case(args))]
        if case.raises:
            raise case.raises
        return wire.normalise(case.returns)

    assert not results_of(look_up, practice_of(chapter, name)).failed
    assert tests.exercise.assess(look_up, 10).earned == 0


@every_exercise
def test_every_kind_of_value_in_a_hidden_group_is_tried_at_the_cell(chapter, name):
    tests = graded_by(chapter)[name]
    tried = set().union(*map(traits, [*practice_of(chapter, name).cases, *tests.examples]))
    for group, cases in tests.exercise.cases().items():
        untried = set().union(*map(traits, cases)) - tried
        assert not untried, f"add a `for_practice` input like those of {group!r}"


@every_chapter
def test_the_cell_has_working_for_wrong_answers_and_it_is_the_judges(chapter):
    for name, tests in graded_by(chapter).items():
        practice, due, shown = practice_of(chapter, name), 0, 0
        for case in practice.cases if tests.exercise.working else []:
            # The answer to another case is wrong in ways that `release` never tried.
            others = [Outcome(other.expected) for other in practice.cases[::4] if not other.raises]
            for outcome in [*others, *map(case.run, tests.exercise.mistakes)]:
                judges = tests.exercise.working_for(case, outcome)
                if judges and not isinstance(case.expected, set):  # a set has no steps
                    lines = practice.working(case, outcome)
                    assert set(lines) <= set(judges), (name, case.args, outcome.value)
                    due, shown = due + 1, shown + bool(lines)
        assert shown >= 0.9 * due, name


def test_the_capstones_rules_are_tried_at_the_cell():
    def build_tokenizer(texts, size):
        joined = {name: [" ".join(articles)] for name, articles in texts.items()}
        return solutions("11-new-language")["build_tokenizer"](joined, size)

    practice = practice_of("11-new-language", "build_tokenizer")
    results = results_of(build_tokenizer, practice)
    case = results.case_to_show
    assert "No right answer holds" in practice.working(case, results.outcomes[case])[0]


def wrong_answers(listing):
    for chapter, exercises in listing.items():
        for name, answers in exercises.items():
            for label, answer in answers.items():
                group = pytest.mark.xdist_group(chapter)
                test_id = f"{chapter}/{name}/{label}"
                yield pytest.param(chapter, name, label, answer["code"], id=test_id, marks=group)


@pytest.mark.parametrize(("chapter", "name", "label", "code"), list(wrong_answers(NAMED_MISTAKES)))
def test_a_common_mistake_gets_its_own_name_at_the_cell_and_from_the_judge(
    chapter, name, label, code
):
    function = run_cell(code, dict(solutions(chapter)))[name]
    practice = practice_of(chapter, name)
    results = results_of(function, practice)
    assert [mistake.name for mistake in practice.mistakes if results.match(mistake.outcome)] == [
        label
    ]
    assert graded_by(chapter)[name].exercise.assess(function, 10).mistake == label


@pytest.mark.parametrize(("chapter", "name", "label", "code"), list(wrong_answers(WRONG_ANSWERS)))
def test_an_unforeseen_mistake_gets_its_line(chapter, name, label, code, monkeypatch):
    monkeypatch.chdir(COURSE.path("release", chapter))
    monkeypatch.setattr("tokencourse.checks.practice.SEARCH_SECONDS", 600)
    monkeypatch.setattr("tokencourse.checks.practice.SHORT_SEARCH_SECONDS", 600)
    master = COURSE.master(chapter)
    namespace = run_cell(code, solved.solutions(master))
    [test] = [cell for cell in master.released.cells if grade_id(cell) == f"{name}-visible"]
    shown = output_of(test.source, namespace)
    lines = enumerate(code.splitlines(), start=1)
    faulty = [(number, line.strip()) for number, line in lines if "# <-" in line]
    pointers = [line for line in shown.splitlines() if "Look at line" in line or " or line" in line]
    assert any(f"line {n}" in p and p.endswith(text) for n, text in faulty for p in pointers), shown
    is_sound_loop = [": for " in p and "# <-" not in p for p in pointers]
    assert not any(is_sound_loop), shown
