"""Choose the folder in submitted/ for each attempt: the one that its sender had, or a new one.

The name only has to be stable and safe. Whose work a folder holds is for `People` to say.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from pathlib import Path

from tokengrader.lms.names import folded, folder_name, unused
from tokengrader.lms.origin import Lms, Origin
from tokengrader.people.sources import ListIndex
from tokengrader.stores.attempts import AttemptStore

# A folder that was made under anonymous grading serves that assignment only.
_ANONYMOUS_FOLDERS = {Lms.CANVAS: "anon-", Lms.MOODLE: "Participant-"}
Sender = tuple[Lms, str]


class FolderNames:
    """Gives each sender in a download a folder in submitted/, the same one as before if any."""

    def __init__(
        self,
        submitted: Path,
        assignment: str,
        newcomers: Iterable[Origin],
        groups: ListIndex | None = None,
    ) -> None:
        self._groups = groups
        self.notes: dict[str, str] = {}  # by folder, wherever a person should check our choice
        self._lms_sources = {path.name: set[Lms]() for path in submitted.glob("[!.]*")}
        self._taken = {folded(folder) for folder in self._lms_sources}
        self._here: dict[Sender, str] = {}  # in this assignment
        self._anywhere: dict[Sender, str] = {}
        self._attachments: defaultdict[int, list[tuple[str, Origin]]] = defaultdict(list)
        # Whoever has a name that is safe as it stands gets the first choice.
        newcomers = sorted(newcomers, key=lambda o: (folder_name(o.id) != o.id, o.id))
        collected = list(_collected(submitted))
        for folder, handed_in, origin in collected:
            self._remember(folder, origin, is_here=handed_in == assignment)
        everything = [(name, origin) for _, name, origin in collected]
        self._shared_names = _shared_names([*everything, *((assignment, o) for o in newcomers)])
        # The members of a group that is graded individually share an attachment number.
        self._uses = Counter(origin.order for origin in newcomers)
        for origin in newcomers:
            if self._sender_here(origin) not in self._here:
                self._remember(self._linked(origin) or self._choose(origin), origin, is_here=True)

    def folder_of(self, origin: Origin) -> str:
        """Return the folder's name for one of the attempts that this was built with."""
        return self._here[self._sender_here(origin)]

    def _sender_here(self, origin: Origin) -> Sender:
        """Return who sent this, within one assignment."""
        if origin.lms is not Lms.CANVAS:
            return origin.lms, origin.id
        if self._groups and (members := self._groups.group(origin)):
            return origin.lms, f"group {members[0].group}"  # any member's id may be on its work
        # An anonymous id can look like a user's.
        return origin.lms, f"anon {origin.id}" if origin.is_anonymous else origin.id

    def _remember(self, folder: str, origin: Origin, is_here: bool) -> None:
        self._lms_sources.setdefault(folder, set()).add(origin.lms)
        if is_here:
            self._here[self._sender_here(origin)] = folder
        if is_here and origin.lms is Lms.CANVAS:
            self._attachments[origin.order].append((folder, origin))
        if not (origin.is_anonymous or folder.startswith(_ANONYMOUS_FOLDERS.get(origin.lms, ()))):
            self._anywhere[_sender_anywhere(origin)] = folder

    def _linked(self, origin: Origin) -> str | None:
        """Return the folder that has this Canvas attachment, where one of the two is anonymous."""
        known = self._attachments[origin.order] if origin.lms is Lms.CANVAS else []
        found = {folder for folder, other in known if other.is_anonymous != origin.is_anonymous}
        return found.pop() if len(found) == self._uses[origin.order] == 1 else None

    def _choose(self, origin: Origin) -> str:
        numbered = f"{folder_name(origin.name)}-{origin.id if origin.id.isalnum() else 0}"
        if origin.is_anonymous:
            return self._claim(numbered, origin)
        if origin.lms is Lms.MOODLE and origin.name in self._shared_names:
            folder = self._claim(numbered, origin)
            self.notes[folder] = (
                "shares a name with another student, so this id is for this assignment only"
            )
            return folder
        known = self._anywhere.get(_sender_anywhere(origin))
        # On Moodle, two names that one student has had may now be two people's.
        if known and not (origin.lms is Lms.MOODLE and known in self._here.values()):
            return known
        if origin.lms in (Lms.CANVAS, Lms.BRIGHTSPACE):
            return self._claim(numbered, origin)
        return self._claim(folder_name(_sender_anywhere(origin)[1]), origin)

    def _claim(self, wanted: str, origin: Origin) -> str:
        sources = self._lms_sources.get(wanted)
        # A plain folder may be named for a student's id: that is how work sent by e-mail comes in.
        is_named_for = origin.lms is Lms.PLAIN and origin.id == wanted
        if sources is not None and origin.lms not in sources and (is_named_for or not sources):
            self.notes[wanted] = "treated as the student who already has this id"
            return wanted
        folder = unused(wanted, self._taken, "{name}-{number}")
        if folder != wanted:
            self.notes[folder] = f"treated as someone other than {wanted}, who has a similar name"
        return folder


def _sender_anywhere(origin: Origin) -> Sender:
    """Across assignments. Moodle numbers people anew for each one."""
    return origin.lms, origin.name if origin.lms is Lms.MOODLE else origin.id


def _shared_names(origins: list[tuple[str, Origin]]) -> set[str]:
    """Return the names under which two Moodle participants have handed in one assignment."""
    numbers = defaultdict(set)
    for assignment, origin in origins:
        if origin.lms is Lms.MOODLE:
            numbers[assignment, origin.name].add(origin.id)
    return {name for (_, name), found in numbers.items() if len(found) > 1}


def _collected(submitted: Path) -> Iterator[tuple[str, str, Origin]]:
    for folder in sorted(submitted.glob("[!.]*/")):
        places = [*folder.glob("[!.]*"), *folder.glob(".attempts/*")]
        for assignment in sorted({place.name for place in places}):
            for label in AttemptStore(submitted, folder.name, assignment).labels().values():
                yield folder.name, assignment, label.origin
