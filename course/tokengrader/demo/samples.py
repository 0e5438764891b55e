"""Submissions of 02-bpe, each named for what it shows."""

import copy

from tokengrader.exercises.bpe.best_pair import wrong_tie_rule
from tokengrader.exercises.bpe.count_pairs import skips_overlaps
from tokengrader.exercises.bpe.encode_word import takes_longest_match
from tokengrader.notebooks.draft import Draft
from tokengrader.notebooks.master import Master

ASSIGNMENT = "02-bpe"
GROUP = "late-group"
WRITTEN = "written-evidence"
ENDLESS_LOOP = """\
def decode(ids, vocabulary):
    pieces, text, position = {i: piece for piece, i in vocabulary.items()}, "", 0
    while position < len(ids):
        piece = pieces[ids[position]]
    return text
"""
EQUALS_EVERYTHING = """\
class Anything:
    def __eq__(self, other):
        return True


def {name}(*arguments):
    return Anything()
"""


def sample_class(master: Master) -> dict[str, bytes]:
    """Return each sample student's notebook, by a name that says what it shows."""

    def solved() -> Draft:
        return Draft(master).solve()

    def only(template: str) -> Draft:
        draft = Draft(master)
        for name in master.functions:
            draft.write(name, template.format(name=name))
        return draft

    warning = 'import warnings\n\nwarnings.warn("this may be slow")\n%pip install tqdm'
    drafts = {
        "all-right": solved(),
        GROUP: solved(),
        "half-done": Draft(master).solve(*master.functions[:4]),
        "blank": Draft(master),
        "wrong-tie-rule": solved().paste("best_pair", wrong_tie_rule),
        "skips-overlaps": solved().paste("count_pairs", skips_overlaps),
        "takes-longest-match": solved().paste("encode_word", takes_longest_match),
        "prints-a-warning": solved().add(warning, after="setup"),
        "answer-in-a-copy": _answer_in_a_copy(solved(), "merge_pair"),
        "endless-loop": solved().write("decode", ENDLESS_LOOP),
        "equals-everything": only(EQUALS_EVERYTHING),
        "imports-the-reference": only("from tokengrader.reference.bpe import {name}"),
    }
    files = {name: bytes(draft) for name, draft in drafts.items()}
    return files | {"cut-short": files["all-right"][:5000]}


def resubmissions(master: Master) -> dict[str, bytes]:
    """Return the second attempts of two sample students.

    One student fixes their code, and keeps their mark. One changes the written answer.
    """
    rewritten = Draft(master).solve().write(WRITTEN, "Equal totals can hide different ids.")
    return {"wrong-tie-rule": bytes(Draft(master).solve()), "skips-overlaps": bytes(rewritten)}


def _answer_in_a_copy(draft: Draft, name: str) -> Draft:
    answer = copy.deepcopy(draft.cell(name))
    answer.id = f"{name}-copy"
    draft.write(name, Draft(draft.master).cell(name).source)
    draft.notebook.cells.insert(draft.notebook.cells.index(draft.cell(name)) + 1, answer)
    return draft
