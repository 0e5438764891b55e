"""Something about a graded submission that an instructor should look at."""

from typing import NamedTuple


class Flag(NamedTuple):
    """A reason to look at a submission, such as `missing-cell`. It takes no points."""

    kind: str
    detail: str
