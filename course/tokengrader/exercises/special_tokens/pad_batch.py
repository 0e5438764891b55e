"""The hidden cases and known mistakes of `pad_batch`."""

from random import Random

from tokencourse import load_tokenizer
from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.special_tokens import oracles
from tokengrader.exercises.special_tokens.reference import pad_batch
from tokengrader.exercises.special_tokens.shared import HUGGING_FACE, Ids, chat, passages, some_rows

PAD_BATCH = Exercise("pad_batch", pad_batch)


@PAD_BATCH.group("padding on the right")
def right_padding(random: Random) -> Inputs:
    yield from [([], 0, "right"), ([[], []], 0, "right")]
    for rows in ([[7]], [[7], [8, 9]], [[9], [7, 8, 9], []]):
        yield rows, 0, "right"
    for _ in range(5):
        yield some_rows(random), 0, "right"


@PAD_BATCH.group("padding on the left")
def left_padding(random: Random) -> Inputs:
    for rows in ([[7]], [[7], [8, 9]], [[9, 8], [7, 8, 9], []]):
        yield rows, 0, "left"
    for _ in range(5):
        yield some_rows(random), 0, "left"


@PAD_BATCH.group("the padding id as a real token")
def padding_id_in_use(random: Random) -> Inputs:
    yield [[7, 2], [8, 9, 2]], 2, "right"
    yield [[0], [1, 0, 1]], 1, "right"
    for side in ("left", "right") * 3:
        yield [random.choices(range(4), k=length) for length in (2, 5, 3)], 2, side


@PAD_BATCH.group("BERT's and SmolLM2's batches of real text")
def real_batches(random: Random) -> Inputs:
    chats = [oracles.smollm2_chat_text(chat("u", text), True) for text in passages(random, 4, 80)]
    batches = [("smollm2", chats, 2, "left")]
    batches += [(name, passages(random, 6), 0, "right") for name in ("bert", "mbert")]
    for name, texts, pad_id, side in batches:
        rows = [load_tokenizer(name).backend.encode(text).ids for text in texts]
        theirs = oracles.padded_batch(name, texts, pad_id, side)
        yield Case((rows, pad_id, side), theirs, oracle=HUGGING_FACE)


@PAD_BATCH.mistake
def mask_from_ids(sequences: list[Ids], pad_id: int, side: str) -> tuple[list[Ids], list[Ids]]:
    """The mask hides every id that equals `pad_id`, but a real token can have that id too. Build
    the mask from the lengths."""
    rows, _ = pad_batch(sequences, pad_id, side)
    return rows, [[int(id_ != pad_id) for id_ in row] for row in rows]


@PAD_BATCH.mistake
def always_pads_right(sequences: list[Ids], pad_id: int, side: str) -> tuple[list[Ids], list[Ids]]:
    """The padding always goes at the end. With "left" it goes in front, in the ids and the mask."""
    return pad_batch(sequences, pad_id, "right")


@PAD_BATCH.mistake
def pads_with_zero(sequences: list[Ids], pad_id: int, side: str) -> tuple[list[Ids], list[Ids]]:
    """The rows are filled with 0, which is BERT's padding id but not every model's. Use the one
    that you are given."""
    return pad_batch(sequences, 0, side)


@PAD_BATCH.mistake
def pads_in_place(sequences: list[Ids], pad_id: int, side: str) -> tuple[list[Ids], list[Ids]]:
    """The result is right, but the caller's sequences grow. Build new rows, and leave the given
    lists unchanged."""
    rows, mask = pad_batch(sequences, pad_id, side)
    for sequence, row in zip(sequences, rows, strict=True):
        sequence[:] = row
    return sequences, mask


@PAD_BATCH.mistake
def crashes_without_sequences(
    sequences: list[Ids], pad_id: int, side: str
) -> tuple[list[Ids], list[Ids]]:
    """A batch with no sequences raises an error, since it has no longest one. It should give no
    rows and no mask."""
    if not sequences:
        raise ValueError("there is no longest sequence")
    return pad_batch(sequences, pad_id, side)
