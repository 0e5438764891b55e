"""Work reaches its owner, or nobody whom it could belong to is final."""

import pytest

from support.terms import ONE, TWO, Class, canvas, moodle, plain, worksheet
from tokencourse.errors import CourseError
from tokengrader.lms.origin import Lms, Origin
from tokengrader.stores.gradebook import RegisteredStudent
from tokengrader.stores.hand_ins import HandIn

CANVAS = """Student,ID,SIS Login ID,Section
Points Possible,,,
"Member, First",11,s1,A
"Member, Second",12,s2,A
"Member, Third",13,s3,A
"""
GROUPS = {ONE: "canvas_user_id,group_name\n11,Team 1\n12,Team 1\n13,Team 1\n"}
LAW, MED = "same@law.example.edu", "same@med.example.edu"


def team(lines="", work=None, **settings):
    return Class(work or {canvas("team1", 11): 90}, CANVAS, lines, GROUPS, **settings)


@pytest.mark.parametrize(
    ("line", "totals"),
    [
        ("s2,hw-1,points,-30,x", [90, 60, 90]),
        ("s2,hw-1,days late,3,x", [90, 60, 90]),
        ("s1,hw-1,points,-30,x", [60, 90, 90]),
        ("11,hw-1,days late,3,x", [60, 90, 90]),
        ("First Member,hw-1,excused,,x", ["excused", 90, 90]),
        ("s3,hw-1,score,45,x", [90, 90, 45]),
        ("Team 1,hw-1,points,-30,x", [60, 60, 60]),
        ("team1-11,hw-1,points,-30,x", [60, 60, 60]),
    ],
)
def test_each_member_of_a_group_has_their_own_result(line, totals):
    assert team(line, late_percent=10).totals() == dict(
        zip(["s1", "s2", "s3"], totals, strict=True)
    )


@pytest.mark.parametrize(
    ("lines", "problem"),
    [
        (",hw-1,excused,,private", "student is missing"),
        ("-,hw-1,excused,,private", "matches nobody"),
        ("Team 1,hw-1,days late,3,x\ns2,hw-1,extension,2,x", "cancel the extension of s2"),
    ],
)
def test_a_line_that_could_wrong_a_member_is_refused(lines, problem):
    with pytest.raises(CourseError, match=f"Line 2 .*{problem}"):
        team(lines, {canvas("team1", 11, folder="memberfirst-11"): 90})


def test_a_members_own_line_replaces_the_groups_and_points_add_up():
    lines = "Team 1,hw-1,days late,3,x\ns2,hw-1,extension,2,x\ns2,hw-1,days late,1,x\n"
    lines += "Team 1,hw-1,points,1,x\ns3,hw-1,points,2,y"
    assert team(lines, late_percent=10).totals() == {"s1": 61, "s2": 81, "s3": 63}


def test_a_group_that_handed_in_nothing_can_be_given_a_score():
    lists = {ONE: "canvas_user_id,group_name\n11,Team 1\n12,Team-1\n13,Team-1\n"}
    assert Class({}, CANVAS, "Team-1,hw-1,score,50,x", lists).totals()["s3"] == 50
    with pytest.raises(CourseError, match="several groups"):
        Class({}, CANVAS, "team1,hw-1,score,50,x", lists)


@pytest.mark.parametrize("delimiter", ";\t")
def test_a_comma_in_a_name_is_not_taken_for_the_delimiter(delimiter):
    roster = "Student;ID;SIS Login ID;Section\nName, Same;11;s1;A\nName, Other;12;s2;A"
    found = Class({canvas("namesame", 11): 90}, roster.replace(";", delimiter))
    assert found.table() == {"namesame-11": 90, "s2": 0}


def test_the_roster_can_name_a_folder_whose_worksheet_has_another_address():
    lists = {ONE: worksheet(f"1,Same Name,{LAW},,")}
    roster = f"Name,Email,Folders\nSame Name,{MED},Same-Name"
    assert Class({moodle("Same Name", 1): 90}, roster, lists=lists).table() == {"Same-Name": 90}


@pytest.mark.parametrize(("folder", "problem"), [("lft-7", "no work"), ("left-7", "somebody else")])
def test_a_folder_in_the_roster_is_applied_or_refused(folder, problem):
    with pytest.raises(CourseError, match=f"Line 2 of roster.csv .*{problem}"):
        Class({canvas("left", 7): 90}, f"Canvas ID,Name,Folders\n11,First Member,{folder}")


def test_each_member_spends_their_own_free_days():
    work = {canvas("team1", 11, TWO): 90, canvas("membersecond", 12): 80}
    lines = "s2,hw-1,days late,1,x\nTeam 1,hw-2,days late,1,x"
    found = Class(work, CANVAS, lines, {TWO: GROUPS[ONE]}, late_percent=10, free_days=1)
    assert found.totals(TWO) == {"s1": 90, "membersecond-12": 80, "s3": 90}


