"""Find the syntax in a statement that the grader's Python cannot read."""

import ast
import io
import re
import tokenize
import warnings
from collections.abc import Iterator, Sequence

FREE_F_STRINGS = (3, 12)  # PEP 701, which the parser's `feature_version` does not know
DEEPEST_FIELD = 2  # as in f"{x:{width}}"
# Before PEP 701, an f-string ended where any other string does.
_PLAIN_STRING = re.compile(
    r"""[a-zA-Z]+(?:('{3}|"{3})(?:\\.|(?!\1)[^\\])*\1|(['"])(?:\\.|(?!\2)[^\\\n])*\2)""", re.DOTALL
)


def newer_syntax(code: str, version: Sequence[int]) -> SyntaxError | None:
    """Return the error that this version would give for code that our own Python can parse."""
    with warnings.catch_warnings(action="ignore"):
        try:
            ast.parse(code, feature_version=(version[0], version[1]))
        except SyntaxError as error:
            return error
        if tuple(version) < FREE_F_STRINGS:
            for line, problem in _f_string_problems(code):
                return SyntaxError(problem, ("", line, 0, ""))
    return None


def _f_string_problems(code: str) -> Iterator[tuple[int, str]]:
    lines = io.StringIO(code).readlines()

    def offset(place: tuple[int, int]) -> int:
        return sum(map(len, lines[: place[0] - 1])) + place[1]

    strings: list[_FString] = []
    # Python's tokenize module can crash on a field such as {x=} that goes over a line's end.
    for token in tokenize.generate_tokens(io.StringIO(code.replace("=", "+")).readline):
        kind, line = tokenize.tok_name[token.type], token.start[0]
        if kind == "FSTRING_START":
            strings.append(_FString(offset(token.start)))
        elif kind == "FSTRING_END":
            if not _PLAIN_STRING.fullmatch(code[strings.pop().start : offset(token.end)]):
                yield line, "an f-string has its own kind of quote, or a line break, inside { }"
        elif kind == "COMMENT" and strings:
            yield line, "an f-string has a comment inside { }"
        elif kind == "OP" and strings:
            problem = strings[-1].read(token.string, code, offset(token.start))
            if problem:
                yield line, problem


class _FString:
    """Follows the brackets of one f-string, to tell its expressions from its text."""

    def __init__(self, start: int) -> None:
        self.start = start
        self._fields = 0  # that are open: one can stand in another's format
        self._brackets = 0  # that are open in the current expression
        self._expression: int | None = None  # where it began

    def read(self, operator: str, code: str, at: int) -> str:
        """Take the operator at this place in the code. Returns the problem that it ends, if any."""
        if self._expression is None:
            if operator == "{":
                self._fields += 1
                self._expression = at
            elif operator == "}":
                self._fields -= 1
            return "an f-string has { } three deep" if self._fields > DEEPEST_FIELD else ""
        if operator in ("(", "[", "{"):
            self._brackets += 1
        elif self._brackets:
            self._brackets -= operator in (")", "]", "}")
        elif operator in (":", "}"):
            expression, self._expression = code[self._expression : at], None
            self._fields -= operator == "}"
            if "\\" in expression:
                return "an f-string has a backslash inside { }"
            if re.search(r"![rsa]\s+\Z", expression):
                return "an f-string has a space after !r, !s or !a"
        return ""
