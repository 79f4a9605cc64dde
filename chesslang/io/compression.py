"""Reads compressed files by their first bytes, and writes them by their suffix."""

import io
import os
import sys
from contextlib import AbstractContextManager, nullcontext
from importlib import import_module
from typing import IO, Any, BinaryIO, cast

from chesslang.diagnostics import ChesslangError

_ZSTD = "compression.zstd" if sys.version_info >= (3, 14) else "backports.zstd"
_MODULES = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma", ".zst": _ZSTD}
_SIGNATURES = {
    b"\x1f\x8b": ".gz",
    **{b"BZh%d" % level: ".bz2" for level in range(1, 10)},
    b"\xfd7zXZ\0": ".xz",
    b"\x28\xb5\x2f\xfd": ".zst",
    b"\x50\x2a\x4d\x18": ".zst",  # A skippable frame, with which pzstd starts its files.
}
# The exceptions that the modules raise for damaged data, besides OSError and EOFError.
_ERRORS = {"zlib": "error", "lzma": "LZMAError", _ZSTD: "ZstdError", "zipfile": "BadZipFile"}


def is_compressed(path: str) -> bool:
    return os.path.splitext(path)[1].lower() in _MODULES


def strip_compression_suffix(path: str) -> str:
    return os.path.splitext(path)[0] if is_compressed(path) else path


def compress(path: str, file: BinaryIO) -> AbstractContextManager[BinaryIO]:
    """Wrap an output file as the suffix of its path says. Leaving the block does not close it."""
    suffix = os.path.splitext(path)[1].lower()
    if suffix == ".zip":
        raise ChesslangError(f"cannot write {path}: to compress, use .gz, .bz2, .xz or .zst")
    module = _MODULES.get(suffix)
    return nullcontext(file) if module is None else import_module(module).open(file, "wb")


def may_be_compressed(head: bytes) -> bool:
    """Return whether a file's first bytes could still grow into a compression signature."""
    return bool(head) and any(
        len(head) < len(signature) and signature.startswith(head) for signature in _SIGNATURES
    )


def decompress(head: bytes, file: IO[bytes]) -> IO[bytes] | None:
    """Wrap an input file that starts with `head`, or return None if it is not compressed."""
    suffix = next((suffix for start, suffix in _SIGNATURES.items() if head.startswith(start)), None)
    if suffix is None:
        return None
    module = import_module(_MODULES[suffix])
    if suffix == ".bz2":
        return io.BufferedReader(_EveryStream(file, module.BZ2Decompressor))
    if suffix == ".xz":
        return io.BufferedReader(_EveryStream(file, module.LZMADecompressor))
    return cast(IO[bytes], module.open(file, "rb"))


def damage_errors() -> tuple[type[Exception], ...]:
    """Return the exceptions for damaged data. A module that is not loaded cannot raise its own."""
    own = [
        getattr(sys.modules[name], error) for name, error in _ERRORS.items() if name in sys.modules
    ]
    return (EOFError, *own)


class _EveryStream(io.RawIOBase):
    """Decompresses a file of several streams, one after the other.

    `bz2.open` and `lzma.open` take a damaged later stream for junk after the end of the file, and
    stop without a word. Here it raises an error, since games would be lost.
    """

    def __init__(self, file: IO[bytes], make_decompressor: Any) -> None:
        self._read = getattr(file, "read1", file.read)
        self._make_decompressor = make_decompressor
        self._decompressor = make_decompressor()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        text = b""
        while not text:
            data = b""
            if self._decompressor.eof:
                if not (data := self._next_stream()):
                    return 0
                self._decompressor = self._make_decompressor()
            elif self._decompressor.needs_input and not (data := self._read(1 << 16)):
                raise EOFError
            text = self._decompressor.decompress(data, len(buffer))
        buffer[: len(text)] = text
        return len(text)

    def _next_stream(self) -> bytes:
        """Return the first bytes of the next stream, after any padding, or nothing at the end."""
        data: bytes = self._decompressor.unused_data.lstrip(b"\0")
        while not data and (more := self._read(1 << 16)):
            data = more.lstrip(b"\0")
        return data
