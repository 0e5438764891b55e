"""Plain data as bytes, and back. Decoding runs no code, so it is safe on anything a worker sends.

The bytes are JSON. None, bool, int, float and str stand for themselves; every other value is an
array that starts with a tag, such as ["tuple", "a", "b"].
"""

import base64
import json
import numbers
import sys
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, MappingView
from itertools import chain, islice
from typing import Any

MAX_DEPTH = 40
MAX_ITEMS = 2_000_000
SCALARS = frozenset({type(None), bool, int, float, str})
DTYPES = frozenset(
    ["bool", "float16", "float32", "float64", "complex64", "complex128"]
    + [f"{sign}int{bits}" for sign in ("", "u") for bits in (8, 16, 32, 64)]
)
# In a browser NumPy's usual integer has 32 bits, and `bincount` or `repeat` refuses a wider one.
# So there the usual integers travel as int64, and arrive as int32 where they fit.
IS_32_BIT = sys.maxsize < 2**32


class WireError(ValueError):
    """A value that is not plain data, or bytes that encode none."""


def encode(value: object) -> bytes:
    """Return plain data as bytes. Raise `WireError` for any other value, or a huge one."""
    tree = _Flattener().flatten(value, 0)
    try:
        text = json.dumps(tree, ensure_ascii=False, separators=(",", ":"))
    except ValueError:
        raise WireError("a number with thousands of digits") from None
    # JSON's own \u escapes would fuse two lone surrogates into one character.
    return text.encode("utf-8", "surrogatepass")


def decode(data: bytes) -> Any:
    """Return the value that `encode` wrote. Raise `WireError` for malformed bytes."""
    try:
        return _build(json.loads(data.decode("utf-8", "surrogatepass")), 0)
    except WireError:
        raise
    except (ValueError, TypeError, LookupError, OverflowError, RecursionError) as error:
        raise WireError(f"malformed data ({type(error).__name__})") from None


def normalise(value: object) -> Any:
    """Return a copy made of plain data alone, so that no `__eq__` of the sender's survives."""
    return decode(encode(value))


def is_instance(value: object, module: str, name: str) -> bool:
    """Do `isinstance` for a library's class, without importing the library."""
    return module in sys.modules and isinstance(value, getattr(sys.modules[module], name))


class _Flattener:
    """Counts items as it goes, so that an endless generator ends in an error."""

    def __init__(self) -> None:
        self.items_left = MAX_ITEMS

    def flatten(self, value: Any, depth: int) -> Any:
        if value is None or isinstance(value, bool | int | float | str):
            return value
        if isinstance(value, bytes | bytearray):
            return ["bytes", str(value, "latin-1")]
        if is_instance(value, "numpy", "ndarray"):
            return self.array(value, depth)
        if is_instance(value, "numpy", "bool_"):
            return bool(value)
        if isinstance(value, numbers.Number) and not isinstance(value, complex):
            number: Any = value
            return int(number) if isinstance(value, numbers.Integral) else float(number)
        if "pandas" in sys.modules and value is sys.modules["pandas"].NA:
            return None
        return self.container(*_tag_and_items(value), depth)

    def container(self, tag: str, items: Iterable[Any], depth: int) -> list[Any]:
        if depth >= MAX_DEPTH:
            raise WireError(f"a value nested more than {MAX_DEPTH} deep")
        taken = list(islice(items, self.items_left + 1))
        self.items_left -= len(taken)
        if self.items_left < 0:
            raise WireError(f"a value with more than {MAX_ITEMS:,} items")
        if SCALARS.issuperset(map(type, taken)):
            return [tag, *taken]
        return [tag, *[self.flatten(item, depth + 1) for item in taken]]

    def array(self, value: Any, depth: int) -> Any:
        if value.dtype.name not in DTYPES:
            return self.flatten(value.tolist(), depth + 1)
        dtype = "int64" if IS_32_BIT and value.dtype.name == "int32" else value.dtype.name
        content = base64.b64encode(value.astype(dtype, copy=False).tobytes()).decode()
        return self.container("array", [dtype, content, *value.shape], depth)


