"""The hidden cases and known mistakes of `bits_per_byte`."""

import math
from collections.abc import Callable
from random import Random

import numpy as np

from tokengrader.exercises import Case, Exercise, Inputs, Tolerance
from tokengrader.exercises.prediction.oracles import SAMPLES
from tokengrader.exercises.prediction.reference import (
    Array,
    Vocabulary,
    bits_per_byte,
    spelled,
    target_bits,
)
from tokengrader.exercises.prediction.shared import pieces, random_logits

BITS_PER_BYTE = Exercise("bits_per_byte", bits_per_byte, tolerance=Tolerance(1e-4, 1e-5))


def _case(random: Random, vocabulary: str, *targets: int) -> tuple[Array, list[int], Vocabulary]:
    logits = random_logits(random, len(targets), len(vocabulary.split()))
    return logits, list(targets), pieces(vocabulary)


@BITS_PER_BYTE.group("one byte for each token")
def single_bytes(random: Random) -> Inputs:
    yield from (_case(random, "a b c", *random.choices(range(3), k=n)) for n in (1, 2, 3, 5))


@BITS_PER_BYTE.group("pieces of several bytes")
def longer(random: Random) -> Inputs:
    yield _case(random, "a _the", 1, 0)
    yield _case(random, "é _on 日本", 2, 0, 1, 1)
    yield random_logits(random, 3, 3), [2, 0, 1], [b"\xe6\x97", b"\xa5", b" the"]


@BITS_PER_BYTE.group("the end token, and no text")
def end_token(random: Random) -> Inputs:
    yield _case(random, "hi $", 0, 1)
    yield _case(random, "$ a _cat", 1, 0, 2, 0)
    yield _case(random, "a $ _cat", 2, 0)
    yield Case(_case(random, "a $", 1, 1), raises=ValueError)
    yield Case(_case(random, "a b"), raises=ValueError)


@BITS_PER_BYTE.group("GPT-2's logits, and extreme ones")
def real(random: Random) -> Inputs:
    for offset in (1000, -1000):
        yield random_logits(random, 2, 2) + offset, [1, 0], pieces("a _cat")
    for sample in SAMPLES:
        # Adding one number to all logits changes no probability.
        logits = (np.array(sample.logits) + random.randint(-50, 50)).round(2)
        arguments = logits, sample.targets, sample.vocabulary
        yield Case(arguments, sample.bits_per_byte, oracle="PyTorch")


@BITS_PER_BYTE.for_practice
def more_practice(_: Random) -> Inputs:
    vocabulary = [b"\xc3", b"\xa9 a", "字".encode(), b"\xe5\xad"]
    yield np.eye(4), [0, 1, 2, 3], vocabulary
    yield np.eye(4)[:2], [2, 3], vocabulary


@BITS_PER_BYTE.shows_working
def totals(case: Case, returned: float) -> list[str]:
    logits, targets, vocabulary = case.args
    costs = zip(targets, target_bits(logits, targets), strict=True)
    counted = [(vocabulary[target], bits) for target, bits in costs if vocabulary[target]]
    each = ", ".join(f"{piece!r} {bits:.3f}" for piece, bits in counted[:8])
    total, size = sum(bits for _, bits in counted), len(spelled(targets, vocabulary))
    return [f"Bits for each target: {each}.", f"In all, {total:.3f} bits for {size} bytes."]


@BITS_PER_BYTE.mistake
def nats_per_byte(logits: Array, targets: list[int], vocabulary: Vocabulary) -> float:
    """Your result is in nats, because log_softmax uses the natural logarithm. Divide by log(2) to
    get bits."""
    return bits_per_byte(logits, targets, vocabulary) * math.log(2)


@BITS_PER_BYTE.mistake
def bits_per_token(logits: Array, targets: list[int], vocabulary: Vocabulary) -> float:
    """You divide by the number of tokens, which depends on the tokenizer. Divide by the number of
    bytes in the targets' pieces."""
    return bits_per_byte(logits, targets, [piece[:1] for piece in vocabulary])


@BITS_PER_BYTE.mistake
def mean_of_ratios(logits: Array, targets: list[int], vocabulary: Vocabulary) -> float:
    """You take the mean of each token's bits per byte, which gives short tokens too much weight.
    Add up all the bits and all the bytes, and divide once."""
    bits_per_byte(logits, targets, vocabulary)  # for its errors
    costs = zip(targets, target_bits(logits, targets), strict=True)
    return float(np.mean([bits / len(vocabulary[id_]) for id_, bits in costs if vocabulary[id_]]))


@BITS_PER_BYTE.mistake
def counts_the_end_token(logits: Array, targets: list[int], vocabulary: Vocabulary) -> float:
    """You add the bits of the end token, although it has no bytes. Leave out the rows whose target
    is the end token."""
    bits_per_byte(logits, targets, vocabulary)  # for its errors
    return sum(target_bits(logits, targets)) / len(spelled(targets, vocabulary))


def _per_unit(
    logits: Array, targets: list[int], vocabulary: Vocabulary, size_of: Callable[[bytes], int]
) -> float:
    """Return the right total of bits, divided by the sum of `size_of` over the targets' pieces."""
    bits = bits_per_byte(logits, targets, vocabulary) * len(spelled(targets, vocabulary))
    return bits / sum(size_of(vocabulary[target]) for target in targets)


@BITS_PER_BYTE.mistake
def counts_bytes_after_decoding(logits: Array, targets: list[int], known: Vocabulary) -> float:
    """You decode each piece before you count its bytes. Part of a character then becomes a
    replacement character, which has three. A piece is already bytes, so count those."""
    return _per_unit(logits, targets, known, lambda p: len(p.decode(errors="replace").encode()))


@BITS_PER_BYTE.mistake
def loses_partial_characters(logits: Array, targets: list[int], known: Vocabulary) -> float:
    """Bytes that are only part of a character are not counted, because decoding drops them. A
    piece is already bytes, so count those."""
    return _per_unit(logits, targets, known, lambda p: len(p.decode(errors="ignore").encode()))


@BITS_PER_BYTE.mistake
def bits_per_character(logits: Array, targets: list[int], known: Vocabulary) -> float:
    """You divide by the number of characters, and one character can take four bytes. Count the
    bytes of the pieces, without decoding them."""
    return _per_unit(logits, targets, known, lambda p: len(p.decode(errors="replace")))
