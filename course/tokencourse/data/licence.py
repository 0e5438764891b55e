"""Put a licence and its notice beside an item, where its terms ask that of whoever shares it."""

from contextlib import suppress
from pathlib import Path

from tokencourse.data.folder import data_dir
from tokencourse.data.items import Item
from tokencourse.files import write_atomically

# The wheel that has Llama's files only links to their licences, so these cannot be fetched.
TEXTS = Path(__file__).with_name("licences")


def missing_licence_files(item: Item) -> dict[Path, Path]:
    """Return the place of each missing file, and the text that belongs there."""
    folder = (data_dir() / item.files[0].path).parent
    texts = sorted((TEXTS / item.name).glob("*"))
    return {folder / text.name: text for text in texts if not (folder / text.name).exists()}


def add_licence_files(item: Item) -> None:
    """Copy any missing licence and notice beside the item's files."""
    with suppress(OSError):  # a read-only folder still works, and `doctor` says what it lacks
        for place, text in missing_licence_files(item).items():
            write_atomically(place, text.read_bytes())
