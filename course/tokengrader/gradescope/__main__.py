"""`python -m tokengrader.gradescope ROOT` grades ROOT/submission. `--solution` tests the image."""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from tokencourse.files import write_atomically
from tokengrader.gradescope.runner import results
from tokengrader.notebooks.draft import Draft
from tokengrader.notebooks.master import read_master


def require_full_marks(source: Path) -> None:
    """Grade the master's solution. That also fetches the data that this assignment needs."""
    assignment = json.loads((source / "settings.json").read_bytes())["assignment"]
    master = read_master(source / "course/source" / assignment)
    with TemporaryDirectory() as folder:
        Path(folder, master.path.name).write_bytes(bytes(Draft(master).solve()))
        tests = results(source, Path(folder).resolve())["tests"]
    for test in tests:
        if test["score"] < test["max_score"]:
            sys.exit(f"Error: the solution loses points in {test['name']}:\n{test['output']}")
    print(f"The solution earns all {sum(test['score'] for test in tests):g} points.")


root = Path(sys.argv[1]).resolve()
if "--solution" in sys.argv:
    require_full_marks(root / "source")
else:
    content = json.dumps(results(root / "source", root / "submission"), indent=1)
    write_atomically(root / "results/results.json", content.encode())
