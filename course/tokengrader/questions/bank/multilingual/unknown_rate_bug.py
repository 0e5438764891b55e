"""A bug in the unknown rate of passages."""

from random import Random

from tokengrader.exercises.multilingual import UNKNOWN_RATE
from tokengrader.exercises.multilingual.unknown_rate import averages_the_rates
from tokengrader.questions import Draw, Kind, debugging
from tokengrader.questions.bank._inputs import some_ids

KIND = Kind.DEBUG


def rate(passages: list[list[int]]) -> float:
    """The share of all the tokens that are unknown. The unknown token has the id 0."""
    total = 0.0
    for ids in passages:
        total += ids.count(0) / len(ids)
    return round(total / len(passages), 3)


def draw(random: Random) -> Draw:
    def passage(length: int) -> list[int]:
        unknown = random.choice([1, length // 2])
        return random.sample([0] * unknown + some_ids(random, length - unknown), length)

    def new_input() -> tuple[list[list[int]]]:
        return ([passage(length) for length in random.sample([2, 4], 2)],)

    def right(passages: list[list[int]]) -> float:
        return round(float(UNKNOWN_RATE.reference(passages, 0)), 3)

    return debugging(rate, right, new_input, averages_the_rates)
