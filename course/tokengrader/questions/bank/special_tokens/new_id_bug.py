"""A bug in numbering a new token."""

from random import Random

from tokengrader.exercises.special_tokens import RESERVE_IDS
from tokengrader.exercises.special_tokens.reserve_ids import starts_at_the_size
from tokengrader.questions import Draw, Kind, debugging

KIND = Kind.DEBUG


def id_for(token: str, vocabulary: dict[str, int]) -> int:
    """The token's id if it has one. Otherwise, one more than the highest id."""
    if token in vocabulary:
        return vocabulary[token]
    return len(vocabulary)


def draw(random: Random) -> Draw:
    def new_input() -> tuple[str, dict[str, int]]:
        pieces = random.sample(["<s>", "<e>", "<p>", "<m>", "<u>", "<t>"], 5)
        ids = random.sample([0, 1, 2, random.choice([3, 3, 4, 5, 6])], 4)
        token = pieces[4] if random.random() < 0.6 else random.choice(pieces[:4])
        return token, dict(zip(pieces, ids, strict=False))

    def right(token: str, vocabulary: dict[str, int]) -> int:
        return int(RESERVE_IDS.reference(vocabulary, [token])[token])

    return debugging(id_for, right, new_input, starts_at_the_size)
