"""Put each final result in its person's row of an LMS's file, and account for everybody else."""

from collections import defaultdict
from typing import NamedTuple

from tokencourse.errors import CourseError
from tokengrader.lms.grades import canvas, moodle
from tokengrader.lms.grades.layout import Layout, Participant
from tokengrader.lms.origin import Lms
from tokengrader.people import Person
from tokengrader.results.assignments import AssignmentResults
from tokengrader.results.persons import PersonResult
from tokengrader.sheets.numbers import decimal_mark, format_number, parse_number
from tokengrader.sheets.reading import SheetRow

NO_GRADE = ("", "-")
EXCUSED = "EX"  # on Canvas. Moodle's worksheet has no such mark
LEFT_ALONE = {EXCUSED: "excused", "N/A": "not assigned"}
STILL_ANONYMOUS = (
    "Canvas imports no grades while an assignment is anonymous. End its anonymous grading, "
    "download the submissions again and collect them: your marks are kept"
)


class Remark(NamedTuple):
    """One thing that the instructor should know about one student's row."""

    who: str
    outcome: str
    detail: str


class Export(NamedTuple):
    """The content of an exported file, and what to tell the instructor about it."""

    content: bytes
    grades: int  # how many of ours the file holds
    remarks: list[Remark]
    notes: list[str]


def remarks_on(result: PersonResult) -> list[Remark]:
    """Return what an instructor should know about a result before uploading it."""
    found = [("flagged", flag) for flag in result.flags]
    if late := str(result.lateness):
        penalty = result.late_penalty
        taken = f"a penalty of {penalty:g} is taken" if penalty else "no penalty is taken"
        found.append(("late", late if result.total is None else f"{late}; {taken}"))
    found += [("adjusted", str(adjustment)) for adjustment in result.adjustments]
    found += [("note", remark) for remark in result.remarks]
    if result.why_not_final:
        found.append((f"no grade: {result.status}", result.why_not_final))
    return [Remark(result.label, *remark) for remark in found]


def fill(layout: Layout, results: AssignmentResults, overwrite: bool) -> Export:
    """Return a copy of the LMS's file with each final grade in its person's row.

    `results` must come from a term that knows the people of `layout`.
    """
    rows: defaultdict[Person, list[Participant]] = defaultdict(list)
    for participant in layout.people.participants:
        rows[results.term.people.person_on(participant)].append(participant)
    _require_a_match(layout, results, rows)
    filler = _Filler(layout, results, overwrite)
    for result in results.listed:
        filler.add(result, rows.get(result.person, []))
    for person, (participant, *_) in rows.items():
        if results.by_person[person].is_absent:
            who = f"{participant.name} ({participant.id})"
            filler.remarks.append(Remark(who, "no submission", "row left as it is"))
    return Export(filler.content(), filler.count, filler.remarks, _notes(layout, results))


