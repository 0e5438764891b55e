"""A thousand small terms, against totals that are worked out from how each term was drawn.

The oracle knows who is who and which attempt came last. The code under test sees only what an
instructor has: attempts as an LMS names them, a roster, lists and adjustments, all shuffled.
"""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from fractions import Fraction
from random import Random

import pytest

from support.terms import ASSIGNMENTS, NOW, Class, worksheet
from tokengrader.lms.downloads.attempt import Attempt, Upload
from tokengrader.lms.downloads.unpack import DownloadItem
from tokengrader.lms.origin import Lms, Origin
from tokengrader.people.folders import FolderNames
from tokengrader.stores.attempts import AttemptStore
from tokengrader.stores.hand_ins import hand_in_of

TERMS, PER_TEST = 1000, 100
MINUTES_A_DAY = 24 * 60
NAMES = ["same name", "same name", "other name", "third name"]


@dataclass(frozen=True)
class Student:
    number: int
    name: str

    @property
    def login(self):
        return f"s{self.number}"

    @property
    def address(self):
        return f"same@school{self.number}.example.edu"


@dataclass
class Work:
    owners: list[Student]
    group: str
    attempts: list[tuple[int | None, int]]  # a score and the minutes late, the last one last


@dataclass
class Drawn:
    students: list[Student]
    settings: dict
    due: dict[str, datetime]
    sources: dict[str, Lms] = field(default_factory=dict)
    works: dict[str, list[Work]] = field(default_factory=dict)
    lines: dict[tuple[Student, str], list[tuple[str, object]]] = field(default_factory=dict)


def draw(random):
    students = [Student(11 + n, random.choice(NAMES)) for n in range(random.randint(2, 5))]
    days = random.sample([-90, -60, -30, 30], len(ASSIGNMENTS))  # one may still be open
    due = {name: NOW + timedelta(days=day) for name, day in zip(ASSIGNMENTS, days, strict=True)}
    settings = {
        "due": {name: f"{time:%Y-%m-%d %H:%M} UTC" for name, time in due.items()},
        "late_percent": random.choice([0, 10, 25]),
        "grace_minutes": random.choice([0, 15]),
        "free_days": random.choice([0, 1, 3]),
        "weights": {name: random.choice([0, 1, 1, 3]) for name in ASSIGNMENTS},
    }
    term = Drawn(students, settings, due)
    for name in ASSIGNMENTS:
        term.sources[name] = random.choice([Lms.CANVAS, Lms.MOODLE, Lms.BLACKBOARD, Lms.PLAIN])
        term.works[name] = draw_works(random, students, term.sources[name])
        for student in students:
            term.lines[student, name] = draw_lines(random, due[name])
    return term


def draw_works(random, students, lms):
    rest, parties = random.sample(students, len(students)), []
    while rest:
        size = random.choice([1, 1, 2, 3]) if lms in (Lms.CANVAS, Lms.MOODLE) else 1
        parties.append(rest[:size])
        rest = rest[size:]
    works = []
    for number, owners in enumerate(parties):
        delays = sorted(random.sample([-600, -5, 10, 20, 1450, 3000, 9000], random.randint(1, 2)))
        attempts = [(random.choice([None, *range(0, 101, 5)]), delay) for delay in delays]
        if number == 0 or random.random() < 0.8:
            works.append(Work(owners, f"Team {'ABCDE'[number]}" if owners[1:] else "", attempts))
    return works


def draw_lines(random, due):
    options = {
        "extension": random.choice([1, 2, due + timedelta(minutes=1500)]),
        "days late": random.choice([0, 1, 2]),
        "excused": "",
        "score": random.choice([0, 55, 100]),
    }
    lines = [line for line in options.items() if random.random() < 0.15]
    return lines + [("points", n) for n in (-30, 2.5, 40) if random.random() < 0.08]


