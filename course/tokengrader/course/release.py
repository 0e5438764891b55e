"""Make the students' notebooks with nbgrader, and replace release/ only once that has worked."""

import copy
import json
import logging
import logging.handlers
import shutil
import tempfile
from collections.abc import Collection
from contextlib import chdir, suppress
from pathlib import Path

from nbgrader.api import MissingEntry
from nbgrader.converters import GenerateAssignment, NbGraderException
from nbgrader.utils import is_grade

from tokencourse.checks.practice_file import FILE_NAME
from tokencourse.errors import CourseError
from tokencourse.files import write_atomically
from tokengrader.course.leaks import KEY_SIGN
from tokengrader.course.practice import practice_json
from tokengrader.course.verify import verify
from tokengrader.notebooks import released_text
from tokengrader.notebooks.master import Master, grade_id, points_of
from tokengrader.notebooks.points import RULES_KEY, Rules, ShowPoints
from tokengrader.policy.settings import read_policy
from tokengrader.stores.folder import Course

Files = dict[Path, bytes]
PRACTICE = Path(FILE_NAME)


def release(course: Course, assignments: list[str], *, verified: bool = False) -> list[str]:
    """Bring release/ and the gradebook up to date. Returns the assignments that changed.

    With `verified`, nothing changes unless every master passes `verify`, and the practice cases
    are written too. Both need the data.
    """
    read_policy(course)  # refuse bad rules, since the notebooks show them
    # nbgrader deletes before it generates, so let it fail somewhere else first.
    generated = {name: generate(course, name) for name in assignments}
    for name in assignments if verified else []:
        verify(course, name)
    for name in assignments:
        generated[name] |= _practice(course, name, anew=verified)
    for name in assignments:
        register(course, course.master(name))
    changed = [name for name in assignments if generated[name] != _released(course, name)]
    for name in changed:
        _replace(course, name, generated[name])
    if "root" in course.config.Exchange and Path(course.config.Exchange.root).parent == course.root:
        Path(course.config.Exchange.root).mkdir(exist_ok=True)
    return changed


def stale(course: Course, assignments: list[str], practice: Collection[str] = ()) -> list[str]:
    """Return the assignments whose files in release/ are out of date.

    For those in `practice`, the released practice cases are compared too, which needs the data.
    """

    def is_stale(name: str) -> bool:
        released = _released(course, name)
        anew = name in practice and PRACTICE in released
        return generate(course, name) | _practice(course, name, anew=anew) != released

    read_policy(course)
    return list(filter(is_stale, assignments))


def update_points(course: Course, assignments: list[str]) -> list[str]:
    """Release again where only the policy has changed. Returns those that are still stale."""
    still_stale = []
    for name in stale(course, assignments):
        practice = _practice(course, name, anew=False)
        as_before = generate(course, name, rules=_rules_shown(course, name))
        if as_before | practice == _released(course, name):
            _replace(course, name, generate(course, name) | practice)
        else:
            still_stale.append(name)
    return still_stale


def _rules_shown(course: Course, assignment: str) -> Rules:
    """Return the rules of `c.Policy.exercises` that the notebook in release/ was made with."""
    notebook = course.path("release", assignment) / course.master(assignment).path.name
    with suppress(OSError, ValueError, LookupError, TypeError):
        return dict(json.loads(notebook.read_bytes())["metadata"][RULES_KEY])
    return {}


def extra_files(course: Course, assignment: str) -> list[Path]:
    """Return what students get besides the notebook and its practice cases."""
    expected = {Path(course.master(assignment).path.name), PRACTICE}
    return sorted(_released(course, assignment).keys() - expected)


def _practice(course: Course, assignment: str, *, anew: bool) -> Files:
    """Return the practice file, if there is one: made anew, or as it is in release/."""
    if anew:
        with chdir(course.root):
            content = practice_json(course.master(assignment))
    else:
        content = _released(course, assignment).get(PRACTICE)
    return {PRACTICE: content} if content else {}


def register(course: Course, master: Master) -> None:
    """Tell the gradebook the master's cells and points, unless it knows them."""
    cells = [cell for cell in master.notebook.cells if grade_id(cell)]
    points = {grade_id(cell): points_of(cell) for cell in cells if is_grade(cell)}
    with course.gradebook() as gradebook:
        try:
            known = gradebook.find_notebook(master.path.stem, master.assignment)
        except MissingEntry:
            pass
        else:
            same_points = points == {cell.name: cell.max_score for cell in known.grade_cells}
            if same_points and set(map(grade_id, cells)) == {c.name for c in known.source_cells}:
                return
    generate(course, master.assignment, rules={}, use_gradebook=True)


def generate(
    course: Course, assignment: str, *, rules: Rules | None = None, use_gradebook: bool = False
) -> Files:
    """Run `generate_assignment` into a scratch folder, and return what it wrote.

    `rules` take the place of the assignment's entry in `c.Policy.exercises`.
    """
    master = course.master(assignment)
    config = copy.deepcopy(course.config)
    if rules is not None:
        config.Policy.exercises = {assignment: rules}
    config.GenerateAssignment.no_database = not use_gradebook
    config.SaveCells.enabled = use_gradebook
    errors = logging.handlers.BufferingHandler(capacity=100)
    log = logging.Logger("release", logging.ERROR)
    log.addHandler(errors)
    with tempfile.TemporaryDirectory() as scratch:
        # nbgrader reads a path as a pattern, and so finds nothing in a folder like `NLP [2027]`.
        source = shutil.copytree(master.path.parent, Path(scratch, ".source", assignment))
        directory = course.directory(
            assignment_id=assignment, source_directory=str(source.parent), release_directory=scratch
        )
        try:
            converter = GenerateAssignment(directory, config=config, log=log)
            # An older nbgrader_config.py does not name this step.
            converter.preprocessors = [ShowPoints, *converter.preprocessors]
            converter.start()
        except NbGraderException as error:
            messages = [record.getMessage().strip() for record in errors.buffer]
            cause = next((m for m in messages if m.startswith("Traceback")), str(error))
            raise CourseError(
                f"{master.path} cannot be released: {cause.splitlines()[-1]}. Fix the master, or "
                "undo your last change to it. release/ is as it was."
            ) from error
        files = _files_in(Path(scratch, assignment))
    for name in (name for name, content in files.items() if KEY_SIGN.encode() in content):
        raise CourseError(
            f"{master.path.parent / name} holds a quiz's key, and students would get it. Move it "
            "out of source/."
        )
    return files


def _released(course: Course, assignment: str) -> Files:
    return _files_in(course.path("release", assignment))


def _files_in(folder: Path) -> Files:
    files = (path for path in folder.rglob("*") if path.is_file())
    return {
        p.relative_to(folder): p.read_bytes() for p in files if ".ipynb_checkpoints" not in p.parts
    }


def _replace(course: Course, assignment: str, files: Files) -> None:
    folder, notebook = course.path("release", assignment), Path(course.master(assignment).path.name)
    old_and_new = [_files_in(folder).get(notebook, b""), files[notebook]]
    released_text.record(course.path("source", "."), old_and_new)
    for name, content in files.items():
        write_atomically(folder / name, content)
    for name in _files_in(folder).keys() - files.keys():
        (folder / name).unlink()
