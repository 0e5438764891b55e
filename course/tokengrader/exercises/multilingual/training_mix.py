"""The hidden cases and known mistakes of `training_mix`."""

from itertools import cycle
from random import Random
from typing import Any

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.multilingual import reference, shared
from tokengrader.exercises.multilingual.shared import ByLanguage, Texts
from tokengrader.exercises.working import brief, first_difference, listed

TRAINING_MIX = Exercise("training_mix", reference.training_mix)


@TRAINING_MIX.group("one language with text to spare")
def ample_pools(random: Random) -> Inputs:
    for budget in (1, 4, 6):
        yield {"English": ["one", "to", "three", "four"]}, {"English": 1.0}, budget


@TRAINING_MIX.group("exact quotas and pools that run out")
def scarce_pools(random: Random) -> Inputs:
    pools = {"English": ["ab", "cde"], "Greek": ["αβ", "γ"]}
    for budget in (0, 2, 5, 6, 13):
        yield pools, {"English": 1.0}, budget
    yield {"English": [" a ", "b"]}, {"English": 1.0}, 3
    yield pools, {"English": 0.0, "Greek": 1.0}, 3
    yield pools, {"Greek": 0.5, "English": 0.5}, 8
    yield pools, {"English": 0.23, "Greek": 0.77}, 10
    yield pools, {"English": 0.27, "Greek": 0.73}, 10


@TRAINING_MIX.group("generated mixes")
def generated_mixes(random: Random) -> Inputs:
    alphabets = {"English": "abc", "Russian": "да", "Chinese": "天地"}
    for _ in range(10):
        pools = {
            x: ["".join(random.choices(letters, k=random.randint(1, 5))) for _ in range(3)]
            for x, letters in alphabets.items()
        }
        shares = zip(random.sample(list(pools), 3), (0.6, 0.3, 0.1), strict=True)
        yield pools, dict(shares), 10 * random.randint(2, 6)


@TRAINING_MIX.group("real text")
def real_mixes(random: Random) -> Inputs:
    for temperature in (1, 5):
        pools, _ = shared.split(random, ["English", "Thai", "Chinese"])
        sizes = {x: sum(map(len, lines)) for x, lines in pools.items()}
        yield pools, reference.sampling_shares(sizes, temperature), 15_000


@TRAINING_MIX.for_practice
def more_practice(_: Random) -> Inputs:
    yield {"English": ["To", "bee"], "Greek": ["Αβ", "γ"]}, {"English": 0.28, "Greek": 0.72}, 10


@TRAINING_MIX.mistake
def never_repeats_a_line(pools: Texts, shares: ByLanguage, budget: int) -> list[str]:
    """A small language runs out of lines before it has its share. Start its pool again."""
    mix = []
    for language, share in shares.items():
        wanted = round(share * budget)
        for line in pools[language]:
            if wanted > 0:
                mix.append(line)
                wanted -= len(line)
    return mix


@TRAINING_MIX.mistake
def quota_in_bytes(pools: Texts, shares: ByLanguage, budget: int) -> list[str]:
    """Lines are measured in bytes, so other scripts get less text than their share. The budget is
    in characters."""
    mix = []
    for language, share in shares.items():
        wanted, lines = round(share * budget), cycle(pools[language])
        while wanted > 0:
            mix.append(next(lines))
            wanted -= len(mix[-1].encode())
    return mix


@TRAINING_MIX.mistake
def goes_on_at_the_quota(pools: Texts, shares: ByLanguage, budget: int) -> list[str]:
    """A language that has exactly its quota gets one more line. Take a line only while it has
    less."""
    mix = []
    for language, share in shares.items():
        wanted, lines = round(share * budget), cycle(pools[language])
        while wanted >= 0:
            mix.append(next(lines))
            wanted -= len(mix[-1])
    return mix


@TRAINING_MIX.mistake
def stops_short_of_the_quota(pools: Texts, shares: ByLanguage, budget: int) -> list[str]:
    """The line that would cross the quota is left out. A language must reach its quota, so include
    that line."""
    mix = []
    for language, share in shares.items():
        wanted, lines = round(share * budget), cycle(pools[language])
        while len(line := next(lines)) <= wanted:
            mix.append(line)
            wanted -= len(line)
    return mix


@TRAINING_MIX.mistake
def rounds_the_quota_down(pools: Texts, shares: ByLanguage, budget: int) -> list[str]:
    """A quota such as 2.7 becomes 2, because its fraction is cut off. Round it to the nearest whole
    number."""
    quotas = {language: int(share * budget) for language, share in shares.items()}
    return reference.training_mix(pools, dict(quotas), 1)


@TRAINING_MIX.shows_working
def first_wrong_line(case: Case, answer: Any) -> list[str]:
    """Give each language's characters and quota at the first line that differs."""
    pools, shares, budget = case.args
    at = first_difference(answer, case.returns)
    states, start = [], 0
    for language, share in shares.items():
        lines = reference.training_mix(pools, {language: share}, budget)
        taken = sum(map(len, lines[: max(0, at - start)]))
        states.append(f"{language} {taken} of {round(share * budget)}")
        start += len(lines)
    yours = f"you took {brief(answer[at])}" if at < len(answer) else "you stopped there"
    right = brief(case.returns[at]) if at < start else "no more lines"
    return [
        f"Line {at + 1} is the first that differs.",
        f"  characters by then, of each quota: {listed(states)}",
        f"  {yours}, expected {right}",
    ]