def expected_days(term, student, name):
    """Return the days late, or None if the LMS says only that it is late."""
    lines, work = dict(term.lines[student, name]), work_of(term, student, name)
    if "excused" in lines or not (work or "score" in lines):
        return 0
    if "days late" in lines:
        return lines["days late"]
    if not work:
        return 0
    minutes = work.attempts[-1][1]
    if term.sources[name] is Lms.CANVAS:
        return None if minutes > 0 else 0
    over = minutes - extra_minutes(term, student, name) - term.settings["grace_minutes"]
    return max(-(-over // MINUTES_A_DAY), 0)


def extra_minutes(term, student, name):
    value = dict(term.lines[student, name]).get("extension", 0)
    return 1500 if isinstance(value, datetime) else value * MINUTES_A_DAY


def work_of(term, student, name):
    return next((work for work in term.works[name] if student in work.owners), None)


def expected_cells(term, student):
    cells, free, is_free_known = {}, term.settings["free_days"], True
    for name in sorted(ASSIGNMENTS, key=term.due.get):
        lines, days = term.lines[student, name], expected_days(term, student, name)
        work, rate = work_of(term, student, name), term.settings["late_percent"]
        score = dict(lines).get("score", work.attempts[-1][0] if work else 0)
        deadline = term.due[name] + timedelta(minutes=extra_minutes(term, student, name))
        is_unsure = days is None or (days > 0 and free > 0 and not is_free_known)
        paid = max((days or 0) - free, 0)
        free, is_free_known = max(free - (days or 0), 0), is_free_known and days is not None
        if "excused" in dict(lines):
            cells[name] = "excused"
        elif not work and "score" not in dict(lines) and deadline > NOW:
            cells[name] = "not due"
        elif score is None or (rate and is_unsure):
            cells[name] = "not final"
        else:
            added = sum(value for kind, value in lines if kind == "points")
            total = min(max(max(score - rate * paid, 0) + added, 0), 100)
            cells[name] = total if work or total or "score" in dict(lines) else "missing"
    return cells


def expected_percent(term, cells):
    weights = term.settings["weights"]
    counted = [
        name for name in cells if weights[name] and cells[name] not in ("excused", "not due")
    ]
    if not counted or any(cells[name] == "not final" for name in counted):
        return None
    points = {name: 0 if cells[name] == "missing" else Fraction(cells[name]) for name in counted}
    return float(sum(weights[n] * points[n] for n in counted) / sum(weights[n] for n in counted))


def participant(student, name):
    return 100 * ASSIGNMENTS.index(name) + student.number


def origin_of(term, name, work, minutes):
    lms, first = term.sources[name], work.owners[0]
    time = f"{term.due[name] + timedelta(minutes=minutes):%Y-%m-%d %H:%M:%S} UTC"
    if lms is Lms.CANVAS:
        shown = (work.group or " ".join(first.name.split()[::-1])).lower().replace(" ", "")
        return Origin(lms, str(first.number), shown, minutes > 0, order=10_000 + minutes)
    if lms is Lms.MOODLE:  # a group's number is also some participant's
        return Origin(lms, str(participant(first, name)), work.group or first.name, modified=time)
    if lms is Lms.BLACKBOARD:
        return Origin(lms, first.login, first.name, time=time, order=10_000 + minutes)
    sender = [first.login, first.address][first.number % 2]
    return Origin(lms, sender, sender, time=time)


def collect(term, random, folder):
    """Store the attempts in any order, and return each hand-in with the score in its file."""
    submitted, scratch, scores = folder / "submitted", folder / "scratch", {}
    scratch.mkdir(parents=True)
    for name in random.sample(ASSIGNMENTS, len(ASSIGNMENTS)):
        attempts = [(work, *attempt) for work in term.works[name] for attempt in work.attempts]
        stores = {}
        for work, score, minutes in random.sample(attempts, len(attempts)):
            origin, file = origin_of(term, name, work, minutes), scratch / "work"
            file.write_text(f"{score} {minutes}")
            student = FolderNames(submitted, name, [origin]).folder_of(origin)
            upload = Upload("work.ipynb", DownloadItem(("work.ipynb",), ("",), file), "")
            stores[student] = AttemptStore(submitted, student, name)
            stores[student].add(Attempt(origin, [upload]), scratch)
            stores[student].settle()
        for store in stores.values():
            score = (store.current / "work.ipynb").read_text().split()[0]
            scores[hand_in_of(store, None)] = None if score == "None" else int(score)
    return scores


def class_list(term, name, students):
    rows = []
    for student in students:
        work = work_of(term, student, name)
        group, minutes = (work.group, work.attempts[-1][1]) if work else ("", 0)
        late = f" - {minutes // 60} hours {minutes % 60} mins late" if minutes > 0 else ""
        if term.sources[name] is Lms.CANVAS:
            rows.append(f"{student.number},{group}")
        else:
            details = f"{student.name},{student.address},Submitted{late},{group}"
            rows.append(f"{participant(student, name)},{details}")
    if term.sources[name] is Lms.CANVAS:
        return "\n".join(["canvas_user_id,group_name", *rows])
    return worksheet(*rows)


def computed(term, scores, random):
    def shuffled(items):
        return random.sample(list(items), len(items))

    people = [f"{s.name},{s.number},{s.login},{s.address}" for s in shuffled(term.students)]
    roster = "\n".join(["Student,ID,SIS Login ID,Email", *people])
    with_lists = [name for name in ASSIGNMENTS if term.sources[name] in (Lms.CANVAS, Lms.MOODLE)]
    lists = {name: class_list(term, name, shuffled(term.students)) for name in shuffled(with_lists)}
    lines = [
        f"{random.choice([s.login, s.address.upper(), s.number])},{name},{kind},{as_cell(value)},x"
        for (s, name), own in term.lines.items()
        for kind, value in own
    ]
    found = Class(
        dict(shuffled(scores.items())), roster, "\n".join(shuffled(lines)), lists, **term.settings
    )
    results = {int(result.person.lms_id): result for result in found.term_results()}
    assert sorted(results) == [student.number for student in term.students]
    return {
        student: ({n: c.value for n, c in result.cells.items()}, result.percent)
        for student in term.students
        if (result := results[student.number])
    }


def as_cell(value):
    return f"{value.astimezone(UTC):%Y-%m-%d %H:%M} UTC" if isinstance(value, datetime) else value


@pytest.mark.parametrize("first_seed", range(0, TERMS, PER_TEST))
def test_totals_agree_and_one_persons_lines_change_nobody_else(tmp_path, first_seed):
    for seed in range(first_seed, first_seed + PER_TEST):
        random = Random(seed)
        term = draw(random)
        scores = collect(term, random, tmp_path / str(seed))
        before = computed(term, scores, random)
        for student, (cells, percent) in before.items():
            assert cells == expected_cells(term, student), (seed, student)
            assert percent == pytest.approx(expected_percent(term, cells), abs=0.0051), seed

        changed = random.choice(term.students)
        for name in ASSIGNMENTS:
            term.lines[changed, name] = draw_lines(random, term.due[name])
        after = computed(term, scores, random)
        assert after.pop(changed)[0] == expected_cells(term, changed), seed
        assert after == {student: before[student] for student in after}, seed
