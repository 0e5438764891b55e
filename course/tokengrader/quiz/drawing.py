"""Draw a quiz from the course secret."""

from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import chain, zip_longest
from random import Random

from tokencourse.errors import CourseError
from tokengrader.exercises.secret import SECRET_FILE, course_secret
from tokengrader.questions.question import OWN_FOLDER, Question, Variant, questions_of
from tokengrader.stores.folder import Course


@dataclass(frozen=True)
class Quiz:
    """The chosen questions, each with the same number of variants."""

    title: str
    id: str  # differs between draws, so that an LMS does not take a new quiz for an old one
    variants: dict[Question, list[Variant]]

    @property
    def sheets(self) -> list[tuple[Variant, ...]]:
        """The papers to hand out. Each has one variant of every question."""
        return list(zip(*self.variants.values(), strict=True))


def draw_quiz(
    course: Course, chapters: Sequence[str], variants: int, count: int | None, sitting: str
) -> Quiz:
    """Choose questions from these chapters, and draw their variants from the course secret.

    `count` questions are chosen, or all. Another `sitting` gives other variants.
    """
    if not (secret := course_secret(course.root)):
        raise CourseError(
            "This course has no secret, so anybody could generate the same quiz. Write some "
            f"random text in {course.root / SECRET_FILE}, or use a folder made by `tokengrader "
            "init`."
        )
    chapters, seed = sorted(set(chapters)), f"{secret}/quiz/{sitting}"
    questions = _chosen([_questions(course, name) for name in chapters], count, Random(seed))
    drawn = {
        question: [question.variant(f"{seed}/{number}") for number in range(variants)]
        for question in questions
    }
    title = f"Quiz on {', '.join(chapters)}" + (f" ({sitting})" if sitting else "")
    content = repr([title, *((v.text, v.options[v.key].text) for v in chain(*drawn.values()))])
    return Quiz(title, sha256(f"{seed}{content}".encode()).hexdigest()[:16], drawn)


def _questions(course: Course, chapter: str) -> list[Question]:
    own = [folder.name for folder in (course.root / OWN_FOLDER).glob("[!._]*/")]
    known = sorted({*course.assignments(), *own})
    if chapter not in known:
        raise CourseError(f"There is no chapter {chapter!r}. The course has: {', '.join(known)}.")
    if not (questions := questions_of(chapter, course.root)):
        raise CourseError(f"{chapter} has no questions. Add some in {OWN_FOLDER}/{chapter}/.")
    return questions


def _chosen(by_chapter: list[list[Question]], count: int | None, random: Random) -> list[Question]:
    """Take from each chapter in turn, and keep the chapters' order."""
    everything = list(chain(*by_chapter))
    if count and count > len(everything):
        raise CourseError(
            f"These chapters have {len(everything)} questions, not {count}. Ask for fewer, or "
            "name more chapters."
        )
    rounds = zip_longest(*(random.sample(questions, len(questions)) for questions in by_chapter))
    in_turn = [
        question for each in rounds for question in random.sample(each, len(each)) if question
    ]
    return [question for question in everything if question in in_turn[:count]]
