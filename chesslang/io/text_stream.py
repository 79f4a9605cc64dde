"""Input files as a stream of text. Line ends and a byte order mark are left for the reader."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from typing import IO, Any

from chesslang.diagnostics import ChesslangError
from chesslang.io.compression import opener, read_errors

BYTE_ORDER_MARK = "\ufeff"

CHUNK_SIZE = 1 << 16
_LINE_END = re.compile(r"\r\n?|\n")


def text_chunks(text: str, size: int = CHUNK_SIZE) -> Iterator[str]:
    return (text[start : start + size] for start in range(0, len(text), size))


def normalize_text(text: str) -> str:
    """A whole text as the reader sees it."""
    return _LINE_END.sub("\n", text).removeprefix(BYTE_ORDER_MARK)


class TextChunk:
    """A part of the input as it was saved, and with its line ends made plain."""

    def __init__(self, saved: str) -> None:
        newlines = io.IncrementalNewlineDecoder(None, translate=True)
        self.original, self.normalized = saved, newlines.decode(saved, True)
        self._has_only_pairs = newlines.newlines == "\r\n"
        self._last = (0, 0)  # The last offset that was asked for, in both texts.

    def count_lines(self) -> int:
        return (
            len(self.original) - len(self.normalized)
            if self._has_only_pairs
            else self.normalized.count("\n")
        )

    def original_offset(self, plain: int) -> int:
        if len(self.original) == len(self.normalized):
            return plain
        reached, at = self._last if self._last[0] <= plain else (0, 0)
        pair = "\r" if self._has_only_pairs else "\r\n"  # One character is quicker to count.
        while reached < plain:
            stop = at + plain - reached
            stop += self.original.startswith("\r\n", stop - 1)
            reached, at = reached + stop - at - self.original.count(pair, at, stop), stop
        self._last = (reached, at)
        return at


def normalize_chunks(chunks: Iterable[str], size: int) -> Iterator[TextChunk | None]:
    """None comes last. No chunk ends in the middle of a line end."""
    held = ""
    try:
        for chunk in chunks:
            for part in text_chunks(chunk, size) if chunk else [chunk]:
                text = held + part
                held = "\r" * text.endswith("\r")
                yield TextChunk(text.removesuffix("\r"))
    except ChesslangError:
        yield TextChunk("")  # As a pause would, this makes the reader use what it has gathered.
        raise
    if held:
        yield TextChunk(held)
    yield None


def count_line_ends(text: str) -> int:
    """The line ends of any kind."""
    feeds = text.count("\n")
    return feeds + text.count("\r") - text.count("\r\n") if "\r" in text else feeds


def open_file(path: str) -> io.BufferedIOBase:
    try:
        return open(path, "rb")
    except OSError as error:
        raise ChesslangError(f"cannot read {path}: {error.strerror}") from None


def file_chunks(
    path: str, stream: IO[Any] | io.IOBase, encoding: str, unpack: bool = True
) -> Iterator[str]:
    """Text as it arrives. Bytes that cannot be decoded are kept, as lone surrogates."""
    failures: tuple[type[Exception], ...] = (ValueError, *read_errors(path))
    try:
        decoder = codecs.getincrementaldecoder(encoding)("surrogateescape")
        with opener(path if unpack else "")(stream, "rb") as file:
            read = getattr(file, "read1", file.read)
            while data := read(CHUNK_SIZE):
                yield data if isinstance(data, str) else decoder.decode(data)
        yield decoder.decode(b"", final=True)
    except failures as error:
        raise ChesslangError(
            f"cannot read {path}: {getattr(error, 'strerror', None) or error}"
        ) from None


def check_encoding(encoding: str) -> None:
    try:
        "".encode(encoding), b"\0\0\0\0".decode(encoding, "ignore")
    except (LookupError, ValueError):
        raise ChesslangError(f"there is no text encoding named {encoding!r}") from None
