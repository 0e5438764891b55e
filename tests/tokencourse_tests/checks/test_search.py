"""The search names a line only when an edit there clearly helps, and does no harm."""

import pytest

from support.cells import run_cell
from tokencourse.checks import Case, Tolerance
from tokencourse.checks.program import Program
from tokencourse.checks.results import Results
from tokencourse.checks.search import Search
from tokencourse.checks.versions import Budget

TOTALS = [Case((items,), sum(items)) for items in ([], [4], [1, 2], [5, 7, 9], [3, 3, 8, 20])]


def advice(source, cases=TOTALS, calls=9000, namespace=None, exercises=()):
    function = run_cell(source, {} if namespace is None else namespace)["f"]
    results = Results("f", cases, {case: case.run(function) for case in cases}, Tolerance())
    return Search(Program(function, exercises), results, Budget(calls)).find().words("f")


WRONG_SIGN = "\n\ndef f(items):\n    n = 0\n    for x in items:\n        n = x\n    return n"


def test_the_line_is_numbered_as_in_its_cell_and_no_fix_is_given():
    assert advice(WRONG_SIGN) == [
        "Look at line 6: n = x",
        "A small change to this line, or to where it stands, makes every case pass.",
    ]


def test_the_search_is_bounded():
    assert advice(WRONG_SIGN, calls=3) == []


def test_a_line_that_would_only_cancel_the_fault_is_not_named():
    lines = advice("def f(items):\n    n = 1\n    for x in items:\n        n += x\n    return n")
    assert lines[0] == "Look at line 2: n = 1" and "line 5" not in "".join(lines)


def test_a_loop_that_could_run_backwards_is_not_blamed_for_a_line_inside_it():
    source = "def f(items):\n    r = []\n    for x in items:\n        r.insert(0, -x)\n    return r"
    line, _ = advice(source, [Case(c.args, [-x for x in c.args[0]]) for c in TOTALS])
    assert line == "Look at line 4: r.insert(0, -x)"


def test_two_faults_that_spoil_every_case_get_both_lines_or_none():
    source = "def f(items):\n    n = 77\n    for x in items:\n        n *= x\n    return n"
    assert advice(source)[:2] == ["Look at line 2: n = 77", "    and line 4: n *= x"]
    assert not advice(source.replace("return n", "return n * 13 + 0.5"))


def test_one_of_two_faults_is_named_and_so_is_the_fact_that_there_is_more():
    source = "def f(items):\n    if 20 in items:\n        return 77\n    return len(items)"
    line, reason, more = advice(source)
    assert line == "Look at line 4: return len(items)"
    assert reason.endswith("makes 3 more cases pass.") and more.endswith("there is more to fix.")


def test_an_edit_that_breaks_a_case_is_no_lead():
    cases = [Case((n,), answer) for n, answer in enumerate([0, 5, 10, 8, 9, 10, 71])]
    assert not advice("def f(n):\n    return n * 5", cases)


def test_a_name_that_is_not_defined_gets_its_line_whatever_else_is_wrong():
    source = "def f(items):\n    n = 77\n    n = product(items) * n\n    return n"
    assert advice(source)[0] == "Look at line 3: n = product(items) * n"


def test_one_slip_in_different_code_on_three_lines_is_found():
    source = "def f(a, b, c):\n    x = a // 2\n    y = b // 4\n    z = c // 8\n    return x, y, z"
    cases = [Case((n, n, n), (n / 2, n / 4, n / 8)) for n in (1, 3, 5, 7)]
    line, reason = advice(source, cases)
    assert line == "Look at line 2: x = a // 2" and "where the same slip comes again" in reason


def test_a_helper_is_edited_but_another_exercise_is_not():
    source = "def g(a, b):\n    return a * b\n" + WRONG_SIGN.replace("n = x", "n = g(n, x)")
    assert "line 2, in g: return a * b" in "".join(advice(source))
    assert "in g" not in "".join(advice(source, exercises=["g"]))


def test_state_is_noticed_and_the_notebooks_variables_are_left_alone():
    source = "seen = []\ndef f(items):\n    seen.extend(items)\n    return sum(seen)"
    namespace = {}
    lines = advice(source, namespace=namespace)
    assert lines[0].startswith("This call is right when it runs alone")
    assert any(line.endswith("line 1: seen = []") for line in lines)
    assert namespace["seen"] == [x for case in TOTALS for x in case.args[0]]


def test_a_parameter_lacks_a_step_only_in_a_while_loop():
    by_value = (
        "def f(first, others):\n    n = 0.5\n    for x in [first, *others]:\n"
        "        sign = 3 if x == first else -1\n        n += sign * x\n    return n"
    )
    lists = [], [7], [4], [9, 4, 4], [-4, 4, 2]
    cases = [Case((4, others), 12.5 - sum(others)) for others in lists]
    assert "A step is missing" not in "".join(advice(by_value, cases))
    doubling = "def f(n):\n    r = []\n    while len(r) < 5:\n        r.append(n)\n    return r"
    cases = [Case((n,), [n, 2 * n, 4 * n, 8 * n, 16 * n]) for n in range(4)]
    assert "A step is missing" in "".join(advice(doubling, cases))


def test_an_error_by_accident_is_no_fix():
    cases = [*TOTALS[1:], Case(([],), raises=ValueError)]
    lines = advice("def f(items):\n    size = len(items)\n    return sum(items)", cases)
    assert lines[0] == "Look at line 2: size = len(items)"
    assert lines[1].startswith("A step is missing")


@pytest.mark.parametrize(
    "line",
    [
        "big = 10**9; n = len([0] * 2) + 2**2 + len(list(range(2))) + (1 << 2)",
        "big = cycle(items); n = len(list(items))",
        "n = 'ab'\n    for _ in range(2): n = n + n\n    n = 99",
    ],
)
def test_edits_that_would_fill_the_memory_are_stopped(line):
    source = f"from itertools import cycle\ndef f(items):\n    {line}\n    return 0.5"
    assert all(line.startswith(("Look at line", "A small")) for line in advice(source))


def test_code_that_touches_files_is_never_edited():
    with pytest.raises(ValueError, match="outside"):
        advice("import os\ndef f(items):\n    return os.getpid()")
