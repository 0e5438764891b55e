"""Truncating by whole exchanges."""

from random import Random

from tokengrader.exercises.chat_training import TRUNCATE_CHAT
from tokengrader.questions import Draw, Kind, Wrong, table, whole, wrong_answers

KIND = Kind.TRACE
TEXT = """A chat has these turns, with all their tokens counted.{table}It must fit in {limit}
tokens. The system message stays, and the oldest exchanges go, until the rest fits. An exchange is a
user's turn and all that follows it, up to the user's next turn. How many tokens remain?"""
SHORT, LONG = ["user", "assistant"], ["user", "assistant", "tool", "assistant"]


def draw(random: Random) -> Draw:
    exchanges = random.sample([SHORT, SHORT, LONG], 3)
    roles = ["system", *(role for exchange in exchanges for role in exchange)]
    lengths = [random.randint(6, 40) for _ in roles]
    last = len(roles) - len(exchanges[-1])
    limit = random.randint(lengths[0] + sum(lengths[last:]), sum(lengths) - 1)
    given = {"roles": roles, "lengths": lengths, "limit": limit}
    kept = TRUNCATE_CHAT.reference(roles, lengths, limit)
    wrong = wrong_answers(TRUNCATE_CHAT, given, part=lambda found: sum(lengths[at] for at in found))
    wrong.append(Wrong(sum(lengths[kept[1] :]), "The system message stays, and counts."))
    for start in range(max(kept[1] - 2, 1), min(kept[1] + 4, len(roles))):
        total = lengths[0] + sum(lengths[start:])
        why = "That is over the limit." if total > limit else "One more exchange fits."
        wrong.append(Wrong(total, why if roles[start] == "user" else "That splits an exchange."))
    return Draw(
        TEXT.format(table=table(["Role", "Tokens"], zip(roles, lengths, strict=True)), limit=limit),
        sum(lengths[at] for at in kept),
        wrong,
        "Start with the system message, and add exchanges from the end while they fit: "
        f"{' + '.join(str(lengths[at]) for at in kept)}.",
        whole,
        given,
    )
