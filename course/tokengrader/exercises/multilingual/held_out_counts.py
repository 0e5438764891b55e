"""The hidden cases and known mistakes of `held_out_counts`."""

from itertools import permutations
from random import Random
from typing import Any

from tokencourse.checks.compare import same
from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.multilingual import reference, shared
from tokengrader.exercises.multilingual.oracles import held_out_counts
from tokengrader.exercises.multilingual.shared import LANGUAGES, Texts
from tokengrader.exercises.working import brief, listed
from tokengrader.oracles.sentencepiece_training import PLAIN_BPE, count_characters, train

RESERVED_PIECES = 257  # the unknown token and the bytes

HELD_OUT_COUNTS = Exercise("held_out_counts", held_out_counts, from_scratch=False)


def _trained(lines: list[str], held_out: Texts, merges: int) -> Case:
    """`merges` is far below the number at which pairs run out, where versions may differ."""
    args = lines, held_out, RESERVED_PIECES + count_characters(lines) + merges
    return Case(args, held_out_counts(*args), oracle="sentencepiece")


@HELD_OUT_COUNTS.group("one passage of familiar characters")
def familiar_characters(random: Random) -> Inputs:
    lines = ["low low low lowest", "newer newer wider"]
    yield _trained(lines, {"English": ["slower"]}, 2)
    yield _trained(lines, {"English": ["tides tides tides tides lower"]}, 6)
    # The same characters and size, so that a tokenizer kept from the call above is wrong.
    yield _trained(["tides tides tides", "lower now"], {"English": ["tides tides tides"]}, 6)


@HELD_OUT_COUNTS.group("characters that training never saw")
def unseen_characters(random: Random) -> Inputs:
    lines = ["the cat sat on the mat", "the hat"]
    yield _trained(lines, {"Greek": ["γάτα"]}, 3)
    yield _trained(lines, {"English": ["the", "", "cat\nsat"], "Thai": [], "Chinese": ["猫"]}, 4)
    yield _trained(lines, {"French": ["the\u0301  chat"]}, 5)
    yield _trained(lines, {"English": [" the hat\n"]}, 4)


@HELD_OUT_COUNTS.group("an English-only tokenizer on held-out articles")
def english_only(random: Random) -> Inputs:
    for merges in (50, 300):
        pools, held_out = shared.split(random, LANGUAGES[::2])
        yield _trained(pools["English"], held_out, merges)


@HELD_OUT_COUNTS.group("a balanced tokenizer on held-out articles")
def balanced(random: Random) -> Inputs:
    for size in (2, 6):
        pools, held_out = shared.split(random, random.sample(LANGUAGES, size))
        lines = reference.training_mix(pools, dict.fromkeys(pools, 1 / size), 4000 * size)
        yield _trained(lines, held_out, 80 * size)


@HELD_OUT_COUNTS.for_practice
def more_practice(random: Random) -> Inputs:
    lines = ["low low low lowest", "newer newer wider", "The lower tide"]
    passages = ["slower", "The tide", "new wide", " low ", "été", "lowest low"]
    # Enough words to fill the bytes' places with merges, so that leaving them out is no crash.
    words = ["".join(letters) for letters in permutations("abcde")]
    yield _trained([" ".join(word * 2 for word in words)], {"A": ["é"]}, 1)
    for merges in (3, 7):
        yield _trained(lines, {name: random.sample(passages, 2) for name in ("A", "B")}, merges)
    yield _trained(["été été thé", "le thé"], {"A": ["the\u0301  thé"], "B": []}, 2)
    # The same characters and size, so that a tokenizer kept from one call is wrong in the other.
    for line in ("abc abc abc cb", "cba cba cba ab"):
        yield _trained([line], {"A": ["abc abc"]}, 2)


@HELD_OUT_COUNTS.mistake
def no_byte_fallback(lines: list[str], held_out: Texts, vocab_size: int) -> dict[str, int]:
    """Byte fallback is off. Text in an unseen script then becomes a few unknown tokens and looks
    cheap, and training may fail to fill the 256 places of the bytes. Switch it on."""
    tokenizer = train(lines, vocab_size=vocab_size, **PLAIN_BPE)
    return {x: sum(len(tokenizer.encode(p)) for p in text) for x, text in held_out.items()}


@HELD_OUT_COUNTS.mistake
def trains_on_held_out_text(lines: list[str], held_out: Texts, vocab_size: int) -> dict[str, int]:
    """The held-out passages are part of the training text, so the counts are too low, or training
    fails. Train on `lines` alone."""
    leaked = lines + [passage for text in held_out.values() for passage in text]
    return held_out_counts(leaked, held_out, vocab_size)


@HELD_OUT_COUNTS.mistake
def counts_passages_not_tokens(
    lines: list[str], held_out: Texts, vocab_size: int
) -> dict[str, int]:
    """These are the numbers of passages. Given a list, `encode` returns one list of ids for each
    passage: add up the lengths of those."""
    return {language: len(passages) for language, passages in held_out.items()}


@HELD_OUT_COUNTS.mistake
def measures_joined_passages(lines: list[str], held_out: Texts, vocab_size: int) -> dict[str, int]:
    """The passages are joined into one text, which changes the tokens at every join. Encode each
    by itself, and add up the lengths."""
    return held_out_counts(
        lines, {x: ["\n".join(text)] for x, text in held_out.items()}, vocab_size
    )


@HELD_OUT_COUNTS.shows_working
def first_wrong_language(case: Case, counts: Any) -> list[str]:
    """Give the tokens of each passage of the first language whose count differs."""
    lines, held_out, vocab_size = case.args
    language = next(x for x in held_out if not same(counts[x], case.returns[x]))
    if not held_out[language]:
        return [f"{language} has no passages, so it has 0 tokens."]
    tokenizer = train(lines, vocab_size=vocab_size, byte_fallback=True, **PLAIN_BPE)
    cuts = [tokenizer.encode(passage, out_type=str) for passage in held_out[language]]
    return [
        f"The count of {language} is the first that differs.",
        f"  tokens in each passage: {listed(str(len(cut)) for cut in cuts)}",
        f"  the first passage is cut into {listed(map(brief, cuts[0]))}",
    ]
