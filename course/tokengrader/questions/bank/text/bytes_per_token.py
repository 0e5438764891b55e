"""Bytes per token."""

from random import Random

from tokengrader.exercises.text import BYTES_PER_TOKEN
from tokengrader.questions import Draw, Kind, Slip, code, decimal, table, wrong_answers

KIND = Kind.COMPUTE
TEXT = """A tokenizer encodes two texts. In UTF-8, an English letter takes 1 byte and a Chinese
character takes 3.{table}How many bytes per token is that, for the two texts together?"""
ENGLISH = ["freedom", "justice", "education", "brotherhood", "conscience", "language", "protection"]
CHINESE = [
    "世界人权宣言",
    "人人生而自由",
    "理性和良心",
    "尊严和权利",
    "受教育的权利",
    "法律之前人人平等",
]


def draw(random: Random) -> Draw:
    english, chinese = texts = [random.choice(ENGLISH), random.choice(CHINESE)]
    counts = [random.randint(1, 5), random.randint(3, 12)]
    given = {"texts": texts, "counts": counts}
    wrong = wrong_answers(
        BYTES_PER_TOKEN,
        given,
        Slip("Only the Chinese characters take 3 bytes.", texts=[english * 3, chinese]),
        Slip("The English text's tokens count too.", counts=[0, counts[1]]),
        Slip("The Chinese text's tokens count too.", counts=[counts[0], 0]),
        Slip("The English text's bytes count too.", texts=["", chinese]),
    )
    rows = zip(map(code, texts), map(len, texts), counts, strict=True)
    return Draw(
        TEXT.format(table=table(["Text", "Characters", "Tokens"], rows)),
        BYTES_PER_TOKEN.reference(texts, counts),
        wrong,
        f"All the bytes over all the tokens: ({len(english)} + 3 × {len(chinese)}) / "
        f"{sum(counts)}.",
        decimal,
        given,
    )
