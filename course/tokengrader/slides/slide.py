"""What a deck is made of."""

from dataclasses import dataclass, field
from enum import IntEnum


@dataclass
class Slide:
    """One slide. Its parts are shown in this order. `output` is HTML, and prose is Markdown."""

    layout: str  # a class in deck.css
    heading: str
    text: str = ""
    code: str = ""
    output: str = ""
    question: str = ""
    answer: str = ""  # hidden until the next key press
    notes: list[str] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # what was set aside just before this slide


class Worth(IntEnum):
    """When a lesson is too long for the lecture, the lowest leaves first."""

    FURTHER_EXERCISE = 1
    PRINTED_RESULT = 2
    REMARK = 3
    PRINTED_PREDICTION = 4
    PICTURE = 5
    PICTURE_PREDICTION = 6
    DEFINITION = 7
    ESSENTIAL = 8


@dataclass(eq=False)
class Step:
    """Slides that stay or leave together, such as a question and its answer."""

    worth: Worth
    slides: list[Slide]
