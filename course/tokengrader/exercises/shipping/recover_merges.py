"""The hidden cases and known mistakes of `recover_merges`."""

from random import Random
from typing import Any

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.byte_level.reference import merge_by_rank
from tokengrader.exercises.byte_level.shared import passage
from tokengrader.exercises.shipping.oracles import gpt2_merges, gpt2_ranks
from tokengrader.exercises.shipping.reference import (
    Pair,
    Ranks,
    bytes_of,
    in_rank_order,
    pairs_among,
    parts_of,
    recover_merges,
)
from tokengrader.exercises.shipping.shared import (
    random_text,
    shuffled,
    trained,
    untrained,
    vocabulary,
)
from tokengrader.exercises.working import brief, first_difference

RECOVER_MERGES = Exercise("recover_merges", recover_merges)


@RECOVER_MERGES.group("pieces that can be cut in one way")
def one_way(random: Random) -> Inputs:
    yield from [({},), ({b"a": 0},), (vocabulary("ab abc"),), (vocabulary("é _é"),)]
    for _ in range(4):
        a, b, c, d = random.sample("abcdefghijk", 4)
        yield (vocabulary(f"{a}{b} {c}{d} {a}{b}{c}{d} {d}{c}{d}"),)


@RECOVER_MERGES.group("pieces that can be cut in several ways")
def several_ways(random: Random) -> Inputs:
    for pieces in ("ab bc abc", "bc ab abc", "aa aaa aaaa", "ab cd bc abc bcd abcd"):
        yield (vocabulary(pieces),)
    for _ in range(8):
        yield (trained(random_text(random, "aab ", 40), 8),)


@RECOVER_MERGES.group("GPT-2's merges.txt")
def real_merges(random: Random) -> Inputs:
    for language in ("eng", "fra", "rus", "jpn"):
        ranks = gpt2_ranks(passage(random, language, 120))
        merges = [tuple(map(bytes_of, line.split())) for line in gpt2_merges(ranks)]
        yield Case((ranks,), merges, oracle="GPT-2's merges.txt")


@RECOVER_MERGES.group("ranks that no trainer made")
def any_ranks(random: Random) -> Inputs:
    for pieces in ("abc ab", "bc ab cd abcd", "xyz no", "abcd cd ab"):
        yield (vocabulary(pieces),)
    yield ({b"ab": 0, b"abc": 5, b"bc": 2, b"a": 7, b"b": 8, b"c": 9},)
    for _ in range(15):
        yield (shuffled(random, untrained(random, "abc", 10)),)


@RECOVER_MERGES.for_practice
def more_practice(_: Random) -> Inputs:
    yield (vocabulary("\n\n To _To"),)


@RECOVER_MERGES.shows_working
def first_wrong_merge(case: Case, answer: Any) -> list[str]:
    ranks, at = case.args[0], first_difference(answer, case.returns)
    pieces = {b"".join(merges[at]) for merges in (answer, case.returns) if at < len(merges)}
    return [f"Merge {at + 1} is the first that differs."] + [
        f"  {brief(piece)} has rank {ranks[piece]}. "
        f"Without it, merging its bytes ends at {brief(parts_of(piece, ranks))}"
        for piece in sorted(pieces, key=ranks.get)
    ]


def _cuts(piece: bytes, ranks: Ranks) -> list[Pair]:
    halves = ((piece[:at], piece[at:]) for at in range(1, len(piece)))
    return [(left, right) for left, right in halves if left in ranks and right in ranks]


@RECOVER_MERGES.mistake
def takes_the_first_cut(ranks: Ranks) -> list[Pair]:
    """You take the first place where both halves are pieces. Those two may never meet. Merge the
    piece's bytes by rank, and see which two are left."""
    return [cut for piece in in_rank_order(ranks) for cut in _cuts(piece, ranks)[:1]]


@RECOVER_MERGES.mistake
def lists_every_cut(ranks: Ranks) -> list[Pair]:
    """You list every way to cut a piece into two pieces. Only one of them ever happens: the two
    tokens that merging its bytes leaves."""
    return [cut for piece in in_rank_order(ranks) for cut in _cuts(piece, ranks)]


@RECOVER_MERGES.mistake
def uses_only_lower_ranks(ranks: Ranks) -> list[Pair]:
    """You allow only pieces of lower rank. That is enough for a trained vocabulary, but tiktoken
    also builds a piece from parts with a larger rank. Leave out only the piece itself."""
    return pairs_among(
        merge_by_rank(piece, {part: rank for part, rank in ranks.items() if rank < ranks[piece]})
        for piece in in_rank_order(ranks)
    )


@RECOVER_MERGES.mistake
def follows_the_dict_order(ranks: Ranks) -> list[Pair]:
    """Your merges come in the order of the dict. Their order decides which goes first, so sort the
    pieces by rank."""
    return pairs_among(parts_of(piece, ranks) for piece in ranks)


@RECOVER_MERGES.mistake
def keeps_unreachable_pieces(ranks: Ranks) -> list[Any]:
    """When three or more tokens are left, you list them all. A merge joins exactly two, so such a
    piece gets no merge."""
    return [tuple(parts_of(piece, ranks)) for piece in in_rank_order(ranks) if len(piece) > 1]
