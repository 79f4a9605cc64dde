"""Input files as a stream of text."""

import codecs
import io
from collections.abc import Iterator

from chesslang.compression import opener, read_errors
from chesslang.diagnostics import ChesslangError

CHUNK = 1 << 15  # Larger batches leave the processor's cache, and cost page faults.


def text_chunks(text: str) -> Iterator[str]:
    text = io.IncrementalNewlineDecoder(None, translate=True).decode(text, final=True)
    text = text.removeprefix("\ufeff")
    return (text[start : start + CHUNK] for start in range(0, len(text), CHUNK))


def open_file(path: str) -> io.BufferedIOBase:
    try:
        return open(path, "rb")
    except OSError as error:
        raise ChesslangError(f"cannot read {path}: {error.strerror}") from None


def file_chunks(path: str, stream: io.BufferedIOBase, encoding: str) -> Iterator[str]:
    """Text as it arrives. Bytes that cannot be decoded are kept, as lone surrogates."""
    failures: tuple[type[Exception], ...] = (UnicodeError, *read_errors(path))
    try:
        characters = codecs.getincrementaldecoder(encoding)("surrogateescape")
        decoder = io.IncrementalNewlineDecoder(characters, translate=True)
        mark = "\ufeff"
        with opener(path)(stream, "rb") as file:
            while data := file.read1(CHUNK):
                if text := decoder.decode(data):
                    yield text.removeprefix(mark)
                    mark = ""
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
