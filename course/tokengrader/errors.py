"""The two ways in which a submission can end without a grade."""

import re

from tokencourse.errors import CourseError


class GraderFault(CourseError):
    """The grader, a master notebook or the data is at fault. Never a student's 0."""


class NotGradable(CourseError):
    """What was handed in is not a notebook of this assignment."""

    @property
    def for_its_author(self) -> str:
        """The message without its closing "Ask for ...", which is advice for the staff."""
        return re.sub(r" Ask for [^/]{0,80}$", "", str(self))
