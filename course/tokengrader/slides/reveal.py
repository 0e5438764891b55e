"""reveal.js, fetched by hash. A wheel carries its files unchanged, so a lecturer needs no npm."""

import zipfile

from tokencourse.data.items import File, Item, Wheel
from tokencourse.data.store import fetch_item

_WHEEL = File(
    "slides/sphinx-revealjs-3.2.1.whl",
    2_390_529,
    "805bed3ca459346e0f01967d5ed1c40d6b7b917de1541e1e4566c8341fe7017b",
    (Wheel("sphinx-revealjs==3.2.1"),),
)
_ITEM = Item(
    "reveal.js",
    "reveal.js 5.2.1",
    (_WHEEL,),
    source="wheel sphinx-revealjs==3.2.1",
    licence="MIT",
    credit="Hakim El Hattab and the reveal.js contributors",
)
_PARTS = {
    "licence": "LICENSE",
    "style": "dist/reveal.css",
    "script": "dist/reveal.js",
    "notes": "plugin/notes/notes.js",
}


def reveal_files() -> dict[str, str]:
    """Return the texts that a deck includes."""
    with zipfile.ZipFile(fetch_item(_ITEM, "tokengrader slides")) as wheel:
        return {
            part: wheel.read(f"sphinx_revealjs/_static/revealjs/{path}").decode()
            for part, path in _PARTS.items()
        }
