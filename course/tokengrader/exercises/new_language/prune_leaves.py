"""The hidden cases and known mistakes of `prune_leaves`."""

from collections import Counter
from random import Random

from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.byte_level.reference import train_bytes
from tokengrader.exercises.byte_level.shared import count_pre_tokens, passage, symbols_of
from tokengrader.exercises.new_language.reference import Pair, prune_leaves
from tokengrader.exercises.samples import english_passage
from tokengrader.reference.bpe import encode_word

PRUNE_LEAVES = Exercise("prune_leaves", prune_leaves)
Counts = dict[bytes, int]


def _case(merges: str, num_removed: int, **counts: int) -> tuple[list[Pair], Counts, int]:
    parts = (merge.encode().partition(b"+") for merge in merges.split())
    pairs = [(left, right) for left, _, right in parts]
    return pairs, {piece.encode(): n for piece, n in counts.items()}, num_removed


@PRUNE_LEAVES.group("the rarest leaf goes")
def one_leaf(random: Random) -> Inputs:
    yield _case("a+b c+d", 0, ab=1, cd=2)
    for _ in range(3):
        low, middle, high = sorted(random.sample(range(1, 99), 3))
        yield _case("a+b c+d e+f", 1, ab=middle, cd=low, ef=high)
        yield _case("a+b ab+c d+e", 1, ab=low, abc=high, de=middle)
        yield _case("a+b d+e c+ab", 1, ab=low, cab=middle, de=high)


@PRUNE_LEAVES.group("a leaf's uses pass to its parts")
def passing_on(random: Random) -> Inputs:
    for extra in random.sample(range(9, 99), 3):
        yield _case("a+b ab+c d+e", 2, ab=4, abc=extra, de=extra + 2)
        yield _case("a+b c+ab d+e", 2, ab=4, cab=extra, de=extra + 2)
        yield _case("a+b c+ab d+e", 2, ab=1, cab=extra, de=extra + 2)
        yield _case("a+b ab+ab d+e", 2, ab=1, abab=extra, de=extra + 5)


@PRUNE_LEAVES.group("ties, missing counts and merges that run out")
def edges(random: Random) -> Inputs:
    yield from [_case("", 2), _case("a+b ab+c", 5, abc=1), _case("c+d a+b e+f", 1, ef=1)]
    yield _case("a+b c+d", 1, cd=1)
    for _ in range(10):
        counts = {piece: random.randint(0, 2) for piece in random.sample(["ab", "cd", "ba"], 2)}
        yield _case("c+d a+b b+a ab+cd", random.randint(1, 3), abcd=random.randint(0, 3), **counts)


@PRUNE_LEAVES.group("an English vocabulary, pruned for another language")
def real(random: Random) -> Inputs:
    merges = train_bytes(count_pre_tokens(english_passage(random, 4000)), 150)
    for language, num_removed in (("fra", 100), ("eng", 70)):
        words = count_pre_tokens(passage(random, language, 1500))
        cuts = (encode_word(symbols_of(word), merges) * n for word, n in words.items())
        yield merges, dict(Counter(token for cut in cuts for token in cut)), num_removed


@PRUNE_LEAVES.for_practice
def more_practice(_: Random) -> Inputs:
    yield [(b" ", b"A"), (b"\xe5", b"\xad")], {b" A": 2, b"\xe5\xad": 1, b"\n": 5}, 1


@PRUNE_LEAVES.mistake
def removes_inner_pieces(merges: list[Pair], counts: Counts, num_removed: int) -> list[Pair]:
    """You remove the rarest pieces, even those that another merge still needs. Only a leaf may
    go, or the pieces above it become unreachable."""
    latest_first = merges[::-1]
    rarest = sorted(latest_first, key=lambda pair: counts.get(b"".join(pair), 0))
    return [pair for pair in merges if pair not in rarest[:num_removed]]


@PRUNE_LEAVES.mistake
def uses_are_not_passed_on(merges: list[Pair], counts: Counts, num_removed: int) -> list[Pair]:
    """A removed piece's uses vanish. That text is now spelled with the piece's two parts, so add
    its count to each."""
    for _ in range(num_removed):
        merges = prune_leaves(merges, counts, 1)
    return merges


@PRUNE_LEAVES.mistake
def earliest_goes_in_a_tie(merges: list[Pair], counts: Counts, num_removed: int) -> list[Pair]:
    """Among leaves with equal counts, you remove the one that was learned first. Remove the one
    that was learned last."""
    return prune_leaves(merges[::-1], counts, num_removed)[::-1]
