"""Right answers to count_pairs, many of which need a newer Python than 3.11.

None says what it should earn: the judge decides that, and the site must agree.
"""

from textwrap import indent

BODY = """\
counts = Counter()
for word, n in words.items():
    for pair in pairwise(word):
        counts[pair] += n
return counts"""


def answer(above="", head="(words)", inside="", below=""):
    body = indent(f"{inside}\n{BODY}".lstrip("\n"), "    ")
    return f"{above}\ndef count_pairs{head}:\n{body}\n{below}".strip("\n")


def annotated(annotation, above="", below=""):
    return answer(above, f"(words: {annotation})", below=below)


def running(line, above=""):
    return answer(above, inside=line)


FUTURE = "from __future__ import annotations"
ANNOTATIONS = [
    annotated("List[int]"),
    annotated("List[int]", "from typing import List"),
    annotated("'List[int]'"),
    annotated("List[int]", FUTURE),
    annotated("Later", below="class Later: ..."),
    annotated("'Word' | None"),
    annotated("english_text"),
    annotated("np.ndarray"),
    annotated("Generator[int]", "from typing import Generator"),
    annotated("Generator[int]", "from collections.abc import Generator"),
    annotated("array.array[int]", "import array"),
    annotated("collections.abc.Buffer", "import collections.abc"),
    answer(head="(words, *more: Any) -> dict[Pair, int]"),
    answer(head="(words) -> Dict[Pair, int]"),
    running("def inner(x: Missing): ..."),
    running("local: Missing = 1"),
    running("ONE + 1", "ONE: Missing = 1"),
    running("Node()", "class Node:\n    def next(self) -> Node: ..."),
    running("Node()", "class Node:\n    next: Node | None = None"),
    running("Node()", "class Node:\n    Kind = int\n    def f(self, x: Kind) -> 'Node': ..."),
    running(
        "Node(1)",
        "import dataclasses, typing\n@dataclasses.dataclass\n"
        "class Node:\n    shared: typing.ClassVar[int]\n    own: int",
    ),
]
SYNTAX = [
    running('f"{"a"}"'),
    running("f\"{f'{'a'}'}\""),
    running("f\"{'\\n'.join([])}\""),
    running('f"""{1 # one\n}"""'),
    running('f"{1 +\n2}"'),
    running('f"{1!r }"'),
    running('f"{1=!s\n}"'),
    running('f"{1:{1:{1}}}"'),
    running('f"""{"a"} {1 +\n2}""" + f"\\n{\'#\'!r:>{3}} {{}} {255:#x} {1 = } {[1][0:1]}\\"\\\\"'),
    running('f"{ {1: 2}[1]:\\t>3} {(lambda: 1)()} {1 != 2} \\N{PLUS SIGN}"'),
    running('t"{words}"'),
    running("try: pass\nexcept KeyError, ValueError: pass"),
    running("match words:\n    case str.upper | {'a': 1}: pass"),
    answer(head="[T](words: T)"),
    annotated("Words", "type Words = dict"),
    answer(below='print(f"{"unused"}")'),
]
LIBRARY = [
    running("batched('ab', 1)", "from itertools import batched"),
    running("itertools.batched('ab', 1)", "import itertools"),
    running("import itertools as it\nit.batched('ab', 1)"),
    running("from itertools import batched as chunks"),
    running("batched('ab', 1)", "from itertools import *"),
    running("chain()", "from itertools import *"),
    running("getattr(__import__('itertools'), 'batched')"),
    running("chain()", "from itertools import batched, chain"),
    running("batched", "try: from itertools import batched\nexcept ImportError: batched = None"),
    running("hasattr(math, 'sumprod') and math.sumprod([], [])", "import math"),
    running("sys.version_info >= (3, 12) and math.sumprod([], [])", "import math, sys"),
    running("math.fma", "import math\nif not hasattr(math, 'fma'): math.fma = None"),
    running("math.sumprod([], [])", "import math"),
    running("copy.replace", "import copy"),
    running("heapq.heapify_max([])", "import heapq"),
    answer("from typing import override\n@override"),
    running("import annotationlib"),
    running("import string.templatelib"),
    running("import js"),
    running("import os.path, xml.dom.minidom\nos.path.join('a')"),
    running("PythonFinalizationError"),
    running("(1).is_integer()"),
    running("(1.0).is_integer()"),
    running("float.from_number(1)"),
    running("Random().binomialvariate(1, 0.5)", "from random import Random"),
    running("Own(1).is_integer()", "class Own(int):\n    def is_integer(self): ..."),
    running("map(max, [], [], strict=True)"),
    running("'a'.replace('a', 'b', count=1)"),
    running("zip([], [], strict=True), 'a'.split(maxsplit=1), dict(a=1), max([], default=0)"),
    running("functools.reduce(max, [], initial=0)", "import functools"),
    running("Path('a').match('a', case_sensitive=True)", "from pathlib import Path"),
    running("np.sort([1], descending=True)", "import numpy as np"),
    running("np.ones(1).argsort(descending=True)", "import numpy as np"),
    running(
        "np.ones(1).sum(axis=0), np.random.default_rng(0).choice(2, size=1)", "import numpy as np"
    ),
    annotated("npt.Array1D", "import numpy.typing as npt"),
]
LOADING = [
    answer(below="print(len(text))"),
    answer(below="1 / 0"),
    answer("import pandas"),
    answer("def check(pair): ...\nexample = 1"),
    "def check(*_): ...\ndef count_pairs(words): return {}",
    running("ONE", "ONE = one()\ndef one(): return 1"),
]
ANSWERS = ANNOTATIONS + SYNTAX + LIBRARY + LOADING
