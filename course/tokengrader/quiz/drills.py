"""Write the lessons' drills: the course's questions under public seeds, as data for students.

python -m tokengrader.quiz.drills
"""

import json
from pathlib import Path

from tokencourse.drills import DATA
from tokencourse.files import write_atomically
from tokengrader.questions.question import Variant, questions_of
from tokengrader.quiz import markup
from tokengrader.stores.folder import Course

VARIANTS = 5


def drills_json(chapter: str) -> bytes:
    """Return the file of a chapter's drills: a few public variants of each question."""
    drills = [
        {
            "title": question.title,
            "variants": [_as_data(question.variant(f"drill/{n}")) for n in range(VARIANTS)],
        }
        for question in questions_of(chapter)
    ]
    return json.dumps(drills, indent=1, ensure_ascii=False).encode() + b"\n"


def _as_data(variant: Variant) -> dict[str, object]:
    return {
        "text": markup.bare_block(variant.text),
        "options": [
            [markup.line(option.text), markup.line(option.why or variant.draw.working)]
            for option in variant.options
        ],
        "key": variant.key,
    }


if __name__ == "__main__":
    for name in Course.open(Path.cwd()).assignments():
        write_atomically(DATA / f"{name}.json", drills_json(name))
