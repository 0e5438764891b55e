"""A roster gives the same people however it was saved, or stops with the line and the cause."""

import pytest

from support.terms import Class, plain
from tokencourse.errors import CourseError

WORK = {plain("s1"): 90}
LINE = "first member,hw-1,points,5,x"


@pytest.mark.parametrize(
    "roster",
    [
        "Name,NetID\nfirst member,s1\nsecond member,s2",
        "Nachname;Vorname;Benutzername\nmember;first;s1\nmember;second;s2",
        "Student;ID\nfirst member;s1\nsecond member;s2",
        "Name,Kürzel\nfirst member,s1\nsecond member,s2",
        "Name\tKontakt\nfirst member\ts1@example.edu\nsecond member\ts2@example.edu",
        "Name,First name,Last name,Login\nfirst member,first,member,s1\nsecond m,second,m,s2",
        "Class list\n\nName,Login\nfirst member,s1\n,\nsecond member,s2\nsecond member,s2",
        "Roster, spring 2027\nName, Login\nfirst member , s1\nsecond member, s2",
        "sep=;\nName;Login\nfirst member;s1\nsecond member;s2",
        "Name,Login,Email\nfirst member,s1,n/a\nsecond member,s2,n/a".encode("utf-16"),
    ],
)
def test_a_roster_joins_a_name_to_a_folder(roster):
    assert sorted(Class(WORK, roster, LINE).table().values()) == [0, 95]


def test_a_plain_list_may_have_the_family_name_first():
    roster = 'member, first\n"member, second"\ns3,\ns3\n'
    assert Class({plain("first member"): 90}, roster).table() == {
        "first-member": 90,
        "member, second": 0,
        "s3": 0,
    }


@pytest.mark.parametrize(
    ("roster", "message"),
    [
        ("first member,s1\nsecond member,s2", "Line 1 .* several columns.* Add a first row"),
        ("Wer;Was\nfirst member;s1", "Line 1 .* several columns"),
        ("first member,s1\nName,Login\nsecond member,s2", "Line 1 .* above the column titles"),
        ("a1\nLogin\ns1", "Line 1 .* above the column titles"),
        ("first member\nName\nsecond member", "Line 1 .* above the column titles"),
        ("Name,ID\nfirst member,1.23E+08", "Line 2 .* a spreadsheet has rounded"),
        ("s1\n1,23E+08", "Line 2"),
        ("Name,Login\nfirst member,s1\nsecond member,S1", "Line 3 .* has it too"),
        ("Name,Login,Section\n,,A", "Line 2 .* no name and no id"),
    ],
)
def test_a_roster_that_cannot_be_trusted_stops(roster, message):
    with pytest.raises(CourseError, match=message):
        Class(WORK, roster)


@pytest.mark.parametrize(
    ("roster", "student", "message"),
    [
        ("ID\n123", "123", "Line 2 of roster.csv .* dropped the leading zeros"),
        ("ID\n00123", "123", "Line 2 of adjustments.csv: .* has changed: it was 00123"),
        (None, "123", "a spreadsheet has changed: it was 00123"),
        ("ID\n00123", "1.23E+08", "a spreadsheet has changed: it was a long number"),
    ],
)
def test_an_id_that_a_spreadsheet_changed_stops(roster, student, message):
    with pytest.raises(CourseError, match=message):
        Class({plain("00123"): 90}, roster, f"{student},hw-1,points,5,x")


@pytest.mark.parametrize("written", ["00123", "'00123", '"=""00123"""'])
def test_an_id_that_was_kept_as_text_is_read(written):
    found = Class({plain("00123"): 90}, f"ID\n{written}", "'00123,hw-1,points,5,x")
    assert found.table() == {"00123": 95}