def test_a_folder_that_a_member_had_first_still_means_that_member():
    work = {canvas("team1", 11, folder="memberfirst-11"): 90, canvas("memberfirst", 11, TWO): 50}
    totals = team("memberfirst-11,hw-1,points,-30,x", work).totals()
    assert totals == {"memberfirst-11": 60, "s2": 90, "s3": 90}


def test_a_folder_that_is_a_groups_and_a_members_names_neither():
    work = {canvas("team1", 11): 90, canvas("memberfirst", 11, TWO, folder="team1-11"): 50}
    with pytest.raises(CourseError, match=r"Line 2 .* name of a group, and of a student too"):
        team("team1-11,hw-1,points,-30,x", work)
    assert team(work=work).table() == {"s1": 70, "s2": 45, "s3": 45}


def test_a_group_without_its_list_leaves_the_others_open():
    found = Class({canvas("team1", 11): 90}, CANVAS)
    assert found.table() == {"team1-11": 90, "s2": "not final", "s3": "not final"}
    assert "--groups" in found.results().listed[0].why_not_final


def test_a_member_with_work_of_their_own_as_well_waits_alone():
    work = {canvas("team1", 11): 90, canvas("membersecond", 12): 40}
    assert team(work=work).totals() == {"s1": 90, "membersecond-12": "unmatched", "s3": 90}


def test_a_similar_address_is_another_person():
    assert Class({plain(LAW): 90}, f"Email\n{MED}").table() == {
        MED: "not final",
        LAW: "not enrolled",
    }
    assert Class({plain(LAW): 90}, f"Email\n{MED}\n{LAW}").table() == {MED: 0, LAW: 90}


@pytest.mark.parametrize(
    ("roster", "folder", "table"),
    [
        (f"Email\n{MED}", "same", {"same": 90}),
        ("Login\nsame", LAW, {LAW: 90}),
        (f"Login,Email\nsame,{MED}", LAW, {"same": "not final", LAW: "not enrolled"}),
        (f"Email\n{MED}\n{LAW}", "same", {MED: "not final", LAW: "not final", "same": "unmatched"}),
        (f"Login,Email\nsame,other@example.edu\nx,{MED}", "same", {"same": 90, "x": 0}),
    ],
)
def test_a_shortened_address_counts_only_where_it_fits_one_person(roster, folder, table):
    assert Class({plain(folder): 90}, roster).table() == table


NAMESAKES = {
    moodle("same name", 1, ONE, "same-name-1"): 100,
    moodle("same name", 2, ONE, "same-name-2"): 50,
    moodle("same name", 8, TWO, "same-name-8"): 30,
    moodle("same name", 9, TWO, "same-name-9"): 80,
}
WORKSHEETS = {
    ONE: worksheet(f"1,same name,{LAW},,", f"2,same name,{MED},,"),
    TWO: worksheet(f"8,same name,{MED},,", f"9,same name,{LAW},,"),
}
TWO_OF_A_NAME = f"Name,Email\nsame name,{LAW}\nsame name,{MED}"


@pytest.mark.parametrize("roster", [None, TWO_OF_A_NAME])
def test_moodle_namesakes_are_told_apart_by_the_worksheets(roster):
    assert Class(NAMESAKES, roster, "", WORKSHEETS).table() == {
        "same-name-1": 90,
        "same-name-2": 40,
    }
    for lists in ({}, {ONE: WORKSHEETS[ONE]}, {TWO: WORKSHEETS[TWO]}):
        assert set(Class(NAMESAKES, roster, "", lists).table().values()) == {
            "not final",
            "unmatched",
        }


def test_namesakes_who_never_hand_in_together_are_two_people():
    work = {moodle("same name", 1): 100, moodle("same name", 8, TWO): 30}
    assert Class(work, TWO_OF_A_NAME, "", WORKSHEETS).table() == {LAW: 50, MED: 15}
    assert Class(work, None, "", WORKSHEETS).table() == {LAW: 50, MED: 15}
    results = Class(work, TWO_OF_A_NAME).term_results()
    assert {result.status for result in results} == {"not final", "unmatched"}


def test_the_roster_can_name_the_folders_of_a_namesake():
    roster = "Name,Folders\nsame name,same-name-1 same-name-9\nsame name,same-name-2 same-name-8"
    assert Class(NAMESAKES, roster).table() == {"same-name-1": 90, "same-name-2": 40}


def test_one_row_of_the_roster_is_not_given_to_either_of_two_namesakes():
    work = {hand_in: score for hand_in, score in NAMESAKES.items() if hand_in.assignment == ONE}
    assert set(Class(work, "same name").totals().values()) == {"unmatched"}


