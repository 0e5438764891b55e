"""Build the book with its exercises, check it, and serve it. The book's own code is in book/."""

import shutil
import subprocess
import sys
import tempfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from importlib.util import find_spec
from pathlib import Path

from tokencourse.errors import CourseError
from tokengrader.course.bundle import files_under
from tokengrader.course.leaks import find_leak
from tokengrader.course.release import update_points
from tokengrader.course.selection import Selection, select
from tokengrader.course.template import template_folder
from tokengrader.stores.folder import Course

RECORD = ".built"  # what the last build wrote, which is all that the next one may delete
SIGN = "_static/book.js"


def write_site(course: Course, named: list[str], folder: Path, *, practice: bool) -> list[str]:
    """Replace the site in `folder` once the new one is whole. Returns what the build reported."""
    if not all(map(find_spec, ["myst_nb", "sphinx_book_theme"])):
        raise CourseError(
            "The site needs Sphinx. Install tokencourse again as you did, with the extra `book`: "
            "in a clone, that is `pip install -e '.[book]'`."
        )
    is_free = not folder.exists() or (folder.is_dir() and not any(folder.glob("[!.]*")))
    if not (is_free or (folder / SIGN).is_file()):
        raise CourseError(f"{folder} exists, and is not a site. Name another folder with -o.")
    chosen = select(course, named)
    if outdated := update_points(course, chosen.assignments):
        raise CourseError(
            f"release/ is out of date for {outdated[0]}. Run `tokengrader release` first."
        )
    with tempfile.TemporaryDirectory() as scratch:
        built, work = Path(scratch, "site"), Path(scratch, "work")
        report = _sphinx(course, chosen, built, work, "practice" if practice else "examples")
        # Highlighting breaks code up, so the pages are searched in their first form too.
        files = files_under(work / "pages", "the page") | files_under(built, "site")
        ours = {name: files[name] for name in files if not name.startswith("site/runtime/")}
        manual = _manual_pages(work / "pages")
        if leak := find_leak(ours, course, chosen.assignments, manual):
            raise CourseError(f"No site was written: {leak}")
        _replace(folder, built)
    return report


def _manual_pages(pages: Path) -> list[str]:
    """Return both names of each page of the manual: as it was gathered, and as it was built."""
    stems = [path.stem for path in pages.glob("manual-*.md")]
    return [name for stem in stems for name in (f"the page/{stem}.md", f"site/{stem}.html")]


def _sphinx(course: Course, chosen: Selection, built: Path, work: Path, checks: str) -> list[str]:
    settings = {"course_folder": str(course.root), "checks": checks}
    settings |= {"assignments": "/".join(chosen.assignments), "lessons": "/".join(chosen.lessons)}
    command = [sys.executable, "-X", "utf8", "-P", "-m", "sphinx", "-q", "-d", str(work)]
    command += [f"-D{name}={value}" for name, value in settings.items()]
    command += [str(template_folder() / "book"), str(built)]
    result = subprocess.run(command, capture_output=True, encoding="utf-8", errors="replace")
    if result.returncode:
        raise CourseError(f"No site was written. {result.stderr.strip()}")
    return (result.stderr + result.stdout).splitlines()


def _replace(folder: Path, built: Path) -> None:
    """Other files stay, such as a host's settings or a .git."""
    before = (folder / RECORD).read_text("utf-8").split("\n") if (folder / RECORD).exists() else []
    (built / RECORD).write_text("\n".join(path.name for path in built.iterdir()), "utf-8")
    for path in [path for path in folder.glob("*") if path.name in before]:
        if path.is_dir():
            shutil.rmtree(path)
        else:
            path.unlink()
    shutil.copytree(built, folder, dirs_exist_ok=True)


class _QuietHandler(SimpleHTTPRequestHandler):
    def log_message(self, *_: object, **__: object) -> None: ...


def local_server(folder: Path, port: int) -> ThreadingHTTPServer:
    try:
        handler = partial(_QuietHandler, directory=str(folder.resolve()))
        return ThreadingHTTPServer(("127.0.0.1", port), handler)
    except OSError as error:
        raise CourseError(
            f"Port {port} cannot be used ({error.strerror}). Name another with --port."
        ) from None
