"""The hidden cases and known mistakes of `analogy`."""

from random import Random
from typing import Any

from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.embeddings.oracles import gpt2_ids, table_slice
from tokengrader.exercises.embeddings.reference import (
    Array,
    analogy,
    analogy_target,
    cosine_similarities,
    ranked,
    unit,
)
from tokengrader.exercises.embeddings.shared import (
    FAMILIES,
    family_table,
    is_clear,
    random_table,
    rows,
    take,
)

ANALOGY = Exercise("analogy", analogy)


def has_clear_answer(table: Array, a: int, b: int, c: int) -> bool:
    """Tell whether the best row for this analogy wins by more than rounding could change."""
    target = analogy_target(table, a, b, c)
    return bool(target.any()) and is_clear(cosine_similarities(table, target), [a, b, c], 1)


@ANALOGY.group("exact analogies")
def exact_analogies(random: Random) -> Inputs:
    def draw(answer: int) -> tuple[Array, int, int, int]:
        table = random_table(random, 6, 4)
        a, b, c = random.sample([row for row in range(6) if row != answer], 3)
        table[answer] = table[b] - table[a] + table[c]
        return table, a, b, c

    answers = iter(random.sample(range(6), 6) * 100)
    yield from take(6, lambda: draw(next(answers)), has_clear_answer)


@ANALOGY.group("an input is nearest")
def an_input_is_nearest(random: Random) -> Inputs:
    b_nearest = rows([1, 0], [1, 4], [1, 1], [1, 2], [-2, 1])
    a_nearest = rows([4, 0], [4, 3], [4, -3], [-1, 1], [1, 1])
    yield from [(b_nearest, 0, 1, 2), (b_nearest, 0, 2, 1), (a_nearest, 0, 1, 2)]
    yield rows([1, 0], [1, 1], [2, 0], [-2, -1], [-1, 0.5]), 0, 1, 2  # all others point away
    yield rows([1, 0], [1, 1], [2, 0], [-2, -1]), 0, 1, 2
    yield rows([-2, -1], [1, 0], [1, 1], [2, 0], [-1, 0.5]), 1, 2, 3  # row 0 is not an input

    def draw() -> tuple[Array, int, int, int]:
        a, c = random.sample(range(6), 2)
        return random_table(random, 6, 3), a, a, c

    yield from take(3, draw, has_clear_answer)


@ANALOGY.group("generated tables")
def generated_analogies(random: Random) -> Inputs:
    def draw() -> tuple[Any, ...]:
        return random_table(random, 10, 3), *random.sample(range(10), 3)

    # Row 3 is right. Row 4 wins if the inputs are scaled first, and row 5 by dot product.
    yield rows([1, 0], [0, 1], [6, 0], [5, 1.5], [0, 2], [20, -20]), 0, 1, 2
    yield from take(12, draw, has_clear_answer)


@ANALOGY.group("GPT-2's rows")
def real_analogies(random: Random) -> Inputs:
    def draw() -> tuple[Array, int, int, int]:
        table, words = family_table(random, random.choice(FAMILIES))
        first, second = random.sample(range(0, len(words), 2), 2)
        return table, words[first], words[first + 1], words[second]

    king, words = table_slice(gpt2_ids(FAMILIES[0]))
    for a, b, c in ([0, 2, 1], [2, 3, 4]):
        yield king, *words[[a, b, c]].tolist()
    yield from take(4, draw, has_clear_answer)


@ANALOGY.mistake
def inputs_left_in(table: Array, a: int, b: int, c: int) -> int:
    """The nearest row is often one of the three that you started from. Leave all three out."""
    return ranked(cosine_similarities(table, analogy_target(table, a, b, c)), [])[0]


@ANALOGY.mistake
def steps_backwards(table: Array, a: int, b: int, c: int) -> int:
    """You take the step from `b` to `a`. The analogy needs the step from `a` to `b`."""
    return analogy(table, b, a, c)


@ANALOGY.mistake
def answers_by_dot_product(table: Array, a: int, b: int, c: int) -> int:
    """You choose by dot product, so a long row can win although it points elsewhere. Use the
    cosine."""
    return ranked(table @ analogy_target(table, a, b, c), [a, b, c])[0]


@ANALOGY.mistake
def scales_rows_first(table: Array, a: int, b: int, c: int) -> int:
    """You scale the three rows to length 1 before combining them. Some libraries do, but this
    exercise takes the rows as they are."""
    return analogy(unit(table), a, b, c)


@ANALOGY.mistake
def inputs_score_zero(table: Array, a: int, b: int, c: int) -> int:
    """When all the other cosines are negative, one of the three inputs wins. Exclude them
    completely: a score of 0 is not low enough."""
    scores = cosine_similarities(table, analogy_target(table, a, b, c))
    scores[[a, b, c]] = 0
    return int(scores.argmax())
