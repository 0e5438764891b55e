"""Decide which identities are the same person.

Whole ids and addresses decide. A name or a shortened form counts only if no id contradicts it,
and it fits one person. Whoever fits several becomes a person of their own, who `may_be` those.
"""

from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

from tokengrader.people.identity import (
    FOLDER,
    Id,
    Identity,
    Person,
    conflicts,
    hints_of,
)


class Directory:
    """The people who are known so far, indexed by id and by name."""

    def __init__(self) -> None:
        self.people: list[Person] = []
        self._by_id: defaultdict[str, list[tuple[Id, Person]]] = defaultdict(list)
        self._by_hint: defaultdict[tuple[str, str], dict[Person, None]] = defaultdict(dict)

    def with_ids(self, ids: Iterable[Id]) -> list[Person]:
        """Return whoever has one of these ids. An LMS's own number outweighs any other."""
        ids = list(ids)
        numbers = [id for id in ids if id.is_lms_number]
        pairs = [(id, *known) for id in ids for known in self._by_id.get(id.key, [])]
        found = [person for id, known, person in pairs if id in numbers and id.kind == known.kind]
        found = found or [person for id, known, person in pairs if id.is_comparable(known)]
        return [person for person in dict.fromkeys(found) if not conflicts(numbers, person.ids)]

    def suggested_by(self, hints: set[tuple[str, str]], ids: Iterable[Id]) -> list[Person]:
        """Return whoever shares one of these names or short forms, and has no conflicting id."""
        found = (person for hint in sorted(hints) for person in self._by_hint.get(hint, {}))
        return [person for person in dict.fromkeys(found) if not conflicts(ids, person.ids)]

    def find(self, identity: Identity) -> list[Person]:
        """Return whoever has one of the identity's ids, or else whoever its names suggest."""
        return self.with_ids(identity.ids) or self.suggested_by(hints_of(identity), identity.ids)

    def identify(self, identities: list[Identity], *, are_enrolled: bool) -> list[Person]:
        """Return the person of each identity, and add those who are new.

        They come from one source, in which two of one name are two people. Their order does not
        matter: all ids are tried before any name.
        """
        by_id = [self.with_ids(identity.ids) for identity in identities]
        newcomers, people = Directory(), []
        for identity, found in zip(identities, by_id, strict=True):
            if len(found) == 1:
                self._extend(found[0], identity)
                people.append(found[0])
            else:
                people.append(newcomers._same_or_new(identity, may_be=found))
        known_as = self._match_by_name(newcomers.people)
        for newcomer in newcomers.people:
            if newcomer not in known_as:
                newcomer.is_enrolled = are_enrolled and not newcomer.may_be
                self.people.append(newcomer)
        people = [known_as.get(person, person) for person in people]
        for identity, person in zip(identities, people, strict=True):
            self._extend(person, identity)
        return people

    def _same_or_new(self, identity: Identity, may_be: list[Person]) -> Person:
        person = next(iter(self.with_ids(identity.ids)), None)
        if not person:
            self.people.append(person := Person(may_be=may_be))
        self._extend(person, identity)
        return person

    def _match_by_name(self, newcomers: list[Person]) -> dict[Person, Person]:
        """Return those who are known already. Leave the others' candidates in `may_be`."""
        unplaced = [newcomer for newcomer in newcomers if not newcomer.may_be]
        claims = defaultdict(list)
        for newcomer in unplaced:
            newcomer.may_be = self.suggested_by(newcomer.hints, newcomer.ids)
            for candidate in newcomer.may_be:
                claims[candidate].append(newcomer)
        contested = {person for person, rivals in claims.items() if _are_several(rivals)}
        return {
            newcomer: newcomer.may_be[0]
            for newcomer in unplaced
            if len(newcomer.may_be) == 1 and newcomer.may_be[0] not in contested
        }

    def _extend(self, person: Person, identity: Identity) -> None:
        person.add(identity)
        # A Moodle folder is named after a name, so it is no evidence for the next assignment.
        for id in (id for id in identity.ids if id.kind != FOLDER):
            self.index(id, person)
        for hint in person.hints:
            self._by_hint[hint][person] = None

    def index(self, id: Id, person: Person) -> None:
        """Let `with_ids` find this person by this id."""
        if (id, person) not in self._by_id[id.key]:
            self._by_id[id.key].append((id, person))


def _are_several(claimants: list[Person]) -> bool:
    return any(conflicts(one.ids, other.ids) for one, other in combinations(claimants, 2))
