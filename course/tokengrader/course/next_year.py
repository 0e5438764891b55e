"""Start a course folder from last year's: its material and rules, and nothing about its people."""

import ast
import re
import shutil
from pathlib import Path

from tokencourse.errors import CourseError
from tokengrader.course.ignored import with_our_rules
from tokengrader.course.parts import FIRST_RELEASE, RECORD
from tokengrader.course.release import release
from tokengrader.course.template import COPIED, made_aside, write_secret
from tokengrader.questions.question import OWN_FOLDER
from tokengrader.stores.folder import CONFIG_FILE, Course

# Last year's dates would make everybody late, and its paths lead to last year's work and grades.
OLD_SETTING = re.compile(
    r"c\.(Policy\.due|Bundle\.address|CourseDirectory\.(root|db_url|db_students))\b"
    r"|c\.Exchange\.root = (?!here\b)"
)
JUNK = shutil.ignore_patterns(".ipynb_checkpoints", "__pycache__", ".*.partial")


def init_from(old: Course, folder: Path) -> tuple[Course, list[str]]:
    """Make a new course from an old one's material and settings, with a new secret.

    Return it, and the settings that are commented out there.
    """
    config, disabled = _without_old_settings((old.root / CONFIG_FILE).read_text("utf-8-sig"))
    with made_aside(folder) as scratch:
        for path in _material(old):
            copy = scratch / path.relative_to(old.root)
            copy.parent.mkdir(parents=True, exist_ok=True)
            if path.is_dir():
                shutil.copytree(path, copy, ignore=JUNK)
            else:
                shutil.copyfile(path, copy)
        if not (scratch / RECORD).exists():
            shutil.copyfile(FIRST_RELEASE, scratch / RECORD)
        (scratch / CONFIG_FILE).write_text(config, "utf-8")
        rules = scratch / ".gitignore"
        rules.write_bytes(with_our_rules(rules.read_bytes() if rules.exists() else b""))
        write_secret(scratch)
        course = Course.open(scratch)
        _refuse_old_settings(old, course, scratch)
        release(course, course.assignments())
    return Course.open(folder), disabled


def _material(old: Course) -> list[Path]:
    """Return what is known to be safe. Any other file may hold names or grades."""
    paths = [old.root / name for name in [*COPIED, OWN_FOLDER, RECORD, ".gitignore"]]
    paths += [old.path("source", "."), old.path("release", "."), *old.root.glob("*.py")]
    return [path for path in dict.fromkeys(paths) if path.exists()]


def _without_old_settings(config: str) -> tuple[str, list[str]]:
    lines, disabled = config.split("\n"), []
    for statement in ast.parse(config).body:
        if found := OLD_SETTING.match(ast.unparse(statement)):
            disabled.append(found[0].removesuffix(" = "))
            for at in range(statement.lineno - 1, statement.end_lineno or statement.lineno):
                lines[at] = f"# {lines[at]}"
    return "\n".join(lines), list(dict.fromkeys(disabled))


def _refuse_old_settings(old: Course, new: Course, folder: Path) -> None:
    """They may be set in a way that no pattern finds, such as inside an `if`."""
    shares_gradebook = new.directory().db_url == old.directory().db_url
    if new.root != folder.resolve() or shares_gradebook or new.config.get("Policy", {}).get("due"):
        raise CourseError(
            f"{old.root / CONFIG_FILE} sets last year's due dates, folder or gradebook inside "
            "other code. Give each of those settings a line of its own, and try again."
        )
