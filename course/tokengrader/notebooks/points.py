"""Write the points that will count into the text that students read.

Users' nbgrader_config.py files name `ShowPoints` by this module's path, so neither may move.
"""

import json
import re
from collections import defaultdict
from collections.abc import Mapping
from itertools import takewhile
from pathlib import Path
from typing import Any

from nbformat import NotebookNode
from nbgrader.preprocessors import NbGraderPreprocessor
from nbgrader.utils import is_grade, is_solution, is_task

from tokengrader.notebooks import released_text

# Markdown hides these, so a release that was made without this step still reads well.
POINTS, TOTAL = "<!-- points -->", "<!-- total points -->"
HIDDEN_TESTS_COMMENT = re.compile(r"\A(#.* run here)\.$", re.MULTILINE)
HEADING = re.compile(r"^#+ ", re.MULTILINE)
NUMBERS = ["no", "a", "two", "three", "four", "five", "six", "seven", "eight", "nine"]
RULE_NOTES = {"drop": ", not counted", "full": ", given to everybody"}
SHOWN_POINTS = re.compile(
    rf"\([\d.]+ points?({'|'.join(RULE_NOTES.values())})?\)"
    r"|There are [\d.]+ points: [\w. ]+?(functions?|answers?)\."
)
RULES_KEY = "exercise_policy"  # in a released notebook's metadata: the rules that its text shows

Rules = Mapping[str, str | float]  # by exercise: "drop", "full" or its new points


def exercise_of(cell_grade_id: str) -> str:
    """An exercise's two test cells are called NAME-visible and NAME-hidden."""
    return cell_grade_id.removesuffix("-visible").removesuffix("-hidden")


def without_points(text: str) -> str:
    """Return the text without the parts that change when the points do."""
    return SHOWN_POINTS.sub("", text).strip()


class ShowPoints(NbGraderPreprocessor):  # type: ignore[misc]
    """Shows the cells' points, as `c.Policy.exercises` changes them, and records the text.

    Must run before nbgrader takes the cells' checksums. Running it twice changes nothing.
    """

    def preprocess(self, nb: NotebookNode, resources: Any) -> tuple[NotebookNode, Any]:
        assignment = resources.get("nbgrader", {}).get("assignment")
        rules = self.config.get("Policy", {}).get("exercises", {}).get(assignment, {})
        _show_points(nb.cells, rules)
        if rules:
            nb.metadata[RULES_KEY] = dict(rules)
        if folder := resources.get("metadata", {}).get("path"):  # the Formgrader runs only this
            released_text.record(Path(folder).parent, [json.dumps(nb).encode()])
        return nb, resources


def _show_points(cells: list[NotebookNode], rules: Rules) -> None:
    plain, ruled = _Points(cells, {}), _Points(cells, rules)
    plain_total, ruled_total = plain.total(), ruled.total()
    for index, cell in enumerate(cells):
        # The master's points come first, since a master may have them written out already.
        if cell.cell_type == "markdown":
            section = [cell, *takewhile(_is_same_section, cells[index + 1 :])]
            text = cell.source.replace(POINTS, plain.of(section)).replace(TOTAL, plain_total)
            text = text.replace(plain.of(section), ruled.of(section))
            cell.source = text.replace(plain_total, ruled_total)
        elif is_grade(cell):
            text = HIDDEN_TESTS_COMMENT.sub(rf"\1 {plain.of([cell])}.", cell.source)
            cell.source = text.replace(f"here {plain.of([cell])}", f"here {ruled.of([cell])}", 1)


def _is_same_section(cell: NotebookNode) -> bool:
    if cell.cell_type != "markdown" or is_solution(cell):
        return True
    return not (POINTS in cell.source or HEADING.search(cell.source))


class _Points:
    """The points of a notebook's cells under some rules, in words."""

    def __init__(self, cells: list[NotebookNode], rules: Rules) -> None:
        self._cells = cells
        self._rules = {name: rule or "drop" for name, rule in rules.items()}
        self._in_master = defaultdict[str, float](float)
        for cell in cells:
            self._in_master[_exercise(cell)] += _cell_points(cell)

    def of(self, cells: list[NotebookNode]) -> str:
        """Return text such as `(5 points)`."""
        rules = {self._rule(cell) for cell in cells if _cell_points(cell)}
        note = RULE_NOTES.get(str(rules.pop()), "") if len(rules) == 1 else ""
        points = self._sum(cells)
        return f"({points:g} {_noun('point', points)}{note})"

    def total(self) -> str:
        cells = [cell for cell in self._cells if self._rule(cell) != "drop"]
        code = [cell for cell in cells if cell.cell_type == "code"]
        written = [cell for cell in cells if cell.cell_type != "code" and _cell_points(cell)]
        parts = []
        if self._sum(code):
            functions = sum(map(is_solution, code))
            parts.append(f"{self._sum(code):g} for {_counted(functions, 'function')}")
        if written:
            parts.append(f"{self._sum(written):g} for {_counted(len(written), 'written answer')}")
        listed = " and ".join(parts) or "nothing is graded"
        return f"There are {self._sum(cells):g} points: {listed}."

    def _rule(self, cell: NotebookNode) -> str | float | None:
        return self._rules.get(_exercise(cell))

    def _sum(self, cells: list[NotebookNode]) -> float:
        return round(sum(map(self._worth, cells)), 2)

    def _worth(self, cell: NotebookNode) -> float:
        points, rule = _cell_points(cell), self._rule(cell)
        if rule == "drop":
            return 0
        if points and isinstance(rule, int | float):
            return points * rule / self._in_master[_exercise(cell)]
        return points


def _exercise(cell: NotebookNode) -> str:
    return exercise_of(cell.metadata.get("nbgrader", {}).get("grade_id", ""))


def _cell_points(cell: NotebookNode) -> float:
    return float(cell.metadata.nbgrader.get("points", 0)) if is_grade(cell) or is_task(cell) else 0


def _counted(count: int, noun: str) -> str:
    return f"{NUMBERS[count] if count < len(NUMBERS) else count} {_noun(noun, count)}"


def _noun(singular: str, count: float) -> str:
    return singular if count == 1 else f"{singular}s"
