"""The first two merges."""

from collections import Counter
from random import Random

from tokengrader.exercises.bpe import COUNT_PAIRS, MERGE_PAIR, TRAIN_BPE
from tokengrader.questions import (
    Draw,
    Kind,
    Slip,
    Wrong,
    code,
    require,
    table,
    tokens,
    wrong_answers,
)
from tokengrader.questions.bank._inputs import alphabet, word

KIND = Kind.TRACE
TEXT = """BPE trains on these words, starting from single letters.{table}Every position counts, also
where pairs overlap. What are its first two merges? (There are no ties.)"""


def ranked_pairs(words: dict[tuple[str, ...], int]) -> list[tuple[tuple[str, str], int]]:
    """Return each pair with its count, the most frequent first."""
    return Counter[tuple[str, str]](COUNT_PAIRS.reference(words)).most_common()


def show(merges: list[tuple[str, str]]) -> str:
    return ", then ".join(f"`{left} + {right}`" for left, right in merges)


def draw(random: Random) -> Draw:
    letters = alphabet(random, 3)
    words = {tuple(word(random, letters, 4)): count for count in random.sample(range(1, 9), 3)}
    before = ranked_pairs(words)
    merged = {MERGE_PAIR.reference(each, before[0][0]): count for each, count in words.items()}
    after = ranked_pairs(merged)
    require(len(words) == 3 and len(before) > 3 and len(after) > 2)
    require(before[0][1] > before[1][1] and after[0][1] > after[1][1])
    require(after[0][0] != before[1][0])  # so that counting again matters
    wrong = wrong_answers(
        TRAIN_BPE,
        {"words": words, "merges": 2},
        Slip("Each word counts as often as it occurs.", words=dict.fromkeys(words, 1)),
    )
    for first, count in before[:3]:
        rest = ranked_pairs({MERGE_PAIR.reference(each, first): n for each, n in words.items()})
        why = f"The first merge takes the pair that occurs {before[0][1]} times, not {count}."
        if first == before[0][0]:
            why = "After the first merge, count again: another pair is more frequent."
        wrong += [Wrong([first, second], why) for second, _ in rest[:3]]
    rows = [(code("".join(each)), count) for each, count in words.items()]
    return Draw(
        TEXT.format(table=table(["Word", "Frequency"], rows)),
        TRAIN_BPE.reference(words, 2),
        [each for each in wrong if len(each.answer) == 2],
        f"The first pair occurs {before[0][1]} times. The words are then "
        f"{', '.join(map(tokens, merged))}, and the best pair occurs {after[0][1]} times.",
        show,
        {"words": words},
    )
