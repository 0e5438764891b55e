"""Collects garbage less often, as `tokengrader.startup` does for our own commands.

Python runs this in every kernel, nbgrader, Sphinx and pip that a test starts.
"""

import gc

gc.set_threshold(50_000)
