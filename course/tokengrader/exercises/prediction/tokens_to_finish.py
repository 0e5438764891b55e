"""The hidden cases and known mistakes of `tokens_to_finish`."""

from itertools import pairwise
from random import Random

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.prediction.reference import Index, tokens_to_finish
from tokengrader.exercises.working import first_wrong

TOKENS_TO_FINISH = Exercise("tokens_to_finish", tokens_to_finish)
Needed = dict[int, int]


def _index(random: Random, *rows: list[int]) -> Index:
    """Give state i one token for each next state in row i."""
    return {
        state: dict(zip(random.sample(range(20), len(row)), row, strict=True))
        for state, row in enumerate(rows)
    }


@TOKENS_TO_FINISH.group("one way to the end")
def chains(random: Random) -> Inputs:
    for size in (1, 2, 3, 5):
        yield _index(random, *([state + 1] for state in range(size)), []), {size}


@TOKENS_TO_FINISH.group("short cuts, loops and several final states", weight=2)
def branches(random: Random) -> Inputs:
    yield _index(random, [1, 3], [2], [3], []), {3}
    yield _index(random, [1, 2], [4], [3], [4], []), {4}
    yield _index(random, [2, 1], [4], [3], [4], []), {4}
    yield _index(random, [0, 1], [1, 2], [3], [4], [4]), {1, 4}
    yield _index(random, [1, 3], [2], [0], []), {3}
    for size in (5, 6, 8, 12, 30):
        order = random.sample(range(size), size)
        after = dict(pairwise([*order, order[0]]))
        rows = ([random.randrange(size), after[state]] for state in range(size))
        yield _index(random, *rows), set(random.sample(order, random.randint(1, 2)))


@TOKENS_TO_FINISH.group("dead ends")
def dead_ends(random: Random) -> Inputs:
    yield _index(random, [1, 2], [], []), {2}
    yield _index(random, [1, 3], [2], [1], []), {3}
    yield _index(random, [1], [2], [2]), {1}
    yield _index(random, [1], [0]), set()


@TOKENS_TO_FINISH.shows_working
def first_wrong_state(case: Case, returned: Needed) -> list[str]:
    index, _ = case.args
    needed = case.returns
    state = first_wrong(returned, needed)
    if state not in needed:
        return [f"No tokens lead from state {state} to a final state."]
    path = [state]
    while needed[path[-1]]:
        path.append(min((s for s in index[path[-1]].values() if s in needed), key=needed.get))
    return [f"State {state} needs {needed[state]}: a shortest way visits the states {path}."]


@TOKENS_TO_FINISH.mistake
def counts_the_end_token(index: Index, finals: set[int]) -> Needed:
    """Every count is one too high. In a final state the format is already complete, so it needs 0
    tokens."""
    return {state: count + 1 for state, count in tokens_to_finish(index, finals).items()}


@TOKENS_TO_FINISH.mistake
def searches_forwards(index: Index, finals: set[int]) -> Needed:
    """You count the tokens from a final state to each state. Search the other way: a state gets
    its count from the states that its tokens lead to."""
    turned = {end: {s: s for s in index if end in index[s].values()} for end in index}
    return tokens_to_finish(turned, finals)


@TOKENS_TO_FINISH.mistake
def one_pass_from_the_last_state(index: Index, finals: set[int]) -> Needed:
    """You visit each state once, from the highest to the lowest. A token can also lead back to a
    lower state, so work outwards from the final states, one round at a time."""
    needed = dict.fromkeys(finals, 0)
    for state in sorted(set(index) - finals, reverse=True):
        if counts := [needed[end] for end in index[state].values() if end in needed]:
            needed[state] = 1 + min(counts)
    return needed


@TOKENS_TO_FINISH.mistake
def keeps_dead_ends(index: Index, finals: set[int]) -> dict[int, float]:
    """You give a dead end the count infinity. Leave out the states from which no final state can
    be reached."""
    return {**dict.fromkeys(index, float("inf")), **tokens_to_finish(index, finals)}
