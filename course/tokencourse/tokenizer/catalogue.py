"""The course's tokenizers by name."""

from collections.abc import Callable
from functools import cache
from pathlib import Path

from tokencourse.data import DataError, fetch
from tokencourse.data.tiktoken_cache import prepare_tiktoken
from tokencourse.tokenizer.adapters import HuggingFaceAdapter, SentencePieceAdapter, TiktokenAdapter
from tokencourse.tokenizer.base import Tokenizer
from tokencourse.tokenizer.llama import llama_encoding


def _openai(name: str) -> Tokenizer:
    from tiktoken import get_encoding

    prepare_tiktoken(name)
    return TiktokenAdapter(get_encoding(name))


def _llama(name: str) -> Tokenizer:
    return TiktokenAdapter(llama_encoding(name, fetch(name)))


def _sentencepiece(name: str) -> Tokenizer:
    return SentencePieceAdapter(name, fetch(name))


def _hugging_face(name: str) -> Tokenizer:
    return HuggingFaceAdapter(name, fetch(name))


_LOADERS: dict[str, Callable[[str], Tokenizer]] = {
    "gpt2": _openai,
    "cl100k_base": _openai,
    "o200k_base": _openai,
    "llama3": _llama,
    "llama4": _llama,
    "mistral-v1": _sentencepiece,
    "t5": _sentencepiece,
    "xlm-r": _sentencepiece,
    "bert": _hugging_face,
    "mbert": _hugging_face,
    "smollm2": _hugging_face,
}

# o200k_base is fetched only on request, so no loop over these may need it.
TOKENIZER_NAMES = tuple(name for name in _LOADERS if name != "o200k_base")


def load_tokenizer(name: str | Path) -> Tokenizer:
    """Return a real tokenizer, and fetch its files at first use.

    `name` is one of TOKENIZER_NAMES, or "o200k_base", or the Path of a sentencepiece model file.
    """
    if isinstance(name, Path):  # not cached: a learner may train it again under the same name
        return SentencePieceAdapter(name.stem, name.expanduser())
    if name not in _LOADERS:
        raise DataError(
            f"There is no tokenizer {name!r}. The known ones are: {', '.join(_LOADERS)}.\n"
            "For a sentencepiece model file of your own, pass a pathlib.Path."
        )
    return _load(name)


@cache
def _load(name: str) -> Tokenizer:
    return _LOADERS[name](name)
