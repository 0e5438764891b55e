"""Write autograder.zip: two scripts, this course's masters and secret, and the code to run them."""

import json
import re
import sys
import zipfile
from contextlib import chdir
from importlib import metadata
from io import BytesIO
from pathlib import Path

from tokencourse.errors import CourseError
from tokencourse.files import write_atomically
from tokengrader.course.bundle import files_under
from tokengrader.exercises.secret import SECRET_FILE, course_secret
from tokengrader.gradescope.points import policy_lines
from tokengrader.judge.carry import carries_marks
from tokengrader.judge.limits import Limits
from tokengrader.judge.marking import rehearse
from tokengrader.notebooks.master import Master
from tokengrader.pages import render
from tokengrader.policy.settings import read_policy
from tokengrader.stores.fingerprint import PACKAGES, own_modules
from tokengrader.stores.folder import CONFIG_FILE, Course
from tokengrader.stores.safeguards import require_secret

COMMENT = b"Written by tokengrader gradescope"
LEFT_OUT = re.compile(r"(jupyterlab|notebook|nbgrader|tokencourse)\b|.*extra ==")


def write_autograder(course: Course, assignment: str, path: Path, **settings: object) -> None:
    """Write the zip to upload to Gradescope. `settings` go into its settings.json."""
    if path.exists() and not path.read_bytes().endswith(COMMENT):
        raise CourseError(
            f"{path} exists, and is not an autograder that this command wrote. Choose another "
            "name for -o."
        )
    master, limits = course.master(assignment), Limits(config=course.config)
    require_secret(course, assignment)
    own = _own_modules(master, course.root)
    # The other masters are there to tell another assignment's notebook from this one's.
    files = files_under(course.path("source", "."), "course/source") | own
    files |= files_under(course.path("release", assignment), "release")
    files |= files_under(PACKAGES["tokencourse"], "public/tokencourse")
    staff = files_under(PACKAGES["tokengrader"], "private/tokengrader")
    files |= {name: staff[name] for name in staff if "/template/" not in name}
    values = sorted(limits.trait_values(config=True).items())
    config = [f"c.Limits.{name} = {value}" for name, value in values]
    config.append(f"c.Judge.carry_marks = {carries_marks(course.config)}")
    config += policy_lines(read_policy(course), assignment)
    installed = sorted({library.name for library in metadata.distributions() if library.name})
    texts = {
        f"course/{CONFIG_FILE}": "".join(f"{line}\n" for line in config),
        f"course/{SECRET_FILE}": course_secret(course.root),
        "settings.json": json.dumps({"assignment": assignment, **settings}),
        "requirements.txt": _requirements(master, own),
        "constraints.txt": "\n".join(f"{name}=={metadata.version(name)}" for name in installed),
        "run_autograder": render("gradescope/run_autograder"),
        "setup.sh": render("gradescope/setup.sh", python=sys.version_info),
    }
    with zipfile.ZipFile(archive := BytesIO(), "w") as zipped:
        zipped.comment = COMMENT
        for name, content in sorted((files | texts).items()):
            entry = zipfile.ZipInfo(name)
            entry.create_system = 3  # Unix, even on Windows, so that the mode counts
            entry.external_attr = (0o100755 if content[:2] == "#!" else 0o100644) << 16
            zipped.writestr(entry, content, zipfile.ZIP_DEFLATED)
    write_atomically(path, archive.getvalue())


def _own_modules(master: Master, root: Path) -> dict[str, bytes]:
    """Return the instructor's modules that the tests import. A package is taken whole."""
    files: dict[str, bytes] = {}
    with chdir(root):
        rehearse(master)
        paths = {root / name for name in own_modules(master, root)}
        for name, module in list(sys.modules.items()):
            path = Path(str(getattr(module, "__file__", ""))).absolute()
            place = f"private/{name.replace('.', '/')}"
            if path in paths and path.stem == "__init__":
                files |= files_under(path.parent, place)
            elif path in paths:
                files[f"{place}.py"] = path.read_bytes()
    return files


def _requirements(master: Master, own: dict[str, bytes]) -> str:
    """Return the libraries of the course, nbgrader and this master, without Jupyter's editors."""
    code = [cell.source.encode() for cell in master.notebook.cells if cell.cell_type == "code"]
    imported = re.findall(rb"(?m)^ *(?:from|import) (\w+)", b"\n".join([*code, *own.values()]))
    libraries, carried = metadata.packages_distributions(), {Path(p).parts[1] for p in own}
    names = {name.decode() for name in imported} - {name.removesuffix(".py") for name in carried}
    lines = {library for name in names for library in libraries.get(name, [])}
    lines |= {*(metadata.requires("tokencourse") or []), *(metadata.requires("nbgrader") or [])}
    return "\n".join(sorted(line for line in lines if not LEFT_OUT.match(line)))
