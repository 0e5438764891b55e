"""A parity-aware merge."""

from collections import Counter
from itertools import pairwise
from random import Random

from tokengrader.exercises.new_language import PARITY_MERGES
from tokengrader.questions import Draw, Kind, Wrong, code, require, table
from tokengrader.questions.bank._inputs import alphabet, word

KIND = Kind.TRACE
TEXT = """Two languages say the same thing with these words, which start as single bytes.{table}
Parity-aware BPE gives the next merge to the language that needs the most tokens, and takes the most
frequent pair of that language. Which pair does it merge?"""


def pair_counts(corpus: dict[str, int]) -> Counter[tuple[str, str]]:
    return Counter(pair for each, count in corpus.items() for pair in list(pairwise(each)) * count)


def draw(random: Random) -> Draw:
    letters = alphabet(random, 3)
    corpora = {
        name: {word(random, letters, length): random.randint(1, 8) for length in (3, 4)}
        for name in "XY"
    }
    sizes = {
        name: sum(len(each) * n for each, n in corpus.items()) for name, corpus in corpora.items()
    }
    cheap, costly = sorted(sizes, key=sizes.__getitem__)
    own, other = pair_counts(corpora[costly]), pair_counts(corpora[cheap])
    require(sizes[cheap] < sizes[costly] and len(own) >= 3)
    (best, most), (_, second) = own.most_common(2)
    pooled = (own + other).most_common(1)[0][0]
    require(most > second and pooled != best)  # so that plain BPE would choose another
    encoded = {
        name: {each.encode(): n for each, n in corpus.items()} for name, corpus in corpora.items()
    }
    [(left, right)] = PARITY_MERGES.reference(encoded, 1)
    wrong = [Wrong(pooled, "That is the most frequent pair of both languages, as in plain BPE.")]
    wrong.append(Wrong(other.most_common(1)[0][0], f"Language {costly} needs more tokens."))
    for pair, count in own.most_common(3):
        wrong.append(Wrong(pair, f"In language {costly} it occurs {count} times, not {most}."))
    rows = [(name, code(each), n) for name, corpus in corpora.items() for each, n in corpus.items()]
    return Draw(
        TEXT.format(table=table(["Language", "Word", "Frequency"], rows)),
        (left.decode(), right.decode()),
        wrong,
        f"Language {costly} needs {sizes[costly]} tokens, and {cheap} needs {sizes[cheap]}. "
        "The most "
        f"frequent pair in {costly} occurs {most} times.",
        lambda pair: f"`{pair[0]} + {pair[1]}`",
        {"corpora": corpora},
    )
