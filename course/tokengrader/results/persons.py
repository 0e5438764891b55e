"""One person's result for one assignment: a pure function of the term, the scores and the time."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime
from itertools import islice

from tokengrader.lms.origin import Lms
from tokengrader.people import Person
from tokengrader.policy.adjustments import ADJUSTMENTS_FILE, Adjustment, AdjustmentKind
from tokengrader.policy.lateness import Lateness, lateness_of, penalty_of
from tokengrader.policy.rules import Term
from tokengrader.results.scores import ScoredSubmission
from tokengrader.results.unmatched import how_to_match, possible_owners, why_unmatched
from tokengrader.stores.hand_ins import HandIn
from tokengrader.stores.records import Status


@dataclass(frozen=True, eq=False)
class PersonResult:
    """One person's points for one assignment, after lateness and adjustments, and their status."""

    person: Person
    label: str  # what to call the person in a table, and in adjustments.csv
    status: Status = Status.MISSING
    submission: ScoredSubmission | None = None
    group: str = ""
    so_far: float | None = None  # None if there is no grade
    why_not_final: str = ""
    lateness: Lateness = field(default_factory=Lateness)
    late_penalty: float = 0
    deadline: datetime | None = None  # with any extension
    adjustments: list[Adjustment] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # for the staff only

    @property
    def name(self) -> str:
        return self.person.name or self.label

    @property
    def total(self) -> float | None:
        """The final points, or None if they are not final or there are none."""
        return None if self.why_not_final else self.so_far

    @property
    def is_excused(self) -> bool:
        return self.status is Status.EXCUSED

    @property
    def is_absent(self) -> bool:
        """Is there nothing to report: no work, and no adjustment that gives points?"""
        return self.status in (Status.MISSING, Status.NOT_DUE)

    @property
    def flags(self) -> list[str]:
        return self.submission.flags if self.submission else []

    @property
    def late_note(self) -> str:
        """How late the work is and what that costs, in words. Empty if it is on time."""
        if self.late_penalty:
            return f"{self.lateness}, with a penalty of {self.late_penalty:g}"
        return str(self.lateness)

    @property
    def points_text(self) -> str:
        """The points for a table, such as "80", or "70 so far" if they are not final."""
        if self.so_far is None:
            return ""
        return f"{self.so_far:g} so far" if self.total is None else f"{self.so_far:g}"


def result_of(
    term: Term,
    person: Person,
    assignment: str,
    scored: Mapping[HandIn, ScoredSubmission],
    now: datetime,
) -> PersonResult:
    """Return a person's result from the score of their work, their lateness and adjustments.

    An excusal comes first, then a `score` line, and only then the work itself.
    """
    works = term.people.work_of(person, assignment)
    result = PersonResult(
        person,
        term.people.label(person),
        submission=scored[works[0]] if len(works) == 1 else None,
        group=term.people.group_of(works[0]) if works else "",
        lateness=lateness_of(term, person, assignment),
        deadline=term.deadline(person, assignment),
        adjustments=term.adjustments_of(person, assignment),
        remarks=_remarks(term, person, assignment),
    )
    if term.adjustment(person, assignment, AdjustmentKind.EXCUSED):
        return replace(result, status=Status.EXCUSED)
    if stated := term.adjustment(person, assignment, AdjustmentKind.SCORE):
        result = _with_score(term, assignment, replace(result, status=Status.GRADED), stated.amount)
    elif problem := _whose_work(term, person, assignment):
        return replace(result, status=Status.UNMATCHED, why_not_final=problem)
    elif not (submission := result.submission):
        return _without_work(term, assignment, result, now)
    else:
        result = replace(result, status=submission.status, why_not_final=submission.why_not_final)
        if submission.so_far is not None:
            result = _with_score(term, assignment, result, submission.so_far)
    return _if_enrolled(term, assignment, _if_lateness_is_known(term, result))


def _with_score(term: Term, assignment: str, result: PersonResult, score: float) -> PersonResult:
    work = result.submission.work if result.submission else HandIn(result.label, assignment)
    penalty = penalty_of(term, work, result.lateness, score)
    points = max(score - penalty, 0)
    added = sum(each.amount for each in result.adjustments if each.kind is AdjustmentKind.POINTS)
    ceiling = max(points, term.scoring_of(assignment).maximum)  # only extra credit passes it
    total = max(0, min(points + added, ceiling))
    return replace(result, so_far=round(total, 2), late_penalty=round(penalty, 2))


