"""The hidden cases and known mistakes of `encode`."""

from random import Random

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.text import reference
from tokengrader.exercises.text.oracles import vocabulary_of, word_ids
from tokengrader.exercises.text.reference import UNKNOWN
from tokengrader.exercises.text.shared import PETS, WORDS, renumbered, word_models

ENCODE = Exercise("encode", reference.encode, long_inputs=True)


@ENCODE.group("known words")
def known_words(random: Random) -> Inputs:
    for words in ("", "dog", "my dog", "Dog dog Dog", "猫 chat my"):
        yield words.split(), PETS


@ENCODE.group("unknown words")
def unknown_words(random: Random) -> Inputs:
    for words in ("fox", "my fox", "My dog", "dog, my dog", "fox fox owl 猫"):
        yield words.split(), PETS


@ENCODE.group("another numbering")
def other_numberings(random: Random) -> Inputs:
    yield from [(["b"], {"a": 0, UNKNOWN: 1}), (["a"], {"a": 0, UNKNOWN: 1})]
    for _ in range(5):
        yield random.sample(WORDS, len(WORDS)), renumbered(random)


@ENCODE.group("sentencepiece's ids for held-out text")
def sentencepiece_ids(random: Random) -> Inputs:
    for model, words in word_models(random):
        yield Case((words, vocabulary_of(model)), word_ids(model, words), oracle="sentencepiece")


@ENCODE.for_practice
def more_practice(_: Random) -> Inputs:
    yield ["Chat", "chat", "DOG"], {"chat": 0, "<unk>": 1, "dog": 2}


@ENCODE.mistake
def drops_unknown_words(words: list[str], vocabulary: dict[str, int]) -> list[int]:
    """Unknown words vanish. Each one keeps its place in the list, with the id of `<unk>`."""
    return [vocabulary[word] for word in words if word in vocabulary]


@ENCODE.mistake
def crashes_on_unknown_words(words: list[str], vocabulary: dict[str, int]) -> list[int]:
    """Looking up a word that the vocabulary lacks raises an error. Give it the id of `<unk>`."""
    return [vocabulary[word] for word in words]


@ENCODE.mistake
def assumes_unknown_is_zero(words: list[str], vocabulary: dict[str, int]) -> list[int]:
    """Unknown words always get 0, but this vocabulary may keep `<unk>` elsewhere. Look it up."""
    return [vocabulary.get(word, 0) for word in words]


@ENCODE.mistake
def id_zero_taken_for_missing(words: list[str], vocabulary: dict[str, int]) -> list[int]:
    """The word whose id is 0 becomes `<unk>`. Python treats 0 as false, but it is an id like any
    other: ask whether the word is in the vocabulary."""
    return [vocabulary.get(word) or vocabulary["<unk>"] for word in words]


@ENCODE.mistake
def grows_the_vocabulary(words: list[str], vocabulary: dict[str, int]) -> list[int]:
    """New words are given new ids, for which a model has no vectors. Leave the vocabulary as it is,
    and use `<unk>`."""
    return [vocabulary.setdefault(word, len(vocabulary)) for word in words]
