"""Draw an assignment's practice cases, from a public seed and never from the course secret."""

import sys
from functools import partial
from types import FrameType

from tokencourse.checks import Case, practice_file
from tokencourse.checks.guard import printing_at_most
from tokencourse.checks.practice_file import Practice, checksum
from tokencourse.checks.practice_working import Working
from tokencourse.errors import CourseError
from tokengrader.course.practice_choice import Source, choose
from tokengrader.course.practice_working import working_of
from tokengrader.exercises.exercise import Exercise, Group, advice_of, mistake_name
from tokengrader.notebooks.master import Master
from tokengrader.notebooks.solved import tests_of

SEEDS = ("practice 1", "practice 2", "practice 3")
CORPORA = {f"tokencourse.data.{name}" for name in ("english", "udhr", "gpt2")}


def practice_json(master: Master) -> bytes | None:
    """Return the content of practice.json, or None if no exercise has a case that it can hold."""
    try:
        with printing_at_most(0):
            tests = tests_of(master).values()
            found = [(t.exercise.name, practice_for(t.exercise, t.examples)) for t in tests]
    except CourseError as error:
        raise CourseError(
            f"The practice cases of {master.path} could not be made, and release/ is as it was.\n"
            f"{error}"
        ) from error
    except Exception as error:
        raise CourseError(
            f"The practice cases of {master.path} could not be made: {error!r}. Fix the master or "
            "its exercises. release/ is as it was."
        ) from error
    exercises = {name: practice for name, practice in found if practice.cases}
    return practice_file.dumps(exercises) if exercises else None


def practice_for(exercise: Exercise, examples: list[Case]) -> Practice:
    """Choose one exercise's practice cases, and record what its known mistakes do on them."""
    tolerance, shown = exercise.tolerance, set(map(checksum, examples))
    agreed = [case for case in examples if case.passed_by(case.run(exercise.reference), tolerance)]
    more = [Group("examples", lambda _: (case if case.raises else case.args for case in agreed))]
    if exercise.practice:
        more.append(Group("practice", exercise.practice))
    public, hidden = ([_drawn(exercise, g) for g in groups] for groups in (more, exercise.groups))
    known = [
        (mistake_name(m), advice_of(m), partial(exercise.outcome_of, m)) for m in exercise.mistakes
    ]
    cases, mistakes = choose(public, hidden, shown, known, tolerance)
    return Practice(
        cases,
        mistakes,
        tolerance,
        sorted(shown),
        exercise.tokenizer,
        exercise.long_inputs,
        _workings(exercise, [*agreed, *cases]),
    )


def _workings(exercise: Exercise, cases: list[Case]) -> dict[int, Working]:
    if not exercise.working:
        return {}
    distinct = {checksum(case): case for case in cases}
    found = {key: working_of(exercise, case) for key, case in distinct.items()}
    return {key: working for key, working in found.items() if working}


def _drawn(exercise: Exercise, group: Group) -> Source:
    """Return a group's cases under the public seeds, up to the first that needs a corpus."""
    draws: list[list[Case]] = []
    needs_corpus, previous = False, sys.getprofile()
    _clear_caches(group)
    for seed in SEEDS:
        draws.append([])
        sys.setprofile(_refuse_corpus)
        try:
            with exercise.explaining_errors(group):
                for case in exercise.draw(group, seed):
                    draws[-1].append(case)
        except _CorpusNeeded:
            needs_corpus = True
        finally:
            sys.setprofile(previous)
    return Source(draws, has_more=needs_corpus)


class _CorpusNeeded(BaseException):
    """We may fetch corpora and weights, but not pass them on."""


def _refuse_corpus(frame: FrameType, event: str, _: object) -> None:
    if event == "call" and frame.f_globals.get("__name__") in CORPORA:
        raise _CorpusNeeded


def _clear_caches(group: Group) -> None:
    """Clear what the group's chapter has cached, which could hide that it reads a corpus."""
    package = str(getattr(group.inputs, "__module__", ""))
    package = package.rpartition(".")[0] or package
    for name, module in list(sys.modules.items()):
        if f"{name}.".startswith(f"{package}."):
            for value in vars(module).values():
                if hasattr(value, "cache_clear") and value.__module__ == name:
                    value.cache_clear()
