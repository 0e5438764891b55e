import pytest

from tokengrader.lms.grades import moodle
from tokengrader.lms.grades.matching import find_rows
from tokengrader.lms.origin import Lms, Origin
from tokengrader.sheets.reading import read_sheet

ENGLISH = "Identifier,Full name,Status,Group,Grade,Last modified (grade)"
ROWS = """
Participant 1,red one,,Team Red,,
Participant 2,O'Red two_b,,Team Red,,
Participant 3,lab one,,R&D: lab_1.1,,
Participant 4,other lab,,R&D: lab_11,,
Participant 5,no group,,Default group,,
Participant 6,upper,,CASE,,
Participant 7,lower,,case,,
"""


def rows_for(name, number, text=ENGLISH + ROWS, lms=Lms.MOODLE):
    layout = moodle.layout(read_sheet("their.csv", text.encode(), moodle.kind(None)), None)
    [match] = find_rows(layout, [Origin(lms, str(number), name)])
    return match.problem or [int(entry.id) for entry in match.entries]


@pytest.mark.parametrize(
    ("name", "number", "rows"),
    [
        ("Team Red", 3, [1, 2]),
        ("Team Red", 1, [1, 2]),
        ("Ramp;D lab 1.1", 4, [3]),
        ("Default group", "Default group", [5]),
        ("ORed two b", 2, [2]),
        ("one red", 1, [1]),
        ("Team Red-red one", 1, [1]),
        ("Participant", 4, [4]),
        ("Team Red-Participant", 2, [2]),
    ],
)
def test_a_moodle_submission_finds_its_participant_or_its_group(name, number, rows):
    assert rows_for(name, number) == rows


@pytest.mark.parametrize(
    ("name", "number", "why"),
    [
        ("red two", 1, "but the name 'red one'"),
        ("Team Green", 3, "but the name 'lab one'"),
        ("red one", 99, "no row"),
        ("case", 1, "'CASE' and 'case' both fit"),
    ],
)
def test_a_row_whose_identity_disagrees_is_not_matched(name, number, why):
    assert why in rows_for(name, number)


@pytest.mark.parametrize(
    "header",
    [
        "ID,Name,Gruppe,Bewerter/in,Bewertung,Geändert (Bewertung)",
        "ID,姓名,状态,群组,成绩,修改 (成绩)",
    ],
)
def test_groups_in_another_language(header):
    rows = ROWS.replace(",,Team Red,", ",Team Red,,") if "Gruppe" in header else ROWS
    assert rows_for("Team Red", 3, header + rows) == [1, 2]


def test_the_group_column_may_be_moved():
    text = "Group,Identifier,Full name,Grade\nTeam Red,Participant 1,a,\nBlue,Participant 3,b,\n"
    assert rows_for("Team Red", 3, text) == [1]


def test_a_marker_is_no_group():
    assert "no row" in rows_for("Team Red", 99, ENGLISH.replace("Group", "Marker") + ROWS)


def test_a_brightspace_number_is_not_taken_for_a_login():
    text = "Identifier,Full name,ID number,Grade\nParticipant 1,a,111,\n"
    assert rows_for("a", 111, text, Lms.PLAIN) == [1]
    assert "no row" in rows_for("a", 111, text, Lms.BRIGHTSPACE)
