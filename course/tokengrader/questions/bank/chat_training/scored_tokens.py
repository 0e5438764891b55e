"""The tokens that a loss mask scores."""

from random import Random

from tokengrader.exercises.chat_training import LOSS_MASK
from tokengrader.exercises.chat_training.reference import ASSISTANT, IM_END, IM_START, NEWLINE, USER
from tokengrader.questions import Draw, Kind, Slip, table, whole, wrong_answers

KIND = Kind.COMPUTE
TEXT = """A chat has these turns.{table}Besides its content, every turn has a header of 3 tokens,
and ends with an end marker and a newline. The loss mask scores what the assistant writes after its
header, up to and including that newline. How many tokens are scored?"""
ROLES = ["system", "user", "assistant", "tool", "assistant"]


def scored(lengths: list[int], turns: list[int], header: int, ending: int) -> int:
    """Count the scored tokens of these turns, each with `header` and `ending` tokens more."""
    return sum(header + lengths[turn] + ending for turn in turns)


def draw(random: Random) -> Draw:
    lengths = random.sample(range(6, 50), 5)
    ids = []
    for role, length in zip(ROLES, lengths, strict=True):
        ids += [IM_START, ASSISTANT if role == "assistant" else USER, NEWLINE]
        ids += [*[7] * length, IM_END, NEWLINE]
    wrong = wrong_answers(
        scored,
        {"lengths": lengths, "turns": [2, 4], "header": 0, "ending": 2},
        Slip("The end marker is scored, or the model never learns to stop.", ending=0),
        Slip("The newline after the end marker is scored too.", ending=1),
        Slip("The header is given to the model, so it is not scored.", header=3),
        Slip("Every reply is scored, not only the last.", turns=[4]),
        Slip("The model must not learn to invent a tool's result.", turns=[2, 3, 4]),
    )
    return Draw(
        TEXT.format(table=table(["Role", *ROLES], [["Content tokens", *lengths]])),
        sum(LOSS_MASK.reference(ids)),
        wrong,
        f"Only the assistant's two turns count: {lengths[2]} + 2 + {lengths[4]} + 2.",
        whole,
        {"lengths": lengths},
    )
