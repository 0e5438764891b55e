"""Attempts on disk. Each is a folder that appears whole, by one rename, and is never deleted.

    submitted/STUDENT/ASSIGNMENT/                the attempt that counts
    submitted/STUDENT/.attempts/ASSIGNMENT/N/    the others, where no grader looks

Each carries its own .collected.json, so there is no index for a kill to leave out of step.
"""

import hashlib
import json
import shutil
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import UTC
from functools import reduce
from itertools import count
from pathlib import Path

from tokencourse.errors import CourseError
from tokencourse.files import write_atomically
from tokengrader.lms.downloads.attempt import Attempt
from tokengrader.lms.origin import Lms, Origin
from tokengrader.lms.placing import lay_out, original_copies
from tokengrader.stores.fingerprint import digest
from tokengrader.times import in_utc, parse_time

LABEL_FILE = ".collected.json"
FORMAT = 2  # format 1 lacks `paths`, and the origin's attachment


@dataclass(frozen=True)
class Label:
    """What `collect` knows about one attempt: the content of its .collected.json."""

    origin: Origin
    number: int  # in the order of collecting
    content: str  # a hash of the files as they came, or "" if there were none
    paths: list[str] | None = None  # of those files

    def is_same_attempt(self, other: "Label") -> bool:
        """Tell whether two labels are for the same upload, perhaps from different downloads."""

        def key(label: Label) -> object:
            origin = label.origin
            # On Canvas, the attachment number is the same with and without anonymous grading.
            who = origin.lms if origin.lms is Lms.CANVAS else origin.person
            return who, origin.late, origin.order or origin.time, label.content

        return key(self) == key(other)


class AttemptStore:
    """One student's attempts at one assignment."""

    def __init__(self, submitted: Path, student: str, assignment: str) -> None:
        self.current = submitted / student / assignment
        self.kept = submitted / student / ".attempts" / assignment

    def labels(self) -> dict[Path, Label]:
        """Return each attempt's label, keyed by its folder, in the order of collecting."""
        files = [folder / LABEL_FILE for folder in [self.current, *self.others()]]
        found = [(file.parent, _read_label(file)) for file in files if file.is_file()]
        return dict(sorted(found, key=lambda pair: pair[1].number))

    def others(self) -> list[Path]:
        """Return the folders of the attempts that do not count."""
        return sorted(self.kept.glob("[!.]*")) if self.kept.is_dir() else []

    def add(self, attempt: Attempt, scratch: Path) -> Label:
        """Keep the attempt, unless it is here already. `settle` then decides which counts."""
        files, labels = lay_out(attempt), self.labels()
        number = 1 + max((known.number for known in labels.values()), default=0)
        label = Label(
            attempt.origin, number, _content_hash(files), sorted(map(Path.as_posix, files))
        )
        for folder, known in labels.items():
            if known.is_same_attempt(label) and not _is_renaming(label, known, folder):
                return _update(folder, known, attempt.origin)
        draft = scratch / "attempt"
        draft.mkdir()
        for path, file in (files | original_copies(attempt, files) | _receipt_of(attempt)).items():
            (draft / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, draft / path)
        _write_label(draft, label)
        draft.rename(self._free_place())
        return label

    def settle(self) -> None:
        """Put the latest attempt where the grader looks."""
        if not (labels := self.labels()):
            return
        latest = reduce(lambda a, b: b if _replaces(labels[b], labels[a]) else a, labels)
        if latest == self.current or (self.current not in labels and self._stands(labels[latest])):
            return
        if self.current.exists():
            self.current.rename(self._free_place())
        latest.rename(self.current)

    def _stands(self, label: Label) -> bool:
        """Tell whether work that `collect` did not place stays: only a later time replaces it."""
        if not any(self.current.glob("[!.]*")):
            return False
        stamp, time = self.current / "timestamp.txt", None
        with suppress(OSError, CourseError):
            time = parse_time(stamp.read_text("utf-8-sig", "replace"))
        return not (time and label.content and in_utc(time, UTC, str(stamp)) < label.origin.time)

    def _free_place(self) -> Path:
        self.kept.mkdir(parents=True, exist_ok=True)
        return next(place for n in count(1) if not (place := self.kept / str(n)).exists())


def _replaces(new: Label, old: Label) -> bool:
    """Tell whether `new` counts instead of `old`. An attempt with no file replaces no work."""
    if bool(new.content) != bool(old.content):
        return bool(new.content)
    return not new.origin.is_before(old.origin)


def _is_renaming(new: Label, known: Label, folder: Path) -> bool:
    """Tell whether the same content came again under other names, where no number tells."""
    if new.origin.order or new.origin.time:
        return False
    if known.paths is not None:
        return new.paths != known.paths
    is_later = new.origin.modified > known.origin.modified
    return is_later and not all((folder / path).exists() for path in new.paths or [])


def _receipt_of(attempt: Attempt) -> dict[Path, Path]:
    """Return Blackboard's receipt. It shows the grade, so it is left out of hashes."""
    receipts = attempt.notes if attempt.origin.lms is Lms.BLACKBOARD else ()
    return {Path(".receipt.txt"): receipts[0].file} if receipts and receipts[0].file else {}


def _content_hash(files: dict[Path, Path]) -> str:
    hashes = sorted(hashlib.sha256(file.read_bytes()).hexdigest() for file in files.values())
    return digest(hashes) if hashes else ""


def _update(folder: Path, label: Label, new: Origin) -> Label:
    """Store what a download adds to a known attempt: a corrected time, a name or a later date."""
    old = label.origin
    is_renamed = old.lms is Lms.MOODLE and new.name != old.name and not new.is_before(old)
    has_new_name = (old.is_anonymous or is_renamed) and not new.is_anonymous
    origin = new if has_new_name else old
    origin = replace(
        origin, time=new.time, attachment=new.attachment, attachment_name=new.attachment_name
    )
    if not (new.order or new.time):
        # Only its date can show that a student has gone back to these files.
        origin = replace(origin, modified=max(old.modified, new.modified))
    if origin != old:
        label = replace(label, origin=origin)
        _write_label(folder, label)
    return label


def _write_label(folder: Path, label: Label) -> None:
    if label.origin.time:
        write_atomically(folder / "timestamp.txt", label.origin.time.encode())
    content = json.dumps({"format": FORMAT, **asdict(label)}, indent=1, ensure_ascii=False)
    write_atomically(folder / LABEL_FILE, content.encode())


def _read_label(file: Path) -> Label:
    try:
        content = json.loads(file.read_bytes())
        if content.pop("format") > FORMAT:
            raise CourseError(
                f"{file} was written by a newer tokengrader. Install the newer version."
            )
        origin = Origin(**content["origin"] | {"lms": Lms(content["origin"]["lms"])})
        return Label(**content | {"origin": origin})
    except (ValueError, TypeError, KeyError, AttributeError):
        raise CourseError(
            f"{file} is damaged. Move its folder out of the course, and collect again."
        ) from None
