"""The classes that nbgrader_config.py names, so that every route through nbgrader uses the judge.

nbgrader exports each submission twice: from submitted/ through Rebuild into autograded/, and from
there through Judge and its own late penalties onto itself.
"""

from pathlib import Path
from typing import Any

from nbconvert.exporters import NotebookExporter
from nbformat import NotebookNode
from nbformat.v4 import new_notebook
from nbgrader.api import Gradebook
from nbgrader.converters import NbGraderException
from nbgrader.preprocessors import NbGraderPreprocessor, SaveAutoGrades
from traitlets import Bool

from tokencourse.errors import CourseError
from tokengrader.exercises.secret import course_secret
from tokengrader.grading.manual_marks import MarkSheet, show_earlier_marks, withdraw_scores
from tokengrader.grading.migration import protect_marks
from tokengrader.judge.limits import Limits
from tokengrader.judge.process import Confinement
from tokengrader.judge.trial import judge
from tokengrader.notebooks.master import read_master
from tokengrader.notebooks.rebuild import rebuild
from tokengrader.notebooks.submission import find_notebook
from tokengrader.notebooks.surroundings import Surroundings
from tokengrader.stores.fingerprint import digest, fingerprint, own_modules
from tokengrader.stores.folder import Course
from tokengrader.stores.history import answers_in
from tokengrader.stores.records import GradingRecord, Status, write_record

Resources = dict[str, Any]


class Rebuild(NbGraderPreprocessor):  # type: ignore[misc]
    """nbgrader's step that finds the student's notebook, and puts it into the master's shape."""

    def preprocess(self, _nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        master = read_master(resources["source"])
        path, submission = find_notebook(
            resources["submitted"], master, Limits(parent=self).notebook_mb
        )
        notebook, flags = rebuild(submission.cells, master)
        surroundings = Surroundings.of(path)
        return notebook, resources | {
            "flags": submission.flags + flags,
            "surroundings": surroundings,
        }


class Judge(NbGraderPreprocessor):  # type: ignore[misc]
    """nbgrader's step that runs and marks a notebook, and enters its scores in the gradebook."""

    sandbox = Bool(True, help="Run students' code in a sandbox.").tag(config=True)
    carry_marks = Bool(
        False,
        help="If a function fails because it calls a wrong one, test it again with a right one.",
    ).tag(config=True)

    def preprocess(self, nb: NotebookNode, resources: Resources) -> tuple[NotebookNode, Resources]:
        confinement = Confinement(Limits(parent=self), self.sandbox, resources["course"])
        master, surroundings = read_master(resources["source"]), resources["surroundings"]
        judgement = judge(nb, master, confinement, surroundings, carry_marks=self.carry_marks)
        names = resources["nbgrader"]
        with Gradebook(names["db_url"]) as gradebook:
            submitted = gradebook.find_submission_notebook(
                names["notebook"], names["assignment"], names["student"]
            )
            sheet = MarkSheet(gradebook, submitted)
            answers = answers_in(nb, master, surroundings.modules)
            sheet.move_to(resources["fingerprint"].submission, answers)
            sheet.enter_scores(nb)
            sheet.save()
        show_earlier_marks(nb, sheet.history)
        return nb, resources | {"judgement": judgement, "sandboxed": self.sandbox}


class SubmissionExporter(NotebookExporter):
    """Leaves the reading of a submission to Rebuild, and writes the record at the end."""

    optimistic_validation = Bool(True)  # once, after the last preprocessor

    def __init__(self, **options: Any) -> None:
        """nbgrader makes its exporter before it deletes any earlier result."""
        super().__init__(**options)  # type: ignore[no-untyped-call]
        converter: Any = self.parent
        try:
            for folder in map(Path, converter.assignments):
                protect_marks(Course.of(converter), folder.name, folder.parent.name)
        except CourseError as problem:
            converter.log.error(problem)
            raise NbGraderException(problem) from None

    def register_preprocessor(self, preprocessor: Any, enabled: bool = False) -> Any:
        # Older configuration files name this step. It would ask for every mark to be reviewed.
        if preprocessor not in (SaveAutoGrades, "nbgrader.preprocessors.SaveAutoGrades"):
            super().register_preprocessor(preprocessor, enabled)  # type: ignore[no-untyped-call]

    def from_filename(self, filename: str, resources: Any = None, **_: Any) -> tuple[Any, Any]:
        """Rebuild a notebook that is in submitted/, or judge one that is in autograded/."""
        directory, names = self.parent.coursedir, resources["nbgrader"]  # type: ignore[union-attr]
        assignment, student = names["assignment"], names["student"]
        source = directory.format_path(directory.source_directory, ".", assignment)
        submitted = directory.format_path(directory.submitted_directory, student, assignment)
        places = {"course": directory.root, "source": source, "submitted": submitted}
        resources |= {name: Path(path) for name, path in places.items()}
        try:
            if Path(filename).parent == resources["submitted"]:
                return self._rebuild(resources)
            return self._judge(Path(filename), resources)
        except Exception:
            withdraw_scores(directory.db_url, assignment, student)
            raise

    def _rebuild(self, resources: Resources) -> tuple[Any, Any]:
        master = read_master(resources["source"])
        hashes = fingerprint(resources["submitted"], master, self.config)
        exporter: NotebookExporter = self
        text, resources = exporter.from_notebook_node(new_notebook(), resources)
        self._found = {name: resources[name] for name in ("flags", "surroundings")}
        self._found["fingerprint"] = hashes
        return text, resources

    def _judge(self, path: Path, resources: Resources) -> tuple[Any, Any]:
        text, resources = super().from_filename(str(path), resources | self._found)
        flags, root = resources["flags"] + resources["judgement"].flags, resources["course"]
        record = GradingRecord(
            Status.FLAGGED if flags else Status.GRADED,
            fingerprint=resources["fingerprint"],
            flags=flags,
            marks=resources["judgement"].marks,
            notebook=digest(text),
            sandboxed=resources["sandboxed"],
            used_secret=bool(course_secret(root)),
            modules=own_modules(read_master(resources["source"]), root),
        )
        write_record(path.parent, record)
        return text, resources


def expect_any_name(*, notebooks: list[str], **_: object) -> None:
    """Give nbgrader the notebook name that it expects, since it would skip a renamed file.

    `Rebuild` finds the real file.
    """
    folder, course = Path(notebooks[0]).parent, Course.open(Path.cwd())
    notebooks[:] = [str(folder / read_master(course.path("source", folder.name)).path.name)]
