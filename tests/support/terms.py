"""A term in memory: the instructor's files as text, and scores without any grading."""

from datetime import UTC, datetime

from tokengrader.lms.names import folder_name
from tokengrader.lms.origin import Lms, Origin
from tokengrader.people import People
from tokengrader.people.roster import parse_roster
from tokengrader.policy.adjustments import parse_adjustments
from tokengrader.policy.rules import Term, due_dates
from tokengrader.policy.scoring import Scoring
from tokengrader.policy.settings import Policy
from tokengrader.results.assignments import results_of
from tokengrader.results.submissions import SubmissionState
from tokengrader.results.totals import column_of, counted_assignments, term_results
from tokengrader.sheets.reading import decode
from tokengrader.stores.class_lists import parse_class_list
from tokengrader.stores.dates import GradebookDates
from tokengrader.stores.gradebook import CellMarks, SubmissionMarks
from tokengrader.stores.hand_ins import HandIn
from tokengrader.stores.records import GradingRecord, Status

ONE, TWO, THREE = ASSIGNMENTS = ["hw-1", "hw-2", "hw-3"]
NOW = datetime(2027, 6, 1, tzinfo=UTC)
HEADER = "student,assignment,kind,value,reason\n"


def canvas(name, user, assignment=ONE, late=False, folder=None, time=None):
    origin = Origin(Lms.CANVAS, str(user), name, late)
    return HandIn(folder or f"{name}-{user}", assignment, origin, late, time)


def moodle(name, number, assignment=ONE, folder=None):
    return HandIn(folder or folder_name(name), assignment, Origin(Lms.MOODLE, str(number), name))


def plain(name, assignment=ONE, time=None):
    return HandIn(folder_name(name), assignment, Origin(Lms.PLAIN, name, name), time=time)


def worksheet(*rows, titles="Full name,Email address,Status,Group"):
    """Each row is a participant's number, and then the cells under `titles`."""
    lines = [f"Participant {row},,100" for row in rows]
    return "\n".join([f"Identifier,{titles},Grade,Maximum grade", *lines])


def _file(name, content):
    return decode(name, content if isinstance(content, bytes) else content.encode())


def _scoring(_assignment):
    return Scoring({"all": 100})


class Class:
    """`scores` gives each hand-in's points out of 100, or None for a file that is not gradable."""

    def __init__(self, scores, roster=None, lines="", lists=(), registered=(), **settings):
        rosters = [parse_roster(_file("roster.csv", roster))] if roster else []
        lists = [(name, parse_class_list(_file(name, text))) for name, text in dict(lists).items()]
        people, policy = People(list(scores), rosters, lists, registered), Policy(**settings)
        content = lines if isinstance(lines, bytes) else HEADER + lines
        due, file = due_dates(policy, GradebookDates()), _file("adjustments.csv", content)
        adjustments = parse_adjustments(file, people, ASSIGNMENTS, due, _scoring)
        self.scores = scores
        self.term = Term(ASSIGNMENTS, list(scores), people, policy, _scoring, adjustments)

    def results(self, assignment=ONE):
        works = self.term.work[assignment]
        states = {work.student: _state(work, self.scores[work]) for work in works}
        return results_of(self.term, assignment, states, NOW)

    def totals(self, assignment=ONE):
        """By label: the final total, or else the status."""
        results = self.results(assignment).by_person.values()
        return {r.label: r.status if r.total is None or r.is_absent else r.total for r in results}

    def term_results(self):
        columns = [column_of(self.results(name)) for name in counted_assignments(self.term)]
        return term_results(self.term, columns)

    def table(self):
        """By label: the term's percentage, or else the status."""
        label, results = self.term.people.label, self.term_results()
        assert len({label(result.person) for result in results}) == len(results)
        return {label(r.person): r.status if r.percent is None else r.percent for r in results}


def _state(work, score):
    if score is None:
        return SubmissionState(work.student, GradingRecord(Status.NOT_GRADABLE, "It is a PDF."))
    marks = SubmissionMarks(cells={"all": CellMarks(score, None, None, False)})
    return SubmissionState(work.student, GradingRecord(Status.GRADED), marks)
