"""The hidden cases and known mistakes of `annual_cost`."""

from random import Random
from typing import Any

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.multilingual import reference, shared
from tokengrader.exercises.multilingual.oracles import count_table
from tokengrader.exercises.multilingual.shared import LANGUAGES, ByLanguage

InOut = tuple[float, float]

ANNUAL_COST = Exercise("annual_cost", reference.annual_cost)


@ANNUAL_COST.group("English alone, at one price")
def english_bills(random: Random) -> Inputs:
    for _ in range(4):
        tokens, price = (random.randint(1, 9) * 100, 0), random.choice([0.25, 2.0, 3.0])
        yield {"English": 1.0}, {"English": random.randint(1, 9999)}, tokens, (price, price)


def _bill(random: Random, premiums: dict[str, float]) -> tuple[Any, ...]:
    traffic = {x: random.randint(1, 5000) for x in random.sample(list(premiums), len(premiums))}
    tokens = random.randint(400, 900), random.randint(50, 300)
    return premiums, traffic, tokens, (random.choice([0.15, 0.5]), random.choice([2.0, 7.5]))


@ANNUAL_COST.group("several languages and two prices")
def mixed_bills(random: Random) -> Inputs:
    yield {"Thai": 4.0}, {"Thai": 1000}, (100, 10), (1.0, 5.0)
    for size in (2, 3, 5):
        yield _bill(random, {x: random.randint(4, 40) / 4 for x in random.sample(LANGUAGES, size)})


@ANNUAL_COST.group("unused, idle and missing languages")
def unusual_bills(random: Random) -> Inputs:
    premiums, request = {"English": 1.0, "Chinese": 0.9}, ((12.5, 2.5), (0.1, 0.3))
    for traffic in ({}, {"Chinese": 1}, {"English": 0, "Chinese": 2.5}):
        yield premiums, traffic, *request
    for requests in (5, 0):
        yield Case((premiums, {"English": 5, "Thai": requests}, *request), raises=ValueError)


@ANNUAL_COST.group("real premiums")
def real_bills(random: Random) -> Inputs:
    counts = count_table(shared.sample(random, 4), ["cl100k_base", "mistral-v1"])
    for _, column in reference.premium_table(counts, "English").items():
        yield _bill(random, dict(zip(column.index, column.tolist(), strict=True)))


@ANNUAL_COST.for_practice
def more_practice(_: Random) -> Inputs:
    yield {"English": 1.0, "Thai": 2.5}, {"English": 0, "Thai": 1.5}, (10.5, 2.5), (0.2, 0.4)


@ANNUAL_COST.mistake
def price_per_thousand(
    premiums: ByLanguage, traffic: ByLanguage, tokens: InOut, prices: InOut
) -> ByLanguage:
    """The bill is a thousand times too high. The prices are for a million tokens."""
    if traffic.keys() - premiums.keys():
        raise ValueError("a language has no premium")
    request = (tokens[0] * prices[0] + tokens[1] * prices[1]) / 1000
    return {x: 365 * requests * premiums[x] * request for x, requests in traffic.items()}


@ANNUAL_COST.mistake
def cost_of_one_day(
    premiums: ByLanguage, traffic: ByLanguage, tokens: InOut, prices: InOut
) -> ByLanguage:
    """This is the bill for one day. The traffic is in requests a day, and a year has 365."""
    if traffic.keys() - premiums.keys():
        raise ValueError("a language has no premium")
    request = (tokens[0] * prices[0] + tokens[1] * prices[1]) / 1e6
    return {x: requests * premiums[x] * request for x, requests in traffic.items()}


@ANNUAL_COST.mistake
def premium_on_input_only(
    premiums: ByLanguage, traffic: ByLanguage, tokens: InOut, prices: InOut
) -> ByLanguage:
    """Only the input grows with the premium. The reply is in the user's language too."""
    if traffic.keys() - premiums.keys():
        raise ValueError("a language has no premium")
    return {
        x: 365 * requests * (premiums[x] * tokens[0] * prices[0] + tokens[1] * prices[1]) / 1e6
        for x, requests in traffic.items()
    }


@ANNUAL_COST.mistake
def one_price_for_both(
    premiums: ByLanguage, traffic: ByLanguage, tokens: InOut, prices: InOut
) -> ByLanguage:
    """The output is charged at the input's price. Each of the two has a price of its own."""
    if traffic.keys() - premiums.keys():
        raise ValueError("a language has no premium")
    request = sum(tokens) * prices[0] / 1e6
    return {x: 365 * requests * premiums[x] * request for x, requests in traffic.items()}
