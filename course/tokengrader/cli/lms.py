"""Commands that take submissions from an LMS, and give it the grades."""

from collections import Counter, defaultdict
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tokencourse.errors import CourseError
from tokengrader.cli.common import Assignment, show_rows, this_course
from tokengrader.lms.origin import Lms

if TYPE_CHECKING:
    from tokengrader.export.files import TermExport, TheirFile
    from tokengrader.stores.folder import Course


class Form(StrEnum):
    """The format that `export` writes."""

    CSV = "csv"
    CANVAS = "canvas"
    MOODLE = "moodle"


THEIR_FILES = {Form.CANVAS: "Canvas's gradebook export", Form.MOODLE: "Moodle's grading worksheet"}


def collect(
    assignment: Assignment,
    source: Annotated[
        Path,
        typer.Argument(
            metavar="ZIP_OR_DIR",
            help="The zip that you downloaded from the LMS, or a folder of notebooks.",
        ),
    ],
    timezone: Annotated[
        str | None,
        typer.Option(
            metavar="ZONE",
            help="The time zone of the times in the download, such as Europe/London.",
        ),
    ] = None,
    lms: Annotated[
        Lms | None,
        typer.Option(
            "--from", help="The LMS that the download is from. Default: found from the file names."
        ),
    ] = None,
    class_list: Annotated[
        Path | None,
        typer.Option(
            "--groups",
            "--worksheet",
            metavar="FILE",
            help="A CSV file: Canvas's group set, or Moodle's grading worksheet.",
        ),
    ] = None,
) -> None:
    """Put an LMS's download, or a folder of notebooks, in submitted/. Safe to run again."""
    collect_and_show(this_course(), assignment, source, timezone, lms, class_list)
    typer.echo(f"Next: tokengrader grade {assignment}")


def export(
    assignment: Annotated[
        str | None,
        typer.Argument(metavar="[ASSIGNMENT]", help="The assignment's name, such as 02-bpe."),
    ] = None,
    *,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The CSV file to write.")
    ],
    to: Annotated[
        Form, typer.Option(help="The format: a plain table, or a file to upload to that LMS.")
    ] = Form.CSV,
    into: Annotated[
        Path | None,
        typer.Option(
            metavar="THEIR_FILE", help="The CSV file from the LMS. The grades go into a copy of it."
        ),
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="TITLE", help="The column of THEIR_FILE to fill.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace grades that THEIR_FILE already has.")
    ] = False,
    whole_term: Annotated[
        bool,
        typer.Option("--all", help="Write the term table: every assignment, and a weighted total."),
    ] = False,
    roster: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The class list, for --all. Default: roster.csv."),
    ] = None,
) -> None:
    """Write the grades to a CSV file. A grade that is not final is left empty, with a reason."""
    from tokengrader.export.files import TheirFile

    if whole_term == bool(assignment) or (roster and assignment):
        raise CourseError(
            "Name one assignment, such as `tokengrader export 02-bpe -o grades.csv`. Or use "
            "`--all` with no assignment, for the whole term. `--roster` works only with `--all`."
        )
    if not assignment:
        if to is not Form.CSV or into or column or overwrite:
            raise CourseError(
                "`--all` writes a plain table, so it cannot have `--to`, `--into`, `--column` or "
                "`--overwrite`. To fill in an LMS's file, export one assignment at a time."
            )
        export_term_and_show(this_course(), output, roster)
        return
    if to is Form.CSV and (into or column or overwrite):
        raise CourseError("To fill in an LMS's file, add `--to canvas` or `--to moodle`.")
    if to is not Form.CSV and not into:
        raise CourseError(
            f"`--to {to}` fills in a copy of {THEIR_FILES[to]}. Download that file, and add "
            "`--into THEIR_FILE`."
        )
    theirs = TheirFile(Lms(to), into, column, overwrite) if into else None
    export_and_show(this_course(), assignment, output, theirs)


def collect_and_show(
    course: "Course",
    assignment: str,
    source: Path,
    zone: str | None = None,
    lms: Lms | None = None,
    class_list: Path | None = None,
) -> None:
    """Collect a download, and print the totals and whatever needs attention."""
    from tokengrader.collecting import collect as collecting

    download, placed, warnings, problem = collecting.collect(
        course, assignment, source, zone, lms, class_list
    )
    noted = [(p.student, p.outcome, "; ".join(p.notes)) for p in placed if p.notes]
    show_rows(["Student", "Outcome", "Notes"], noted)
    show_rows(["File that cannot be graded", "Why"], download.left_out)
    counts = Counter(each.outcome for each in placed)
    tally = ", ".join(f"{counts[kind]} {kind}" for kind in collecting.CollectStatus if counts[kind])
    kind = "plain" if download.lms is Lms.PLAIN else download.lms.title()
    typer.echo(f"Collected a {kind} download into {course.path('submitted', '.')}: {tally}.")
    if download.clutter:
        typer.echo(f"Checkpoints and system files ignored: {download.clutter}.")
    if zone and not any(attempt.origin.time for attempt in download.attempts):
        typer.echo("The download has no submission times, so --timezone changed nothing.")
    for warning in warnings:
        typer.echo(f"Warning: {warning}", err=True)
    if problem:
        typer.echo(f"Warning: `grade` will stop until this is fixed.\n{problem}", err=True)


def export_and_show(
    course: "Course", assignment: str, output: Path, into: "TheirFile | None" = None
) -> None:
    """Write one assignment's grades, and print the remarks on them, grouped by reason."""
    from tokengrader.cli.tables import show_advice
    from tokengrader.export import files

    results, done = files.export(course, assignment, output, into)
    # A row for each reason, so that 300 answers to mark do not bury one unmatched student.
    people = defaultdict(list)
    for who, outcome, detail in done.remarks:
        people[outcome, detail].append(who)
    rows = sorted(people.items(), key=lambda row: (-len(row[1]), row[0]))
    show_rows(["Outcome", "Why", "Students"], [(*why, ", ".join(who)) for why, who in rows])
    total = len(results.listed)
    typer.echo(f"Wrote {output}, with a final grade for {done.grades} of {total} students.")
    for note in done.notes:
        typer.echo(note)
    show_advice(results)


def export_term_and_show(
    course: "Course", output: Path, roster: Path | None = None
) -> "TermExport":
    """Write the term table, and print who has no total yet."""
    from tokengrader.cli.tables import offer_days_late
    from tokengrader.export.files import export_term

    done = export_term(course, output, roster)
    by_status = defaultdict(list)
    for row in done.rows:
        by_status[str(row["status"])].append(str(row["student"]))
    unsettled = {
        status: who for status, who in by_status.items() if status not in ("final", "so far")
    }
    show_rows(["No total", "Students"], [(why, ", ".join(who)) for why, who in unsettled.items()])
    for note in done.notes:
        typer.echo(note)
    offer_days_late(done.term, done.term.assignments)
    tally = ", ".join(f"{len(who)} {status}" for status, who in by_status.items())
    typer.echo(f"Wrote {output}, with {len(done.rows)} students: {tally}.")
    if unsettled:
        typer.echo("The column `notes` says why each of these students has no total yet.")
    return done
