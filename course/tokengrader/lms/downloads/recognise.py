"""Tell which LMS a download is from, and sort its files into attempts."""

from typing import NamedTuple

from tokencourse.errors import CourseError
from tokengrader.lms.downloads import blackboard, brightspace, canvas, moodle, plain
from tokengrader.lms.downloads.attempt import Attempt, Expected, Named, named
from tokengrader.lms.downloads.unpack import CHECKPOINT, CLUTTER, ESCAPES, DownloadItem
from tokengrader.lms.origin import Lms

# The most distinctive first: the other LMSs' names can also fit Canvas's pattern.
FORMATS = {
    Lms.MOODLE: (moodle.PATTERN, moodle.read),
    Lms.BLACKBOARD: (blackboard.PATTERN, blackboard.read),
    Lms.BRIGHTSPACE: (brightspace.PATTERN, brightspace.read),
    Lms.CANVAS: (canvas.PATTERN, canvas.read),
}
WHY_UNCLAIMED = {
    Lms.MOODLE: "its name is not one that Moodle gives to an uploaded file",
    Lms.BLACKBOARD: "its name is not one that Blackboard gives to a submitted file",
    Lms.BRIGHTSPACE: "its name is not one that Brightspace gives to a submitted file",
    Lms.CANVAS: "its name is not one that Canvas gives to an uploaded file",
    Lms.PLAIN: (
        "nothing shows that it is a student's work for this assignment. If it is, put it in a "
        "folder that has the student's id as its name, and collect again"
    ),
}


class Download(NamedTuple):
    """A download's attempts, the files that belong to none, and a count of system files."""

    lms: Lms
    attempts: list[Attempt]
    left_out: list[tuple[str, str]]  # a path, and the reason
    clutter: int


def read_download(
    items: list[DownloadItem], expected: Expected, lms: Lms | None = None
) -> Download:
    """Sort a download's files into attempts. Without `lms`, the file names decide the format."""
    useful = [item for item in items if item.problem not in (CLUTTER, ESCAPES)]
    lms = lms or _recognise(useful)
    if lms is Lms.PLAIN:
        attempts = list(plain.read(useful, expected))
    else:
        pattern, read = FORMATS[lms]
        files = _in_one_folder(named(useful, pattern))
        attempts = list(read(files, expected)) if files else []
    claimed = {upload.item for attempt in attempts for upload in attempt.uploads}
    claimed |= {note for attempt in attempts for note in attempt.notes}
    listed = [item for item in items if item.problem not in (CLUTTER, CHECKPOINT)]
    left_out = [
        (item.path, item.problem or WHY_UNCLAIMED[lms])
        for item in listed
        if item.problem or item not in claimed
    ]
    return Download(lms, attempts, left_out, len(items) - len(listed))


def _recognise(items: list[DownloadItem]) -> Lms:
    """Return the LMS that fits most of the work, so that one odd name decides nothing."""
    items = [item for item in items if item.problem != CHECKPOINT]
    work = [item for item in items if item.is_notebook and item.file] or items
    for lms, (pattern, _) in FORMATS.items():
        if work and len(named(work, pattern)) * 2 >= len(work) + (lms is Lms.CANVAS):
            return lms
    return Lms.PLAIN


def _in_one_folder(files: list[Named]) -> list[Named]:
    """Refuse LMS names in several folders, where one number may mean different people."""
    folders = sorted({_folder(file) for file in files if file.item.file})
    if len(folders) > 1:
        raise CourseError(
            f"There are LMS downloads in both {folders[0]!r} and {folders[1]!r}. Collect each by "
            "itself, in any order. If those are students' own folders, add `--from plain`."
        )
    return [file for file in files if _folder(file) in folders]


def _folder(file: Named) -> str:
    return "/".join(file.item.parts[: file.depth]) or "."
