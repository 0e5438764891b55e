"""The hidden cases and known mistakes of `decode`."""

from random import Random

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.text import reference
from tokengrader.exercises.text.oracles import vocabulary_of, word_ids
from tokengrader.exercises.text.reference import UNKNOWN
from tokengrader.exercises.text.shared import PETS, renumbered, word_models

DECODE = Exercise("decode", reference.decode, long_inputs=True)


@DECODE.group("short texts")
def short_id_lists(random: Random) -> Inputs:
    for ids in ([], [2], [1, 2], [1, 0, 0, 5], [4, 3, 4]):
        yield ids, PETS


@DECODE.group("another numbering, and bad ids")
def unusual_ids(random: Random) -> Inputs:
    yield [0, 1], {UNKNOWN: 1, "a": 0}
    for _ in range(4):
        vocabulary = renumbered(random)
        yield random.choices(list(vocabulary.values()), k=5), vocabulary
    for ids in ([6], [2, -1]):
        yield Case((ids, PETS), raises=ValueError)
    yield Case(([1], {UNKNOWN: 0, "a": 2}), raises=ValueError)


@DECODE.group("sentencepiece's text for real ids")
def sentencepiece_texts(random: Random) -> Inputs:
    for model, words in word_models(random):
        # Without unknowns, which sentencepiece decodes as a sign of its own.
        ids = [id_ for id_ in word_ids(model, words) if not model.is_unknown(id_)]
        yield Case((ids, vocabulary_of(model)), model.decode(ids), oracle="sentencepiece")


@DECODE.mistake
def joins_without_spaces(ids: list[int], vocabulary: dict[str, int]) -> str:
    """The words run together. Splitting removed the spaces, so put one back between words."""
    pieces = {id_: piece for piece, id_ in vocabulary.items()}
    if not pieces.keys() >= set(ids):
        raise ValueError("unknown id")
    return "".join(pieces[id_] for id_ in ids)


@DECODE.mistake
def leaves_a_last_space(ids: list[int], vocabulary: dict[str, int]) -> str:
    """Every word is followed by a space, even the last. Spaces go only between words."""
    pieces = {id_: piece for piece, id_ in vocabulary.items()}
    if not pieces.keys() >= set(ids):
        raise ValueError("unknown id")
    return "".join(pieces[id_] + " " for id_ in ids)


@DECODE.mistake
def id_taken_for_position(ids: list[int], vocabulary: dict[str, int]) -> str:
    """An id is treated as a position in the vocabulary, but it is a value in the dict. Make a dict
    that goes from id to piece."""
    pieces = list(vocabulary)
    if not all(0 <= id_ < len(pieces) for id_ in ids):
        raise ValueError("unknown id")
    return " ".join(pieces[id_] for id_ in ids)


@DECODE.mistake
def hides_bad_ids(ids: list[int], vocabulary: dict[str, int]) -> str:
    """An id that no piece has is shown as `<unk>`. Encoding never gives such an id, so it is a sign
    of a bug: raise ValueError."""
    pieces = {id_: piece for piece, id_ in vocabulary.items()}
    return " ".join(pieces.get(id_, "<unk>") for id_ in ids)


@DECODE.mistake
def raises_the_wrong_error(ids: list[int], vocabulary: dict[str, int]) -> str:
    """A bad id raises the wrong kind of error. Check each id before you look it up, and raise
    ValueError."""
    pieces = {id_: piece for piece, id_ in vocabulary.items()}
    return " ".join(pieces[id_] for id_ in ids)


@DECODE.mistake
def checks_ids_against_the_size(ids: list[int], vocabulary: dict[str, int]) -> str:
    """You accept an id only if it is below the size of the vocabulary. Ids can have gaps, so ask
    whether some word has this id."""
    pieces = {id_: piece for piece, id_ in vocabulary.items()}
    if not all(0 <= id_ < len(pieces) for id_ in ids):
        raise ValueError("unknown id")
    return " ".join(pieces[id_] for id_ in ids)
