"""Decodes bytes into chunks of text, and normalizes their line ends.

The parser sees only `\\n`. Each chunk also keeps its original text, for `select` and `fix` to copy.
"""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import IO

from chesslang.diagnostics import ChesslangError
from chesslang.io.compression import damage_errors
from chesslang.io.line_ends import normalize_line_ends

BYTE_ORDER_MARK = "\ufeff"

CHUNK_SIZE = 1 << 16
_SURROGATE_START = 0xED  # In UTF-8. Some Korean letters start with this byte too.
LINE_END = re.compile(r"\r\n?|\n")


def text_chunks(text: str, size: int = CHUNK_SIZE) -> Iterator[str]:
    """Cut a text into the chunks in which a file would arrive."""
    return (text[start : start + size] for start in range(0, len(text), size))


def normalize_text(text: str) -> str:
    """Return a whole text with `\\n` for every line end, and without a byte order mark."""
    return LINE_END.sub("\n", text).removeprefix(BYTE_ORDER_MARK)


class TextChunk:
    """A part of the input as it was saved, and with its line ends normalized."""

    def __init__(self, original: str) -> None:
        self.original = original
        data = original.encode("utf-8", "surrogatepass")
        self.normalized, self.line_count, self._has_lone_returns = normalize_line_ends(
            original, data
        )
        self.is_clean = 0 not in data and _SURROGATE_START not in data
        """True if it is sure to hold no NUL, and no byte that could not be decoded."""
        self._last = (0, 0)  # The last offset that was asked for, in both texts.

    def original_offset(self, offset: int) -> int:
        """Turn an offset into the normalized text into one into the original text."""
        if len(self.original) == len(self.normalized):
            return offset
        reached, position = self._last if self._last[0] <= offset else (0, 0)
        pair = "\r\n" if self._has_lone_returns else "\r"  # One character is quicker to count.
        while reached < offset:
            stop = position + offset - reached
            stop += self.original.startswith("\r\n", stop - 1)
            reached += stop - position - self.original.count(pair, position, stop)
            position = stop
        self._last = (reached, position)
        return position


def normalize_chunks(chunks: Iterable[str], size: int) -> Iterator[TextChunk | None]:
    """Yield chunks of at most `size` characters, and then None. No line end is cut in two."""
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
    """Count the line ends of all three kinds."""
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
    """Return whether an error is from gzip or bz2, which raise an OSError with no number."""
    return isinstance(error, OSError) and error.errno is None and not isinstance(error, ValueError)


def decode_chunks(name: str, stream: IO[bytes], encoding: str) -> Iterator[str]:
    """Yield text as it arrives. Bytes that cannot be decoded are kept, as lone surrogates."""
    decoder = codecs.getincrementaldecoder(encoding)("surrogateescape")
    read = getattr(stream, "read1", stream.read)
    with reporting_read_errors(name):
        while data := read(CHUNK_SIZE):
            yield decoder.decode(data)
        yield decoder.decode(b"", final=True)


def check_encoding(encoding: str) -> None:
    """Raise ChesslangError unless Python has a text encoding of this name."""
    try:
        "".encode(encoding), b"\0\0\0\0".decode(encoding, "ignore")
    except (LookupError, ValueError):
        raise ChesslangError(f"there is no text encoding named {encoding!r}") from None
