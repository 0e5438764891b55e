"""Pictures of where the boundaries in one text fall, and of how they move."""

from collections.abc import Mapping, Sequence
from html import escape
from itertools import accumulate, pairwise

from tokencourse.display.figures import COLOURS, Picture, course_style, finish, new_figure
from tokencourse.display.markup import BLUE, BOXES, View, box, bracketed, counted, styled
from tokencourse.display.spelling import visible

_WIDTH = 5.2  # inches: narrow, so that a phone shrinks the letters less
_LARGEST_FONT = 14
_LETTERS_ACROSS = 500  # at a font size of 1, with room for the boxes' edges
_NEVER_MERGES = b"\xff"  # UTF-8 does not use it


def segmentation_rows(rows: Mapping[str, Sequence[bytes]], *, title: str, alt: str) -> Picture:
    """Draw segmentations of a text, or of its beginnings, with the same bytes in line.

    A box is filled if the row above does not have it.
    """
    if not rows or not all(rows.values()):
        raise ValueError("there is nothing to draw: give at least one row, and no empty one")
    edges = {name: [0, *accumulate(map(_width, pieces))] for name, pieces in rows.items()}
    longest = max(row[-1] for row in edges.values())
    font = min(_LARGEST_FONT, _LETTERS_ACROSS / longest)
    figure, axes = new_figure(
        title=title,
        xlabel="A filled box is not in the row above.",
        ylabel="Row",
        size=(_WIDTH, 0.8 + 0.62 * len(rows)),
    )
    with course_style():
        above = list(pairwise(next(iter(edges.values()))))
        for row, (name, pieces) in enumerate(rows.items()):
            axes.text(0, row - 0.3, name, size=11, parse_math=False)
            spans = list(pairwise(edges[name]))
            for piece, (start, end) in zip(pieces, spans, strict=True):
                is_new = (start, end) not in above
                fill, ink = (COLOURS[0], "white") if is_new else ("white", "black")
                axes.barh(row, end - start, 0.46, start, color=fill, edgecolor="black")
                label = axes.text((start + end) / 2, row, visible(piece), color=ink, size=font)
                label.set(family="monospace", ha="center", va="center", parse_math=False)
            above = spans
        axes.set(xticks=[], yticks=[], ylabel="", frame_on=False)
        axes.set(xlim=(-0.01 * longest, 1.01 * longest), ylim=(len(rows) - 0.65, -0.6))
    return finish(figure, alt=alt, max_bytes=20_000)


def _width(piece: bytes) -> int:
    r"""One letter for each byte, and more for an escape such as \n."""
    return sum(len(visible(chr(byte))) if byte < 0x80 else 1 for byte in piece)


def merge_rows(word: bytes, ranks: Mapping[bytes, int]) -> dict[str, list[bytes]]:
    """Return a word's tokens as tiktoken is allowed more and more ranks, each time they change."""
    from tiktoken import Encoding

    rows = {"bytes": [bytes([byte]) for byte in word]}
    parts = {word[start:end] for end in range(len(word) + 1) for start in range(end - 1)}
    allowed = {bytes([byte]): byte for byte in range(256)}
    for part in sorted(parts & ranks.keys(), key=ranks.__getitem__):
        allowed[part] = len(allowed)
        encoding = Encoding("part", pat_str=".", mergeable_ranks=allowed, special_tokens={})
        # With one more byte, tiktoken cannot look up the whole word, and has to merge.
        ids = encoding._encode_single_piece(word + _NEVER_MERGES)[:-1]
        if (tokens := encoding.decode_tokens_bytes(ids)) not in rows.values():
            rows[f"rank {ranks[part]:,}"] = tokens
    return rows


def tokens_in_pre_tokens(rows: Mapping[str, Sequence[Sequence[bytes]]]) -> View:
    """Draw a frame for each pre-token, around its tokens. This is HTML, so any script will do."""
    frame = "display:inline-block;margin:2px 3px;padding:2px;border:2px solid;border-radius:6px"
    html, text = [], []
    for name, groups in rows.items():
        count = f"{counted(sum(map(len, groups)), 'token')} in {counted(len(groups), 'pre-token')}"
        frames = (styled("span", frame, "".join(box(t, BLUE) for t in group)) for group in groups)
        heading = f"<div><b>{escape(name)}</b> ({count})</div>"
        html.append(heading + styled("div", f"{BOXES};margin-bottom:8px", "".join(frames)))
        text.append(f"{name} ({count}): " + " | ".join("".join(map(bracketed, g)) for g in groups))
    return View("".join(html), "\n".join(text))
