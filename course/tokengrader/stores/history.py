"""Which answer each manual mark was given for, and the marks of earlier answers.

It lies in a table of ours in the gradebook, so that it changes in one transaction with the marks.
"""

import json
from dataclasses import asdict, dataclass, field
from typing import NamedTuple

from nbgrader import api
from sqlalchemy import Column, MetaData, String, Table, Text, inspect

from tokencourse.errors import CourseError
from tokengrader.stores.fingerprint import digest

FORMAT = 1
EXCERPT = 3000  # characters of an answer that are kept to show a marker
TABLE = Table(
    "tokengrader_history",
    MetaData(),
    Column("notebook_id", String(32), primary_key=True),  # of nbgrader's submitted notebook
    Column("content", Text),
)


class MarkedAnswer(NamedTuple):
    hash: str  # empty if the answer is not known
    maximum: float
    excerpt: str = ""

    @classmethod
    def of(cls, text: str, maximum: float, *, is_code: bool) -> "MarkedAnswer":
        """Changes to white space that do not change the meaning make no new answer."""
        lines = [line.rstrip() for line in text.splitlines() if line.strip()]
        return cls(digest(lines if is_code else text.split()), maximum, text[:EXCERPT])


class EarlierMark(NamedTuple):
    cell: str
    answer: MarkedAnswer
    score: float | None
    extra_credit: float | None
    comment: str | None

    @property
    def has_points(self) -> bool:
        return self.score is not None or bool(self.extra_credit)

    def __str__(self) -> str:
        score = [f"{self.score:g} of {self.answer.maximum:g}"] if self.score is not None else []
        extra = [f"{self.extra_credit:g} extra"] if self.extra_credit else []
        return " and ".join(score + extra) or "a comment"


@dataclass
class History:
    submission: str = ""  # the hash of what the Formgrader shows
    answers: dict[str, MarkedAnswer] = field(default_factory=dict)  # in it, by grade id
    earlier: list[EarlierMark] = field(default_factory=list)  # the oldest first
    waiting: list[str] = field(default_factory=list)  # cells whose mark was set aside
    displaced: str = ""  # the hash of the last other submission that had marks


def create_table(gradebook: api.Gradebook) -> None:
    TABLE.create(gradebook.engine, checkfirst=True)


def read_histories(gradebook: api.Gradebook, notebook_ids: list[str]) -> dict[str, History]:
    if not inspect(gradebook.engine).has_table(TABLE.name):
        return {}
    rows = gradebook.db.execute(TABLE.select().where(TABLE.c.notebook_id.in_(notebook_ids)))
    return {notebook_id: _parse(content) for notebook_id, content in rows}


def write_history(gradebook: api.Gradebook, notebook_id: str, history: History) -> None:
    """Add the history to the gradebook's open transaction."""
    content = json.dumps({"format": FORMAT, **asdict(history)})
    gradebook.db.execute(TABLE.delete().where(TABLE.c.notebook_id == notebook_id))
    gradebook.db.execute(TABLE.insert().values(notebook_id=notebook_id, content=content))


def _parse(text: str) -> History:
    content = json.loads(text)
    if content.pop("format") > FORMAT:
        raise CourseError("The gradebook was written by a newer tokengrader. Upgrade.")
    answers = {cell: MarkedAnswer(*answer) for cell, answer in content["answers"].items()}
    earlier = [
        EarlierMark(c, MarkedAnswer(*answer), *rest) for c, answer, *rest in content["earlier"]
    ]
    return History(**content | {"answers": answers, "earlier": earlier})
