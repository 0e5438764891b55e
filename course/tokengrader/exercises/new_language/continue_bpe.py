"""The hidden cases and known mistakes of `continue_bpe`."""

from itertools import islice
from random import Random

from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.byte_level.oracles import ranks_of, ranks_within
from tokengrader.exercises.byte_level.reference import merge_by_rank
from tokengrader.exercises.byte_level.shared import passage
from tokengrader.exercises.new_language.oracles import gpt2_words
from tokengrader.exercises.new_language.reference import Ranks, Words, continue_bpe, joined_pieces
from tokengrader.exercises.new_language.shared import random_ranks, random_word, ranked, shuffled
from tokengrader.oracles.tiktoken_bytes import published

CONTINUE_BPE = Exercise("continue_bpe", continue_bpe)


def _cut(ranks: Ranks, num_new: int, **frequencies: int) -> tuple[Ranks, Words, int]:
    words = {tuple(merge_by_rank(word.encode(), ranks)): n for word, n in frequencies.items()}
    return ranks, words, num_new


def _random_words(random: Random, letters: str) -> dict[str, int]:
    return {random_word(random, letters, 1, 8): random.randint(1, 5) for _ in range(4)}


@CONTINUE_BPE.group("new pieces from old tokens")
def small(random: Random) -> Inputs:
    yield _cut(ranked("a b c ab"), 0, abc=2)
    yield _cut(ranked("a b c ab"), 1, abc=2)
    yield _cut(ranked("a b c d ab"), 2, abcd=3, cd=2)
    for _ in range(4):
        yield _cut(ranked("a b c d"), 1, ab=random.randint(4, 99), cd=1, cda=2)


@CONTINUE_BPE.group("ties, runs and pairs that run out")
def ties(random: Random) -> Inputs:
    yield from [_cut(ranked("a"), 2), _cut(ranked("a"), 5, aaaaa=1)]
    yield _cut(ranked("a b c y z ab"), 1, abc=2, zy=2)
    for _ in range(15):
        yield _cut(ranked("a b c ab"), random.randint(3, 20), **_random_words(random, "abc"))


@CONTINUE_BPE.group("every old id is kept")
def old_ids(random: Random) -> Inputs:
    yield _cut({b"a": 7, b"b": 3}, 1, ab=1)
    yield _cut(ranked("a b c d abc"), 2, abc=3, cd=1)
    for _ in range(15):
        ranks = {piece: 2 * rank for piece, rank in random_ranks(random, "abc", 8).items()}
        known = {piece.decode(): 3 for piece in list(ranks)[-2:]}
        yield _cut(shuffled(random, ranks), 6, **_random_words(random, "abc") | known)


@CONTINUE_BPE.group("GPT-2 learns a language")
def real(random: Random) -> Inputs:
    for language in ("fin", "amh"):
        text = passage(random, language, 600)
        yield ranks_within(text.encode(), ranks_of(published("gpt2")), 16), gpt2_words(text), 40


@CONTINUE_BPE.for_practice
def more_practice(_: Random) -> Inputs:
    pieces = [b" ", b"A", b"\n", b"\xc3", b"\xa9", b"\xa8", "é".encode()]
    ranks = {piece: rank for rank, piece in enumerate(pieces)}
    yield _cut(ranks, 3, **{" Aé": 3, "è\n": 2})


@CONTINUE_BPE.mistake
def numbers_from_the_size(ranks: Ranks, words: Words, num_new: int) -> Ranks:
    """Your new ids start at the number of old pieces. Old ids can have gaps, so start just above
    the highest."""
    new = list(continue_bpe(ranks, words, num_new))[len(ranks) :]
    return ranks | {piece: rank for rank, piece in enumerate(new, len(ranks))}


@CONTINUE_BPE.mistake
def renumbers_an_old_piece(ranks: Ranks, words: Words, num_new: int) -> Ranks:
    """When a merge makes a piece that the vocabulary already has, you give it a new id. It must
    keep its old one, and it does not count as new."""
    made = islice(joined_pieces(words), num_new)
    return ranks | {piece: rank for rank, piece in enumerate(made, max(ranks.values()) + 1)}


@CONTINUE_BPE.mistake
def starts_again_from_bytes(ranks: Ranks, words: Words, num_new: int) -> Ranks:
    """Your training starts from single bytes. Start from the old tokenizer's tokens, which are the
    symbols that a new merge will meet."""
    spelled = {tuple(bytes([value]) for value in b"".join(word)): n for word, n in words.items()}
    return continue_bpe(ranks, spelled, num_new)


@CONTINUE_BPE.mistake
def ignores_frequency(ranks: Ranks, words: Words, num_new: int) -> Ranks:
    """Every word counts once. One that occurs five times holds its pairs five times."""
    return continue_bpe(ranks, dict.fromkeys(words, 1), num_new)


@CONTINUE_BPE.mistake
def counts_old_pieces_as_new(ranks: Ranks, words: Words, num_new: int) -> Ranks:
    """A merge that makes a piece which is already there counts towards `num_new`, so you add too
    few. Go on until that many pieces are really new."""
    made = set(islice(joined_pieces(words), num_new))
    return continue_bpe(ranks, words, len(made - ranks.keys()))
