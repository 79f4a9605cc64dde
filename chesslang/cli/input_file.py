"""One file of a command line, or stdin, as text."""

import os
import sys
from collections.abc import Generator
from contextlib import AbstractContextManager, nullcontext
from io import BufferedIOBase
from typing import cast

from chesslang.diagnostics import ChesslangError
from chesslang.io.text_stream import check_encoding, file_chunks, open_file


def input_name(path: str) -> str:
    return "<stdin>" if path == "-" else path


def is_same_file(output: str, path: str) -> bool:
    try:
        return os.path.samestat(os.stat(output), os.stat(0 if path == "-" else path))
    except OSError:
        return False


def open_input(path: str) -> AbstractContextManager[BufferedIOBase]:
    if path != "-":
        return open_file(path)
    if sys.stdin is None:
        raise ChesslangError("cannot read stdin: it is closed")
    return nullcontext(cast(BufferedIOBase, sys.stdin.buffer))


def input_chunks(path: str, encoding: str) -> Generator[str, None, None]:
    check_encoding(encoding)
    with open_input(path) as stream:
        yield from file_chunks(input_name(path), stream, encoding)
