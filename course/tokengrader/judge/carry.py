"""Carry marks past an earlier mistake: test an exercise again, with right versions of its callees.

The second try is sealed. It runs in a new worker, after every output, flag and verdict of the first
is fixed, and only pass or fail comes back. That worker gets the master's solutions of the callees
and of what they need, and never that of the exercise under test.
"""

from collections.abc import Mapping
from contextlib import ExitStack, closing
from dataclasses import replace

from nbformat import NotebookNode
from traitlets.config import Config

from tokencourse.checks.outcome import Outcome
from tokengrader.errors import GraderFault
from tokengrader.exercises.verdict import Verdict
from tokengrader.judge.marking import CellScore, Marker, carried_note
from tokengrader.judge.running import ANYTHING, Runner
from tokengrader.judge.session import Session
from tokengrader.notebooks import names
from tokengrader.notebooks.master import Master, Role, exercise_of, grade_id, role_of
from tokengrader.notebooks.rebuild import NOT_RUN_BY_STUDENT, code_in_running_order
from tokengrader.notebooks.statements import Statement, parse_cell


def carries_marks(config: Config) -> bool:
    """Tell whether `c.Judge.carry_marks` is on.

    It is off by default, so that an older course keeps its scores.
    """
    return config.get("Judge", {}).get("carry_marks") is True


class Carrier:
    """Gives a second try to each failing exercise that calls another faulty one."""

    def __init__(
        self,
        master: Master,
        notebook: NotebookNode,
        marks: Mapping[str, CellScore],
        reached: Mapping[str, set[str]],
        loosely_typed: set[str],
    ) -> None:
        """`reached` holds the names that each of the student's exercises leads to.

        `loosely_typed` are exercises that pass, but return a type that can break a caller.
        """
        self._master, self._notebook, self._reached = master, notebook, reached
        self._marks, self._loosely_typed = dict(marks), loosely_typed
        tested = {exercise_of(name) for name in marks}
        self._exercises = [name for name in master.functions if name in tested]
        self._solutions = _Solutions(master)
        self._at_fault = {name for name in self._exercises if self._has_lost_points(name)}

    def carry(self, session: Session) -> dict[str, CellScore]:
        """Return the marks, each exercise's from the better of its tries. This ends `session`."""
        failing = [name for name in self._exercises if name in self._at_fault]
        needed = set(failing).union(*(self._reached[name] for name in failing))
        with ExitStack() as sessions:
            current: list[str] = []
            for exercise in failing:
                if not (callees := self._callees_to_replace(exercise)):
                    continue
                if callees != current:  # a worker that has held other solutions will not do
                    session, current = sessions.enter_context(closing(session.successor())), callees
                    self._prepare(session, callees, needed)
                self._test_again(exercise, session, callees)
        return self._marks

    def _cells_of(self, exercise: str) -> list[CellScore]:
        return [mark for name, mark in self._marks.items() if exercise_of(name) == exercise]

    def _has_lost_points(self, exercise: str) -> bool:
        return any(mark.earned < mark.points for mark in self._cells_of(exercise))

    def _callees_to_replace(self, exercise: str) -> list[str]:
        suspects = (self._at_fault | self._loosely_typed) & self._reached[exercise] - {exercise}
        return [c for c in self._exercises if c in suspects and self._may_stand_in(c, exercise)]

    def _may_stand_in(self, callee: str, exercise: str) -> bool:
        """Nobody earns an exercise by handing it on to a later one, or to each other in a ring."""
        if exercise in self._solutions.needed_by([callee]):
            return False
        if self._exercises.index(callee) < self._exercises.index(exercise):
            return True
        hidden = [mark for mark in self._cells_of(callee) if mark.verdict]
        return any(mark.earned for mark in hidden) and exercise not in self._reached[callee]

    def _prepare(self, session: Session, callees: list[str], needed: set[str]) -> None:
        """Run the student's code again, without the experiments that the tests do not need."""
        session.use_stand_ins(self._solutions.source_of(callees), callees)
        runner = Runner(self._master, session)
        given = {cell.source for cell in self._master.released.cells}
        for cell in code_in_running_order(self._notebook):
            role, was_run = role_of(cell), NOT_RUN_BY_STUDENT not in cell.metadata
            if role is not Role.SOLUTION and not (role is Role.OTHER and was_run):
                continue
            is_given = role is Role.OTHER and cell.source in given
            statements = parse_cell(cell.source).statements
            if kept := [s for s in statements if self._is_needed(s, needed, is_given)]:
                runner.run_own(cell.source, kept)
        runner.retry()

    def _is_needed(self, statement: Statement, needed: set[str], is_given: bool) -> bool:
        if names.changes(statement) & (needed | {ANYTHING}):
            return True
        if is_given or not statement.node:
            return False
        is_definition = isinstance(statement.node, names.DEFINITIONS + names.IMPORTS)
        return is_definition or names.used_by(statement.node).isdisjoint(self._exercises)

    def _test_again(self, exercise: str, session: Session, callees: list[str]) -> None:
        first = self._cells_of(exercise)
        second = self._sealed_scores(exercise, session)
        if sum(mark.earned for mark in second) <= sum(mark.earned for mark in first):
            return
        for mark in second:
            self._marks[mark.grade_id] = _as_carried(mark, " and ".join(callees))
        if not self._has_lost_points(exercise):
            self._at_fault.remove(exercise)

    def _sealed_scores(self, exercise: str, session: Session) -> list[CellScore]:
        def call(name: str, arguments: bytes, cpu_seconds: float | None, *keywords: str) -> Outcome:
            seconds = session.limits.call_seconds
            outcome = session.call(name, arguments, seconds, cpu_seconds, keywords)
            return outcome or Outcome(problem="is not defined")

        marker = Marker(self._master, call)
        cells = [c for c in self._master.cells(Role.TEST) if exercise_of(grade_id(c)) == exercise]
        try:
            return [marker.mark(cell) for cell in cells]
        except GraderFault:  # whose message could quote what the student's code returned
            raise GraderFault(
                f"A test of {exercise} broke in its second try, with right versions of the "
                "functions that it calls. Check that test, and run `tokencourse doctor`."
            ) from None


def _as_carried(mark: CellScore, callees: str) -> CellScore:
    """Keep the points, and which groups passed. Any other text could hold a solution."""
    carried = CellScore(mark.grade_id, mark.earned, mark.points, carried_past=callees)
    if not (verdict := mark.verdict):
        return carried
    notes = [carried_note(callees, mark.earned == mark.points)]
    groups = {name: result.replace("not run", "failed") for name, result in verdict.groups.items()}
    sealed = Verdict(verdict.exercise, mark.earned, mark.points, groups)
    return replace(carried, verdict=replace(sealed, mend_first=callees, notes=notes))


class _Solutions:
    """The master's own code, statement by statement."""

    def __init__(self, master: Master) -> None:
        cells = master.cells(Role.SOLUTION, Role.OTHER)
        sources = [cell.source for cell in cells if cell.cell_type == "code"]
        self._dependencies = names.Dependencies(sources)
        self._statements = [s for source in sources for s in parse_cell(source).statements]

    def needed_by(self, functions: list[str]) -> set[str]:
        return set(functions).union(*map(self._dependencies.reached_from, functions))

    def source_of(self, functions: list[str]) -> str:
        needed = self.needed_by(functions) | {ANYTHING}
        return "\n".join(s.text for s in self._statements if names.changes(s) & needed)
