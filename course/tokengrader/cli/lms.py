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
    CSV = "csv"
    CANVAS = "canvas"
    MOODLE = "moodle"


THEIR_FILES = {Form.CANVAS: "Canvas's gradebook export", Form.MOODLE: "Moodle's grading worksheet"}


def collect(
    assignment: Assignment,
    source: Annotated[Path, typer.Argument(metavar="ZIP_OR_DIR", help="The LMS's download.")],
    timezone: Annotated[
        str | None, typer.Option(metavar="ZONE", help="Of its times, such as Europe/London.")
    ] = None,
    lms: Annotated[Lms | None, typer.Option("--from", help="Default: by the files' names.")] = None,
    class_list: Annotated[
        Path | None,
        typer.Option(
            "--groups",
            "--worksheet",
            metavar="FILE",
            help="Canvas's group set, or Moodle's grading worksheet.",
        ),
    ] = None,
) -> None:
    """Put an LMS's download, or a folder of notebooks, in submitted/. Safe to run again."""
    collect_and_show(this_course(), assignment, source, timezone, lms, class_list)
    typer.echo(f"Next: tokengrader grade {assignment}")


def export(
    assignment: Annotated[
        str | None, typer.Argument(metavar="[ASSIGNMENT]", help="Such as 02-bpe.")
    ] = None,
    *,
    output: Annotated[Path, typer.Option("--output", "-o", metavar="FILE", help="What to write.")],
    to: Annotated[Form, typer.Option(help="A table of our own, or an LMS's form.")] = Form.CSV,
    into: Annotated[
        Path | None, typer.Option(metavar="THEIR_FILE", help="The LMS's CSV. It is not changed.")
    ] = None,
    column: Annotated[
        str | None, typer.Option(metavar="TITLE", help="The column of THEIR_FILE to fill.")
    ] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace grades that THEIR_FILE already has.")
    ] = False,
    whole_term: Annotated[
        bool, typer.Option("--all", help="Every assignment, and a weighted total.")
    ] = False,
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The class, for --all. Default: roster.csv.")
    ] = None,
) -> None:
    """Write the grades. One that is not final stays empty, and is listed with its reason."""
    from tokengrader.export.files import TheirFile

    if whole_term == bool(assignment) or (roster and assignment):
        raise CourseError("Name one assignment, or else use `--all`, which may have a `--roster`.")
    if not assignment:
        if to is not Form.CSV or into or column or overwrite:
            raise CourseError("`--all` writes our own table. Fill an LMS's file by assignment.")
        export_term_and_show(this_course(), output, roster)
        return
    if to is Form.CSV and (into or column or overwrite):
        raise CourseError("To fill in an LMS's file, add `--to canvas` or `--to moodle`.")
    if to is not Form.CSV and not into:
        raise CourseError(
            f"Add `--into THEIR_FILE`, naming {THEIR_FILES[to]}: its rows are needed."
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
    from tokengrader.collecting import collect as collecting

    download, placed, problem = collecting.collect(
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
        typer.echo("It states no times of submission, so --timezone changed nothing.")
    if problem:
        typer.echo(f"Warning: `grade` will stop until this is fixed.\n{problem}", err=True)


def export_and_show(
    course: "Course", assignment: str, output: Path, into: "TheirFile | None" = None
) -> None:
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
        typer.echo("Its notes say what each of those without a total waits for.")
    return done
