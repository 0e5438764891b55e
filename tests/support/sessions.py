"""A student's session in a chosen sandbox."""

from contextlib import closing

import pytest

from tokencourse.checks import wire
from tokengrader.judge.limits import Limits
from tokengrader.judge.process import Confinement
from tokengrader.judge.session import Session

in_both = pytest.mark.parametrize("name", ["bubblewrap", "landlock"])


def session(course, sandboxed=True, **limits):
    return closing(Session([], Confinement(Limits(**limits), sandboxed, course)))


def call(student, name, *args):
    outcome = student.call(name, wire.encode(args), 10, None)
    assert not outcome.raised and not outcome.problem, outcome
    return outcome.value
