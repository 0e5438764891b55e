"""An LMS download into submitted/. All of it is read and checked before anything is placed."""

import shutil
from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from tokencourse.checks.explain import printable
from tokencourse.errors import CourseError
from tokengrader.errors import GraderFault, NotGradable
from tokengrader.lms.downloads.attempt import Attempt, Expected
from tokengrader.lms.downloads.recognise import Download, read_download
from tokengrader.lms.downloads.unpack import FILE_MB, unpack
from tokengrader.lms.groups import groups_file, save_groups
from tokengrader.lms.origin import Lms, Origin
from tokengrader.lms.roster import Roster
from tokengrader.notebooks.reading import Cell, read_cells
from tokengrader.notebooks.submission import likeliest
from tokengrader.stores.attempts import AttemptStore
from tokengrader.stores.folder import Course
from tokengrader.times import parse_zone


class CollectStatus(StrEnum):
    NEW = "new"
    REPLACED = "resubmitted"
    UNCHANGED = "unchanged"
    SET_ASIDE = "set aside"


class Placed(NamedTuple):
    student: str
    outcome: CollectStatus
    notes: list[str]


class Collection(NamedTuple):
    download: Download
    placed: list[Placed]


def collect(
    course: Course,
    assignment: str,
    source: Path,
    zone: str | None = None,
    lms: Lms | None = None,
    groups: Path | None = None,
) -> Collection:
    master, submitted = course.master(assignment), course.path("submitted", ".")
    expected = Expected(assignment, master.path.stem, parse_zone(zone) if zone else None)
    if submitted.resolve().is_relative_to(source.resolve()):
        raise CourseError(f"{source} holds the course's own submissions. Name the download itself.")
    # Student ids belong to the whole course, so two assignments are not collected at once.
    with (
        course.lock("collect"),
        course.lock(assignment),
        _scratch(submitted / ".unpacked") as scratch,
    ):
        download = read_download(unpack(source, scratch), expected, lms)
        _require_work(source, download)
        _refuse_another_assignment(course, assignment, download.attempts)
        if groups:
            save_groups(groups, groups_file(course, assignment), download.attempts)
        roster = Roster(submitted, assignment, [attempt.origin for attempt in download.attempts])
        by_student = defaultdict(list)
        for attempt in download.attempts:
            by_student[roster.student(attempt.origin)].append(attempt)
        _begin(course, assignment)
        placed = []
        for student, attempts in sorted(by_student.items()):
            outcome, notes = _place(AttemptStore(submitted, student, assignment), attempts, scratch)
            notes += filter(None, [roster.notes.get(student)])
            placed.append(Placed(student, outcome, notes))
        unfinished_mark(course, assignment).unlink()
    return Collection(download, placed)


def unfinished_mark(course: Course, assignment: str) -> Path:
    """Return the path of a file that exists while part of a class may be missing."""
    return course.path("submitted", ".") / f".{assignment}.collecting"


def _begin(course: Course, assignment: str) -> None:
    mark = unfinished_mark(course, assignment)
    if mark.exists():  # the last run was killed, perhaps between two renames
        for folder in mark.parent.glob("[!.]*/"):
            AttemptStore(mark.parent, folder.name, assignment).settle()
    mark.touch()


def _place(
    store: AttemptStore, attempts: list[Attempt], scratch: Path
) -> tuple[CollectStatus, list[str]]:
    was_there, before = store.current.exists(), store.labels().get(store.current)
    attempts = sorted(attempts, key=lambda attempt: attempt.origin.order)
    offered = [store.add(attempt, scratch) for attempt in attempts]
    store.settle()
    now = store.labels().get(store.current)
    if not now or now not in offered:
        why = "a later attempt counts" if now else "what was put there by other means counts"
        return CollectStatus.SET_ASIDE, [f"{why}; this one is in {store.kept}"]
    same = before.origin if before and before.number == now.number else None
    notes = {
        "marked late": now.origin.late,
        "no file to grade": not now.content,
        f"other attempts kept: {len(store.others())}": store.others(),
        "its time is corrected": same and same.time != now.origin.time,
        f"now named {now.origin.name}": before and _is_renamed(before.origin, now.origin),
    }
    outcome = CollectStatus.REPLACED if was_there else CollectStatus.NEW
    return CollectStatus.UNCHANGED if same else outcome, [n for n, true in notes.items() if true]


def _is_renamed(old: Origin, new: Origin) -> bool:
    return old.lms is new.lms and old.name != new.name


def _require_work(source: Path, download: Download) -> None:
    items = [upload.item for attempt in download.attempts for upload in attempt.uploads]
    usable = [item for item in items if item.file and not item.problem]
    # Without an LMS's names, only a notebook shows that the folders are students'.
    if not any(item.is_notebook or download.lms is not Lms.PLAIN for item in usable):
        lines = [f"\n  {printable(path, 200)}: {why}" for path, why in download.left_out]
        raise CourseError(
            f"{source} holds no submission. Name a Canvas, Moodle, Blackboard or Brightspace "
            f"download, or a folder with one notebook or folder for each student, named after them."
            + "".join(lines)
        )


def _refuse_another_assignment(course: Course, assignment: str, attempts: list[Attempt]) -> None:
    """Refuse another assignment's download, which would replace everybody's work."""
    sample = list(islice(_notebooks(attempts), 20))
    if len(sample) < 3:
        return  # one or two students may well have picked the wrong file
    masters = []
    for name in sorted(course.assignments(), key=lambda name: name != assignment):
        with suppress(GraderFault):
            masters.append(course.master(name))
    found = Counter(master.assignment for cells in sample if (master := likeliest(cells, masters)))
    if not found[assignment] and found.total() >= 3:
        [(other, _)] = found.most_common(1)
        raise CourseError(
            f"These are notebooks of {other}, not of {assignment}. Collect them as {other}, or "
            "name another download."
        )


def _notebooks(attempts: list[Attempt]) -> Iterator[list[Cell]]:
    for item in (upload.item for attempt in attempts for upload in attempt.uploads):
        if item.file and item.is_notebook:
            with suppress(NotGradable):
                yield read_cells(item.file, FILE_MB)


@contextmanager
def _scratch(folder: Path) -> Iterator[Path]:
    """Yield an empty folder on the disk of submitted/, so that attempts move by renaming."""
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)
