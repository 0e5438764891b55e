"""The angle of a pair of columns."""

import math
from random import Random

from tokengrader.exercises.positions import (
    FREQUENCIES,
)
from tokengrader.questions import (
    Draw,
    Kind,
    Slip,
    Wrong,
    wrong_answers,
)

KIND = Kind.COMPUTE
TEXT = """A model uses RoPE with a width of {width} and a base of {base:,}. Pair number i, counted
from 0, turns by `base ** (-2 * i / width)` radians for each position. By how many radians is pair
{pair} turned at position {position:,}? (`2.5e-01` means 0.25.)"""


def angle(width: int, base: int, pair: float, position: int, sign: int) -> float:
    """Return the angle of one pair of columns at a position. A `sign` of -1 is a slip."""
    return float(position * base ** (-2 * sign * pair / width))


def draw(random: Random) -> Draw:
    width, base = random.choice([16, 32, 64, 128]), random.choice([10_000, 100_000_000])
    pair, position = (
        width * random.choice([1, 2, 3]) // 8,
        random.randint(11, 99) * 10 ** random.randint(0, 4),
    )
    given = {"width": width, "base": base, "pair": pair, "position": position}
    wrong = wrong_answers(
        angle,
        given | {"sign": 1},
        Slip("The exponent has a 2 in it, as pair i starts at column 2i.", pair=pair / 2),
        Slip("The 2 comes into the exponent only once.", pair=pair * 2),
        Slip("Each pair turns more slowly than the one before: the exponent is negative.", sign=-1),
        Slip("Only pair 0 turns by one radian for each position.", pair=0),
    )
    key = position * float(FREQUENCIES.reference(width, base)[pair])
    # An answer with other digits than the position's would stand out.
    wrong = [each for each in wrong if round(math.log10(each.answer / key), 6).is_integer()]
    for power in (-2, -1, 1, 2):
        wrong.append(
            Wrong(key * 10.0**power, "Count the base's zeros, and multiply by the exponent.")
        )
    return Draw(
        TEXT.format(**given),
        key,
        wrong,
        f"The exponent is {-2 * pair / width:g}, so each position adds {key / position:g} radians. "
        f"Multiply by {position:,}.",
        lambda value: f"`{value:.1e}`",
        given,
    )
