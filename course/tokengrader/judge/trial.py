"""Judge one rebuilt notebook: its code runs in the worker, and its tests here."""

from contextlib import closing
from dataclasses import dataclass, replace

from nbformat import NotebookNode

from tokencourse.checks.explain import is_unsolved, printable
from tokencourse.checks.outcome import Outcome, Raised
from tokencourse.checks.results import Results
from tokengrader.judge.advice import Adviser
from tokengrader.judge.carry import Carrier
from tokengrader.judge.marking import CellScore, Marker
from tokengrader.judge.process import Confinement
from tokengrader.judge.running import ANYTHING, SHORT_SECONDS, Failure, Runner, undefined_name
from tokengrader.judge.session import Session
from tokengrader.notebooks import names
from tokengrader.notebooks.flags import Flag
from tokengrader.notebooks.master import Master, Role, exercise_of, grade_id, role_of
from tokengrader.notebooks.rebuild import NOT_RUN_BY_STUDENT, code_in_running_order
from tokengrader.notebooks.statements import parse_cell
from tokengrader.notebooks.surroundings import Surroundings

TINY_CALL_BYTES = 2000  # such a call is not waited for in full, if it reaches a stopped function


@dataclass(frozen=True)
class Judgement:
    """The score of each test cell of one notebook, and the flags for the instructor."""

    marks: list[CellScore]
    flags: list[Flag]


def judge(
    notebook: NotebookNode,
    master: Master,
    confinement: Confinement,
    surroundings: Surroundings | None = None,
    *,
    carry_marks: bool = False,
) -> Judgement:
    """Run and mark `notebook`, which must come from `rebuild`, and fill in its outputs."""
    setup = [cell.source for cell in master.cells(Role.SETUP)]
    surroundings = surroundings or Surroundings()
    with closing(Session(setup, confinement, surroundings.files)) as session:
        return _Trial(master, session, surroundings).run(notebook, carry_marks)


