"""Work that is not known to be a person's, but could be. Their result then has to wait."""

from collections import defaultdict
from collections.abc import Iterator

from tokengrader.lms.names import letters_of
from tokengrader.lms.origin import Lms
from tokengrader.people.identity import ADDRESS, FOLDER, LOGIN, UNSTATED, Person, spellings
from tokengrader.stores.hand_ins import HandIn


class Doubts:
    """Keeps, for each person, the unmatched work that could be theirs."""

    def __init__(self) -> None:
        self._for_one: defaultdict[tuple[Person, str], list[HandIn]] = defaultdict(list)
        # By assignment, and then by the kinds of id that rule a person out.
        self._for_anybody: defaultdict[str, dict[frozenset[str], list[HandIn]]] = defaultdict(dict)

    def add_for(self, person: Person, work: HandIn) -> None:
        """Note that this work may be this person's."""
        self._for_one[person, work.assignment].append(work)

    def add_for_anybody(self, work: HandIn, ruling_out: frozenset[str] = frozenset()) -> None:
        """Note that this work may belong to anyone who has handed in nothing.

        A person who has an id of one of the kinds in `ruling_out` is not in doubt.
        """
        self._for_anybody[work.assignment].setdefault(ruling_out, []).append(work)

    def about(self, person: Person, assignment: str, has_work: bool) -> Iterator[HandIn]:
        """Yield the work that may be this person's. `has_work` says if they have their own."""
        yield from self._for_one.get((person, assignment), [])
        if person.is_enrolled and not has_work:
            kinds = {id.kind for id in person.ids}
            for ruling_out, works in self._for_anybody.get(assignment, {}).items():
                if kinds.isdisjoint(ruling_out):
                    yield from works


def kinds_that_rule_out(stranger: Person, is_in_worksheet: bool) -> frozenset[str]:
    """Return the kinds of id by which somebody who matches nobody is plainly somebody else.

    An address is not among them, since people have several. Nor is a Moodle number that no
    worksheet explains, which may be a group's.
    """
    kinds = {id.kind for id in stranger.ids} - {ADDRESS, UNSTATED, FOLDER}
    return frozenset(kind for kind in kinds if is_in_worksheet or not kind.startswith(Lms.MOODLE))


def resembles(name: str, person: Person) -> bool:
    """Tell whether a name in a download has any part of this person's name, or their login."""
    letters = letters_of(name)
    words = map(letters_of, [*person.name.replace(",", " ").split(), person.id_of(LOGIN)])
    is_part = any(letters in spelling for spelling in spellings(person.name))
    return is_part or not person.name or any(len(word) > 1 and word in letters for word in words)
