"""What a submission, an LMS's list and nbgrader's student table each say about a person."""

import re
from collections import defaultdict
from collections.abc import Mapping

from tokengrader.lms.grades.layout import ClassList, Participant
from tokengrader.lms.names import folder_name, letters_of
from tokengrader.lms.origin import Lms, Origin
from tokengrader.people.identity import FOLDER, LOGIN, UNSTATED, Id, Identity, lms_kind, spellings
from tokengrader.people.roster import column_kinds, identity_in, refuse_rounded_ids
from tokengrader.stores.gradebook import RegisteredStudent
from tokengrader.stores.hand_ins import HandIn


def identity_of_work(work: HandIn) -> Identity:
    """Return what a submission's folder and its name in the LMS say about who sent it."""
    origin, folder = work.origin, Id.of(UNSTATED, work.student)
    if not origin or origin.lms is Lms.PLAIN:
        # A folder that the instructor has renamed or copied goes by its own name.
        is_as_collected = origin and _is_folder_of(origin.name, work.student)
        name = origin.name if origin and is_as_collected else work.student
        return Identity("" if "@" in name else name, (folder, Id.of(UNSTATED, name)))
    name = "" if origin.is_anonymous else origin.name
    number = Id(lms_kind(origin.lms, work.assignment), origin.id)
    if origin.lms is Lms.MOODLE:
        # The folder keeps the name that the student had first.
        return Identity(name, (number, Id(FOLDER, work.student)), (work.student,))
    if origin.lms is Lms.BLACKBOARD:
        return Identity(name, (folder, Id.of(LOGIN, origin.id)))
    return Identity(name, (folder,) if origin.is_anonymous else (folder, number))


def _is_folder_of(name: str, folder: str) -> bool:
    """`collect` makes a name safe, and numbers it if it is taken."""
    return bool(re.fullmatch(rf"{re.escape(folder_name(name))}(-\d+)?", folder))


def identity_of_student(student: RegisteredStudent) -> Identity:
    """Return what a row of nbgrader's student table says about a person."""
    values = [student.id, student.email, student.lms_id]
    return Identity(student.name, tuple(Id.of(UNSTATED, value) for value in values if value))


def identities_in(
    listed: ClassList, assignment: str, folders: Mapping[Participant, str]
) -> list[Identity]:
    """Return the identity of each participant. `folders` says where the work of some is."""
    kinds, identities = column_kinds(listed.sheet, listed.id_columns), []
    for participant in listed.participants:
        details = identity_in(participant.row, kinds)
        number = Id(lms_kind(listed.lms, assignment), participant.id)
        folder = [Id(FOLDER, folders[participant])] if participant in folders else []
        identity = Identity(participant.name, (number, *details.ids, *folder), details.aliases)
        refuse_rounded_ids(identity, listed.sheet.place(participant.row))
        identities.append(identity)
    return identities


class ListIndex:
    """Finds the rows of an LMS's list that a submission from that LMS names."""

    def __init__(self, listed: ClassList) -> None:
        self.lms = listed.lms
        self._by_id = {participant.id: participant for participant in listed.participants}
        self._groups: defaultdict[str, list[Participant]] = defaultdict(list)
        for participant in listed.participants:
            if participant.group:
                self._groups[letters_of(participant.group)].append(participant)

    def participant(self, origin: Origin) -> Participant | None:
        """Return the row with this number. On Moodle the name must agree: groups have numbers."""
        found = self._by_id.get(origin.id) if origin.lms is self.lms else None
        if found and self.lms is Lms.MOODLE and not _is_named(found, origin.name):
            return None
        return None if self.lms is Lms.CANVAS and origin.is_anonymous else found

    def group(self, origin: Origin) -> list[Participant]:
        """Return the members of the group that this work is named after, if it is."""
        if origin.lms is not self.lms:
            return []
        members, own_row = self._groups.get(letters_of(origin.name), []), self.participant(origin)
        if self.lms is Lms.CANVAS:  # which gives the group's name, and one member's id
            is_member = own_row in members
            return [m for m in members if own_row and m.group == own_row.group] if is_member else []
        exact = [m for m in members if _as_in_moodle(m.group) == _as_in_moodle(origin.name)]
        if own_row or len({member.group for member in exact or members}) > 1:
            return []
        return exact or members

    def teammates(self, participant: Participant) -> list[Participant]:
        """Return all members of this participant's group, including the participant."""
        members = self._groups.get(letters_of(participant.group), [])
        return [member for member in members if member.group == participant.group]


def _as_in_moodle(name: str) -> list[str]:
    """Return the words of a name, without what Moodle leaves out of a file's name."""
    return re.sub(r"""amp;|[&<>"`|':\\/]""", "", name).replace("_", " ").split()


def _is_named(participant: Participant, name: str) -> bool:
    """Older Moodles put a member's group before the name."""
    names = spellings(participant.name) | spellings(participant.anonymous_name)
    prefixed = {letters_of(participant.group) + each for each in names}
    return not name or letters_of(name) in names | prefixed
