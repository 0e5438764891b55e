"""Real text for hidden tests, chosen by the course secret."""

from random import Random

from tokencourse import english_text

POOL = 400_000


def english_passage(random: Random, size: int, *, held_out: bool = False) -> str:
    """Return about `size` characters of ASCII English on one line, with single spaces."""
    text = english_text(max(POOL, 2 * size), held_out=held_out)
    start = random.randrange(len(text) - size)
    whole_words = text[start : start + size].split()[1:-1]
    return " ".join(word for word in whole_words if word.isascii())
