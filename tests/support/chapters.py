"""The chapters of this checkout, for tests that run over all of them."""

from functools import cache
from pathlib import Path

import pytest

from tokengrader.notebooks import solved
from tokengrader.notebooks.master import Role, grade_id
from tokengrader.stores.folder import Course

ROOT = Path(__file__).parents[2]
COURSE = Course.open(ROOT)
CHAPTERS = COURSE.assignments()


def _param(chapter, *rest):
    # One process takes a whole chapter, and so builds its cases once.
    name = "/".join([chapter, *rest])
    return pytest.param(chapter, *rest, id=name, marks=pytest.mark.xdist_group(chapter))


def exercise_names(chapter):
    return [grade_id(cell) for cell in COURSE.master(chapter).cells(Role.SOLUTION)]


every_chapter = pytest.mark.parametrize("chapter", [_param(chapter) for chapter in CHAPTERS])
every_exercise = pytest.mark.parametrize(
    ("chapter", "name"), [_param(c, name) for c in CHAPTERS for name in exercise_names(c)]
)


@cache
def solutions(chapter):
    return solved.solutions(COURSE.master(chapter))


@cache
def graded_by(chapter):
    return solved.tests_of(COURSE.master(chapter))


def styles(chapter):
    """Whole solutions of the assignment, written differently from the master's."""
    return sorted((ROOT / "tests" / "styles" / chapter).glob("*.py"))
