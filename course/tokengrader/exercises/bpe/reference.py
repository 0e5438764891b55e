"""A vocabulary of string pieces: numbering them, and joining them again.

Training and encoding are in `tokengrader.reference.bpe`, since later chapters use them too.
"""

from collections.abc import Iterable, Mapping

from tokengrader.reference.bpe import WORD_START, Pair, Word

UNKNOWN = "<unk>"


def build_vocabulary(words: Iterable[Word[str]], merges: Iterable[Pair[str]]) -> dict[str, int]:
    """Number the unknown token, the sorted characters, then each new piece as it was learned."""
    pieces = [UNKNOWN, *sorted(set().union(*words)), *map("".join, merges)]
    return {piece: id_ for id_, piece in enumerate(dict.fromkeys(pieces))}


def decode(ids: Iterable[int], vocabulary: Mapping[str, int]) -> str:
    """Return the text of these ids, with each word marker as a space, except at the start."""
    pieces = {id_: piece for piece, id_ in vocabulary.items()}
    try:
        joined = "".join([pieces[id_] for id_ in ids])
    except KeyError as error:
        raise ValueError(f"no piece has the id {error}") from None
    return joined.removeprefix(WORD_START).replace(WORD_START, " ")
