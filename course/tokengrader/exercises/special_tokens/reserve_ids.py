"""The hidden cases and known mistakes of `reserve_ids`."""

from random import Random

from tokencourse import load_tokenizer
from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.special_tokens import oracles
from tokengrader.exercises.special_tokens.reference import reserve_ids
from tokengrader.exercises.special_tokens.shared import HUGGING_FACE, MARKERS

RESERVE_IDS = Exercise("reserve_ids", reserve_ids)


@RESERVE_IDS.group("new tokens")
def new_tokens(random: Random) -> Inputs:
    yield {"a": 0}, ["<s>"]
    yield {"a": 0}, []
    yield {"b": 1, "c": 2, "a": 0}, ["[SEP]", "[CLS]"]
    for size in range(2, 8):
        ids = random.sample(range(size), size)
        yield dict(zip("abcdefg", ids, strict=False)), random.sample(MARKERS, 3)


@RESERVE_IDS.group("gaps, repeats and tokens that have an id")
def awkward_vocabularies(random: Random) -> Inputs:
    yield from [({}, ["<s>", "</s>"]), ({"a": 7, "b": 2}, ["<s>"])]
    yield {"<s>": 0, "a": 1}, ["<s>", "</s>"]
    yield {"a": 0}, ["<s>", "<s>", "</s>", "<s>"]
    for _ in range(10):
        pieces = ["a", "b", *random.sample(MARKERS, 2)]
        ids = random.sample(range(12), 4)
        yield dict(zip(pieces, ids, strict=True)), random.choices(MARKERS, k=5)


@RESERVE_IDS.group("the ids of real tokenizers")
def real_reservations(random: Random) -> Inputs:
    for name, specials in (("gpt2", 1), ("llama3", 256)):
        encoding = load_tokenizer(name).backend
        last = range(encoding.n_vocab - specials - 5, encoding.n_vocab - specials)
        vocabulary = {encoding.decode([id_]): id_ for id_ in last}
        theirs = oracles.special_ids(encoding)
        yield Case((vocabulary, list(theirs)), theirs, oracle=name)
    bert = load_tokenizer("bert").backend
    vocabulary = {bert.id_to_token(id_): id_ for id_ in range(random.randint(1000, 2000))}
    wanted = random.sample(MARKERS, len(MARKERS))
    yield Case((vocabulary, wanted), oracles.added_ids(vocabulary, wanted), oracle=HUGGING_FACE)


@RESERVE_IDS.for_practice
def more_practice(_: Random) -> Inputs:
    yield {"é": 4, "字": 7}, ["<s>"]


@RESERVE_IDS.mistake
def starts_at_the_size(vocabulary: dict[str, int], specials: list[str]) -> dict[str, int]:
    """New ids start at the number of pieces, which is the next free id only when the ids have no
    gaps. Continue from the highest id."""
    known = dict(vocabulary)
    return {special: known.setdefault(special, len(known)) for special in specials}


@RESERVE_IDS.mistake
def reuses_the_highest_id(vocabulary: dict[str, int], specials: list[str]) -> dict[str, int]:
    """The first new token shares its id with a piece. The highest id is taken: start above it."""
    new = [special for special in dict.fromkeys(specials) if special not in vocabulary]
    start = max(vocabulary.values(), default=0)
    return {s: vocabulary[s] if s in vocabulary else start + new.index(s) for s in specials}


@RESERVE_IDS.mistake
def renumbers_known_tokens(vocabulary: dict[str, int], specials: list[str]) -> dict[str, int]:
    """A token that already has an id gets a new one, which the model has never seen. Look it up
    before you number it."""
    start = max(vocabulary.values(), default=-1) + 1
    return {special: id_ for id_, special in enumerate(specials, start)}


@RESERVE_IDS.mistake
def leaves_gaps(vocabulary: dict[str, int], specials: list[str]) -> dict[str, int]:
    """A token that needs no new id still uses one up. Move to the next id only when you have given
    one out."""
    start = max(vocabulary.values(), default=-1) + 1
    return {s: vocabulary.get(s, start + specials.index(s)) for s in specials}


@RESERVE_IDS.mistake
def returns_the_whole_vocabulary(vocabulary: dict[str, int], specials: list[str]) -> dict[str, int]:
    """The ids are right, but the ordinary pieces come back too. Return only the special tokens."""
    return vocabulary | reserve_ids(vocabulary, specials)
