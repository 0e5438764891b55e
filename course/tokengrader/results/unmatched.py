"""What to tell an instructor about work that matches nobody, or several people."""

from collections.abc import Iterable, Iterator

from tokengrader.lms.origin import Lms
from tokengrader.people import Person
from tokengrader.people.roster import ROSTER_FILE
from tokengrader.policy.rules import Term
from tokengrader.stores.hand_ins import HandIn


def possible_owners(term: Term, work: HandIn, among: Iterable[Person]) -> Iterator[Person]:
    """Yield those of `among` whose work this could be."""
    return (p for p in among if work in term.people.work_that_may_be(p, work.assignment))


def why_unmatched(term: Term, owner: Person, work: HandIn) -> str:
    """Return why this work matches no one student, and what to do about it."""
    if work.is_anonymous:
        return f"It is anonymous. {how_to_match(term, work)}"
    if owner.may_be:
        who = " or ".join(map(term.people.label, owner.may_be[:5]))
        return f"It may be the work of {who}. {how_to_match(term, work)}"
    return f"Not in the roster. {how_to_match(term, work)}"


def how_to_match(term: Term, work: HandIn) -> str:
    """Return what the instructor can do to show whose this work is."""
    if work.is_anonymous:
        return (
            f"Turn off anonymous grading in {work.lms.title()}, and then download and collect "
            "again."
        )
    if term.people.is_shared(work) and not term.people.group_of(work):
        return "If it is a group's work, collect again with `--groups FILE`."
    by_roster = (
        f"add a column Folders to {ROSTER_FILE}, and write the folder's name in its owner's row."
    )
    if work.lms is Lms.MOODLE:
        return f"Collect again with `--worksheet FILE`, or {by_roster}"
    return f"To match it, {by_roster}"
