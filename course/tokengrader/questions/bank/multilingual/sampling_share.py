"""Temperature sampling."""

from random import Random

from tokengrader.exercises.multilingual import SAMPLING_SHARES
from tokengrader.questions import Draw, Kind, Slip, numbers, wrong_answers

KIND = Kind.COMPUTE
TEXT = """Three languages have {}, {} and {} GB of text. Training samples them with a temperature of
2, so each is drawn in proportion to its size to the power 1 / 2. What share does the {which}
get?"""
ORDINALS = ["first", "second", "third"]


def share(sizes: list[int], at: int, power: float, rescales: bool, counts_itself: bool) -> float:
    """Return the sampling share of language `at`, in per cent. The two flags are for slips."""
    own = sizes[at] ** power
    total = sum(size**power for size in sizes) if rescales else sum(sizes) ** power
    return float(100 * own / (total if counts_itself else total - own))


def draw(random: Random) -> Draw:
    roots, at = random.sample(range(1, 13), 3), random.randrange(3)
    sizes = [root**2 for root in roots]
    key = 100 * SAMPLING_SHARES.reference(dict(zip(ORDINALS, sizes, strict=True)), 2)[ORDINALS[at]]
    wrong = wrong_answers(
        share,
        {"sizes": sizes, "at": at, "power": 0.5, "rescales": True, "counts_itself": True},
        Slip("That is its share of the text. The temperature evens the shares out.", power=1),
        Slip("The power is 1 divided by the temperature.", power=2),
        Slip("Only an endless temperature makes the shares equal.", power=0),
        Slip("Take the roots first, and divide by the sum of the roots.", rescales=False),
        Slip("The total includes this language.", counts_itself=False),
        *(Slip("That is another language's share.", at=other) for other in range(3) if other != at),
    )
    return Draw(
        TEXT.format(*sizes, which=ORDINALS[at]),
        key,
        [each for each in wrong if 1 <= each.answer < 99 and abs(each.answer - key) > 2],
        f"The square roots are {numbers(roots)}. The share is {roots[at]} / {sum(roots)}.",
        lambda value: f"{value:.1f}%",
        {"sizes": sizes, "at": at},
    )
