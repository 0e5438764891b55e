"""A picture of each step of BPE training, replayed from a given list of merges.

Nothing here chooses a merge, so wrong merges are drawn as faithfully as right ones.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any, TypeAlias

from tokencourse.display.markup import BOXES, GREY, ORANGE, View, box, bracketed, counted, styled
from tokencourse.display.spelling import visible

# Symbols are all str or all bytes.
Pair: TypeAlias = tuple[Any, Any]

_BAR_PIXELS = 80


@dataclass
class Row:
    """One word of the picture. Seam `n` lies between symbols `n - 1` and `n`."""

    symbols: list[Any]
    frequency: int

    def seams(self) -> dict[int, Pair]:
        """Return the pair of symbols at each seam."""
        return {n: (self.symbols[n - 1], self.symbols[n]) for n in range(1, len(self.symbols))}

    def seams_closed_by(self, pair: Pair | None) -> list[int]:
        """Return the seams that merging `pair` removes, from the left and without overlap."""
        closed: list[int] = []
        for seam, sides in self.seams().items():
            if sides == pair and closed[-1:] != [seam - 1]:
                closed.append(seam)
        return closed

    def close(self, pair: Pair) -> None:
        """Merge `pair` in this word, in place."""
        for seam in reversed(self.seams_closed_by(pair)):
            self.symbols[seam - 1] += self.symbols.pop(seam)


def show_merge_steps(
    words: Mapping[Any, int],
    merges: Iterable[Sequence[str] | Sequence[bytes]],
    *,
    top: int = 4,
    max_words: int = 6,
    max_steps: int = 8,
) -> View:
    """Draw the words and the `top` pair counts before each merge, then the words at the end.

    `words` maps a tuple of symbols, or a plain string of one-letter symbols, to its frequency.
    Counts cover all the words, even where only the `max_words` most frequent are drawn.
    """
    rows = rows_of(words, max_words)
    pairs = [as_pair(merge) for merge in merges]

    panels = []
    for number, pair in enumerate(pairs[:max_steps], start=1):
        left, right, piece = map(visible, (*pair, pair[0] + pair[1]))
        title = f"Merge {number}: {left} + {right} → {piece}"
        panels.append(
            _panel(title, words_column(rows, pair, max_words), counts_column(rows, pair, top))
        )
        for row in rows:
            row.close(pair)
    title = f"After {counted(len(panels), 'merge')}"
    if len(pairs) > max_steps:
        title += f" of {len(pairs):,}"
    panels.append(_panel(title, words_column(rows, None, max_words)))
    return View("".join(p.html for p in panels), "\n".join(p.text for p in panels))


def rows_of(words: Mapping[Any, int], max_words: int) -> list[Row]:
    """Return a row for each word: in the given order if all will be drawn, else by frequency."""
    rows = [Row(_symbols(word), frequency) for word, frequency in words.items()]
    return rows if len(rows) <= max_words else sorted(rows, key=lambda row: -row.frequency)


def tally_of(rows: Sequence[Row], chosen: Pair) -> Counter[Pair]:
    """Count the pairs, weighted by word frequency. `chosen` is included even if it never occurs."""
    tally = Counter({chosen: 0})  # entered first, so that it is listed first among its equals
    for row in rows:
        for sides in row.seams().values():
            tally[sides] += row.frequency
    return tally


def _symbols(word: Any) -> list[Any]:
    return [bytes([byte]) for byte in word] if isinstance(word, bytes) else list(word)


def as_pair(merge: object) -> Pair:
    """Return a merge as a tuple of two strings or two bytes. Raise ValueError if it is not one."""
    match merge:
        case (str(left), str(right)):
            return left, right
        case (bytes(left_bytes), bytes(right_bytes)):
            return left_bytes, right_bytes
    raise ValueError(f"a merge is a pair of symbols, such as ('l', 'o'), not {merge!r}")


def _panel(title: str, *columns: View) -> View:
    heading = styled("div", "font-weight:bold", escape(title))
    body = "".join(styled("div", "width:22em;max-width:100%", column.html) for column in columns)
    html = heading + styled("div", "display:flex;flex-wrap:wrap", body)
    text = "\n".join([title, *(f"  {column.text}" for column in columns)])
    return View(styled("div", "max-width:46em;border-top:1px solid gray;padding:6px 0", html), text)


def _column(heading: str, lines: Sequence[View]) -> View:
    html = "".join(f"<div>{line.html}</div>" for line in lines)
    return View(
        styled("div", "margin:3px 0", heading) + styled("div", BOXES, html),
        f"{heading}: " + ", ".join(line.text for line in lines),
    )


def words_column(rows: Sequence[Row], pair: Pair | None, limit: int) -> View:
    """Draw the first `limit` words, and mark where `pair` will be merged."""
    lines = [_word(row, pair) for row in rows[:limit]]
    if len(rows) > limit:
        note = f"… and {len(rows) - limit:,} more"
        lines.append(View(note, note))
    total = sum(len(row.symbols) * row.frequency for row in rows)
    return _column(f"Words ({counted(total, 'symbol')} in all)", lines)


def _word(row: Row, pair: Pair | None) -> View:
    boxes = [box(symbol, GREY) for symbol in row.symbols]
    for seam in row.seams_closed_by(pair):
        both = "".join(box(symbol, ORANGE) for symbol in row.symbols[seam - 1 : seam + 1])
        # The heavy ring marks the pair for readers who cannot see the tint.
        ringed = styled("span", "display:inline-block;border:2px solid;border-radius:6px", both)
        boxes[seam - 1 : seam + 1] = ringed, ""
    times = f" ×{row.frequency:,}"
    return View("".join(boxes) + times, "".join(map(bracketed, row.symbols)) + times)


def counts_column(rows: Sequence[Row], chosen: Pair, top: int) -> View:
    """Draw a bar for each of the `top` most frequent pairs, and for the chosen one."""
    tally = tally_of(rows, chosen)
    listed = dict(tally.most_common(top)) | {chosen: tally[chosen]}
    highest = max(1, *listed.values())
    lines = [_bar(pair, count, highest, pair == chosen) for pair, count in listed.items()]
    return _column("Most frequent pairs", lines)


def _bar(pair: Pair, count: int, highest: int, is_chosen: bool) -> View:
    tint, colour = (ORANGE, "#e69f00") if is_chosen else (GREY, "gray")
    boxes = styled(
        "span", "display:inline-block;min-width:6em", box(pair[0], tint) + box(pair[1], tint)
    )
    width = round(_BAR_PIXELS * count / highest)
    bar = styled("span", f"display:inline-block;height:9px;width:{width}px;background:{colour}", "")
    figure = f" {count:,}" + (" ← merged" if is_chosen else "")
    return View(boxes + bar + figure, bracketed(pair[0]) + bracketed(pair[1]) + figure)
