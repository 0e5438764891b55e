import inspect
import re
from pathlib import Path

from tiktoken_ext import openai_public

from tokencourse.data import MANIFEST
from tokencourse.data.items import megabytes
from tokencourse.data.manifest import TIKTOKEN_ENCODINGS

PAGE = Path(__file__).parents[3] / "docs" / "data.md"


def section(title):
    return PAGE.read_text(encoding="utf-8").split(f"## {title}\n")[1].split("\n## ")[0]


def test_the_docs_list_exactly_the_manifest():
    assert [line for line in section("Items").splitlines() if line.startswith("| `")] == [
        f"| `{item.name}` | {item.title} | {megabytes(item.size)} |" for item in MANIFEST.values()
    ]


def test_the_docs_credit_every_item():
    entry = r"(?m)^- (.*)\n  - Credit: (.*)\n  - Licence: (.*)\n  - Source: (.*)"
    credited = [
        (name.strip("`"), *terms)
        for names, *terms in re.findall(entry, section("Licences and credits"))
        for name in names.split(", ")
    ]
    assert sorted(credited) == sorted(
        (item.name, item.credit, item.licence, item.source) for item in MANIFEST.values()
    )


def test_no_two_items_share_a_file():
    paths = [file.path for item in MANIFEST.values() for file in item.files]
    assert len(paths) == len(set(paths))


def test_addresses_and_hashes_are_the_ones_that_tiktoken_pins():
    for name in TIKTOKEN_ENCODINGS:
        definition = inspect.getsource(getattr(openai_public, name))
        for file in MANIFEST[name].files:
            assert file.sha256 in definition
            assert file.sources[0].url in definition
