"""A manual mark counts while the answer that it was given for, and its maximum, stand.

When either changes, the mark moves to the history and the cell waits for a marker. If that answer
comes back, so does its mark.
"""

import textwrap
from contextlib import suppress

from nbformat import NotebookNode
from nbgrader import api, utils

from tokengrader.notebooks.master import grade_id
from tokengrader.notebooks.text import inert
from tokengrader.stores.history import (
    EarlierMark,
    History,
    MarkedAnswer,
    read_histories,
    write_history,
)

NO_RESPONSE = "No response."  # nbgrader's own comment on an untouched cell


class MarkSheet:
    """One submission's grades, comments and history. Nothing is stored before `save`."""

    def __init__(self, gradebook: api.Gradebook, submitted: api.SubmittedNotebook) -> None:
        self._gradebook, self._id = gradebook, submitted.id
        self.grades = {grade.name: grade for grade in submitted.grades}
        self.comments = {comment.name: comment for comment in submitted.comments}
        self.history = read_histories(gradebook.db, [self._id]).get(self._id, History())

    @property
    def has_marks(self) -> bool:
        """Has a person given any mark, extra credit or comment?"""
        marks = (self._mark(cell, MarkedAnswer("", 0)) for cell in self.grades | self.comments)
        return any(mark.has_points or mark.comment for mark in marks)

    def move_to(self, submission: str, answers: dict[str, MarkedAnswer]) -> None:
        """Make these the answers that the marks are for."""
        history = self.history
        history.waiting = [cell for cell in history.waiting if self._is_unreviewed(cell)]
        if self.has_marks and submission != history.submission:
            history.replaced_attempt = history.submission
        for cell, new in answers.items():
            old = history.answers.get(cell, new)
            # The same files hold the same answers, even if a later release reads them differently.
            is_same = submission == history.submission or old.hash == new.hash
            if not is_same or old.maximum != new.maximum:
                self._set_aside(cell, old)
                self._bring_back(cell, new)
        history.submission, history.answers = submission, answers

    def _set_aside(self, cell: str, answer: MarkedAnswer) -> None:
        mark = self._mark(cell, answer)
        if mark.has_points or mark.comment:
            self.history.earlier.append(mark)
            self._put(EarlierMark(cell, answer, None, None, None))
        if mark.has_points:
            self.history.waiting.append(cell)
            self.grades[cell].needs_manual_grade = True

    def enter_scores(self, notebook: NotebookNode) -> None:
        """Do what nbgrader's SaveAutoGrades does, but leave marks that stand as they are."""
        for cell in notebook.cells:
            if grade := self.grades.get(name := grade_id(cell)):
                grade.auto_score, _ = utils.determine_grade(cell)
                has_none = grade.auto_score is None and grade.manual_score is None
                grade.needs_manual_grade = has_none or name in self.history.waiting
            if comment := self.comments.get(name):
                is_untouched = cell.metadata.nbgrader["checksum"] == utils.compute_checksum(cell)
                comment.auto_comment = NO_RESPONSE if is_untouched else None

    def save(self) -> None:
        """Store the marks and their history, in one transaction."""
        write_history(self._gradebook.db, self._id, self.history)
        self._gradebook.db.commit()

    def _is_unreviewed(self, cell: str) -> bool:
        """Only a score ends the wait. nbgrader clears its own flag for any renamed notebook."""
        return cell in self.grades and self.grades[cell].manual_score is None

    def _bring_back(self, cell: str, answer: MarkedAnswer) -> None:
        for mark in reversed(self.history.earlier):
            if (mark.cell, mark.answer[:2]) == (cell, answer[:2]):
                self.history.earlier.remove(mark)
                self._put(mark)
                if mark.has_points:
                    self.history.waiting = [name for name in self.history.waiting if name != cell]
                return

    def _mark(self, cell: str, answer: MarkedAnswer) -> EarlierMark:
        grade, comment = self.grades.get(cell), self.comments.get(cell)
        score, extra = (grade.manual_score, grade.extra_credit) if grade else (None, None)
        return EarlierMark(cell, answer, score, extra, comment.manual_comment if comment else None)

    def _put(self, mark: EarlierMark) -> None:
        if grade := self.grades.get(mark.cell):
            grade.manual_score, grade.extra_credit = mark.score, mark.extra_credit
        if comment := self.comments.get(mark.cell):
            comment.manual_comment = mark.comment


def withdraw_scores(db_url: str, assignment: str, student: str) -> None:
    """Remove the autograder's scores after a failed regrade. What people marked stays."""
    with api.Gradebook(db_url) as gradebook, suppress(api.MissingEntry):
        for notebook in gradebook.find_submission(assignment, student).notebooks:
            for grade in notebook.grades:
                grade.auto_score = None
        gradebook.db.commit()


def show_earlier_marks(notebook: NotebookNode, history: History) -> None:
    """Put a note for the marker above each cell that has had marks for other answers."""
    cells: list[NotebookNode] = []
    for cell in notebook.cells:
        marks = [mark for mark in history.earlier if mark.cell == grade_id(cell)]
        if notes := [_note(mark, history.answers[mark.cell]) for mark in reversed(marks)]:
            text = textwrap.indent("\n\n".join(notes), "> ", lambda _: True)
            note = {"cell_type": "markdown", "id": f"earlier-mark-{len(cells)}", "metadata": {}}
            cells.append(NotebookNode(note, source=text))
        cells.append(cell)
    notebook.cells = cells


def _note(mark: EarlierMark, now: MarkedAnswer) -> str:
    is_same = mark.answer.hash == now.hash
    given_for = "this answer, before its maximum changed" if is_same else "an earlier answer"
    parts = [f"**No longer counts: {mark}, given for {given_for}.**"]
    if mark.comment:
        parts += ["The comment was:", textwrap.indent(inert(mark.comment), "    ")]
    if mark.answer.excerpt and not is_same:
        parts += ["The answer was:", textwrap.indent(inert(mark.answer.excerpt), "    ")]
    return "\n\n".join(parts)
