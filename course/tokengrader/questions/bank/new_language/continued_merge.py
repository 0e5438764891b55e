"""Continuing BPE."""

from collections import Counter
from itertools import pairwise
from random import Random

from tokengrader.exercises.new_language import CONTINUE_BPE
from tokengrader.questions import Draw, Kind, Wrong, code, require, table, tokens
from tokengrader.questions.bank._inputs import alphabet

KIND = Kind.TRACE
TEXT = """An old tokenizer has {size:,} pieces, whose highest id is {highest:,}. It splits a new
language's words like this.{table}BPE continues from these tokens, and a new piece gets the next id
above all the old ones. What is the first new piece, and its id?"""


def draw(random: Random) -> Draw:
    letters = alphabet(random, 4)
    symbols = [letters[0], letters[1], letters[2] + letters[3], letters[3] + letters[0]]
    words = {tuple(random.choices(symbols, k=3)): n for n in random.sample(range(1, 9), 3)}
    counts = Counter(pair for each, n in words.items() for pair in list(pairwise(each)) * n)
    require(len(words) == 3 and len(counts) == 5)
    (best, most), (_, second) = counts.most_common(2)
    require(most > second and most > max(words.values()))
    size = random.randrange(1000, 9000, 100)
    highest = size + random.randint(5, 40)
    old = {symbol.encode(): highest - at for at, symbol in enumerate(symbols)}
    encoded = {tuple(symbol.encode() for symbol in each): n for each, n in words.items()}
    piece, new_id = CONTINUE_BPE.reference(old, encoded, 1).popitem()
    require(piece.decode() == "".join(best))
    ids = {new_id: "", size: " Old ids can have gaps, so start just above the highest."}
    ids[highest] = " The highest old id is taken."
    ids[highest + 2] = " The first new id is directly above the highest."
    ids[highest + 257] = " The 256 bytes are among the old pieces already."
    # One other id and one other piece, so that neither half of an option settles it.
    ids = {each: ids[each] for each in (new_id, random.choice(list(ids)[1:]))}
    pieces = {
        "".join(p): f"That pair occurs {n} times, and another {most}."
        for p, n in counts.most_common(2)
    }
    pieces[piece.decode()] = ""
    rows = [(tokens(each), count) for each, count in words.items()]
    return Draw(
        TEXT.format(size=size, highest=highest, table=table(["Word", "Frequency"], rows)),
        (piece.decode(), new_id),
        [Wrong((p, i), (pieces[p] + ids[i]).strip()) for p in pieces for i in ids],
        f"The most frequent pair of old tokens is {tokens(best)}, with {most}. Its id is "
        f"{highest:,} + 1.",
        lambda answer: f"{code(answer[0])}, with the id {answer[1]:,}",
        {"words": words, "highest": highest},
    )
