"""Try a mutant on the hidden tests, or as a student would at the cell. Needs `fork`."""

import os
import resource
import signal
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import redirect_stdout
from io import StringIO
from pathlib import Path
from typing import Any
from unittest.mock import patch

from mutants import Mutant

from tokencourse.checks import Case
from tokencourse.checks.compare import Tolerance
from tokencourse.checks.outcome import Function
from tokencourse.checks.practice_file import Practice
from tokengrader.exercises import Exercise

Namespace = dict[str, Any]
MOST_MEMORY = 3 << 30
# A mutant is taken to be endless after this long, plus so many times the solution's time.
GRACE_SECONDS, SLOWDOWN = 0.5, 5


class Trial:
    """A test of the function called `name`, which the solution in `namespace` must pass."""

    def __init__(self, name: str, test: Callable[[Namespace], bool], namespace: Namespace) -> None:
        self.test, self.namespace = test, namespace
        started = time.process_time()
        if not test(namespace):
            sys.exit(f"The solution of {name} fails its own tests. Fix that first.")
        self.seconds = GRACE_SECONDS + SLOWDOWN * (time.process_time() - started)

    def is_passed_by(self, mutant: Mutant) -> bool:
        """Try the mutant in a child process, since it may loop or fill the memory."""
        child = os.fork()
        if child == 0:
            try:
                sys.stdout = sys.stderr = Path(os.devnull).open("w")  # noqa: SIM115
                resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
                signal.setitimer(signal.ITIMER_VIRTUAL, self.seconds)
                exec(mutant.source, self.namespace)
                os._exit(0 if self.test(self.namespace) else 1)
            finally:
                os._exit(1)
        return os.waitpid(child, 0)[1] == 0


def hidden_trial(exercise: Exercise, namespace: Namespace) -> Trial:
    cases = [case for group in exercise.cases().values() for case in group]

    def test(names: Namespace) -> bool:
        return _passes(names[exercise.name], cases, exercise.tolerance)

    return Trial(exercise.name, test, namespace)


def cell_trial(name: str, examples: str, practice: Practice, namespace: Namespace) -> Trial:
    """`examples` is the source of the cell that calls `check`."""

    def test(names: Namespace) -> bool:
        # As under nbgrader, `check` then tries the examples and does not search for advice.
        with patch.dict(os.environ, NBGRADER_EXECUTION="autograde"), redirect_stdout(StringIO()):
            exec(examples, dict(names))  # a copy, or its variables could stand in for dropped ones
        return _passes(names[name], practice.cases, practice.tolerance)

    return Trial(name, test, namespace)


def _passes(function: Function, cases: Iterable[Case], tolerance: Tolerance) -> bool:
    return all(case.passed_by(case.run(function), tolerance) for case in cases)
