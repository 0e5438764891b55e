"""Llama 3 and 4 as tiktoken encodings.

Their files hold only ranks. The split patterns and special tokens are those that Meta's
llama-models 0.3.0 defines.
"""

from binascii import a2b_base64
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from tiktoken import Encoding

_CONTRACTION = r"(?i:'s|'t|'re|'ve|'m|'ll|'d)"
_LEAD = r"[^\r\n\p{L}\p{N}]?"
_UPPER = r"[\p{Lu}\p{Lt}\p{Lm}\p{Lo}\p{M}]"
_LOWER = r"[\p{Ll}\p{Lm}\p{Lo}\p{M}]"
_SPACE = r"\s*[\r\n]+|\s+(?!\S)|\s+"

_PATTERNS = {
    "llama3": [
        _CONTRACTION,
        _LEAD + r"\p{L}+",
        r"\p{N}{1,3}",
        r" ?[^\s\p{L}\p{N}]+[\r\n]*",
        _SPACE,
    ],
    "llama4": [
        f"{_LEAD}{_UPPER}*{_LOWER}+{_CONTRACTION}?",
        f"{_LEAD}{_UPPER}+{_LOWER}*{_CONTRACTION}?",
        r"\p{N}{1,3}",
        r" ?[^\s\p{L}\p{N}]+[\r\n/]*",
        _SPACE,
    ],
}


def llama_encoding(name: str, path: Path) -> "Encoding":
    """Build the encoding "llama3" or "llama4" from its file of ranks."""
    from tiktoken import Encoding

    # Not tiktoken's loader, which would write a copy into a cache that may be read-only.
    lines = map(bytes.split, path.read_bytes().splitlines())
    ranks = {a2b_base64(token): int(rank) for token, rank in lines}
    specials = _llama3_specials() if name == "llama3" else _llama4_specials()
    return Encoding(
        name,
        pat_str="|".join(_PATTERNS[name]),
        mergeable_ranks=ranks,
        special_tokens={f"<|{token}|>": n for n, token in enumerate(specials, len(ranks))},
    )


def _reserved(prefix: str, start: int, stop: int) -> list[str]:
    return [f"{prefix}reserved_special_token_{n}" for n in range(start, stop)]


def _llama3_specials() -> list[str]:
    return [
        *("begin_of_text", "end_of_text", *_reserved("", 0, 2), "finetune_right_pad_id", "step_id"),
        *("start_header_id", "end_header_id", "eom_id", "eot_id", "python_tag", "image"),
        *_reserved("", 2, 246),
    ]


def _llama4_specials() -> list[str]:
    return [
        *("begin_of_text", "end_of_text", "fim_prefix", "fim_middle", "fim_suffix"),
        *("header_start", "header_end", "eom", "eot", "step", *_reserved("text_post_train_", 0, 6)),
        *("python_start", "python_end", "finetune_right_pad"),
        *_reserved("text_post_train_", 8, 69),
        *("image_start", "image_end", *_reserved("vision_", 0, 2)),
        *("tile_x_separator", "tile_y_separator", *_reserved("vision_", 2, 6)),
        *("image", *_reserved("vision_", 6, 7), "patch", *_reserved("vision_", 7, 1048)),
        *(*_reserved("reasoning_", 0, 8), "reasoning_thinking_start", "reasoning_thinking_end"),
        *_reserved("", 0, 904),
    ]