class _Filler:
    def __init__(self, layout: Layout, results: AssignmentResults, overwrite: bool) -> None:
        self.layout, self.overwrite = layout, overwrite
        self.scale = (layout.maximum or results.scoring.maximum) / results.scoring.maximum
        self.decimal_mark = decimal_mark(layout.numbers, layout.people.sheet.delimiter)
        self.grades: dict[SheetRow, str] = {}
        self.remarks: list[Remark] = []
        self.count = 0

    def add(self, result: PersonResult, rows: list[Participant]) -> None:
        self.remarks += remarks_on(result)
        if len(rows) == 1:
            outcome = self._put(result, rows[0])
        else:
            outcome = "unmatched", _why_no_row(result, rows, self.layout.people.lms)
        if outcome:
            self.remarks.append(Remark(result.label, *outcome))

    def content(self) -> bytes:
        if self.layout.people.lms is Lms.CANVAS:
            return canvas.upload(self.layout, self.grades, self.decimal_mark)
        return moodle.upload(self.layout, self.grades)

    def _put(self, result: PersonResult, participant: Participant) -> tuple[str, str] | None:
        """Write the grade if that is allowed. Return anything that there is to report."""
        theirs, ours = participant.row[self.layout.column], self._grade(result)
        if result.is_excused and not ours:
            return "excused", "enter that in the LMS yourself"
        if not ours:
            return None if theirs in NO_GRADE else ("kept", f"the file's {theirs} stays")
        if _are_equal(theirs, ours):
            self.count += 1
            return None
        if theirs.upper() in LEFT_ALONE:
            return "kept", f"{LEFT_ALONE[theirs.upper()]}; the grade would be {ours}"
        if participant.status.is_locked:
            return "kept", f"locked; the grade would be {ours}"
        if theirs not in NO_GRADE and not self.overwrite:
            return "kept", f"the file has {theirs}; `--overwrite` would put {ours}"
        self.grades[participant.row] = ours
        self.count += 1
        if self.layout.people.lms is Lms.MOODLE and self._is_above_maximum(ours):
            return "above the maximum", f"Moodle may refuse {ours}"
        return None if theirs in NO_GRADE else ("overwritten", f"{theirs} is now {ours}")

    def _grade(self, result: PersonResult) -> str:
        if result.is_excused:
            return EXCUSED if self.layout.people.lms is Lms.CANVAS else ""
        if result.total is None:
            return ""
        return format_number(result.total * self.scale, self.decimal_mark)

    def _is_above_maximum(self, grade: str) -> bool:
        return bool(self.layout.maximum and (parse_number(grade) or 0) > self.layout.maximum)


def _are_equal(theirs: str, ours: str) -> bool:
    return theirs.upper() == ours if ours == EXCUSED else parse_number(theirs) == parse_number(ours)


def _why_no_row(result: PersonResult, rows: list[Participant], lms: Lms) -> str:
    if rows:
        return (
            f"lines {', '.join(str(each.row.line) for each in rows)} all fit this student; keep "
            "only one"
        )
    work = result.submission.work if result.submission else None
    if work and work.lms is lms is Lms.CANVAS and work.is_anonymous:
        return STILL_ANONYMOUS
    if work and work.lms is lms is Lms.MOODLE:
        return (
            "no row has this student's number and name, and no single group has that name. "
            "Download this assignment's submissions and worksheet again, and keep the worksheet "
            "in UTF-8"
        )
    return "the file has no row for this student"


def _require_a_match(
    layout: Layout, results: AssignmentResults, rows: dict[Person, list[Participant]]
) -> None:
    people, lms = results.term.people, layout.people.lms
    if any(person in rows for each in results.submissions for person in people.owners(each.work)):
        return
    cure = "Export the gradebook of the course that the submissions came from."
    if lms is Lms.MOODLE:
        cure = (
            "Moodle gives students new numbers in each assignment, so download the grading "
            "worksheet of this assignment."
        )
    elif any(each.work.is_anonymous for each in results.submissions):
        cure = f"{STILL_ANONYMOUS}."
    name = layout.people.sheet.name
    raise CourseError(f"No row of {name} belongs to anyone who handed in. {cure}")


def _notes(layout: Layout, results: AssignmentResults) -> list[str]:
    people, lms, maximum = results.term.people, layout.people.lms, results.scoring.maximum
    notes = [f"The grades are in the column {layout.people.sheet.header[layout.column]!r}."]
    notes += [f"Warning: {warning}" for warning in layout.warnings]
    if layout.maximum is None:
        notes.append(f"The file states no maximum, so they are out of {maximum:g}.")
    elif layout.maximum != maximum:
        notes.append(f"They are scaled from {maximum:g} to the file's {layout.maximum:g}.")
    works = [each.work for each in results.submissions]
    if unsure := [w.student for w in works if people.is_shared(w) and not people.group_of(w)]:
        notes.append(
            f"Matched by ID alone: {', '.join(unsure)}. If these are groups, collect again with "
            "`--groups FILE` to fill every member's row."
        )
    if others := sum(work.lms is not lms for work in works):
        notes.append(
            f"Submissions not from {lms.title()}, and so matched by login or name: {others}."
        )
    if lms is Lms.MOODLE and any(result.total is not None for result in results.listed):
        notes.append(
            "Upload these grades before the feedback. In the other order, Moodle skips the "
            "grades as out of date."
        )
    return notes
