"""Estimate how long slides take, and choose those that fit a lecture."""

from dataclasses import dataclass, replace

from tokengrader.slides.prose import count_words
from tokengrader.slides.slide import Slide, Step

MINUTES = 46  # of 50; the rest is for starting, and for the room's own questions
WORDS_A_MINUTE = 130  # the notes, spoken
# Minutes in which the lecturer is not reading the notes: the room thinks, looks or plays.
PAUSES = {"predict": 0.75, "exercise": 1.5, "play": 3.0, "result": 0.4, "display": 0.4}
SHORTEST_PAUSE = 0.1


@dataclass(frozen=True)
class Lecture:
    """The slides that fit the time, and the spare ones."""

    main: list[Slide]
    spare: list[Slide]  # what did not fit, in the lesson's order

    @property
    def minutes(self) -> float:
        return sum(map(minutes, self.main))


def minutes(slide: Slide) -> float:
    """Estimate the time for a slide: its notes spoken aloud, and a pause for the room."""
    spoken = sum(map(count_words, slide.notes)) / WORDS_A_MINUTE
    return spoken + PAUSES.get(slide.layout, SHORTEST_PAUSE)


def plan(steps: list[Step]) -> Lecture:
    """Set aside the steps of least worth until the rest fit.

    Among equals the last leaves first, because less of the lesson builds on it.
    """
    total = sum(minutes(slide) for step in steps for slide in step.slides)
    aside = set()
    for step in sorted(steps, key=lambda step: (step.worth, -steps.index(step))):
        if total <= MINUTES:
            break
        aside.add(step)
        total -= sum(map(minutes, step.slides))
    spare = [slide for step in steps if step in aside for slide in step.slides]
    return Lecture(_main_slides(steps, aside), spare)


def _main_slides(steps: list[Step], aside: set[Step]) -> list[Slide]:
    """The slide after a gap holds the missing prose, so that the lecturer can bridge it."""
    main: list[Slide] = []
    skipped: list[str] = []
    for step in steps:
        if step in aside:
            skipped += [note for slide in step.slides for note in slide.notes]
        else:
            main += [replace(step.slides[0], skipped=skipped), *step.slides[1:]]
            skipped = []
    return main
