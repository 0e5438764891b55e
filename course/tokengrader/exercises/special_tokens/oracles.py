"""What tiktoken, Hugging Face's tokenizers and SmolLM2's own template do with special tokens."""

import json
from collections.abc import Collection, Mapping, Sequence
from functools import cache
from typing import Any

import tiktoken
import tokenizers
from jinja2 import Template
from jinja2.sandbox import ImmutableSandboxedEnvironment

from tokencourse import load_tokenizer
from tokencourse.data import fetch

Messages = Sequence[Mapping[str, str]]


def added_ids(vocabulary: Mapping[str, int], specials: Sequence[str]) -> dict[str, int]:
    """The ids that Hugging Face gives to new special tokens. The vocabulary must have no gaps."""
    tokenizer = _with_specials(vocabulary, specials)
    return {special: tokenizer.token_to_id(special) for special in specials}


def added_token_parts(text: str, specials: Sequence[str]) -> list[str]:
    """How Hugging Face cuts a text at its special tokens. Each other stretch is one unknown."""
    offsets = _with_specials({"<unk>": 0}, specials).encode(text).offsets
    return [text[start:end] for start, end in offsets]


def _with_specials(vocabulary: Mapping[str, int], specials: Sequence[str]) -> Any:
    tokenizer = tokenizers.Tokenizer(tokenizers.models.WordLevel(dict(vocabulary), "<unk>"))
    tokenizer.add_special_tokens(list(specials))
    return tokenizer


def special_ids(encoding: tiktoken.Encoding) -> dict[str, int]:
    """An encoding's special tokens, in order of id."""
    ordered = sorted(encoding.special_tokens_set, key=encoding.encode_single_token)
    return {special: encoding.encode_single_token(special) for special in ordered}


@cache
def cl100k_with_chat_tokens() -> tiktoken.Encoding:
    """cl100k_base with two more special tokens, as tiktoken's README extends it."""
    base = load_tokenizer("cl100k_base").backend
    return tiktoken.Encoding(
        "cl100k_im",
        pat_str=base._pat_str,
        mergeable_ranks=base._mergeable_ranks,
        special_tokens=special_ids(base) | {"<|im_start|>": 100264, "<|im_end|>": 100265},
    )


def tiktoken_policy(
    encoding: tiktoken.Encoding, text: str, allowed: Collection[str], refuse: bool
) -> list[int]:
    """Encode with tiktoken. A special token that is not allowed is refused, or else is text."""
    return encoding.encode(
        text, allowed_special=set(allowed), disallowed_special="all" if refuse else ()
    )


@cache
def _private(name: str) -> Any:
    """Padding and truncation are settings of a tokenizer, so the shared one must not be used."""
    return tokenizers.Tokenizer.from_file(str(fetch(name)))


def _reset(name: str) -> Any:
    tokenizer = _private(name)
    tokenizer.no_padding()
    tokenizer.no_truncation()
    return tokenizer


def padded_batch(
    name: str, texts: Sequence[str], pad_id: int, side: str
) -> tuple[list[list[int]], list[list[int]]]:
    """The ids and attention mask of a batch, with the special tokens that the tokenizer adds."""
    tokenizer = _reset(name)
    # Row by row, because `encode_batch` starts threads, and then warns in a forked process.
    width = max(len(tokenizer.encode(text)) for text in texts)
    tokenizer.enable_padding(direction=side, pad_id=pad_id, length=width)
    rows = [tokenizer.encode(text) for text in texts]
    return [row.ids for row in rows], [row.attention_mask for row in rows]


def truncated_pair(
    name: str, first: str, second: str, max_length: int
) -> tuple[list[int], list[int]]:
    """The ids and type ids of a pair of texts, for "bert" or "mbert"."""
    tokenizer = _reset(name)
    tokenizer.enable_truncation(max_length)
    pair = tokenizer.encode(first, second)
    return pair.ids, pair.type_ids


@cache
def _chat_template() -> Template:
    config = json.loads(fetch("smollm2-config").read_text("utf-8"))
    return ImmutableSandboxedEnvironment().from_string(config["chat_template"])


def smollm2_chat_text(messages: Messages, add_generation_prompt: bool) -> str:
    """Return the prompt that SmolLM2's chat template makes of these messages."""
    return _chat_template().render(messages=messages, add_generation_prompt=add_generation_prompt)


def smollm2_chat_ids(messages: Messages, add_generation_prompt: bool) -> list[int]:
    """The template's text, encoded whole. No oracle for content that spells a special token."""
    text = smollm2_chat_text(messages, add_generation_prompt)
    return list(_reset("smollm2").encode(text).ids)
