"""The hidden cases and known mistakes of `to_tokenizer_json`.

A library would run any regular expression in an answer, and its loader can crash. So an answer is
loaded only after `fault_in` has checked every value in it, and the only pattern allowed is ours.
"""

from collections.abc import Callable
from dataclasses import dataclass
from random import Random
from typing import Any

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.byte_level.reference import GPT2_PATTERN
from tokengrader.exercises.byte_level.shared import AWKWARD, jumble, passage, passages
from tokengrader.exercises.shipping.oracles import (
    auto_tokenizer_results,
    tiktoken_ids,
    tokenizers_results,
)
from tokengrader.exercises.shipping.reference import (
    LLAMA3_PATTERN,
    Document,
    Ranks,
    to_tokenizer_json,
)
from tokengrader.exercises.shipping.shared import (
    random_text,
    shuffled,
    trained,
    untrained,
    vocabulary,
)
from tokengrader.exercises.working import brief

Loader = Callable[[Document, list[str]], list[tuple[list[int], str]]]

# What the libraries write out in full, and the values at which each key changes nothing here.
HARMLESS: dict[str, tuple[Any, ...]] = {
    "version": ("1.0",),
    **dict.fromkeys(("truncation", "padding", "normalizer", "post_processor"), (None,)),
    **dict.fromkeys(("model.dropout", "model.unk_token"), (None,)),
    **dict.fromkeys(("model.continuing_subword_prefix", "model.end_of_word_suffix"), (None, "")),
    **dict.fromkeys(("model.fuse_unk", "model.byte_fallback"), (False,)),
}
# Any value of these is safe to load. The ids then show whether it was right.
SWITCHES = {"add_prefix_space", "trim_offsets", "use_regex", "ignore_merges"}

TO_TOKENIZER_JSON = Exercise("to_tokenizer_json", to_tokenizer_json)


def fault_in(answer: Any, right: Document) -> str:
    """Return, in words, the first thing that makes an answer wrong or unsafe to load."""
    if fault := _difference(answer, right, ""):
        return fault
    merges, pieces = answer["model"]["merges"], right["model"]["vocab"]
    if not isinstance(merges, list | tuple) or len(merges) > sum(map(len, pieces)):
        return "model.merges must be a list, with at most one entry for each cut of each piece."
    if len({isinstance(merge, str) for merge in merges}) > 1:
        return "model.merges mixes strings and pairs."
    for merge in merges:
        match merge.split(" ") if isinstance(merge, str) else merge:
            case [str(left), str(right_part)] if all(
                piece in pieces for piece in (left, right_part, left + right_part)
            ):
                continue
        return f"The merge {brief(merge)} does not join two pieces of model.vocab into a third."
    return ""


def _difference(value: Any, right: Any, path: str) -> str:
    """Compare everything but the merges. Types count: the loader takes no 0 for False."""
    if path == "model.merges":
        return ""
    if isinstance(right, dict) and isinstance(value, dict):
        return _dict_difference(value, right, path)
    if isinstance(right, list) and isinstance(value, list | tuple) and len(value) == len(right):
        found = (_difference(value[at], item, f"{path}[{at}]") for at, item in enumerate(right))
        return next(filter(None, found), "")
    is_switch = isinstance(right, bool) and path.rpartition(".")[2] in SWITCHES
    if type(value) is type(right) and (is_switch or value == right):
        return ""
    return f"{path or 'The answer'} is {brief(value)}, expected {brief(right)}."


def _dict_difference(value: Document, right: Document, path: str) -> str:
    place, prefix = path or "The answer", f"{path}." if path else ""
    for key, item in right.items():
        if key not in value:
            return f"{place} lacks the key {brief(key)}."
        if fault := _difference(value[key], item, prefix + key):
            return fault
    for key, item in value.items():
        allowed = HARMLESS.get(prefix + key, ()) if isinstance(key, str) and "." not in key else ()
        if key not in right and not any(type(item) is type(a) and item == a for a in allowed):
            return f"{place} has {brief(key)}: {brief(item)}, which is not in the layout."
    return ""


