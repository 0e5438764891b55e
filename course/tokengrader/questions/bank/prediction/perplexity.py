"""Perplexity."""

from random import Random

import numpy as np

from tokengrader.exercises.prediction.reference import target_bits
from tokengrader.questions import (
    Draw,
    Kind,
    Wrong,
    numbers,
    require,
    whole,
)

KIND = Kind.COMPUTE
TEXT = """A model gives the probabilities {} to the four tokens of a text. What is its perplexity on
that text?"""


def draw(random: Random) -> Draw:
    bits = [random.randint(1, 11) for _ in range(4)]
    require(sum(bits) % 4 == 0 and 3 <= sum(bits) // 4 <= 9 and len(set(bits)) >= 3)
    logits = np.log([[0.5**n, 1 - 0.5**n] for n in bits])
    key, mean = 2 ** float(np.mean(target_bits(logits, [0] * 4))), sum(bits) // 4
    wrong = [
        Wrong(mean, "That is the loss in bits. The perplexity is 2 to that power."),
        Wrong(sum(bits), "That is the total of the bits. Take their mean, and raise 2 to it."),
        Wrong(2 ** max(bits), "Every token counts, not only the least likely."),
        Wrong(2 ** min(bits), "Every token counts, not only the likeliest."),
        Wrong(sum(2**n for n in bits) / 4, "Take the mean of the bits, not of 1 / probability."),
        Wrong(
            4 / sum(0.5**n for n in bits), "Take the mean of the bits, not of the probabilities."
        ),
        Wrong(2 ** (mean + 1), "A probability of 1/2 costs 1 bit, not 2."),
        Wrong(2 ** (mean - 1), "A probability of 1/2 costs 1 bit, not 0."),
        Wrong(4 * 2**mean, "Perplexity is per token. Do not multiply by the length."),
    ]
    return Draw(
        TEXT.format(", ".join(f"1/{2**n}" for n in bits)),
        key,
        wrong,
        f"The tokens cost {numbers(bits)} bits. The mean is {mean}, and the perplexity is 2 to "
        "that power.",
        whole,
        {"bits": bits},
    )
