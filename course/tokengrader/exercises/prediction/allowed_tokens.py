"""The hidden cases and known mistakes of `allowed_tokens`."""

from random import Random
from string import ascii_lowercase

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.prediction.reference import Moves, Vocabulary, allowed_tokens, walk
from tokengrader.exercises.prediction.shared import early_gpt2, pieces, random_moves, random_pieces
from tokengrader.exercises.working import first_wrong

ALLOWED_TOKENS = Exercise("allowed_tokens", allowed_tokens)
Allowed = dict[int, int]


@ALLOWED_TOKENS.group("pieces of one byte")
def single_bytes(random: Random) -> Inputs:
    yield pieces("a b c"), {0: {b"b": 1, b"c": 0}, 1: {b"a": 1}}, {1}, 0
    yield pieces("a b c"), {0: {b"b": 1}, 1: {b"a": 2}, 2: {}}, {2}, 1
    for state in range(3):
        yield random_pieces(random, "abc", 0), random_moves(random, b"abc", 3), {2}, state


@ALLOWED_TOKENS.group("pieces that make several moves", weight=2)
def longer(random: Random) -> Inputs:
    yield pieces("n no not on"), {0: {b"n": 1}, 1: {b"o": 2}, 2: {}}, {2}, 0
    yield pieces("ab aba abab b"), {0: {b"a": 1}, 1: {b"b": 0}}, {0}, 0
    accent = {0: {b"\xc3": 1}, 1: {b"\xa9": 2}, 2: {}}
    yield from (([b"\xa9", b"\xc3\xa9", b"\xc3", b"\xc3\xa8"], accent, {2}, s) for s in (0, 1))
    for _ in range(6):
        yield (
            random_pieces(random, "ab", 5),
            random_moves(random, b"ab", 3),
            {1},
            random.randrange(3),
        )


@ALLOWED_TOKENS.group("the end token")
def end_token(random: Random) -> Inputs:
    number = {0: {b"1": 1}, 1: {b"0": 1, b".": 2}, 2: {b"0": 3}, 3: {}}
    for state in range(4):
        yield random.sample(pieces("1 10 .0 0 . $"), 6), number, {1, 3}, state


@ALLOWED_TOKENS.group("a real vocabulary")
def real(random: Random) -> Inputs:
    vocabulary, _ = early_gpt2()
    letters = {letter.encode(): 2 for letter in random.sample(ascii_lowercase, 18)}
    words = {0: {b" ": 1}, 1: letters, 2: letters | {b" ": 1, b".": 3}, 3: {b'"': 4}, 4: {}}
    yield from ((vocabulary, words, {3, 4}, state) for state in words)


@ALLOWED_TOKENS.for_practice
def more_practice(_: Random) -> Inputs:
    yield [b" a", b" A", b"\n", b" "], {0: {b" ": 1}, 1: {b"a": 0}}, {0}, 0


@ALLOWED_TOKENS.shows_working
def first_wrong_piece(case: Case, returned: Allowed) -> list[str]:
    vocabulary, moves, finals, state = case.args
    id_ = first_wrong(returned, case.returns)
    if not (piece := vocabulary[id_]):
        kind = "final" if state in finals else "not final"
        return [f"Id {id_} is the end token, and state {state} is {kind}."]
    path = walk(moves, state, piece)
    stuck = piece[len(path) - 1 : len(path)]
    ending = f", and then has no move for {stuck!r}." if stuck else "."
    return [f"Id {id_}, {piece!r}, visits the states {path}{ending}"]


@ALLOWED_TOKENS.mistake
def checks_only_the_first_byte(v: Vocabulary, moves: Moves, finals: set[int], at: int) -> Allowed:
    """You follow only the first byte of each piece. A token writes all its bytes at once, so every
    one of them needs a move."""
    return allowed_tokens([piece[:1] for piece in v], moves, finals, at)


@ALLOWED_TOKENS.mistake
def must_reach_a_final_state(v: Vocabulary, moves: Moves, finals: set[int], at: int) -> Allowed:
    """You allow a piece only if it completes the format. It may stop in any state, because later
    tokens can go on from there."""
    return {i: end for i, end in allowed_tokens(v, moves, finals, at).items() if end in finals}


@ALLOWED_TOKENS.mistake
def always_allows_the_end(v: Vocabulary, moves: Moves, finals: set[int], at: int) -> Allowed:
    """You allow the end token in every state, since it has no byte that could fail. Allow it only
    in a final state, or the model can stop halfway."""
    return allowed_tokens(v, moves, set(moves), at)


@ALLOWED_TOKENS.mistake
def never_allows_the_end(v: Vocabulary, moves: Moves, finals: set[int], at: int) -> Allowed:
    """You never allow the end token, so the model could not choose to stop. In a final state it is
    allowed, and leaves the state as it is."""
    return allowed_tokens(v, moves, set(), at)


@ALLOWED_TOKENS.mistake
def state_zero_counts_as_stuck(v: Vocabulary, moves: Moves, finals: set[int], at: int) -> Allowed:
    """You lose the pieces that lead to state 0. In Python 0 is false, so test for a missing move
    with `in` or `is None`."""
    without = {state: {b: end for b, end in row.items() if end} for state, row in moves.items()}
    return allowed_tokens(v, without, finals, at)
