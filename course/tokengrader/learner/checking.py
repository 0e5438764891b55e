"""Judge one notebook where it lies, and change no file."""

from dataclasses import dataclass
from pathlib import Path

from tokencourse.errors import CourseError
from tokencourse.files import enclosing_folder
from tokengrader.course.template import template_folder
from tokengrader.errors import NotGradable
from tokengrader.judge.carry import carries_marks
from tokengrader.judge.limits import Limits
from tokengrader.judge.marking import CellScore
from tokengrader.judge.process import Confinement
from tokengrader.judge.trial import judge
from tokengrader.notebooks.flags import Flag
from tokengrader.notebooks.master import Master, Role, exercise_of
from tokengrader.notebooks.reading import read_cells
from tokengrader.notebooks.rebuild import rebuild
from tokengrader.notebooks.submission import likeliest
from tokengrader.notebooks.surroundings import Surroundings
from tokengrader.stores.folder import CONFIG_FILE, Course


@dataclass(frozen=True)
class CheckResult:
    """The verdicts on one notebook. As text, it is what `tokengrader check` prints."""

    master: Master
    marks: list[CellScore]
    flags: list[Flag]

    @property
    def unfinished(self) -> list[str]:
        """The exercises that have lost points, in order."""
        short = (exercise_of(mark.grade_id) for mark in self.marks if mark.earned < mark.points)
        return list(dict.fromkeys(short))

    @property
    def is_complete(self) -> bool:
        return not self.unfinished

    @property
    def score(self) -> str:
        """The autograded points as text, such as "40 of 90"."""
        return _score(self.marks)

    def __str__(self) -> str:
        exercises = dict.fromkeys(exercise_of(mark.grade_id) for mark in self.marks)
        lines = [line for name in exercises for line in self._exercise(name)]
        lines += [f"Note: {flag.detail.rstrip('.')}." for flag in self.flags]
        lines += ["", f"{self.master.assignment}: {self.score} autograded points."]
        if self.unfinished:
            lines.append(f"Next: {self.unfinished[0]}.")
        elif self.master.cells(Role.WRITTEN):
            command = f"tokengrader answer {self.master.assignment}"
            lines.append(f"Well done. Compare your written answer with `{command}`.")
        return "\n".join(lines)

    def _exercise(self, name: str) -> list[str]:
        marks = [mark for mark in self.marks if exercise_of(mark.grade_id) == name]
        heading = f"{name}: {_score(marks)} points"
        if any(mark.verdict and not mark.verdict.attempted for mark in marks):
            return [f"{heading}, not attempted yet"]
        failed = [mark for mark in marks if mark.earned < mark.points]
        # The visible examples' own message is in the notebook already.
        details = [line for m in failed if m.verdict for line in m.verdict.details()]
        passed = [m.verdict for m in marks if m.verdict and not failed]
        notes = [f"  {line}" for verdict in passed for line in verdict.measured + verdict.notes]
        return [heading, *(details or [f"  {mark.text}" for mark in failed]), *notes]


def course_around(folder: Path) -> Course:
    """Return the course that this folder or the working one lies in, else the installed one."""
    found = (enclosing_folder(start, CONFIG_FILE, "source") for start in (folder.resolve(), Path()))
    return Course.open(next(filter(None, found), template_folder()))


def check(path: Path, course: Course, sandboxed: bool) -> CheckResult:
    """Find which assignment a notebook is, and run all its tests."""
    if not path.is_file():
        raise CourseError(
            f"{path} is not a file. Give the path of a notebook, such as work/02-bpe/bpe.ipynb, "
            "or the name of an assignment, such as 02-bpe."
        )
    limits = Limits(config=course.config)
    try:
        cells = read_cells(path, limits.notebook_mb)
    except NotGradable as problem:
        cure = "Use an .ipynb file that opens in JupyterLab."
        raise NotGradable(f"{problem.for_its_author} {cure}") from None
    master = likeliest(cells, map(course.master, course.assignments()))
    if master is None:
        raise NotGradable(
            f"{path} is not an assignment of this course. Run `tokencourse lab`, which puts the "
            "assignments in work/."
        )
    notebook, _ = rebuild(cells, master)
    confinement = Confinement(limits, sandboxed, course.root)
    judgement = judge(
        notebook,
        master,
        confinement,
        Surroundings.of(path),
        carry_marks=carries_marks(course.config),
    )
    return CheckResult(master, judgement.marks, judgement.flags)


def _score(marks: list[CellScore]) -> str:
    return f"{sum(m.earned for m in marks):.4g} of {sum(m.points for m in marks):g}"
