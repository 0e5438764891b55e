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
from tokencourse.files import write_atomically
from tokengrader.errors import GraderFault, NotGradable
from tokengrader.lms.downloads.attempt import Attempt, Expected
from tokengrader.lms.downloads.recognise import Download, read_download
from tokengrader.lms.downloads.unpack import FILE_MB, unpack
from tokengrader.lms.origin import Lms, Origin
from tokengrader.notebooks.reading import Cell, read_cells
from tokengrader.notebooks.submission import likeliest
from tokengrader.people.folders import FolderNames
from tokengrader.people.sources import ListIndex
from tokengrader.policy.adjustments import ADJUSTMENTS_FILE, AdjustmentKind
from tokengrader.policy.rules import Term
from tokengrader.policy.screens import update_screens
from tokengrader.policy.settings import has_late_plugin
from tokengrader.policy.term import read_term
from tokengrader.results.unmatched import why_unmatched
from tokengrader.stores.attempts import AttemptStore
from tokengrader.stores.class_lists import class_list_file, read_class_list
from tokengrader.stores.folder import Course
from tokengrader.stores.hand_ins import HandIn
from tokengrader.times import parse_zone

NO_WORKSHEET = (
    "Moodle's zip does not say who is late, so no grade can be final. Download the grading "
    "worksheet, and collect again with `--worksheet FILE`."
)


class CollectStatus(StrEnum):
    """What collecting did with one student's work."""

    NEW = "new"
    REPLACED = "resubmitted"
    UNCHANGED = "unchanged"
    SET_ASIDE = "set aside"


class Placed(NamedTuple):
    """What became of one student's work, with notes for the instructor."""

    student: str
    outcome: CollectStatus
    notes: list[str]


class Collection(NamedTuple):
    """The result of `collect`: what the download held, and where it went."""

    download: Download
    placed: list[Placed]
    warnings: list[str]
    problem: str = ""  # in the instructor's files. It stops grading, but not collecting


def collect(
    course: Course,
    assignment: str,
    source: Path,
    zone: str | None = None,
    lms: Lms | None = None,
    class_list: Path | None = None,
) -> Collection:
    """Put the work of a download into submitted/. Every earlier attempt is kept.

    `source` is a zip or a folder, and `zone` is the time zone of its times. `class_list` is
    Canvas's group set or Moodle's grading worksheet, which is kept for later commands.
    """
    master, submitted = course.master(assignment), course.path("submitted", ".")
    expected = Expected(assignment, master.path.stem, parse_zone(zone) if zone else None)
    if submitted.resolve().is_relative_to(source.resolve()):
        raise CourseError(
            f"{source} holds the course's own submissions. Give the path of the download itself: "
            "the zip, or a folder with only the new work."
        )
    # Student ids belong to the whole course, so two assignments are not collected at once.
    with (
        course.lock("collect"),
        course.lock(assignment),
        _scratch(submitted / ".unpacked") as scratch,
    ):
        download = read_download(unpack(source, scratch), expected, lms)
        _require_work(source, download)
        _refuse_another_assignment(course, assignment, download.attempts)
        warnings = []
        if class_list:
            kept = class_list_file(course, assignment)
            warnings = _less_late_than_before(class_list, kept)
            _keep_class_list(class_list, kept, download.attempts)
        elif download.lms is Lms.MOODLE and _has_late_penalty(course):
            _refuse_older_worksheet(course, assignment)
            warnings = [NO_WORKSHEET]
        placed = _place_all(course, assignment, download.attempts, scratch)
        try:
            _review(course, assignment, placed)
        except CourseError as problem:
            return Collection(download, placed, warnings, str(problem))
    return Collection(download, placed, warnings)


def _less_late_than_before(source: Path, kept: Path) -> list[str]:
    """Warn of each penalty that a worksheet lowers, since it may be an older download."""
    if not kept.exists():
        return []
    changes = read_class_list(kept).lateness_changes(read_class_list(source))
    return [
        f"{printable(str(change), 200)}. If {source} is not your newest worksheet, collect again "
        "with the newest."
        for change in changes
        if change.after < change.before
    ]


def _keep_class_list(source: Path, target: Path, attempts: list[Attempt]) -> None:
    index = ListIndex(read_class_list(source))
    origins = [attempt.origin for attempt in attempts]
    if index.lms is Lms.MOODLE and not any(index.participant(o) or index.group(o) for o in origins):
        raise CourseError(
            f"No submission belongs to a row or a group of {source}. Moodle gives students new "
            "numbers in each assignment, so download the grading worksheet of this assignment."
        )
    if index.lms is Lms.CANVAS and not any(map(index.group, origins)):
        raise CourseError(
            f"No submission is named after its group in {source}. Use the CSV of this "
            "assignment's group set. If the members are graded individually, leave out --groups."
        )
    write_atomically(target, source.read_bytes())


