"""The command that shows an instructor's week in a minute."""

import tempfile
from contextlib import chdir
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from tokengrader.cli.common import sandbox_if_possible, show_rows
from tokengrader.cli.grading import grade_and_show
from tokengrader.cli.lms import collect_and_show, export_and_show, export_term_and_show
from tokengrader.cli.reporting import report_and_show

if TYPE_CHECKING:
    from tokengrader.stores.folder import Course


def demo(
    folder: Annotated[
        Path | None,
        typer.Argument(
            metavar="[DIR]", help="A new folder for the sample course. Default: a temporary folder."
        ),
    ] = None,
) -> None:
    """Show the grader at work on a sample class, from an LMS download to the term's grades."""
    from tokengrader.course.template import init
    from tokengrader.demo import moodle
    from tokengrader.demo.samples import ASSIGNMENT, resubmissions, sample_class

    root = init(folder or Path(tempfile.mkdtemp(prefix="tokengrader-demo-")), [ASSIGNMENT]).root
    course = moodle.add_policy(root)
    typer.echo(f"Released {ASSIGNMENT} in the scratch course {root}")
    typer.echo("Its policy takes 10% for each day late. One group of three is two days late.")
    master = course.master(ASSIGNMENT)
    first = sample_class(master)
    numbers = {name: number for number, name in enumerate(first, start=101)}
    worksheet = moodle.write_worksheet(root / "worksheet.csv", numbers)

    def collect_and_grade(name: str, notebooks: dict[str, bytes]) -> None:
        download = moodle.write_download(root / name, notebooks, numbers)
        _announce(f"collect {ASSIGNMENT} {name} --worksheet {worksheet.name}")
        collect_and_show(course, ASSIGNMENT, download, class_list=worksheet)
        _announce(f"grade {ASSIGNMENT}")
        grade_and_show(course, ASSIGNMENT, jobs=None, force=False)

    course.config.Judge.sandbox = sandbox_if_possible()
    with chdir(root):
        collect_and_grade("moodle-download.zip", first)
        _mark_written_answers(course, ASSIGNMENT, 8)
        typer.secho("\nThe demo gives each written answer 8 of 10, as a marker would.", bold=True)
        typer.echo("Then two students resubmit. Only skips-overlaps changes the written answer.")
        collect_and_grade("moodle-resubmissions.zip", resubmissions(master))
        _announce(f"report {ASSIGNMENT}")
        report_and_show(course, ASSIGNMENT)
        _announce(f"export {ASSIGNMENT} --to csv -o grades.csv")
        export_and_show(course, ASSIGNMENT, root / "grades.csv")
        _announce("export --all -o term.csv")
        rows = export_term_and_show(course, root / "term.csv").rows
    typer.secho("\nThe group has one score, and each member a result of their own:", bold=True)
    _show_members([row for row in rows if row["name"] in moodle.MEMBERS], ASSIGNMENT)


def _show_members(rows: list[dict[str, object]], assignment: str) -> None:
    from tokengrader.sheets.writing import show_cell

    titles = ["student", assignment, "total_percent", "status", "notes"]
    show_rows(titles, ([show_cell(row[title]) for title in titles] for row in rows))


def _mark_written_answers(course: "Course", assignment: str, points: float) -> None:
    with course.gradebook() as gradebook:
        for submission in gradebook.assignment_submissions(assignment):
            for notebook in filter(lambda notebook: notebook.code_score, submission.notebooks):
                for grade in filter(lambda grade: grade.auto_score is None, notebook.grades):
                    grade.manual_score, grade.needs_manual_grade = points, False
        gradebook.db.commit()


def _announce(command: str) -> None:
    typer.secho(f"\n$ tokengrader {command}", bold=True)
