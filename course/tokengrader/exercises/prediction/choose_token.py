"""The hidden cases and known mistakes of `choose_token`."""

from random import Random

import numpy as np

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.prediction.reference import Array, choose_token

CHOOSE_TOKEN = Exercise("choose_token", choose_token)
Table = dict[int, int]


def _ranked(random: Random, size: int, highest: int = 20) -> tuple[Array, list[int]]:
    """Return distinct logits, and the ids from the best to the worst."""
    logits = np.array(random.sample(range(highest - 19, highest), size), dtype=float)
    return logits, np.argsort(-logits).tolist()


@CHOOSE_TOKEN.group("the best token that is allowed")
def masked(random: Random) -> Inputs:
    yield np.array([5.0, 1, 3]), {1: 0, 2: 0}, {0: 0}, 9
    yield np.array([5.0, 1, 3]), {1: 0, 0: 0}, {0: 0}, 9
    for highest in (20, 20, -80, -80, -80, -2000):
        logits, (_, second, third, *_) = _ranked(random, 5, highest)
        yield logits, {third: 0, second: 1}, {0: 0, 1: 1}, 9


@CHOOSE_TOKEN.group("the budget and dead ends", weight=2)
def within_budget(random: Random) -> Inputs:
    for budget in (1, 2, 3):
        yield np.array([1.0, 2, 3, 4]), {0: 7, 1: 6, 2: 5, 3: 4}, {5: 2, 6: 1, 7: 0}, budget
        logits, (first, second, third, _) = _ranked(random, 4)
        yield logits, {first: 0, second: 1, third: 2}, {0: budget, 1: budget - 1, 2: 0}, budget
        logits, (first, second, _) = _ranked(random, 3)
        yield logits, {first: 1, second: 2}, {2: 0}, budget


@CHOOSE_TOKEN.group("ties, and no token that fits")
def edges(random: Random) -> Inputs:
    for logit in random.sample(range(2, 20), 2):
        yield np.array([1.0, logit, logit]), {2: 0, 1: 0, 0: 0}, {0: 0}, 1
        yield np.array([logit, logit, 1.0]), {0: 1, 1: 0}, {0: 0, 1: 1}, 2
    for allowed, budget in [({}, 3), ({0: 0}, 2), ({1: 1}, 0), ({1: 2}, 5)]:
        yield Case((_ranked(random, 2)[0], allowed, {0: 2, 1: 0}, budget), raises=ValueError)


@CHOOSE_TOKEN.shows_working
def why_not(case: Case, returned: int) -> list[str]:
    logits, allowed, needed, budget = case.args

    def about(id_: int) -> str:
        if id_ not in allowed:
            return f"Id {id_} is not allowed."
        if (state := allowed[id_]) not in needed:
            return f"Id {id_} leads to state {state}, which is a dead end."
        return (
            f"Id {id_} has the logit {logits[id_]:g}, and takes 1 + {needed[state]} tokens "
            f"of the {budget} left."
        )

    return [about(returned), about(case.returns)]


@CHOOSE_TOKEN.mistake
def does_not_count_this_token(logits: Array, allowed: Table, needed: Table, budget: int) -> int:
    """You choose a token after which the format needs the whole budget. The token itself uses one,
    so only budget - 1 are left for the rest."""
    return choose_token(logits, allowed, needed, budget + 1)


@CHOOSE_TOKEN.mistake
def masks_with_zero(logits: Array, allowed: Table, needed: Table, budget: int) -> int:
    """You set a forbidden token's logit to 0, which beats every negative logit. Use -inf, or
    compare only the tokens that fit."""
    choose_token(logits, allowed, needed, budget)  # for its errors
    fits = [needed.get(allowed.get(id_, -1), budget) < budget for id_ in range(len(logits))]
    return int((logits * fits).argmax())


@CHOOSE_TOKEN.mistake
def enters_dead_ends(logits: Array, allowed: Table, needed: Table, budget: int) -> int:
    """You treat a state that is not in `needed` as if it needed no tokens. It is a dead end: no
    budget is enough to finish from there."""
    return choose_token(logits, allowed, dict.fromkeys(allowed.values(), 0) | needed, budget)


@CHOOSE_TOKEN.mistake
def tie_goes_by_the_dict(logits: Array, allowed: Table, needed: Table, budget: int) -> int:
    """Among equal logits, you take the token that comes first in the dict. Take the lowest id."""
    fitting = [id_ for id_, state in allowed.items() if needed.get(state, budget) < budget]
    return max(fitting, key=lambda id_: logits[id_])