@dataclass(frozen=True)
class WorksLikeTiktoken:
    """Accepts a file that a library loads, and that gives tiktoken's ids and the text back."""

    right: Document
    texts: list[str]
    ids: list[list[int]]
    load: Loader

    def __call__(self, answer: Any) -> bool:
        return not self.fault(answer)

    def fault(self, answer: Any) -> str:
        if fault := fault_in(answer, self.right):
            return fault
        for text, ids, got in zip(self.texts, self.ids, self.load(answer, self.texts), strict=True):
            if got != (ids, text):
                return f"It loads, but {brief(text)} gets {brief(got[0])}, expected {brief(ids)}."
        return ""


def _loads(
    ranks: Ranks,
    pattern: str,
    specials: dict[str, int],
    texts: list[str],
    load: Loader = tokenizers_results,
) -> Case:
    right = to_tokenizer_json(ranks, pattern, specials)
    texts = sorted(texts, key=len)
    works = WorksLikeTiktoken(right, texts, tiktoken_ids(ranks, pattern, specials, texts), load)
    # Here a broken library is the grader's fault. Later it would look like a wrong answer.
    if fault := works.fault(right):
        raise ValueError(f"the installed libraries disagree with the reference: {fault}")
    return Case((ranks, pattern, specials), right, accepts=works)


def _texts(random: Random, letters: str) -> list[str]:
    return [random_text(random, letters, size) for size in (2, 3, 5, 8, 20, 200)]


@TO_TOKENIZER_JSON.group("trained vocabularies")
def plain(random: Random) -> Inputs:
    yield _loads(vocabulary("ab _ab"), GPT2_PATTERN, {}, ["ab", "ab ab", "ba"])
    for letters in ("ab ", "aé \n", "xy字"):
        ranks = trained(letters + random_text(random, letters, 40), 6)
        yield _loads(ranks, GPT2_PATTERN, {}, _texts(random, letters))


@TO_TOKENIZER_JSON.group("other patterns, and unreachable pieces")
def other_patterns(random: Random) -> Inputs:
    yield _loads(vocabulary("a1 _"), r"\S+|\s", {}, ["a1", "1a1 a"])
    yield _loads(vocabulary("12 34 1234 .a"), LLAMA3_PATTERN, {}, ["1234", ".a"])
    yield _loads(vocabulary("bc ab cd abcd _"), GPT2_PATTERN, {}, ["abcd", "abcda"])
    for _ in range(4):
        ranks = shuffled(random, untrained(random, "ab_", 12))
        yield _loads(ranks, "[ab ]{1,4}", {}, [*map(bytes.decode, ranks), *_texts(random, "ab ")])


@TO_TOKENIZER_JSON.group("special tokens")
def special_tokens(random: Random) -> Inputs:
    ranks = vocabulary("ab _")
    for specials in ({"<s>": 4}, {"<s>": 9}, {"<a>": random.randint(7, 99), "<|end|>": 6}):
        yield _loads(ranks, GPT2_PATTERN, specials, [f"a{name} ab{name}" for name in specials])
    later = {piece: rank + 1 for piece, rank in ranks.items()}
    yield _loads(later, GPT2_PATTERN, {"[PAD]": 0}, ["ab[PAD]"])
    for specials in ({"<s>": random.randrange(4)}, {"<s>": 7, "</s>": 7}):
        yield Case((ranks, GPT2_PATTERN, specials), raises=ValueError)


