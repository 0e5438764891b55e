"""What RoPE's score depends on."""

from random import Random

from tokengrader.questions import Draw, Kind, Wrong

KIND = Kind.JUDGE
TEXT = """Under RoPE, a query at position {query} and a key at position {key} get a certain score.
The same two vectors are now put at other positions. Where is the score sure to be the same?"""


def draw(random: Random) -> Draw:
    key, distance = random.randint(11, 30), random.randint(3, 14)
    query, start = key + distance, random.randint(35, 70)
    wrong = [
        Wrong((2 * query, 2 * key), "Doubling both positions doubles the distance."),
        Wrong((start, start + distance), "The key is now after the query, and RoPE sees the sign."),
        Wrong((start + distance, start + 2 * distance), "The key is now after the query."),
        Wrong((start + distance, key), "Keeping the key's position does not keep the distance."),
    ]
    for other in random.sample(range(3, 15), 5):
        moved = start + random.randint(-9, 9)
        if other != distance:
            wrong.append(Wrong((moved + other, moved), f"The distance is now {other}."))
    return Draw(
        TEXT.format(query=query, key=key),
        (start + distance, start),
        [each for each in wrong if each.answer[0] - each.answer[1] != distance],
        f"Position enters the score only as the query's position minus the key's, here {distance}.",
        lambda places: "The query at {}, and the key at {}".format(*places),
        {"query": query, "key": key},
    )
