"""The hidden cases and known mistakes of `stream_until`."""

from collections.abc import Callable
from random import Random

from tokencourse import load_tokenizer
from tokengrader.exercises import Exercise, Inputs
from tokengrader.exercises.chat_training.reference import first_stop, held_lengths, stream_until
from tokengrader.exercises.chat_training.shared import passage

STREAM_UNTIL = Exercise("stream_until", stream_until)


def _disguised(random: Random, *streams: tuple[str, str]) -> Inputs:
    """Take pieces and stops, each separated by `|`, and swap their letters for others."""
    for pieces, stops in streams:
        letters = "".join(random.sample("abcdefghijklmnopqrstuvwxyz", 7))
        swap = str.maketrans("abcdxyz", letters)
        yield pieces.translate(swap).split("|"), stops.translate(swap).split("|")


@STREAM_UNTIL.group("a stop inside one token, or no stop")
def inside_a_token(random: Random) -> Inputs:
    yield [], ["stop"]
    yield ["one", " two"], []
    yield from _disguised(
        random, ("xy|ab|z", "ab"), ("x|yabz|x", "ab"), ("ab|x", "ab"), ("x|yz", "ab"), ("xaya", "a")
    )
    yield ["1", "+2", " (a.b)", "?"], ["(a.b", "[", "1*2"]


@STREAM_UNTIL.group("a stop across tokens", weight=2)
def across_tokens(random: Random) -> Inputs:
    yield from _disguised(
        random, ("xa|by|z", "ab"), ("x|a|b|c|y", "abc"), ("xab|cd", "abcd"), ("xya|bc|dz|x", "abcd")
    )


@STREAM_UNTIL.group("a false start is released")
def false_starts(random: Random) -> Inputs:
    yield from _disguised(
        random,
        ("xa|y|z", "ab"),
        ("a|b|x|ab|c", "abc"),
        ("xa||y", "ab"),
        ("x|ya", "ab"),
        ("xa|b", "abc"),
        ("xb|ax|y", "abc"),
    )


@STREAM_UNTIL.group("a stop that overlaps itself")
def overlapping(random: Random) -> Inputs:
    yield from _disguised(
        random, ("xaa|b|y", "aab"), ("a|a|a|b", "aab"), ("xaba|b|ac", "abac"), ("xa|a|by", "ab")
    )


@STREAM_UNTIL.group("several stops")
def several_stops(random: Random) -> Inputs:
    yield from _disguised(
        random,
        ("x|ycdzab|x", "ab|cd"),
        ("x|yabzcd|x", "ab|cd"),
        ("xa|bcd|y", "bc|abcd"),
        ("xa|bc|d", "abcd|bc"),
        ("xab|y|z", "bd|abc"),
        ("xab|d|z", "abc|bd"),
    )
    for _ in range(5):
        pieces = ["".join(random.choices("abc", k=random.randint(1, 3))) for _ in range(6)]
        yield pieces, ["".join(random.choices("abc", k=size)) for size in (4, 3)]


@STREAM_UNTIL.group("GPT-2's tokens")
def real_tokens(random: Random) -> Inputs:
    gpt2 = load_tokenizer("gpt2")
    for ending in (".\n\nUser: more", ".\n\nUse it.\n", "\n\n\nUser:"):
        ids = gpt2.encode(passage(random, "eng") + ending)
        yield [gpt2.decode([id_]) for id_ in ids], ["\n\nUser:", " the end"]


def _stream(
    pieces: list[str],
    stops: list[str],
    *,
    find: Callable[[str, list[str]], int | None] = first_stop,
    hold: Callable[[str], int] | None = None,
) -> list[str]:
    """The right stream, with another way to find a stop or to choose how much to hold back."""
    chunks, waiting = [], ""
    for count, piece in enumerate(pieces, start=1):
        waiting += piece
        stop = find(waiting, stops)
        if stop is not None or count == len(pieces):
            chunks.append(waiting[:stop])
            break
        held = hold(waiting) if hold else max(held_lengths(waiting, stops), default=0)
        safe = max(0, len(waiting) - held)
        chunks.append(waiting[:safe])
        waiting = waiting[safe:]
    return chunks


@STREAM_UNTIL.for_practice
def a_stop_with_a_space(random: Random) -> Inputs:
    yield ["It ends. The", " e", "nd", " is near"], ["The end"]


@STREAM_UNTIL.mistake
def searches_each_token_alone(pieces: list[str], stops: list[str]) -> list[str]:
    """A stop string that runs across tokens is missed. Hold back an end that could begin one, and
    search it together with the next piece."""
    return _stream(pieces, stops, hold=lambda _: 0)


@STREAM_UNTIL.mistake
def holds_a_fixed_length(pieces: list[str], stops: list[str]) -> list[str]:
    """Text is held back although no stop string begins with it. That is safe, but late: hold only
    an end that is the beginning of a stop string."""
    return _stream(pieces, stops, hold=lambda _: max(map(len, stops), default=1) - 1)


@STREAM_UNTIL.mistake
def holds_the_shortest_end(pieces: list[str], stops: list[str]) -> list[str]:
    """When several ends could begin a stop string, the shortest is held, and part of a stop can
    escape. Hold the longest."""
    return _stream(pieces, stops, hold=lambda text: min(held_lengths(text, stops), default=0))


@STREAM_UNTIL.mistake
def takes_the_first_stop_listed(pieces: list[str], stops: list[str]) -> list[str]:
    """When one token completes several stop strings, the first in the list wins. Take the one that
    starts earliest in the text."""

    def first_listed(text: str, stops: list[str]) -> int | None:
        return next((text.index(stop) for stop in stops if stop in text), None)

    return _stream(pieces, stops, find=first_listed)


@STREAM_UNTIL.mistake
def loses_the_held_text(pieces: list[str], stops: list[str]) -> list[str]:
    """Text that is still held when the pieces run out is never sent. After the last piece no stop
    can be completed, so send all that is left."""
    return stream_until([*pieces, ""], stops)[: len(pieces)]


@STREAM_UNTIL.mistake
def leaves_out_empty_chunks(pieces: list[str], stops: list[str]) -> list[str]:
    """A token after which nothing can be sent has no chunk. Give it the empty string, so that there
    is one chunk for each token read."""
    return [chunk for chunk in stream_until(pieces, stops) if chunk]
