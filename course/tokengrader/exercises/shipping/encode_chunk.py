"""The hidden cases and known mistakes of `encode_chunk`.

Each case is one step of a stream. If every step gives out only settled pre-tokens and holds the
rest, then any way of cutting a text into chunks gives the ids of the whole text.
"""

from random import Random
from typing import Any

from tokencourse.checks.practice_accepts import AnyOf
from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.byte_level.reference import merge_by_rank
from tokengrader.exercises.byte_level.shared import passage, passages
from tokengrader.exercises.shipping.oracles import gpt2_ranks
from tokengrader.exercises.shipping.reference import Ranks, encode_chunk, give_out, pre_tokens_of
from tokengrader.exercises.shipping.shared import random_text, vocabulary
from tokengrader.exercises.working import brief
from tokengrader.oracles.tiktoken_bytes import published

Step = tuple[list[int], bytes]

# A letter, a digit, a space and a sign; and then whatever can finish a contraction.
NOT_ASCII = ["é", "²", "\u00a0", "×"]
CONTINUATIONS = [*NOT_ASCII, "s", "l", "e"]
SMALL = vocabulary("we 'l 'll 're 've _we \n\n __ é _é so , 1 字 😉 ours")

ENCODE_CHUNK = Exercise("encode_chunk", encode_chunk)


def upset_by(data: bytes, count: int) -> str:
    """Return a continuation that changes the first `count` pre-tokens, if there is one."""
    pre_tokens = pre_tokens_of(data)
    whole = b"".join(pre_tokens)
    for more in CONTINUATIONS if whole == data else NOT_ASCII:
        if pre_tokens_of(whole + more.encode())[:count] != pre_tokens[:count]:
            return more
    return ""


def _step(held: bytes, chunk: bytes, ranks: Ranks) -> Case:
    """Return a case that accepts holding back two pre-tokens, or fewer where that is safe."""
    data = held + chunk
    pre_tokens = pre_tokens_of(data)
    counts = range(max(len(pre_tokens) - 2, 0), len(pre_tokens) + 1)
    steps = [give_out(pre_tokens[:n], data, ranks) for n in counts if not upset_by(data, n)]
    return Case((held, chunk, False, ranks), steps[0], accepts=AnyOf(steps) if steps[1:] else None)


def _after(data: bytes, random: Random, ranks: Ranks) -> Case:
    """Return the step that ends with `data`, in a stream whose last cut was anywhere."""
    cut = random.randint(0, len(data))
    return _step(encode_chunk(b"", data[:cut], False, ranks)[1], data[cut:], ranks)


@ENCODE_CHUNK.group("chunks that end inside a word")
def words(random: Random) -> Inputs:
    yield from [_step(b"", b"", SMALL), _step(b"w", b"e", SMALL), _step(b"so we", b"", SMALL)]
    yield from [(b"", b"", True, SMALL), (b" we", b" ours,ours", True, SMALL)]
    yield _step(b"so w", b"e, we, so we w", SMALL)
    for _ in range(4):
        text = " ".join(random.choices(["we", "so", "ours", "sow"], k=6)).encode()
        yield _after(text, random, SMALL)
        yield text[:2], text[2:], True, SMALL


@ENCODE_CHUNK.group("contractions and runs of spaces")
def lookahead(random: Random) -> Inputs:
    for text in (b"so we'l", b"we'r", b"so,we'v", b"so\n\n'l", b"we\n\nso,", b"so we  ", b"so we'"):
        yield _step(text[:1], text[1:], SMALL)
    yield b"we'l", b"l  ", True, SMALL
    for _ in range(25):
        yield _after(random_text(random, "wels'' \n\n1,", 8).encode(), random, SMALL)


@ENCODE_CHUNK.group("chunks that end inside a character")
def split_characters(random: Random) -> Inputs:
    yield from [_step(b"", b"so\xc3", SMALL), _step(b"\xf0", b"\x9f\x98", SMALL)]
    yield b"so\xc3", b"\xa9", True, SMALL
    yield _step(b"\xe5\xad", b"\x97,we'l", SMALL)
    yield _step(b"so", b" we,\xe5\xad", SMALL)
    for _ in range(15):
        data = random_text(random, "é字😉 ,s", 8).encode()
        yield _after(data[: random.randint(4, len(data))], random, SMALL)


