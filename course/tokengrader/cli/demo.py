"""The command that shows an instructor's week in a minute."""

import tempfile
from contextlib import chdir
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from zipfile import ZIP_DEFLATED, ZipFile

import typer

from tokengrader.cli.common import sandbox_if_possible
from tokengrader.cli.grading import grade_and_show
from tokengrader.cli.lms import collect_and_show, export_and_show
from tokengrader.cli.reporting import report_and_show

if TYPE_CHECKING:
    from tokengrader.stores.folder import Course


def demo(
    folder: Annotated[
        Path | None, typer.Argument(metavar="[DIR]", help="A new folder. Default: a temporary one.")
    ] = None,
) -> None:
    """Grade, mark, regrade and export a sample class, in a scratch course."""
    from tokengrader.course.template import init
    from tokengrader.demo.samples import ASSIGNMENT, resubmissions, sample_class

    course = init(folder or Path(tempfile.mkdtemp(prefix="tokengrader-demo-")), [ASSIGNMENT])
    typer.echo(f"Released {ASSIGNMENT} in the scratch course {course.root}")
    master = course.master(ASSIGNMENT)
    first, grades = sample_class(master), course.root / "grades.csv"
    numbers = {name: number for number, name in enumerate(first, start=101)}

    def collect_and_grade(name: str, notebooks: dict[str, bytes]) -> None:
        with ZipFile(course.root / name, "w", ZIP_DEFLATED) as archive:
            for student, content in notebooks.items():
                folder = f"{student}_{numbers[student]}_assignsubmission_file"  # as Moodle's
                archive.writestr(f"{folder}/{master.path.name}", content)
        _announce(f"collect {ASSIGNMENT} {name}")
        collect_and_show(course, ASSIGNMENT, course.root / name)
        _announce(f"grade {ASSIGNMENT}")
        grade_and_show(course, ASSIGNMENT, jobs=None, force=False)

    course.config.Judge.sandbox = sandbox_if_possible()
    with chdir(course.root):
        collect_and_grade("moodle-download.zip", first)
        _mark_written_answers(course, ASSIGNMENT, 8)
        typer.secho("\nThe demo gives each written answer 8 of 10, as a marker would.", bold=True)
        typer.echo("Then two resubmit. Only skips-overlaps changes the written answer.")
        collect_and_grade("moodle-resubmissions.zip", resubmissions(master))
        _announce(f"report {ASSIGNMENT}")
        report_and_show(course, ASSIGNMENT)
        _announce(f"export {ASSIGNMENT} --to csv -o {grades.name}")
        export_and_show(course, ASSIGNMENT, grades)


def _mark_written_answers(course: "Course", assignment: str, points: float) -> None:
    with course.gradebook() as gradebook:
        for submission in gradebook.assignment_submissions(assignment):
            for notebook in filter(lambda notebook: notebook.code_score, submission.notebooks):
                for grade in filter(lambda grade: grade.auto_score is None, notebook.grades):
                    grade.manual_score, grade.needs_manual_grade = points, False
        gradebook.db.commit()


def _announce(command: str) -> None:
    typer.secho(f"\n$ tokengrader {command}", bold=True)
