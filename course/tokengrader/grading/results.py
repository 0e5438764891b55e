"""Each student's status and total. The table, feedback, report and exports all show these."""

import glob
from collections import defaultdict
from dataclasses import dataclass, field
from math import ceil
from pathlib import Path

from tokencourse.errors import CourseError
from tokengrader.collecting.collect import unfinished_mark
from tokengrader.grading.safeguards import protect_marks
from tokengrader.grading.standing import Standing, standings
from tokengrader.lms.origin import Lms, Origin
from tokengrader.notebooks.master import Master, Role, exercise_of, grade_id, points_of
from tokengrader.policy.adjustments import DAYS_LATE, EXCUSED, POINTS, Adjustment
from tokengrader.policy.people import Person
from tokengrader.policy.settings import Scoring, show_deadline
from tokengrader.policy.term import Term
from tokengrader.stores.attempts import AttemptStore
from tokengrader.stores.fingerprint import submission_hash
from tokengrader.stores.folder import Course
from tokengrader.stores.records import Status

TO_MARK = Status.TO_MARK.value


@dataclass(frozen=True)
class Result:
    standing: Standing
    origin: Origin | None  # None for work that `collect` never saw
    late: str
    to_mark: dict[str, str] = field(default_factory=dict)  # why each cell waits, by grade id
    way_back: str = ""  # to a marked attempt that this one has replaced
    scoring: Scoring = field(default_factory=Scoring)
    adjustments: list[Adjustment] = field(default_factory=list)
    due: str = ""  # with this student's extension

    @property
    def is_excused(self) -> bool:
        return any(adjustment.kind == EXCUSED for adjustment in self.adjustments)

    @property
    def student(self) -> str:
        return self.standing.student

    @property
    def name(self) -> str:
        return self.origin.name if self.origin and self.origin.name else self.student

    @property
    def why_not_final(self) -> str:
        if not self.standing.entry and not self.is_excused:
            return self.standing.record.reason
        cells = ", ".join(f"{name}{why}" for name, why in self.to_mark.items())
        return f"Mark {cells} in the Formgrader." if cells else ""

    @property
    def status(self) -> str:
        if self.is_excused:
            return Status.EXCUSED.value
        return TO_MARK if self.to_mark else self.standing.record.status.value

    @property
    def total(self) -> float | None:
        """None unless it is final."""
        return None if self.to_mark else self.so_far

    @property
    def so_far(self) -> float | None:
        """The total of the cells that wait for nobody. None if there is no grade."""
        if not (entry := self.standing.entry) or self.is_excused:
            return None
        points = max(0, sum(self.scoring.earned(entry, self.to_mark).values()) - entry.late_penalty)
        added = sum(each.amount for each in self.adjustments if each.kind == POINTS)
        ceiling = max(points, sum(self.scoring.worth.values()))  # only extra credit passes it
        return round(max(0, min(points + added, ceiling)), 2)

    @property
    def late_note(self) -> str:
        return self.late and f"{self.late}, with a penalty of {self.late_penalty:g}"

    @property
    def late_penalty(self) -> float:
        return round(self.standing.entry.late_penalty, 2) if self.standing.entry else 0

    @property
    def points_text(self) -> str:
        return "" if self.so_far is None else f"{self.so_far:g}{' so far' * bool(self.to_mark)}"

    @property
    def flags(self) -> list[str]:
        flags = [f"{flag.kind}: {flag.detail}" for flag in self.standing.record.flags]
        return flags + [f"replaced-attempt: {self.way_back}"] * bool(self.way_back)

    @property
    def scores(self) -> dict[str, float]:
        """The points of each exercise that is wholly marked, before the policy changes them."""
        scores: dict[str, float] = defaultdict(float)
        for name, grade in self.standing.entry.grades.items() if self.standing.entry else []:
            scores[exercise_of(name)] += grade.score or 0
        waiting = set(map(exercise_of, self.to_mark))
        return {name: round(score, 2) for name, score in scores.items() if name not in waiting}


@dataclass(frozen=True)
class Results:
    master: Master
    students: list[Result]
    warnings: list[str]
    scoring: Scoring
    due: str
    excused: list[Person]  # also those who did not hand in

    def points(self, *roles: Role) -> dict[str, float]:
        """Return what each exercise is worth in the master, in the notebook's order."""
        points: dict[str, float] = defaultdict(float)
        for cell in self.master.cells(*roles or Role):
            if points_of(cell):
                points[exercise_of(grade_id(cell))] += points_of(cell)
        return dict(points)

    @property
    def maximum(self) -> float:
        return sum(self.scoring.worth.values())


