"""The judge finds the faulty line in the worker, and that changes no grade."""

import pytest

from support.courses import BPE, SANDBOXED, small_course
from tokengrader.exercises import Exercise, Group
from tokengrader.judge import advice
from tokengrader.judge.limits import Limits
from tokengrader.judge.process import Confinement, Worker
from tokengrader.judge.trial import judge
from tokengrader.notebooks.draft import Draft
from tokengrader.notebooks.reading import parse_cells
from tokengrader.notebooks.rebuild import rebuild

SHORT_RANGE = """
def count_pairs(words):
    counts = Counter()
    for word, n in words.items():
        for i in range(len(word) - 2):
            counts[word[i : i + 2]] += n
    return counts
"""


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return small_course(tmp_path_factory.mktemp("advice"))


def judged(course, **answers):
    master = course.master(BPE)
    draft = Draft(master).solve()
    for name, source in answers.items():
        draft.write(name, source)
    notebook, _ = rebuild(parse_cells(bytes(draft)), master)
    return judge(notebook, master, Confinement(Limits(), SANDBOXED, course.root))


def verdicts(judgement):
    return {mark.verdict.exercise: mark.verdict for mark in judgement.marks if mark.verdict}


def test_the_line_is_found_from_arguments_alone_and_is_the_same_each_time(course, monkeypatch):
    sent, ask = [], Worker.ask
    monkeypatch.setattr(Worker, "ask", lambda *a: sent.append(a[1:3]) or ask(*a))
    first = judged(course, count_pairs=SHORT_RANGE)
    assert (
        "  Look at line 5: for i in range(len(word) - 2):"
        in verdicts(first)["count_pairs"].details()
    )
    graded = {payload for request, payload in sent if request[0] == "call"}
    edits = [(request, payload) for request, payload in sent if request[0] == "edit"]
    assert edits and all(len(request) == 3 and payload in graded for request, payload in edits)
    assert judged(course, count_pairs=SHORT_RANGE) == first


@pytest.mark.parametrize("attack", ["__import__('os')._exit(1)", "print('x')"])
def test_a_worker_that_dies_or_lies_in_the_search_changes_no_grade(course, attack, monkeypatch):
    source = f"""{SHORT_RANGE}
from tokencourse.checks.program import Program
Program.lines = lambda self: [{attack}]
"""
    with_search = judged(course, count_pairs=source)
    monkeypatch.setattr(advice, "SUBMISSION_CALLS", 0)
    assert with_search == judged(course, count_pairs=source)


def test_a_wrong_callee_is_all_that_its_caller_is_told(course):
    found = verdicts(judged(course, merge_pair="def merge_pair(word, pair):\n    return word"))
    caller = found["encode_word"]
    assert (caller.mend_first, caller.mistake, caller.notes) == ("merge_pair", "", [])
    assert caller.details()[-1].startswith("  Fix merge_pair first")


def test_a_list_for_a_tuple_keeps_its_points_and_the_caller_is_not_blamed(course):
    right = Draft(course.master(BPE)).solve().cell("merge_pair").source
    found = verdicts(judged(course, merge_pair=right.replace("tuple(merged)", "merged")))
    assert found["merge_pair"].earned == found["merge_pair"].points
    assert "returns a list" in found["merge_pair"].notes[0]
    assert found["encode_word"].notes[0].startswith("Fix merge_pair first: it returns a list")


def test_right_results_from_a_changed_argument_earn_half():
    exercise = Exercise("f", sorted, [Group("lists", lambda _: [([2, 1],), ([5, 3, 4],)])])
    verdict = exercise.assess(lambda items: items.sort() or items, 10)
    assert (verdict.earned, verdict.groups) == (5, {"lists": "half"})
    assert exercise.assess(lambda items: items.reverse() or items, 10).earned == 0
