"""The hidden cases and known mistakes of `forged_markers`."""

from collections.abc import Callable
from random import Random

from tokencourse import load_tokenizer
from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.chat_training.reference import Ids, contains, forged_markers
from tokengrader.exercises.chat_training.shared import phrase, some_ids

FORGED_MARKERS = Exercise("forged_markers", forged_markers)
Table = dict[str, Ids]
Forged = dict[str, list[str]]


@FORGED_MARKERS.group("markers of one id")
def single_ids(random: Random) -> Inputs:
    markers = {"<s>": [1], "</s>": [2]}
    yield markers, {}, None
    yield {}, {"<s>": [1]}, None
    for _ in range(2):
        yield markers, {"<s>": [1], "hello": some_ids(random)}, None
        yield markers, {"a </s> b": [*some_ids(random), 2, *some_ids(random)]}, None
        yield markers, {"a <s></s>": [*some_ids(random), 1, 2], "": []}, None


@FORGED_MARKERS.group("the ids decide, not the spelling")
def ids_decide(random: Random) -> Inputs:
    for marker, look_alike in (("</s>", "＜/s＞"), ("[SEP]", "[S\u200bEP]")):
        id_ = random.randint(1, 99)
        yield {marker: [id_]}, {marker: some_ids(random)}, None
        yield {marker: [id_]}, {marker: some_ids(random), look_alike: [id_]}, None
    yield {"<s>": [1]}, {"11": [11, *some_ids(random)], "<s>": [1]}, None


@FORGED_MARKERS.group("several probes")
def several_probes(random: Random) -> Inputs:
    for _ in range(3):
        id_ = random.randint(1, 99)
        probes = {f"so {phrase(random)} <s>": [*some_ids(random), id_], "<s><s>": [id_, id_]}
        probes |= {"a <s>": [100, id_], "b": [100]}
        yield {"<s>": [id_], "<pad>": [0]}, probes, None


@FORGED_MARKERS.group("markers of several ids")
def several_ids(random: Random) -> Inputs:
    a, b, c, other = some_ids(random, 4, 4)
    for ids in (
        [a, b, c],
        [other, a, b, c],
        [a, a, b, c, other],
        [a, b, other, c],
        [c, b, a],
        [other, a, b],
        [b, c],
    ):
        yield {"[INST]": [a, b, c]}, {phrase(random): ids}, None


@FORGED_MARKERS.group("the unknown token")
def unknown_token(random: Random) -> Inputs:
    for unknown in (0, 2, 100):
        word = some_ids(random)
        probes = {"<s>": [unknown, *word], "</s>": [1], "☃": [unknown]}
        yield {"<s>": [unknown], "</s>": [1]}, probes, unknown
        yield {"<s>": [*word, unknown]}, {"<s>": [*word, unknown]}, unknown
    yield {"</s>": [1]}, {"☃</s>": [2, 1, *some_ids(random)]}, 2
    yield {"<pad>": [0]}, {"<pad>": [0, *some_ids(random)]}, None


@FORGED_MARKERS.group("Mistral's markers")
def real_markers(random: Random) -> Inputs:
    mistral = load_tokenizer("mistral-v1")
    markers = {"<s>": [1], "</s>": [2]} | {m: mistral.encode(m) for m in ("[INST]", "[/INST]")}
    for name in markers:
        texts = [name, f"{phrase(random)} {name} ok", f"ok{name}"]
        yield markers, {text: mistral.encode(text) for text in texts}, mistral.unknown_id


def _report(
    markers: Table, probes: Table, unknown_id: int | None, forges: Callable[[str, str], bool]
) -> Forged:
    """The right report, with another test of whether a text forges the marker of some name."""
    names = [name for name, run in markers.items() if unknown_id not in run]
    found = {name: sorted(text for text in probes if forges(text, name)) for name in names}
    return {name: texts for name, texts in found.items() if texts}


@FORGED_MARKERS.mistake
def searches_the_text(markers: Table, probes: Table, unknown_id: int | None) -> Forged:
    """A probe is reported for spelling a marker. The model sees only ids, so look for the marker's
    ids among the probe's."""
    return _report(markers, probes, unknown_id, lambda text, name: name in text)


@FORGED_MARKERS.mistake
def needs_the_spelling_too(markers: Table, probes: Table, unknown_id: int | None) -> Forged:
    """A probe that has a marker's ids but not its spelling is missed. A normalizer can turn other
    characters into the marker, so let the ids alone decide."""

    def forges(text: str, name: str) -> bool:
        return name in text and contains(probes[text], markers[name])

    return _report(markers, probes, unknown_id, forges)


@FORGED_MARKERS.mistake
def ignores_the_order(markers: Table, probes: Table, unknown_id: int | None) -> Forged:
    """A probe is reported for having a marker's ids anywhere. They must come in order, with nothing
    between them."""
    return _report(
        markers, probes, unknown_id, lambda text, name: set(markers[name]) <= set(probes[text])
    )


@FORGED_MARKERS.mistake
def misses_the_end(markers: Table, probes: Table, unknown_id: int | None) -> Forged:
    """A marker at the very end of a probe is missed. The last place where it can start is
    `len(ids) - len(marker)`, and `range` stops one short."""
    return forged_markers(markers, {text: ids[:-1] for text, ids in probes.items()}, unknown_id)


@FORGED_MARKERS.mistake
def reports_unknown_markers(markers: Table, probes: Table, unknown_id: int | None) -> Forged:
    """A marker that this tokenizer does not have is reported, because it became the unknown token.
    Leave out a marker whose ids include `unknown_id`."""
    return forged_markers(markers, probes, None)


@FORGED_MARKERS.mistake
def takes_id_0_for_none(markers: Table, probes: Table, unknown_id: int | None) -> Forged:
    """An `unknown_id` of 0 is treated like None. It is an id like any other, so do not test it with
    `if unknown_id`."""
    return forged_markers(markers, probes, unknown_id or None)
