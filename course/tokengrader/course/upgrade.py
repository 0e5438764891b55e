"""Bring a course folder up to the installed course: work out every change, then make them all."""

import json
import shutil
import signal
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tokencourse.errors import CourseError
from tokencourse.files import write_atomically
from tokengrader.course.parts import FIRST_RELEASE, RECORD, hashes, merge, record
from tokengrader.course.release import PRACTICE, generate, register
from tokengrader.course.template import PRIVATE, shipped_files, template_folder
from tokengrader.exercises.secret import SECRET_FILE
from tokengrader.stores.folder import Course

UNDO = ".upgrade-undo.json"
Files = dict[str, bytes]


def upgrade(course: Course, *, dry_run: bool = False) -> tuple[list[str], list[str]]:
    """Return the files that change, and the instructor's edits that stay."""
    root = course.root
    if (root / UNDO).exists() and dry_run:
        raise CourseError("An upgrade was cut short. Run `tokengrader upgrade` to finish it.")
    with ExitStack() as locks:
        for name in [] if dry_run else course.assignments():
            locks.enter_context(course.lock(name))
        _undo(root)
        files, kept = _merged(root, shipped := shipped_files())
        chapters = sorted({name.split("/")[1] for name in files if name.startswith("source/")})
        files |= _releases(root, files, chapters) | {RECORD: record(shipped)}
        files |= _ignore_list(root)
        changes = {name: new for name, new in files.items() if new != _read(root / name)}
        if changes and not dry_run:
            _apply(root, changes, chapters)
    return sorted(changes), kept


def _merged(root: Path, shipped: Files) -> tuple[Files, list[str]]:
    files, kept, name = {}, list[str](), RECORD
    try:
        base = json.loads(_read(root / RECORD) or FIRST_RELEASE.read_bytes())
        deleted = {Path(old).parent for old in base if not (root / old).parent.exists()}
        for name, new in shipped.items():
            if (mine := _read(root / name)) is not None:
                files[name], edits = merge(name, base.get(name, {}), mine, new)
                kept += [f"{name}: {edit}" for edit in edits]
            elif name not in base and Path(name).parent not in deleted:
                files[name] = new
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CourseError(
            f"{root / name} cannot be read ({error!r}). Restore it, or save it again from "
            "JupyterLab. Nothing was changed."
        ) from error
    return files, kept


def _ignore_list(root: Path) -> Files:
    """Return the .gitignore that `init` wrote, with the private files that are new since."""
    lines = (_read(root / ".gitignore") or b"").splitlines()
    private = [f"/{name}".encode() for name in PRIVATE]
    missing = [name for name in private if name not in lines]
    is_ours = f"/{SECRET_FILE}".encode() in lines
    return {".gitignore": b"\n".join([*lines, *missing, b""])} if is_ours and missing else {}


def _releases(root: Path, files: Files, chapters: list[str]) -> Files:
    """Return the files of release/, generated in a scratch copy of the upgraded course."""
    released: Files = {}
    with tempfile.TemporaryDirectory() as scratch:
        for chapter in chapters:
            if (source := root / "source" / chapter).is_dir():
                shutil.copytree(source, Path(scratch, "source", chapter))
        for name, content in files.items():
            write_atomically(Path(scratch, name), content)
        config = Course.open(Path(scratch)).config
        config.CourseDirectory.root = scratch
        for chapter in chapters:
            made = generate(staged := Course(config), chapter)
            master = staged.master(chapter).path.relative_to(staged.root).as_posix()
            practice = _read(template_folder() / "release" / chapter / PRACTICE)
            ours = hashes(master, (template_folder() / master).read_bytes())
            # Our practice cases hold only for our master.
            if practice and hashes(master, files[master]) == ours:
                made[PRACTICE] = practice
            released |= {f"release/{chapter}/{path.as_posix()}": made[path] for path in made}
    return released


def _apply(root: Path, changes: Files, chapters: list[str]) -> None:
    before = {name: (root / name).read_bytes().hex() for name in changes if (root / name).exists()}
    handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        write_atomically(root / UNDO, json.dumps(dict.fromkeys(changes) | before).encode())
        for name, content in changes.items():
            write_atomically(root / name, content)
        course = Course.open(root)
        for chapter in chapters:
            register(course, course.master(chapter))
        (root / UNDO).unlink()
    finally:
        _undo(root)
        signal.signal(signal.SIGTERM, handler)


def _undo(root: Path) -> None:
    """Put back the files of an upgrade that did not finish, if there was one."""
    for name, old in json.loads(_read(root / UNDO) or "{}").items():
        if old is not None:
            write_atomically(root / name, bytes.fromhex(old))
            continue
        (root / name).unlink(missing_ok=True)
        for folder in (root / name).parents:
            if folder.is_dir() and not any(folder.iterdir()):
                folder.rmdir()
    (root / UNDO).unlink(missing_ok=True)


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
