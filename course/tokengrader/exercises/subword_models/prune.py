"""The hidden cases and known mistakes of `prune`."""

import math
from collections import Counter
from random import Random

from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.samples import english_passage
from tokengrader.exercises.subword_models import reference
from tokengrader.exercises.subword_models.reference import keep_highest, pruning_losses
from tokengrader.exercises.subword_models.shared import (
    Scores,
    random_scores,
    t5_probabilities,
    t5_words,
)

PRUNE = Exercise("prune", reference.prune)


def model_of(**pieces: tuple[float, float]) -> tuple[dict[str, float], dict[str, float]]:
    """Counts and scores, from a count and a score for each piece."""
    counts = {piece: float(count) for piece, (count, _) in pieces.items()}
    return counts, {piece: float(score) for piece, (_, score) in pieces.items()}


@PRUNE.group("clear losses")
def clear_losses(random: Random) -> Inputs:
    letters = {"a": (90, -2), "b": (90, -3), "c": (90, -4)}
    yield *model_of(**letters, ab=(5, -4), bc=(3, -4)), 4  # the rarer piece saves more in all
    yield *model_of(**letters, ab=(9, -4), bc=(2, -4)), 4  # the commoner one does
    yield *model_of(**letters, ab=(4, -2), bc=(4, -3), ca=(1, -5)), 4
    # abc is little use beside ab, though it is much better than its letters.
    yield *model_of(**letters, ab=(9, -1), abc=(4, -4), bc=(3, -4)), 5


@PRUNE.group("characters, ties and extreme sizes")
def characters_and_ties(random: Random) -> Inputs:
    pieces = model_of(
        ba=(2, -3), ab=(2, -3), z=(0, -9), b=(1, -2), a=(1, -2), bb=(0, -3), aa=(1, -6)
    )
    for size in (0, 2, 3, 4, 5, 6, 7, 20):
        yield *pieces, size


def at_clear_gaps(
    random: Random, counts: dict[str, float], scores: dict[str, float], cases: int
) -> Inputs:
    """Yield arguments with sizes at which rounding cannot change which pieces stay."""
    losses = sorted(pruning_losses(counts, scores).values(), reverse=True)
    rooms = [n for n in range(1, len(losses)) if losses[n - 1] - losses[n] > 0.01]
    for room in random.sample(rooms, min(cases, len(rooms))):
        yield counts, scores, len(scores) - len(losses) + room


@PRUNE.group("generated models")
def generated_models(random: Random) -> Inputs:
    for _ in range(8):
        scores = random_scores(random, "abc", 10)
        counts = {piece: round(random.uniform(0.1, 20), 2) for piece in scores}
        yield from at_clear_gaps(random, counts, scores, 1)


@PRUNE.group("T5's pieces on real text")
def real_models(random: Random) -> Inputs:
    english = Counter("▁" + word for word in english_passage(random, 300).split() if word.isalpha())
    for words in (english, t5_words(random, "fr", 300)):
        probabilities = t5_probabilities(words)
        scores = {piece: math.log(p) for piece, p in probabilities.items()}
        yield from at_clear_gaps(random, reference.expected_counts(words, probabilities), scores, 2)


@PRUNE.for_practice
def more_practice(_: Random) -> Inputs:
    scores = {"éÉ": -3.0, "Éé": -3.0, "z": -9.0, "é": -2.0, "É": -2.0, "éé": -3.0}
    yield {"éÉ": 2.0, "Éé": 2.0, "z": 0.0, "é": 1.0, "É": 1.0, "éé": 0.0}, scores, 4


@PRUNE.mistake
def keeps_most_frequent(counts: Scores, scores: Scores, size: int) -> list[str]:
    """This keeps the pieces with the highest counts. A frequent piece can be easy to replace: rank
    by the loss."""
    return keep_highest({p: n for p, n in counts.items() if len(p) > 1}, scores, size)


@PRUNE.mistake
def loss_ignores_count(counts: Scores, scores: Scores, size: int) -> list[str]:
    """The pieces are ranked by the loss for one use. That loss occurs at every use, so the count
    matters."""
    return keep_highest(pruning_losses(dict.fromkeys(scores, 1), scores), scores, size)


@PRUNE.mistake
def piece_replaces_itself(counts: Scores, scores: Scores, size: int) -> list[str]:
    """The best cut of a piece is usually that very piece, which makes its loss 0. Search for the
    cut without it."""
    losses = {piece: min(loss, 0) for piece, loss in pruning_losses(counts, scores).items()}
    return keep_highest(losses, scores, size)


@PRUNE.mistake
def replaces_by_characters(counts: Scores, scores: Scores, size: int) -> list[str]:
    """A removed piece is spelled out in characters. It would be replaced by its best remaining cut,
    which may use longer pieces."""
    longer = (piece for piece in scores if len(piece) > 1)
    losses = {p: counts[p] * (scores[p] - sum(scores[c] for c in p)) for p in longer}
    return keep_highest(losses, scores, size)


@PRUNE.mistake
def size_leaves_out_characters(counts: Scores, scores: Scores, size: int) -> list[str]:
    """Too many pieces stay. The characters count towards `size`."""
    losses = pruning_losses(counts, scores)
    return keep_highest(losses, scores, size + len(scores) - len(losses))


@PRUNE.mistake
def prunes_characters(counts: Scores, scores: Scores, size: int) -> list[str]:
    """When `size` is small, characters are dropped, and some words can no longer be spelled. Every
    character stays."""
    return keep_highest(pruning_losses(counts, scores), scores, size)[:size]


@PRUNE.mistake
def negative_room(counts: Scores, scores: Scores, size: int) -> list[str]:
    """When there are more characters than `size`, some longer pieces still stay. There is then no
    room for any: treat negative room as 0."""
    losses = pruning_losses(counts, scores)
    short = size < len(scores) - len(losses)
    return keep_highest(losses, scores, size + len(losses) * short)