def test_a_name_does_not_outweigh_an_id():
    roster = "Name,Username\nsame name,s1"
    other = HandIn("s9", ONE, Origin(Lms.BLACKBOARD, "s9", "same name"))
    assert Class({other: 90}, roster).table() == {"s1": 0, "s9": "not enrolled"}
    left = canvas("memberfirst", 99)
    assert Class({left: 90}, CANVAS).table() == {"s1": 0, "s2": 0, "s3": 0} | {
        "memberfirst-99": "not enrolled"
    }


def test_one_lms_number_means_nothing_elsewhere():
    roster = "Name,ID number\nsomebody else,111"
    work = HandIn("a-111", ONE, Origin(Lms.BRIGHTSPACE, "111", "a"))
    assert Class({work: 90}, roster).table() == {"111": "not final", "a-111": "not enrolled"}
    assert Class({plain("111"): 90}, roster).table() == {"111": 90}


def test_work_by_several_routes_makes_one_row():
    work = {canvas("memberfirst", 11): 90, plain("S1", TWO): 70}
    assert Class(work, CANVAS).table() == {"S1": 80, "s2": 0, "s3": 0}


def test_a_copied_folder_goes_by_its_own_name():
    work = {plain("s1"): 90, HandIn("s2", ONE, plain("s1").origin): 80}
    assert Class(work).table() == {"s1": 90, "s2": 80}


def test_canvass_test_student_is_left_out():
    roster = f'{CANVAS}"Student, Test",99,0a1b2c,A'
    work = {canvas("memberfirst", 11): 90, canvas("studenttest", 99): 5}
    assert Class(work, roster).table() == {"memberfirst-11": 90, "s2": 0, "s3": 0}


def test_unmatched_work_has_no_total_if_a_possible_owner_has_an_adjustment():
    found = Class({plain("s1"): 90}, "first member", "first member,hw-1,extension,2,x")
    assert found.totals() == {"first member": "unmatched", "s1": "unmatched"}


def test_a_score_settles_that_unmatched_work_is_not_this_persons():
    found = Class({plain("left"): 90}, "s1", "s1,hw-1,score,0,Nothing handed in")
    assert found.table() == {"s1": 0, "left": "not enrolled"}


def test_nbgraders_student_table_joins_a_folder_to_the_roster():
    registered = [RegisteredStudent("u7", "first member", LAW)]
    found = Class({HandIn("u7", ONE): 90}, f"Email\n{LAW}\n{MED}", registered=registered)
    assert found.table() == {"u7": 90, MED: 0}


ROWS = [
    "1,red one,,,Team Red",
    "2,O'Red two_b,,,Team Red",
    "3,lab one,,,R&D: lab_1.1",
    "4,other lab,,,R&D: lab_12",
    "5,no group,,,Default group",
    "6,upper,,,CASE",
    "7,lower,,,case",
]


def rows_for(name, number, text=None):
    work = moodle(name, number)
    people = Class({work: 1}, lists={ONE: text or worksheet(*ROWS)}).term.people
    return [int(row.id) for owner in people.owners(work) if (row := people.row_of(owner, ONE))]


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
        ("red two", 1, []),
        ("Team Green", 3, []),
        ("red one", 99, []),
        ("Case", 1, []),
    ],
)
def test_a_moodle_submission_finds_its_participant_or_its_group_or_nobody(name, number, rows):
    assert rows_for(name, number) == rows


def test_groups_whose_names_differ_only_in_punctuation_stay_apart():
    text = worksheet("3,lab one,,,R&D: lab_1.1", "4,other lab,,,R&D: lab_11")
    assert rows_for("Ramp;D lab 1.1", 4, text) == [3]


def test_a_group_that_the_worksheet_lacks_leaves_its_possible_members_open():
    found = Class({moodle("Old name", 3): 90}, lists={ONE: worksheet(*ROWS[:2])})
    assert found.totals() == {"red one": "unmatched", "O'Red two_b": "unmatched", "Old-name": 90}


@pytest.mark.parametrize(
    "text",
    [
        "ID,Name,Gruppe,Bewerter/in,Bewertung,Geändert (Bewertung)\nT 1,a,Red,,,\nT 3,b,Blue,,,",
        "ID,姓名,状态,群组,成绩,修改 (成绩)\n参与者 1,a,,Red,,\n参与者 3,b,,Blue,,",
        "Group,Identifier,Full name,Grade\nRed,Participant 1,a,\nBlue,Participant 3,b,",
    ],
)
def test_groups_in_another_language_or_place(text):
    assert rows_for("Red", 3, text) == [1]


def test_a_marker_is_no_group():
    assert rows_for("Team Red", 99, worksheet(*ROWS).replace("Group", "Marker", 1)) == []
