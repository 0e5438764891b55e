"""What GPT-2's files, tiktoken, `tokenizers` and `transformers` answer."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tiktoken
from tokenizers import Tokenizer, models, pre_tokenizers, processors

from tokencourse.data import fetch
from tokengrader.exercises.byte_level.oracles import ranks_of, ranks_within
from tokengrader.exercises.byte_level.reference import BYTES
from tokengrader.exercises.shipping.reference import Document, Ranks, Span
from tokengrader.oracles.tiktoken_bytes import published

# No notice that PyTorch is missing, which would go to stderr; and no threads, as the judge forks.
_QUIET = {"TRANSFORMERS_NO_ADVISORY_WARNINGS": "1", "TOKENIZERS_PARALLELISM": "false"}


def library_spelling(text: str) -> str:
    """Return the text's bytes as the tokenizers library spells them, such as Ġ for a space."""
    step = pre_tokenizers.ByteLevel(add_prefix_space=False, use_regex=False)
    return "".join(spelling for spelling, _ in step.pre_tokenize_str(text))


def gpt2_ranks(text: str) -> Ranks:
    """Return GPT-2's pieces of up to 20 bytes that occur in the text."""
    return ranks_within(text.encode(), ranks_of(published("gpt2")), 20)


@cache
def _gpt2_lines() -> list[str]:
    return fetch("gpt2").read_text("utf-8").splitlines()[1:]


def gpt2_merges(ranks: Ranks) -> list[str]:
    """Return the lines of GPT-2's merges.txt that make these pieces."""
    return [_gpt2_lines()[rank - 256] for rank in sorted(ranks.values()) if rank >= 256]


@cache
def bert() -> Tokenizer:
    return Tokenizer.from_file(str(fetch("bert")))


def tiktoken_ids(
    ranks: Ranks, pattern: str, specials: dict[str, int], texts: list[str]
) -> list[list[int]]:
    """Return tiktoken's ids for each text. Any byte that `ranks` lacks gets an unused id."""
    unused = enumerate(BYTES, max([0, *ranks.values(), *specials.values()]) + 1)
    complete = {byte: rank for rank, byte in unused} | ranks  # or tiktoken could panic
    own = tiktoken.Encoding(
        "own", pat_str=pattern, mergeable_ranks=complete, special_tokens=specials
    )
    return [own.encode(text, allowed_special="all") for text in texts]


def tokenizers_results(document: Document, texts: list[str]) -> list[tuple[list[int], str]]:
    """Return each text's ids, and what they decode to. Never pass an unchecked document."""
    loaded = Tokenizer.from_str(json.dumps(document))
    encoded = (loaded.encode(text).ids for text in texts)
    return [(ids, loaded.decode(ids, skip_special_tokens=False)) for ids in encoded]


def auto_tokenizer_results(document: Document, texts: list[str]) -> list[tuple[list[int], str]]:
    """Return the same as `tokenizers_results`, from a folder that `AutoTokenizer` loads."""
    with _quiet(), TemporaryDirectory() as folder:
        from transformers import AutoTokenizer  # late: it takes two seconds

        Path(folder, "tokenizer.json").write_text(json.dumps(document), "utf-8")
        loaded: Any = AutoTokenizer.from_pretrained(folder, local_files_only=True)
        return [(ids, loaded.decode(ids)) for ids in loaded(texts)["input_ids"]]


@contextmanager
def _quiet() -> Iterator[None]:
    missing = _QUIET.keys() - os.environ.keys()
    os.environ.update({name: _QUIET[name] for name in missing})
    try:
        yield
    finally:
        for name in missing:
            del os.environ[name]


def library_offsets(document: Document, text: str) -> list[Span]:
    """Return each token's span of characters, as the tokenizers library reports it."""
    return list(Tokenizer.from_str(json.dumps(document)).encode(text).offsets)


def library_windows(
    ids: list[int], max_length: int, stride: int, cls: int, sep: int
) -> list[list[int]]:
    """Return the overlapping windows that the tokenizers library makes of these ids."""
    tokenizer = Tokenizer(models.WordLevel({str(id_): id_ for id_ in ids}, "?"))
    encoding = tokenizer.encode(list(map(str, ids)), is_pretokenized=True)
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", sep), ("[CLS]", cls))
    tokenizer.enable_truncation(max_length, stride=stride)
    first = tokenizer.post_process(encoding)
    return [window.ids for window in (first, *first.overflowing)]