def read_results(course: Course, assignment: str, student: str | None = None) -> Results:
    """Return the results of the whole class, or of one student."""
    master = course.master(assignment)
    require_submissions(course, assignment)
    protect_marks(course, assignment, student)
    term = Term(course)
    term.settle_penalties(assignment, student)
    scoring = Scoring.of(master, term.policy)
    students = [_result(term, master, scoring, s) for s in standings(course, assignment, student)]
    due = show_deadline(term.due[assignment]) if assignment in term.due else ""
    adjusted = [person for person, name in term.adjustments if name == assignment]
    excused = [person for person in adjusted if term.adjusted(person, assignment, EXCUSED)]
    return Results(master, students, _warnings(assignment, students), scoring, due, excused)


def require_submissions(course: Course, assignment: str) -> None:
    if unfinished_mark(course, assignment).exists():
        raise CourseError(f"Collecting {assignment} did not finish. Run that command again.")
    if not course.students(assignment):
        raise CourseError(
            f"Nobody has handed in {assignment}: {course.path('submitted', assignment, 'STUDENT')} "
            f"does not exist for any student. Run `tokengrader collect {assignment} DOWNLOAD`."
        )


def _result(term: Term, master: Master, scoring: Scoring, standing: Standing) -> Result:
    course, names = term.course, (standing.student, master.assignment)
    store = AttemptStore(course.path("submitted", "."), *names)
    labels = store.labels()
    counted = [labels[store.current].origin] if store.current in labels else []
    # Work that came by e-mail still belongs to the LMS's row of an earlier attempt.
    origins = [*counted, *(label.origin for label in labels.values())]
    origin = min(origins, key=lambda origin: origin.lms is Lms.PLAIN, default=None)
    seconds, _, free = term.lateness(*names)
    late = f"{_duration(seconds)} late" if seconds else ""
    late += f" ({free} d free)" if free else ""
    is_settled = term.adjusted(*names, DAYS_LATE) or term.adjusted(*names, EXCUSED)
    if counted and counted[0].late and not is_settled:
        late = late or f"marked late by {counted[0].lms.title()}, which gives no time"
    way_back = _way_back(course, store, standing) if standing.displaced else ""
    waiting = {} if term.adjusted(*names, EXCUSED) else _to_mark(master, standing)
    to_mark = {c: why for c, why in waiting.items() if exercise_of(c) not in scoring.waived}
    due = show_deadline(deadline) if (deadline := term.deadline(*names)) else ""
    return Result(standing, origin, late, to_mark, way_back, scoring, term.adjusted(*names), due)


def _to_mark(master: Master, standing: Standing) -> dict[str, str]:
    if not (entry := standing.entry):
        return {}
    waiting = dict.fromkeys(entry.unmarked, "")
    for name, mark in entry.to_review.items():
        now = entry.history.answers[name]
        changed = "the points have" if mark.answer.hash == now.hash else "the answer has"
        waiting[name] = f" again (it had {mark}, but {changed} changed)"
    for cell in master.notebook.cells:
        grade, maximum = entry.grades.get(grade_id(cell)), points_of(cell)
        if grade and not 0 <= (grade.manual or 0) <= maximum:
            waiting[grade_id(cell)] = f" again ({grade.manual:g} is not from 0 to {maximum:g})"
    return waiting


def _way_back(course: Course, store: AttemptStore, standing: Standing) -> str:
    pattern = glob.escape(f"{standing.student}+{store.current.name}+") + "*"
    kept = [*store.others(), *course.inbound.glob(pattern)]
    found = [folder for folder in kept if submission_hash(folder) == standing.displaced]
    earlier = f"the files of {_from_root(found[0], course)}" if found else "the earlier files"
    return (
        f"this replaces an attempt that was marked. To count that one, with its marks, put "
        f"{earlier} in place of those in {_from_root(store.current, course)}, and grade again"
    )


def _from_root(path: Path, course: Course) -> Path:
    return path.relative_to(course.root) if path.is_relative_to(course.root) else path


def _duration(seconds: float) -> str:
    hours, minutes = divmod(ceil(seconds / 60), 60)
    parts = zip([*divmod(hours, 24), minutes], ["d", "h", "min"], strict=True)
    return " ".join(f"{amount} {unit}" for amount, unit in parts if amount)


def _warnings(assignment: str, students: list[Result]) -> list[str]:
    if outdated := sum(result.standing.outdated for result in students):
        return [
            f"The tests or the grader have changed since {outdated} of {len(students)} were "
            f"graded. Run `tokengrader grade {assignment}` to bring them up to date."
        ]
    return []
