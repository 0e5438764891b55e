"""The hidden cases and known mistakes of `word_vocabulary`."""

from collections import Counter
from random import Random

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.text import reference
from tokengrader.exercises.text.oracles import train_word_model, vocabulary_of
from tokengrader.exercises.text.shared import WORDS, real_words

WORD_VOCABULARY = Exercise("word_vocabulary", reference.word_vocabulary, long_inputs=True)


def without_ties(random: Random, number: int) -> list[str]:
    """Return a shuffled text of `number` words, in which no two are equally frequent."""
    words = [word for n, word in enumerate(random.sample(WORDS, number), 1) for _ in range(n)]
    return random.sample(words, len(words))


@WORD_VOCABULARY.group("room for every word")
def room_for_all(random: Random) -> Inputs:
    yield from [([], 5), (["a"], 5), (["a", "b", "b"], 5)]
    for number in (2, 3, 5):
        yield without_ties(random, number), 50


@WORD_VOCABULARY.group("a limit on the size")
def limited_sizes(random: Random) -> Inputs:
    yield from [(["a"], 1), (["a", "b", "b"], 2), (["a", "b", "b"], 3)]
    for size in (2, 3, 4, 5):
        yield without_ties(random, 5), size


@WORD_VOCABULARY.group("ties")
def tied_words(random: Random) -> Inputs:
    yield from [(["b", "a"], 9), (["a", "b"], 9), (["a", "Z"], 9), (["b", "aa", "!"], 9)]
    yield ["c", "b", "a", "c"], 3
    for _ in range(8):
        yield random.choices(WORDS, k=10), random.randint(3, 9)


@WORD_VOCABULARY.group("sentencepiece's vocabulary for real text")
def sentencepiece_vocabularies(random: Random) -> Inputs:
    for training, _ in real_words(random):
        size = random.randint(20, 150)
        vocabulary = vocabulary_of(train_word_model(training, size))
        yield Case((training, size), vocabulary, oracle="sentencepiece")


@WORD_VOCABULARY.mistake
def unknown_not_counted_in_size(words: list[str], size: int) -> dict[str, int]:
    """The vocabulary is one piece too large. `<unk>` takes one of the `size` places."""
    ranked = Counter(sorted(words)).most_common(size)
    return {piece: id_ for id_, piece in enumerate(["<unk>", *dict(ranked)])}


@WORD_VOCABULARY.mistake
def first_seen_wins_ties(words: list[str], size: int) -> dict[str, int]:
    """Equally frequent words stay in the order of the text. Break ties by the word itself, before
    you shorten the list."""
    ranked = Counter(words).most_common(size - 1)
    return {piece: id_ for id_, piece in enumerate(["<unk>", *dict(ranked)])}


@WORD_VOCABULARY.mistake
def largest_wins_ties(words: list[str], size: int) -> dict[str, int]:
    """Equally frequent words come out in reverse order. Counts go from high to low, but tied words
    go from small to large."""
    counts = Counter(words)
    ranked = sorted(counts, key=lambda word: (counts[word], word), reverse=True)
    return {piece: id_ for id_, piece in enumerate(["<unk>", *ranked][:size])}


@WORD_VOCABULARY.mistake
def rarest_first(words: list[str], size: int) -> dict[str, int]:
    """The rarest words come first. The most frequent word should get id 1."""
    counts = Counter(words)
    ranked = sorted(counts, key=lambda word: (counts[word], word))
    return {piece: id_ for id_, piece in enumerate(["<unk>", *ranked][:size])}


@WORD_VOCABULARY.mistake
def forgets_unknown(words: list[str], size: int) -> dict[str, int]:
    """There is no `<unk>`, so an unseen word would have no id. It comes first, with id 0."""
    return {word: id_ for id_, (word, _) in enumerate(Counter(sorted(words)).most_common(size))}


@WORD_VOCABULARY.mistake
def cuts_before_breaking_ties(words: list[str], size: int) -> dict[str, int]:
    """Your words are in the right order, but a tie for the last places goes to the word seen first.
    Apply the tie rule to all the words before you cut the list."""
    kept = dict(Counter(words).most_common(size - 1))
    ranked = sorted(kept, key=lambda word: (-kept[word], word))
    return {piece: id_ for id_, piece in enumerate(["<unk>", *ranked])}
