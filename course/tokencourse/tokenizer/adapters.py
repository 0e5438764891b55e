"""One adapter for each library. Each imports its library only when it is built."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tokencourse.data import DataError
from tokencourse.tokenizer.base import Tokenizer

if TYPE_CHECKING:
    from tiktoken import Encoding


class TiktokenAdapter(Tokenizer):
    """A tiktoken encoding as a `Tokenizer`. Its pieces are bytes."""

    def __init__(self, encoding: "Encoding") -> None:
        super().__init__(encoding.name, encoding.n_vocab, unknown_id=None)
        self._encoding = encoding

    @property
    def backend(self) -> "Encoding":
        return self._encoding

    def _encode(self, text: str) -> list[int]:
        return self._encoding.encode_ordinary(text)

    def _pieces(self, text: str) -> list[bytes]:
        return self._encoding.decode_tokens_bytes(self._encode(text))

    def _decode(self, ids: list[int]) -> str:
        try:
            return self._encoding.decode(ids)
        except KeyError as error:  # cl100k_base has gaps among its special ids
            raise ValueError(f"{self.name} leaves one of these ids unused: {error}") from None


class SentencePieceAdapter(Tokenizer):
    """A sentencepiece model file as a `Tokenizer`."""

    def __init__(self, name: str, path: Path) -> None:
        from sentencepiece import SentencePieceProcessor

        self._processor: Any = SentencePieceProcessor()
        try:
            self._processor.LoadFromSerializedProto(path.read_bytes())
        except OSError as error:
            raise DataError(f"Cannot read {path}: {error.strerror}. Check the path.") from None
        except (RuntimeError, ValueError):
            raise DataError(
                f"{path} is not a sentencepiece model. Llama 2's is called tokenizer.model; "
                "Llama 3's has that name but another format: use load_tokenizer('llama3')."
            ) from None
        super().__init__(name, self._processor.vocab_size(), self._processor.unk_id())

    @property
    def backend(self) -> Any:
        return self._processor

    def _encode(self, text: str) -> list[int]:
        return list(self._processor.encode(text))

    def _pieces(self, text: str) -> list[str]:
        return list(self._processor.encode_as_pieces(text))

    def _decode(self, ids: list[int]) -> str:
        return str(self._processor.decode(ids))


class HuggingFaceAdapter(Tokenizer):
    """A `tokenizer.json` of the tokenizers library as a `Tokenizer`."""

    def __init__(self, name: str, path: Path) -> None:
        self._path = path
        self._plain = self._load()
        self._plain.encode_special_tokens = True  # that is, split them like any other text
        unknown = self._plain.model.unk_token
        unknown_id = self._plain.token_to_id(unknown) if unknown else None
        super().__init__(name, self._plain.get_vocab_size(), unknown_id)

    @cached_property
    def backend(self) -> Any:
        # A second copy, which still parses a typed [SEP], and which a lesson may reconfigure.
        return self._load()

    def _load(self) -> Any:
        import tokenizers

        return tokenizers.Tokenizer.from_file(str(self._path))

    def _encode(self, text: str) -> list[int]:
        return list(self._plain.encode(text, add_special_tokens=False).ids)

    def _pieces(self, text: str) -> list[str]:
        return list(self._plain.encode(text, add_special_tokens=False).tokens)

    def _decode(self, ids: list[int]) -> str:
        return str(self._plain.decode(ids, skip_special_tokens=False))
