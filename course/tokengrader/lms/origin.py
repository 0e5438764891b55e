"""Whose an attempt is, and when it came: all that the LMS told us."""

from dataclasses import dataclass
from enum import StrEnum


class Lms(StrEnum):
    """A learning management system. `PLAIN` is a folder of notebooks that comes from none."""

    CANVAS = "canvas"
    MOODLE = "moodle"
    BLACKBOARD = "blackboard"
    BRIGHTSPACE = "brightspace"
    PLAIN = "plain"


@dataclass(frozen=True)
class Origin:
    """Who sent one attempt, and when, as far as the download says."""

    lms: Lms
    id: str  # a user id, Moodle's participant or group number, a username, or a folder's name
    name: str
    late: bool = False  # the LMS's own mark, which comes without a time
    time: str = ""  # as in timestamp.txt
    order: int = 0  # grows with each attempt, where the LMS numbers or dates them
    modified: str = ""  # the files' date: it puts attempts in order, but makes nobody late
    attachment: int = 0  # Canvas's number for the upload that holds the notebook
    attachment_name: str = ""

    @property
    def person(self) -> tuple[Lms, str]:
        """The sender, as the LMS identifies them."""
        return self.lms, self.id

    @property
    def is_anonymous(self) -> bool:
        """Has the LMS hidden the sender's name, for anonymous grading?"""
        return (self.lms, self.name) in [(Lms.CANVAS, "anon"), (Lms.MOODLE, "Participant")]

    def is_before(self, other: "Origin") -> bool:
        """Tell whether this attempt is the earlier, by the best evidence that both have."""
        if self.lms is other.lms and self.order and other.order and self.order != other.order:
            return self.order < other.order
        if self.time and other.time and self.time != other.time:
            return self.time < other.time
        return self.modified < other.modified
