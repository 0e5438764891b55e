"""Find the questions of a chapter, and make a variant of one from a seed."""

import runpy
import traceback
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from random import Random
from typing import NamedTuple

from tokencourse.errors import CourseError
from tokengrader.questions.draws import Draw, Kind, UnsuitableDraw
from tokengrader.questions.notation import LEGENDS
from tokengrader.questions.options import WRONG_OPTIONS, Choice, Option, choose, draw_ranks

OWN_FOLDER = "questions"  # in a course folder
BANK = Path(__file__).with_name("bank")
MAX_DRAWS = 2000  # for one variant, the unsuitable ones included
DRAWS_COMPARED = 8


class Variant(NamedTuple):
    """A question as one student sees it, with its options shuffled."""

    text: str
    options: list[Option]
    key: int  # its place in `options`
    draw: Draw


@dataclass(frozen=True)
class Question:
    """One question module, from which any number of variants can be drawn."""

    name: str  # such as 02-bpe/next_merges
    title: str
    kind: Kind
    draw: Callable[[Random], Draw]
    path: Path

    def variant(self, seed: str) -> Variant:
        """Return the variant for this seed. The same seed always gives the same one."""
        random = Random(f"{seed}/{self.name}")
        ranks, tried = draw_ranks(random), []
        for draw, key, wrong in islice(self._usable_draws(random), DRAWS_COMPARED):
            tried.append((choose(random, key, wrong, ranks), draw))
            if not tried[-1][0].misfit:
                break
        if not tried:
            raise CourseError(
                f"{self.path} gave no usable question in {MAX_DRAWS} draws. A draw must pass each "
                f"`require`, and have {WRONG_OPTIONS} wrong answers that differ from the key and "
                "from each other. Add wrong answers, or require less."
            )
        return _shuffled(random, *min(tried, key=lambda each: each[0].misfit))

    def _usable_draws(self, random: Random) -> Iterator[tuple[Draw, Option, list[Option]]]:
        for _ in range(MAX_DRAWS):
            try:
                draw = self.draw(random)
                key, *wrong = _distinct_options(draw)
            except UnsuitableDraw:
                continue
            except CourseError:
                raise
            except Exception as error:
                raise _broken(self.path, error) from error
            if len(wrong) >= WRONG_OPTIONS:
                yield draw, key, wrong


def questions_of(chapter: str, course_folder: Path | None = None) -> list[Question]:
    """Return a chapter's questions: the course's own, and then the instructor's.

    A file of the instructor's replaces ours of the same name.
    """
    folders = [BANK / chapter.partition("-")[2].replace("-", "_")] if "-" in chapter else []
    if course_folder:
        folders.append(course_folder / OWN_FOLDER / chapter)
    paths = {path.stem: path for folder in folders for path in sorted(folder.glob("[!_.]*.py"))}
    return [_load(f"{chapter}/{name}", path) for name, path in paths.items()]


def _load(name: str, path: Path) -> Question:
    try:
        module = runpy.run_path(str(path))
    except Exception as error:
        raise _broken(path, error) from error
    if module.get("KIND") not in list(Kind) or not callable(module.get("draw")):
        raise CourseError(
            f"{path} is not a question. Give it `KIND = Kind.TRACE` or another kind, and a "
            "function `draw(random)`. A file whose name starts with _ is left alone."
        )
    title = (module["__doc__"] or path.stem).strip().splitlines()[0].rstrip(".")
    return Question(name, title, Kind(module["KIND"]), module["draw"], path)


def _broken(path: Path, error: Exception) -> CourseError:
    lines = [f.lineno for f in traceback.extract_tb(error.__traceback__) if f.filename == str(path)]
    place = f"{path}, line {lines[-1]}" if lines else path
    return CourseError(
        f"{place}: {type(error).__name__}: {error}. Fix this question, or remove it."
    )


def _distinct_options(draw: Draw) -> list[Option]:
    """The key comes first. Answers that look the same, once white space is folded, are one."""
    options: dict[str, Option] = {}
    for answer, why in [(draw.key, ""), *draw.wrong]:
        text = draw.show(answer)
        options.setdefault(" ".join(text.split()), Option(answer, text, why))
    return list(options.values())


def _shuffled(random: Random, choice: Choice, draw: Draw) -> Variant:
    options = random.sample(choice.options, len(choice.options))
    shown = draw.text + "".join(option.text for option in options)
    legend = " ".join(words for sign, words in LEGENDS.items() if sign in shown)
    key = [option.text for option in options].index(choice.options[0].text)
    return Variant(f"{draw.text}\n\n{legend}".strip(), options, key, draw)
