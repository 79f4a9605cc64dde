"""Defines `Source`, an open input that is decompressed as it is read."""

import io
from collections.abc import Iterator
from typing import IO, Any

from chesslang.diagnostics import ChesslangError
from chesslang.io.compression import decompress, may_be_compressed
from chesslang.io.text_stream import CHUNK_SIZE, decode_chunks, reporting_read_errors, text_chunks

MAX_BUFFERED_BYTES = 256_000_000
"""The most that is held in memory of a zip or Parquet file that cannot be read in place."""


class Source:
    """A file, an archive member, a stream or a text that is ready to be read once."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.stream: IO[bytes] | None = None
        """The bytes from their start. None if the source is text already."""
        self.head = b""
        """The first bytes, which tell the kind of file."""
        self.size: int | None = None
        """The size as stored, if it is known."""
        self.is_named = True
        """False for a file that was only found in a folder or an archive."""
        self.is_terminal = False
        self._text: Iterator[str] = iter(())
        self._file: IO[bytes] | None = None

    @classmethod
    def from_text(cls, name: str, text: str) -> "Source":
        source = cls(name)
        source._text, source.size = text_chunks(text), len(text)
        return source

    @classmethod
    def from_file(cls, name: str, file: IO[Any], is_seekable: bool = False) -> "Source":
        """Wrap an open file, binary or text, and leave it open.

        `is_seekable` says that the file is at its start and that seeking in it is cheap.
        """
        source = cls(name)
        with reporting_read_errors(name):
            head = _read_head(file)
            if isinstance(head, str):
                source._text = _read_text(name, head, file)
                return source
            stream: IO[bytes] = io.BufferedReader(_Rewound(head, file), CHUNK_SIZE)
            if (unpacked := decompress(head, stream)) is not None:
                head = unpacked.read(1_024)
                stream = io.BufferedReader(_Rewound(head, unpacked), CHUNK_SIZE)
            elif is_seekable:
                source._file = file
        source.head, source.stream = head, stream
        return source

    def chunks(self, encoding: str) -> Iterator[str]:
        """Yield the text as it arrives."""
        return (
            self._text if self.stream is None else decode_chunks(self.name, self.stream, encoding)
        )

    def read_bytes(self, limit: int) -> bytes:
        """Read all the bytes, and refuse a source that has more than `limit`."""
        assert self.stream is not None
        data = io.BytesIO()
        with reporting_read_errors(self.name):
            while part := self.stream.read(CHUNK_SIZE):
                data.write(part)
                if data.tell() > limit:
                    raise ChesslangError(
                        f"cannot read {self.name}: it has more than {limit:,} bytes, "
                        "which is the limit for a file that must be held in memory"
                    )
        return data.getvalue()

    def read_if_small(self, limit: int) -> bytes | None:
        """Read all the bytes if there are at most `limit`. Otherwise leave the source unread."""
        if self.stream is None or self.size is None or self.size > limit:
            return None
        data, failure = b"", None
        try:
            with reporting_read_errors(self.name):
                while len(data) <= limit and (part := _read_some(self.stream)):
                    data += part
        except ChesslangError as error:
            failure = error  # It is raised again after the text before it has been read.
        if failure is None and len(data) <= limit:
            return data
        self.stream = io.BufferedReader(_Rewound(data, self.stream, failure), CHUNK_SIZE)
        return None

    def seekable_file(self) -> IO[bytes]:
        """Return the bytes with random access, which zip and Parquet files need."""
        if self._file is None:
            return io.BytesIO(self.read_bytes(MAX_BUFFERED_BYTES))
        self._file.seek(0)
        return self._file


class _Rewound(io.RawIOBase):
    """The bytes that have been taken from a stream, and then the rest of it or its failure."""

    def __init__(self, taken: bytes, rest: IO[bytes], failure: Exception | None = None) -> None:
        self._taken, self._rest, self._failure = io.BytesIO(taken), rest, failure

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if count := self._taken.readinto(buffer):
            return count
        if self._failure is not None:
            raise self._failure
        data = _read_some(self._rest, len(buffer))
        buffer[: len(data)] = data
        return len(data)


def _read_some(file: IO[Any], size: int = CHUNK_SIZE) -> Any:
    """Read what has arrived, without waiting for a pipe to deliver all of `size`."""
    return getattr(file, "read1", file.read)(size)


def _read_head(file: IO[Any]) -> Any:
    """Read the first bytes, and wait for more only while they could start a compressed file."""
    head = _read_some(file)
    while isinstance(head, bytes) and may_be_compressed(head) and (more := _read_some(file)):
        head += more
    return head


def _read_text(name: str, head: str, file: IO[str]) -> Iterator[str]:
    with reporting_read_errors(name):
        yield head
        yield from iter(lambda: file.read(CHUNK_SIZE), "")
