"""Commands that share out the written answers, take in their marks, and return the feedback."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from tokencourse.errors import CourseError
from tokengrader.cli.common import Assignment, show_rows, this_course
from tokengrader.lms.origin import Lms

marks = typer.Typer(help="Mark written answers in a browser, with no server.", no_args_is_help=True)


class FeedbackFormat(StrEnum):
    CANVAS = "canvas"
    MOODLE = "moodle"
    PLAIN = "plain"


@marks.command("export")
def export_pages(
    assignment: Assignment,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FOLDER", help="The folder for the pages.")
    ],
    split: Annotated[
        int, typer.Option(min=1, metavar="N", help="Share the answers among N markers.")
    ] = 1,
    everything: Annotated[
        bool, typer.Option("--all", help="Also include answers that have a mark.")
    ] = False,
) -> None:
    """Write a web page for each marker, with the unmarked written answers and no names."""
    from tokengrader.marking.export import write_pages
    from tokengrader.results.assignments import read_results

    results = read_results(course := this_course(), assignment)
    pages = write_pages(course, results, output, split, everything)
    _show_left_out({s.student: s.why_not_final for s in results.submissions if not s.state.marks})
    show_rows(["Page", "Answers"], [(str(path), str(count)) for path, count in pages.items()])
    typer.echo(
        "Next: tokengrader marks import FILE..." if pages else "There is no written answer to mark."
    )


@marks.command("import")
def import_files(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...", help="The markers' CSV files.")],
) -> None:
    """Store the marks from the CSV files that the markers saved. Safe to run again."""
    from tokengrader.marking.importing import STORED, UNCHANGED, import_marks

    outcomes = import_marks(this_course(), files)
    skipped = [each for each in outcomes if each.what not in (STORED, UNCHANGED)]
    rows = [(f"{line.file}:{line.number}", student, why) for line, why, student in skipped]
    show_rows(["Skipped line", "Student", "Why"], rows)
    stored, same = (sum(each.what == kind for each in outcomes) for kind in (STORED, UNCHANGED))
    typer.echo(f"Marks: {stored} {STORED}, {same} {UNCHANGED}, {len(skipped)} skipped.")
    raise typer.Exit(1 if skipped else 0)


def feedback(
    assignment: Assignment,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE.zip", help="The zip to write.")
    ],
    to: Annotated[
        FeedbackFormat,
        typer.Option(help="The LMS to upload it to. `plain` makes a folder for each student."),
    ] = FeedbackFormat.PLAIN,
) -> None:
    """Write the feedback of every final grade as one zip, for the LMS's bulk upload."""
    from tokengrader.cli.tables import show_advice
    from tokengrader.feedback.upload import write_zip
    from tokengrader.results.assignments import read_results

    results = read_results(this_course(), assignment)
    count, left_out = write_zip(results, Lms(to), output)
    _show_left_out(left_out)
    show_advice(results)
    if not count:
        raise CourseError(
            f"{output} was not written, because every student is left out. The table above says "
            "why."
        )
    typer.echo(f"Wrote {output}, with feedback for {count} of {count + len(left_out)}.")
    people = results.term.people
    if to is not FeedbackFormat.PLAIN and any(
        people.is_shared(s.work) for s in results.submissions
    ):
        typer.echo(
            "A group's page shows only the group's score. For each member's own result, use "
            "`--to plain`."
        )
    if any(map(results.is_open, results.submissions)):
        typer.echo(
            "Some deadlines are still open, so those students' pages leave out the details of "
            "the tests."
        )
    if to is FeedbackFormat.MOODLE:
        typer.echo(
            "Upload the grades first, and then this zip. In the other order, Moodle skips the "
            "grades as out of date."
        )


def _show_left_out(reasons: dict[str, str]) -> None:
    kinds = sorted(set(reasons.values()))
    rows = [(why, ", ".join(who for who in reasons if reasons[who] == why)) for why in kinds]
    show_rows(["Left out", "Students"], rows)
