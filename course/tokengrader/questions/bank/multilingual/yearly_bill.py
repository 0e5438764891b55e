"""A year's bill."""

from random import Random

from tokengrader.exercises.multilingual import ANNUAL_COST
from tokengrader.questions import Draw, Kind, Slip, whole, wrong_answers

KIND = Kind.COMPUTE
TEXT = """In English, a request has {tokens[0]} input tokens and {tokens[1]} output tokens. A
million input tokens cost {prices[0]} euros, and a million output tokens cost {prices[1]}. A service
gets {requests:,} such requests a day, in a language with a premium of {premium}, and answers in
that language. How many euros does it pay in 365 days?"""


def bill(
    premium: float, requests: int, lengths: tuple[float, float], prices: tuple[float, float]
) -> float:
    """Return the yearly cost for one language."""
    return float(ANNUAL_COST.reference({"it": premium}, {"it": requests}, lengths, prices)["it"])


def draw(random: Random) -> Draw:
    lengths = random.randrange(200, 1000, 100), random.randrange(100, 600, 100)
    prices = random.randint(2, 4), random.randint(5, 9)
    premium, requests = random.randint(2, 5), random.choice([10_000, 20_000, 50_000])
    given = {"premium": premium, "requests": requests, "tokens": lengths, "prices": prices}
    wrong = wrong_answers(
        bill,
        given,
        Slip("The premium applies to the reply too.", tokens=(lengths[0], lengths[1] / premium)),
        Slip("The output has a price of its own.", prices=(prices[0], prices[0])),
        Slip("The input has a price of its own.", prices=(prices[1], prices[1])),
        Slip("The price grows with the premium, not with its square.", premium=premium**2),
        Slip("The premium is the whole ratio. Do not add English's share.", premium=premium + 1),
        Slip("The premium multiplies the number of tokens.", premium=1),
    )
    return Draw(
        TEXT.format(**given),
        bill(premium, requests, lengths, prices),
        wrong,
        f"({lengths[0]} × {prices[0]} + {lengths[1]} × {prices[1]}) × {premium} × {requests:,} "
        "× 365 "
        "/ 1,000,000.",
        whole,
        given,
    )
