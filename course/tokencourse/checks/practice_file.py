"""practice.json, both ways. docs/practice-file.md describes the format."""

import builtins
import json
import zlib
from dataclasses import dataclass, field
from typing import Any

from tokencourse.checks import wire
from tokencourse.checks.cases import Case
from tokencourse.checks.compare import Tolerance, same
from tokencourse.checks.outcome import Outcome, Raised
from tokencourse.checks.practice_accepts import AnyOf, SetOf
from tokencourse.checks.practice_working import Working, look_up

FILE_NAME = "practice.json"
FORMAT = 2
OLDEST_FORMAT = 1
LONGEST_PERIOD = 128
ONE_OF_MANY = "one of the many right answers"


@dataclass(frozen=True)
class Mistake:
    """A known mistake as the file holds it: not its code, but what it does on the failing cases."""

    name: str
    advice: str
    failures: dict[Case, Outcome]

    def outcome(self, case: Case) -> Outcome:
        """Return what this mistake does on a practice case."""
        if case in self.failures:
            return self.failures[case]
        return _raising([case.raises.__name__]) if case.raises else Outcome(case.expected)


@dataclass(frozen=True)
class Practice:
    """All that practice.json holds for one exercise."""

    cases: list[Case]
    mistakes: list[Mistake]
    tolerance: Tolerance
    examples: list[int]  # a `checksum` of each, since two chapters can use one name
    tokenizer: str = ""
    long_inputs: bool = False
    workings: dict[int, Working] = field(default_factory=dict)  # by a case's `checksum`

    def working(self, case: Case, outcome: Outcome) -> list[str]:
        """Return the working for a wrong answer to a practice case or an example, if it has any."""
        if case.raises or outcome.raised or outcome.problem:
            return []
        if case.is_right(outcome.value, self.tolerance):
            return []
        if isinstance(case.accepts, SetOf):
            return [case.accepts.fault(outcome.value)]
        working = self.workings.get(checksum(case), {})
        return look_up(working, outcome.value, case.expected, self.tolerance)


def checksum(case: Case) -> int:
    """Return a number that identifies a case by its arguments, on any machine."""
    return zlib.crc32(repr(_sorted_sets(_tree(case.args))).encode())


def stored_size(case: Case) -> int:
    """Return the bytes that a case takes in the file. Raise ValueError if it cannot be stored."""
    if not isinstance(case.accepts, AnyOf | SetOf | None) or case.cpu_seconds:
        raise ValueError("only code can judge this case")
    if case.raises and getattr(builtins, case.raises.__name__, None) is not case.raises:
        raise ValueError("the error is not a built-in one")
    return len(_json(_stored_case(case, Tolerance())).encode())


def dumps(exercises: dict[str, Practice]) -> bytes:
    """Return the file, with one line for each case, so that a change is easy to review."""

    def listed(items: list[Any]) -> str:
        return "[\n" + ",\n".join(map(_json, items)) + "]"

    entries = []
    for name, practice in exercises.items():
        cases = [_stored_case(case, practice.tolerance) for case in practice.cases]
        mistakes = [_stored_mistake(mistake, practice) for mistake in practice.mistakes]
        fields = ("tolerance", "examples", "tokenizer", "long_inputs")
        head = json.dumps({name: getattr(practice, name) for name in fields})[:-1]
        lists = f'"cases": {listed(cases)},\n"mistakes": {listed(mistakes)}'
        if practice.workings:
            lines, working = _stored_working(practice.workings)
            lists += f',\n"lines": {listed(lines)},\n"working": {listed(working)}'
        entries.append(f"{json.dumps(name)}: {head},\n{lists}}}")
    body = ",\n".join(entries)
    return f'{{"format": {FORMAT}, "exercises": {{\n{body}\n}}}}\n'.encode("utf-8", "replace")


def entries(content: bytes) -> dict[str, Any]:
    """Return each exercise's entry, for `load`."""
    file = json.loads(content)
    if file["format"] not in range(OLDEST_FORMAT, FORMAT + 1):
        raise ValueError(
            f"it has format {file['format']}, and this tokencourse reads "
            f"{OLDEST_FORMAT} to {FORMAT}"
        )
    return dict(file["exercises"])


def load(entry: dict[str, Any]) -> Practice:
    """Build an exercise's `Practice` from one of the file's `entries`."""
    cases = list(map(_case, entry["cases"]))
    mistakes = [
        Mistake(m["name"], m["advice"], {cases[int(n)]: _outcome(o) for n, o in m["fails"].items()})
        for m in entry["mistakes"]
    ]
    workings = {
        key: {place: [entry["lines"][n] for n in numbers] for place, numbers in working.items()}
        for key, working in entry.get("working", [])
    }
    return Practice(
        cases,
        mistakes,
        Tolerance(*entry["tolerance"]),
        entry["examples"],
        entry["tokenizer"],
        entry["long_inputs"],
        workings,
    )