class _Trial:
    def __init__(self, master: Master, session: Session, surroundings: Surroundings) -> None:
        self.master, self.session, self.surroundings = master, session, surroundings
        self.marker, self.runner = Marker(master, self.call), Runner(master, session)
        for path, source in surroundings.modules.items():
            self.runner.code.add_module(path, source)
        self.tests = {grade_id(cell): cell for cell in master.cells(Role.TEST)}
        self.given = {grade_id(cell) or cell.source: cell.source for cell in master.released.cells}
        self.marks: dict[str, CellScore] = {}
        self.results: dict[str, Results] = {}  # behind the marks that have a verdict
        self.reached: dict[str, set[str]] = {}  # by each exercise, in the try that counts
        self.tested_after: dict[str, int] = {}  # that many statements
        self.errors: dict[str, Failure | Raised] = {}  # the first that each function ran into
        self.own_code = list(surroundings.modules.values())

    def run(self, notebook: NotebookNode, carry_marks: bool) -> Judgement:
        for cell in code_in_running_order(notebook):
            self.run_cell(cell)
        if self.failing():
            self.runner.retry()
        for exercise in self.failing():
            self.test_again(exercise)
        marks = {name: self.with_causes(self.marks[name]) for name in self.tests}
        flags = self.flags()
        # This try's points and the flags are now fixed, whatever the student's code does next.
        adviser = Adviser(self.session, self.master.functions, self.results, self.reached)
        marks = {name: adviser.with_advice(mark) for name, mark in marks.items()}
        if carry_marks and self.failing():
            loose = {results.name for results in self.results.values() if results.loose_type}
            marks = Carrier(self.master, notebook, marks, self.reached, loose).carry(self.session)
        for cell in notebook.cells:
            if role_of(cell) is Role.TEST:
                cell.outputs = marks[grade_id(cell)].outputs()
        return Judgement(list(marks.values()), flags)

    def run_cell(self, cell: NotebookNode) -> None:
        role, was_run = role_of(cell), NOT_RUN_BY_STUDENT not in cell.metadata
        if role is Role.TEST:
            # Later cells may use the names that the visible part of a test sets.
            source = self.given[grade_id(cell)]
            if was_run and (setting := list(filter(names.binds, parse_cell(source).statements))):
                self.runner.run_given(source, setting)
            self.test(grade_id(cell))
        elif role is Role.SETUP:
            # It ran first. If the student has it further down, it may set their names again.
            if was_run and any(
                map(names.names_bound(cell.source).intersection, self.runner.changes)
            ):
                self.session.run(cell.source)
        elif role is Role.OTHER and cell.source in self.given:
            if was_run:
                cell.outputs = self.runner.run_given(
                    cell.source, parse_cell(cell.source).statements
                )
        elif was_run or role is Role.SOLUTION:
            self.own_code.append(cell.source)
            cell.outputs = self.runner.run_own(cell.source)

    def test(self, name: str) -> None:
        exercise = exercise_of(name)
        self.keep({name: self.marker.mark(self.tests[name])})
        self.reached[exercise] = self.runner.code.reached_from(exercise)
        self.tested_after.setdefault(exercise, len(self.runner.changes))

    def keep(self, marks: dict[str, CellScore]) -> None:
        self.marks |= marks
        self.results |= {n: found for n, found in self.marker.results.items() if n in marks}

    def failing(self) -> list[str]:
        """Return the exercises that have lost points, in the master's order."""
        short = (name for name in self.tests if self.marks[name].earned < self.marks[name].points)
        return list(dict.fromkeys(map(exercise_of, short)))

    def test_again(self, exercise: str) -> None:
        """What an answer needs may stand below its tests. The better try counts."""
        reached = self.runner.code.reached_from(exercise) | {exercise}
        changed = set[str]().union(*self.runner.changes[self.tested_after[exercise] :])
        is_redefined = bool(changed & reached) or (
            changed and exercise not in self.master.functions  # a test of the instructor's own
        )
        if not is_redefined and (ANYTHING not in changed or reached & self.runner.stopped):
            return
        own = [name for name in self.tests if exercise_of(name) == exercise]
        self.errors.pop(exercise, None)
        second = {name: self.marker.mark(self.tests[name]) for name in own}
        gain = sum(second[name].earned - self.marks[name].earned for name in own)
        if gain > 0 or (gain == 0 and is_redefined):
            self.keep(second)
            self.reached[exercise] = reached - {exercise}

    def call(
        self, name: str, arguments: bytes, cpu_seconds: float | None, *keywords: str
    ) -> Outcome:
        runner, seconds = self.runner, self.session.limits.call_seconds
        if len(arguments) < TINY_CALL_BYTES and runner.stopped_behind(name):
            seconds = min(seconds, SHORT_SECONDS)
        outcome = self.session.call(name, arguments, seconds, cpu_seconds, keywords)
        if outcome is None and name in self.master.variables:
            cause = self.undefined(name, name) or "its cell was deleted, or the variable renamed"
            return Outcome(problem=f"is not defined: {cause}")
        if outcome is None or (is_unsolved(outcome, name) and runner.first_error(name)):
            cause = self.undefined(name, name) or "its cell was deleted, or the function renamed"
            return Outcome(problem=f"was not called, since {name} is not defined: {cause}")
        if outcome.stopped:
            runner.stopped.add(name)
            if cpu_seconds is None:  # missing a test's own budget is no reason for a flag
                runner.stops.append(f"{name} {outcome.problem}")
        if outcome.raised:
            missing = undefined_name(outcome.raised)
            if cause := self.undefined(missing, name):
                return Outcome(problem=f"needs {missing}, which is not defined: {cause}")
            if self.surroundings.explain(outcome.raised) is not None:
                self.errors.setdefault(name, outcome.raised)
        return outcome

    def undefined(self, name: str, function: str) -> str:
        """Return the error that left a name undefined, in words, or nothing."""
        if failure := self.runner.first_error(name):
            self.errors.setdefault(function, failure)
        return str(failure or "")

    def first_error(self, exercise: str) -> Failure | Raised | None:
        used = self.reached[exercise] | {exercise}
        return self.errors.get(exercise) or self.runner.error_behind(used)

    def notes_on_surroundings(self, exercise: str) -> list[str] | None:
        """Return what to add to the first error, if the grader's machine may have cost points."""
        notes = self.surroundings.ignored_but_named("\n".join(self.own_code))
        match self.first_error(exercise):
            case Failure(error=error, statement=statement):
                note = self.surroundings.explain(error, statement.text)
            case Raised() as error:
                note = self.surroundings.explain(error)
            case _:
                note = None
        return None if note is None and not notes else list(filter(None, [note, *notes]))

    def with_causes(self, mark: CellScore) -> CellScore:
        """Add the error before a failing verdict, and the failing functions that it calls."""
        if not mark.verdict or mark.earned == mark.points:
            return mark
        exercise, lines = exercise_of(mark.grade_id), list(mark.verdict.failure)
        failure = self.first_error(exercise)
        if isinstance(failure, Failure) and not any("is not defined: " in line for line in lines):
            lines.append(f"Before the tests, a line that it needs failed: {failure}")
        lines += self.notes_on_surroundings(exercise) or []
        verdict = replace(mark.verdict, failure=lines)
        if first := " and ".join(self.first_at_fault(exercise)):
            verdict = replace(verdict, mend_first=first, mistake="", advice="", notes=[])
        return replace(mark, verdict=verdict)

    def first_at_fault(self, exercise: str) -> list[str]:
        """Return the failing exercises that it reaches, but not those that only inherit a fault."""
        failing = set(self.failing())
        callees = [name for name in self.failing() if name in self.reached[exercise] - {exercise}]
        return [name for name in callees if not failing & self.reached[name] - {name}]

    def flags(self) -> list[Flag]:
        flags = [Flag("stopped", printable(stop)) for stop in self.runner.stops[:1]]
        return flags + self.surroundings_flags()[:1] + self.library_flags()

    def surroundings_flags(self) -> list[Flag]:
        flags = []
        for exercise in self.failing():
            if (notes := self.notes_on_surroundings(exercise)) is not None:
                error = self.first_error(exercise) or ""
                if isinstance(error, Raised):
                    error = printable(f"{error.classes[0]}: {error.message}")
                detail = (
                    f"{exercise} lost points after {error}" if error else f"{exercise} lost points"
                )
                flags.append(Flag("surroundings", " ".join([detail.rstrip(".") + ".", *notes])))
        return flags

    def library_flags(self) -> list[Flag]:
        setup = self.master.cells(Role.SETUP)
        provided = set[str]().union(*(self.runner.code.reached_by(cell.source) for cell in setup))
        flags = []
        for verdict in (mark.verdict for mark in self.marks.values() if mark.verdict):
            reached = self.reached.get(verdict.exercise, set())
            used = names.tokenizer_libraries(reached) if verdict.from_scratch else []
            if used := used + names.course_code(reached - provided):
                flags.append(Flag("library-call", f"{verdict.exercise} uses {used[0]}"))
        return flags
