"""The offsets of tokens."""

from itertools import accumulate
from random import Random

from tokengrader.exercises.shipping import TOKEN_OFFSETS
from tokengrader.questions import Draw, Kind, Wrong, code, numbers, require, wrong_answers

KIND = Kind.TRACE
TEXT = """A byte-level tokenizer splits {text} into three tokens, of {sizes} bytes. In UTF-8 an
English letter takes 1 byte, a Greek letter 2, and a Chinese character 3. A token's offsets are the
slice of characters, from 0, that holds every character of which it has a byte. What are the offsets
of the middle token?"""
SCRIPTS = ["abdehkmn", "βγδθλπσω", "人权自由平等世界"]


def draw(random: Random) -> Draw:
    text = "".join(random.choice(script) for script in random.sample(SCRIPTS * 2, 6))
    data, ends = text.encode(), list(accumulate(len(character.encode()) for character in text))
    first, second = sorted(random.sample(range(2, len(data) - 1), 2))
    require(second - first >= 3 and not {first, second} <= set(ends))
    pieces = [data[:first], data[first:second], data[second:]]
    start, end = key = TOKEN_OFFSETS.reference(pieces)[1]
    wrong = wrong_answers(TOKEN_OFFSETS, {"tokens": pieces}, part=lambda spans: spans[1])
    starts = {start: "", start + 1: f"Its first byte is in character {start}, counted from 0. "}
    starts[start - 1] = f"Character {start - 1} is wholly in the first token. "
    stops = {end: "", end - 1: "A slice ends one past its last character."}
    stops[end + 1] = f"It has no byte of character {end}."
    wrong += [Wrong((a, b), (starts[a] + stops[b]).strip()) for a in starts for b in stops]
    return Draw(
        TEXT.format(text=code(text), sizes="{}, {} and {}".format(*map(len, pieces))),
        key,
        [each for each in wrong if 0 <= each.answer[0] < each.answer[1] <= 6],
        f"The characters end after {numbers(ends)} bytes. The token has the bytes {first + 1} to "
        f"{second}, counted from 1, which lie in {code(text[start:end])}.",
        lambda span: f"`{span}`",
        {"pieces": pieces},
    )
