"""The hidden cases and known mistakes of `utf8_bits`."""

from collections.abc import Iterable
from random import Random

from tokengrader.exercises import Case, Exercise, Inputs
from tokengrader.exercises.text import reference
from tokengrader.exercises.text.oracles import codec_bits
from tokengrader.exercises.text.shared import LANGUAGES, articles

UTF8_BITS = Exercise("utf8_bits", reference.utf8_bits)


def by_codec(code_points: Iterable[int]) -> Inputs:
    """Yield a case for each code point, with the bits that Python's own codec gives."""
    for code_point in code_points:
        yield Case((code_point,), codec_bits(code_point), oracle="Python's codec")


@UTF8_BITS.group("one and two bytes")
def short_characters(random: Random) -> Inputs:
    yield from by_codec([*map(ord, "z7 \nñж"), *random.sample(range(0x81, 0x7FF), 8)])


@UTF8_BITS.group("three and four bytes")
def long_characters(random: Random) -> Inputs:
    for between in (range(0x801, 0xD7FF), range(0xE001, 0xFFFF), range(0x10001, 0x10FFFF)):
        yield from by_codec(random.sample(between, 5))


@UTF8_BITS.group("the ends of each range")
def range_ends(random: Random) -> Inputs:
    yield from by_codec([0, 0x7F, 0x80, 0xFF, 0x100, 0x7FF, 0x800, 0xFFFF, 0x10000, 0x10FFFF])


@UTF8_BITS.group("numbers that UTF-8 refuses")
def refused_numbers(random: Random) -> Inputs:
    for number in (-1, 0xD800, random.randrange(0xD801, 0xDFFF), 0xDFFF, 0x110000, 0x200000):
        yield Case((number,), raises=ValueError)
    yield from by_codec([0xD7FF, 0xE000])


@UTF8_BITS.group("real text in many scripts")
def real_characters(random: Random) -> Inputs:
    for language in (*LANGUAGES, "Thai", "Japanese"):
        characters = sorted(set("".join(articles(random, language, 3))))
        yield from by_codec(map(ord, random.sample(characters, 6)))


@UTF8_BITS.for_practice
def more_practice(random: Random) -> Inputs:
    yield from ((end,) for end in (0x7F, 0x80, 0x7FF, 0x800, 0xFFFF, 0x10000, 0x1F609, 0x10FFFF))
    yield from (Case((n,), raises=ValueError) for n in (-1, 0xD800, 0xDFFF, 0x110000))
    yield from [(0xD7FF,), (0xE000,)]


@UTF8_BITS.mistake
def forgets_leading_zeros(code_point: int) -> list[tuple[str, str]]:
    """The first byte comes out short. Pad the binary digits with zeros on the left until they fill
    every place in the row, and only then cut them."""
    if not 0 <= code_point <= 0x10FFFF or 0xD800 <= code_point <= 0xDFFF:
        raise ValueError("not encodable")
    more = sum(code_point >= start for start in (0x80, 0x800, 0x10000))
    rest = [("10", f"{code_point >> 6 * n & 63:06b}") for n in reversed(range(more))]
    return [(("0", "110", "1110", "11110")[more], f"{code_point >> 6 * more:b}"), *rest]


@UTF8_BITS.mistake
def one_byte_up_to_255(code_point: int) -> list[tuple[str, str]]:
    """A byte holds 256 values, but its prefix takes one bit. Only code points below 128 fit in a
    single byte."""
    if not 0 <= code_point <= 0x10FFFF or 0xD800 <= code_point <= 0xDFFF:
        raise ValueError("not encodable")
    more = sum(code_point >= start for start in (0x100, 0x800, 0x10000))
    prefix = ("0", "110", "1110", "11110")[more]
    rest = [("10", f"{code_point >> 6 * n & 63:06b}") for n in reversed(range(more))]
    return [(prefix, f"{code_point >> 6 * more:0{8 - len(prefix)}b}"), *rest]


@UTF8_BITS.mistake
def range_ends_one_late(code_point: int) -> list[tuple[str, str]]:
    """The first code point of each row of the table is treated as part of the row above. 0x80
    already needs two bytes: check where each range ends."""
    if not 0 <= code_point <= 0x10FFFF or 0xD800 <= code_point <= 0xDFFF:
        raise ValueError("not encodable")
    more = sum(code_point > start for start in (0x80, 0x800, 0x10000))
    prefix = ("0", "110", "1110", "11110")[more]
    digits = f"{code_point:0{8 - len(prefix) + 6 * more}b}"
    first, rest = digits[: 8 - len(prefix)], digits[8 - len(prefix) :]
    return [(prefix, first), *(("10", rest[6 * n : 6 * n + 6]) for n in range(more))]


@UTF8_BITS.mistake
def lowest_bits_first(code_point: int) -> list[tuple[str, str]]:
    """The bytes after the first are in reverse order. The last six digits go in the last byte."""
    if not 0 <= code_point <= 0x10FFFF or 0xD800 <= code_point <= 0xDFFF:
        raise ValueError("not encodable")
    more = sum(code_point >= start for start in (0x80, 0x800, 0x10000))
    prefix = ("0", "110", "1110", "11110")[more]
    rest = [("10", f"{code_point >> 6 * n & 63:06b}") for n in range(more)]
    return [(prefix, f"{code_point >> 6 * more:0{8 - len(prefix)}b}"), *rest]


@UTF8_BITS.mistake
def accepts_surrogates(code_point: int) -> list[tuple[str, str]]:
    """The numbers from 0xD800 to 0xDFFF are encoded, but they are not characters. Raise ValueError
    for them too."""
    if not 0 <= code_point <= 0x10FFFF:
        raise ValueError("not encodable")
    more = sum(code_point >= start for start in (0x80, 0x800, 0x10000))
    prefix = ("0", "110", "1110", "11110")[more]
    rest = [("10", f"{code_point >> 6 * n & 63:06b}") for n in reversed(range(more))]
    return [(prefix, f"{code_point >> 6 * more:0{8 - len(prefix)}b}"), *rest]
