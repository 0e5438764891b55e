"""The hidden cases and known mistakes of `longest_match`."""

from random import Random

from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.bpe import reference
from tokengrader.exercises.bpe.shared import Word, random_word, trained
from tokengrader.exercises.samples import english_passage
from tokengrader.reference import bpe, pieces

LONGEST_MATCH = Exercise("longest_match", pieces.longest_match)


def numbered(text: str) -> dict[str, int]:
    """Return a vocabulary of the pieces in `text`, which has spaces between them."""
    return {piece: id_ for id_, piece in enumerate(text.split())}


@LONGEST_MATCH.group("short words")
def short_matches(random: Random) -> Inputs:
    for word in ("", "a", "ab", "abc", "cab", "abca", "cbc", "bca"):
        yield tuple(word), numbered("ab a b c bc ca bca")


@LONGEST_MATCH.group("gaps and unknown characters")
def gaps_in_the_vocabulary(random: Random) -> Inputs:
    yield tuple("abc"), numbered("a b c abc")
    yield tuple("axyab"), numbered("a b ab")
    yield tuple("a" * 41), numbered("a " + "a" * 40)
    for _ in range(15):
        vocabulary = numbered(" ".join("".join(random_word(random, "ab", 4)) for _ in range(6)))
        yield random_word(random, "aabbc", 12), vocabulary


@LONGEST_MATCH.group("real text")
def real_matches(random: Random) -> Inputs:
    text, merges = trained(random)
    vocabulary = reference.build_vocabulary(bpe.split_words(text), merges)
    for word in bpe.split_words(english_passage(random, 500, held_out=True)):
        yield word, vocabulary


@LONGEST_MATCH.for_practice
def more_practice(_: Random) -> Inputs:
    yield tuple("▁Été"), {"▁": 0, "É": 1, "t": 2, "é": 3, "▁été": 4, "té": 5}


@LONGEST_MATCH.mistake
def stops_at_first_gap(word: Word, vocabulary: dict[str, int]) -> Word:
    """The piece grows only while each step is in the vocabulary, but `abc` can be there without
    `ab`. Try the longest candidate first."""
    tokens: list[str] = []
    for character in word:
        if tokens and tokens[-1] + character in vocabulary:
            tokens[-1] += character
        else:
            tokens.append(character)
    return tuple(tokens)


@LONGEST_MATCH.mistake
def drops_unknown_characters(word: Word, vocabulary: dict[str, int]) -> Word:
    """A character that starts no piece is lost. It becomes a token by itself."""
    rest, tokens = "".join(word), []
    while rest:
        piece = max((piece for piece in vocabulary if rest.startswith(piece)), key=len, default="")
        tokens += [piece] if piece else []
        rest = rest[len(piece) or 1 :]
    return tuple(tokens)


@LONGEST_MATCH.mistake
def takes_shortest_match(word: Word, vocabulary: dict[str, int]) -> Word:
    """The search stops at the first piece that fits, which is the shortest. Search from long to
    short."""
    rest, tokens = "".join(word), []
    while rest:
        tokens.append(min((p for p in vocabulary if rest.startswith(p)), key=len, default=rest[0]))
        rest = rest[len(tokens[-1]) :]
    return tuple(tokens)
