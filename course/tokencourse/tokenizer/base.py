"""The interface that every tokenizer of the course has."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from operator import index
from typing import Any


class Tokenizer(ABC):
    """Text to ids and back. No special token is added, and a typed one is ordinary text."""

    def __init__(self, name: str, vocab_size: int, unknown_id: int | None) -> None:
        self.name = name
        self.vocab_size = vocab_size  # the highest id plus one, special tokens included
        self.unknown_id = unknown_id

    def __repr__(self) -> str:
        return f"<Tokenizer {self.name}, {self.vocab_size:,} tokens>"

    def encode(self, text: str) -> list[int]:
        """Return the ids of a text."""
        return self._encode(_valid(text))

    def pieces(self, text: str) -> list[str] | list[bytes]:
        """Return one piece for each id: bytes from tiktoken, else the library's own strings."""
        return self._pieces(_valid(text))

    def decode(self, ids: Iterable[int]) -> str:
        """Return the text of some ids. Bytes that are not valid UTF-8 become U+FFFD."""
        numbers = [index(number) for number in ids]
        for number in numbers:
            # Left alone, one library would skip such an id in silence.
            if not 0 <= number < self.vocab_size:
                raise ValueError(f"{self.name} has ids 0 to {self.vocab_size - 1}, not {number}")
        return self._decode(numbers)

    @property
    @abstractmethod
    def backend(self) -> Any:
        """The library's own object, with the library's own defaults."""

    @abstractmethod
    def _encode(self, text: str) -> list[int]: ...

    @abstractmethod
    def _pieces(self, text: str) -> list[str] | list[bytes]: ...

    @abstractmethod
    def _decode(self, ids: list[int]) -> str: ...


def _valid(text: str) -> str:
    """Turn lone surrogates into U+FFFD, as tiktoken does. The other libraries would fail."""
    if not isinstance(text, str):
        raise TypeError(f"A tokenizer takes one str, not {type(text).__name__}")
    if text.isascii():
        return text
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
