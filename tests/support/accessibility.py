"""Check a page with axe-core."""

import tarfile
from functools import cache

from tokencourse.data.items import File, Item, NpmPackage
from tokencourse.data.store import fetch_item

AXE = File(
    "site/axe-core-4.14.1.tgz",
    708_405,
    "e6b0ce02b84d892e2e33e403485e7f3d6c29e2be6df65daf44d89ba564139745",
    (NpmPackage("axe-core@4.14.1"),),
)
RUN = """async (rules) => {
    const options = { resultTypes: ["violations"], preload: false };
    const { violations } = await axe.run(rules ? { ...options, runOnly: rules } : options);
    return violations
        .filter(({ impact }) => impact === "serious" || impact === "critical")
        .flatMap(({ id, nodes }) => nodes.map((n) => `${id}: ${n.target}: ${n.failureSummary}`));
}"""


@cache
def _axe():
    item = Item("axe-core", "axe-core", (AXE,), "npm", "MPL-2.0", "Deque Systems")
    with tarfile.open(fetch_item(item, "make test")) as archive:
        return archive.extractfile("package/axe.min.js").read().decode()


def serious_faults(page, rules=None):
    """The serious and critical faults that axe-core finds by all its rules, or by those named."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"{_axe()}; null")  # not as a script tag, which a page's policy may forbid
    return page.evaluate(RUN, rules)