@ENCODE_CHUNK.group("GPT-2's ids in many languages, with little held back")
def real_text(random: Random) -> Inputs:
    for text in [*passages(random, 40), passage(random, "eng", 1500), passage(random, "jpn", 400)]:
        data, ranks = text.encode(), gpt2_ranks(text)
        yield _after(data[: -random.randint(1, 3)], random, ranks)
        ids = published("gpt2").encode_ordinary(text)
        yield Case((data[:2], data[2:], True, ranks), (ids, b""), oracle="tiktoken")


@ENCODE_CHUNK.for_practice
def one_right_answer(random: Random) -> Inputs:
    """After 'l, exactly two pre-tokens must be held."""
    for text in ("we\n\n", "so so", "ours,so", "é,é"):
        yield b"", f"{text}'l".encode(), False, vocabulary(f"'l {text.replace(' ', '_')} \n\n")
    yield "é\n".encode(), b"so", True, SMALL
    yield b"a", b"bc abc", True, vocabulary("bc ab _ cc")


@ENCODE_CHUNK.shows_working
def why_not(case: Case, answer: Any) -> list[str]:
    data, held = case.args[0] + case.args[1], answer[1]
    pre_tokens = pre_tokens_of(data)
    rests = [data[sum(map(len, pre_tokens[:n])) :] for n in range(len(pre_tokens) + 1)]
    lines = [
        f"The last pre-tokens so far are {brief(pre_tokens[-4:])}.",
        f"You hold {brief(held)}. Held bytes must run from the start of a pre-token to the end.",
    ]
    if held not in rests:
        return lines
    if case.args[2] and held:
        return [*lines, "Yours do, but after the last chunk nothing may be held."]
    if (count := rests.index(held)) < len(pre_tokens) - 2:
        return [*lines, f"Yours are {len(pre_tokens) - count} pre-tokens, and the limit is two."]
    if not case.args[2] and (more := upset_by(data, count)):
        return [*lines, f"But if {more!r} came next, a pre-token that you gave out would change."]
    return [*lines, "Yours do, but the ids are not those of the pre-tokens before them."]


@ENCODE_CHUNK.mistake
def holds_one_pre_token(held: bytes, chunk: bytes, last: bool, ranks: Ranks) -> Step:
    """You hold only the last pre-token, but the one before it can change too. Look at the
    pre-tokens of "we'l", and then at those of "we'll"."""
    return give_out(pre_tokens_of(held + chunk)[: None if last else -1], held + chunk, ranks)


@ENCODE_CHUNK.mistake
def holds_everything(held: bytes, chunk: bytes, last: bool, ranks: Ranks) -> Step:
    """You hold the whole text until the last chunk. The ids are right, but the memory grows with
    the stream. Give out all but the last two pre-tokens."""
    return encode_chunk(held, chunk, last, ranks) if last else ([], held + chunk)


@ENCODE_CHUNK.mistake
def holds_no_pre_token(held: bytes, chunk: bytes, last: bool, ranks: Ranks) -> Step:
    """You encode all the text that you have, but the next chunk may continue its last word. Hold
    back the pre-tokens that could still change."""
    return encode_chunk(held, chunk, True, ranks)


@ENCODE_CHUNK.mistake
def loses_an_unfinished_character(held: bytes, chunk: bytes, last: bool, ranks: Ranks) -> Step:
    """The first bytes of an unfinished character are lost. Hold them too, after the pre-tokens
    that you hold."""
    return encode_chunk(b"", (held + chunk).decode(errors="ignore").encode(), last, ranks)


@ENCODE_CHUNK.mistake
def splits_the_settled_text_again(held: bytes, chunk: bytes, last: bool, ranks: Ranks) -> Step:
    """You join the settled pre-tokens and cut that text again. The pattern looks ahead, so white
    space at its end is then cut differently. Encode the pre-tokens that you found."""
    _, rest = encode_chunk(held, chunk, last, ranks)
    return encode_chunk(b"", (held + chunk).removesuffix(rest), True, ranks)[0], rest


@ENCODE_CHUNK.mistake
def never_finishes(held: bytes, chunk: bytes, last: bool, ranks: Ranks) -> Step:
    """You hold text back even after the last chunk, so the end of the stream is lost. When `last`
    is true, encode everything."""
    return encode_chunk(held, chunk, False, ranks)


@ENCODE_CHUNK.mistake
def always_merges(held: bytes, chunk: bytes, last: bool, ranks: Ranks) -> Step:
    """You merge every pre-token from its bytes. As in chapter 3, a pre-token that is itself a
    piece is one token, even if no merges lead to it."""
    settled = pre_tokens_of(held + chunk)[: None if last else -2]
    tokens = [token for word in settled for token in merge_by_rank(word, ranks)]
    return give_out(tokens, held + chunk, ranks)
