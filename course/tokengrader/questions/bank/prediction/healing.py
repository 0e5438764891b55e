"""The first token after healing."""

from random import Random

from tokengrader.exercises.prediction import CONTINUATIONS
from tokengrader.questions import Draw, Kind, Wrong, code, require, table
from tokengrader.questions.bank._inputs import alphabet

KIND = Kind.TRACE
TEXT = """Token healing has removed {tail} from the end of a prompt, so the model must write those
bytes again. A token is allowed if it starts with them, or if it spells only their beginning. The
model gives these logits.{table}Which token does greedy decoding choose first?"""


def draw(random: Random) -> Draw:
    letters = alphabet(random, 4)
    tail = "".join(random.sample(letters, 3))
    a, b, c = list(tail)
    extra = random.choice(letters)
    fitting = [a, a + b, tail + extra, tail + extra + b]
    others = [b + c, b + c + extra, a + c, extra + tail, a + b + a, a + c + b + extra, c, b]
    pieces = sorted({*random.sample(fitting, 3), *random.sample(others, 4)})
    logits = dict(zip(pieces, random.sample(range(1, 10), len(pieces)), strict=True))
    allowed = [
        pieces[at] for at in CONTINUATIONS.reference([p.encode() for p in pieces], tail.encode())
    ]
    key = max(allowed, key=logits.__getitem__)
    require(logits[key] < max(logits.values()))  # so that the mask matters
    wrong = [
        Wrong(piece, "It is allowed, but another allowed token has a higher logit.")
        if piece in allowed
        else Wrong(piece, f"It does not agree with {code(tail)} from the first byte on.")
        for piece in pieces
        if piece in allowed or logits[piece] > logits[key]
    ]
    return Draw(
        TEXT.format(
            tail=code(tail),
            table=table(["Token", *map(code, pieces)], [["Logit", *logits.values()]]),
        ),
        key,
        wrong,
        f"A token is allowed if it starts with {code(tail)}, or if {code(tail)} starts with "
        "it. That "
        f"leaves {', '.join(map(code, allowed))}. Take the highest logit.",
        code,
        {"tail": tail, "logits": logits},
    )
