"""What several exercises of this chapter use."""

from collections.abc import Iterator
from random import Random

from sentencepiece import SentencePieceProcessor

from tokencourse import load_tokenizer, translation
from tokengrader.exercises.samples import english_passage
from tokengrader.exercises.text.oracles import train_word_model
from tokengrader.exercises.text.reference import UNKNOWN, to_words

# One to four bytes a letter, both directions, and two (Hindi, Vietnamese) that are not in NFC.
LANGUAGES = ("French", "Russian", "Arabic", "Hindi", "Vietnamese", "Korean", "Chakma")
TOKENIZERS = ("gpt2", "mistral-v1")  # one of tiktoken's and one of sentencepiece's
WORDS = ["a", "A", "an", "an,", "Zoo", "été", "мир", "水", "🙂"]
PETS = {UNKNOWN: 0, "my": 1, "dog": 2, "Dog": 3, "chat": 4, "猫": 5}


def articles(random: Random, language: str, number: int) -> list[str]:
    """Return `number` random articles of the Declaration in this language."""
    return random.sample(translation(language).articles, number)


def real_words(random: Random) -> Iterator[tuple[list[str], list[str]]]:
    """Training words and held-out words, in one language after another."""
    training, held_out = english_passage(random, 6000), english_passage(random, 1500, held_out=True)
    yield training.split(), held_out.split()
    for language in LANGUAGES:
        chosen = articles(random, language, 15)
        yield to_words(" ".join(chosen[:11])), to_words(" ".join(chosen[11:]))


def word_models(random: Random) -> Iterator[tuple[SentencePieceProcessor, list[str]]]:
    """Yield sentencepiece word models trained on real text, each with held-out words."""
    for training, held_out in real_words(random):
        yield train_word_model(training, random.randint(50, 150)), held_out


def renumbered(random: Random) -> dict[str, int]:
    """Return a vocabulary whose ids are out of order and have gaps.

    A word has the id 0, and the unknown token has another.
    """
    words = random.sample(WORDS, 5)
    return dict(zip([UNKNOWN, *words], [*random.sample(range(1, 90), 5), 0], strict=True))


def token_counts(name: str, texts: list[str]) -> list[int]:
    return [len(load_tokenizer(name).encode(text)) for text in texts]