def _place_all(
    course: Course, assignment: str, attempts: list[Attempt], scratch: Path
) -> list[Placed]:
    submitted = course.path("submitted", ".")
    list_file = class_list_file(course, assignment)
    groups = ListIndex(read_class_list(list_file)) if list_file.exists() else None
    names = FolderNames(submitted, assignment, [attempt.origin for attempt in attempts], groups)
    by_student, placed = defaultdict(list), []
    for attempt in attempts:
        by_student[names.folder_of(attempt.origin)].append(attempt)
    _begin(course, assignment)
    for student, own in sorted(by_student.items()):
        outcome, notes = _place(AttemptStore(submitted, student, assignment), own, scratch)
        if student in names.notes:
            notes.append(names.notes[student])
        placed.append(Placed(student, outcome, notes))
    course.unfinished_collection(assignment).unlink()
    return placed


def _has_late_penalty(course: Course) -> bool:
    return bool(course.config.get("Policy", {}).get("late_percent") or has_late_plugin(course))


def _refuse_older_worksheet(course: Course, assignment: str) -> None:
    if class_list_file(course, assignment).exists():
        raise CourseError(
            "The worksheet that you gave before cannot say who is late in a newer download. "
            "Download it again from Moodle, and add `--worksheet FILE`."
        )


def _review(course: Course, assignment: str, placed: list[Placed]) -> None:
    """Say whose work matches nobody, and show any corrected time on nbgrader's screens."""
    term = read_term(course)
    works = {work.student: work for work in term.work[assignment]}
    for each in (each for each in placed if each.student in works):
        work = works[each.student]
        strangers = [owner for owner in term.people.owners(work) if not owner.is_enrolled]
        if strangers and not term.people.group_of(work):
            each.notes.append(why_unmatched(term, strangers[0], work))
        if each.outcome is not CollectStatus.UNCHANGED:
            each.notes.extend(_lines_to_check(term, work))
    if course.has_graded_work(assignment):
        update_screens(course, term, assignment)


def _lines_to_check(term: Term, work: HandIn) -> Iterator[str]:
    """These adjustments were written before this attempt came, and now hold for it too."""
    for kind in (AdjustmentKind.DAYS_LATE, AdjustmentKind.SCORE):
        if any(term.adjustment(owner, work.assignment, kind) for owner in term.people.owners(work)):
            yield (
                f"its `{kind}` line in {ADJUSTMENTS_FILE} still counts: check that it is right "
                "for this attempt"
            )


def _begin(course: Course, assignment: str) -> None:
    mark = course.unfinished_collection(assignment)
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
        why = (
            "a later attempt counts" if now else ("the work that was already in submitted/ counts")
        )
        return CollectStatus.SET_ASIDE, [f"{why}; this one is in {store.kept}"]
    same = before.origin if before and before.number == now.number else None
    notes = []
    if now.origin.late:
        notes.append("marked late")
    if not now.content:
        notes.append("no file to grade")
    if others := store.others():
        notes.append(f"other attempts kept: {len(others)}")
    if same and same.time != now.origin.time:
        notes.append("its time is corrected")
    if before and now.number < before.number:
        notes.append("back to the files of an earlier attempt")
    if before and _is_renamed(before.origin, now.origin):
        notes.append(f"now named {now.origin.name}")
    if same:
        return CollectStatus.UNCHANGED, notes
    return CollectStatus.REPLACED if was_there else CollectStatus.NEW, notes


def _is_renamed(old: Origin, new: Origin) -> bool:
    return old.lms is new.lms and old.name != new.name


def _require_work(source: Path, download: Download) -> None:
    items = [upload.item for attempt in download.attempts for upload in attempt.uploads]
    usable = [item for item in items if item.file and not item.problem]
    # Without an LMS's names, only a notebook shows that the folders are students'.
    if not any(item.is_notebook or download.lms is not Lms.PLAIN for item in usable):
        lines = [f"\n  {printable(path, 200)}: {why}" for path, why in download.left_out]
        raise CourseError(
            f"{source} holds no submission. Use a download from Canvas, Moodle, Blackboard or "
            "Brightspace. Or use a folder with one notebook or subfolder for each student, named "
            "after that student." + "".join(lines)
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
            f"use the download of {assignment}."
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
