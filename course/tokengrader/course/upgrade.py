"""Bring a course folder up to the installed course: work out every change, then make them all.

After `kill -9` nothing is put back, since the instructor may have edited a file since. The next
upgrade merges the files as they are then.
"""

import json
import shutil
import signal
import tempfile
from contextlib import ExitStack
from pathlib import Path

from tokencourse.errors import CourseError
from tokencourse.files import write_atomically
from tokengrader.course.ignored import with_our_rules
from tokengrader.course.parts import FIRST_RELEASE, RECORD, Hashes, hashes, merge, record
from tokengrader.course.release import PRACTICE, generate, register
from tokengrader.course.template import shipped_files, template_folder
from tokengrader.notebooks import released_text
from tokengrader.stores.folder import UPGRADE_MARKERS, Course

UNFINISHED = UPGRADE_MARKERS[0]
Files = dict[str, bytes]


def upgrade(course: Course, *, dry_run: bool = False) -> tuple[list[str], list[str]]:
    """Merge the installed course into a course folder.

    With `dry_run`, change nothing. Return the files that change, and the instructor's edits that
    stay.
    """
    root, shipped = course.root, shipped_files()
    with ExitStack() as locks:
        for name in [] if dry_run else course.assignments():
            locks.enter_context(course.lock(name))
        is_resumed = not dry_run and any((root / name).exists() for name in UPGRADE_MARKERS)
        if is_resumed:
            _delete_half_written_files(root)
        files, kept = _merged(root, shipped)
        chapters = sorted({name.split("/")[1] for name in files if name.startswith("source/")})
        releases = _releases(root, files, chapters)
        files |= _text_record(root, releases) | releases | {RECORD: record(shipped)}
        files[".gitignore"] = with_our_rules(_read(root / ".gitignore") or b"")
        changes = {name: new for name, new in files.items() if new != _read(root / name)}
        if is_resumed or (changes and not dry_run):
            _apply(root, changes, shipped, chapters)
    return sorted(changes), kept


def _delete_half_written_files(root: Path) -> None:
    """nbgrader would release a half-written copy of a master, with its solutions."""
    for folder in ("source", "release"):
        for path in (root / folder).rglob(".*.partial"):
            path.unlink()


def _made_from(root: Path) -> dict[str, Hashes]:
    return dict(json.loads(_read(root / RECORD) or FIRST_RELEASE.read_bytes()))


def _merged(root: Path, shipped: Files) -> tuple[Files, list[str]]:
    files, kept, name = {}, list[str](), RECORD
    try:
        base = _made_from(root)
        deleted = {Path(old).parent for old in base if not (root / old).parent.exists()}
        for name, new in shipped.items():
            if (mine := _read(root / name)) is not None:
                files[name], edits = merge(name, base.get(name, {}), mine, new)
                if mine != _read(template_folder() / name):  # else it is as `init` copies it
                    kept += [f"{name}: {edit}" for edit in edits]
            elif name not in base and Path(name).parent not in deleted:
                files[name] = new
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise CourseError(
            f"{root / name} cannot be read ({error!r}). Restore it, or save it again from "
            "JupyterLab. Nothing was changed."
        ) from error
    return files, kept


def _text_record(root: Path, releases: Files) -> Files:
    """Return the record of released text, with the notebooks that go and those that come."""
    names = [name for name in releases if name.endswith(".ipynb")]
    notebooks = [_read(root / name) or b"" for name in names] + [releases[name] for name in names]
    content = released_text.with_releases(root / "source", notebooks)
    return {f"source/{released_text.FILE_NAME}": content}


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


def _apply(root: Path, changes: Files, shipped: Files, chapters: list[str]) -> None:
    """Write the changes. After any failure that Python sees, put every file back."""
    before = {name: _read(root / name) for name in [UNFINISHED, *changes]}
    handler = signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        write_atomically(root / UNFINISHED, b"Run `tokengrader upgrade` to finish the upgrade.\n")
        _write(root, changes, shipped)
        course = Course.open(root, upgrading=True)
        for chapter in chapters:
            register(course, course.master(chapter))
    except BaseException:
        _put_back(root, before)
        raise
    finally:
        signal.signal(signal.SIGTERM, handler)
    for name in UPGRADE_MARKERS:
        (root / name).unlink(missing_ok=True)


def _write(root: Path, changes: Files, shipped: Files) -> None:
    made_from = _made_from(root)
    for name, content in changes.items():
        write_atomically(root / name, content)
        # After a kill, the next upgrade must compare each file with the version that it has.
        if name in shipped and RECORD in changes:
            made_from[name] = hashes(name, shipped[name])
            write_atomically(root / RECORD, json.dumps(made_from).encode())


def _put_back(root: Path, before: dict[str, bytes | None]) -> None:
    """Undo the writes, the last first, so that a kill in here leaves an unfinished upgrade."""
    for name, old in reversed(before.items()):
        if old is not None:
            write_atomically(root / name, old)
            continue
        (root / name).unlink(missing_ok=True)
        for folder in (root / name).parents:
            if folder.is_dir() and not any(folder.iterdir()):
                folder.rmdir()


def _read(path: Path) -> bytes | None:
    return path.read_bytes() if path.is_file() else None
