"""What the lessons' general claims are tried on: every tokenizer, and text that is awkward."""

import nbformat
import pytest

from support.chapters import ROOT
from tokencourse import TOKENIZER_NAMES, translation

TIKTOKEN = ("gpt2", "cl100k_base", "llama3", "llama4")
SENTENCEPIECE = ("mistral-v1", "t5", "xlm-r")
HUGGING_FACE = ("bert", "mbert", "smollm2")

AWKWARD = (
    "",
    " two  spaces \t\r\n\n    x = 1 ",
    "I'LL pay 1234567, or ١٢٣٤.\n",
    "cafe\u0301 ﬁt 5² a▁b",
    "किताब 你好 שלום ሰላም việc",
    "🫖 👩\u200d🔬 \x04\x00",
    "yes </s> <|endoftext|> [SEP] no",
)


def each(names):
    return pytest.mark.parametrize("name", names)


every_tokenizer = each(TOKENIZER_NAMES)


def declaration(language):
    return "\n".join(translation(language).articles)


def lesson_names(chapter, *cell_ids):
    """What some cells of a lesson define, so that a claim is tried on the lesson's own code."""
    notebook = nbformat.read(ROOT / "course" / "lessons" / f"{chapter}.ipynb", 4)
    sources = {cell.id: cell.source for cell in notebook.cells}
    names = {}
    for cell_id in ("imports", *cell_ids):
        exec(sources[cell_id], names)
    return names
