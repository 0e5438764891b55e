"""GPT-2's real weights: the two tables and the twelve blocks, memory-mapped."""

from functools import cache
from math import prod
from typing import TYPE_CHECKING

from tokencourse.data.items import DataError
from tokencourse.data.manifest import GPT2_SHAPES
from tokencourse.data.store import fetch

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray


def gpt2_tensor(name: str) -> "NDArray[np.float32]":
    """Return one of GPT-2's weights as a read-only float32 array, fetching it if need be.

    `name` is its name in the checkpoint, such as "wte.weight" or "h.0.attn.c_attn.weight".
    """
    for item, shapes in GPT2_SHAPES.items():
        if name in shapes:
            return _tensors(item)[name].view()  # a view, so a caller's reshape stays its own
    known = ", ".join(
        n for item in ("gpt2-wte", "gpt2-wpe", "gpt2-block0") for n in GPT2_SHAPES[item]
    )
    raise DataError(
        f"The course has no GPT-2 tensor {name!r}. It has: {known}; the same layers for h.1 to "
        "h.11; ln_f.weight and ln_f.bias."
    )


@cache
def _tensors(item: str) -> "dict[str, NDArray[np.float32]]":
    import numpy as np

    # A plain array over the map, so that slices and results do not print as memmap(...).
    values = np.asarray(np.memmap(fetch(item), dtype="<f4", mode="r"))
    tensors, start = {}, 0
    for name, shape in GPT2_SHAPES[item].items():
        tensors[name] = values[start : start + prod(shape)].reshape(shape)
        start += prod(shape)
    return tensors
