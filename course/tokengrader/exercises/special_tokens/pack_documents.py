"""The hidden cases and known mistakes of `pack_documents`."""

from itertools import product
from random import Random

from tokencourse import load_tokenizer
from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.special_tokens.reference import pack_documents
from tokengrader.exercises.special_tokens.shared import Ids, passages, some_ids, some_rows

PACK_DOCUMENTS = Exercise("pack_documents", pack_documents)


@PACK_DOCUMENTS.group("full blocks")
def full_blocks(random: Random) -> Inputs:
    yield from [([[7]], 3, 1, 2), ([[7], [8]], 2, 1, 2), ([[7, 8]], 1, 1, 2)]
    yield [some_ids(random, 3), some_ids(random, 1)], 4, 5, 6
    yield [some_ids(random, 7), some_ids(random, 1)], 3, 2, 2


@PACK_DOCUMENTS.group("short blocks and empty documents")
def leftovers(random: Random) -> Inputs:
    yield from [([], 4, 1, 2), ([[7]], 8, 1, 2), ([[7, 8]], 3, 1, 2), ([[7], [], [8]], 4, 1, 2)]
    for _ in range(8):
        yield some_rows(random), random.randint(2, 9), 1, 2


@PACK_DOCUMENTS.group("no start or no end token")
def missing_markers(random: Random) -> Inputs:
    yield [[], []], 2, -1, -1
    for bos_id, eos_id in product((-1, 0, 1), (-1, 0, 2)):
        documents = [some_ids(random, 2), some_ids(random, 4)]
        yield documents, 2, bos_id, eos_id


@PACK_DOCUMENTS.group("sentencepiece's start and end tokens on real text")
def real_documents(random: Random) -> Inputs:
    for name in ("mistral-v1", "t5"):
        model = load_tokenizer(name).backend
        for size in (16, 128):
            texts = passages(random, 6)
            marked = (model.encode(t, add_bos=model.bos_id() >= 0, add_eos=True) for t in texts)
            stream = [id_ for document in marked for id_ in document]
            blocks = [stream[at : at + size] for at in range(0, len(stream), size)]
            args = [model.encode(text) for text in texts], size, model.bos_id(), model.eos_id()
            yield Case(args, blocks, oracle="sentencepiece")


@PACK_DOCUMENTS.mistake
def drops_the_last_block(
    documents: list[Ids], block_size: int, bos_id: int, eos_id: int
) -> list[Ids]:
    """The ids after the last full block are lost. Here they make one more, shorter block."""
    blocks = pack_documents(documents, block_size, bos_id, eos_id)
    return [block for block in blocks if len(block) == block_size]


@PACK_DOCUMENTS.mistake
def writes_minus_one(documents: list[Ids], block_size: int, bos_id: int, eos_id: int) -> list[Ids]:
    """-1 is not an id: it says that the tokenizer has no such token. Add nothing in its place."""
    return pack_documents([[bos_id, *ids, eos_id] for ids in documents], block_size, -1, -1)


@PACK_DOCUMENTS.mistake
def zero_taken_for_none(
    documents: list[Ids], block_size: int, bos_id: int, eos_id: int
) -> list[Ids]:
    """A start or end token with the id 0 is left out. Only -1 means that there is none."""
    return pack_documents(documents, block_size, bos_id or -1, eos_id or -1)


@PACK_DOCUMENTS.mistake
def new_block_for_each_document(
    documents: list[Ids], block_size: int, bos_id: int, eos_id: int
) -> list[Ids]:
    """Each document starts a new block, which leaves the room that packing should fill. Join all
    the documents before you cut."""
    return [b for ids in documents for b in pack_documents([ids], block_size, bos_id, eos_id)]


@PACK_DOCUMENTS.mistake
def skips_empty_documents(
    documents: list[Ids], block_size: int, bos_id: int, eos_id: int
) -> list[Ids]:
    """An empty document is left out. It still gets its start and end tokens."""
    return pack_documents([ids for ids in documents if ids], block_size, bos_id, eos_id)


@PACK_DOCUMENTS.mistake
def adds_an_empty_block(
    documents: list[Ids], block_size: int, bos_id: int, eos_id: int
) -> list[Ids]:
    """When the ids fill the blocks exactly, you add an empty block at the end. Keep the last block
    only if it holds something."""
    blocks = pack_documents(documents, block_size, bos_id, eos_id)
    return blocks if blocks and len(blocks[-1]) < block_size else [*blocks, []]
