"""tiktoken's published encodings."""

import tiktoken

from tokencourse import prepare_tiktoken


def published(name: str) -> tiktoken.Encoding:
    """Return one of tiktoken's own encodings, from the course's data folder."""
    prepare_tiktoken(name)
    return tiktoken.get_encoding(name)
