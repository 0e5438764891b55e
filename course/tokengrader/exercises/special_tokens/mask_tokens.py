"""The hidden cases and known mistakes of `mask_tokens`."""

from random import Random

from tokencourse import load_tokenizer
from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.special_tokens.reference import CLS, IGNORE, MASK, SEP, Draw, mask_tokens
from tokengrader.exercises.special_tokens.shared import Ids, passages, some_ids

BERT_SPECIALS = {0, 100, CLS, SEP, MASK}

MASK_TOKENS = Exercise("mask_tokens", mask_tokens)


def some_draws(random: Random, length: int, actions: tuple[float, float] = (0, 1)) -> list[Draw]:
    """Return two random numbers and a random id for each position.

    Three decimals keep a failed case readable. A last 5 keeps the draws off every limit.
    """

    def draw(low: float, high: float) -> float:
        return (10 * random.randrange(round(100 * low), round(100 * high)) + 5) / 1000

    return [(draw(0, 1), draw(*actions), random.randrange(1000, 9999)) for _ in range(length)]


@MASK_TOKENS.group("hiding tokens")
def hidden_tokens(random: Random) -> Inputs:
    yield [], [], set(), 0.15
    yield [7, 8], [(0.1, 0.3, 50), (0.2, 0.3, 60)], set(), 0.15
    for rate in (0.0, 0.15, 0.5, 0.7):
        yield some_ids(random, 8), some_draws(random, 8, (0, 0.8)), set(), rate


@MASK_TOKENS.group("mask, swap or keep")
def three_actions(random: Random) -> Inputs:
    for action in (0.79, 0.81, 0.89, 0.91):
        yield [7], [(0.1, action, 50)], set(), 0.15
    yield [7], [(0.1, 0.85, 7)], set(), 0.15
    yield [7], [(0.95, 0.3, 50)], set(), 1.0
    for rate in (0.5, 1.0):
        yield some_ids(random, 10), some_draws(random, 10, (0.7, 1)), set(), rate


@MASK_TOKENS.group("special tokens and exact limits")
def specials_and_limits(random: Random) -> Inputs:
    yield [CLS, 7, SEP, 0], [(0.0, 0.0, 50)] * 4, BERT_SPECIALS, 0.15
    yield [1, 7, 2, CLS, 0], [(0.1, 0.85, 50)] * 5, {1, 2}, 0.15
    for draw in ((0.15, 0.5, 50), (0.1, 0.8, 50), (0.1, 0.9, 50)):
        yield [7], [draw], BERT_SPECIALS, 0.15


@MASK_TOKENS.group("real text")
def real_masking(random: Random) -> Inputs:
    for rate in (0.15, 0.15, 0.4):
        ids = [*load_tokenizer("mbert").backend.encode(*passages(random, 2)).ids, 0, 0, 0]
        yield ids, some_draws(random, len(ids)), BERT_SPECIALS, rate


@MASK_TOKENS.for_practice
def more_practice(random: Random) -> Inputs:
    for draw in ((0.25, 0.5, 60), (0.1, 0.8, 60), (0.1, 0.9, 60)):
        yield [9], [draw], BERT_SPECIALS, 0.25
    yield [8], [(0.15, 0.5, 60)], BERT_SPECIALS, 0.15


@MASK_TOKENS.mistake
def masks_special_tokens(
    ids: Ids, draws: list[Draw], special_ids: set[int], rate: float
) -> tuple[Ids, Ids]:
    """Special tokens are chosen too. They are not part of the text: skip them, whatever their
    draw."""
    return mask_tokens(ids, draws, set(), rate)


@MASK_TOKENS.mistake
def labels_only_what_changed(
    ids: Ids, draws: list[Draw], special_ids: set[int], rate: float
) -> tuple[Ids, Ids]:
    """A chosen token that stays as it was has no label. Every chosen position is scored, whatever
    its input."""
    inputs, _ = mask_tokens(ids, draws, special_ids, rate)
    return inputs, [IGNORE if new == old else old for new, old in zip(inputs, ids, strict=True)]


@MASK_TOKENS.mistake
def always_masks(
    ids: Ids, draws: list[Draw], special_ids: set[int], rate: float
) -> tuple[Ids, Ids]:
    """Every chosen token becomes `[MASK]`. The second number of the draw decides between masking,
    swapping and keeping."""
    return mask_tokens(ids, [(choice, 0.0, id_) for choice, _, id_ in draws], special_ids, rate)


@MASK_TOKENS.mistake
def one_draw_for_both(
    ids: Ids, draws: list[Draw], special_ids: set[int], rate: float
) -> tuple[Ids, Ids]:
    """The number that chose a token also decides what happens to it, and that number is always
    small. Use `action` for the second decision."""
    return mask_tokens(ids, [(choice, choice, id_) for choice, _, id_ in draws], special_ids, rate)


@MASK_TOKENS.mistake
def limits_included(
    ids: Ids, draws: list[Draw], special_ids: set[int], rate: float
) -> tuple[Ids, Ids]:
    """A draw that equals a limit is treated as below it. All three comparisons are strict."""
    lowered = [(choice - 1e-9, action - 1e-9, id_) for choice, action, id_ in draws]
    return mask_tokens(ids, lowered, special_ids, rate)
