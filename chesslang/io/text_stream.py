"""Input files as a stream of text. Line ends and a byte order mark are left for the reader."""

import codecs
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO, Any

from chesslang.diagnostics import ChesslangError
from chesslang.io.compression import damage_errors, opener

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


@contextmanager
def reporting_read_errors(name: str) -> Iterator[None]:
    """Turn a failure to read or to decompress a file into a ChesslangError that names it."""
    try:
        yield
    except Exception as error:
        if isinstance(error, EOFError):
            reason = "its compressed data is cut off"
        elif isinstance(error, damage_errors()) or _is_bad_data(error):
            reason = f"its compressed data is damaged ({error})"
        elif isinstance(error, OSError | ValueError):
            reason = getattr(error, "strerror", None) or str(error)
        else:
            raise
        raise ChesslangError(f"cannot read {name}: {reason}") from None


def _is_bad_data(error: Exception) -> bool:
    """Whether an error is from gzip or bz2, which raise an OSError with no number."""
    return isinstance(error, OSError) and error.errno is None and not isinstance(error, ValueError)


def decode_chunks(name: str, stream: IO[bytes], encoding: str) -> Iterator[str]:
    """Yield text as it arrives. Bytes that cannot be decoded are kept, as lone surrogates."""
    decoder = codecs.getincrementaldecoder(encoding)("surrogateescape")
    read = getattr(stream, "read1", stream.read)
    with reporting_read_errors(name):
        while data := read(CHUNK_SIZE):
            yield decoder.decode(data)
        yield decoder.decode(b"", final=True)


def open_file(path: str) -> io.BufferedIOBase:
    with reporting_read_errors(path):
        return open(path, "rb")


def file_chunks(path: str, stream: Any, encoding: str, unpack: bool = True) -> Iterator[str]:
    decoder = codecs.getincrementaldecoder(encoding)("surrogateescape")
    with reporting_read_errors(path), opener(path if unpack else "")(stream, "rb") as file:
        read = getattr(file, "read1", file.read)
        while data := read(CHUNK_SIZE):
            yield data if isinstance(data, str) else decoder.decode(data)
        yield decoder.decode(b"", final=True)


def check_encoding(encoding: str) -> None:
    try:
        "".encode(encoding), b"\0\0\0\0".decode(encoding, "ignore")
    except (LookupError, ValueError):
        raise ChesslangError(f"there is no text encoding named {encoding!r}") from None
