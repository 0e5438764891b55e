"""What drift does to a prefix cache."""

from random import Random

from tokengrader.exercises.chat_training import FIND_DRIFT
from tokengrader.questions import Draw, Kind, Wrong, tokens, whole

KIND = Kind.COMPUTE
TEXT = """A server has cached a prompt of {prompt} tokens, and the model's reply {written}. The
client sends the chat back as text. The prompt gets the same ids, but the reply is now encoded as
{encoded}. How many cached tokens can the server use again?"""
WORDS = ["red", "sun", "map", "cup", "oak", "ink", "fog", "jam", "sky", "owl"]


def draw(random: Random) -> Draw:
    words, prompt = [" " + each for each in random.sample(WORDS, 8)], random.randint(20, 900)
    first, second = sorted(random.sample(range(3, 8), 2))
    written = []
    for at, each in enumerate(words):
        written += [each[:2], each[2:]] if at in (first, second) else [each]
    drifts = FIND_DRIFT.reference([p.encode() for p in written], [p.encode() for p in words])
    same = drifts[0][0]
    wrong = [
        Wrong(prompt, "The reply's tokens before the first difference can be used too."),
        Wrong(prompt + 6, "After the first difference nothing can be used, even an equal token."),
        Wrong(prompt + 10, "The text is the same, but the cache goes by ids."),
        Wrong(prompt + same + 1, "The first token that differs cannot be used."),
        Wrong(prompt + same - 1, "The token just before the first difference can be used."),
        Wrong(prompt + 1, "Every token before the first difference counts, not only one."),
        Wrong(prompt + drifts[1][0], "The first difference decides, not the last."),
    ]
    return Draw(
        TEXT.format(prompt=prompt, written=tokens(written), encoded=tokens(words)),
        prompt + same,
        wrong,
        f"The cache holds up to the first id that differs: the prompt, and {same} of the reply.",
        whole,
        {"prompt": prompt, "written": written, "encoded": words},
    )
