"""The hidden cases and known mistakes of `decode`."""

from random import Random

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.bpe import reference
from tokengrader.exercises.bpe.oracles import train_sentencepiece
from tokengrader.exercises.bpe.shared import MERGES, PASSAGE, held_out_for
from tokengrader.exercises.samples import english_passage

LETTERS = {"<unk>": 0, "a": 1, "b": 2, "▁": 3, "▁a": 4, "ab": 5}

DECODE = Exercise("decode", reference.decode, long_inputs=True)


@DECODE.group("words and spaces")
def ids_of_words(random: Random) -> Inputs:
    for ids in ([], [4], [4, 2], [4, 3, 5], [3, 2, 0, 4], [5, 4]):
        yield ids, LETTERS
    yield [7, 2, 7], {"▁to": 7, "p": 2}


@DECODE.group("leading spaces and bad ids")
def unusual_ids(random: Random) -> Inputs:
    for ids in ([3], [3, 4], [4, 3], [4, 3, 4]):
        yield ids, LETTERS
    for ids in ([6], [4, -1]):
        yield Case((ids, LETTERS), raises=ValueError)


@DECODE.group("sentencepiece's ids for real text")
def sentencepiece_ids(random: Random) -> Inputs:
    text = english_passage(random, PASSAGE)
    model = train_sentencepiece([text], MERGES)
    vocabulary = {model.id_to_piece(id_): id_ for id_ in range(model.get_piece_size())}
    for size in (100, 1000):
        ids = model.encode(held_out_for(text, random, size))
        yield Case((ids, vocabulary), model.decode(ids), oracle="sentencepiece")


@DECODE.for_practice
def more_practice(random: Random) -> Inputs:
    pieces = ["<unk>", "▁", "▁to", "p", "\n", "_", "▁▁", "é"]
    for _ in range(5):
        vocabulary = dict(zip(pieces, random.sample(range(12), 8), strict=True))
        yield random.choices(list(vocabulary.values()), k=4), vocabulary
    yield Case(([2, 1], {"▁a": 2, "b": 0, "c": 5}), raises=ValueError)
    yield [1, 0], {"▁to": 0, "▁To": 1}


@DECODE.mistake
def keeps_first_space(ids: list[int], vocabulary: dict[str, int]) -> str:
    """The text starts with an extra space. The first `▁` was added by `split_words`, and was never
    in the text: remove it."""
    pieces = {id_: piece for piece, id_ in vocabulary.items()}
    if not pieces.keys() >= set(ids):
        raise ValueError("unknown id")
    return "".join(pieces[id_] for id_ in ids).replace("▁", " ")


@DECODE.mistake
def strips_every_space(ids: list[int], vocabulary: dict[str, int]) -> str:
    """Spaces that the text really had at its ends are lost. Remove only one, at the start."""
    pieces = {id_: piece for piece, id_ in vocabulary.items()}
    if not pieces.keys() >= set(ids):
        raise ValueError("unknown id")
    return "".join(pieces[id_] for id_ in ids).replace("▁", " ").strip()


@DECODE.mistake
def id_taken_for_position(ids: list[int], vocabulary: dict[str, int]) -> str:
    """An id is treated as a position in the vocabulary, but it is a value in the dict, and -1 is
    not an id. Invert the dict, and raise ValueError for an id that it lacks."""
    pieces = list(vocabulary)
    return "".join(pieces[id_] for id_ in ids).removeprefix("▁").replace("▁", " ")


@DECODE.mistake
def lets_key_error_out(ids: list[int], vocabulary: dict[str, int]) -> str:
    """An id that no piece has raises the wrong kind of error. The exercise asks for ValueError."""
    pieces = {id_: piece for piece, id_ in vocabulary.items()}
    return "".join(pieces[id_] for id_ in ids).removeprefix("▁").replace("▁", " ")


@DECODE.mistake
def drops_any_first_character(ids: list[int], vocabulary: dict[str, int]) -> str:
    """The first character is always removed. Remove it only if it is the marker's space."""
    text = reference.decode(ids, vocabulary)
    first = next((piece for piece, id_ in vocabulary.items() if [id_] == ids[:1]), "")
    return text if first.startswith("▁") else text[1:]
