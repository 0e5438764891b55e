"""Pair answers that are mostly the same, where what they share is long enough."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from tokengrader.errors import NotGradable
from tokengrader.judge.limits import Limits
from tokengrader.notebooks.master import Master, Role, grade_id, model_answer
from tokengrader.notebooks.reading import Cell
from tokengrader.notebooks.submission import read_submission
from tokengrader.policy.term import read_people
from tokengrader.similar.index import AnswerIndex, Scores
from tokengrader.similar.shapes import AnswerShape, all_runs, prose, shapes_in
from tokengrader.stores.folder import Course
from tokengrader.stores.hand_ins import read_hand_ins

# Evidence is shared runs, weighted by likeness. Independent solutions in tests/styles reach about
# 55 in one function and 140 in a notebook.
ENOUGH, ENOUGH_IN_ONE_FUNCTION, ENOUGH_IN_PROSE = 160, 70, 15
# Short answers that many students have may be honest, so they count for less. That does not hold
# for a match with the master, or for one that covers most of a student's work.
LEAST_WEIGHT, MOST_OF_THE_WORK = 0.5, 0.5
CLOSER = 1.25  # times the evidence for the master, for another student to be shown as well
SMALLEST_CLUSTER = 3
MASTER = ""  # in place of a student's id
NO_ANSWER = prose("")

Work = dict[str, AnswerShape]  # by exercise
Pair = tuple[str, str]  # a student, and another student or MASTER


class MatchingAnswers(NamedTuple):
    """Two answers to one exercise, and how alike they are, from 0 to 1."""

    exercise: str
    share: float
    text: str
    other_text: str


class Cluster(NamedTuple):
    """Students whose work matches the master's, or else is linked by matches with one another."""

    students: list[str]
    matches_master: bool


class SimilarPairs(dict[Pair, list[MatchingAnswers]]):
    """The answers that match in each pair. Those with the most come first."""

    def __init__(self, pairs: dict[Pair, list[MatchingAnswers]], compared: int) -> None:
        super().__init__(sorted(pairs.items(), key=lambda item: (-len(item[1]), item[0])))
        self.compared = compared  # pieces of work
        self.clusters = _clusters(pairs)  # the largest first


def similar_work(course: Course, assignment: str) -> tuple[SimilarPairs, dict[str, str]]:
    """Return the pairs in submitted/, and the reason for each submission that is unreadable."""
    master, max_mb = course.master(assignment), Limits(config=course.config).notebook_mb
    groups = _groups(course, assignment)
    works, unread = {}, {}
    for student in course.students(assignment):
        try:
            folder = course.path("submitted", assignment, student)
            works[student] = work_in(read_submission(folder, master, max_mb).cells, master)
        except (NotGradable, OSError) as problem:
            unread[student] = str(problem)
    one_of_each = {groups.get(name) or (name,): name for name in works}
    return find_pairs(master, {name: works[name] for name in one_of_each.values()}), unread


def _groups(course: Course, assignment: str) -> dict[str, str]:
    """Return the group behind each submission, if any. Its members may all hand in one work."""
    hand_ins = read_hand_ins(course)
    people = read_people(course, hand_ins)
    return {w.student: people.group_by_list(w) for w in hand_ins if w.assignment == assignment}


def work_in(cells: list[Cell], master: Master) -> Work:
    """Reduce a notebook to the shape of each answer, which is all that is compared."""
    return shapes_in(cells, master.functions, master.answer_labels.difference(master.functions))


def find_pairs(master: Master, works: dict[str, Work]) -> SimilarPairs:
    """Pair each student's work with the master's or the closest earlier one, if they match."""
    works = {MASTER: _solution(master)} | works
    indexes, names, pairs = _indexes(master, works), list(works), {}
    for row, student in enumerate(names[1:], start=1):
        for column in _sources(_evidence(indexes, row, master)):
            own, other = works[student], works[names[column]]
            pairs[student, names[column]] = [
                MatchingAnswers(label, share, own[label].text, other[label].text)
                for label, index in indexes.items()
                if (share := index.share(row, column))
            ]
    return SimilarPairs(pairs, compared=len(names) - 1)


def _solution(master: Master) -> Work:
    code = [Cell(True, cell.source) for cell in master.cells(Role.SOLUTION)]
    models = {grade_id(cell): prose(model_answer(cell)) for cell in master.cells(Role.WRITTEN)}
    return work_in(code, master) | models


def _indexes(master: Master, works: dict[str, Work]) -> dict[str, AnswerIndex]:
    released = [Cell(cell.cell_type == "code", cell.source) for cell in master.released.cells]
    starters = work_in(released, master)
    question = all_runs([prose(cell.source).runs for cell in released])
    return {
        label: AnswerIndex(
            (work.get(label, NO_ANSWER).runs for work in works.values()),
            given=starters[label].runs if label in starters else question,
        )
        for label in sorted(works[MASTER])
    }


def _evidence(indexes: dict[str, AnswerIndex], row: int, master: Master) -> Scores:
    """Return the evidence that this work was copied from each earlier one. The master is first."""
    plain, faded, alone = np.zeros((3, row), np.float32)
    own_runs = 0.0
    for label, index in indexes.items():
        evidence, spread = index.evidence(row)
        own_runs += evidence[row]
        evidence = evidence[:row]
        plain += evidence
        faded += evidence * (1 - (1 - LEAST_WEIGHT) * spread)
        enough_alone = ENOUGH_IN_ONE_FUNCTION if label in master.functions else ENOUGH_IN_PROSE
        alone += ENOUGH * (evidence >= enough_alone)
    never_fades = plain >= MOST_OF_THE_WORK * own_runs
    never_fades[0] = True  # the master
    return np.where(never_fades, plain, faded) + alone


def _sources(evidence: Scores) -> list[int]:
    """Return only the master and the closest work, so that n copies do not make n * n pairs."""
    closest = int(evidence.argmax())
    places = [0, closest] if evidence[closest] > CLOSER * evidence[0] else [0]
    return [place for place in places if evidence[place] >= ENOUGH]


def _clusters(pairs: Iterable[Pair]) -> list[Cluster]:
    """`pairs` come in the order of the students, each with at most one earlier student."""
    of_master, first_of = [], dict[str, str]()
    linked = defaultdict(list)
    for student, other in pairs:
        if other == MASTER:
            of_master.append(student)
        else:
            first_of[student] = first_of.get(other, other)
            linked[first_of[student]].append(student)
    clusters = [Cluster([first, *others], False) for first, others in linked.items()]
    clusters = [cluster for cluster in clusters if len(cluster.students) >= SMALLEST_CLUSTER]
    if of_master:
        clusters.insert(0, Cluster(of_master, True))
    return sorted(clusters, key=lambda cluster: -len(cluster.students))
