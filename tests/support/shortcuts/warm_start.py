"""What the fork server of `support.forked` prepares once, for every command that it runs.

The module lies here because a fork server imports from PYTHONPATH, and not from the tests' path.
"""

import gc
from pathlib import Path

import tokengrader.cli  # noqa: F401
from tokengrader.judge import sandbox
from tokengrader.judge.marking import rehearse
from tokengrader.notebooks.master import read_master
from tokengrader.stores.fingerprint import grader_hash

if not sandbox.sandbox_problem():
    sandbox.require_sandbox(preload=True)  # starts the process that workers are forked from

master = read_master(Path(__file__).parents[3] / "source" / "02-bpe")  # most scratch courses' own
rehearse(master)  # builds the cases
grader_hash(master)  # parses the judge's code
gc.freeze()
