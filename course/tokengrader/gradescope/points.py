"""The course's policy on Gradescope: changed exercises, and the penalty for late work."""

import json
from datetime import datetime
from pathlib import Path
from typing import Any

from tokengrader.policy.adjustments import ADJUSTMENTS_FILE
from tokengrader.policy.lateness import Lateness, lateness_at
from tokengrader.policy.settings import Policy, has_late_plugin
from tokengrader.stores.folder import Course
from tokengrader.times import parse_deadline


def policy_lines(policy: Policy, assignment: str) -> list[str]:
    """Return the configuration for the autograder: the settings that it can apply."""
    settings = {
        "due": {name: text for name, text in policy.due.items() if name == assignment},
        "exercises": {name: each for name, each in policy.exercises.items() if name == assignment},
        "late_percent": policy.late_percent,
        "grace_minutes": policy.grace_minutes,
    }
    return [f"c.Policy.{name} = {json.dumps(value)}" for name, value in settings.items()]


def what_cannot_apply(course: Course, policy: Policy) -> list[str]:
    """Return the parts of the policy that an autograder, which sees one submission, cannot know."""
    parts = []
    if policy.free_days:
        parts.append("c.Policy.free_days: grant them as extensions on Gradescope.")
    if has_late_plugin(course):
        parts.append("nbgrader's late penalty: use c.Policy.late_percent.")
    if (course.root / ADJUSTMENTS_FILE).exists():
        parts.append(f"{ADJUSTMENTS_FILE}: enter its extensions and points on Gradescope.")
    return parts


def read_lateness(metadata_file: Path, policy: Policy, assignment: str) -> Lateness:
    """Return how late a submission is, from Gradescope's metadata.

    Gradescope's due date decides, since it knows of extensions. A group gets its latest.
    """
    if not metadata_file.exists():  # in the trial while the image is built
        return Lateness()
    metadata = json.loads(metadata_file.read_bytes())
    own = [_due_date(user) for user in metadata.get("users") or []]
    dates = [date for date in own if date] or [date for date in [_due_date(metadata)] if date]
    ours = parse_deadline(policy.due[assignment]) if assignment in policy.due else None
    if not (deadline := max(dates, default=ours)) or not metadata.get("created_at"):
        return Lateness()
    if ours:  # whose zone says when the clocks change
        deadline = deadline.astimezone(ours.tzinfo)
    return lateness_at(parse_deadline(metadata["created_at"]), deadline, policy)


def _due_date(holder: dict[str, Any]) -> datetime | None:
    text = (holder.get("assignment") or {}).get("due_date")
    return parse_deadline(text) if text else None
