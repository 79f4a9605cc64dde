"""A folder with one file for each value of a tag."""

import os
import re
import shutil
import tempfile
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from chesslang.diagnostics import ChesslangError
from chesslang.io.output_file import atomic_write

MOST_FILES = 100_000

_HELD_CHARACTERS = 1 << 23
_LONGEST_STEM = 50  # In UTF-8 that is still a name that every file system takes.
_DEVICES = re.compile(r"(?i)(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)")


class Parts:
    """Texts are gathered in memory and then added to drafts, so few files are open at a time."""

    def __init__(self, drafts: str) -> None:
        self._drafts = drafts
        self.names: dict[str | None, str] = {}
        self._uses: dict[str, int] = {}
        self._held: dict[str, list[str]] = {}
        self._size = 0

    def add(self, value: str | None, suffix: str, text: str) -> None:
        if value not in self.names:
            if len(self.names) == MOST_FILES:
                raise ChesslangError(f"a split is limited to {MOST_FILES:,} files")
            self.names[value] = self._unused(_stem(value)) + suffix
        self._held.setdefault(self.names[value], []).append(text)
        self._size += len(text)
        if self._size > _HELD_CHARACTERS:
            self.flush()

    def _unused(self, stem: str) -> str:
        """Some file systems do not tell letter case apart. No stem has a `~` of its own."""
        key = unicodedata.normalize("NFKD", stem.casefold())
        uses = self._uses[key] = self._uses.get(key, 0) + 1
        return stem if uses == 1 else f"{stem}~{uses}"

    def flush(self) -> None:
        for name, texts in self._held.items():
            with open(os.path.join(self._drafts, name), "ab") as draft:
                draft.write("".join(texts).encode("utf-8", "surrogateescape"))
        self._held, self._size = {}, 0


def _stem(value: str | None) -> str:
    stem = re.sub(r"[^\w ,.+-]", "_", value or "unknown")[:_LONGEST_STEM].strip(" .")
    return stem if stem[:1].isalnum() and not _DEVICES.match(stem) else f"_{stem}"


@contextmanager
def split_into(folder: str, is_input: Callable[[str], bool]) -> Iterator[Parts]:
    """The files appear only if the block ends without an exception."""
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise ChesslangError(f"cannot write to {folder}: it is not a folder")
    nearest = os.path.abspath(folder)
    while not os.path.isdir(nearest):
        nearest = os.path.dirname(nearest)
    try:
        with tempfile.TemporaryDirectory(prefix=".chesslang-", dir=nearest) as drafts:
            parts = Parts(drafts)
            yield parts
            parts.flush()
            paths = {name: os.path.join(folder, name) for name in parts.names.values()}
            for path in paths.values():
                if os.path.islink(path) or os.path.isdir(path) or is_input(path):
                    raise ChesslangError(f"cannot write {path}: it is a link, a folder or an input")
            os.makedirs(folder, exist_ok=True)
            for name, path in paths.items():
                _put(os.path.join(drafts, name), path)
    except OSError as error:
        raise ChesslangError(f"cannot write to {folder}: {error.strerror or error}") from None


def _put(draft: str, path: str) -> None:
    if not os.path.exists(path):
        os.replace(draft, path)
        return
    with open(draft, "rb") as finished, atomic_write(path) as file:
        shutil.copyfileobj(finished, file)
