"""The people of a course, and whose each submission is."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from tokencourse.errors import CourseError
from tokengrader.lms.grades.layout import ClassList, Participant
from tokengrader.lms.names import folded, letters_of
from tokengrader.lms.origin import Lms
from tokengrader.people.doubts import Doubts, kinds_that_rule_out, resembles
from tokengrader.people.identity import (
    ADDRESS,
    FOLDER,
    LOGIN,
    STUDENT_NUMBER,
    UNSTATED,
    Id,
    Identity,
    Person,
    lms_kind,
)
from tokengrader.people.matching import Directory
from tokengrader.people.roster import RosterLine, is_test_student
from tokengrader.people.sources import (
    ListIndex,
    identities_in,
    identity_of_student,
    identity_of_work,
)
from tokengrader.stores.gradebook import RegisteredStudent
from tokengrader.stores.hand_ins import HandIn

PersonAt = tuple[Person, str]  # and an assignment


class People:
    """Says who is in the course, and whose each submission is.

    Built once from what the course knows. It reads no file, and does not change.
    """

    def __init__(
        self,
        hand_ins: Sequence[HandIn],
        rosters: Sequence[Sequence[RosterLine]] = (),
        class_lists: Sequence[tuple[str, ClassList]] = (),
        registered: Sequence[RegisteredStudent] = (),
    ) -> None:
        """The last of `rosters` says who is enrolled. `class_lists` come with their assignment."""
        self._directory, self._has_roster = Directory(), bool(rosters)
        self._listed: dict[Participant, Person] = {}
        self._rows: dict[PersonAt, Participant] = {}
        self._listed_groups: dict[PersonAt, str] = {}
        self._members_by_group: dict[str, dict[str, dict[Person, None]]] = defaultdict(dict)
        self._owners: dict[HandIn, list[Person]] = {}
        self._groups: dict[HandIn, str] = {}
        self._work: defaultdict[PersonAt, list[HandIn]] = defaultdict(list)
        self._folders: defaultdict[Person, dict[str, None]] = defaultdict(dict)
        self._claimed: list[tuple[str, str, Person]] = []  # the roster's place, folder and owner
        self._doubts, self._maybe_groups = Doubts(), set[HandIn]()

        self._enrol(rosters)
        self._in_a_roster = set(self.everybody)
        indexes = self._add_lists(class_lists, hand_ins)
        listed = set(self.everybody)
        self._add_work(hand_ins, indexes, {student.id: student for student in registered})
        for work in hand_ins:
            self._note_doubts(work, indexes.get(work.assignment, []), listed)
        self._name_folders(hand_ins)
        self._padded = {
            id.value.lstrip("0"): (id.value, person)
            for person in self.everybody
            for id in person.ids
            if id.value.isdigit() and id.value.startswith("0")
        }
        self._refuse_lost_zeros(rosters)
        self._refuse_unused_folders(hand_ins)

    @property
    def everybody(self) -> list[Person]:
        """All known people, including the senders of work that matches nobody in the roster."""
        return self._directory.people

    def owners(self, work: HandIn) -> list[Person]:
        """Return whose this work is: one person, or the members of a group."""
        return self._owners[work]

    def group_of(self, work: HandIn) -> str:
        """Return the name of the group that handed this in, or nothing."""
        return self._groups.get(work, "")

    def group_by_list(self, work: HandIn) -> str:
        """Return the owner's group in the assignment's list, even if the work is their own."""
        groups = (self._listed_groups.get((owner, work.assignment)) for owner in self.owners(work))
        return next(filter(None, groups), "")

    def is_shared(self, work: HandIn) -> bool:
        """Tell whether others than one person may read what is sent back for this work."""
        return work in self._groups or work in self._maybe_groups

    def work_of(self, person: Person, assignment: str) -> list[HandIn]:
        """Return what is known to be this person's work, including their group's."""
        return self._work.get((person, assignment), [])

    def work_that_may_be(self, person: Person, assignment: str) -> Iterator[HandIn]:
        """Return the work that is not known to be this person's, but could be."""
        return self._doubts.about(person, assignment, bool(self.work_of(person, assignment)))

    def person_on(self, participant: Participant) -> Person:
        """Return the person in a row of one of the class lists."""
        return self._listed[participant]

    def row_of(self, person: Person, assignment: str) -> Participant | None:
        """Return the person's row in the LMS's list for this assignment, if they have one."""
        return self._rows.get((person, assignment))

    def folders_of(self, person: Person) -> list[str]:
        """Return the folders in submitted/ that stand for this person and nobody else."""
        return list(self._folders.get(person, {}))

    def label(self, person: Person) -> str:
        """Return what to call this person in a table, and in adjustments.csv."""
        kinds = LOGIN, ADDRESS, STUDENT_NUMBER, Lms.CANVAS, UNSTATED
        return next(iter(self.folders_of(person)), person.id_of(*kinds) or person.name)

    def named(self, text: str) -> list[Person]:
        """Return whoever this id, address, folder or name fits."""
        id = Id.of(UNSTATED, text)
        identity = Identity("" if id.kind == ADDRESS else text, (id, Id(FOLDER, text)))
        found = self._directory.find(identity)
        if any(text in self.folders_of(person) for person in found):
            return [person for person in found if text in self.folders_of(person)]
        # Somebody whom only unmatched work suggests stands for the people that it may belong to.
        return list(dict.fromkeys(each for person in found for each in person.may_be or [person]))

    def groups_named(self, text: str, assignment: str) -> list[list[Person]]:
        """Return the members of each group that has this name, or a folder named after it."""
        groups = self._members_by_group.get(assignment, {})
        names = [name for name in groups if folded(name) == folded(text)]
        names = names or [name for name in groups if letters_of(name) == (letters_of(text) or None)]
        names = names or [
            name
            for work, name in self._groups.items()
            if work.assignment == assignment and text == self._groups_folder(work)
        ]
        return [list(groups[name]) for name in names]

    def with_leading_zeros(self, text: str) -> tuple[str, Person] | None:
        """Return an id that a spreadsheet would have turned into this number, and its person."""
        return self._padded.get(text)

    def _identify(self, identities: list[Identity]) -> list[Person]:
        return self._directory.identify(identities, are_enrolled=not self._has_roster)

    def _enrol(self, rosters: Sequence[Sequence[RosterLine]]) -> None:
        for lines in rosters:
            people = self._identify([line.identity for line in lines])
            for line, person in zip(lines, people, strict=True):
                for folder in line.folders:
                    self._claimed.append((line.place, folder, person))
                    self._directory.index(Id(FOLDER, folder), person)
                    self._directory.index(Id.of(UNSTATED, folder), person)
                if lines is rosters[-1]:
                    person.is_enrolled = True
                    person.name = line.identity.name or person.name

    def _add_lists(
        self, lists: Sequence[tuple[str, ClassList]], hand_ins: Sequence[HandIn]
    ) -> Mapping[str, list[ListIndex]]:
        indexes: dict[str, list[ListIndex]] = defaultdict(list)
        for assignment, listed in lists:
            index = ListIndex(listed)
            folders = _folders_by_row(index, assignment, hand_ins)
            people = self._identify(identities_in(listed, assignment, folders))
            for participant, person in zip(listed.participants, people, strict=True):
                self._listed[participant] = person
                self._rows[person, assignment] = participant
                if group := participant.group:
                    self._members_by_group[assignment].setdefault(group, {})[person] = None
                if group and listed.lms is Lms.CANVAS:
                    self._listed_groups[person, assignment] = group
            indexes[assignment].insert(0, index)  # the newest first
        return indexes

    def _add_work(
        self,
        hand_ins: Sequence[HandIn],
        indexes: Mapping[str, list[ListIndex]],
        registered: Mapping[str, RegisteredStudent],
    ) -> None:
        folders = {work.student for work in hand_ins}
        self._identify([identity_of_student(s) for s in registered.values() if s.id not in folders])
        for work in hand_ins:
            if members := _members(work, indexes):
                self._groups[work] = members[0].group
                self._own(work, [self._listed[member] for member in members])
        individual = sorted((work for work in hand_ins if work not in self._groups), key=_source)
        for _, works in groupby(individual, key=_source):
            identities = {work: _identity(work, indexes, registered) for work in works}
            people = self._identify(list(identities.values()))
            for work, person in zip(identities, people, strict=True):
                self._own(work, [person])

    def _own(self, work: HandIn, owners: list[Person]) -> None:
        self._owners[work] = list(dict.fromkeys(owners))
        for person in self._owners[work]:
            self._work[person, work.assignment].append(work)

    def _note_doubts(self, work: HandIn, indexes: list[ListIndex], listed: set[Person]) -> None:
        for owner in self._owners[work]:
            is_in_list = (owner, work.assignment) in self._rows
            for candidate in owner.may_be:
                self._doubts.add_for(candidate, work)
            if owner.may_be or is_test_student(owner.name):
                continue
            if not owner.is_enrolled and owner not in self._in_a_roster:
                self._doubts.add_for_anybody(work, kinds_that_rule_out(owner, is_in_list))
            elif work.lms is Lms.MOODLE and owner not in listed and _worksheets(indexes):
                self._doubts.add_for_anybody(work)  # perhaps a group that has since been renamed
            if work.lms is Lms.CANVAS and owner in listed and work not in self._groups:
                self._note_possible_group(work, owner, indexes)

    def _note_possible_group(self, work: HandIn, owner: Person, indexes: list[ListIndex]) -> None:
        """Canvas gives a group's work the id of one member, so only its name shows that it is."""
        if not work.origin or work.is_anonymous:
            return
        for index in indexes:
            if (row := index.participant(work.origin)) and row.group:
                self._maybe_groups.add(work)
                for teammate in (self._listed[member] for member in index.teammates(row)):
                    if not self.work_of(teammate, work.assignment):
                        self._doubts.add_for(teammate, work)
                return
        if not resembles(work.origin.name, owner):
            self._maybe_groups.add(work)
            self._doubts.add_for_anybody(work)

    def _name_folders(self, hand_ins: Sequence[HandIn]) -> None:
        users = defaultdict(set)
        for work in hand_ins:
            if work not in self._groups:
                users[work.student].update(self._owners[work])
        of_groups = set(map(self._groups_folder, self._groups))
        for folder, (person, *others) in sorted(users.items(), key=lambda item: item[0]):
            for each in [person, *others]:
                self._directory.index(Id(FOLDER, folder), each)
            if not others and folder not in of_groups:
                self._folders[person][folder] = None

    def _groups_folder(self, work: HandIn) -> str:
        """Return the folder of a group's work, unless a member had it first for their own."""
        is_named_for_it = letters_of(work.student).startswith(letters_of(self._groups[work]))
        return work.student if is_named_for_it else ""

    def _refuse_lost_zeros(self, rosters: Sequence[Sequence[RosterLine]]) -> None:
        for line in (line for lines in rosters for line in lines):
            for id in (id for id in line.identity.ids if not id.is_lms_number):
                padded, owner = self.with_leading_zeros(id.value) or ("", None)
                if owner and not owner.is_enrolled:
                    raise CourseError(
                        f"{line.place} has the id {id.value}, and {padded} matches nobody: a "
                        "spreadsheet has dropped the leading zeros. Format the column as text, "
                        "and type them again."
                    )

    def _refuse_unused_folders(self, hand_ins: Sequence[HandIn]) -> None:
        owners = defaultdict(set)
        for work in hand_ins:
            owners[folded(work.student)].update(self._owners[work])
        for place, folder, person in self._claimed:
            if folded(folder) not in owners:
                raise CourseError(
                    f"{place} names the folder {folder!r}, but submitted/ has no work under that "
                    "name. Fix the spelling, or remove it."
                )
            if person not in owners[folded(folder)]:
                raise CourseError(
                    f"{place} names the folder {folder!r}, but the LMS's ids show that its work is "
                    "somebody else's. Remove it, or correct the id in that line."
                )


