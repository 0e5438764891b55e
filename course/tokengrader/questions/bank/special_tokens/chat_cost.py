"""What a chat costs."""

from random import Random

from tokengrader.questions import Draw, Kind, Slip, whole, wrong_answers

KIND = Kind.COMPUTE
TEXT = """A chat has a system message of {system} tokens. Then the user writes {0} tokens, the model
replies with {1}, the user writes {2}, and the model replies with {3}. The template adds {overhead}
tokens to every message, and ends each prompt with {opening} more that open the reply. How many
tokens are in the two prompts together?"""


def prompt_tokens(first: list[int], second: list[int], overhead: int, opening: int) -> int:
    """Count the tokens of two prompts, with `overhead` per message and `opening` per prompt."""
    return sum(length + overhead for length in first + second) + 2 * opening


def draw(random: Random) -> Draw:
    system, *turns = lengths = random.sample(range(10, 95, 5), 5)
    overhead, opening = random.randint(4, 6), random.randint(2, 4)
    given = {"first": lengths[:2], "second": lengths[:4], "overhead": overhead, "opening": opening}
    wrong = wrong_answers(
        prompt_tokens,
        given,
        Slip("The model remembers nothing: a prompt holds the whole history.", second=lengths[3:4]),
        Slip("The system message is sent again with each prompt.", second=lengths[1:4]),
        Slip("A reply is not part of its own prompt.", first=lengths[:3], second=lengths),
        Slip("The last reply is in no prompt.", second=lengths),
        Slip("The first reply is not in the first prompt.", first=lengths[:3]),
        Slip("The template's tokens are part of the prompt.", overhead=0),
        Slip("Each prompt ends with the tokens that open the reply.", opening=0),
    )
    return Draw(
        TEXT.format(*turns, system=system, overhead=overhead, opening=opening),
        prompt_tokens(lengths[:2], lengths[:4], overhead, opening),
        wrong,
        f"The first prompt has {sum(lengths[:2])} + 2 × {overhead} + {opening} tokens. The second "
        f"has {sum(lengths[:4])} + 4 × {overhead} + {opening}.",
        whole,
        {"lengths": lengths, "overhead": overhead, "opening": opening},
    )
