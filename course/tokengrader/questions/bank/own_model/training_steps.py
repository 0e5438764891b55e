"""Steps within a budget."""

from random import Random

from tokengrader.exercises.own_model import STEPS_WITHIN
from tokengrader.questions import Draw, Kind, Slip, whole, wrong_answers

KIND = Kind.COMPUTE
TEXT = """A model joins the rows of 3 tokens, each of width {width}. It multiplies them by a matrix
to get {units} hidden units, and those by another to get a query of width {width}. The query's dot
products with {pieces:,} rows are the logits. The backward pass costs twice as many multiplications
as the forward pass. How many whole steps, of 100 examples each, do {budget:,} million
multiplications pay for?"""


def draw(random: Random) -> Draw:
    width, units = random.choice([10, 20, 30]), random.choice([50, 100, 200])
    pieces, budget = random.randrange(300, 3000, 100), random.randrange(1000, 9000, 500)
    given = {"budget": budget * 10**6, "batch": 100, "pieces": pieces, "length": 3}
    given |= {"width": width, "units": units}
    wrong = wrong_answers(
        STEPS_WITHIN,
        given,
        Slip("The first matrix has a row for each number of all three tokens.", length=1),
        Slip("A step is one forward pass and one backward pass for each example.", batch=200),
        Slip("The lookup is free. Only the logits multiply by the table.", pieces=2 * pieces),
        Slip("The first matrix counts once: its rows already cover all three tokens.", length=9),
    )
    costs = [3 * width * units, units * width, width * pieces]
    key = STEPS_WITHIN.reference(*given.values())
    return Draw(
        TEXT.format(width=width, units=units, pieces=pieces, budget=budget),
        key,
        [each for each in wrong if abs(each.answer - key) > 1],
        f"One example takes {' + '.join(map(whole, costs))} multiplications forwards, and "
        "three times "
        f"that in all. So a step takes {300 * sum(costs):,}. Divide, and round down.",
        whole,
        given,
    )
