"""What an author writes with `Exercise`."""

import sys
from dataclasses import replace
from types import SimpleNamespace

import nbformat
import pytest

from tokengrader.errors import GraderFault
from tokengrader.exercises import Case, Exercise, Group


def short_lists(random):
    yield from [([2, 1],), ([3, 1, 2],)]


def long_lists(random):
    yield (random.sample(range(99), 9),)


def test_decorators_register_in_order_and_leave_a_copy_alone():
    exercise = Exercise("ordered", sorted)
    assert exercise.group("short")(short_lists) is short_lists
    assert list(exercise.cases()) == ["short"]
    copy = replace(exercise)
    exercise.group("long", weight=3)(long_lists)
    assert exercise.mistake(list) is list
    assert exercise.groups == [Group("short", short_lists), Group("long", long_lists, 3)]
    assert list(exercise.cases()) == ["short", "long"]
    assert (len(copy.groups), len(copy.mistakes)) == (1, 0)


def test_a_reference_that_changes_its_argument_is_harmless():
    def largest(numbers):
        numbers.sort()
        return numbers.pop()

    exercise = Exercise("largest", largest, [Group("short", short_lists)])
    assert exercise.assess(max, 4).earned == 4


def test_two_groups_with_one_name_are_refused():
    with pytest.raises(GraderFault, match="two groups named 'a'"):
        Exercise("ordered", sorted, [Group("a", short_lists), Group("a", long_lists)])
    exercise = Exercise("ordered", sorted, [Group("a", short_lists)])
    with pytest.raises(GraderFault, match="two groups named 'a'"):
        exercise.group("a")(long_lists)


def test_an_exercise_without_groups_is_refused():
    with pytest.raises(GraderFault, match="no group"):
        Exercise("ordered", sorted).assess(sorted, 1)


@pytest.mark.parametrize(
    ("running", "grade_id", "points"),
    [("second", "cell-1a2b", 7), ("edited", "ordered-hidden", 7), ("edited", "cell-1a2b", 100)],
)
def test_a_kernel_reads_the_points_from_the_notebook(
    tmp_path, monkeypatch, running, grade_id, points
):
    def cell(source, **labels):
        return nbformat.v4.new_code_cell(source, metadata={"nbgrader": {"grade": True, **labels}})

    cells = [cell("first", grade_id="other", points=2), cell("second", grade_id=grade_id, points=7)]
    nbformat.write(nbformat.v4.new_notebook(cells=cells), tmp_path / "work.ipynb")
    (tmp_path / "broken.ipynb").write_text("{")
    monkeypatch.chdir(tmp_path)
    shell = SimpleNamespace(user_ns={"In": ["", running]})
    monkeypatch.setitem(sys.modules, "IPython", SimpleNamespace(get_ipython=lambda: shell))
    exercise = Exercise("ordered", sorted, [Group("short", short_lists)])
    assert exercise.grade(sorted) == points
    assert exercise.grade(sorted, points=3) == 3


def test_a_reference_that_raises_is_named_with_its_group_and_line():
    names = {}
    exec("def first(items):\n    raise ValueError", names)
    with pytest.raises(GraderFault) as fault:
        Exercise("first", names["first"], [Group("short", short_lists)]).cases()
    for part in ("group 'short'", "reference raised ValueError,", "line 2", "raises=ValueError"):
        assert part in str(fault.value)


@pytest.mark.parametrize(
    ("inputs", "message"),
    [
        (lambda random: [(random.choice([]),)], r"inputs raised IndexError.*test_authoring\.py"),
        (lambda _: [Case((object(),))], "plain data"),
        (lambda _: [], "no cases"),
    ],
)
def test_a_broken_group_is_named(inputs, message):
    with pytest.raises(GraderFault, match=f"group 'broken'.*{message}"):
        Exercise("ordered", sorted, [Group("broken", inputs)]).cases()
