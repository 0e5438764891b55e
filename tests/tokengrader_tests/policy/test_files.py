"""Nothing that an instructor wrote in the course folder is passed over."""

import os
import time
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from support.courses import BPE, configure, copy_course, hand_in, run
from tokencourse.errors import CourseError
from tokengrader.policy.term import read_term
from tokengrader.stores.hand_ins import read_timestamp


@pytest.fixture
def course(tmp_path):
    return copy_course(tmp_path, [BPE])


@pytest.mark.parametrize(
    "name",
    [
        *("Adjustments.csv", "adjustments.xlsx", "adjustments.csv.csv", "adjustments.csv.txt"),
        *("adjustment.csv", "adjustmnets.csv", "adjustments (1).csv", "adjustments"),
        *("roster.xlsx", "ROSTER.CSV", "roster.ods", "rooster.csv", "roster - Copy.csv"),
    ],
)
def test_a_file_whose_name_nearly_fits_stops(course, name):
    (course.root / name).write_text("s1")
    with pytest.raises(CourseError, match=r"would be ignored: only (adjustments|roster).csv"):
        read_term(course)


def test_backups_other_lists_and_a_workbook_that_was_saved_as_csv_are_left_alone(course):
    for name in ["roster.xlsx", "roster.csv", "roster.csv.bak", "roster-b.csv", "~$roster.xlsx"]:
        (course.root / name).write_text("s1")
    assert len(read_term(course).people.everybody) == 1
    os.utime(course.root / "roster.xlsx", (time.time() + 600,) * 2)
    with pytest.raises(CourseError, match="Save it as CSV"):
        read_term(course)


@pytest.mark.parametrize(
    ("line", "cure"),
    [
        ("c.policy.late_percent = 10", "Did you mean Policy"),
        ("c.Polcy.late_percent = 10", "Did you mean Policy"),
        ("c.Policy.latepercent = 10", "Did you mean late_percent"),
        ("c.late_percent = 10", "Did you mean c.Policy.late_percent"),
        ("c.Judge.sandbx = False", "Did you mean sandbox"),
        ("c.Limits.seconds = 5", "c.Limits has no setting 'seconds'"),
        ("c.LateSubmissionPlugin.penalty = 'zero'", "Did you mean penalty_method"),
    ],
)
def test_a_misspelt_setting_stops_at_its_line(course, line, cure):
    course = configure(course.root, line)
    number = len((course.root / "nbgrader_config.py").read_text().splitlines())
    with pytest.raises(CourseError, match=f"Line {number} of .*{cure}"):
        read_term(course)


def test_nbgraders_own_settings_and_a_plugins_pass(course):
    settings = """
from nbgrader.plugins import BasePlugin
from traitlets import Float
class Halve(BasePlugin):
    share = Float(0).tag(config=True)
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return score * self.share
c.AssignLatePenalties.plugin_class = Halve
c.Halve.share = 0.5
c.NbGrader.logfile = "log.txt"
c.Exchange.timezone = "Europe/Berlin"
c.ExecutePreprocessor.timeout = 60
c.ClearSolutions.text_stub = "Write here"
c.Autograde.ExecutePreprocessor.timeout = 60
c.Bundle.address = "https://example.edu/course.zip"
"""
    assert read_term(configure(course.root, settings)).late_plugin("s1", 80, 1) == 40
    hand_in(course, "s1", b"x")
    run(course.root, "tokengrader", "export", BPE, "-o", "out.csv", TZ="UTC")  # in a new process


@pytest.mark.parametrize("machine", ["UTC", "America/Los_Angeles", "Asia/Kolkata"])
@pytest.mark.parametrize(
    "text",
    [
        "2027-07-01 16:30:00 +0100",
        "2027-07-01 16:30:00+01:00",
        "2027-07-01 15:30:00.000000 UTC",
        "\ufeff2027-07-01 15:30\r\n",
        "2027-07-01 16:30:00 Europe/London",
        "2027-07-01 17:30:00.000000 CEST",
    ],
)
def test_a_timestamp_means_the_same_on_any_machine(tmp_path, monkeypatch, machine, text):
    (tmp_path / "timestamp.txt").write_text(text, "utf-8")
    with monkeypatch.context() as patch:
        patch.setenv("TZ", machine)
        time.tzset()
        found = read_timestamp(tmp_path, ZoneInfo("Europe/Berlin"))
    time.tzset()
    assert found == datetime(2027, 7, 1, 15, 30, tzinfo=UTC)


@pytest.mark.parametrize("text", ["01/07/2027 15:30", "2027-07-01 15:30 IST", "2027-13-01 1:00"])
def test_an_unclear_timestamp_is_refused(tmp_path, text):
    (tmp_path / "timestamp.txt").write_text(text)
    with pytest.raises(CourseError, match="holds no time"):
        read_timestamp(tmp_path, None)
