"""One file of a command line, or stdin, as text."""

import sys
from collections.abc import Generator
from io import BufferedIOBase
from typing import cast

from chesslang.cli.driver import STDIN
from chesslang.diagnostics import ChesslangError
from chesslang.reading.source import check_encoding, file_chunks, open_file


def input_chunks(path: str, encoding: str) -> Generator[str, None, None]:
    check_encoding(encoding)
    if path != "-":
        with open_file(path) as stream:
            yield from file_chunks(path, stream, encoding)
    elif sys.stdin is None:
        raise ChesslangError("cannot read stdin: it is closed")
    else:
        yield from file_chunks(STDIN, cast(BufferedIOBase, sys.stdin.buffer), encoding)
