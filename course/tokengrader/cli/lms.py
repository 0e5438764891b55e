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
    from tokengrader.lms.export import TheirFile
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
    groups: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Canvas's group set, or Moodle's worksheet.")
    ] = None,
) -> None:
    """Put an LMS's download, or a folder of notebooks, in submitted/. Safe to run again."""
    collect_and_show(this_course(), assignment, source, timezone, lms, groups)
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
    from tokengrader.lms.export import TheirFile, export_term

    if whole_term == bool(assignment) or (roster and assignment):
        raise CourseError("Name one assignment, or else use `--all`, which may have a `--roster`.")
    if not assignment:
        if to is not Form.CSV or into or column or overwrite:
            raise CourseError("`--all` writes our own table. Fill an LMS's file by assignment.")
        return typer.echo("\n".join(export_term(this_course(), output, roster)))
    if to is Form.CSV and (into or column or overwrite):
        raise CourseError("To fill in an LMS's file, add `--to canvas` or `--to moodle`.")
    if to is not Form.CSV and not into:
        raise CourseError(
            f"Add `--into THEIR_FILE`, naming {THEIR_FILES[to]}: its rows are needed."
        )
    theirs = TheirFile(Lms(to), into, column, overwrite) if into else None
    return export_and_show(this_course(), assignment, output, theirs)


def collect_and_show(
    course: "Course",
    assignment: str,
    source: Path,
    zone: str | None = None,
    lms: Lms | None = None,
    groups: Path | None = None,
) -> None:
    from tokengrader.collecting import collect as collecting

    download, placed = collecting.collect(course, assignment, source, zone, lms, groups)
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


def export_and_show(
    course: "Course", assignment: str, output: Path, into: "TheirFile | None" = None
) -> None:
    from tokengrader.grading.results import read_results
    from tokengrader.lms import export as exporting

    results = read_results(course, assignment)
    done = exporting.export(course, results, output, into)
    # A row for each reason, so that 300 answers to mark do not bury one unmatched student.
    people = defaultdict(list)
    for who, outcome, detail in done.remarks:
        people[outcome, detail].append(who)
    rows = sorted(people.items(), key=lambda row: (-len(row[1]), row[0]))
    show_rows(["Outcome", "Why", "Students"], [(*why, ", ".join(who)) for why, who in rows])
    total = len(results.students)
    typer.echo(f"Wrote {output}, with a final grade for {done.grades} of {total} who handed in.")
    for note in done.notes:
        typer.echo(note)
    for warning in results.warnings:
        typer.echo(f"Warning: {warning}", err=True)
