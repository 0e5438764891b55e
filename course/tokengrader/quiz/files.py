"""Write a quiz, where students cannot get its key and git does not track it."""

import io
import re
import shutil
import subprocess
from enum import StrEnum
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from tokencourse.errors import CourseError
from tokencourse.files import write_atomically
from tokengrader.course.leaks import KEY_SIGN
from tokengrader.course.site import SIGN as SITE_SIGN
from tokengrader.pages import render
from tokengrader.quiz import markup
from tokengrader.quiz.drawing import Quiz
from tokengrader.stores.folder import Course

SHEETS, KEYS = "sheets.html", "keys.html"


class Target(StrEnum):
    """Where students take a quiz."""

    PAPER = "paper"
    CANVAS = "canvas"
    MOODLE = "moodle"


def write_quiz(course: Course, quiz: Quiz, target: Target, output: Path) -> list[Path]:
    """Write a quiz and its key, and return the files. For paper, `output` is a folder."""
    _refuse_public_place(course, output)
    if target is Target.PAPER:
        files = {output / name: _text(name, quiz) for name in (SHEETS, KEYS)}
    else:
        files = {
            output: _canvas_zip(quiz) if target is Target.CANVAS else _text("moodle.xml", quiz)
        }
    _refuse_to_replace(output, files)
    output.resolve().parent.mkdir(parents=True, exist_ok=True)
    _keep_out_of_git(output.resolve())
    for path, content in files.items():
        write_atomically(path, content)
    return list(files)


def _text(template: str, quiz: Quiz) -> bytes:
    return render(f"quiz/{template}", quiz=quiz, markup=markup, sign=KEY_SIGN).encode()


def _canvas_zip(quiz: Quiz) -> bytes:
    """Canvas finds a quiz's settings only in a folder that is named after its identifier."""
    templates = {
        "imsmanifest.xml": "canvas-manifest.xml",
        f"q{quiz.id}/q{quiz.id}.xml": "canvas-items.xml",
        f"q{quiz.id}/assessment_meta.xml": "canvas-settings.xml",
    }
    with ZipFile(content := io.BytesIO(), "w") as archive:
        archive.comment = KEY_SIGN.encode()
        for name, template in templates.items():
            entry = ZipInfo(name)  # no date: the same quiz, the same bytes
            entry.external_attr = 0o100644 << 16
            archive.writestr(entry, _text(template, quiz), ZIP_DEFLATED)
    return content.getvalue()


def _refuse_public_place(course: Course, output: Path) -> None:
    public = [course.path("source", "."), course.path("release", ".")]
    public += [course.root / "course", course.root / "book"]
    for folder in [output.resolve(), *output.resolve().parents]:
        if folder in [each.resolve() for each in public] or (folder / SITE_SIGN).exists():
            raise CourseError(
                f"Students get what is in {folder}, and a quiz holds its answer key. Choose "
                "another place with -o."
            )


def _refuse_to_replace(output: Path, files: dict[Path, bytes]) -> None:
    """An earlier quiz may have been printed or sat, and then its key must stay."""
    is_folder_wanted = output not in files
    if output.exists() and output.is_dir() != is_folder_wanted:
        wanted = "folder" if is_folder_wanted else "file"
        raise CourseError(f"{output} exists, and is not a {wanted}. Choose a new {wanted} with -o.")
    for path, content in files.items():
        if path.exists() and path.read_bytes() != content:
            raise CourseError(
                f"{path} exists, and is not this quiz. Choose a new place with -o, so that an "
                "earlier quiz is not lost."
            )


def _keep_out_of_git(output: Path) -> None:
    """A course folder's own rules ignore most places. Anywhere else in a repository, add a rule."""
    if not shutil.which("git"):
        return
    command = ["git", "check-ignore", "--quiet", "--", f"./{output.name}"]
    is_tracked_place = (
        subprocess.run(command, cwd=output.parent, capture_output=True).returncode == 1
    )
    if is_tracked_place:
        pattern = re.sub(r"([][*?\\ ])", r"\\\1", output.name)
        with (output.parent / ".gitignore").open("a", encoding="utf-8") as rules:
            rules.write(f"\n/{pattern}\n")
