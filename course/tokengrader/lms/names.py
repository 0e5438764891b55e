"""Names that are safe for a file or a folder on Linux, macOS and Windows alike."""

import unicodedata

import regex

MAX_BYTES = 80
_DEVICE = regex.compile(r"(con|prn|aux|nul|com[\d¹²³]|lpt[\d¹²³]) *(\..*)?", regex.IGNORECASE)


def folded(name: str) -> str:
    """Fold case and Unicode forms. Names that fold alike are one file on some system."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", name).upper().casefold())


def letters_of(name: str) -> str:
    """Return what is left of a name in any LMS's download: its letters and digits, folded."""
    return regex.sub(r"amp;|[\W_]", "", folded(name))  # Moodle turns & into amp;


def folder_name(text: str) -> str:
    """Return a safe name that needs no shell quotes, and is no pattern to nbgrader."""
    name = regex.sub(r"[^\p{L}\p{M}\p{N}_.@-]+", "-", unicodedata.normalize("NFC", text))
    name = name.lstrip("_.@-").encode()[:MAX_BYTES].decode(errors="ignore").rstrip(".-")
    return _no_device(name or "student")


def file_name(text: str) -> str:
    """Return a safe name that is not hidden. A long name keeps its end, for the suffix."""
    name = regex.sub(r'[\p{C}<>:"/\\|?*]', "_", text).rstrip(". ")
    return _no_device(name.encode()[-MAX_BYTES:].decode(errors="ignore").lstrip(". ") or "file")


def unused(name: str, taken: set[str], form: str) -> str:
    """Number a name until it is free, and add it to `taken`, which holds folded names."""
    candidate, number = name, 1
    while folded(candidate) in taken:
        number += 1
        candidate = form.format(name=name, number=number)
    taken.add(folded(candidate))
    return candidate


def _no_device(name: str) -> str:
    return f"x-{name}" if _DEVICE.fullmatch(name) else name