def _whose_work(term: Term, person: Person, assignment: str) -> str:
    """Return why we cannot tell which work is this person's, or nothing if we can."""
    works = term.people.work_of(person, assignment)
    if len(works) > 1:
        folders = " and ".join(f"{work.student}/{assignment}" for work in works)
        return (
            f"Handed in as {folders}. Move one out of submitted/, or add a `score` line to "
            f"{ADJUSTMENTS_FILE}."
        )
    if others := list(islice(term.people.work_that_may_be(person, assignment), 3)):
        folders = " or ".join(dict.fromkeys(work.student for work in others))
        cure = how_to_match(term, others[0])
        return (
            f"The work of {folders} may be theirs. {cure} If it is not theirs, add a `score` line "
            f"to {ADJUSTMENTS_FILE}."
        )
    return ""


def _without_work(term: Term, assignment: str, result: PersonResult, now: datetime) -> PersonResult:
    kinds = {adjustment.kind for adjustment in result.adjustments}
    if result.deadline:
        is_due = result.deadline <= now
    else:  # then it is due once others have handed in, and no extension ever ends
        is_due = bool(term.work[assignment]) and AdjustmentKind.EXTENSION not in kinds
    if not is_due:
        return replace(result, status=Status.NOT_DUE)
    result = _with_score(term, assignment, result, 0)
    return replace(result, status=Status.GRADED if result.so_far else Status.MISSING)


def _if_lateness_is_known(term: Term, result: PersonResult) -> PersonResult:
    late = result.lateness
    if not term.penalises_lateness or not (late.unmeasured or late.waits_for):
        return result
    why = (
        f"The free late days that are left depend on {late.waits_for}. Make that result final "
        "first."
    )
    if late.needs_worksheet:
        why = "Collect again with `--worksheet FILE`, which says who is late."
    elif late.unmeasured:
        why = f"Add a `days late` line to {ADJUSTMENTS_FILE}. Write 0 for no penalty."
    return _waiting(result, Status.LATE_UNKNOWN, why)


def _if_enrolled(term: Term, assignment: str, result: PersonResult) -> PersonResult:
    """Unmatched work keeps its score, unless the score depends on whose the work is."""
    person = result.person
    if person.is_enrolled or not result.submission:
        return result
    work = result.submission.work
    is_unnamed = bool(person.may_be) and not term.people.row_of(person, assignment)
    if is_unnamed or _owner_matters(term, work, result.lateness):
        return _waiting(result, Status.UNMATCHED, why_unmatched(term, person, work))
    result = replace(result, remarks=[why_unmatched(term, person, work), *result.remarks])
    if result.why_not_final:
        return result
    is_unclear = person.may_be or work.is_anonymous
    return replace(result, status=Status.UNMATCHED if is_unclear else Status.NOT_ENROLLED)


def _owner_matters(term: Term, work: HandIn, late: Lateness) -> bool:
    settling = {AdjustmentKind.SCORE}  # it says that the person's points come from elsewhere
    adjusted = [
        person
        for (person, assignment), lines in term.adjustments.items()
        if assignment == work.assignment and settling.isdisjoint(line.kind for line in lines)
    ]
    may_use_free_days = late.days and term.policy.free_days and term.penalises_lateness
    return any(
        possible_owners(term, work, term.people.everybody if may_use_free_days else adjusted)
    )


def _waiting(result: PersonResult, status: Status, why: str) -> PersonResult:
    if result.why_not_final:
        return replace(result, why_not_final=f"{result.why_not_final} {why}")
    return replace(result, status=status, why_not_final=why)


def _remarks(term: Term, person: Person, assignment: str) -> list[str]:
    row, works = term.people.row_of(person, assignment), term.people.work_of(person, assignment)
    if not row or not any(work.lms is Lms.MOODLE for work in works):
        return []
    remarks = []
    if row.status.is_draft:
        remarks.append("Moodle has this as a draft, which was never submitted.")
    if row.status.is_locked:
        remarks.append("The grade is locked in Moodle, which will not import it.")
    return remarks
