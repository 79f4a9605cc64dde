"""Writes the folder of `select --split-by`, which has one file for each value of a tag."""

import os
import re
import shutil
import tempfile
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from chesslang.diagnostics import ChesslangError
from chesslang.io.output_file import atomic_write

MAX_SPLIT_FILES = 100_000

_HELD_CHARACTERS = 1 << 23
_LONGEST_STEM = 50  # In UTF-8 that is still a name that every file system takes.
_WINDOWS_DEVICES = re.compile(r"(?i)(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)")


class SplitFiles:
    """The files of a split, as drafts in a temporary folder.

    Texts are gathered in memory and appended from time to time, so only one file is open at once.
    """

    def __init__(self, drafts: str) -> None:
        self._drafts = drafts
        self.names: dict[tuple[str | None, str], str] = {}
        """The name of each file, by its value and its suffix."""
        self._uses: dict[str, int] = {}
        self._held: dict[str, list[str]] = {}
        self._size = 0

    def name_for(self, value: str | None, suffix: str) -> str:
        """Return the name of the file for a value. Two values never share a file."""
        name = self.names.get((value, suffix))
        if name is None:
            if len(self.names) == MAX_SPLIT_FILES:
                raise ChesslangError(f"a split is limited to {MAX_SPLIT_FILES:,} files")
            name = self.names[value, suffix] = self._unused_name(_safe_stem(value), suffix)
        return name

    def add(self, name: str, text: str) -> None:
        self._held.setdefault(name, []).append(text)
        self._size += len(text)
        if self._size > _HELD_CHARACTERS:
            self.flush()

    def _unused_name(self, stem: str, suffix: str) -> str:
        """Number a stem that has been used before. No stem has a `~` of its own.

        Some file systems tell neither letter case nor the forms of an accent apart.
        """
        key = unicodedata.normalize("NFKD", stem.casefold()) + suffix
        uses = self._uses[key] = self._uses.get(key, 0) + 1
        return (stem if uses == 1 else f"{stem}~{uses}") + suffix

    def flush(self) -> None:
        for name, texts in self._held.items():
            with open(os.path.join(self._drafts, name), "ab") as draft:
                draft.write("".join(texts).encode("utf-8", "surrogateescape"))
        self._held, self._size = {}, 0


def _safe_stem(value: str | None) -> str:
    """Turn a value into a file's name that cannot leave the folder, hide or name a device."""
    stem = re.sub(r"[^\w ,.+-]", "_", value or "unknown")[:_LONGEST_STEM].strip(" .")
    return stem if stem[:1].isalnum() and not _WINDOWS_DEVICES.match(stem) else f"_{stem}"


@contextmanager
def split_into(folder: str, is_input: Callable[[str], bool]) -> Iterator[SplitFiles]:
    """Collect files for a folder. They appear only if the block ends without an exception."""
    if os.path.exists(folder) and not os.path.isdir(folder):
        raise ChesslangError(f"cannot write to {folder}: it is not a folder")
    nearest = os.path.abspath(folder)
    while not os.path.isdir(nearest):
        nearest = os.path.dirname(nearest)
    try:
        with tempfile.TemporaryDirectory(prefix=".chesslang-", dir=nearest) as drafts:
            files = SplitFiles(drafts)
            yield files
            files.flush()
            paths = {name: os.path.join(folder, name) for name in files.names.values()}
            for path in paths.values():
                if os.path.islink(path) or os.path.isdir(path) or is_input(path):
                    raise ChesslangError(f"cannot write {path}: it is a link, a folder or an input")
            os.makedirs(folder, exist_ok=True)
            for name, path in paths.items():
                _move_into_place(os.path.join(drafts, name), path)
    except OSError as error:
        raise ChesslangError(f"cannot write to {folder}: {error.strerror or error}") from None


def _move_into_place(draft: str, path: str) -> None:
    """Rename a draft, or copy it over an existing file so that this keeps its permissions."""
    if not os.path.exists(path):
        os.replace(draft, path)
        return
    with open(draft, "rb") as finished, atomic_write(path) as file:
        shutil.copyfileobj(finished, file)
