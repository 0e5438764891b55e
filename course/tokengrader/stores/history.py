"""Which answer each manual mark was given for, and the marks of earlier answers.

It lies in a table of ours in the gradebook, so that it changes in one transaction with the marks.
"""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from nbformat import NotebookNode
from sqlalchemy import Column, MetaData, String, Table, Text, inspect
from sqlalchemy.orm import Session

from tokencourse.errors import CourseError
from tokengrader.notebooks.answers import answer_texts
from tokengrader.notebooks.master import Master, grade_id, points_of
from tokengrader.stores.fingerprint import digest

FORMAT = 1
IDS_PER_QUERY = 500  # SQLite limits a query's parameters
EXCERPT = 3000  # characters of an answer that are kept to show a marker
TABLE = Table(
    "tokengrader_history",
    MetaData(),
    Column("notebook_id", String(32), primary_key=True),  # of nbgrader's submitted notebook
    Column("content", Text),
)


class MarkedAnswer(NamedTuple):
    """The answer that a mark is for: its hash, its maximum points, and the start of its text."""

    hash: str  # empty if the answer is not known
    maximum: float
    excerpt: str = ""

    @classmethod
    def of(cls, text: str, maximum: float, *, is_code: bool) -> "MarkedAnswer":
        """Hash an answer. White space that does not change the meaning makes no new answer."""
        lines = [line.rstrip() for line in text.splitlines() if line.strip()]
        return cls(digest(lines if is_code else text.split()), maximum, text[:EXCERPT])


class EarlierMark(NamedTuple):
    """A mark and comment that were set aside, with the answer that they were given for."""

    cell: str
    answer: MarkedAnswer
    score: float | None
    extra_credit: float | None
    comment: str | None

    @property
    def has_points(self) -> bool:
        return self.score is not None or bool(self.extra_credit)

    def __str__(self) -> str:
        parts = []
        if self.score is not None:
            parts.append(f"{self.score:g} of {self.answer.maximum:g}")
        if self.extra_credit:
            parts.append(f"{self.extra_credit:g} extra")
        return " and ".join(parts) or "a comment"


@dataclass
class History:
    """One submission's present answers, and the marks that were given for earlier ones."""

    submission: str = ""  # the hash of what the Formgrader shows
    answers: dict[str, MarkedAnswer] = field(default_factory=dict)  # in it, by grade id
    earlier: list[EarlierMark] = field(default_factory=list)  # the oldest first
    waiting: list[str] = field(default_factory=list)  # cells whose mark was set aside
    replaced_attempt: str = ""  # the hash of the last other submission that had marks


def answers_in(
    notebook: NotebookNode, master: Master, modules: Mapping[str, str] = {}
) -> dict[str, MarkedAnswer]:
    """Return the answer in each graded cell of a rebuilt notebook, by grade id."""
    texts = answer_texts(notebook, master, modules)
    return {
        name: MarkedAnswer.of(texts[name], points_of(cell), is_code=cell.cell_type == "code")
        for cell in notebook.cells
        if (name := grade_id(cell)) in texts
    }


def create_table(db: Session) -> None:
    """Add the history table to the gradebook, unless it is there."""
    TABLE.create(db.get_bind(), checkfirst=True)


def read_histories(
    db: Session, notebook_ids: list[str], with_text: bool = True
) -> dict[str, History]:
    """Return the history of each notebook that has one.

    The text of the present answers takes most of the memory. Without it, a history can be shown,
    but must not be written back.
    """
    histories: dict[str, History] = {}
    if not inspect(db.connection()).has_table(TABLE.name):
        return histories
    for start in range(0, len(notebook_ids), IDS_PER_QUERY):
        wanted = TABLE.c.notebook_id.in_(notebook_ids[start : start + IDS_PER_QUERY])
        rows = db.execute(TABLE.select().where(wanted))
        histories |= {id: _parse(text, with_text) for id, text in rows}
    return histories


def write_history(db: Session, notebook_id: str, history: History) -> None:
    """Add the history to the gradebook's open transaction."""
    content = {"format": FORMAT, **asdict(history)}
    content["displaced"] = content.pop("replaced_attempt")  # its name in the stored format
    db.execute(TABLE.delete().where(TABLE.c.notebook_id == notebook_id))
    db.execute(TABLE.insert().values(notebook_id=notebook_id, content=json.dumps(content)))


def _parse(text: str, with_text: bool) -> History:
    content = json.loads(text)
    if content["format"] > FORMAT:
        raise CourseError(
            "The gradebook was written by a newer tokengrader. Install the newer version."
        )
    answers = {cell: MarkedAnswer(*answer) for cell, answer in content["answers"].items()}
    if not with_text:
        answers = {cell: answer._replace(excerpt="") for cell, answer in answers.items()}
    earlier = [
        EarlierMark(cell, MarkedAnswer(*answer), *mark)
        for cell, answer, *mark in content["earlier"]
    ]
    return History(
        content["submission"], answers, earlier, content["waiting"], content["displaced"]
    )