@TO_TOKENIZER_JSON.group("AutoTokenizer loads it, and gives tiktoken's ids", weight=2)
def auto_tokenizer(random: Random) -> Inputs:
    for pattern, language in ((GPT2_PATTERN, "rus"), (LLAMA3_PATTERN, "hin")):
        training = "\n".join([passage(random, "eng", 600), passage(random, language, 200)])
        ranks = trained(training + ".\n\n" * 9, 80, all_bytes=True)
        texts = [*passages(random, 80), *AWKWARD, jumble(random), "The end.\n\n"]
        specials = {"<|endoftext|>": len(ranks) + random.randint(1, 9)}
        yield _loads(ranks, pattern, specials, texts, auto_tokenizer_results)


@TO_TOKENIZER_JSON.for_practice
def in_the_layout(random: Random) -> Inputs:
    """Practice compares by equality, so it holds an answer to the layout in the exercise."""
    for pieces in ("ab", "_a", "é", "bc ab abc", "abc"):
        yield vocabulary(pieces), ".+", {}
    yield vocabulary("a"), ".", {"<s>": 5}
    yield vocabulary("a"), ".", {"<a>": 2, "<b>": 1}
    for specials in ({"<s>": 0}, {"<s>": 2}, {"<a>": 5, "<b>": 5}, {"<a>": 3, "<b>": 1}):
        yield Case((vocabulary("no"), ".+", specials), raises=ValueError)
    yield vocabulary("A\n"), r"\S+|\s", {"[PAD]": 3}


@TO_TOKENIZER_JSON.shows_working
def why_not(case: Case, answer: Any) -> list[str]:
    return [case.accepts.fault(answer)] if isinstance(case.accepts, WorksLikeTiktoken) else []


def _with_switch(document: Document, name: str) -> Document:
    document["pre_tokenizer"]["pretokenizers"][1][name] = True
    return document


@TO_TOKENIZER_JSON.mistake
def splits_twice(ranks: Ranks, pattern: str, specials: dict[str, int]) -> Document:
    """With `use_regex` on, ByteLevel cuts every pre-token again, by GPT-2's pattern. Split has
    already cut the text by yours, so turn it off."""
    return _with_switch(to_tokenizer_json(ranks, pattern, specials), "use_regex")


@TO_TOKENIZER_JSON.mistake
def adds_a_space(ranks: Ranks, pattern: str, specials: dict[str, int]) -> Document:
    """With `add_prefix_space` on, ByteLevel puts a space before each pre-token that has none.
    tiktoken encodes the text as it is."""
    return _with_switch(to_tokenizer_json(ranks, pattern, specials), "add_prefix_space")


@TO_TOKENIZER_JSON.mistake
def always_merges(ranks: Ranks, pattern: str, specials: dict[str, int]) -> Document:
    """With `ignore_merges` off, a piece that no merge makes is never used. tiktoken first looks
    up the whole pre-token, and this switch does the same."""
    document = to_tokenizer_json(ranks, pattern, specials)
    document["model"]["ignore_merges"] = False
    return document


@TO_TOKENIZER_JSON.mistake
def specials_not_in_the_vocab(ranks: Ranks, pattern: str, specials: dict[str, int]) -> Document:
    """Your special tokens are only in `added_tokens`. The library then gives them the next free
    ids, whatever the file says. Put them in `vocab` too."""
    document = to_tokenizer_json(ranks, pattern, specials)
    for content in specials:
        del document["model"]["vocab"][content]
    return document


@TO_TOKENIZER_JSON.mistake
def lets_ids_clash(ranks: Ranks, pattern: str, specials: dict[str, int]) -> Document:
    """You write a file in which a special token has the id of a piece. One id cannot decode to
    both, so raise ValueError."""
    free = {piece: rank for piece, rank in ranks.items() if rank not in specials.values()}
    if len(free) == len(ranks):
        return to_tokenizer_json(ranks, pattern, specials)
    document = to_tokenizer_json(ranks, pattern, {})
    document["added_tokens"] = to_tokenizer_json({}, pattern, specials)["added_tokens"]
    document["model"]["vocab"] |= specials
    return document
