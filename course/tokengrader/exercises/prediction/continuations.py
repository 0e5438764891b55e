"""The hidden cases and known mistakes of `continuations`."""

from random import Random

from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.prediction.reference import Vocabulary, continuations
from tokengrader.exercises.prediction.shared import early_gpt2, pieces, random_pieces

CONTINUATIONS = Exercise("continuations", continuations)


@CONTINUATIONS.group("pieces that start with the prefix")
def longer(random: Random) -> Inputs:
    yield pieces("a _a _an an _"), b" "
    yield pieces("ba ab abc cab"), b"ab"
    yield from ((random_pieces(random, "abc", 5), letter) for letter in (b"a", b"b", b"c"))


@CONTINUATIONS.group("pieces that cover only a part of the prefix")
def shorter(random: Random) -> Inputs:
    yield pieces("_ _t _th _the _to he"), b" th"
    yield [b"\xc3", b"\xa9", b"\xc3\xa9s", b"\xc3\xa8"], "é".encode()
    yield from ((random_pieces(random, "ab", 7), prefix) for prefix in (b"ab", b"bba", b"abaab"))


@CONTINUATIONS.group("the end token, an empty prefix and a real vocabulary")
def edges(random: Random) -> Inputs:
    yield from [(pieces("a $ ab"), b"a"), (pieces("$ a b"), b""), (pieces("a b $"), b"c")]
    yield [*random_pieces(random, "ab", 4), b""], b"ba"
    vocabulary, _ = early_gpt2()
    yield from ((vocabulary, piece[:3]) for piece in random.sample(vocabulary[256:-1], 3))


@CONTINUATIONS.for_practice
def more_practice(_: Random) -> Inputs:
    yield [b"To", b"to", b"Tom", b"To\n"], b"To"


@CONTINUATIONS.mistake
def only_longer_pieces(vocabulary: Vocabulary, prefix: bytes) -> list[int]:
    """You keep only the pieces that start with the whole prefix. A shorter piece also fits if the
    prefix starts with it, since later tokens can spell the rest."""
    return [id_ for id_ in continuations(vocabulary, prefix) if len(vocabulary[id_]) >= len(prefix)]


@CONTINUATIONS.mistake
def allows_the_end_token(vocabulary: Vocabulary, prefix: bytes) -> list[int]:
    """You allow the end token, because every prefix starts with b"". It would end the text before
    the prefix is written, so leave it out."""
    ends = [id_ for id_, piece in enumerate(vocabulary) if not piece]
    return sorted(continuations(vocabulary, prefix) + ends)


@CONTINUATIONS.mistake
def matches_anywhere(vocabulary: Vocabulary, prefix: bytes) -> list[int]:
    """You accept a match anywhere inside a piece or the prefix, as `in` does. The two must agree
    from their first byte: use startswith."""
    return [id_ for id_, p in enumerate(vocabulary) if p and (p in prefix or prefix in p)]
