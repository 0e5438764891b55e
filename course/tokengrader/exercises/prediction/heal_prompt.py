"""The hidden cases and known mistakes of `heal_prompt`."""

from random import Random

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.prediction.reference import (
    Vocabulary,
    heal_prompt,
    longer_pieces,
    spelled,
)
from tokengrader.exercises.prediction.shared import early_gpt2, pieces, random_pieces
from tokengrader.exercises.samples import english_passage

HEAL_PROMPT = Exercise("heal_prompt", heal_prompt)
Healed = tuple[list[int], bytes]


def _case(random: Random, prompt: str, others: str) -> tuple[list[int], Vocabulary]:
    distinct = list(dict.fromkeys(pieces(f"{prompt} {others}")))
    vocabulary = random.sample(distinct, len(distinct))
    return [vocabulary.index(piece) for piece in pieces(prompt)], vocabulary


@HEAL_PROMPT.group("the last token could grow, or could not")
def last_token(random: Random) -> Inputs:
    yield _case(random, "a _", "_cat")
    yield _case(random, "see _http :", "://")
    yield _case(random, "a _cat", "_ _dog")
    yield _case(random, "I _go .", "_got ?.")


@HEAL_PROMPT.group("several tokens are the start of one piece", weight=2)
def several(random: Random) -> Inputs:
    yield _case(random, "a _t e", "_tea es")
    yield _case(random, "a _t e", "_tea")
    yield _case(random, "a _ x y", "_xyz ya")
    yield _case(random, "a b c", "bc ca")
    yield _case(random, "a _t e", "_to es")
    for _ in range(8):
        vocabulary = random_pieces(random, "ab", 5)
        letters = [vocabulary.index(b"a"), vocabulary.index(b"b")]
        yield random.choices(letters, k=6), vocabulary


@HEAL_PROMPT.group("the first token and the end token stay")
def edges(random: Random) -> Inputs:
    yield [], pieces("a ab")
    yield from [_case(random, "a", "ab"), _case(random, "a b", "abc bc")]
    yield from [_case(random, "x a $", "ab"), _case(random, "x a $ b", "abc bc")]
    yield from [_case(random, "$ a b", "abc"), _case(random, "x $ a", "b")]


@HEAL_PROMPT.group("real prompts, cut at any character")
def real(random: Random) -> Inputs:
    vocabulary, tokenizer = early_gpt2()
    for _ in range(3):
        text = english_passage(random, 120)
        yield tokenizer.encode(text + " "), vocabulary
        yield tokenizer.encode(text[: random.randint(20, 40)]), vocabulary
    yield tokenizer.encode("They formed a governme"), vocabulary


@HEAL_PROMPT.for_practice
def more_practice(_: Random) -> Inputs:
    yield [0, 1, 2], [b"\n", b" ", b"\xc3", "é".encode(), " é".encode()]
    yield [2, 0, 1], [b"", b"t", b"y", b"to", b"yt"]


@HEAL_PROMPT.shows_working
def each_tail(case: Case, returned: Healed) -> list[str]:
    ids, vocabulary = case.args
    lines: list[str] = []
    for kept in range(len(ids) - 1, max(0, min(len(case.returns[0]), len(returned[0])) - 1), -1):
        if not vocabulary[ids[kept]]:
            return [*lines, "Then comes the end token, which stays."]
        tail = spelled(ids[kept:], vocabulary)
        longer = longer_pieces(vocabulary, tail)
        lines.append(f"{tail!r} is the start of {repr(longer[0]) if longer else 'nothing longer'}.")
    return lines[:5]


@HEAL_PROMPT.mistake
def backs_up_one_token_at_most(ids: list[int], vocabulary: Vocabulary) -> Healed:
    """You never remove more than one token. An unfinished word can be several tokens, so try
    longer tails too."""
    kept, tail = heal_prompt(ids[-2:], vocabulary)
    return ids[:-2] + kept, tail


@HEAL_PROMPT.mistake
def stops_at_the_first_failure(ids: list[int], vocabulary: Vocabulary) -> Healed:
    """You stop at the first tail that could not grow. A longer tail still may: no piece
    starts with "xy", but " xyz" starts with " xy". Try them all."""
    kept = len(ids)
    while kept > 1 and vocabulary[ids[kept - 1]]:
        if not longer_pieces(vocabulary, spelled(ids[kept - 1 :], vocabulary)):
            break
        kept -= 1
    return ids[:kept], spelled(ids[kept:], vocabulary)


@HEAL_PROMPT.mistake
def takes_the_shortest_tail(ids: list[int], vocabulary: Vocabulary) -> Healed:
    """You remove the shortest tail that could grow. Remove the longest, so that the model can
    choose any piece that crosses the end of the prompt."""
    for start in reversed(range(len(ids) - 1)):
        kept, tail = heal_prompt(ids[start:], vocabulary)
        if tail:
            return ids[:start] + kept, tail
    return ids, b""


@HEAL_PROMPT.mistake
def piece_need_not_be_longer(ids: list[int], vocabulary: Vocabulary) -> Healed:
    """You remove a tail that is a whole piece, even if no piece is longer. Every piece starts with
    itself, so also compare the lengths."""
    return heal_prompt(ids, [*vocabulary, *(piece + b"\xff" for piece in vocabulary)])


@HEAL_PROMPT.mistake
def removes_the_first_token(ids: list[int], vocabulary: Vocabulary) -> Healed:
    """You can remove the whole prompt. The model needs at least one token to read, so the first
    one always stays."""
    kept, tail = heal_prompt([0, *ids], vocabulary)
    return kept[1:], tail