def _tag_and_items(value: Any) -> tuple[str, Iterable[Any]]:
    if isinstance(value, tuple):
        return "tuple", value
    if isinstance(value, Mapping):
        tag = "counter" if isinstance(value, Counter) else "dict"
        return tag, chain.from_iterable(value.items())
    if isinstance(value, set | frozenset):
        return "set" if isinstance(value, set) else "frozenset", value
    if isinstance(value, list | deque | range | Iterator | MappingView):
        return "list", value  # type: ignore[return-value]  # every kind of view iterates
    if is_instance(value, "pandas", "Index"):
        return "list", value.tolist()
    if is_instance(value, "pandas", "Series"):
        return "series", [value.index, value.to_numpy(), value.name]
    if is_instance(value, "pandas", "DataFrame"):
        columns = [column.to_numpy() for _, column in value.items()]
        return "frame", [value.index, value.index.name, value.columns, value.columns.name, *columns]
    raise WireError(f"an object of type {type(value).__name__}, which is not plain data")


def _build(tree: Any, depth: int) -> Any:
    if type(tree) in SCALARS:
        return tree
    if type(tree) is not list or depth > MAX_DEPTH:
        raise WireError("malformed data")
    tag, *items = tree
    if not SCALARS.issuperset(map(type, items)):
        items = [_build(item, depth + 1) for item in items]
    return _BUILDERS[tag](items)


def _keys(keys: list[Any]) -> list[Any]:
    # Keys chosen to share one hash would make building a dict take quadratic time.
    if len(keys) > 1000 and max(Counter(map(hash, keys)).values()) > 100:
        raise WireError("malformed data (colliding keys)")
    return keys


def _dict(items: list[Any]) -> dict[Any, Any]:
    return dict(zip(_keys(items[::2]), items[1::2], strict=True))


def _bytes(items: list[Any]) -> bytes:
    [text] = items
    return str.encode(text, "latin-1")


def _array(items: list[Any]) -> Any:
    import numpy as np

    dtype, content, *shape = items
    # An empty array costs no bytes, however many empty rows it claims.
    rows = 1
    for size in shape:
        rows *= max(1, size) if type(size) is int and size >= 0 else MAX_ITEMS + 1
        if rows > max(MAX_ITEMS, len(content)):
            raise WireError("malformed data (array shape)")
    if dtype not in DTYPES:
        raise WireError("malformed data (array type)")
    array = np.frombuffer(base64.b64decode(content), dtype).reshape(shape)
    if IS_32_BIT and dtype == "int64" and np.array_equal(array, array.astype(int)):
        return array.astype(int)
    return array.copy()


def _series(items: list[Any]) -> Any:
    import pandas as pd

    index, values, name = items
    return pd.Series(_column(values, index), index=_index(index, None), name=name)


def _frame(items: list[Any]) -> Any:
    import pandas as pd

    index, index_name, labels, labels_name, *columns = items
    frame = pd.DataFrame(
        {number: _column(values, index) for number, values in enumerate(columns)},
        index=_index(index, index_name),
    )
    return frame.set_axis(_index(labels, labels_name), axis="columns")


def _index(labels: Any, name: Any) -> Any:
    import pandas as pd

    if type(labels) is not list:
        raise WireError("malformed data (labels)")
    return pd.Index(_keys(labels), name=name)


def _column(values: Any, index: Any) -> Any:
    # pandas would repeat a single value down every row.
    if not (type(values) is list or is_instance(values, "numpy", "ndarray")):
        raise WireError("malformed data (column)")
    if len(values) != len(index):
        raise WireError("malformed data (column length)")
    return values


_BUILDERS: dict[str, Callable[[list[Any]], Any]] = {
    "list": list,
    "tuple": tuple,
    "set": lambda items: set(_keys(items)),
    "frozenset": lambda items: frozenset(_keys(items)),
    "dict": _dict,
    "counter": lambda items: Counter(_dict(items)),
    "bytes": _bytes,
    "array": _array,
    "series": _series,
    "frame": _frame,
}
