"""The hidden cases and known mistakes of `sampling_shares`."""

import math
from random import Random

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.multilingual import reference
from tokengrader.exercises.multilingual.shared import LANGUAGES, ByLanguage

SAMPLING_SHARES = Exercise("sampling_shares", reference.sampling_shares)


def _sizes(random: Random) -> dict[str, int]:
    return {x: round(10 ** random.uniform(2, 9)) for x in random.sample(LANGUAGES, 4)}


@SAMPLING_SHARES.group("temperature 1")
def natural_shares(random: Random) -> Inputs:
    yield from [({"Thai": 7}, 1), ({"English": 6, "Thai": 2}, 1)]
    for _ in range(3):
        yield _sizes(random), 1


@SAMPLING_SHARES.group("other temperatures", weight=2)
def tempered_shares(random: Random) -> Inputs:
    yield {"English": 16, "Thai": 1}, 2
    yield {"English": 3, "Thai": 1}, 0.5
    for temperature in (1 / 0.7, 3, 5, 100):
        yield _sizes(random), temperature


@SAMPLING_SHARES.group("infinite and impossible temperatures")
def extreme_temperatures(random: Random) -> Inputs:
    yield from [({"English": 99, "Thai": 1}, math.inf), (_sizes(random), math.inf)]
    for temperature in (0, -0.5, -2):
        yield Case(({"English": 9, "Thai": 1}, temperature), raises=ValueError)


@SAMPLING_SHARES.for_practice
def more_practice(_: Random) -> Inputs:
    yield Case(({"English": 4, "Lao": 1}, -2.0), raises=ValueError)


@SAMPLING_SHARES.mistake
def temperature_as_the_power(sizes: ByLanguage, temperature: float) -> ByLanguage:
    """The sizes are raised to the power of the temperature, so a high temperature favours the
    largest language. The power is 1 divided by the temperature."""
    if temperature <= 0:
        raise ValueError("the temperature must be positive")
    total = sum(size**temperature for size in sizes.values())
    return {language: size**temperature / total for language, size in sizes.items()}


@SAMPLING_SHARES.mistake
def shares_not_rescaled(sizes: ByLanguage, temperature: float) -> ByLanguage:
    """After the power, the shares no longer add up to 1. Divide by their sum as the last step."""
    if temperature <= 0:
        raise ValueError("the temperature must be positive")
    total = sum(sizes.values())
    return {language: (size / total) ** (1 / temperature) for language, size in sizes.items()}


@SAMPLING_SHARES.mistake
def divides_by_temperature(sizes: ByLanguage, temperature: float) -> ByLanguage:
    """The temperature has no effect on the shares. Each size must be raised to the power `1 /
    temperature`: check the order of operations."""
    if temperature <= 0:
        raise ValueError("the temperature must be positive")
    weights = {language: size**1 / temperature for language, size in sizes.items()}
    return {language: weight / sum(weights.values()) for language, weight in weights.items()}