def _stored_case(case: Case, tolerance: Tolerance) -> dict[str, Any]:
    stored: dict[str, Any] = {"args": [_stored_argument(argument) for argument in case.args]}
    if case.raises:
        return stored | {"raises": case.raises.__name__}
    if isinstance(case.accepts, AnyOf):
        stored["any_of"] = _stored(_rounded(case.accepts.answers, tolerance))
    if isinstance(case.accepts, SetOf):
        stored |= {"optional": _stored(case.accepts.optional), "size": case.accepts.size}
    return stored | {"returns": _stored(_rounded(case.expected, tolerance))}


def _case(stored: dict[str, Any]) -> Case:
    args = tuple(map(_value, stored["args"]))
    if "raises" in stored:
        return Case(args, raises=getattr(builtins, stored["raises"]))
    returns = _value(stored["returns"])
    if "any_of" in stored:
        return Case(args, returns, oracle=ONE_OF_MANY, accepts=AnyOf(_value(stored["any_of"])))
    if "optional" in stored:
        optional = _value(stored["optional"])
        accepts = SetOf(frozenset(returns - optional), optional, stored["size"])
        return Case(args, returns, oracle=ONE_OF_MANY, accepts=accepts)
    return Case(args, returns)


def _stored_argument(value: Any) -> Any:
    """A long table whose rows repeat is stored as one period of them."""
    if wire.is_instance(value, "numpy", "ndarray") and value.ndim and len(value) > 1000:
        for period in range(1, LONGEST_PERIOD):
            if (value[period:] == value[:-period]).all():
                return {"repeat": _stored(value[:period]), "rows": len(value)}
    return _stored(value)


def _stored_mistake(mistake: Mistake, practice: Practice) -> dict[str, Any]:
    fails: dict[int, dict[str, Any]] = {}
    for number, case in enumerate(practice.cases):
        if outcome := mistake.failures.get(case):
            if outcome.raised:
                fails[number] = {"raises": outcome.raised.classes[0]}
            elif outcome.problem:
                fails[number] = {"problem": outcome.problem}
            else:
                value = outcome.value
                if isinstance(value, dict):  # it may have been filled in the order of a set
                    value = dict(sorted(value.items(), key=lambda item: repr(item[0])))
                fails[number] = {"returns": _stored(_rounded(value, practice.tolerance))}
                fails[number] |= {"mutated": True} if outcome.mutated else {}
    return {"name": mistake.name, "advice": mistake.advice, "fails": fails}


def _stored_working(workings: dict[int, Working]) -> tuple[list[str], list[Any]]:
    """Many places share a line, so each is stored once, and the places hold its number."""
    numbers: dict[str, int] = {}

    def numbered(lines: list[str]) -> list[int]:
        return [numbers.setdefault(line, len(numbers)) for line in lines]

    stored = [
        [key, {place: numbered(lines) for place, lines in working.items()}]
        for key, working in workings.items()
    ]
    return list(numbers), stored


def _outcome(stored: dict[str, Any]) -> Outcome:
    if "raises" in stored:
        return _raising([stored["raises"]])
    if "problem" in stored:
        return Outcome(problem=stored["problem"])
    return Outcome(_value(stored["returns"]), mutated=stored.get("mutated", False))


def _raising(classes: list[str]) -> Outcome:
    return Outcome(raised=Raised(tuple(classes), "", "", ""))


def _value(stored: Any) -> Any:
    if isinstance(stored, str):
        return wire.decode(stored.encode())
    if isinstance(stored, list):
        return wire.decode(_json(stored).encode())
    rows = _value(stored["repeat"])
    return rows.take(range(min(stored["rows"], wire.MAX_ITEMS)), axis=0, mode="wrap")


def _stored(value: Any) -> Any:
    """A container is stored as it is encoded. A string of that would need many backslashes."""
    tree = _sorted_sets(_tree(value))
    text = _json(tree)
    is_strict_json = "NaN" not in text and "Infinity" not in text
    return tree if isinstance(tree, list) and is_strict_json else text


def _json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"))


def _tree(value: Any) -> Any:
    return json.loads(wire.encode(value).decode("utf-8", "surrogatepass"))


def _sorted_sets(tree: Any) -> Any:
    if not isinstance(tree, list):
        return tree
    tag, *items = map(_sorted_sets, tree)
    return [tag, *(sorted(items, key=repr) if tag in ("set", "frozenset") else items)]


def _rounded(value: Any, tolerance: Tolerance) -> Any:
    """Drop the last digits of floats, which differ between machines, far inside the tolerance."""
    if isinstance(value, float):
        if abs(value) < tolerance.absolute / 1000:
            return 0.0
        short = float(f"{value:.8g}")
        slack = max(tolerance.absolute, tolerance.relative * abs(value)) / 100
        return short if abs(short - value) <= slack else value
    if wire.is_instance(value, "numpy", "ndarray") and value.dtype.kind == "f":
        array = value.astype(float)
        array.flat = _rounded(value.ravel().tolist(), tolerance)
        short = array.astype("float32")  # half the size
        is_close = same(short, array, Tolerance(*(limit / 100 for limit in tolerance)))
        return short if is_close else array
    if isinstance(value, dict):
        return {key: _rounded(item, tolerance) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return type(value)(_rounded(item, tolerance) for item in value)
    return value
