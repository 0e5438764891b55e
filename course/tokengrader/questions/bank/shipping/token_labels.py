"""Labels for tokens."""

from itertools import pairwise
from random import Random

from tokengrader.exercises.shipping import ALIGN_LABELS
from tokengrader.questions import Draw, Kind, Slip, Wrong, code, numbers, tokens, wrong_answers

KIND = Kind.TRACE
TEXT = """The words {words} have the labels {labels}. The tokenizer makes {tokens} of them. For
training, the first token of each word gets the word's label, and every other token gets -100. What
are the labels of tokens {first} to {last}, if `[CLS]` is number 1?"""
WORDS = ["harbour", "lantern", "meadow", "compass", "thunder", "orchard", "glacier", "pebbles"]


def labels_of(counts: list[int], labels: list[int], at: str, edge: int, merges: bool) -> list[int]:
    """Return a label for each token, given each word's count of tokens.

    `at` says which token of a word gets its label, and `edge` is the special tokens' label.
    """
    found = []
    for number, (count, label) in enumerate(zip(counts, labels, strict=True)):
        first = -100 if merges and number and label == labels[number - 1] else label
        rest = [label if at == "all" else -100] * (count - 1)
        found += [*rest, first] if at == "last" else [first, *rest]
    return [edge, *found, edge]


def draw(random: Random) -> Draw:
    words, counts = random.sample(WORDS, 4), random.sample([1, 2, 2, 3], 4)
    same, one, other = random.sample(range(1, 10), 3)
    labels = random.choice(
        [[same, same, one, other], [one, same, same, other], [one, other, same, same]]
    )
    first = random.randint(2, 7)
    asked = slice(first - 1, first + 3)
    pieces, offsets, spans, start = [], [], [], 0
    for each, count in zip(words, counts, strict=True):
        places = [0, *sorted(random.sample([2, 4], count - 1)), len(each)]
        pieces += [("##" if a else "") + each[a:b] for a, b in pairwise(places)]
        offsets += [(start + a, start + b) for a, b in pairwise(places)]
        spans.append((start, start + len(each)))
        start += len(each) + 1
    wrong = wrong_answers(
        labels_of,
        {"counts": counts, "labels": labels, "at": "first", "edge": -100, "merges": False},
        Slip("Only a word's first token gets its label.", at="all"),
        Slip("The label goes to the first token, not the last.", at="last"),
        Slip("A special token belongs to no word, so it gets -100.", edge=0),
        Slip("Two words in a row can have the same label, and each keeps it.", merges=True),
        part=lambda found: found[asked],
    )
    found = ALIGN_LABELS.reference([(0, 0), *offsets, (0, 0)], spans, labels)
    wrong.append(Wrong(found[first - 2 :][:4], "These start one token too early."))
    wrong.append(Wrong([*found, -100][first:][:4], "`[CLS]` is number 1, so these start too late."))
    shown = tokens(["[CLS]", *pieces, "[SEP]"])
    return Draw(
        TEXT.format(
            words=", ".join(map(code, words)),
            labels=numbers(labels),
            tokens=shown,
            first=first,
            last=first + 3,
        ),
        found[asked],
        wrong,
        "A token with `##` continues a word, and gets -100. So do `[CLS]` and `[SEP]`.",
        numbers,
        {"pieces": pieces, "labels": labels, "asked": asked},
    )
