"""Small random inputs that several questions use."""

from random import Random

NAMES = "XYZ"  # not the letters of the options


def word(random: Random, letters: str, length: int) -> str:
    return "".join(random.choices(letters, k=length))


def alphabet(random: Random, size: int) -> str:
    """These letters are hard to mistake for each other, or for digits."""
    return "".join(sorted(random.sample("abdehkmnprst", size)))


def some_ids(random: Random, length: int, highest: int = 9) -> list[int]:
    return [random.randint(1, highest) for _ in range(length)]


def parts_of(text: str, shortest: int = 2, longest: int = 3) -> list[str]:
    """Return the different stretches of the text that could be pieces."""
    sizes = range(shortest, longest + 1)
    found = (text[at : at + size] for size in sizes for at in range(len(text) - size + 1))
    return list(dict.fromkeys(found))


def segmentations(text: str, pieces: list[str]) -> list[list[str]]:
    if not text:
        return [[]]
    firsts = [piece for piece in pieces if text.startswith(piece)]
    return [
        [first, *rest] for first in firsts for rest in segmentations(text[len(first) :], pieces)
    ]


def possible_merges(random: Random, text: str, count: int) -> list[tuple[str, str]]:
    """Return merges that a trainer could have learned, each of which fits somewhere in the text."""
    pieces, merges = list(dict.fromkeys(text)), list[tuple[str, str]]()
    while len(merges) < count:
        pairs = [(a, b) for a in pieces for b in pieces if a + b in text and a + b not in pieces]
        if not pairs:
            break
        merges.append(random.choice(pairs))
        pieces.append("".join(merges[-1]))
    return merges
