"""Moodle: NAME_NUMBER_assignsubmission_file, as a folder or before the file's name.

The name and number are a participant's or a group's. The default group has no number.
"""

import re
from collections import defaultdict
from collections.abc import Iterator

from tokengrader.lms.downloads.attempt import Attempt, Expected, Named, only_name
from tokengrader.lms.origin import Lms, Origin

PATTERN = re.compile(
    r"(?P<name>.*?)(?:_(?P<number>[0-9]+))?_assignsubmission_(?P<kind>[a-z0-9]+)(?:_(?P<file>.*))?",
    re.DOTALL,
)


def read(files: list[Named], _: Expected) -> Iterator[Attempt]:
    """Yield one attempt for each participant or group. Only uploaded files count as work."""
    by_participant = defaultdict(list)
    for file in files:
        by_participant[file.match["number"] or file.match["name"]].append(file)
    for number, own in by_participant.items():
        uploads = [file.upload for file in own if file.match["kind"] == "file"]
        name = only_name(Lms.MOODLE, number, (file.match["name"] for file in own))
        yield Attempt.of(Origin(Lms.MOODLE, number, name), uploads)
