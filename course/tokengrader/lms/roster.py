"""Give each person in a download a student id: the one they had before, and nobody else's."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from pathlib import Path

from tokengrader.lms.names import folded, folder_name, unused
from tokengrader.lms.origin import Lms, Origin
from tokengrader.stores.attempts import AttemptStore

# An id that was given under anonymous grading serves that assignment only.
_ANONYMOUS_IDS = {Lms.CANVAS: "anon-", Lms.MOODLE: "Participant-"}


class Roster:
    def __init__(self, submitted: Path, assignment: str, newcomers: Iterable[Origin]) -> None:
        self.notes: dict[str, str] = {}  # by student, wherever a person should check our choice
        self._owners: dict[str, set[Lms]] = {path.name: set() for path in submitted.glob("[!.]*")}
        self._taken = {folded(student) for student in self._owners}
        self._students: dict[tuple[Lms, str], str] = {}  # in this assignment
        self._elsewhere: dict[tuple[Lms, str], str] = {}  # in any, by `_lasting_identity`
        self._attachments: defaultdict[int, list[tuple[str, Origin]]] = defaultdict(list)
        self._participants: defaultdict[tuple[str, str], set[str]] = defaultdict(set)
        for student, handed_in, origin in _collected(submitted):
            self._remember(student, origin, is_here=handed_in == assignment)
            self._count(handed_in, origin)
        # Whoever has a name that is safe as it stands gets the first choice.
        people = sorted(newcomers, key=lambda o: (folder_name(o.id) != o.id, o.id))
        for origin in people:
            self._count(assignment, origin)
        self._shared = {name for (_, name), ids in self._participants.items() if len(ids) > 1}
        # The members of a group that is graded individually share an attachment number.
        self._uses = Counter(origin.order for origin in people)
        for origin in people:
            if _identity(origin) not in self._students:
                self._remember(self._linked(origin) or self._choose(origin), origin, is_here=True)

    def student(self, origin: Origin) -> str:
        return self._students[_identity(origin)]

    def _remember(self, student: str, origin: Origin, is_here: bool) -> None:
        self._owners.setdefault(student, set()).add(origin.lms)
        if is_here:
            self._students[_identity(origin)] = student
        if is_here and origin.lms is Lms.CANVAS:
            self._attachments[origin.order].append((student, origin))
        if not origin.is_anonymous and not student.startswith(_ANONYMOUS_IDS.get(origin.lms, ())):
            self._elsewhere[_lasting_identity(origin)] = student

    def _linked(self, origin: Origin) -> str | None:
        """Return the student who has this Canvas attachment, where one of the two is anonymous."""
        known = self._attachments[origin.order] if origin.lms is Lms.CANVAS else []
        found = {student for student, other in known if other.is_anonymous != origin.is_anonymous}
        return found.pop() if len(found) == self._uses[origin.order] == 1 else None

    def _count(self, assignment: str, origin: Origin) -> None:
        if origin.lms is Lms.MOODLE:
            self._participants[assignment, origin.name].add(origin.id)

    def _choose(self, origin: Origin) -> str:
        numbered = f"{folder_name(origin.name)}-{origin.id if origin.id.isalnum() else 0}"
        if origin.is_anonymous:
            return self._claim(numbered, origin)
        if origin.lms is Lms.MOODLE and origin.name in self._shared:
            student = self._claim(numbered, origin)
            self.notes[student] = "shares a name, so this id holds for this assignment only"
            return student
        known = self._elsewhere.get(_lasting_identity(origin))
        # On Moodle, two names that one student has had may now be two people's.
        if known and not (origin.lms is Lms.MOODLE and known in self._students.values()):
            return known
        if origin.lms in (Lms.CANVAS, Lms.BRIGHTSPACE):
            return self._claim(numbered, origin)
        return self._claim(folder_name(_lasting_identity(origin)[1]), origin)

    def _claim(self, wanted: str, origin: Origin) -> str:
        owners = self._owners.get(wanted)
        # A plain folder may be named for a student's id: that is how work sent by e-mail comes in.
        is_named_for = origin.lms is Lms.PLAIN and origin.id == wanted
        if owners is not None and origin.lms not in owners and (is_named_for or not owners):
            self.notes[wanted] = "taken to be the student who already has this id"
            return wanted
        student = unused(wanted, self._taken, "{name}-{number}")
        if student != wanted:
            self.notes[student] = f"taken to be someone other than {wanted}, whose name is alike"
        return student


def _identity(origin: Origin) -> tuple[Lms, str]:
    """Return who this is within one assignment. An anonymous Canvas id can look like a user's."""
    is_hidden = origin.lms is Lms.CANVAS and origin.is_anonymous
    return origin.lms, f"anon {origin.id}" if is_hidden else origin.id


def _lasting_identity(origin: Origin) -> tuple[Lms, str]:
    """Return who this is across assignments. Moodle numbers people anew for each one."""
    return origin.lms, origin.name if origin.lms is Lms.MOODLE else origin.id


def _collected(submitted: Path) -> Iterable[tuple[str, str, Origin]]:
    for folder in sorted(submitted.glob("[!.]*/")):
        places = [*folder.glob("[!.]*"), *folder.glob(".attempts/*")]
        for assignment in sorted({place.name for place in places}):
            for label in AttemptStore(submitted, folder.name, assignment).labels().values():
                yield folder.name, assignment, label.origin
