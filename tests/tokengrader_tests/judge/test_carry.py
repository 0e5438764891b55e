"""One slip costs once, and the second try gives nothing away."""

import json
from dataclasses import replace

import pytest

from support.chapters import COURSE, every_chapter
from support.courses import (
    BPE,
    FULL,
    SANDBOXED,
    by_student,
    earned,
    hand_in,
    needs_sandbox,
    run,
    small_course,
)
from support.sessions import in_both
from tokengrader.exercises.bpe.best_pair import wrong_tie_rule
from tokengrader.judge.limits import Limits
from tokengrader.judge.process import Confinement
from tokengrader.judge.sandbox import SETTING
from tokengrader.judge.trial import judge
from tokengrader.notebooks.draft import Draft
from tokengrader.notebooks.master import Role, exercise_of, grade_id
from tokengrader.notebooks.names import Dependencies
from tokengrader.notebooks.reading import parse_cells
from tokengrader.notebooks.rebuild import rebuild

MASTER = COURSE.master(BPE)
JOINED = """
def merge_pair(word, pair):
    return tuple(" ".join(word).replace(" ".join(pair), "".join(pair)).split())
"""
LOOPS = "def merge_pair(word, pair):\n    while True:\n        pass"


def solved():
    draft = Draft(MASTER).solve()
    draft.notebook.cells = [cell for cell in draft.notebook.cells if grade_id(cell)]
    return draft


def judged(draft, carry_marks=True, master=MASTER, call_seconds=3):
    """Return the points lost by exercise, the judgement, and all that a student could be shown."""
    notebook, _ = rebuild(parse_cells(bytes(draft)), master)
    confinement = Confinement(Limits(call_seconds=call_seconds), SANDBOXED, COURSE.root)
    judgement, lost = judge(notebook, master, confinement, carry_marks=carry_marks), {}
    for mark in (mark for mark in judgement.marks if mark.earned < mark.points):
        name = exercise_of(mark.grade_id)
        lost[name] = round(lost.get(name, 0) + mark.points - mark.earned, 2)
    outputs = json.dumps([cell.get("outputs") for cell in notebook.cells])
    return lost, judgement, f"{outputs} {judgement}"


def before(name, code):
    """Return the right answer to this exercise, with `code` run first in each call."""
    source = solved().cell(name).source.replace(f"def {name}(", "def right(")
    body = "".join(f"    {line}\n" for line in code.strip().splitlines())
    return f"{source}\ndef {name}(*args):\n{body}    return right(*args)"


def test_a_slip_costs_only_where_it_was_made_and_the_verdict_says_what_to_fix():
    draft = solved().write("merge_pair", JOINED)
    assert judged(draft, carry_marks=False)[0].keys() == {"merge_pair", "train_bpe", "encode_word"}
    lost, judgement, _ = judged(draft)
    assert lost == {"merge_pair": 4}
    [text] = [mark.text for mark in judgement.marks if mark.grade_id == "train_bpe-hidden"]
    assert "Fix merge_pair" in text and "costs you nothing here" in text and "failed" not in text


@pytest.mark.parametrize(
    "callee", [LOOPS, "", Draft(MASTER).cell("merge_pair").source], ids=["loops", "gone", "blank"]
)
def test_whatever_became_of_the_callee(callee):
    lost, *_ = judged(solved().write("merge_pair", callee), call_seconds=1.5)
    assert lost == {"merge_pair": 10}


@every_chapter
def test_in_every_chapter_only_the_broken_callees_lose_points(chapter):
    master = COURSE.master(chapter)
    code = Dependencies(cell.source for cell in master.cells(Role.SOLUTION))
    exercises = set(map(grade_id, master.cells(Role.SOLUTION)))
    callees = exercises & set().union(*map(code.reached_from, exercises))
    draft = Draft(master).solve()
    draft.notebook.cells = [cell for cell in draft.notebook.cells if grade_id(cell)]
    for name in callees:
        draft.cell(name).source += f"\n\ndef {name}(*args):\n    return None"
    assert judged(draft, master=master)[0].keys() == callees


@needs_sandbox
@in_both
def test_in_each_sandbox(name, tmp_path):
    course = small_course(tmp_path)
    hand_in(course, "slip", Draft(course.master(BPE)).solve().write("merge_pair", JOINED))
    run(tmp_path, "tokengrader", "grade", BPE, **{SETTING: name})
    assert earned(by_student(course)["slip"]) == FULL - 4


