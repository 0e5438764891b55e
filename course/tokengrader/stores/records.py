"""grading.json: what became of one submission, and what that depended on."""

import json
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from pathlib import Path

from tokencourse.errors import CourseError
from tokencourse.files import write_atomically
from tokengrader.exercises.verdict import Verdict
from tokengrader.judge.marking import CellScore
from tokengrader.notebooks.flags import Flag
from tokengrader.stores.fingerprint import Fingerprint

RECORD_FILE = "grading.json"
FORMAT = 3  # format 2 lacks `carried_past`, and format 1 also `used_secret` and `modules`


class Status(StrEnum):
    """The state of a submission or of a person's result, in the words that tables show."""

    GRADED = "graded"
    FLAGGED = "graded with flags"
    TO_MARK = "needs marking"
    NOT_GRADABLE = "not gradable"
    FAULT = "grader fault"
    NOT_GRADED = "not graded yet"
    # Only a person's result has these. No record does.
    EXCUSED = "excused"
    LATE_UNKNOWN = "needs days late"
    UNMATCHED = "unmatched"
    NOT_ENROLLED = "not enrolled"
    MISSING = "missing"
    NOT_DUE = "not due"


@dataclass(frozen=True)
class GradingRecord:
    """The content of one grading.json."""

    status: Status
    reason: str = ""  # why there is no grade
    fingerprint: Fingerprint = field(default=Fingerprint("", "", ""))
    flags: list[Flag] = field(default_factory=list)
    marks: list[CellScore] = field(default_factory=list)
    notebook: str = ""  # the autograded notebook's hash: without that file, the record is void
    sandboxed: bool = False
    used_secret: bool = False
    modules: dict[str, str] = field(default_factory=dict)  # the tests' own, with their hashes

    @property
    def has_grade(self) -> bool:
        return self.status in (Status.GRADED, Status.FLAGGED)

    @property
    def mistakes(self) -> list[Verdict]:
        """The verdicts that name a mistake, leaving out those that follow from another."""
        verdicts = (mark.verdict for mark in self.marks if mark.verdict)
        return [verdict for verdict in verdicts if verdict.mistake and not verdict.mend_first]


def write_record(folder: Path, record: GradingRecord) -> None:
    """Write grading.json into a submission's folder in autograded/."""
    content = {"format": FORMAT, **asdict(record), "fingerprint": record.fingerprint._asdict()}
    write_atomically(folder / RECORD_FILE, json.dumps(content, indent=1).encode())


def read_record(folder: Path) -> GradingRecord | None:
    """Return the record, or None if it is missing or damaged: grading again replaces it."""
    try:
        content = json.loads((folder / RECORD_FILE).read_bytes())
        if content.pop("format") > FORMAT:
            raise CourseError(
                f"{folder / RECORD_FILE} was written by a newer tokengrader. Install the newer "
                "version."
            )
        marks = [
            CellScore(**mark | {"verdict": mark["verdict"] and Verdict(**mark["verdict"])})
            for mark in content["marks"]
        ]
        typed = {
            "status": Status(content["status"]),
            "fingerprint": Fingerprint(**content["fingerprint"]),
            "flags": [Flag(*flag) for flag in content["flags"]],
            "marks": marks,
        }
        return GradingRecord(**content | typed)
    except (FileNotFoundError, ValueError, TypeError, KeyError, AttributeError):
        return None
