"""Each line of adjustments.csv is applied, or stops with its number."""

from datetime import UTC, datetime

import pytest

from support.terms import HEADER, ONE, TWO, Class, canvas, moodle, plain, worksheet
from tokencourse.errors import CourseError

DUE = {ONE: "2027-03-01 17:00 Europe/London", TWO: "2027-04-01 17:00 Europe/London"}
WEEK_LATE = {plain("s1", time=datetime(2027, 3, 8, 8, 59, tzinfo=UTC)): 90}


def total(lines, work=WEEK_LATE, **options):
    [found] = (
        Class(work, None, lines, **{"due": DUE, "late_percent": 10} | options).totals().values()
    )
    return found


@pytest.mark.parametrize(
    ("rest", "expected"),
    [
        ("extension,2027-03-08 9:00 Europe/London", 90),
        ("extension,2027-03-08T09:00:00Z", 90),
        ("extension,2027/3/8 9:00 AM UTC", 90),
        ("extension,2027-03-08 9:00 +0100", 80),
        ("Extension,6", 80),
        ("points,.5", 20.5),
        ('points,"+2,125"', 22.12),
        ("points,−3", 17),
        ("Days_Late,0", 90),
        ("score,85", 15),
    ],
)
def test_a_value_is_read_as_people_write_it(rest, expected):
    assert total(f"s1,hw-1,{rest},x") == expected


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("s1,hw-1,extension,2026-03-08 09:00 UTC,x", "ends before the due date"),
        ("s1,hw-1,extension,46143,x", "days from 0 to 366"),
        ("s1,hw-1,points,1 5,x", "points from -100 to 100"),
        ("s1,hw-1,points,46143,x", "turned it into a date"),
        ("s1,hw-1,score,101,x", "points from 0 to 100"),
        ("left,hw-1,excused,,x", "have left the course"),
        (",hw-1,excused,,x", "student is missing"),
        ("s1;hw-1;score;70;x", "whole line is in one cell"),
        ('"s1,hw-1,score,70,x"', "whole line is in one cell"),
        ("s1,hw-1,extension,3 days,x", "extra days alone, such as 3"),
    ],
)
def test_a_line_that_cannot_be_meant_stops(line, words):
    with pytest.raises(CourseError, match=f"Line 2 of adjustments.csv: .*{words}"):
        total(line)


@pytest.mark.parametrize("above", ["s1,hw-1,points,5,x", "s1,hw-1,excused,,", "s1,hw-1,pionts,5,x"])
def test_a_line_above_the_titles_stops_but_a_title_does_not(above):
    with pytest.raises(CourseError, match=r"Line 1 .* above the column titles in line 2"):
        total(f"{above}\n{HEADER}".encode())
    assert total(f"Exceptions, spring term\n\n{HEADER}s1,hw-1,points,5,x".encode()) == 25


def test_a_score_stands_in_for_work_that_cannot_be_graded():
    assert total("", {plain("s1"): None}) == "not gradable"
    assert total("s1,hw-1,score,62,Marked from the PDF", {plain("s1"): None}) == 62


def test_points_reach_somebody_who_handed_in_nothing():
    assert Class({plain("s1"): 9}, "s1\ns2", "s2,hw-1,points,3,x").table() == {"s1": 9, "s2": 3}


def test_an_extension_without_a_due_date_does_not_end_in_a_zero():
    assert Class({plain("s1"): 9}, "s1\ns2", "s2,hw-1,extension,3,x").totals()["s2"] == "not due"


@pytest.mark.parametrize(
    ("lines", "percent", "expected"),
    [
        ("", 10, "needs days late"),
        ("7,hw-1,extension,1,x", 10, "needs days late"),
        ("7,hw-1,days late,2,x", 10, 70),
        ("7,hw-1,days late,0,x", 10, 90),
        ("", 0, 90),
    ],
)
def test_lateness_that_canvas_does_not_measure_is_not_final(lines, percent, expected):
    assert total(lines, {canvas("a", 7, late=True): 90}, late_percent=percent) == expected


def test_free_days_wait_for_earlier_lateness_that_is_not_measured():
    work = {canvas("a", 7, late=True): 90, canvas("a", 7, TWO, late=True): 90}

    def second(lines):
        lines += "\n7,hw-2,days late,1,x"
        return Class(work, None, lines, due=DUE, late_percent=10, free_days=1).totals(TWO)["a-7"]

    assert second("") == "needs days late"
    assert (second("7,hw-1,days late,0,x"), second("7,hw-1,days late,1,x")) == (90, 80)


@pytest.mark.parametrize(
    ("status", "lines", "expected"),
    [
        ("Submitted for grading - 3 days 2 hours late - Graded", "", 50),
        ("Submitted for grading - 3 days 2 hours late", "a,hw-1,extension,2,x", 70),
        ("Submitted for grading - 1 day late", "a,hw-1,extension,2027-03-03 9:00 UTC,x", 90),
        ("Submitted for grading - 12 mins 3 secs late", "", 90),
        ("Submitted for grading - 1 hour 5 mins late", "", 80),
        ("Submitted for grading - Extension granted until: 8 March 2027", "", 90),
        ("Submitted - 1 day late - Extension granted until: 8 March", "", 80),
        ("Submitted - 1 day late - Extension granted", "a,hw-1,extension,1,x", "needs days late"),
        ("No submission", "", "needs days late"),
        ("No submission - Assignment is overdue by: 20 days", "", "needs days late"),
        ("Draft (not submitted) - Assignment is overdue by: 2 days", "", "needs days late"),
        ("Zur Bewertung abgegeben - 3 Tage 2 Stunden zu spät", "", "needs days late"),
        ("Zur Bewertung abgegeben - 3 Tage zu spät", "a,hw-1,days late,3,x", 60),
    ],
)
def test_lateness_in_moodles_worksheet_counts(status, lines, expected):
    lists = {ONE: worksheet(f"1,a,,{status},")}
    assert total(lines, {moodle("a", 1): 90}, lists=lists, grace_minutes=15) == expected


def test_a_draft_and_a_locked_grade_are_listed_and_a_missing_worksheet_too():
    text = worksheet("1,a,Draft (not submitted),No", titles="Full name,Status,Grade can be changed")
    [result] = Class({moodle("a", 1): 90}, lists={ONE: text}).results().listed
    assert ["draft" in result.remarks[0], "locked" in result.remarks[1]] == [True, True]
    without_worksheet = Class({moodle("a", 1): 90}, late_percent=10)
    assert without_worksheet.totals() == {"a": "needs days late"}
    assert "--worksheet" in without_worksheet.results().listed[0].why_not_final
    [warning] = without_worksheet.results().warnings
    assert "--worksheet" in warning
