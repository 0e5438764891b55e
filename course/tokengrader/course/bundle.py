"""The students' zip: lessons, assignments and the tokencourse package."""

import io
import re
import zipfile
from importlib import metadata
from pathlib import Path

import nbformat

import tokencourse
from tokencourse.errors import CourseError
from tokencourse.files import write_atomically
from tokencourse.workspace import CONTENTS, LESSONS, ORIGINAL_CONTENTS, ORIGINALS
from tokengrader.course import colab
from tokengrader.course.leaks import find_leak
from tokengrader.course.release import PRACTICE, update_points
from tokengrader.course.selection import select
from tokengrader.course.template import GLOSSARY, template_folder
from tokengrader.pages import render
from tokengrader.stores.folder import Course

TOP = "tokencourse"
# Requirements that only grading and the slides have.
STAFF_ONLY = ("landlock", "latex2mathml", "mdit-py-plugins", "pebble", "pygments", "pyseccomp")
ALONE = "learning-alone"  # the tag of a contents cell that a class has no use for


def write_bundle(
    course: Course, named: list[str], path: Path, *, practice: bool = True, address: str = ""
) -> None:
    """Write the students' zip, with the named chapters or else all that are not held back.

    Nothing is written if a file would give away a solution, a hidden test or the secret. `address`
    is where the zip will be, for Colab to fetch.
    """
    chosen = select(course, named)
    masters = [course.master(name) for name in chosen.assignments]
    outdated = update_points(course, chosen.assignments)
    files = _files(course, *chosen)
    for master in [] if practice else masters:
        files.pop(f"release/{master.assignment}/{PRACTICE}", None)
    for name in [name for name in files if name.endswith(".ipynb") and name != ORIGINAL_CONTENTS]:
        files[name] = colab.with_setup_cell(name, files[name], address)
    if leak := find_leak(files, course, chosen.assignments):
        raise CourseError(f"No bundle was written: {leak}")
    if outdated:
        raise CourseError(
            f"release/ is out of date for {outdated[0]}. Run `tokengrader release` first."
        )
    if path.exists() and not _is_bundle(path):
        raise CourseError(
            f"{path} exists, and is not a bundle that this command wrote. Choose another name for "
            "-o."
        )
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w") as zipped:
        for name, content in sorted(files.items()):
            entry = zipfile.ZipInfo(f"{TOP}/{name}")  # no date: the same course, the same bytes
            entry.external_attr = 0o100644 << 16
            zipped.writestr(entry, content, zipfile.ZIP_DEFLATED)
    write_atomically(path, archive.getvalue())


def _files(course: Course, assignments: list[str], lessons: list[str]) -> dict[str, bytes]:
    files = files_under(Path(tokencourse.__file__).parent, "course/tokencourse")
    for name in assignments:
        files |= files_under(course.path("release", name), f"release/{name}")
    files |= {f"{ORIGINALS}/{path.name}": path.read_bytes() for path in _lessons(course, lessons)}
    if (course.root / GLOSSARY).is_file():
        files[GLOSSARY] = (course.root / GLOSSARY).read_bytes()
    package = metadata.distribution("tokencourse")
    requirements = [line for line in package.requires or [] if "extra ==" not in line]
    requirements = [line for line in requirements if not line.startswith(STAFF_ONLY)]
    files |= colab.install_files(package.version, requirements)
    project = render(
        "bundle/project.toml", version=package.version, requirements=requirements, light=False
    )
    environment = (course.root / "environment.yml").read_bytes()
    return files | {
        ORIGINAL_CONTENTS: _contents(course),
        "LICENSE": (template_folder() / "LICENSE").read_bytes(),
        "environment.yml": environment.partition(b"  - pip:  # for the grader's sandbox")[0],
        "pyproject.toml": project.encode(),
        "hatch_build.py": render("bundle/hatch_build.txt").encode(),
        "README.md": render("bundle/start.md", assignments=assignments).encode(),
    }


def _lessons(course: Course, names: list[str]) -> set[Path]:
    """Return these lessons, and the earlier ones that they send a reader to."""
    found = {path.stem: path for path in (course.root / LESSONS).glob("*.ipynb")}
    own = {name for name in names if found[name] != course.root / CONTENTS}
    linked = {
        earlier
        for name in own
        for earlier in re.findall(r"\]\(([\w-]+)\.ipynb", found[name].read_text("utf-8", "replace"))
        if earlier < name
    }
    return {found[name] for name in found.keys() & {*own, *linked, "play"}}


def files_under(folder: Path, prefix: str) -> dict[str, bytes]:
    """Return a folder's files, by their path under `prefix`. Hidden ones and caches stay out."""
    names = (path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return {
        f"{prefix}/{name.as_posix()}": (folder / name).read_bytes()
        for name in names
        if not any(part.startswith(".") or part == "__pycache__" for part in name.parts)
    }


def _contents(course: Course) -> bytes:
    """Return the page for a class. `tokencourse lab` shows only the chapters that a student has."""
    page = nbformat.read(course.root / CONTENTS, 4)
    page.cells = [cell for cell in page.cells if ALONE not in cell.metadata.get("tags", [])]
    return str(nbformat.writes(page)).encode()


def _is_bundle(path: Path) -> bool:
    """As this command wrote it. A student's zip of the same folder has their work in it."""
    if not zipfile.is_zipfile(path):
        return False
    with zipfile.ZipFile(path) as zipped:
        undated = all(entry.date_time[0] == 1980 for entry in zipped.infolist())
        return undated and f"{TOP}/course/tokencourse/__init__.py" in zipped.namelist()
