"""The hidden cases and known mistakes of `from_tokenizer_json`."""

from random import Random

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.byte_level.shared import passage
from tokengrader.exercises.shipping.oracles import gpt2_merges, gpt2_ranks
from tokengrader.exercises.shipping.reference import (
    Document,
    Ranks,
    bytes_of,
    from_tokenizer_json,
    merged_ids,
    recover_merges,
    spell_bytes,
)
from tokengrader.exercises.shipping.shared import random_text, shuffled, trained, vocabulary

FROM_TOKENIZER_JSON = Exercise("from_tokenizer_json", from_tokenizer_json)


def _file(ranks: Ranks, *, old_form: bool = False) -> Document:
    pairs = [list(map(spell_bytes, pair)) for pair in recover_merges(ranks)]
    model = {
        "type": "BPE",
        "vocab": {spell_bytes(piece): rank for piece, rank in ranks.items()},
        "merges": list(map(" ".join, pairs)) if old_form else pairs,
    }
    return {"added_tokens": [], "model": model}


def _with_added(document: Document, content: str, id_: int, *, in_vocab: bool) -> Document:
    document["added_tokens"].append({"id": id_, "content": content, "special": "|" in content})
    if in_vocab:
        vocab = document["model"]["vocab"]
        # Some vocabularies have their special tokens first, and others last.
        document["model"]["vocab"] = vocab | {content: id_} if id_ else {content: id_} | vocab
    return document


def _random_ranks(random: Random) -> Ranks:
    return trained(random_text(random, random.choice(["ab \n", "é字 ", "xí\t"]), 30), 5)


@FROM_TOKENIZER_JSON.group("pieces in the byte alphabet")
def pieces(random: Random) -> Inputs:
    yield from [(_file({}),), (_file(vocabulary("_a _ab")),)]
    yield (_file({bytes([value]): 255 - value for value in range(256)}) | {"normalizer": None},)
    for _ in range(5):
        yield (_file(shuffled(random, _random_ranks(random))),)


@FROM_TOKENIZER_JSON.group("added tokens")
def added_tokens(random: Random) -> Inputs:
    yield (_with_added(_file(vocabulary("<s s>")), "<|s|>", 5, in_vocab=True),)
    yield (_with_added(_file({b"a": 1, b"b": 2}), "<｜end｜>", 0, in_vocab=True),)
    for _ in range(4):
        document = _with_added(_file(_random_ranks(random)), "<tool>", 50, in_vocab=True)
        yield (_with_added(document, "<|end|>", 51, in_vocab=random.random() < 0.5),)
    yield (_with_added(_file(vocabulary("no")), "<|pad|>", 3, in_vocab=False),)


@FROM_TOKENIZER_JSON.group("parts of GPT-2's files, with merges as strings")
def real_files(random: Random) -> Inputs:
    yield (_file(vocabulary("th the _the"), old_form=True),)
    for language in ("eng", "tur", "rus", "kor"):
        ranks = gpt2_ranks(passage(random, language, 60))
        document = _with_added(_file(ranks), "<|endoftext|>", 50256, in_vocab=True)
        document["model"]["merges"] = gpt2_merges(ranks)
        yield Case((document,), ranks, oracle="tiktoken")


@FROM_TOKENIZER_JSON.group("files that tiktoken cannot run")
def refusals(random: Random) -> Inputs:
    for old_form, at in ((False, 0), (True, 1), (False, random.randrange(3))):
        document = _file(vocabulary("ab cd _a _c"), old_form=old_form)
        merges = document["model"]["merges"]
        merges[at], merges[at + 1] = merges[at + 1], merges[at]
        yield Case((document,), raises=ValueError)
    for normalizer in ("NFC", "Lowercase"):
        document = _file(_random_ranks(random)) | {"normalizer": {"type": normalizer}}
        yield Case((document,), raises=ValueError)
    for model in ({"type": "WordPiece", "vocab": {"a": 0}}, {"type": "Unigram", "vocab": []}):
        yield Case(({"added_tokens": [], "model": model},), raises=ValueError)
    for piece in ("▁a", " a"):
        document = _file(vocabulary("ab"))
        document["model"]["vocab"][piece] = 3
        yield Case((document,), raises=ValueError)
    for pieces in ("ab bc abc", "ab bc abc _a"):
        document = _file(vocabulary(pieces))
        document["model"]["merges"].insert(3, ["a", "bc"])  # a second way to make one piece
        yield (document,)


@FROM_TOKENIZER_JSON.for_practice
def more_practice(_: Random) -> Inputs:
    yield (_file(vocabulary("_a")) | {"normalizer": None},)
    # The first and last byte of each range in the byte alphabet.
    ends = (0, 32, 33, 126, 127, 160, 161, 172, 173, 174, 255)
    yield (_file({bytes([value]): rank for rank, value in enumerate(ends)}),)
    document = _file(vocabulary("to"))
    document["model"]["vocab"]["▁t"] = 3
    yield Case((document,), raises=ValueError)


@FROM_TOKENIZER_JSON.mistake
def encodes_the_spelling(document: Document) -> Ranks:
    """You encode each spelling as UTF-8, so Ġ becomes two bytes. Each character stands for one
    byte: turn your table from exercise 1 around."""
    return {spell_bytes(p).encode(): rank for p, rank in from_tokenizer_json(document).items()}


@FROM_TOKENIZER_JSON.mistake
def keeps_added_tokens(document: Document) -> Ranks:
    """Added tokens that are also in `vocab` end up among your ranks. They are not made of merged
    bytes, so leave them out before you read the spellings."""
    return from_tokenizer_json(document | {"added_tokens": []})


@FROM_TOKENIZER_JSON.mistake
def trusts_the_order_of_ids(document: Document) -> Ranks:
    """You accept a file whose ids are not in the order of its merges. tiktoken would merge in the
    order of the ids, and cut text differently. Raise ValueError."""
    return from_tokenizer_json(document | {"model": document["model"] | {"merges": []}})


@FROM_TOKENIZER_JSON.mistake
def ignores_the_normalizer(document: Document) -> Ranks:
    """You accept a file that has a normalizer. tiktoken has none, so it would give other ids for
    some texts. Raise ValueError."""
    return from_tokenizer_json(document | {"normalizer": None})


@FROM_TOKENIZER_JSON.mistake
def refuses_two_merges_for_a_piece(document: Document) -> Ranks:
    """You refuse a file in which two merges in a row make the same piece. The ids must never go
    down, but they may repeat."""
    ranks, ids = from_tokenizer_json(document), merged_ids(document["model"])
    if len(set(ids)) < len(ids):
        raise ValueError("the ids do not rise")
    return ranks


@FROM_TOKENIZER_JSON.mistake
def numbers_the_pieces_again(document: Document) -> Ranks:
    """You number the pieces yourself, in the order of the dict. The model was trained on the
    file's ids, so keep them."""
    ranks = from_tokenizer_json(document)
    kept = (piece for piece, id_ in document["model"]["vocab"].items() if id_ in ranks.values())
    return {bytes_of(piece): rank for rank, piece in enumerate(kept)}


@FROM_TOKENIZER_JSON.mistake
def refuses_an_empty_normalizer(document: Document) -> Ranks:
    """You refuse a file because it has the key `normalizer`. Real files have that key with the
    value None, which means that there is no normalizer."""
    if "normalizer" in document:
        raise ValueError("tiktoken has no normalizer")
    return from_tokenizer_json(document)
