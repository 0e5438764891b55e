"""Pair answers that are mostly the same, where what they share is long and rare enough."""

from collections import Counter
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tokengrader.errors import NotGradable
from tokengrader.judge.limits import Limits
from tokengrader.notebooks.master import Master, Role, grade_id, model_answer
from tokengrader.notebooks.reading import Cell, read_cells
from tokengrader.notebooks.submission import find_notebook
from tokengrader.policy.term import read_people
from tokengrader.similar.shapes import Answer, answers_in, prose
from tokengrader.stores.folder import Course
from tokengrader.stores.hand_ins import read_hand_ins

SHARE = 0.7  # of the two answers' mean length
# Evidence is shared runs, weighted by rarity and likeness. Independent solutions in tests/styles
# reach about 55 in one function and 140 in a notebook.
ENOUGH, ENOUGH_IN_ONE_FUNCTION, ENOUGH_IN_PROSE = 160, 70, 15


class Match(NamedTuple):
    exercise: str
    share: float
    text: str
    other_text: str


# Keyed by student and other student, where "" stands for the master.
Pairs = dict[tuple[str, str], list[Match]]


def similar_work(course: Course, assignment: str) -> tuple[Pairs, dict[str, str]]:
    """Return the pairs in submitted/, and the reason for each submission that is unreadable."""
    master, max_mb = course.master(assignment), Limits(config=course.config).notebook_mb
    groups = _groups(course, assignment)
    works, unread = {}, {}
    for student in course.students(assignment):
        try:
            path, _ = find_notebook(course.path("submitted", assignment, student), master, max_mb)
            works[student] = read_cells(path, max_mb)
        except (NotGradable, OSError) as problem:
            unread[student] = str(problem)
    one_of_each = {groups.get(name) or (name,): name for name in works}
    return find_pairs(master, {name: works[name] for name in one_of_each.values()}), unread


def _groups(course: Course, assignment: str) -> dict[str, str]:
    """Return the group behind each submission, if any. Its members may all hand in one work."""
    hand_ins = read_hand_ins(course)
    people = read_people(course, hand_ins)
    return {w.student: people.group_by_list(w) for w in hand_ins if w.assignment == assignment}


def find_pairs(master: Master, works: dict[str, list[Cell]]) -> Pairs:
    """Return the pairs, those with the most matching answers first."""
    models = {grade_id(cell): prose(model_answer(cell)) for cell in master.cells(Role.WRITTEN)}
    solved = [Cell(True, cell.source) for cell in master.cells(Role.SOLUTION)]
    released = [Cell(cell.cell_type == "code", cell.source) for cell in master.released.cells]
    starters = answers_in(released, master.functions, set())
    question = frozenset().union(*(prose(cell.source).runs for cell in released))
    answers = {name: answers_in(works[name], master.functions, set(models)) for name in works}
    answers = {"": answers_in(solved, master.functions, set()) | models} | answers
    names, shares = list(answers), {}
    total = np.zeros((len(names), len(names)), np.float32)
    for label in sorted(answers[""]):
        given = starters[label].runs if label in starters else question
        runs = [own.get(label, Answer("", given)).runs - given for own in answers.values()]
        shares[label], evidence = _compare(runs)
        alone = evidence >= (ENOUGH_IN_PROSE if label in models else ENOUGH_IN_ONE_FUNCTION)
        total += evidence + ENOUGH * alone
    pairs: Pairs = {}
    for row, student in enumerate(names[1:], start=1):
        # Only the master and the closest earlier work, so that n copies do not make n * n pairs.
        closest = int(total[row, :row].argmax())
        for column in {0, closest} if total[row, closest] > 1.25 * total[row, 0] else {0}:
            if total[row, column] >= ENOUGH:
                own, other = answers[student], answers[names[column]]
                pairs[student, names[column]] = [
                    Match(label, float(share[row, column]), own[label].text, other[label].text)
                    for label, share in shares.items()
                    if share[row, column]
                ]
    return dict(sorted(pairs.items(), key=lambda pair: (-len(pair[1]), pair[0])))


def _compare(runs: list[frozenset[int]]) -> tuple[NDArray[np.float32], NDArray[np.float32]]:
    """Return how alike each two answers are (0 below SHARE), and the evidence of copying."""
    counts = Counter(run for own in runs for run in own)
    columns = {run: i for i, run in enumerate(run for run in counts if counts[run] > 1)}
    has = np.zeros((len(runs), len(columns)), np.float32)
    for row, own in enumerate(runs):
        has[row, [columns[run] for run in own if run in columns]] = 1
    # Ten imagined classmates keep a third copy in a tiny class from looking common.
    rarity = 1 - (has.sum(axis=0) - 2) / (len(runs) + 10)
    sizes = np.array([max(len(own), 1) for own in runs], np.float32)
    shares = 2 * (has @ has.T) / (sizes + sizes[:, None])
    shares[shares < SHARE] = 0
    return shares, (has * rarity) @ has.T * shares**2
