"""Check an optional helper that a student writes on the way to a hard exercise."""

import os
from collections.abc import Mapping
from typing import Any

from tokencourse.checks.cases import Case
from tokencourse.checks.compare import DEFAULT_TOLERANCE
from tokencourse.checks.explain import explain
from tokencourse.checks.guard import Guard, printing_at_most
from tokencourse.checks.visible import EXAMPLE_SECONDS, MOST_PRINTED, CheckFailed


def check_step(name: str, namespace: Mapping[str, Any], *examples: Case) -> None:
    """Print how the function called `name` does on the examples, if `namespace` has one.

    A step earns no points, so a missing or wrong one never stops the notebook. The function is
    found by name because a stub in the cell would replace a student's own helper of that name.
    """
    if "NBGRADER_EXECUTION" in os.environ:
        return  # a grader has no time to spend on it
    try:
        require_step(name, namespace, *examples)
    except CheckFailed as failure:
        print(failure)


def require_step(name: str, namespace: Mapping[str, Any], *examples: Case) -> None:
    """As `check_step`, but raise CheckFailed for a missing or wrong step. The site calls this."""
    function = namespace.get(name)
    if not callable(function):
        raise CheckFailed(f"{name}: not written yet. This step is optional.")
    for number, case in enumerate(examples, start=1):
        with printing_at_most(MOST_PRINTED):
            outcome = case.run(function, Guard(seconds=EXAMPLE_SECONDS))
        if not case.passed_by(outcome):
            heading = f"{name}: example {number} of {len(examples)} failed."
            lines = explain(name, case, outcome, DEFAULT_TOLERANCE)
            raise CheckFailed("\n  ".join([heading, *lines, f"Hint: {case.hint}"]))
    print(f"{name}: all {len(examples)} examples passed.")
