"""Put each final grade in its student's row, and account for everybody else."""

from collections import Counter
from typing import NamedTuple

from tokencourse.errors import CourseError
from tokengrader.grading.results import Result, Results
from tokengrader.lms.grades.canvas import file_spelling
from tokengrader.lms.grades.layout import Layout, RosterEntry
from tokengrader.lms.grades.matching import NO_ROW, Match, find_rows
from tokengrader.lms.origin import Lms, Origin
from tokengrader.policy.people import Person, find
from tokengrader.sheets.numbers import decimal_mark, format_number, parse_number

NO_GRADE = ("", "-")
LEFT_ALONE = {"EX": "excused", "N/A": "not assigned"}


class Remark(NamedTuple):
    who: str
    outcome: str
    detail: str


class Export(NamedTuple):
    content: bytes
    grades: int  # how many of ours the file holds
    remarks: list[Remark]
    notes: list[str]


def remarks_on(result: Result) -> list[Remark]:
    """Return what an instructor should know about a result before uploading it."""
    remarks = [Remark(result.student, "flagged", flag) for flag in result.flags]
    if result.late:
        penalty = result.standing.entry.late_penalty if result.standing.entry else 0
        taken = f"a penalty of {penalty:g} is taken" if penalty else "no penalty is taken"
        remarks.append(Remark(result.student, "late", f"{result.late}; {taken}"))
    remarks += [Remark(result.student, "adjusted", str(each)) for each in result.adjustments]
    if result.total is None and not result.is_excused:
        remarks.append(Remark(result.student, f"no grade: {result.status}", result.why_not_final))
    return remarks


def fill(layout: Layout, results: Results, overwrite: bool) -> Export:
    origins = [r.origin or Origin(Lms.PLAIN, r.student, r.student) for r in results.students]
    matches = find_rows(layout, origins)
    claims = Counter(entry.row.line for match in matches for entry in match.entries)
    if not claims:
        raise CourseError(_nobody_matches(layout, matches))
    scale = (layout.maximum or results.maximum) / results.maximum
    mark = decimal_mark(layout.numbers, layout.sheet.delimiter)
    excusal = "EX" if layout.lms is Lms.CANVAS else None  # Moodle's worksheet has no such mark
    grades, remarks = 0, []
    for result, match in zip(results.students, matches, strict=True):
        remarks += remarks_on(result)
        if match.problem:
            remarks.append(Remark(result.student, "unmatched", match.problem))
            continue
        grade = None if result.total is None else format_number(result.total * scale, mark)
        grade = excusal if result.is_excused else grade
        written = []
        for entry in match.entries:
            who = f"{entry.name} in {result.student}" if match.entries[1:] else result.student
            if claims[entry.row.line] > 1:
                why = (
                    f"another submission also fits line {entry.row.line}; enter the grade yourself"
                )
                remarks.append(Remark(who, "unmatched", why))
                continue
            is_in, notes = _put(layout, entry, grade, overwrite)
            written.append(is_in)
            remarks += [Remark(who, *note) for note in notes]
        grades += any(written)
    rows = {Person(e.name).add(e.aliases, [e.name]): e for e in layout.entries}
    handed_in = {result.student for result in results.students}
    for person in (person for person in results.excused if handed_in.isdisjoint(person.students)):
        entries = [rows[found] for found in find(list(rows), person.ids, person.name)]
        if excusal and len(entries) == 1 and entries[0].row.line not in claims:
            claims[entries[0].row.line] += 1
            _, notes = _put(layout, entries[0], excusal, overwrite)
            remarks += [Remark(person.name, *n) for n in [("excused", "no submission"), *notes]]
        else:
            remarks.append(Remark(person.name, "excused", "enter that in the LMS yourself"))
    absent = [entry for entry in layout.entries if entry.row.line not in claims]
    remarks += [Remark(f"{s.name} ({s.id})", "no submission", "row left as it is") for s in absent]
    messages = _possible_groups(origins, matches) + _notes(layout, results)
    if layout.upload_columns:
        layout.sheet.keep_columns(layout.upload_columns)
    return Export(bytes(layout.sheet), grades, remarks, messages)


def _put(
    layout: Layout, entry: RosterEntry, grade: str | None, overwrite: bool
) -> tuple[bool, list[tuple[str, str]]]:
    """Write the grade if allowed. Return whether the row now holds it, and what to report."""
    theirs, notes = entry.row[layout.column], []
    if grade is None:
        return False, [] if theirs in NO_GRADE else [("kept", f"the file's {theirs} stays")]
    if theirs.upper() == grade:
        return True, []
    if theirs.upper() in LEFT_ALONE:
        return False, [("kept", f"{LEFT_ALONE[theirs.upper()]}; the grade would be {grade}")]
    if grade != "EX" and parse_number(theirs) == parse_number(grade):
        return True, []
    if theirs not in NO_GRADE:
        if not overwrite:
            return False, [("kept", f"the file has {theirs}; `--overwrite` would put {grade}")]
        notes.append(("overwritten", f"{theirs} is now {grade}"))
    if layout.lms is Lms.MOODLE and layout.maximum and (parse_number(grade) or 0) > layout.maximum:
        notes.append(("above the maximum", f"Moodle may refuse {grade}"))
    layout.sheet.put(entry.row, layout.column, grade)
    return True, notes


def _possible_groups(origins: list[Origin], matches: list[Match]) -> list[str]:
    """Point out Canvas submissions with another name than their row's, and no known group."""
    names = [
        origin.name
        for origin, (entries, _) in zip(origins, matches, strict=True)
        if origin.lms is Lms.CANVAS
        and len(entries) == 1
        and not entries[0].group
        and sorted(file_spelling(origin.name)) != sorted(file_spelling(entries[0].name))
    ]
    note = (
        f"Matched by ID, under another name: {', '.join(names)}. If these are groups, collect "
        "again with `--groups FILE` to fill every member's row."
    )
    return [note] if names else []


def _nobody_matches(layout: Layout, matches: list[Match]) -> str:
    cure = "Export the gradebook of the course that the submissions came from."
    if layout.lms is Lms.MOODLE:
        cure = "Moodle numbers people anew for each assignment: download this one's worksheet."
    if problem := next((match.problem for match in matches if match.problem != NO_ROW), ""):
        cure = f"{problem[0].upper()}{problem[1:]}."
    return f"No row of {layout.sheet.name} belongs to anyone who handed in. {cure}"


def _notes(layout: Layout, results: Results) -> list[str]:
    notes = [f"The grades are in the column {layout.sheet.header[layout.column]!r}."]
    notes += [f"Warning: {warning}" for warning in layout.warnings]
    if layout.maximum is None:
        notes.append(f"The file states no maximum, so they are out of {results.maximum:g}.")
    elif layout.maximum != results.maximum:
        notes.append(f"They are scaled from {results.maximum:g} to the file's {layout.maximum:g}.")
    others = sum(not (r.origin and r.origin.lms is layout.lms) for r in results.students)
    if others:
        notes.append(f"Not from {layout.lms.title()}, so sought by login or name: {others}.")
    return notes