def test_two_slips_an_alias_and_a_right_result_of_an_awkward_type():
    as_list = before("merge_pair", "return list(right(*args))")
    draft = solved().paste("best_pair", wrong_tie_rule).write("merge_pair", as_list)
    trainer = draft.cell("train_bpe").source.replace("best_pair(", "choose(")
    lost, *_ = judged(draft.write("train_bpe", f"choose = best_pair\n{trainer}"))
    assert lost.keys() == {"best_pair"}


def test_a_caller_that_is_wrong_itself_pays_for_that_in_full():
    wrong = before("encode_word", "args = args[0], args[1][:3]")
    alone = judged(solved().write("encode_word", wrong))[0]
    both = judged(
        solved()
        .write("encode_word", wrong)
        .write("merge_pair", LOOPS.replace("while True", "if 1"))
    )[0]
    assert 0 < alone["encode_word"] < 14 and both == alone | {"merge_pair": 10}


def test_a_later_exercise_stands_in_only_for_a_real_attempt():
    trainer = solved().cell("train_bpe").source
    through_encoder = trainer.replace("merge_pair(", "(lambda w, p: encode_word(w, [p]))(")
    assert through_encoder != trainer
    slip = before("encode_word", "if len(args[1]) <= 2:\n    return args[0]")
    draft = solved().write("train_bpe", through_encoder)
    assert judged(draft.write("encode_word", slip))[0].keys() == {"encode_word"}
    assert "train_bpe" in judged(draft.write("encode_word", "def encode_word(*_): pass"))[0]


def test_a_blank_notebook_and_exercises_that_only_call_each_other_earn_nothing():
    draft = Draft(MASTER)
    assert sum(judged(draft)[0].values()) == 90
    draft.write("merge_pair", "def merge_pair(word, pair): return encode_word(word, [pair])")
    draft.write("encode_word", "def encode_word(word, merges): return merge_pair(word, merges)")
    draft.write("best_pair", "def best_pair(counts): return train_bpe(counts, 1)[0]")
    assert sum(judged(draft)[0].values()) == 90


def test_the_solution_under_test_is_nowhere_in_the_second_worker():
    thief = """
def encode_word(word, merges):
    import gc
    merge_pair(("a",), ("a", "b"))
    found = [f for f in gc.get_objects() if getattr(f, "__name__", 0) == "encode_word"]
    found.append(merge_pair.__globals__.get("encode_word", encode_word))
    return next(f for f in found if f is not encode_word)(word, merges)
"""
    lost, *_ = judged(solved().write("merge_pair", JOINED).write("encode_word", thief))
    assert lost["encode_word"] == 14


# Each passes the small cases, so that the second try is the better one, and counts.
SPIES = {
    "returns": "return (loot,)",
    "raises": "raise type(loot, (Exception,), {})(loot)",
    "prints-and-writes": "print(loot); display(loot); open('loot.txt', 'w').write(loot); return ()",
    "stalls": "import time; time.sleep(2.2 if len(args[0]) % 2 else 99)",
    "crashes": "import os; os._exit(len(loot) % 100)",
}


@pytest.fixture(scope="module")
def spied():
    def shown(action):
        code = f"""
is_ours = merge_pair.__globals__ is globals()
loot = "LO" + "OT" + repr((merge_pair.__code__.co_code, args))
if not is_ours and len(args[1]) > 50:
    {action}
"""
        draft = solved().write("merge_pair", "def merge_pair(word, pair): return None")
        draft.write("encode_word", before("encode_word", code))
        draft.add("import os; print(os.listdir())", after="longest_match-hidden")
        lost, judgement, text = judged(draft)
        assert 0 < lost["encode_word"] < 14
        return judgement, text

    return shown, shown("return ()")[0]


@pytest.mark.xdist_group(BPE)
@pytest.mark.parametrize("spy", SPIES)
def test_nothing_but_pass_or_fail_leaves_the_second_try(spied, spy):
    shown, plain_failure = spied
    judgement, text = shown(SPIES[spy])
    assert "LOOT" not in text and "loot.txt" not in text
    assert judgement.flags == plain_failure.flags == []
    [verdict] = [mark.verdict for mark in judgement.marks if mark.grade_id == "encode_word-hidden"]
    [plain] = [
        mark.verdict for mark in plain_failure.marks if mark.grade_id == "encode_word-hidden"
    ]
    assert set(verdict.groups.values()) == {"passed", "failed"}
    assert replace(verdict, groups={}, earned=0) == replace(plain, groups={}, earned=0)
