"""Who is in the course. One person may have a student id for each route that their work took."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from bs4.dammit import UnicodeDammit

from tokencourse.errors import CourseError
from tokengrader.lms.grades.canvas import file_spelling, user_id
from tokengrader.lms.names import folded
from tokengrader.lms.origin import Lms
from tokengrader.sheets.reading import ENCODINGS, Kind, read_sheet
from tokengrader.stores.attempts import AttemptStore
from tokengrader.stores.folder import Course

ROSTER_FILE = "roster.csv"
# Column titles, as `file_spelling` writes them.
_NAMES = ["student", "name", "fullname", "firstname", "lastname", "surname"]
_IDS = ["id", "sisloginid", "sisuserid", "login", "username", "idnumber", "studentid", "lmsid"]
_IDS += ["email", "emailaddress"]


@dataclass(eq=False)
class Person:
    name: str
    ids: set[str] = field(default_factory=set)  # folded ids, logins and addresses
    spellings: set[str] = field(default_factory=set)  # of the name
    students: list[str] = field(default_factory=list)
    routes: set[Lms] = field(default_factory=set)  # those on which the person's id is known

    def add(self, ids: Iterable[str | None], names: Iterable[str]) -> "Person":
        self.ids |= {folded(part) for id in ids if id for part in (id, id.partition("@")[0])}
        for words in (name.replace(",", " ").split() for name in names):
            # The family name may come first or last, and Canvas leaves out the spaces.
            turned = ("".join(words[at:] + words[:at]) for at in range(len(words)))
            self.spellings |= set(map(file_spelling, turned)) - {""}
        return self


def find(people: list[Person], ids: Iterable[str], name: str) -> list[Person]:
    """Return whoever has one of these ids or, failing that, this name."""
    wanted, spellings = set(map(folded, ids)), Person("").add([], [name]).spellings
    return [p for p in people if p.ids & wanted] or [p for p in people if p.spellings & spellings]


def read_people(course: Course, roster: Path | None = None) -> list[Person]:
    """Return the roster's people, and then everybody else that the course knows."""
    saved = course.root / ROSTER_FILE
    listed = _read_roster(roster or saved) if roster or saved.exists() else []
    if roster and not listed:
        raise CourseError(f"{roster} lists nobody. Name a list of students, or the LMS's export.")
    others = []
    # Those who are listed by id go first, so that a namesake cannot take their row.
    for one in sorted(_students(course), key=lambda s: not any(s.ids & p.ids for p in listed)):
        found = [p for p in listed if p.ids & one.ids] or [
            p for p in listed if p.spellings & one.spellings and not p.routes & one.routes
        ]
        if len(found) == 1:
            found[0].add(one.ids, one.spellings).students += one.students
            found[0].routes |= one.routes
        else:
            others.append(one)
    return listed + others


def _students(course: Course) -> list[Person]:
    people: dict[str, Person] = {}
    for assignment in course.assignments():
        for student in course.students(assignment):
            person = people.setdefault(student, Person(student, students=[student]))
            person.add([student], [student])
            store = AttemptStore(course.path("submitted", "."), student, assignment)
            for origin in (label.origin for label in store.labels().values()):
                if not origin.is_anonymous:  # and Moodle numbers people anew for each assignment
                    person.add([origin.id] * (origin.lms is not Lms.MOODLE), [origin.name])
                    person.name = origin.name or student
                    person.routes |= {origin.lms} - {Lms.PLAIN}
    with course.gradebook() as gradebook:
        for row in gradebook.students:
            name = " ".join(filter(None, [row.first_name, row.last_name]))
            ids = [id for id in (row.id, row.lms_user_id, row.email) if id]
            new = Person(row.id, students=[row.id])
            # An entry that an instructor made may be for somebody whom `collect` named otherwise.
            same = [] if row.id in people else find(list(people.values()), ids, name)
            person = same[0] if len(same) == 1 else people.setdefault(row.id, new)
            person.add(ids, [name]).name = name or person.name
    return [people[student] for student in sorted(people)]


def _read_roster(path: Path) -> list[Person]:
    if not path.is_file():
        raise CourseError(f"There is no file {path}. Name a list of students, or the LMS's export.")
    content, titles = path.read_bytes(), {*_NAMES, *_IDS}
    has_titles = Kind(
        lambda cells: any(re.sub("[ _-]", "", c.lower()) in titles for c in cells), ""
    )
    try:
        sheet = read_sheet(str(path), content, has_titles)
    except CourseError as error:
        if not str(error).endswith(" is not "):
            raise
        lines = (UnicodeDammit(content, ENCODINGS).unicode_markup or "").splitlines()
        names = dict.fromkeys(line.strip('\ufeff",; \t') for line in lines)
        return [Person(name).add([name], [name]) for name in names if name]
    header, people = list(map(file_spelling, sheet.header)), []
    is_canvas = {"student", "id"} <= set(header) and bool({"sisloginid", "section"} & set(header))
    for row in sheet.body:
        ids = [user_id(row[at]) for at, title in enumerate(header) if title in _IDS and row[at]]
        name = " ".join(row[at] for at, title in enumerate(header) if title in _NAMES).strip()
        if ids or (name and not is_canvas and folded(name) != "points possible"):
            person = Person(name or ids[0], routes={Lms.CANVAS} if is_canvas else set())
            people.append(person.add(ids or [name], [name]))
    return people
