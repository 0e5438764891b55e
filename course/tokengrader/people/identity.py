"""What identifies a person: ids, which decide, and names, which only suggest."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from tokengrader.lms.names import folded, letters_of
from tokengrader.lms.origin import Lms

# The kinds of id. The numbers that an LMS gives out are further kinds: see `lms_kind`.
ADDRESS, LOGIN, STUDENT_NUMBER = "address", "login", "student number"
UNSTATED = "id"  # of any kind: a folder's name, a line's first cell, a column titled ID
FOLDER = "folder"  # a name in submitted/ that only the roster's column of folders can claim
_INTERCHANGEABLE = {ADDRESS, LOGIN, STUDENT_NUMBER, UNSTATED}  # one may serve as another


class Id(NamedTuple):
    """One identifier of a person, such as a login or an e-mail address."""

    kind: str
    value: str  # as it was written

    @classmethod
    def of(cls, kind: str, value: str) -> "Id":
        """Return an id of this kind. A login or a number with an @ in it becomes an address."""
        return cls(ADDRESS if "@" in value and kind in _INTERCHANGEABLE else kind, value)

    @property
    def key(self) -> str:
        """The value to compare by, in which case and Unicode forms do not matter."""
        return folded(self.value)

    @property
    def is_lms_number(self) -> bool:
        """Is this a number that an LMS gave out, such as Canvas's user id?"""
        return self.kind not in _INTERCHANGEABLE and self.kind != FOLDER

    def is_comparable(self, other: "Id") -> bool:
        """Tell whether equal values would mean one person. Each LMS counts its own users."""
        kinds = {self.kind, other.kind}
        if len(kinds) == 1 or kinds <= _INTERCHANGEABLE:
            return True
        return UNSTATED in kinds and bool(kinds & {Lms.CANVAS.value, Lms.BRIGHTSPACE.value})


def lms_kind(lms: Lms, assignment: str) -> str:
    """Return the kind of this LMS's numbers. Moodle numbers people anew for each assignment."""
    return f"moodle {assignment}" if lms is Lms.MOODLE else lms.value


class Identity(NamedTuple):
    """What one row of a list, or one submission, says about a person."""

    name: str = ""
    ids: tuple[Id, ...] = ()
    aliases: tuple[str, ...] = ()  # other names, and values that may be ids


@dataclass(eq=False)
class Person:
    """One human being, with all the ids and names that the course has seen for them."""

    name: str = ""
    ids: list[Id] = field(default_factory=list)
    hints: set[tuple[str, str]] = field(default_factory=set)  # see `hints_of`
    is_enrolled: bool = True  # in the roster, if there is one
    may_be: list["Person"] = field(default_factory=list)  # those whom only a shared name suggests

    def add(self, identity: Identity) -> None:
        """Add what one more row or submission says about this person. The first name seen stays."""
        self.name = self.name or identity.name
        self.ids += [id for id in identity.ids if id not in self.ids]
        self.hints |= hints_of(identity)

    def id_of(self, *kinds: str) -> str:
        """Return the id of the first of these kinds that the person has, if any."""
        return next((id.value for kind in kinds for id in self.ids if id.kind == kind), "")

    @property
    def lms_id(self) -> str:
        """The id by which an LMS knows this person for the whole term."""
        return self.id_of(Lms.CANVAS, Lms.BRIGHTSPACE, LOGIN, STUDENT_NUMBER, ADDRESS)


def hints_of(identity: Identity) -> set[tuple[str, str]]:
    """Return the names and shortened forms. Two that share one may be the same person."""
    names = [name for name in [identity.name, *identity.aliases] if name]
    short = [id.value.partition("@")[0] for id in identity.ids if id.kind in _INTERCHANGEABLE]
    hints = {("name", spelling) for name in names for spelling in spellings(name)}
    return hints | {("short form", folded(text)) for text in names + short}


def spellings(name: str) -> set[str]:
    """Return the forms that a name may take in a download, as letters without spaces.

    The family name may come first or last, and Canvas leaves out the spaces.
    """
    words = [letters_of(word) for word in name.replace(",", " ").split()]
    return {"".join(words[at:] + words[:at]) for at in range(len(words))} - {""}


def conflicts(one: Iterable[Id], other: Iterable[Id]) -> list[Id]:
    """Return the ids of `one` for which `other` has only different ids of the same kind."""
    stated, theirs = [id for id in one if id.kind not in (UNSTATED, FOLDER)], list(other)
    shared = {(id.kind, id.key) for id in stated} & {(id.kind, id.key) for id in theirs}
    disputed = {id.kind for id in theirs} - {kind for kind, _ in shared}
    return [id for id in stated if id.kind in disputed]
