"""The hidden cases and known mistakes of `gpt2_input`."""

from random import Random
from typing import Any

import numpy as np

from tokencourse import gpt2_tensor, translation
from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.positions.oracles import gpt2_input
from tokengrader.exercises.positions.reference import Array, padded_input
from tokengrader.exercises.positions.shared import LIMIT, SUMS, busiest_columns
from tokengrader.exercises.samples import english_passage
from tokengrader.oracles.tiktoken_bytes import published

Batch = tuple[Array, Array]

GPT2_INPUT = Exercise("gpt2_input", gpt2_input, tolerance=SUMS, from_scratch=False)


def real_tables(random: Random) -> tuple[Array, Array]:
    """Two columns of each of GPT-2's tables: 400 KB, where the whole would be 157 MB."""
    columns = busiest_columns(random, 2)
    return gpt2_tensor("wte.weight")[:, columns], gpt2_tensor("wpe.weight")[:, columns]


def as_gpt2_reads(texts: list[str], tables: tuple[Array, Array]) -> Case:
    """Return a case whose expected vectors come from tiktoken's ids and these tables."""
    oracle = "tiktoken's ids and GPT-2's tables"
    return Case((texts, *tables), gpt2_input(texts, *tables), oracle=oracle)


@GPT2_INPUT.group("one text")
def single_texts(random: Random) -> Inputs:
    tables = real_tables(random)
    for text in ("the the", f" {english_passage(random, 300)}\n"):
        yield as_gpt2_reads([text], tables)


@GPT2_INPUT.group("batches")
def batches_of_texts(random: Random) -> Inputs:
    tables = real_tables(random)
    yield as_gpt2_reads(["Go on", "Stop", "Wait for me!"], tables)
    yield as_gpt2_reads([english_passage(random, size) for size in (60, 200, 120)] + [""], tables)
    yield as_gpt2_reads(["", "Go on"], tables)


@GPT2_INPUT.group("other scripts and typed special tokens")
def unusual_texts(random: Random) -> Inputs:
    tables = real_tables(random)
    yield as_gpt2_reads(["a<|endoftext|>b"], tables)
    articles = [random.choice(translation(code).articles) for code in ("tha", "rus", "jpn")]
    yield as_gpt2_reads([*(article[:40] for article in articles), "e\u0301  😉"], tables)


@GPT2_INPUT.group("the length limit")
def texts_at_the_limit(random: Random) -> Inputs:
    token_table, position_table = real_tables(random)
    # " go" is one token. The second table is cut short, since the limit is the table's own length.
    yield as_gpt2_reads([" go" * LIMIT], (token_table, position_table))
    yield Case((["Hi", " go" * 6], token_table, position_table[:5]), raises=ValueError)


@GPT2_INPUT.for_practice
def made_up_tables(random: Random) -> Inputs:
    """GPT-2's own rows are not ours to pass on, and rows that repeat take little room."""
    token_table = np.resize(np.arange(1, 39, dtype=np.float16), (50257, 2))
    position_table = 100 * np.arange(1, 13, dtype=np.float16).reshape(6, 2)
    batches = [["Hi"], ["the cat sat"], ["Go on", "Stop"], ["No", "Wait for me!", "Yes."]]
    for texts in [*batches, ["", " é\n"], [" go" * 6]]:
        yield texts, token_table, position_table
    yield ["<|endoftext|>", "Hi"], token_table, np.vstack([position_table, -position_table])
    yield Case((["Hi", " go" * 7], token_table, position_table), raises=ValueError)
    yield ["Go", "on we go"], -token_table, position_table


def _encode(texts: list[str], **policy: Any) -> list[list[int]]:
    policy = {"disallowed_special": ()} | policy
    return [published("gpt2").encode(text, **policy) for text in texts]


def _pipeline(batch: list[list[int]], token_table: Array, position_table: Array) -> Batch:
    return padded_input(batch, published("gpt2").eot_token, token_table, position_table)


@GPT2_INPUT.mistake
def forgets_the_positions(texts: list[str], token_table: Array, position_table: Array) -> Batch:
    """These are the token rows alone, so the model could not see order. Add each token's row of
    the position table."""
    return _pipeline(_encode(texts), token_table, 0 * position_table)


@GPT2_INPUT.mistake
def pads_on_the_right(texts: list[str], token_table: Array, position_table: Array) -> Batch:
    """The padding is on the right. Put it on the left, so that every text ends in the last column,
    where the model will continue."""
    vectors, mask = _pipeline(_encode(texts), token_table, position_table)
    order = np.argsort(1 - mask, kind="stable")
    return np.take_along_axis(vectors, order[..., None], 1), np.take_along_axis(mask, order, 1)


@GPT2_INPUT.mistake
def padding_takes_up_positions(
    texts: list[str], token_table: Array, position_table: Array
) -> Batch:
    """A padded text does not start at position 0, so its vectors depend on the rest of the batch.
    Work out the positions from the mask."""
    vectors, mask = _pipeline(_encode(texts), token_table, 0 * position_table)
    return vectors + position_table[: mask.shape[1]], mask


@GPT2_INPUT.mistake
def pads_with_id_zero(texts: list[str], token_table: Array, position_table: Array) -> Batch:
    """The padding has id 0, which in GPT-2 is the piece `!`. The exercise asks you to pad with
    `<|endoftext|>`."""
    return padded_input(_encode(texts), 0, token_table, position_table)


@GPT2_INPUT.mistake
def obeys_typed_special(texts: list[str], token_table: Array, position_table: Array) -> Batch:
    """A typed `<|endoftext|>` has become the special token, so a user could end the document.
    Encode it as ordinary text, as in chapter 5."""
    return _pipeline(_encode(texts, allowed_special="all"), token_table, position_table)


@GPT2_INPUT.mistake
def refuses_typed_special(texts: list[str], token_table: Array, position_table: Array) -> Batch:
    """A text that spells a special token raises an error, which is tiktoken's default. Here it
    should be encoded as ordinary text."""
    return _pipeline(_encode(texts, disallowed_special="all"), token_table, position_table)


@GPT2_INPUT.mistake
def truncates_long_text(texts: list[str], token_table: Array, position_table: Array) -> Batch:
    """A text that is too long is cut short, and the caller is never told. Raise `ValueError`."""
    batch = [row[: len(position_table)] for row in _encode(texts)]
    return _pipeline(batch, token_table, position_table)
