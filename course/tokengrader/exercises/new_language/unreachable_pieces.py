"""The hidden cases and known mistakes of `unreachable_pieces`."""

from random import Random

from tokencourse import load_tokenizer
from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.byte_level.oracles import ranks_of, ranks_within
from tokengrader.exercises.byte_level.shared import passage
from tokengrader.exercises.new_language.reference import Ranks, unreachable_pieces
from tokengrader.exercises.new_language.shared import random_ranks, ranked, shuffled

UNREACHABLE_PIECES = Exercise("unreachable_pieces", unreachable_pieces)


@UNREACHABLE_PIECES.group("pieces that no two pieces make")
def no_parts(random: Random) -> Inputs:
    for pieces in ("a", "a b ab", "x y z xyz", "a b c ab abc cab bca", "n o no non noon"):
        yield (ranked(pieces),)
    for _ in range(4):
        a, b, c = random.sample("defghijklm", 3)
        yield (ranked(f"{a} {b} {c} {a}{b} {a}{b}{c} {c}{b}{a}"),)


@UNREACHABLE_PIECES.group("an earlier merge gets in the way")
def blocked(random: Random) -> Inputs:
    yield (ranked("w x y z xy wx yz wxyz"),)
    yield (ranked("w x y z wx yz xy wxyz"),)
    yield (ranked("a b aa aab aaab"),)
    yield (ranked("a b aa ab aaab"),)
    yield (ranked("a b c bc ab abc"),)
    for _ in range(20):
        yield (random_ranks(random, "ab", 12),)


@UNREACHABLE_PIECES.group("in order of rank")
def in_order(random: Random) -> Inputs:
    yield ({b"aaa": 9, b"bbb": 4, b"a": 0, b"b": 1},)
    for _ in range(8):
        yield (shuffled(random, random_ranks(random, "abc", 12)),)


@UNREACHABLE_PIECES.group("parts of Llama 3's vocabulary")
def llama3(random: Random) -> Inputs:
    texts = [passage(random, language, 1500) for language in ("vie", "tur", "rus")]
    ranks = ranks_of(load_tokenizer("llama3").backend)
    for text in (" việc nhiều " + texts[0], *texts[1:]):
        yield (ranks_within(text.encode(), ranks, 16),)


@UNREACHABLE_PIECES.for_practice
def more_practice(_: Random) -> Inputs:
    pieces = [b" ", b"A", b"\n", b"\xc3", b"\xa9", "é".encode(), " Aé".encode(), "é\n".encode()]
    yield ({piece: rank for rank, piece in enumerate(pieces)},)


@UNREACHABLE_PIECES.mistake
def only_looks_for_two_parts(ranks: Ranks) -> list[bytes]:
    """You accept any piece that is two pieces joined. A merge of lower rank can take bytes from
    both parts first, so run the merges and see what is left."""
    longer = [piece for piece in sorted(ranks, key=ranks.__getitem__) if len(piece) > 1]
    return [p for p in longer if not any(p[:i] in ranks and p[i:] in ranks for i in range(len(p)))]


@UNREACHABLE_PIECES.mistake
def looks_up_the_whole_piece(ranks: Ranks) -> list[bytes]:
    """You find no unreachable piece at all. An encoder that first looks up the whole pre-token
    reaches everything: use the merges alone."""
    return []


@UNREACHABLE_PIECES.mistake
def keeps_the_order_of_the_dict(ranks: Ranks) -> list[bytes]:
    """The pieces are right, but they come in the order of the dict. Sort them by rank."""
    return sorted(unreachable_pieces(ranks), key=list(ranks).index)
