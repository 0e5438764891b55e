"""The hidden cases and known mistakes of `model_costs`."""

from itertools import accumulate
from random import Random

from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.text import reference
from tokengrader.exercises.text.shared import LANGUAGES, TOKENIZERS, articles, token_counts

MODEL_KEYS = ("layers", "heads", "kv_heads", "head_size", "bytes_per_number")
SMOLLM2 = dict(zip(MODEL_KEYS, (30, 9, 3, 64, 2), strict=True))

MODEL_COSTS = Exercise("model_costs", reference.model_costs)


def model_sizes(*sizes: int) -> dict[str, int]:
    """Return a model's description, from its sizes in the order of `MODEL_KEYS`."""
    return dict(zip(MODEL_KEYS, sizes, strict=True))


@MODEL_COSTS.group("one text")
def costs_of_one_text(random: Random) -> Inputs:
    yield {"a": [3]}, model_sizes(1, 1, 1, 1, 1)
    yield {"a": [1], "b": [5]}, model_sizes(3, 2, 2, 7, 4)
    yield {"a": [0], "b": [random.randint(6, 99)]}, model_sizes(5, 3, 3, 8, 2)


@MODEL_COSTS.group("several texts")
def costs_of_several_texts(random: Random) -> Inputs:
    yield from [({}, model_sizes(1, 1, 1, 1, 1)), ({"a": []}, model_sizes(1, 1, 1, 1, 1))]
    yield {"a": [3, 3]}, model_sizes(1, 1, 1, 1, 1)
    for _ in range(4):
        yield {name: random.choices(range(50), k=3) for name in "abc"}, model_sizes(3, 2, 2, 5, 4)


@MODEL_COSTS.group("heads that share keys and values")
def shared_heads(random: Random) -> Inputs:
    yield {"a": [3]}, model_sizes(1, 4, 1, 1, 1)
    for kv_heads in (1, 2, 3):
        yield (
            {"a": [random.randint(3, 9000)]},
            model_sizes(random.randint(2, 40), 12, kv_heads, 64, 2),
        )


@MODEL_COSTS.group("tiktoken's and sentencepiece's counts in many scripts")
def real_costs(random: Random) -> Inputs:
    for language in ("English", *LANGUAGES, "Thai"):
        texts = articles(random, language, 4)
        lengths = {name: token_counts(name, texts) for name in TOKENIZERS}
        yield {"bytes": [len(text.encode()) for text in texts], **lengths}, SMOLLM2


@MODEL_COSTS.mistake
def squares_the_total(
    lengths: dict[str, list[int]], model: dict[str, int]
) -> dict[str, tuple[int, int]]:
    """The texts are treated as one long text. A token looks only at its own text, so square each
    length before you add."""
    grids = model["layers"] * model["heads"]
    each = 2 * model["layers"] * model["kv_heads"] * model["head_size"] * model["bytes_per_number"]
    return {name: (grids * sum(ns) ** 2, each * sum(ns)) for name, ns in lengths.items()}


@MODEL_COSTS.mistake
def counts_half_the_grid(
    lengths: dict[str, list[int]], model: dict[str, int]
) -> dict[str, tuple[int, int]]:
    """Only the scores of each token with itself and earlier ones are counted. This exercise counts
    the whole grid."""
    grids = model["layers"] * model["heads"]
    each = 2 * model["layers"] * model["kv_heads"] * model["head_size"] * model["bytes_per_number"]
    return {
        name: (grids * sum(n * (n + 1) // 2 for n in ns), each * sum(ns))
        for name, ns in lengths.items()
    }


@MODEL_COSTS.mistake
def caches_keys_only(
    lengths: dict[str, list[int]], model: dict[str, int]
) -> dict[str, tuple[int, int]]:
    """The cache is half its true size. It holds two vectors each time: a key and a value."""
    grids = model["layers"] * model["heads"]
    each = model["layers"] * model["kv_heads"] * model["head_size"] * model["bytes_per_number"]
    return {name: (grids * sum(n * n for n in ns), each * sum(ns)) for name, ns in lengths.items()}


@MODEL_COSTS.mistake
def caches_every_head(
    lengths: dict[str, list[int]], model: dict[str, int]
) -> dict[str, tuple[int, int]]:
    """The cache is counted for every head, but heads can share their keys and values. `heads` sets
    the number of scores, and `kv_heads` sets the size of the cache."""
    grids = model["layers"] * model["heads"]
    each = 2 * grids * model["head_size"] * model["bytes_per_number"]
    return {name: (grids * sum(n * n for n in ns), each * sum(ns)) for name, ns in lengths.items()}


@MODEL_COSTS.mistake
def counts_numbers_not_bytes(
    lengths: dict[str, list[int]], model: dict[str, int]
) -> dict[str, tuple[int, int]]:
    """This is how many numbers the cache holds. Each of them takes `bytes_per_number` bytes."""
    grids = model["layers"] * model["heads"]
    each = 2 * model["layers"] * model["kv_heads"] * model["head_size"]
    return {name: (grids * sum(n * n for n in ns), each * sum(ns)) for name, ns in lengths.items()}


@MODEL_COSTS.mistake
def totals_carry_over(
    lengths: dict[str, list[int]], model: dict[str, int]
) -> dict[str, tuple[int, int]]:
    """Each tokenizer's costs include those of the tokenizers before it. Start its totals from 0."""
    so_far = dict(zip(lengths, accumulate(lengths.values()), strict=True))
    return reference.model_costs(so_far, model)
