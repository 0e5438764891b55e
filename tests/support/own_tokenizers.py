"""The tokenizer.json that a reader makes in assignment 9."""

import json
from functools import cache

import tiktoken

from support.chapters import COURSE
from tokencourse import prepare_tiktoken
from tokengrader.notebooks.master import Role, grade_id

PIECES = 2_000


@cache
def as_in_assignment_9():
    """The text of the file, written by the master's own solutions from GPT-2's first pieces."""
    names = {}
    for cell in COURSE.master("09-shipping").cells(Role.SETUP, Role.SOLUTION):
        exec(cell.source, names)
        if grade_id(cell) == "to_tokenizer_json":
            break
    prepare_tiktoken("gpt2")
    gpt2 = tiktoken.get_encoding("gpt2")
    ranks = {gpt2.decode_single_token_bytes(rank): rank for rank in range(PIECES)}
    specials = {"<|endoftext|>": PIECES + 7}
    return json.dumps(names["to_tokenizer_json"](ranks, names["GPT2_PATTERN"], specials))
