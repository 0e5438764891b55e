"""The results of one assignment, for the whole class."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import cached_property

from tokencourse.errors import CourseError
from tokengrader.lms.origin import Lms
from tokengrader.people import Person
from tokengrader.policy.rules import Term
from tokengrader.policy.scoring import Scoring
from tokengrader.policy.term import read_term
from tokengrader.results.persons import PersonResult, result_of
from tokengrader.results.scores import ScoredSubmission
from tokengrader.results.submissions import SubmissionState, read_states
from tokengrader.stores.folder import Course
from tokengrader.stores.safeguards import require_stores
from tokengrader.times import show_deadline


@dataclass(frozen=True, eq=False)
class AssignmentResults:
    """Every submission's score and every person's result, for one assignment at one time."""

    term: Term
    assignment: str
    now: datetime
    submissions: list[ScoredSubmission]
    by_person: Mapping[Person, PersonResult]

    @property
    def scoring(self) -> Scoring:
        return self.term.scoring_of(self.assignment)

    @property
    def due(self) -> str:
        """The due date as text, or "" if there is none."""
        due = self.term.due.get(self.assignment)
        return show_deadline(due) if due else ""

    @cached_property
    def listed(self) -> list[PersonResult]:
        """The results that say more than that nothing was handed in."""
        results = (result for result in self.by_person.values() if not result.is_absent)
        return sorted(results, key=lambda result: result.label)

    def of_owners(self, submission: ScoredSubmission) -> list[PersonResult]:
        """Return the result of each person whose work this submission is."""
        return [self.by_person[person] for person in self.term.people.owners(submission.work)]

    def cells_to_mark(self, submission: ScoredSubmission) -> dict[str, str]:
        """Return the cells that wait for a marker, unless nobody's result depends on them."""
        is_needed = any(result.why_not_final for result in self.of_owners(submission))
        return submission.to_mark if is_needed else {}

    def is_open(self, submission: ScoredSubmission) -> bool:
        """Can one of its owners still hand in on time? Then its hidden cases are not for them."""
        owners = [result for result in self.of_owners(submission) if not result.is_excused]
        owners = owners or self.of_owners(submission)
        return any(result.deadline and result.deadline > self.now for result in owners)

    @property
    def warnings(self) -> list[str]:
        """What the instructor should fix for the whole class, such as outdated grades."""
        term, name, warnings = self.term, self.assignment, []
        if outdated := sum(each.state.is_outdated for each in self.submissions):
            warnings.append(
                f"The tests or the grader have changed since {outdated} of "
                f"{len(self.submissions)} were graded. Run `tokengrader grade {name}` to bring "
                "them up to date."
            )
        if term.penalises_lateness and self._lacks_worksheet():
            warnings.append(
                "Moodle's download does not say who is late, so no result is final. Collect "
                f"{name} again with `--worksheet FILE`."
            )
        if term.penalises_lateness and name not in term.due and self._has_times():
            warnings.append(
                f"{name} has no due date, so nobody is late. Set c.Policy.due in "
                "nbgrader_config.py."
            )
        if name in term.dates.entered_due and name not in term.policy.due:
            warnings.append(
                f"The gradebook shows the due date {show_deadline(term.dates.entered_due[name])}, "
                "but it no longer counts, because it was removed from c.Policy.due. To keep it, "
                "add it to c.Policy.due again."
            )
        return warnings

    def _lacks_worksheet(self) -> bool:
        from_moodle = [each for each in self.submissions if each.work.lms is Lms.MOODLE]
        owners = (p for each in from_moodle for p in self.term.people.owners(each.work))
        rows = (self.term.people.row_of(person, self.assignment) for person in owners)
        return bool(from_moodle) and not any(rows)

    def _has_times(self) -> bool:
        return any(each.work.time for each in self.submissions)


def results_of(
    term: Term, assignment: str, states: Mapping[str, SubmissionState], now: datetime
) -> AssignmentResults:
    """Return everybody's result. `states` holds the submissions, by student id."""
    scoring = term.scoring_of(assignment)
    scored = {
        work: ScoredSubmission(work, states[work.student], scoring)
        for work in term.work[assignment]
    }
    by_person = {p: result_of(term, p, assignment, scored, now) for p in term.people.everybody}
    return AssignmentResults(term, assignment, now, list(scored.values()), by_person)


def read_results(course: Course, assignment: str, term: Term | None = None) -> AssignmentResults:
    """Read the course folder, and return everybody's result as it is now. Nothing is written."""
    require_submissions(course, assignment)
    require_stores(course, assignment)
    term = term or read_term(course)
    return results_of(term, assignment, read_states(course, assignment), datetime.now(UTC))


def read_one_submission(
    course: Course, term: Term, assignment: str, student: str
) -> AssignmentResults:
    """Return the results of one submission's owners, without reading the rest of the class."""
    require_stores(course, assignment)
    [work] = [work for work in term.work[assignment] if work.student == student]
    state, now = read_states(course, assignment, student)[student], datetime.now(UTC)
    scored = {work: ScoredSubmission(work, state, term.scoring_of(assignment))}
    by_person = {p: result_of(term, p, assignment, scored, now) for p in term.people.owners(work)}
    return AssignmentResults(term, assignment, now, list(scored.values()), by_person)


def require_submissions(course: Course, assignment: str) -> None:
    """Raise unless the assignment exists, has submissions, and was collected to the end."""
    course.master(assignment)
    if course.unfinished_collection(assignment).exists():
        raise CourseError(
            f"Collecting {assignment} did not finish. Run the same `tokengrader collect` command "
            "again."
        )
    if not course.students(assignment):
        raise CourseError(
            f"Nobody has handed in {assignment}: {course.path('submitted', assignment, 'STUDENT')} "
            f"does not exist for any student. Run `tokengrader collect {assignment} DOWNLOAD`."
        )