def _folders_by_row(
    index: ListIndex, assignment: str, hand_ins: Sequence[HandIn]
) -> dict[Participant, str]:
    """Return where each Moodle participant's work is, since the roster may claim that folder."""
    works = (work for work in hand_ins if work.assignment == assignment and work.lms is Lms.MOODLE)
    rows = ((index.participant(work.origin), work.student) for work in works if work.origin)
    return {row: folder for row, folder in rows if row}


def _worksheets(indexes: list[ListIndex]) -> list[ListIndex]:
    return [index for index in indexes if index.lms is Lms.MOODLE]


def _members(work: HandIn, indexes: Mapping[str, list[ListIndex]]) -> list[Participant]:
    if not work.origin:
        return []
    groups = (index.group(work.origin) for index in indexes.get(work.assignment, []))
    return next(filter(None, groups), [])


def _source(work: HandIn) -> tuple[int, str]:
    """Work with lasting ids comes first, so that a name cannot take somebody's place."""
    if work.lms is Lms.MOODLE:
        return 1, work.assignment
    return (2 if work.lms is Lms.PLAIN else 0), ""


def _identity(
    work: HandIn,
    indexes: Mapping[str, list[ListIndex]],
    registered: Mapping[str, RegisteredStudent],
) -> Identity:
    identity = identity_of_work(work)
    worksheets = _worksheets(indexes.get(work.assignment, []))
    if work.origin and work.lms is Lms.MOODLE and worksheets:
        if not any(index.participant(work.origin) for index in worksheets):
            # Its number is not that of a participant, and must lead to none.
            number = Id(lms_kind(Lms.MOODLE, work.assignment), f"{work.origin.id} {work.student}")
            return identity._replace(ids=(number, *identity.ids[1:]))
        return identity
    student = registered.get(work.student)
    if not student or student == RegisteredStudent(work.student):
        return identity
    details = identity_of_student(student)
    aliases = (*identity.aliases, identity.name)
    return Identity(details.name or identity.name, identity.ids + details.ids, aliases)
