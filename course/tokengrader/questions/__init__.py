"""Generated questions. A question is a module with a `KIND`, and a `draw(random)` that returns a
`Draw`. These are the names that such a module needs."""

from tokengrader.questions.draws import Draw, Kind, Slip, Wrong, require, wrong_answers
from tokengrader.questions.forms import comparing, debugging
from tokengrader.questions.notation import code, decimal, numbers, table, tokens, whole

__all__ = [
    "Draw",
    "Kind",
    "Slip",
    "Wrong",
    "code",
    "comparing",
    "debugging",
    "decimal",
    "numbers",
    "require",
    "table",
    "tokens",
    "whole",
    "wrong_answers",
]
